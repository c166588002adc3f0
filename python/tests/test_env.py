import copy
import pickle
import re
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.wrappers import TimeAwareObservation
from support import DOWN, ID, LEFT, RIGHT, SMALL_MAZE, UP, make, play_out, run

from labyrinth_gym import LabyrinthEnv, Maze, generate, read_mazes, solve


def mazes_of(env, seed, count):
    mazes = []
    for number in range(count):
        env.reset(seed=None if number else seed)
        mazes.append(env.unwrapped.maze)
    return mazes


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("observation", ["walls", "map", "text"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"maze": "kruskal", "width": 6, "height": 4, "braid": 0.5, "max_steps": 40},
        {"maze": "standard/habit-rooms"},
        {"maze": "adaptive"},
        {"maze_file": "small.mazes"},
        {"maze": [generate("dfs", 3, 9, seed=1), generate("prim", 7, 2, seed=1)]},
    ],
)
def test_gymnasium_accepts_it(small_maze, options, observation):
    check_env(make(observation=observation, **options).unwrapped)


def test_a_win_terminates_and_every_action_costs_one(small_maze):
    env = make(maze_file=small_maze)
    observation, info = env.reset()
    assert (observation.tolist(), info["action_mask"].tolist()) == ([1, 0, 1, 1], [0, 1, 0, 0])
    assert env.action_space.sample(info["action_mask"]) == RIGHT
    assert env.unwrapped.action_masks().tolist() == [False, True, False, False]
    results = play_out(env, [UP, np.int8(RIGHT), " Down\n", np.array(RIGHT)])
    assert [(walls.tolist(), *rest, info["steps"]) for walls, *rest, info in results] == [
        ([1, 0, 1, 1], -1, False, False, 0),
        ([1, 1, 0, 0], -1, False, False, 1),
        ([0, 0, 1, 0], -1, False, False, 2),
        ([0, 1, 1, 0], -1, True, False, 3),
    ]
    assert env.unwrapped.position == (2, 1)


@pytest.mark.parametrize(
    ("actions", "ending"),
    [
        ([UP, UP, UP], (False, True)),
        ([RIGHT, LEFT, RIGHT], (False, True)),
        ([RIGHT, DOWN, DOWN], (False, True)),
        ([RIGHT, DOWN, RIGHT], (True, False)),
    ],
)
def test_the_limit_counts_bumps_and_the_last_action_can_win(small_maze, actions, ending):
    env = make(maze_file=small_maze, max_steps=3)
    env.reset()
    assert [result[2:4] for result in play_out(env, actions)] == [(False, False), (False, False), ending]
    with pytest.raises(ResetNeeded, match="has ended"):
        env.step(UP)


@pytest.mark.parametrize(
    ("options", "limit"), [({}, 500), ({"width": 30}, 1000), ({"maze": "standard/small"}, 120)]
)
def test_the_default_limit_is_that_of_the_game(options, limit):
    env = make(**options)
    walls, _ = env.reset(seed=1)
    assert [result[3] for result in play_out(env, [walls.argmax()] * limit)].index(True) == limit - 1


def test_a_seed_gives_these_games_on_every_platform():
    Path("known.mazes").write_text("4 3 0 0 2 0 d53b9102eeee\n4 3 1 0 1 2 9517a907eec7")
    assert mazes_of(make(width=4, height=3), 7, 2) == read_mazes("known.mazes")


def test_a_seed_gives_the_games_that_daedalus_serves():
    run(*"labyrinth --port 0 --maze wilson --braid 0.5 -x 7 -y 5 --seed 9 -t 4 --record games.jsonl".split())
    Path("served.mazes").write_text("\n".join(re.findall('"maze":"(.*?)"', Path("games.jsonl").read_text())))
    assert mazes_of(make(maze="wilson", braid=0.5, width=7, height=5), 9, 4) == read_mazes("served.mazes")


def test_without_a_seed_the_games_differ_and_can_be_repeated():
    env = make()
    mazes = mazes_of(env, None, 2)
    assert mazes != mazes_of(make(), None, 2)
    assert mazes == mazes_of(make(), env.np_random_seed, 2)


def test_listed_mazes_are_played_in_turn_from_the_seed():
    a, b, c = (generate("prim", 4, height, seed=1) for height in (2, 3, 4))
    assert mazes_of(make(maze=[a, b, c]), 0, 4) == [a, b, c, a]
    assert mazes_of(make(maze=[a, b, c]), 2**64 - 2, 2) == [c, a]
    assert mazes_of(make(maze=b), 5, 2) == [b, b]


def test_the_adaptive_daedalus_learns_from_the_episodes():
    def mazes_against(choose_actions):
        env, mazes = make(maze="adaptive", width=6, height=6, max_steps=60), []
        for number in range(40):
            env.reset(seed=None if number else 1)
            mazes.append(env.unwrapped.maze)
            play_out(env, choose_actions(mazes[-1]))
        return mazes

    assert mazes_against(lambda maze: solve(maze).actions) != mazes_against(lambda _: [])


def pickled(env):
    return pickle.loads(pickle.dumps(env))


def play_on(env, count):
    """Takes random actions through many episodes, and returns all that happened."""
    results = []
    for action in np.random.default_rng(1).integers(4, size=count):
        results.append((env.step(action), env.unwrapped.maze.walls))
        if any(results[-1][0][2:4]):
            results.append(env.reset())
    return results


@pytest.mark.parametrize("duplicate", [copy.deepcopy, pickled])
@pytest.mark.parametrize("observation", ["walls", "map", "text"])
@pytest.mark.parametrize(
    "options",
    [
        {"maze": "void"},
        {"maze": "standard/small"},
        {"maze": "adaptive", "width": 4, "height": 4},
        {"maze": [generate("prim", 4, height, seed=1) for height in (2, 3, 4)]},
    ],
)
def test_a_copy_goes_on_with_the_same_game_and_the_same_later_ones(duplicate, observation, options):
    env = make(observation=observation, max_steps=30, **options)
    assert data_equivalence(duplicate(env).reset(seed=4), env.reset(seed=4))
    play_on(env, 1000)
    clone = duplicate(duplicate(env))
    assert data_equivalence(play_on(env, 500), play_on(clone, 500))


def test_a_pickle_needs_no_maze_file_and_knows_that_its_episode_has_ended(small_maze):
    env = make(maze_file=small_maze)
    env.reset()
    play_out(env, [RIGHT, DOWN, RIGHT])
    small_maze.unlink()
    clone = pickled(env)
    with pytest.raises(ResetNeeded, match="has ended"):
        clone.step(LEFT)
    assert data_equivalence(clone.reset(), env.reset())


@pytest.mark.parametrize("make_any", [gymnasium.make, gymnasium.make_vec])
def test_a_bad_limit_from_gymnasium_is_named(make_any):
    with pytest.raises(ValueError, match="max_episode_steps must be at least 1"):
        make_any(ID, max_episode_steps=0)


def actions_until_truncated(env):
    walls, _ = env.reset(seed=1)
    count = 1
    while not env.step(walls.argmax())[3]:
        count += 1
    return count


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ({"max_episode_steps": 2000}, 2000),
        ({"max_episode_steps": 7}, 7),
        ({"max_episode_steps": 7, "max_steps": 9}, 7),
        ({"max_episode_steps": -1}, 500),
        ({"max_steps": 2000}, 2000),
        ({"width": 30}, 1000),
        ({"maze": "standard/small"}, 120),
    ],
)
def test_gymnasium_can_set_the_limit_and_see_it(options, limit):
    env = make(**options)
    assert actions_until_truncated(env) == limit
    assert actions_until_truncated(gymnasium.make(env.spec)) == limit
    assert TimeAwareObservation(env).observation_space.high[-1] == limit
    for mode in ["vector_entry_point", "sync"]:
        envs = gymnasium.make_vec(ID, 2, mode, **options)
        walls, _ = envs.reset(seed=1)
        truncations = [envs.step(walls.argmax(axis=1))[3].tolist() for _ in range(limit)]
        assert truncations == [[False, False]] * (limit - 1) + [[True, True]]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"maze": "prym"}, ValueError, "unknown maze .* prim"),
        ({"maze": "standard/hal"}, ValueError, "unknown family .* hall"),
        ({"maze": "small.mazes"}, ValueError, "use maze_file"),
        ({"maze": Path("small.mazes")}, TypeError, "use maze_file"),
        ({"maze": np.zeros((3, 3))}, TypeError, "a Maze"),
        ({"maze": []}, ValueError, "no game"),
        ({"maze": "prim", "maze_file": "small.mazes"}, ValueError, "not both"),
        ({"maze_file": "absent.mazes"}, FileNotFoundError, "absent.mazes"),
        ({"maze_file": "small.mazes", "width": 5}, ValueError, "can't change mazes from a file"),
        ({"maze": "standard/hall", "height": 5}, ValueError, "can't change mazes from a file or a suite"),
        ({"maze": "standard/hall", "braid": 0.5}, ValueError, "can't change"),
        (
            {"maze": Maze(generate("prim", 2, 2).walls, (0, 0), [(0, 0)])},
            ValueError,
            "starts on its treasure",
        ),
        ({"width": -1}, ValueError, "width must be at least 1"),
        ({"width": 2.5}, TypeError, "width must be a whole number"),
        ({"width": 201}, ValueError, "at most 200"),
        ({"width": 1, "height": 1}, ValueError, "two rooms"),
        ({"max_steps": 10**30}, ValueError, "max_steps is too large"),
        ({"braid": float("nan")}, ValueError, "from 0 to 1"),
        ({"observation": "pixels"}, ValueError, "walls, map, text"),
        ({"radius": 2}, ValueError, "only a map has a radius"),
        ({"observation": "map", "radius": 200}, ValueError, "radius is too large"),
        ({"render_mode": "svg"}, ValueError, "ansi, rgb_array"),
        ({"record": "absent/games.jsonl"}, OSError, "can't write the record"),
        ({"size": 5}, TypeError, "unknown argument 'size'.* width"),
    ],
)
def test_a_bad_argument_is_named(small_maze, options, error, message):
    with pytest.raises(error, match=message):
        LabyrinthEnv(**options)


def test_a_bad_call_is_refused_and_changes_nothing():
    Path("game.mazes").write_text(f"\ufeff# My maze\r\n\r\n{SMALL_MAZE}\r\n", encoding="utf-8")
    env = LabyrinthEnv(maze_file="game.mazes", max_steps=1)
    with pytest.raises(ResetNeeded, match="call reset"):
        env.step(UP)
    env.reset()
    for action in [4, -1, 2**70, 1.0, None, "north", [1]]:
        with pytest.raises((TypeError, ValueError), match=r"up.*right.*down.*left"):
            env.step(action)
    for seed in [-1, 2**64]:
        with pytest.raises(ValueError, match="seed"):
            env.reset(seed=seed)
    with pytest.raises(ValueError, match="unknown option 'maze'"):
        env.reset(options={"maze": "dfs"})
    assert env.step(RIGHT)[4]["steps"] == 1
