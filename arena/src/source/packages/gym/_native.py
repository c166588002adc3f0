"""A bot's observations in plain Python. A test compares them with those of the package's Rust code."""

import operator
from collections.abc import Sequence
from typing import Any, SupportsIndex

import numpy as np

from ._spaces import ACTIONS

OFFSETS = ((0, -1), (1, 0), (0, 1), (-1, 0))
# The four walls, whether the room was visited, and whether it is the start.
CHANNELS = 6


class StdioObserver:
    def __init__(self, observation: str, radius: int | None) -> None:
        self._mode, self._radius = observation.lower(), radius or 0
        if self._mode not in ("walls", "map", "text"):
            raise ValueError(f"the observation is walls, map or text, not {observation!r}")
        if (self._mode == "map") != (radius is not None):
            raise ValueError("a map needs the radius that was used in training, and only a map has one")
        side = 2 * self._radius + 1
        self.observation_shape = {"walls": [4], "map": [CHANNELS, side, side], "text": None}[self._mode]
        self.wake([True] * 4)

    def wake(self, walls: Sequence[bool]) -> None:
        self._x = self._y = self._steps = 0
        self._rooms = {(0, 0): list(walls)}
        self._event = "You wake up in a maze"

    def try_move(self, action: SupportsIndex | str) -> str | None:
        number = ACTIONS.index(action.lower()) if isinstance(action, str) else operator.index(action)
        if not 0 <= number < len(ACTIONS):
            raise ValueError(f"an action is 0 (up), 1 (right), 2 (down) or 3 (left), not {number}")
        if self._rooms[self._x, self._y][number]:
            self._event = f"You tried to move {ACTIONS[number]} and hit a wall"
            return None
        return ACTIONS[number]

    def moved(self, direction: str, walls: Sequence[bool]) -> None:
        dx, dy = OFFSETS[ACTIONS.index(direction)]
        self._x, self._y, self._steps = self._x + dx, self._y + dy, self._steps + 1
        self._rooms[self._x, self._y] = list(walls)
        self._event = f"You moved {direction}"

    def observe(self) -> tuple[Any, dict[str, Any]]:
        walls = np.array(self._rooms[self._x, self._y], np.int8)
        info = {"action_mask": 1 - walls, "steps": self._steps}
        if self._mode == "text":
            return f"{self._event}. You are {self._position()}. You can go {self._doors()}.", info
        return (self._map() if self._mode == "map" else walls), info

    def _map(self) -> Any:
        side = 2 * self._radius + 1
        view = np.zeros((CHANNELS, side, side), np.int8)
        for (x, y), walls in self._rooms.items():
            column, row = x - self._x + self._radius, y - self._y + self._radius
            if 0 <= column < side and 0 <= row < side:
                view[:, row, column] = (*walls, True, x == y == 0)
        return view

    def _position(self) -> str:
        parts = []
        for rooms, sides in ((self._x, ("left of", "right of")), (self._y, ("above", "below"))):
            if rooms:
                parts.append(f"{abs(rooms)} {'room' if abs(rooms) == 1 else 'rooms'} {sides[rooms > 0]}")
        return f"{' and '.join(parts) or 'at'} the start"

    def _doors(self) -> str:
        doors = []
        for name, (dx, dy), is_wall in zip(ACTIONS, OFFSETS, self._rooms[self._x, self._y], strict=True):
            if not is_wall:
                doors.append(
                    f"{name} ({'visited' if (self._x + dx, self._y + dy) in self._rooms else 'new'})"
                )
        if len(doors) > 1:
            return f"{', '.join(doors[:-1])} or {doors[-1]}"
        return doors[0] if doors else "nowhere"
