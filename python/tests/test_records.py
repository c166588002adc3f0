import copy
import json
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from support import DOWN, ID, RIGHT, SMALL_MAZE, UP, direct_opener, make, play_out, run, server


def records():
    return [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]


def report():
    return json.loads(run("arena", "report", "games.jsonl", "--json"))["players"]


@pytest.fixture
def four_episodes(small_maze):
    env = make(maze_file=small_maze, max_steps=5, record=Path("games.jsonl"), player="ada")
    for actions in [[UP, RIGHT, DOWN, RIGHT], [RIGHT] * 5, [], [RIGHT], [RIGHT, DOWN]]:
        env.reset()
        play_out(env, actions)
    env.close()
    env.close()


def test_each_episode_with_an_action_is_recorded_once(four_episodes):
    assert [(game["game"], game["moves"], game["outcome"]) for game in records()] == [
        (1, "rdr", "victory"),
        (2, "r", "out_of_steps"),
        (3, "r", "abandoned"),
        (4, "rd", "abandoned"),
    ]
    assert (records()[0]["maze"], records()[0]["refused"]) == (SMALL_MAZE, [[0, "u"]])


def test_arena_report_opens_it(four_episodes):
    (player,) = report()
    assert (player["icarus"], player["games"], player["mean"], player["bumps"]) == ("ada", 4, 4.5, 1.25)


def test_arena_view_opens_it(four_episodes):
    with server("arena", "view", "games.jsonl") as address:
        assert '"ada"' in direct_opener.open(f"{address}/api/catalogue").read().decode()


@pytest.mark.parametrize(
    "options",
    [{}, {"autoreset_mode": "SameStep"}, {"vectorization_mode": "sync"}, {"vectorization_mode": "async"}],
)
def test_a_vector_environment_records_every_episode(options):
    envs = gymnasium.make_vec(ID, 3, maze="quick/habit-offsets", record="games.jsonl", **options)
    envs.reset(seed=1)
    wins = losses = 0
    for actions in np.random.default_rng(1).integers(4, size=(1000, 3)):
        _, _, terminated, truncated, _ = envs.step(actions)
        wins, losses = wins + terminated.sum(), losses + truncated.sum()
    envs.close()
    outcomes = [game["outcome"] for game in records()]
    assert [outcomes.count(name) for name in ("victory", "out_of_steps", "abandoned")] == [wins, losses, 3]
    assert min(wins, losses) > 0
    assert report()[0]["games"] == len(outcomes)


def test_a_deep_copy_records_nothing(small_maze):
    env = make(maze_file=small_maze, record="games.jsonl")
    env.reset()
    play_out(copy.deepcopy(env), [RIGHT, DOWN, RIGHT])
    assert records() == []


def test_a_full_disk_is_an_error(small_maze):
    env = make(maze_file=small_maze, record="/dev/full")
    env.reset()
    with pytest.raises(OSError, match="can't write the record /dev/full"):
        play_out(env, [RIGHT, DOWN, RIGHT])
