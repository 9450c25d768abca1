"""A run of vehicles: its arrays, files, audit and pickle."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

import gridtick


@pytest.fixture
def run(root):
    shutil.copy(root / "tests/data/plans/vehicles-v4.json", "run.json")
    return gridtick.read_run("run.json")


def test_the_arrays_are_the_rows_of_the_poses(run):
    run.save_poses("poses.csv")
    rows = np.loadtxt("poses.csv", delimiter=",", skiprows=1, usecols=(0, 3, 4, 5, 6))
    table = rows.reshape(1501, 3, 5).swapaxes(0, 1)
    time, pose, level, battery = run.poses
    np.testing.assert_allclose(time, table[0, :, 0])
    np.testing.assert_allclose(pose, table[..., 1:4], atol=1e-6)
    np.testing.assert_allclose(battery, table[..., 4], atol=1e-6)
    assert [run.maps[index] for index in level[2, [0, -1]]] == ["loft", "ground"]
    assert (run.names, run.seconds) == (["0", "1", "2"], 150)
    assert [row["order"] for row in run.order_log if row["finished"]] == ["SO-1", "=2+2"]


def test_a_run_or_its_file_is_audited(run):
    report = gridtick.audit(run)
    assert report
    assert report.to_dict() == gridtick.audit("run.json").to_dict() == run.audit().to_dict()
    wide = Path("run.json").read_text().replace('"margin":0.05', '"margin":0.9')
    Path("wide.json").write_text(wide)
    report = gridtick.audit("wide.json")
    assert not report
    assert (report.counts["overlap"], report.findings[0]["robots"]) == (3, ["0", "1"])
    for given in (run, "run.json"):
        with pytest.raises(gridtick.InputError, match="is for a plan on a grid"):
            gridtick.audit(given, allow="swap")
    with pytest.raises(gridtick.InputError, match="holds a run of vehicles"):
        gridtick.read_plan("run.json")


def test_a_run_is_saved_pickled_and_replayed(run):
    pose = run.poses.pose
    run.save("again.json")
    for again in (gridtick.read_run("again.json"), pickle.loads(pickle.dumps(run.audit()))):
        np.testing.assert_allclose(again.poses.pose, pose, atol=1e-8)
    assert len(pickle.dumps(run)) < 20_000
    run.save_replay("run.png", ticks=(0, 30))
    assert Path("run.png").read_bytes().startswith(b"\x89PNG")
    assert "<iframe" in run._repr_html_()
