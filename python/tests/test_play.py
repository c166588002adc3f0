import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers import FrameStackObservation
from support import make, run

WAKING = '{"event":"awake","survey":{"top":true,"right":false,"bottom":true,"left":true},"victory":false}\n'

# Acts at random, into walls too, and keeps all that it saw and did.
LOGGING_BOT = """
import pickle, random
from gymnasium.wrappers import FrameStackObservation
from labyrinth_gym import play

games, rng = [], random.Random(1)

def policy(observation, info):
    games[-1].append((observation, info, rng.randrange(4)))
    return games[-1][-1][-1]

wrappers = [lambda env: FrameStackObservation(env, 3)] * {stacks}
play(policy, with_info=True, on_reset=lambda: games.append([]), wrappers=wrappers, **{options})
with open("seen.pickle", "wb") as file:
    pickle.dump(games, file)
"""


def bot_command(source):
    Path("bot.py").write_text(source)
    return shlex.join([sys.executable, "bot.py"])


def score(source, *flags):
    return run("arena", "score", "--stdio", "--bot", bot_command(source), "--seed", "1", *flags)


def run_alone(arguments, events):
    command = [sys.executable, "-c", f"from labyrinth_gym import play; play({arguments})"]
    return subprocess.run(command, input=events, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("options", "stacks"),
    [
        ({}, 0),
        ({"observation": "map", "radius": 4}, 0),
        ({"observation": "map", "radius": 1}, 1),
        ({"observation": "text"}, 0),
    ],
)
def test_a_policy_sees_in_the_arena_what_it_saw_in_training(options, stacks):
    flags = "--learns --maze kruskal --braid 0.5 -x 5 -y 4 --max-steps 30 --games 40 --record games.jsonl"
    score(LOGGING_BOT.format(options=options, stacks=stacks), *flags.split())
    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    records = [record for record in records if "bot.py" in record["player"]]
    assert {record["outcome"] for record in records} == {"victory", "out_of_steps"}
    Path("played.mazes").write_text("\n".join(record["maze"] for record in records))
    env = make(maze_file="played.mazes", **options)
    env = FrameStackObservation(env, 3) if stacks else env
    games = pickle.loads(Path("seen.pickle").read_bytes())
    for index, (game, record) in enumerate(zip(games, records, strict=True)):
        observation, info = env.reset(seed=index)
        for *seen, action in game:
            assert data_equivalence(seen, [observation, info], exact=True)
            observation, _, terminated, _, info = env.step(action)
        assert (terminated, info["steps"]) == (record["outcome"] == "victory", len(record["moves"]))


def test_a_policy_that_prints_and_gets_stuck_passes_the_check():
    source = """
import os, labyrinth_gym
def policy(walls):
    if not hasattr(policy, "action"):
        print("thinking", flush=True)
        os.write(1, b"a library's warning\\n")
        policy.action = labyrinth_gym.ACTIONS[walls.argmin()]
    return policy.action
labyrinth_gym.play(policy)
"""
    checklist = run("arena", "check", "--stdio", "--bot", bot_command(source))
    assert "warn" not in checklist.lower()


@pytest.mark.parametrize(
    ("arguments", "events", "message"),
    [
        ("int, observation='map'", "", "needs the radius that was used in training"),
        ("lambda walls: 7", WAKING, "3 (left), not 7"),
        ("lambda walls: (1, None)", WAKING, "3 (left), not (1, None)"),
        ("lambda walls: 1", "hello\n", "run this bot with `arena score --stdio`"),
        ("lambda walls: 1", '{"event":"awake"}\n', "run this bot with `arena score --stdio`"),
        ("lambda walls: 1", WAKING * 2, "expected the arena's event moved or end"),
    ],
)
def test_a_mistake_is_named(arguments, events, message):
    ended = run_alone(arguments, events)
    assert ended.returncode == 1
    assert message in ended.stderr


@pytest.mark.parametrize(
    "reply", ["Let me think.", "", None, "up or left?", "upright", "Not down.\nHmm", "\ud800"]
)
def test_a_reply_that_names_no_move_is_answered(reply):
    replies = [reply, "Up is a wall, so:\n**Right.**\n"]
    ended = run_alone(
        f"lambda seen, it=iter({replies!r}): print(seen) or next(it), observation='text'", WAKING
    )
    assert (ended.returncode, ended.stdout) == (0, "right\n")
    assert "Your reply named no move. You are at the start. You can go right (new)." in ended.stderr


def test_a_policy_that_names_no_move_loses_only_that_game():
    source = """
import labyrinth_gym
games = []
def policy(walls):
    return "no idea" if len(games) == 1 else walls.argmin()
labyrinth_gym.play(policy, on_reset=lambda: games.append(None))
"""
    score(source, *"--learns -x 2 -y 1 --games 3 --record games.jsonl".split())
    records = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    outcomes = [record["outcome"] for record in records if "bot.py" in record["player"]]
    assert outcomes == ["abandoned", "victory", "victory"]


def test_the_end_of_the_input_ends_the_bot():
    ended = run_alone("lambda walls: 1", WAKING)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "right\n", "")
