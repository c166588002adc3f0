import numpy as np
import pytest
from support import DOWN, LEFT, RIGHT, UP, make, play_out

from labyrinth_gym import Maze, generate, solve


@pytest.mark.parametrize(("radius", "expected_radius"), [(None, 29), (1, 1), (3, 3), (40, 40)])
def test_the_map_holds_the_visited_rooms_around_icarus(radius, expected_radius):
    env = make(observation="map", radius=radius, maze="kruskal", braid=0.7, width=30, height=28)
    assert env.unwrapped.radius == expected_radius
    margin, side = expected_radius, 2 * expected_radius + 1
    for seed in range(8):
        observation, _ = env.reset(seed=seed)
        maze, known = env.unwrapped.maze, np.zeros((6, 28 + 2 * margin, 30 + 2 * margin), np.int8)
        route = solve(maze).actions.tolist()
        # Nearly to the treasure, back to the start, and then to the treasure.
        for action in [*route[:-1], *((action + 2) % 4 for action in route[-2::-1]), *route]:
            x, y = env.unwrapped.position
            known[:, y + margin, x + margin] = [*maze.walls[y, x], 1, (x, y) == maze.start]
            np.testing.assert_array_equal(observation, known[:, y : y + side, x : x + side])
            observation, *_ = env.step(action)


def test_the_sentences(small_maze):
    env = make(maze_file=small_maze, observation="text")
    first, _ = env.reset()
    assert [first] + [result[0] for result in play_out(env, [UP, RIGHT, DOWN, RIGHT])] == [
        "You wake up in a maze. You are at the start. You can go right (new).",
        "You tried to move up and hit a wall. You are at the start. You can go right (new).",
        "You moved right. You are 1 room right of the start. You can go down (new) or left (visited).",
        "You moved down. You are 1 room right of and 1 room below the start. "
        "You can go up (visited), right (new) or left (new).",
        "You moved right and found the treasure.",
    ]


def test_a_sentence_far_from_the_start_is_in_the_space():
    env = make(maze=Maze(generate("void", 200, 200).walls, (199, 199), [(0, 0)]), observation="text")
    env.reset()
    sentence = play_out(env, [LEFT, UP] * 150 + [UP, RIGHT, DOWN, DOWN, LEFT, LEFT, UP, RIGHT])[-1][0]
    assert sentence == (
        "You moved right. You are 150 rooms left of and 150 rooms above the start. "
        "You can go up (visited), right (visited), down (visited) or left (visited)."
    )
    assert sentence in env.observation_space


def test_rendering_as_text(small_maze):
    env = make(maze_file=small_maze, render_mode="ansi")
    env.reset()
    play_out(env, [RIGHT, DOWN])
    assert env.render().splitlines() == [
        "+---+---+---+",
        "| S   . |   |",
        "+---+   +   +",
        "|     @   T |",
        "+---+---+---+",
    ]


def test_rendering_as_a_picture(small_maze):
    env = make(maze_file=small_maze, render_mode="rgb_array")
    env.reset()
    play_out(env, [RIGHT, DOWN])
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((68, 100, 3), np.uint8)
    letters = {26: "#", 196: " ", 255: ".", 150: "S", 214: "T", 24: "@"}
    assert ["".join(letters[red] for red in row) for row in picture[2::16, 2::16, 0]] == [
        "#######",
        "#S..# #",
        "###.# #",
        "#  @ T#",
        "#######",
    ]


def test_pictures_of_mazes_of_different_sizes_have_one_size():
    env = make(maze=[generate("prim", 2, 5), generate("prim", 4, 1)], render_mode="rgb_array")
    for seed in range(2):
        env.reset(seed=seed)
        assert env.render().shape == (164, 132, 3)
