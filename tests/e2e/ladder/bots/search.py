"""A depth-first Icarus on standard input and output.

Its argument is the order in which it tries the directions. With `--friend`, it first tries the route to the
treasure that server.py would hide in that game. With `--picky`, it gives up if it wakes in a dead end.
"""

import json
import sys

STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
WALLS = {"up": "top", "right": "right", "down": "bottom", "left": "left"}
BACK = {"up": "down", "right": "left", "down": "up", "left": "right"}

order = sys.argv[1].split(",")
games = 0
path: list[str] = []
for line in sys.stdin:
    reply = json.loads(line)
    if reply["event"] == "end":
        continue
    if reply["event"] == "awake":
        x, y, seen, path, hints = 0, 0, {(0, 0)}, [], {}
        if "--friend" in sys.argv:
            import server

            hints = server.route(games)
        games += 1
        if "--picky" in sys.argv and sum(reply["survey"].values()) == 3:
            print("giveup", flush=True)
            continue
    ways = [way for way in hints.get((x, y), []) + order if not reply["survey"][WALLS[way]]]
    new = [way for way in ways if (x + STEPS[way][0], y + STEPS[way][1]) not in seen]
    if not new and not path:
        print("giveup", flush=True)
        continue
    way = new[0] if new else BACK[path.pop()]
    path += new[:1]
    x, y = x + STEPS[way][0], y + STEPS[way][1]
    seen.add((x, y))
    print(way, flush=True)
