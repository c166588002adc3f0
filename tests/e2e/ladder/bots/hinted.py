"""The bot that the editor's hints lead to. `hinted.py N` follows the first N of them."""

import json
import sys
from collections import Counter

Room = tuple[int, int]

HINTS = int(sys.argv[1])
DIRECTIONS = {
    "up": ("top", 0, -1),
    "right": ("right", 1, 0),
    "down": ("bottom", 0, 1),
    "left": ("left", -1, 0),
}
# He trusts a habit after this many wins, if it explains this share of them.
MIN_WINS, MIN_SHARE = 10, 0.7
# A room that is one nearer to a likely place is worth this many steps.
PULL = 2

# These outlast a game. The last two are for the x and for the y.
offsets: Counter[Room] = Counter()
size = [1, 1]
lines: list[Counter[int]] = [Counter(), Counter()]


class Icarus:
    def __init__(self) -> None:
        self.room: Room = (0, 0)
        self.doors: dict[Room, dict[str, Room]] = {}
        self.seen = {self.room}
        self.route: list[str] = []

    def choose(self, walls: dict[str, bool]) -> str:
        x, y = self.room
        doors = {way: (x + dx, y + dy) for way, (side, dx, dy) in DIRECTIONS.items() if not walls[side]}
        self.doors[self.room] = doors
        self.seen.update(doors.values())
        self.route = self.route or self.plan()
        direction = self.route.pop(0)
        self.room = doors[direction]
        return direction

    def plan(self) -> list[str]:
        routes = self.routes_to_new_rooms()
        costs = {room: float(len(route)) for room, route in routes.items()}
        if HINTS >= 2:
            self.prefer_offsets(costs)
        if HINTS >= 3:
            self.prefer_lines(costs, 0)
            self.prefer_lines(costs, 1)
        return routes[min(costs, key=costs.__getitem__)]

    def routes_to_new_rooms(self) -> dict[Room, list[str]]:
        """Hint 1: a breadth-first search through the rooms that he has entered."""
        routes: dict[Room, list[str]] = {self.room: []}
        queue = [self.room]
        for room in queue:
            for direction, beyond in self.doors.get(room, {}).items():
                if beyond not in routes:
                    routes[beyond] = [*routes[room], direction]
                    queue.append(beyond)
        return {room: route for room, route in routes.items() if room not in self.doors}

    def prefer_offsets(self, costs: dict[Room, float]) -> None:
        """Hint 2: toward the four places, counted from the start, that have held most treasures."""
        common = offsets.most_common(4)
        likely = [room for room, _ in common if room not in self.doors]
        if likely and is_habit(sum(wins for _, wins in common), offsets.total()):
            for x, y in costs:
                costs[x, y] += PULL * min(abs(x - a) + abs(y - b) for a, b in likely)

    def prefer_lines(self, costs: dict[Room, float], axis: int) -> None:
        """Hint 3: toward the two columns or rows, counted from the outer wall, that have held most."""
        common = lines[axis].most_common(2)
        if is_habit(sum(wins for _, wins in common), lines[axis].total()):
            for first, chance in self.first_lines(axis).items():
                for room in costs:
                    costs[room] += PULL * chance * min(abs(room[axis] - first - line) for line, _ in common)

    def first_lines(self, axis: int) -> dict[int, float]:
        """Where the maze's first column or row may be, each with its chance."""
        low, high = min(room[axis] for room in self.seen), max(room[axis] for room in self.seen)
        size[axis] = max(size[axis], high - low + 1)
        # No door leads beyond the rooms that he has seen.
        # Each room at their edge makes an outer wall likelier.
        entered = Counter(room[axis] for room in self.doors)
        firsts = range(high - size[axis] + 1, low + 1)
        weights = {first: 3 ** (entered[first] + entered[first + size[axis] - 1]) for first in firsts}
        return {first: weight / sum(weights.values()) for first, weight in weights.items()}

    def remember_win(self) -> None:
        offsets[self.room] += 1
        for axis in (0, 1):
            for first, chance in self.first_lines(axis).items():
                if chance > 0.9:
                    lines[axis][self.room[axis] - first] += 1


def is_habit(explained: int, wins: int) -> bool:
    return wins >= MIN_WINS and explained > MIN_SHARE * wins


def main() -> None:
    icarus = Icarus()
    for line in sys.stdin:
        message = json.loads(line)
        if message["event"] == "awake":
            icarus = Icarus()
        if message["event"] != "end":
            print(icarus.choose(message["survey"]), flush=True)
        elif message["victory"]:
            icarus.remember_win()


main()
