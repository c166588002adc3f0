"""Generating, solving and reading mazes."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import FilePath, checked_count, checked_seed, existing_file, whole_number


@dataclass(frozen=True, init=False, eq=False)
class Maze:
    """A maze with a start and goals. A room is `(x, y)`, counted from `(0, 0)` at the top-left.

    Attributes:
        walls: `walls[y, x]` has 1 for each wall of that room, in the order up, right, down, left.
        start: The room in which a route begins.
        goals: The rooms in which it may end. In a game, the nearest one holds the treasure.
    """

    walls: NDArray[np.int8]
    start: tuple[int, int]
    goals: tuple[tuple[int, int], ...]

    def __init__(self, walls: ArrayLike, start: Sequence[int], goals: Iterable[Sequence[int]]) -> None:
        array = np.asarray(walls)
        if array.ndim != 3 or array.shape[2] != 4:
            raise ValueError(f"walls must have the shape (height, width, 4), not {array.shape}")
        flags = np.ascontiguousarray(array, dtype=np.bool_).view(np.int8)
        if not np.array_equal(flags, array):
            raise ValueError("walls must hold only 1 for a wall and 0 for a door")
        object.__setattr__(self, "walls", flags)
        object.__setattr__(self, "start", _room("start", start))
        object.__setattr__(self, "goals", tuple(_room("each goal", goal) for goal in goals))
        if not self.goals:
            raise ValueError("a maze needs at least one goal")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Maze):
            return NotImplemented
        return (self.start, self.goals) == (other.start, other.goals) and np.array_equal(
            self.walls, other.walls
        )

    @property
    def width(self) -> int:
        return int(self.walls.shape[1])

    @property
    def height(self) -> int:
        return int(self.walls.shape[0])


@dataclass(frozen=True, eq=False)
class Route:
    """A shortest route.

    Attributes:
        actions: One action for each step.
        rooms: A row of `(x, y)` for each room on it, the start and the goal included.
    """

    actions: NDArray[np.int64]
    rooms: NDArray[np.int64]


def generate(algorithm: str, width: int, height: int, *, braid: float = 0.0, seed: int | None = None) -> Maze:
    """Builds the maze that the `maze` command builds, from the top-left room to the bottom-right one.

    `braid` is the share of dead ends to open into loops. Without a `seed`, each call gives a new maze.
    """
    width, height = whole_number("width", width, 1), whole_number("height", height, 1)
    return Maze(*_native.generate(algorithm, width, height, braid, checked_seed(seed)))


def solve(maze: Maze) -> Route:
    """Finds the shortest route to the nearest goal. Raises `ValueError` if there is none."""
    if not isinstance(maze, Maze):
        raise TypeError(f"solve() takes one Maze, not this {type(maze).__name__}")
    return Route(*_native.solve(maze))


def read_mazes(path: FilePath, *, wall: str | None = None, tile_size: int | None = None) -> list[Maze]:
    """Reads every maze of a file, in any format that the `maze` command reads.

    A file that can be read in two ways gives a warning. `wall` and `tile_size` settle the doubt, as
    that command's `--wall` and `--tile-size` do.
    """
    loaded = _native.read_mazes(existing_file(path), wall, checked_count("tile_size", tile_size))
    for note in dict.fromkeys(note for _, notes in loaded for note in notes):
        warnings.warn(f"{path}: {note}", stacklevel=2)
    return [Maze(*parts) for parts, _ in loaded]


def _room(name: str, room: Sequence[int]) -> tuple[int, int]:
    if np.shape(room) != (2,):
        raise ValueError(f"{name} must be a pair (x, y), not {room!r}")
    return whole_number(f"the x of {name}", room[0]), whole_number(f"the y of {name}", room[1])
