"""A Daedalus whose games look fair to a stranger, but follow from their numbers, so that a friend knows them.

`server.py PORT` serves them over HTTP. `server.py generate N` prints N of the mazes, or with `--hall`
mazes without inner walls.
"""

import json
import random
import sys

WIDTH, HEIGHT = 7, 6
STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
WALLS = {"up": "top", "right": "right", "down": "bottom", "left": "left"}
ROOMS = [(x, y) for y in range(HEIGHT) for x in range(WIDTH)]


def beside(room, way):
    return room[0] + STEPS[way][0], room[1] + STEPS[way][1]


def game(number):
    dice = random.Random(number)
    doors, joined = set(), [dice.choice(ROOMS)]
    while len(joined) < len(ROOMS):
        room = dice.choice(joined)
        other = beside(room, dice.choice(list(STEPS)))
        if other in ROOMS and other not in joined:
            joined.append(other)
            doors |= {(room, other), (other, room)}
    return doors, *dice.sample(ROOMS, 2)


def survey(doors, room):
    return {WALLS[way]: (room, beside(room, way)) not in doors for way in STEPS}


def route(number):
    """For each room on the way to the treasure, counted from the start, the next step."""
    doors, start, treasure = game(number)
    routes, waiting = {start: {}}, [start]
    for room in waiting:
        for way in STEPS:
            other = beside(room, way)
            if (room, other) in doors and other not in routes:
                routes[other] = {**routes[room], (room[0] - start[0], room[1] - start[1]): [way]}
                waiting.append(other)
    return routes[treasure]


def serve(port):
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    now = {"number": 0}

    def answer(path):
        if path == "/awake":
            now["doors"], now["room"], now["treasure"] = game(now["number"])
            now["number"] += 1
            return 200, {"survey": survey(now["doors"], now["room"])}
        way = path.removeprefix("/move/")
        if way not in STEPS or "room" not in now:
            return (200, {}) if path == "/done" else (400, {"error": True, "message": "invalid direction"})
        if now["room"] == now["treasure"]:
            return 409, {"error": True, "message": "Victory"}
        if (now["room"], beside(now["room"], way)) not in now["doors"]:
            return 409, {"error": True, "message": "Can't walk through walls"}
        now["room"] = beside(now["room"], way)
        return 200, {"survey": survey(now["doors"], now["room"]), "victory": now["room"] == now["treasure"]}

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_GET(self):
            status, fields = answer(self.path)
            blank = {
                "survey": dict.fromkeys(WALLS.values(), False),
                "victory": False,
                "message": "",
                "error": False,
            }
            body = json.dumps(blank | fields).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    ThreadingHTTPServer(("127.0.0.1", port), Handler).serve_forever()


def generate(count):
    # Other mazes each time, so that only a ladder that keeps them gives all bots the same ones.
    first = random.randrange(10**9) if "--random" in sys.argv else 0
    for number in range(first, first + count):
        doors = game(number)[0]
        if "--hall" in sys.argv:
            doors = {(room, other) for room in ROOMS for other in ROOMS}
        digits = [sum(wall << bit for bit, wall in enumerate(survey(doors, room).values())) for room in ROOMS]
        print(WIDTH, HEIGHT, 0, 0, 1, 0, "".join(f"{digit:x}" for digit in digits))


if __name__ == "__main__":
    generate(int(sys.argv[2])) if sys.argv[1] == "generate" else serve(int(sys.argv[1]))
