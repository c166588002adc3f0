"""A bot that speaks HTTP: depth-first search, on the standard library alone.

Play:   python3 bot.py --port 8013 --times 500
Score:  arena score --bot "python3 bot.py" --suite quick
"""

import argparse
import http.client
import json
from typing import Any

# For each direction: its side in a survey, the change in (x, y), and the way back.
DIRECTIONS = {
    "up": ("top", (0, -1), "down"),
    "right": ("right", (1, 0), "left"),
    "down": ("bottom", (0, 1), "up"),
    "left": ("left", (-1, 0), "right"),
}


def ask(daedalus: http.client.HTTPConnection, path: str) -> Any:
    daedalus.request("GET", path)
    return json.load(daedalus.getresponse())


def play(daedalus: http.client.HTTPConnection) -> None:
    reply = ask(daedalus, "/awake")
    x, y = 0, 0
    visited = {(x, y)}
    way_back: list[str] = []
    # This bot never walks into a wall, so an error means that the game is over.
    while not reply["victory"] and not reply["error"]:
        new_rooms = [
            direction
            for direction, (side, (dx, dy), _) in DIRECTIONS.items()
            if not reply["survey"][side] and (x + dx, y + dy) not in visited
        ]
        if new_rooms:
            direction = new_rooms[0]  # A better choice starts here.
            way_back.append(DIRECTIONS[direction][2])
        elif way_back:
            direction = way_back.pop()
        else:
            return
        dx, dy = DIRECTIONS[direction][1]
        x, y = x + dx, y + dy
        visited.add((x, y))
        reply = ask(daedalus, f"/move/{direction}")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--port", type=int, default=8013)
    parser.add_argument("--times", type=int, default=1)
    flags = parser.parse_args()
    daedalus = http.client.HTTPConnection("127.0.0.1", flags.port)
    for _ in range(flags.times):
        play(daedalus)
    try:
        print(ask(daedalus, "/done"))
    except ConnectionError:
        pass  # The servers of 2015 hang up instead of answering.


if __name__ == "__main__":
    main()
