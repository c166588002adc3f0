import json
from pathlib import Path

import numpy as np
import pytest
from support import DOWN, RIGHT, make, play_out, run

from labyrinth_gym import ACTIONS, Maze, generate, read_mazes, solve

WALLS = generate("prim", 3, 2, seed=1).walls


@pytest.mark.parametrize(("algorithm", "braid"), [("dfs", 0), ("wilson", 0.5), ("circle", 0)])
def test_generating_and_solving_agree_with_the_maze_command(algorithm, braid):
    command = f"maze 11x7 --algorithm {algorithm} --braid {braid} --seed 3 --solve --format json"
    (theirs,) = json.loads(run(*command.split()))["mazes"]
    maze = generate(algorithm, 11, 7, braid=braid, seed=3)
    assert (maze.width, maze.height, maze.start, maze.goals) == (11, 7, (0, 0), ((10, 6),))
    assert (maze.walls @ [1, 2, 4, 8]).tolist() == theirs["walls"]
    assert "".join(ACTIONS[action][0] for action in solve(maze).actions) == theirs["solution"]


@pytest.mark.parametrize("file_format", ["text", "unicode", "json", "png", "svg"])
def test_it_reads_what_the_maze_command_writes(file_format):
    run(*f"maze 9x5 --algorithm kruskal --seed 2 --format {file_format} -o file".split())
    assert read_mazes("file") == [generate("kruskal", 9, 5, seed=2)]


def test_a_route(small_maze):
    route = solve(*read_mazes(small_maze))
    assert route.actions.tolist() == [RIGHT, DOWN, RIGHT]
    assert route.rooms.tolist() == [[0, 0], [1, 0], [1, 1], [2, 1]]


def test_a_route_wins_a_game_in_a_maze_from_any_array():
    walls = np.asfortranarray(generate("eller", 12, 8, seed=1).walls, float)
    maze = Maze(walls, np.array([3, 4]), np.array([[11, 0], [0, 7]]))
    env = make(maze=maze)
    env.reset()
    assert play_out(env, solve(maze).actions)[-1][2]


def test_a_doubt_gives_a_warning_and_an_argument_settles_it():
    Path("grid.csv").write_text("1,1,0\n0,1,0\n0,1,1\n")
    with pytest.warns(UserWarning, match="grid.csv: .*--wall 1"):
        (guessed,) = read_mazes("grid.csv")
    assert len(solve(guessed).actions) == 4
    assert read_mazes("grid.csv", wall="1")[0].walls[1, 1].all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: generate("prym", 3, 3), "unknown .* prim"),
        (lambda: generate("prim", 0, 3), "width must be at least 1"),
        (lambda: generate("prim", 10_001, 3), "at most 10000"),
        (lambda: generate("aldousbroder", 10_000, 10_000), "builds at most"),
        (lambda: generate("prim", 3, 3, braid=2), "from 0 to 1"),
        (lambda: generate("prim", 3, 3, seed=-1), "seed must be at least 0"),
        (lambda: Maze(np.ones((3, 3)), (0, 0), [(1, 1)]), "shape"),
        (lambda: Maze(WALLS * 2, (0, 0), [(1, 1)]), "only 1 for a wall"),
        (lambda: Maze(WALLS, (0, 0), []), "at least one goal"),
        (lambda: Maze(WALLS, (0, 0), (1, 1)), "each goal must be a pair"),
        (lambda: solve(Maze(WALLS, (0, 0), [(1, 2)])), "outside a maze of 3x2"),
        (lambda: solve(Maze(np.ones((2, 2, 4)), (0, 0), [(1, 1)])), "can't be reached"),
        (lambda: solve(Maze(np.zeros((2, 2, 4)), (0, 0), [(1, 1)])), "outer wall is open"),
        (lambda: solve(Maze(np.ones((0, 2, 4)), (0, 0), [(1, 1)])), "no rooms"),
        (lambda: read_mazes(Path(__file__).with_name("conftest.py")), "conftest.py: "),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
