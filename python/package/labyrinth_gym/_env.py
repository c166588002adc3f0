"""The environment for one game at a time."""

import dataclasses
import sys
from types import FrameType
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray
from typing_extensions import Unpack

from . import _native, _render, _spaces
from ._arguments import checked_count, checked_seed
from ._mazes import Maze
from ._options import Arguments, check_reset_options, checked_options

# Below this, JavaScript and jq read a seed without rounding.
RANDOM_SEED_BOUND = 2**53


class LabyrinthEnv(gymnasium.Env[Any, SupportsIndex | str]):
    """Icarus searches a maze for the treasure, and sees only the walls of his room.

    The actions are 0 (up), 1 (right), 2 (down) and 3 (left), or those names. Each gives a reward of -1.
    A win terminates the episode, and `max_steps` actions truncate it. `info["action_mask"]` has 1 for
    each door, and `info["steps"]` counts the actions that did not hit a wall.

    Args:
        maze: An algorithm such as "prim" (the default), a suite's family such as "standard/hall",
            "adaptive", or one or more `Maze` objects to play in turn.
        maze_file: A file of mazes to play in turn.
        width: Columns of a generated maze, 15 by default.
        height: Its rows, 10 by default.
        braid: The share of dead ends to open into loops.
        max_steps: The limit on actions. By default it is the game's own, 500 for up to 150 rooms.
            Gymnasium's `max_episode_steps` sets it too.
        observation: "walls" (the default), "map" or "text".
        radius: How far the map reaches from Icarus. By default it always shows the whole maze.
        record: A file to which each episode is appended, for `arena view` and `arena report`.
        player: The name in that record, "agent" by default.
        render_mode: "ansi" or "rgb_array".
    """

    metadata = {"render_modes": _render.RENDER_MODES, "render_fps": _render.FRAMES_PER_SECOND}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **arguments: Unpack[Arguments]) -> None:
        self.render_mode = _render.checked_render_mode(render_mode)
        if arguments.get("max_steps") is None:
            arguments["max_steps"] = _limit_given_to_make(sys._getframe(1))
        self._spec: EnvSpec | None = None
        self._environments = _native.Environments(checked_options(arguments), 1)
        self.action_space = _spaces.action_space()
        self.observation_space = _spaces.observation_space(self._environments.observation_shape)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins the first game of `seed`, or without one the next game."""
        check_reset_options(options)
        seed = checked_seed(seed)
        if seed is None and not self._environments.has_begun:
            seed = int(self.np_random.integers(RANDOM_SEED_BOUND))
        super().reset(seed=seed)
        self._environments.reset([(0, seed)])
        return self._environments.observe()

    def step(self, action: SupportsIndex | str) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        return self._environments.step(action)

    def render(self) -> Any:
        """The whole maze, as a string or as an array of height x width x RGB."""
        return None if self.render_mode is None else _render.render(self._environments, 0, self.render_mode)

    def close(self) -> None:
        self._environments.close()

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action leads through a door. MaskablePPO looks for this method."""
        _, info = self._environments.observe()
        return np.asarray(info["action_mask"], np.bool_)

    @property
    def spec(self) -> EnvSpec | None:
        """How it was made. Wrappers such as `TimeAwareObservation` read the limit on actions there."""
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        self._spec = spec and dataclasses.replace(spec, max_episode_steps=self._environments.max_steps)

    @property
    def radius(self) -> int | None:
        """The radius of the map, if that is the observation. `play` needs it."""
        return _spaces.map_radius(self._environments.observation_shape)

    @property
    def maze(self) -> Maze:
        """The current maze, whose one goal is the treasure. A bot in the arena does not get it."""
        return Maze(*self._environments.maze(0))

    @property
    def position(self) -> tuple[int, int]:
        """The `(x, y)` of Icarus. A bot in the arena does not get it."""
        return self._environments.position(0)


def _limit_given_to_make(caller: FrameType) -> int | None:
    """The `max_episode_steps` of `gymnasium.make`, if that is the caller.

    Gymnasium does not pass it to the environment. It only adds a wrapper, which can shorten an episode but
    can't lengthen it.
    """
    if caller.f_code is not gymnasium.make.__code__:
        return None
    limit = caller.f_locals["max_episode_steps"]
    if limit is None:
        limit = caller.f_locals["env_spec"].max_episode_steps
    return None if limit == -1 else checked_count("max_episode_steps", limit)
