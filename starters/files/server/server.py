"""A Daedalus who is an HTTP server. README.md describes the protocol."""

import json
import random
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from mazes import BOTTOM, LEFT, RIGHT, SIDES, TOP, build

MOVES = {"/move/up": TOP, "/move/right": RIGHT, "/move/down": BOTTOM, "/move/left": LEFT}
SURVEY = {"top": TOP, "right": RIGHT, "bottom": BOTTOM, "left": LEFT}

Reply = dict[str, object]


def reply(walls: int = 0, message: str = "", victory: bool = False, error: bool = False) -> Reply:
    survey = {name: bool(walls & side) for name, side in SURVEY.items()}
    return {"survey": survey, "victory": victory, "message": message, "error": error}


class Daedalus:
    """The current game."""

    def __init__(self, width: int, height: int, seed: int) -> None:
        self.width, self.height, self.rng = width, height, random.Random(seed)
        self.walls: list[int] = []
        self.room = self.treasure = self.steps = 0

    def awake(self) -> Reply:
        self.walls = build(self.width, self.height, self.rng)
        # Any two rooms must be equally likely. A tournament's audit finds other habits.
        self.room, self.treasure = self.rng.sample(range(len(self.walls)), 2)
        self.steps = 0
        return reply(self.walls[self.room])

    def move(self, side: int) -> Reply:
        if not self.walls:
            return reply(message="No game has begun: call /awake first", error=True)
        if self.room == self.treasure:
            return reply(message="Victory", error=True)
        if self.walls[self.room] & side:
            return reply(message="Can't walk through walls", error=True)
        dx, dy, _ = SIDES[side]
        self.room += dy * self.width + dx
        self.steps += 1
        if self.room == self.treasure:
            return reply(message=f"Victory achieved in {self.steps} steps \n", victory=True)
        return reply(self.walls[self.room])


def main() -> None:
    port, width, height, seed = map(int, sys.argv[1:])
    daedalus = Daedalus(width, height, seed)
    done = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        # Without these two, every move would wait for a new connection, or for 40 ms.
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self) -> None:
            if self.path == "/awake":
                self.respond(200, daedalus.awake())
            elif self.path in MOVES:
                answer = daedalus.move(MOVES[self.path])
                self.respond(409 if answer["error"] else 200, answer)
            elif self.path.startswith("/move/"):
                self.respond(409, reply(message="Unknown direction", error=True))
            elif self.path == "/done":
                self.respond(200, reply())
                done.set()
            else:
                self.respond(404, reply(message="Unknown request", error=True))

        def respond(self, status: int, answer: Reply) -> None:
            body = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """A line for each move would hide your own output."""

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    done.wait()


if __name__ == "__main__":
    main()
