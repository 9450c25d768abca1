"""A controller for vehicles on a layout, which your own program drives."""

from __future__ import annotations

import inspect
import json
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from . import _native
from .errors import InputError
from .sites import check


class Placement(NamedTuple):
    """Where a vehicle's centre is, in metres, and the way that it faces, in radians."""

    x: float
    y: float
    yaw: float = 0.0
    level: str | None = None
    """Its name. It may be left out on a site of one level."""


class Release(NamedTuple):
    """A step that a vehicle may now do. Report it with `VehicleController.finished`."""

    robot: int
    number: int
    do: Literal["drive", "turn", "transit", "serve", "charge"]
    ends_at: Placement
    edge: str | None = None
    """The edge of a drive, or of a door or a ride."""
    metres: Sequence[float] | None = None
    """How far along that a drive starts and ends."""
    speed: float | None = None
    is_backwards: bool = False
    angle: float | None = None
    """A turn's radians, counter-clockwise."""
    station: str | None = None
    order: int | None = None
    stop: int | None = None


class VehicleStatus(NamedTuple):
    """What a controller knows of a vehicle."""

    at: Placement
    """Where its last finished step ended."""
    order: int | None
    waits_for: int | None
    is_blocked: bool
    """Whether it has a stop to make, and no way there has been found."""


class OrderStatus(NamedTuple):
    """Who holds an unfinished order, and how many of its stops are finished."""

    robot: int | None
    done: int


class VehicleController:
    """Decides what vehicles do: you tell it what happens, and it releases what is safe to do.

    It starts with no vehicles and no orders, which are named by whole numbers of your choice. A call
    that is refused raises `InputError`, and changes nothing.

    Args:
        iterations: Attempts to improve each itinerary that is delayed.
        seed: For its random choices.
        **site: The layout or map, the vehicle and the other arguments of `check`.
    """

    def __init__(self, *, iterations: int | None = None, seed: int = 0, **site: Any) -> None:
        inspect.signature(check).bind(**site)
        self._native = _native.VehicleController({**site, "iterations": iterations, "seed": seed})
        kinds = ("kind", "level", "station", "edge")
        self._names = dict(zip(kinds, self._native.names(), strict=True))

    def starts(self, robots: int) -> list[tuple[Placement, str]]:
        """Good places for so many vehicles to start, each with its kind."""
        starts = json.loads(self._native.starts(robots))
        return [(self._placement(at), self._names["kind"][kind]) for kind, at in starts]

    def step(self, now: float) -> list[Release]:
        """Gives out work, plans, and returns what is safe at `now` seconds. Call it once a second."""
        return self._releases(self._native.step(now))

    def release(self, now: float) -> list[Release]:
        """What has become safe since the last call. It plans nothing, and is quick."""
        return self._releases(self._native.release(now))

    def join(
        self, robot: int, at: Sequence[Any], kind: str | None = None, battery: float = 1.0
    ) -> None:
        """Adds a vehicle, which stands on a node or along a lane. A mixed fleet needs its `kind`."""
        where = {"kind": self._index("kind", kind), "at": self._at(at)}
        self._apply("joined", robot=robot, **where, battery=battery, unfinished=[])

    def finished(self, robot: int, number: int) -> None:
        """Reports that a vehicle has done this step, and all before it."""
        self._apply("finished", robot=robot, number=number)

    def battery(self, robot: int, level: float) -> None:
        """Reports a vehicle's battery, from 0 to 1."""
        self._apply("battery", robot=robot, level=level)

    def set_duty(self, robot: int, is_on_duty: bool) -> None:
        """Says whether a vehicle takes orders. It still charges and makes way if not."""
        self._apply("on_duty" if is_on_duty else "off_duty", robot=robot)

    def broke_down(self, robot: int) -> None:
        """Reports that a vehicle has failed or gone silent, so that the others go round it."""
        self._apply("broke_down", robot=robot)

    def repaired(self, robot: int) -> None:
        """Reports that a vehicle goes on with what was released to it."""
        self._apply("repaired", robot=robot)

    def leave(self, robot: int) -> None:
        """Reports that a vehicle is off the floor. An order that it has begun must be cancelled first."""
        self._apply("left", robot=robot)

    def add_order(
        self,
        order: int,
        stops: Iterable[str],
        *,
        priority: int | None = None,
        due: float | None = None,
        robot: int | None = None,
    ) -> None:
        """Adds an order.

        Args:
            order: Its name.
            stops: The stations to visit, in order.
            priority: 1 goes before 2, and any number before none.
            due: When it should be finished, on the clock that `step` is given.
            robot: The only vehicle that may take it.
        """
        stations = [self._index("station", stop) for stop in stops]
        self._apply("ordered", order=order, stops=stations, priority=priority, due=due, robot=robot)

    def cancel(self, order: int) -> None:
        """Drops an order, begun or not."""
        self._apply("cancelled", order=order)

    def close(self, edge: str) -> None:
        """Sends no more vehicles onto an edge. A two-way lane is two edges."""
        self._apply("closed", edge=self._index("edge", edge))

    def open(self, edge: str) -> None:
        """Lets vehicles onto an edge again."""
        self._apply("opened", edge=self._index("edge", edge))

    def obstacle(self, number: int, at: Sequence[Any], radius: float) -> None:
        """Reports something in the way, or that it has moved."""
        self._apply("obstacle", id=number, at=self._at(at), radius=radius)

    def cleared(self, number: int) -> None:
        """Reports that an obstacle is gone."""
        self._apply("cleared", id=number)

    def robot(self, robot: int) -> VehicleStatus | None:
        """A vehicle, if it has joined."""
        found = json.loads(self._native.robot(robot))
        return VehicleStatus(self._placement(found[0]), *found[1:]) if found else None

    def order(self, order: int) -> OrderStatus | None:
        """An order, unless it is finished, cancelled or unknown."""
        found = self._native.order(order)
        return OrderStatus(*found) if found else None

    def _apply(self, event: str, **parts: Any) -> None:
        self._native.apply(json.dumps({"event": event, **parts}, default=operator.index))

    def _index(self, what: str, name: str | None) -> int:
        names = self._names[what]
        if name is None and len(names) == 1:
            return 0
        if name is None or name not in names:
            raise InputError(f"expected a {what} of the site, such as {names[:3]}, found {name!r}")
        return names.index(name)

    def _at(self, at: Sequence[Any]) -> dict[str, Any]:
        x, y, yaw, level = Placement(*at)
        position = [float(x), float(y)]
        return {"level": self._index("level", level), "position": position, "yaw": float(yaw)}

    def _placement(self, at: dict[str, Any]) -> Placement:
        x, y = at["position"]
        return Placement(x, y, at["yaw"], self._names["level"][at["level"]])

    def _releases(self, text: str) -> list[Release]:
        releases = []
        for one in json.loads(text):
            step = one.pop("step")
            for key in step.keys() & {"edge", "station"}:
                step[key] = self._names[key][step[key]]
            one["ends_at"] = self._placement(one["ends_at"])
            releases.append(Release(**one, **step))
        return releases
