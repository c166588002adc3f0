"""What the tests share."""

import os
import re
import subprocess
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import gymnasium

ID = "labyrinth_gym:Labyrinth-v0"
REPOSITORY = Path(__file__).parents[2]
UP, RIGHT, DOWN, LEFT = range(4)

# +---+---+---+
# | S     |   |
# +---+   +   +
# |         T |
# +---+---+---+
SMALL_MAZE = "3 2 0 0 2 1 d3bd46"

# A proxy from the environment must not get the requests to a test's own server.
direct_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def make(**options):
    return gymnasium.make(ID, **options)


def run(*command, **options):
    """Runs a real command, and returns what it printed."""
    ended = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=300, **options)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@contextmanager
def server(*command):
    """Starts a command that serves pages, and yields the address that it prints."""
    variables = os.environ | {"BROWSER": "none"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables) as process:
        try:
            yield re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.terminate()


def play_out(env, actions):
    """Takes these actions, and returns the result of each."""
    return [env.step(action) for action in actions]
