"""Things that move on a grid, tick by tick: a snake, a robot vacuum and a warehouse fleet.

Cells are `(row, col)` from 0, and `walls` is a two-dimensional array that is true on a wall. Keyword
arguments have the names of the command's flags, and results those of its JSON keys.

>>> import gridtick
>>> walls = [[0, 0, 0], [1, 0, 1]]
>>> plan = gridtick.plan_fleet(walls, [(0, 0), (0, 2)], [(0, 2), (0, 0)], time_limit=1.0)
>>> plan.paths.shape
(2, 5, 2)
>>> gridtick.audit(plan.paths, walls=walls).ok
True
"""

from ._native import VERSION as __version__
from .audits import Audit, Finding, audit
from .controller import Controller, Move, RobotStatus, Serve
from .errors import (
    Error,
    FileError,
    InputError,
    InputWarning,
    LimitError,
    MissingToolError,
    NoPlanError,
)
from .execution import Clearance, Execution, Guard, execute
from .judge import GroupJudgement, Judgement, test, test_group
from .maps import Map, Scenario, distances, read_map, read_scenario, shortest_path
from .planners import CoveragePlan, FleetPlan, plan_fleet, plan_vacuum
from .plans import Plan, ReadPlan, read_plan
from .reports import Progress, Report
from .runs import LoggedOrder, Poses, Run, RunAudit, RunFinding, read_run
from .sites import SiteCheck, SiteFinding, check
from .studies import FleetSizes, read_study
from .sweeps import sweep
from .vehicles import OrderStatus, Placement, Release, VehicleController, VehicleStatus
from .warehouse import (
    Task,
    Tick,
    VehicleRun,
    Warehouse,
    WarehouseRun,
    compare_fleet_sizes,
    plan_warehouse,
)
from .worlds import FleetRun, SnakeRun, VacuumRun, count_risks, generate, run

__all__ = [
    "Audit",
    "Clearance",
    "Controller",
    "CoveragePlan",
    "Error",
    "Execution",
    "FileError",
    "Finding",
    "FleetPlan",
    "FleetRun",
    "FleetSizes",
    "GroupJudgement",
    "Guard",
    "InputError",
    "InputWarning",
    "Judgement",
    "LimitError",
    "LoggedOrder",
    "Map",
    "MissingToolError",
    "Move",
    "NoPlanError",
    "OrderStatus",
    "Placement",
    "Plan",
    "Poses",
    "Progress",
    "ReadPlan",
    "Release",
    "Report",
    "RobotStatus",
    "Run",
    "RunAudit",
    "RunFinding",
    "Scenario",
    "Serve",
    "SiteCheck",
    "SiteFinding",
    "SnakeRun",
    "Task",
    "Tick",
    "VacuumRun",
    "VehicleController",
    "VehicleRun",
    "VehicleStatus",
    "Warehouse",
    "WarehouseRun",
    "__version__",
    "audit",
    "check",
    "compare_fleet_sizes",
    "count_risks",
    "distances",
    "execute",
    "generate",
    "plan_fleet",
    "plan_vacuum",
    "plan_warehouse",
    "read_map",
    "read_plan",
    "read_run",
    "read_scenario",
    "read_study",
    "run",
    "shortest_path",
    "sweep",
    "test",
    "test_group",
]
