"""An Icarus who searches depth first. README.md describes the protocol."""

import json
import sys

# For each direction: its side in a survey, the change in (x, y), and the way back.
DIRECTIONS = {
    "up": ("top", 0, -1, "down"),
    "right": ("right", 1, 0, "left"),
    "down": ("bottom", 0, 1, "up"),
    "left": ("left", -1, 0, "right"),
}


class Icarus:
    """What he remembers during one game."""

    def __init__(self) -> None:
        self.x, self.y = 0, 0
        self.visited = {(0, 0)}
        self.way_back: list[str] = []

    def choose(self, walls: dict[str, bool]) -> str:
        # To mark this room in a replay, uncomment the next line. Other text on standard error is shown too.
        # print(f"@room {self.x} {self.y} orange {len(self.way_back)}", file=sys.stderr)

        # A better choice starts here: this takes the first room that he has not seen.
        for direction, (side, dx, dy, back) in DIRECTIONS.items():
            if not walls[side] and (self.x + dx, self.y + dy) not in self.visited:
                self.way_back.append(back)
                return self.go(direction)
        return self.go(self.way_back.pop()) if self.way_back else "giveup"

    def go(self, direction: str) -> str:
        _, dx, dy, _ = DIRECTIONS[direction]
        self.x += dx
        self.y += dy
        self.visited.add((self.x, self.y))
        return direction


def main() -> None:
    icarus = Icarus()
    for line in sys.stdin:
        message = json.loads(line)
        if message["event"] == "awake":
            icarus = Icarus()
        if message["event"] != "end":
            print(icarus.choose(message["survey"]), flush=True)


if __name__ == "__main__":
    main()
