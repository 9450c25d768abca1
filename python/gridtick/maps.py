"""Maps and scenarios, and distances on a floor."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._types import Floor, StrPath, Unknown


class Map:
    """A floor, and where it lies in the world if it has a scale.

    Args:
        walls: A two-dimensional array that is true on each wall.
        cell_size: The side of a cell in metres, to give the floor a scale.
        corner: The x and y of its bottom-left corner, in metres.
        yaw: Its counter-clockwise turn about that corner, in radians.
    """

    def __init__(
        self,
        walls: ArrayLike,
        cell_size: float | None = None,
        corner: tuple[float, float] = (0.0, 0.0),
        yaw: float = 0.0,
    ) -> None:
        self._native = _native.Map(walls, None if cell_size is None else (cell_size, corner, yaw))

    @classmethod
    def _of(cls, native: _native.Map) -> Map:
        made = cls.__new__(cls)
        made._native = native
        return made

    @cached_property
    def walls(self) -> NDArray[np.bool_]:
        """True on each wall. It is read-only; make a new `Map` of a changed copy."""
        walls = self._native.walls()
        walls.flags.writeable = False
        return walls

    @property
    def cell_size(self) -> float | None:
        """The side of a cell in metres, if the map has a scale."""
        frame = self._native.frame()
        return frame[0] if frame else None

    def position(self, cell: ArrayLike) -> tuple[float, float]:
        """The x and y of the centre of the cell `(row, col)`, in metres."""
        return self._native.position(cell)

    def cell_at(self, xy: ArrayLike) -> tuple[int, int]:
        """The `(row, col)` that holds a point given in metres. It may lie off the map."""
        return self._native.cell_at(xy)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_map, (self._native.dumps(),)

    def __repr__(self) -> str:
        rows, cols = self.walls.shape
        return f"<Map of {rows} by {cols} cells>"


def _restore_map(saved: bytes) -> Map:
    return Map._of(_native.Map.loads(saved))


class Scenario(NamedTuple):
    """A fleet's task, in the order that `plan_fleet(*scenario)` takes."""

    map: Map
    starts: NDArray[np.int32]
    goals: NDArray[np.int32]


def read_map(
    map: Floor,
    *,
    tile: float | None = None,
    clearance: float | None = None,
    ignore_yaw: bool = False,
    apply_yaw: bool = False,
    unknown: Unknown = "wall",
) -> Map:
    """Reads a MovingAI map, a grid of `.` and `#`, a ROS map's YAML, or an image.

    Args:
        map: The file, or its text.
        tile: The side of a cell on a ROS map, in metres; 0.30 unless given.
        clearance: Leaves out the cells of a ROS map that are nearer than this to anything not free.
        ignore_yaw: Takes the yaw of a ROS map's origin for 0, as Nav2's costmaps do.
        apply_yaw: Turns the map about its origin by that yaw. With neither, a position in metres on
            a map that has a yaw is refused.
        unknown: With `free`, the grey 205 of space that was never seen is floor, if the map's
            `free_thresh` makes it free.
    """
    return Map._of(_native.read_map(locals()))


def read_scenario(
    scen: StrPath, *, map: Floor | None = None, agents: int | None = None, tile: float | None = None
) -> Scenario:
    """Reads a MovingAI scenario, with its cells as `(row, col)`.

    Args:
        scen: The file, or its text.
        map: Its floor. The default is the map that it names, from beside it.
        agents: Takes only this many of its first lines.
        tile: As for `read_map`.
    """
    floor, starts, goals, _ = _native.read_scenario(locals())
    return Scenario(Map._of(floor), starts, goals)


def distances(walls: Floor, goal: ArrayLike) -> NDArray[np.int32]:
    """The number of moves from each cell to `goal`; -1 on walls and where there is no way."""
    return _native.distances(read_map(walls)._native, goal)


def shortest_path(walls: Floor, start: ArrayLike, goal: ArrayLike) -> NDArray[np.int32] | None:
    """The cells of a shortest path, both ends included, or `None` if there is no way."""
    return _native.shortest_path(read_map(walls)._native, start, goal)
