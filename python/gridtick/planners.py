"""Planning a fleet with no collisions, and planning to clean a floor."""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from .plans import Plan, Result

if TYPE_CHECKING:
    from collections.abc import Sequence

    from numpy.typing import ArrayLike

    from ._types import Areas, AtEnd, Floor, Forbid, Objective, OnProgress, StrPath, Unknown


class FleetPlan(Result):
    """What the fleet's planner found. If `solved` is false, asking for its motion raises `NoPlanError`."""

    solved: bool
    robots: int
    sum_of_costs: int | None
    """The ticks of each robot's last move, added up."""
    lower_bound: int | None
    """Each robot's shortest distance through its stops, added up."""
    makespan: int | None
    """The tick of the last move."""
    seconds: float
    first_plan_seconds: float | None
    optimal: bool
    """Whether no plan can cost less, by the `objective`."""
    objective: Objective
    proven_bound: int | None
    """The search has proven that no plan costs less than this."""
    uncoordinated_risks: int | None
    """The risks that the robots have if they do not avoid each other."""
    rushed: bool
    """Whether time ran out before every route was planned, so that some robots enter late."""
    rings: int | None
    """How often three or more robots follow each other round a closed loop in one tick."""
    reason: Literal["time-limit", "impossible"] | None = None
    """Why there is no plan."""
    stuck: list[int] | None = None
    """Robots that cannot all get past each other, if that is why."""


class CoveragePlan(Result):
    """A route for each cleaning robot. If `solved` is false, asking for it raises `NoPlanError`."""

    solved: bool
    robots: int
    reachable: int
    """The cells to clean that a robot can reach."""
    covered: int
    unreachable: int
    moves: int | None
    turns: int | None
    """The quarter turns of all the robots."""
    makespan: int | None
    lower_bound: int
    """No plan has a smaller makespan."""
    rings: int | None
    rule_cleans: int | None
    """The cells that the plain rule of `run` would clean."""
    seconds: float
    starts: list[list[int]] | None = None
    reason: Literal["time-limit"] | None = None
    metres: float | None = None
    """How far all the robots drive, if the map has a scale."""
    square_metres: float | None = None
    free_m2: float | None = None
    reachable_m2: float | None = None
    """The free floor that the tool could reach, if the map has a scale."""
    swept_m2: float | None = None
    ideal_metres: float | None = None
    charges: int | None = None
    starts_xy: list[list[float]] | None = None
    minutes: float | None = None
    """On the real floor, how long the slowest robot takes, with its turns, waits and charges."""
    legs: int | None = None
    short_legs: int | None = None
    """The legs that are shorter than 0.1 m."""
    fans_m2: float | None = None
    """The floor that is left out, since it looks like a laser's fans through windows."""
    rooms: list[dict[str, Any]] | None = None
    """Each room's `number`, `name`, `area_m2` and `xy`, and whether the robots are `shut_out`."""


def plan_fleet(
    walls: Floor | None = None,
    starts: ArrayLike | None = None,
    goals: ArrayLike | None = None,
    *,
    stops: ArrayLike | None = None,
    input: StrPath | None = None,
    scen: StrPath | None = None,
    agents: int | None = None,
    map: Floor | None = None,
    tile: float | None = None,
    clearance: float | None = None,
    robot_radius: float | None = None,
    margin: float | None = None,
    ignore_yaw: bool = False,
    apply_yaw: bool = False,
    unknown: Unknown = "wall",
    keep_out: Areas | None = None,
    keep_out_xy: Areas | None = None,
    at_end: AtEnd | None = None,
    objective: Objective = "sum",
    from_: StrPath | Plan | None = None,
    log: StrPath | None = None,
    forbid: Forbid | None = None,
    allow: Literal["ring"] | None = None,
    turning: bool = False,
    first: bool = False,
    time_limit: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> FleetPlan:
    """Takes every robot to its goal with no collisions, for a low sum of costs.

    The task is `starts` and `goals`, or `stops`, or `input`, or `scen`, or that of `from_`.

    Args:
        walls: The floor: an array that is true on each wall, a `Map`, or a map's file.
        starts: Each robot's `(row, col)`, shaped `(robots, 2)`.
        goals: Likewise, where each must end.
        stops: For each robot, the cells that it visits in order, its start first.
        input: Points and routes as `run` reads them, or their file.
        scen: A MovingAI scenario. Its map is found beside it, unless one is given.
        agents: Takes only this many of the scenario's first lines.
        map: The same as `walls`.
        tile: As for `read_map`.
        clearance: As for `read_map`.
        robot_radius: Leaves out the cells of a ROS map where a round robot of this radius does not fit.
        margin: What that robot keeps from walls, keep-outs and other robots; 0.05 m unless given.
        ignore_yaw: As for `read_map`.
        apply_yaw: As for `read_map`.
        unknown: As for `read_map`.
        keep_out: Where no robot may go: `(row, col, row, col)`, a polygon's corners, a Nav2 mask's
            file, or a list of these.
        keep_out_xy: Likewise, as `(x, y, x, y)` in metres.
        at_end: Whether robots `stay` on their goals, or may enter late and `leave`. The default is
            to stay for `goals`, for scenarios and on a map with a scale, and otherwise to leave.
        objective: The cost to lower: the `sum` of the robots' costs, or the `makespan`.
        from_: A plan to improve, or its file in any format that `audit` reads. It must pass the audit.
        log: Saves the cost and the proven bound against time here, as CSV.
        forbid: `ring`, so that `execute` can drive the plan; `following`, so that no robot enters a
            cell as another leaves it; or both.
        allow: `ring` lets a plan on a map with a scale have rings, in which real robots deadlock.
        turning: Robots start facing east, move only forwards, and take a tick for a quarter turn.
        first: Stops at the first valid plan.
        time_limit: Improves the plan for this many seconds; 10 unless this or `iterations` is given.
        iterations: Stops after this many attempts to improve. With one thread, a run then repeats.
        seed: For the planner's random choices.
        threads: How many threads to use; all cores unless given.
        progress: Called with a `Progress` on the calling thread. An exception from it stops the search.
    """
    return FleetPlan(*_native.plan_fleet(locals()))


def plan_vacuum(
    walls: Floor | None = None,
    start: ArrayLike | None = None,
    *,
    input: StrPath | None = None,
    map: Floor | None = None,
    tile: float | None = None,
    clearance: float | None = None,
    ignore_yaw: bool = False,
    apply_yaw: bool = False,
    unknown: Unknown = "wall",
    start_xy: ArrayLike | None = None,
    robots: int | None = None,
    zone: Areas | None = None,
    zone_xy: Areas | None = None,
    keep_out: Areas | None = None,
    keep_out_xy: Areas | None = None,
    resume: StrPath | Plan | None = None,
    at: int | None = None,
    driven: StrPath | Sequence[StrPath] | None = None,
    tool: float | None = None,
    robot_radius: float | None = None,
    margin: float | None = None,
    range: float | None = None,
    overlap: float | None = None,
    angle: float | None = None,
    vehicle: StrPath | None = None,
    room: int | str | Sequence[int | str] | None = None,
    room_names: StrPath | None = None,
    room_map: StrPath | None = None,
    clean_fans: bool = False,
    turn_cost: float | None = None,
    returns: bool = False,
    forbid: Forbid | None = None,
    allow: Literal["ring"] | None = None,
    first: bool = False,
    time_limit: float | None = None,
    iterations: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: OnProgress | None = None,
) -> CoveragePlan:
    """Cleans all the reachable floor, with one robot or a team that never collides.

    Args:
        walls: The floor: an array that is true on each wall, a `Map`, or a map's file.
        start: A robot's `(row, col)`, or one for each of a team. The default is the first cell of
            the largest floor.
        input: The vacuum problem's input, or its file, in place of a floor.
        map: The same as `walls`.
        tile: As for `read_map`.
        clearance: As for `read_map`.
        ignore_yaw: As for `read_map`.
        apply_yaw: As for `read_map`.
        unknown: As for `read_map`.
        start_xy: As `start`, in metres.
        robots: The size of the team. Those with no start are placed where they help most.
        zone: Cleans only here: `(row, col, row, col)`, a polygon's corners, a Nav2 mask's
            file, or a list of these.
        zone_xy: Likewise, as `(x, y, x, y)` in metres.
        keep_out: As for `plan_fleet`.
        keep_out_xy: As for `plan_fleet`.
        resume: Cleans what this plan has left after `at` or `driven`, from where its robots stand.
        at: The last tick of the resumed plan that was carried out.
        driven: On the real floor, a CSV of the poses that each robot really drove.
        tool: Plans on the real floor, the pixels of a ROS map, for a round tool this many metres wide.
        robot_radius: The robot's radius; with a `tool`, half of that unless given. Without one, the
            cells where the robot does not fit are left out.
        margin: What that robot keeps from walls and keep-outs; 0.05 m unless given.
        range: How many metres a robot can drive there before it must be back on its dock.
        overlap: By how many metres neighbouring lanes overlap; 0.02 unless given.
        angle: The direction of all lanes, in degrees from the x axis. The default follows the walls.
        vehicle: The file with the robot's size, speed, turn rate and battery.
        room: Cleans only this room, by its number or name, or these in this order.
        room_names: A CSV with each room's `name`, and the `x` and `y` of a point in it.
        room_map: Draws the rooms here, as SVG.
        clean_fans: Cleans the fans that a laser has drawn through windows too.
        turn_cost: What a quarter turn costs, in moves: 0.5, or with a `tool` the time that it takes.
        returns: Ends where each robot started. It is the command's `--return`.
        forbid: As for `plan_fleet`.
        allow: As for `plan_fleet`.
        first: As for `plan_fleet`.
        time_limit: As for `plan_fleet`.
        iterations: As for `plan_fleet`.
        seed: As for `plan_fleet`.
        threads: As for `plan_fleet`.
        progress: As for `plan_fleet`.
    """
    if room is not None:
        room = [str(room)] if isinstance(room, (int, str)) else [str(one) for one in room]
    if isinstance(driven, (str, PathLike)):
        driven = [driven]
    return CoveragePlan(*_native.plan_vacuum(locals()))
