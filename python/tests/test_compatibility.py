"""The names and arguments that the manual of ec85b24 shows. If a test here fails, a promise is broken."""

import copy
import inspect
import json
from pathlib import Path

import gymnasium
import pytest

import labyrinth_gym
from labyrinth_gym import Maze, generate, read_mazes, solve

ID = "labyrinth_gym:Labyrinth-v0"


def test_an_episode_keeps_its_actions_rewards_and_info():
    env = gymnasium.make(ID, maze="kruskal", width=8, height=6, braid=0.5, record="games.jsonl", player="ada")
    walls, info = env.reset(seed=7)
    assert (walls.dtype, walls.shape) == ("int8", (4,))
    assert list(info["action_mask"]) == list(1 - walls)
    maze = env.unwrapped.maze
    assert tuple(env.unwrapped.position) == maze.start

    names = ["up", "right", "down", "left"]
    actions = list(solve(maze).actions)
    for action in actions:
        _, reward, terminated, truncated, info = env.step(names[action])
        assert reward == -1
    assert (terminated, truncated, info["steps"]) == (True, False, len(actions))
    env.close()
    assert json.loads(Path("games.jsonl").read_text())["player"] == "ada"


def test_the_environment_keeps_its_arguments(small_maze):
    for source in [{"maze": "standard/hall"}, {"maze": "adaptive"}, {"maze": generate("prim", 4, 3, seed=1)}]:
        env = gymnasium.make(ID, **source, observation="map", radius=3, max_steps=1, render_mode="rgb_array")
        assert env.reset(seed=1)[0].shape == (6, 7, 7)
        assert env.render().ndim == 3
        assert any(copy.deepcopy(env).step(0)[2:4])
    env = gymnasium.make(ID, maze_file=small_maze, observation="text", render_mode="ansi")
    assert isinstance(env.reset(seed=0)[0], str)
    assert isinstance(env.render(), str)


@pytest.mark.parametrize("mode", gymnasium.vector.AutoresetMode)
def test_a_vector_keeps_its_arguments(mode):
    envs = gymnasium.make_vec(ID, 4, observation="map", radius=3, autoreset_mode=mode)
    assert envs.reset(seed=1)[0].shape == (4, 6, 7, 7)
    assert list(envs.step(envs.action_space.sample())[1]) == [-1] * 4


def test_play_keeps_its_arguments():
    arguments = {"observation": "map", "radius": 3, "wrappers": [], "with_info": True, "on_reset": print}
    assert inspect.signature(labyrinth_gym.play).bind(print, **arguments).kwargs == arguments


def test_mazes_keep_their_fields(small_maze):
    maze = generate("wilson", 20, 10, seed=1)
    assert (maze.walls.dtype, maze.walls.shape) == ("int8", (10, 20, 4))
    route = solve(Maze(maze.walls, maze.start, maze.goals))
    assert (list(route.rooms[0]), list(route.rooms[-1])) == ([0, 0], [19, 9])
    assert len(route.actions) == len(route.rooms) - 1
    assert isinstance(read_mazes(small_maze)[0], Maze)
