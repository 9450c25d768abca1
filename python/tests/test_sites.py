"""`gridtick.check`."""

from __future__ import annotations

import pickle
from pathlib import Path

import pytest

import gridtick

ROOT = Path(__file__).parents[2]
SITE = ROOT / "examples" / "site"
VEHICLE = "radius: 0.3\nspeed: 1\n"


def test_a_site_is_checked_drawn_and_saved(tmp_path: Path) -> None:
    site = gridtick.check(layout=SITE / "layout.lif.json", vehicle=SITE / "vehicle.yaml")
    assert site
    assert (site.stations, site.chargers, site.parking) == (40, 3, 16)
    assert f"holds {site.most_robots} vehicles" in str(site)
    copy = pickle.loads(pickle.dumps(site))
    assert copy.to_html() == site.to_html()
    copy.save_replay(tmp_path / "site.png")
    assert (tmp_path / "site.png").read_bytes().startswith(b"\x89PNG")
    copy.save_lif(tmp_path / "site.lif.json")
    again = gridtick.check(layout=tmp_path / "site.lif.json", vehicle=[SITE / "vehicle.yaml"])
    assert again.to_dict() == site.to_dict()


def test_files_may_be_texts_and_a_lost_station_makes_it_false(tmp_path: Path) -> None:
    layout = (ROOT / "tests" / "data" / "layouts" / "route.geojson").read_text()
    sheet = "name,node\nA,0\nB,1\nC,2\n"
    site = gridtick.check(layout=layout, vehicle=VEHICLE, stations=sheet, keep_out_xy=(9, 3, 11, 4))
    assert not site
    assert site.out_of_reach == ["C"]
    with pytest.warns(UserWarning, match="no place for 1 block"):
        gridtick.check(layout=layout, vehicle=VEHICLE).save_lif(tmp_path / "route.lif.json")
    with pytest.raises(gridtick.InputError, match="nearest is `speed`"):
        gridtick.check(layout=layout, vehicle="radius: 0.3\nsped: 1\n")
