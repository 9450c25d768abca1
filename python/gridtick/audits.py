"""Checking anyone's plan."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, TypedDict

from . import _native
from .errors import InputError
from .plans import Plan, Result
from .runs import Run, RunAudit

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._types import AtEnd, Floor, Forbid, OnProgress, StrPath, Unknown


class Finding(TypedDict):
    """One fault at one tick."""

    kind: str
    tick: int
    cell: list[int] | None
    robots: list[int]


class Audit(Result):
    """The verdict on a plan, with the evidence. It is true if the plan passes."""

    ok: bool
    robots: int
    sum_of_costs: int
    makespan: int
    counts: dict[str, int]
    """How many findings there are of each kind, forbidden or not."""
    findings: list[Finding]
    """The earliest 100 of those that fail the plan."""
    hot_spots: list[dict[str, Any]]
    """The ten cells with the most risks."""
    unchecked: list[str]
    """What the verdict does not cover, such as `walls` when there is no map."""
    format: str
    notes: list[str]
    warnings: list[str]
    free_m2: float | None = None
    reachable_m2: float | None = None
    swept_m2: float | None = None
    metres: float | None = None
    followed: dict[str, float] | None = None
    """With `follow`, the follower's `swept_share`, `touches`, `unfinished` goals and `minutes`."""
    tasks_finished: int | None = None
    """With `problem`, the tasks that the run truly finished."""
    illegal: str | None = None
    """With `problem`, the first tick that breaks the League's rules."""
    _held_to: dict[str, Any]

    def __bool__(self) -> bool:
        return self.ok

    def _rules(self) -> dict[str, Any]:
        return self._held_to


def audit(
    plan: StrPath | Plan | Run | ArrayLike,
    *,
    walls: Floor | None = None,
    map: Floor | None = None,
    tile: float | None = None,
    clearance: float | None = None,
    ignore_yaw: bool = False,
    apply_yaw: bool = False,
    unknown: Unknown = "wall",
    open_floor: bool = False,
    scen: StrPath | None = None,
    agents: int | None = None,
    routes: StrPath | None = None,
    problem: StrPath | None = None,
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    stops: ArrayLike | None = None,
    at_end: AtEnd | None = None,
    tool: float | None = None,
    robot_radius: float | None = None,
    margin: float | None = None,
    range: float | None = None,
    allow: Literal["swap"] | None = None,
    forbid: Forbid | None = None,
    follow: bool = False,
    noise: float | None = None,
    progress: OnProgress | None = None,
) -> Audit | Any:
    """Checks a plan from any solver, with code that the planners do not share.

    A `Run` of vehicles, or its file, takes no other argument and gives a `RunAudit`.

    Args:
        plan: A `Plan`; a file that `gridtick audit` reads; or each robot's `(row, col)` at each tick,
            shaped `(robots, ticks, 2)`. Paths may differ in length, and `(-1, -1)` at either end of
            one means that its robot is off the floor.
        walls: The floor: an array that is true on each wall, a `Map`, or a map's file.
        map: The same as `walls`.
        tile: As for `read_map`.
        clearance: As for `read_map`.
        ignore_yaw: As for `read_map`.
        apply_yaw: As for `read_map`.
        unknown: As for `read_map`.
        open_floor: Says that there are no walls. With neither this nor a floor, another solver's plan
            can fail but never pass: if nothing is found, `InputError` is raised.
        scen: The task, as a MovingAI scenario or libMultiRobotPlanning's input.
        agents: The task is this many of the scenario's first lines.
        routes: The task, as points and routes.
        problem: The League of Robot Runners' problem that the file is a run of. Its tasks are recounted.
        starts: The task, together with `goals`, each shaped `(robots, 2)`.
        goals: Where each robot must end.
        stops: The task, as the cells that each robot visits in order, its start first.
        at_end: What a robot does after its last move, in place of what the plan says.
        tool: Checks the plan on the real floor, the pixels of a ROS map, with a tool this wide.
        robot_radius: As for `plan_vacuum`.
        margin: As for `plan_vacuum`. A saved plan has its own.
        range: As for `plan_vacuum`.
        allow: `swap` passes a plan in which two robots exchange cells.
        forbid: Fails a plan that has a `ring`, or `following`, or either.
        follow: On the real floor, drives the plan's mission with a simulated path follower too.
        noise: The error in that follower's position; 0.02 m unless given.
        progress: Called with a `Progress` on the calling thread.
    """
    forbid = forbid if forbid is None or isinstance(forbid, str) else list(forbid)
    options = dict(locals())
    if isinstance(plan, Run):
        for name, usual in (audit.__kwdefaults__ or {}).items():
            if name != "progress" and options[name] is not usual:
                raise InputError(f"`{name}` is for a plan on a grid, and this is a run of vehicles")
        return plan.audit()
    keys, summary, native = _native.audit(options)
    if isinstance(native, _native.Run):
        return RunAudit(keys, summary, native)
    report = Audit(keys, summary, native)
    report._held_to = {"audited": True, "allow": allow, "forbid": forbid}
    return report
