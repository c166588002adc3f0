"""A game as text or as a picture. Both show the whole maze, which the agent never sees."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Frame: TypeAlias = str | NDArray[np.uint8]

RENDER_MODES = ["ansi", "rgb_array"]
FRAMES_PER_SECOND = 10

UP, RIGHT, DOWN, LEFT = range(4)

WALL = (26, 30, 42)
UNVISITED = (196, 202, 212)
VISITED = (255, 255, 255)
START = (150, 185, 240)
TREASURE = (214, 72, 16)
ICARUS = (24, 94, 208)

# A room gets as many pixels as keep the picture near this width, within the limits below.
USUAL_PICTURE_SIDE = 1024
MIN_ROOM_PIXELS, MAX_ROOM_PIXELS = 8, 32


def checked_render_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"unknown render_mode {mode!r}: choose one of {', '.join(RENDER_MODES)}")
    return mode


def render(environments: _native.Environments, index: int, mode: str) -> Frame:
    walls, start, (treasure,) = environments.maze(index)
    visited = environments.visited(index).reshape(walls.shape[:2])
    icarus = environments.position(index)
    if mode == "ansi":
        return _text(walls, visited, {start: "S", treasure: "T", icarus: "@"})
    marks = {start: START, treasure: TREASURE, icarus: ICARUS}
    return _picture(walls, visited, marks, environments.largest_size)


def _text(walls: NDArray[np.int8], visited: NDArray[np.bool_], marks: dict[tuple[int, int], str]) -> str:
    centres = np.where(visited, ".", " ")
    for (x, y), letter in marks.items():
        centres[y, x] = letter
    lines = []
    for row, row_centres in zip(walls.tolist(), centres.tolist(), strict=True):
        lines.append("".join("+---" if room[UP] else "+   " for room in row) + "+")
        rooms = zip(row, row_centres, strict=True)
        lines.append("".join(f"{'|' if room[LEFT] else ' '} {centre} " for room, centre in rooms) + "|")
    return "\n".join([*lines, lines[0], ""])


def _picture(
    walls: NDArray[np.int8],
    visited: NDArray[np.bool_],
    marks: dict[tuple[int, int], tuple[int, int, int]],
    largest_size: tuple[int, int],
) -> NDArray[np.uint8]:
    room_pixels = min(max(USUAL_PICTURE_SIDE // max(largest_size), MIN_ROOM_PIXELS), MAX_ROOM_PIXELS)
    wall_pixels = room_pixels // 8
    # A tile for each room, wall and post. The frames of a video must all have the size of the largest maze.
    tiles = np.full((2 * largest_size[1] + 1, 2 * largest_size[0] + 1, 3), WALL, np.uint8)
    height, width = visited.shape
    maze = tiles[: 2 * height + 1, : 2 * width + 1]
    floors = np.array([UNVISITED, VISITED], np.uint8)
    is_room = ~walls.all(axis=2)
    maze[1::2, 1::2][is_room] = floors[visited[is_room].astype(np.intp)]
    for doors, between, both_visited in (
        (walls[:, :-1, RIGHT] == 0, maze[1::2, 2:-1:2], visited[:, :-1] & visited[:, 1:]),
        (walls[:-1, :, DOWN] == 0, maze[2:-1:2, 1::2], visited[:-1] & visited[1:]),
    ):
        between[doors] = floors[both_visited[doors].astype(np.intp)]

    pixels = np.array([wall_pixels, room_pixels - wall_pixels])
    picture = tiles.repeat(np.resize(pixels, tiles.shape[0]), 0).repeat(np.resize(pixels, tiles.shape[1]), 1)
    for (x, y), colour in marks.items():
        left, top = x * room_pixels + 2 * wall_pixels, y * room_pixels + 2 * wall_pixels
        side = room_pixels - 3 * wall_pixels
        picture[top : top + side, left : left + side] = colour
    return picture
