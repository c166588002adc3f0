"""The environment for many games in one call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Unpack

from . import _native, _render, _spaces
from ._arguments import checked_count, checked_seed, whole_number
from ._env import RANDOM_SEED_BOUND, LabyrinthEnv
from ._options import Arguments, check_reset_options, checked_options

MAX_ENVS = 1_000_000


class LabyrinthVectorEnv(VectorEnv[Any, ArrayLike, NDArray[Any]]):
    """Plays the same games as a `SyncVectorEnv` of `LabyrinthEnv`, but steps them all in one call to Rust.

    It takes the arguments of `LabyrinthEnv`, and Gymnasium's `autoreset_mode` and `max_episode_steps`.
    """

    metadata = {**LabyrinthEnv.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        num_envs: int = 1,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **arguments: Unpack[Arguments],
    ) -> None:
        self.num_envs = whole_number("num_envs", num_envs, 1, MAX_ENVS)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = _render.checked_render_mode(render_mode)
        if max_episode_steps not in (None, -1):
            limits = [
                checked_count("max_episode_steps", max_episode_steps),
                checked_count("max_steps", arguments.get("max_steps")),
            ]
            arguments["max_steps"] = min(limit for limit in limits if limit is not None)
        self._environments = _native.Environments(checked_options(arguments), self.num_envs)
        self.single_action_space = _spaces.action_space()
        self.single_observation_space = _spaces.observation_space(self._environments.observation_shape)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """Begins new games. Environment i gets `seed + i`, or the seed at index i of a list.

        `options={"reset_mask": mask}` resets only the environments for which the mask is true.
        """
        check_reset_options(options, known=["reset_mask"])
        is_reset = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if is_reset.shape != (self.num_envs,) or is_reset.dtype != np.bool_:
            raise ValueError(f"reset_mask must be an array of {self.num_envs} booleans")
        seeds = self._seeds(seed)
        self._environments.reset([(index, seeds[index]) for index in np.flatnonzero(is_reset).tolist()])
        observations, infos = self._environments.observe_all()
        return observations, _with_masks(infos, is_reset)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Any, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], dict[str, Any]]:
        array = np.asarray(actions)
        if array.shape != (self.num_envs,) or array.dtype.kind not in "iu":
            raise ValueError(
                f"actions must be {self.num_envs} whole numbers, one for each environment, "
                f"not an array of {array.dtype} with the shape {array.shape}"
            )
        rewards, terminated, truncated = self._environments.step_all(
            np.ascontiguousarray(array, np.int64), autoreset=self.autoreset_mode is AutoresetMode.NEXT_STEP
        )
        is_same_step = self.autoreset_mode is AutoresetMode.SAME_STEP
        finals = self._reset_ended(terminated | truncated) if is_same_step else {}
        observations, infos = self._environments.observe_all()
        infos = _with_masks(infos, np.ones(self.num_envs, np.bool_)) | finals
        return observations, rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...] | None:
        """A frame of each environment."""
        if self.render_mode is None:
            return None
        return tuple(
            _render.render(self._environments, index, self.render_mode) for index in range(self.num_envs)
        )

    def close_extras(self, **kwargs: Any) -> None:
        self._environments.close()

    @property
    def radius(self) -> int | None:
        """The radius of the map, if that is the observation. `play` needs it."""
        return _spaces.map_radius(self._environments.observation_shape)

    def _seeds(self, seed: int | Sequence[int | None] | None) -> list[int | None]:
        """A seed for each environment, or `None` where it goes on to its next game."""
        if seed is None and self._environments.has_begun:
            return [None] * self.num_envs
        if seed is None:
            seed = self._random_seed()
        if not isinstance(seed, Sequence | np.ndarray):
            first = whole_number("seed", seed, 0, 2**64 - self.num_envs)
            super().reset(seed=first)
            return list(range(first, first + self.num_envs))
        if len(seed) != self.num_envs:
            raise ValueError(f"there are {self.num_envs} environments, but {len(seed)} seeds")
        seeds = [checked_seed(each) for each in seed]
        if self._environments.has_begun:
            return seeds
        return [self._random_seed() if each is None else each for each in seeds]

    def _random_seed(self) -> int:
        return int(self.np_random.integers(RANDOM_SEED_BOUND))

    def _reset_ended(self, has_ended: NDArray[np.bool_]) -> dict[str, Any]:
        """Resets those environments, and returns the infos that keep the ends of their episodes."""
        indices = np.flatnonzero(has_ended).tolist()
        if not indices:
            return {}
        observations, infos = self._environments.observe_all(indices)
        self._environments.reset([(index, None) for index in indices])
        final_observations = np.full(self.num_envs, None, object)
        for index, observation in zip(indices, observations, strict=True):
            final_observations[index] = observation
        final_infos = {
            key: np.zeros((self.num_envs, *rows.shape[1:]), rows.dtype) for key, rows in infos.items()
        }
        for key, rows in infos.items():
            final_infos[key][has_ended] = rows
        finals = {"final_obs": final_observations, "final_info": _with_masks(final_infos, has_ended)}
        return _with_masks(finals, has_ended)


def _with_masks(infos: dict[str, Any], mask: NDArray[np.bool_]) -> dict[str, Any]:
    """Adds `_key` for each key, by which Gymnasium says which environments have that info."""
    return infos | {f"_{key}": mask.copy() for key in infos}
