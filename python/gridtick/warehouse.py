"""A warehouse whose robots get a new task as they finish the last."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from .errors import InputError
from .maps import Map
from .plans import Result
from .reports import Report

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._types import Areas, Floor, Forbid, OnProgress, StrPath, Unknown


class Task(NamedTuple):
    """A task that is revealed and not finished."""

    errands: list[tuple[int, int]]
    """The cells that are still to visit, in order."""
    robot: int | None
    """The robot that holds it."""


class Tick(NamedTuple):
    """What happened in one tick."""

    actions: str
    """A letter a robot: `F` forward, `R` clockwise, `C` counter-clockwise, or `W` to wait."""
    finished: list[int]
    faults: list[str]
    """Why the actions or the schedule were refused. The tick is spent all the same."""


class WarehouseRun(Result):
    """How much a warehouse got done, and what keeps it from doing more."""

    robots: int
    ticks: int
    tasks_finished: int
    tasks_per_hour: float
    tasks_left: int
    orders: dict[str, Any] | None
    share_on_time: float | None
    mean_wait_s: float | None
    longest_wait_s: float | None
    mean_trip_s: float | None
    mean_held_s: float | None
    robots_busy: float
    stations: list[dict[str, Any]]
    limit: dict[str, Any]
    jammed: bool
    """Whether robots blocked each other while an order was open. The figures are then of the jam."""
    jam: dict[str, Any] | None
    """Its `robots`, `cell`, `xy` and `tick`."""
    interrupted: bool
    illegal_ticks: int
    late_ticks: int
    slowest_tick_ms: float
    seconds: float
    warehouse: Warehouse
    """The warehouse itself, to run on or to save from. A pickle leaves it out."""

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "warehouse"}


class FleetSizes(Report):
    """One site run with several sizes of fleet. `print` gives the table."""

    runs: list[dict[str, Any]]
    enough_robots: int | None
    """The size past which more robots stop paying. There is none if a run jammed."""
    jammed: bool
    interrupted: bool
    _csv: bytes
    _chart: bytes

    def save_csv(self, path: StrPath) -> None:
        """Saves a row for each size."""
        _native.save_bytes(path, self._csv)

    def save_chart(self, path: StrPath) -> None:
        """Saves the charts as SVG."""
        _native.save_bytes(path, self._chart)

    def _repr_svg_(self) -> str:
        return self._chart.decode()


class Warehouse:
    """A warehouse to run a tick at a time, with gridtick's assigner and planner or your own.

    Args:
        problem: A problem of the League of Robot Runners, in place of a map, stations and orders.
        map: The site's floor: an array that is true on each wall, a `Map`, or a map's file.
        tile: The room that a robot takes, in metres. A ROS map needs it.
        clearance: As for `read_map`.
        ignore_yaw: As for `read_map`.
        apply_yaw: As for `read_map`.
        unknown: As for `read_map`.
        keep_out: As for `plan_fleet`.
        keep_out_xy: As for `plan_fleet`.
        stations: The sheet of stations, as a CSV or .xlsx file or as text.
        orders: The sheet of orders. Without it, orders are endless.
        starts_empty: With no `orders`, has none until `add_order` gives them.
        one_way: The sheet of one-way aisles.
        column: What the sheets' columns are, such as `{"wait": "seconds (min)", "id": "ignore"}`.
        robots: The size of the fleet. A problem of the League has its own.
        speed: The robots' speed in metres a second, which sets the length of a tick.
        seconds_per_tick: The time to cross a cell, in place of a speed.
        forbid: As for `plan_fleet`. On a site, rings are forbidden by default.
        allow: `ring`, to let a site's run have rings, in which real robots deadlock.
        tick_ms: The time for planning one tick; 100 unless given. Not with `iterations`.
        iterations: Attempts to improve each tick, in place of every clock.
        prepare: The most seconds for finding guidance before the first tick; 10 unless given.
        guidance: Follows guidance that `save_guidance` saved.
        seed: For the planner's random choices, and for endless orders.
        threads: How many threads to use; all cores unless given.
    """

    def __init__(
        self,
        problem: StrPath | None = None,
        *,
        map: Floor | None = None,
        tile: float | None = None,
        clearance: float | None = None,
        ignore_yaw: bool = False,
        apply_yaw: bool = False,
        unknown: Unknown = "wall",
        keep_out: Areas | None = None,
        keep_out_xy: Areas | None = None,
        stations: StrPath | None = None,
        orders: StrPath | None = None,
        starts_empty: bool = False,
        one_way: StrPath | None = None,
        column: dict[str, str] | None = None,
        robots: int | None = None,
        speed: float | None = None,
        seconds_per_tick: float | None = None,
        forbid: Forbid | None = None,
        allow: Literal["ring"] | None = None,
        tick_ms: float | None = None,
        iterations: int | None = None,
        prepare: float | None = None,
        guidance: StrPath | None = None,
        seed: int = 0,
        threads: int | None = None,
    ) -> None:
        self._native = _native.Warehouse(locals())

    @property
    def map(self) -> Map:
        """The floor."""
        return Map._of(self._native.map())

    @property
    def ticks(self) -> int:
        """How many ticks have been taken."""
        return self._native.state()[0]

    @property
    def cells(self) -> NDArray[np.int32]:
        """Each robot's `(row, col)`."""
        return self._native.cells()

    @property
    def facings(self) -> list[int]:
        """Each robot's facing, from 0 to 3 for north, east, south and west."""
        return self._native.state()[1]

    @property
    def schedule(self) -> list[int | None]:
        """The task that each robot holds."""
        return self._native.state()[2]

    @property
    def pool(self) -> dict[int, Task]:
        """The unfinished tasks by number, oldest first."""
        return {number: Task(errands, robot) for number, errands, robot in self._native.pool()}

    def add_order(self, errands: ArrayLike) -> int:
        """Reveals a task with these cells to visit in order, and returns its number."""
        return self._native.add_order(errands)

    def tick(
        self, *, schedule: Sequence[int | None] | None = None, actions: Iterable[str] | None = None
    ) -> Tick:
        """Takes one tick. The simulation checks what you give, and gridtick decides the rest.

        Args:
            schedule: The task that each robot is to hold, from your own assigner.
            actions: A letter of `Tick.actions` for each robot, from your own planner.
        """
        if schedule is None:
            schedule = self._native.assign()
        elif any(task is not None and (task < 0 or task != int(task)) for task in schedule):
            raise InputError(
                f"schedule: expected a task's number or None for each robot, found {schedule}"
            )
        else:
            schedule = [None if task is None else int(task) for task in schedule]
        letters = self._native.plan(schedule) if actions is None else "".join(actions)
        return Tick(*self._native.step(letters, schedule))

    def run(self, duration: int, *, progress: OnProgress | None = None) -> WarehouseRun:
        """Takes this many ticks, or fewer if the orders run out, and reports on the whole run."""
        self._native.run(locals())
        return self.report()

    def report(self) -> WarehouseRun:
        """The run so far, which has passed the audit."""
        report = WarehouseRun(*self._native.report())
        report.warehouse = self
        return report

    def save_lorr(self, path: StrPath) -> None:
        """Saves the run so far as the League of Robot Runners' output, for PlanViz."""
        self._native.save_lorr(path)

    def save_guidance(self, path: StrPath) -> None:
        """Saves the guidance that the planner follows, for `guidance`."""
        self._native.save_guidance(path)


def plan_warehouse(
    problem: StrPath | None = None,
    *,
    duration: int,
    progress: OnProgress | None = None,
    **site: Any,
) -> WarehouseRun:
    """Runs a warehouse for `duration` ticks. The other arguments are those of `Warehouse`."""
    return Warehouse(problem, **site).run(duration, progress=progress)


def compare_fleet_sizes(robots: Iterable[int], *, duration: int, **site: Any) -> FleetSizes:
    """Runs one site with each size of fleet. The other arguments are those of `plan_warehouse`."""
    runs = [plan_warehouse(duration=duration, robots=size, **site) for size in sorted(set(robots))]
    if not runs:
        raise InputError("robots: expected at least one size")
    keys, summary, csv, chart = _native.compare_sizes(
        [(run.warehouse._native, run.seconds) for run in runs]
    )
    sizes = FleetSizes(keys, summary)
    sizes._csv, sizes._chart = csv, chart
    return sizes
