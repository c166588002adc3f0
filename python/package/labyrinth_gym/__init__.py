"""The Labyrinth game as a Gymnasium environment, and its mazes as NumPy arrays.

>>> import gymnasium
>>> env = gymnasium.make("labyrinth_gym:Labyrinth-v0", maze="kruskal", width=8, height=6)
>>> observation, info = env.reset(seed=7)
"""

import gymnasium

from ._env import LabyrinthEnv
from ._mazes import Maze, Route, generate, read_mazes, solve
from ._play import play
from ._spaces import ACTIONS
from ._vector import LabyrinthVectorEnv

__all__ = [
    "ACTIONS",
    "LabyrinthEnv",
    "LabyrinthVectorEnv",
    "Maze",
    "Route",
    "generate",
    "play",
    "read_mazes",
    "solve",
]

gymnasium.register(
    "Labyrinth-v0",
    entry_point="labyrinth_gym:LabyrinthEnv",
    vector_entry_point="labyrinth_gym:LabyrinthVectorEnv",
)
