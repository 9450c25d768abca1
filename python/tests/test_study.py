"""Vehicles on a layout, and the study that sizes their fleet."""

import base64
import csv
import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

import gridtick

SITE: dict[str, Any] = {
    "layout": "examples/site/layout.lif.json",
    "vehicle": "examples/site/vehicle.yaml",
}
FLAGS = f"plan warehouse --layout {SITE['layout']} --vehicle {SITE['vehicle']}"
ORDERS = "from,to,release (s)\n" + "".join(f"A1,PACK1,{45 * at}\n" for at in range(8))
DAY: dict[str, Any] = {**SITE, "orders": ORDERS, "within": "3m", "runs": 2}


def test_one_run_is_the_commands(command: Any) -> None:
    run = gridtick.plan_warehouse(**SITE, robots=2, duration="4m", breakdown="0@1m..2m")
    printed = command(f"{FLAGS} --robots 2 --duration 4m --breakdown 0@1m..2m --out theirs.json")
    assert run.to_dict() | {"seconds": 0} == printed | {"seconds": 0}
    assert (run.simulated_s, run.jammed, run.tasks_finished > 0) == (240, False, True)
    run.run.save("ours.json")
    assert Path("ours.json").read_bytes() == Path("theirs.json").read_bytes()


def test_a_study_is_the_same_on_an_executor_and_once_saved() -> None:
    study, done = gridtick.plan_warehouse(**DAY), list[gridtick.Progress]()
    with ThreadPoolExecutor(2) as pool:
        other = gridtick.compare_fleet_sizes(**DAY, executor=pool, progress=done.append)
    assert study.enough_robots > 1
    assert other.to_dict() == study.to_dict()
    assert 0 < done[0].done < done[-1].done <= 1
    assert isinstance(study.first_run(), gridtick.Run)

    study.save("study.json")
    for kept in [gridtick.read_study("study.json"), pickle.loads(pickle.dumps(study))]:
        assert kept.to_html() == study.to_html(replay=False)
    assert "Robots that are enough" in str(study.beside("study.json"))


def test_a_study_runs_on_dask() -> None:
    distributed = pytest.importorskip("distributed")
    day = DAY | {"no_experiments": True}
    with distributed.Client(processes=False, n_workers=1, dashboard_address=None) as client:
        study = gridtick.compare_fleet_sizes(**day, executor=client)
    assert study.to_dict() == gridtick.compare_fleet_sizes(**day).to_dict()


def test_the_reports_tables_save_as_csv_in_which_a_name_is_no_formula() -> None:
    study = gridtick.compare_fleet_sizes(
        map=[[0] * 6] * 3,
        stations="name,row,col,seconds\nshelf,0,0,0\n=pack,2,5,3\n",
        orders="from,to\nshelf,=pack\n",
        iterations=2,
    )
    links = re.findall(r'download="(\w+).csv" href="data:text/csv;base64,(.*?)"', study.to_html())
    texts = {name: base64.b64decode(data).decode("utf-8-sig") for name, data in links}
    tables = {name: list(csv.DictReader(text.splitlines())) for name, text in texts.items()}
    assert (tables["stations"][0]["name"], tables["stations"][0]["served"]) == ("'=pack", "1")
    assert (tables["sizes"][0]["robots"], tables["sizes"][0]["share_on_time"]) == ("1", "1")
