"""A student's bot. The benchmark gives each copy a METHOD and a SEED of its own."""

import json
import random
import sys
from collections import Counter

METHOD, SEED = "backtrack", 0

Room = tuple[int, int]
DIRECTIONS = [
    ("up", "top", 0, -1),
    ("right", "right", 1, 0),
    ("down", "bottom", 0, 1),
    ("left", "left", -1, 0),
]


class Icarus:
    """Walks to a new room. METHOD says which: the newest, the nearest, or the nearest that paid off."""

    def __init__(self, finds: Counter[Room]) -> None:
        self.finds = finds
        self.room: Room = (0, 0)
        self.doors: dict[Room, list[tuple[str, Room]]] = {}
        self.trail: list[Room] = []
        self.route: list[tuple[str, Room]] = []

    def choose(self, walls: dict[str, bool]) -> str:
        if self.room not in self.doors:
            x, y = self.room
            doors = [(name, (x + dx, y + dy)) for name, side, dx, dy in DIRECTIONS if not walls[side]]
            if METHOD == "learn":
                doors.sort(key=lambda door: -self.finds[door[1]])
            self.doors[self.room] = doors
        if not self.route:
            self.route = self.backtrack() if METHOD == "backtrack" else self.to_nearest()
        if not self.route:
            return "giveup"
        direction, self.room = self.route.pop()
        return direction

    def backtrack(self) -> list[tuple[str, Room]]:
        for door in self.doors[self.room]:
            if door[1] not in self.doors:
                self.trail.append(self.room)
                return [door]
        previous = self.trail.pop() if self.trail else None
        return [door for door in self.doors[self.room] if door[1] == previous]

    def to_nearest(self) -> list[tuple[str, Room]]:
        """The route, with its first step last."""
        routes: dict[Room, list[tuple[str, Room]]] = {self.room: []}
        queue = [self.room]
        for room in queue:
            for door in self.doors[room]:
                if door[1] not in routes:
                    routes[door[1]] = [door, *routes[room]]
                    if door[1] not in self.doors:
                        return routes[door[1]]
                    queue.append(door[1])
        return []


def main() -> None:
    random.Random(SEED).shuffle(DIRECTIONS)
    finds: Counter[Room] = Counter()
    icarus = Icarus(finds)
    for line in sys.stdin:
        message = json.loads(line)
        if message["event"] == "end":
            finds[icarus.room] += 1
            continue
        if message["event"] == "awake":
            icarus = Icarus(finds)
        print(icarus.choose(message["survey"]), flush=True)


if __name__ == "__main__":
    main()
