"""The controller of vehicles, driven from Python."""

import math
from pathlib import Path

import pytest

import gridtick

SITE = Path(__file__).parents[2] / "examples" / "site"


def controller(robots):
    made = gridtick.VehicleController(
        layout=SITE / "layout.lif.json", vehicle=SITE / "vehicle.yaml"
    )
    for robot, (at, kind) in enumerate(made.starts(robots)):
        made.join(robot, at, kind)
    return made


def test_orders_are_served_by_vehicles_that_keep_apart():
    fleet = controller(4)
    places = {robot: fleet.robot(robot).at for robot in range(4)}
    for order, pick in enumerate(["A1", "B2", "C3", "BULK1", "E1"]):
        fleet.add_order(order, [pick, "PACK1"])
    served = []
    for second in range(600):
        for release in fleet.step(second):
            places[release.robot] = release.ends_at
            others = [at for robot, at in places.items() if robot != release.robot]
            assert min(math.dist(at[:2], release.ends_at[:2]) for at in others) >= 0.7
            served += [(release.order, release.station)] * (release.do == "serve")
            fleet.finished(release.robot, release.number)
    assert len(served) == 10
    assert served.index((3, "BULK1")) < served.index((3, "PACK1"))
    assert fleet.order(3) is None


def test_what_cannot_be_is_refused():
    fleet = controller(1)
    with pytest.raises(gridtick.InputError, match="expected a station"):
        fleet.add_order(1, ["A1", "NOWHERE"])
    with pytest.raises(gridtick.InputError, match="on no lane"):
        fleet.join(5, (-40, 3))
    with pytest.raises(gridtick.InputError, match="not released"):
        fleet.finished(0, 1)
