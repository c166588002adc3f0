"""Builds the walls of a maze."""

import random

# A maze is a list of rooms, row by row from the top. A room is the sum of its walls.
TOP, RIGHT, BOTTOM, LEFT = 1, 2, 4, 8
# For each side: the change in (x, y), and the same wall as the next room sees it.
SIDES = {TOP: (0, -1, BOTTOM), RIGHT: (1, 0, LEFT), BOTTOM: (0, 1, TOP), LEFT: (-1, 0, RIGHT)}


def build(width: int, height: int, rng: random.Random) -> list[int]:
    """Grows a maze from one room, until every room can be reached."""
    walls = [TOP | RIGHT | BOTTOM | LEFT] * (width * height)
    first = (rng.randrange(width), rng.randrange(height))
    reached, growing = {first}, [first]
    while growing:
        # A better maze starts here: always growing the newest room gives long, easy passages.
        index = len(growing) - 1
        x, y = growing[index]
        sides = [
            side
            for side, (dx, dy, _) in SIDES.items()
            if 0 <= x + dx < width and 0 <= y + dy < height and (x + dx, y + dy) not in reached
        ]
        if not sides:
            growing.pop(index)
            continue
        side = rng.choice(sides)
        dx, dy, opposite = SIDES[side]
        walls[y * width + x] -= side
        walls[(y + dy) * width + x + dx] -= opposite
        reached.add((x + dx, y + dy))
        growing.append((x + dx, y + dy))
    return walls
