"""The arguments that both environments take."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypedDict

from ._arguments import FilePath, checked_count, checked_radius, existing_file
from ._mazes import Maze


class Arguments(TypedDict, total=False):
    """`LabyrinthEnv` describes them."""

    maze: str | Maze | Iterable[Maze] | None
    maze_file: FilePath | None
    width: int | None
    height: int | None
    braid: float
    max_steps: int | None
    observation: str
    radius: int | None
    record: FilePath | None
    player: str


@dataclass(frozen=True)
class Options:
    """What `options.rs` reads."""

    kind: str | None
    mazes: list[Maze] | None
    maze_file: str | None
    width: int | None
    height: int | None
    braid: float
    max_steps: int | None
    observation: str
    radius: int | None
    record: str | None
    player: str


def checked_options(arguments: Arguments) -> Options:
    if unknown := set(arguments).difference(Arguments.__annotations__):
        raise TypeError(
            f"unknown argument {unknown.pop()!r}: choose from {', '.join(Arguments.__annotations__)}"
        )
    maze, maze_file, record = arguments.get("maze"), arguments.get("maze_file"), arguments.get("record")
    if maze is not None and maze_file is not None:
        raise ValueError("give either maze or maze_file, not both")
    if isinstance(maze, str) and "." in maze:
        raise ValueError(f"no kind of maze is called {maze!r}: for a file, use maze_file")
    return Options(
        kind=maze if isinstance(maze, str) else None,
        mazes=None if maze is None or isinstance(maze, str) else _maze_list(maze),
        maze_file=None if maze_file is None else existing_file(maze_file),
        width=checked_count("width", arguments.get("width")),
        height=checked_count("height", arguments.get("height")),
        braid=float(arguments.get("braid", 0.0)),
        max_steps=checked_count("max_steps", arguments.get("max_steps")),
        observation=arguments.get("observation", "walls"),
        radius=checked_radius(arguments.get("radius")),
        record=None if record is None else os.fspath(record),
        player=arguments.get("player", "agent"),
    )


def check_reset_options(options: dict[str, Any] | None, known: Iterable[str] = ()) -> None:
    if unknown := set(options or ()).difference(known):
        raise ValueError(
            f"unknown option {unknown.pop()!r} for reset(): choose the mazes when you make the environment"
        )


def _maze_list(given: Maze | Iterable[Maze]) -> list[Maze]:
    mazes = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(maze, Maze) for maze in mazes):
        raise TypeError(
            f"maze must be a name, a Maze or a list of them, not this {type(given).__name__}: "
            "for a file, use maze_file"
        )
    return mazes
