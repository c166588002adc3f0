"""The spaces of actions and observations."""

import string
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import read_from_shared_memory

ACTIONS = ("up", "right", "down", "left")
"""The name of each action. Walls and masks list their four sides in this order too."""

MAX_SENTENCE_LENGTH = 200


class Sentences(spaces.Text):
    """A `Text` that also works in the shared memory of an `AsyncVectorEnv`."""


class _SharedSentences(Sequence[str]):
    """The latest sentence of each environment.

    An `AsyncVectorEnv` reads its shared memory once, before any observation is there, and after each step
    returns a deep copy of what it read. So it needs a view, as it has for arrays, and not fixed strings.
    """

    def __init__(self, space: Sentences, memory: Any, count: int) -> None:
        self._space, self._memory, self._count = space, memory, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        codes = np.frombuffer(self._memory.get_obj(), np.int32).reshape(self._count, -1)
        if isinstance(index, slice):
            return tuple(spaces.unflatten(self._space, row) for row in codes[index])
        return spaces.unflatten(self._space, codes[index])

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@read_from_shared_memory.register(Sentences)
def _read_sentences(space: Sentences, shared_memory: Any, n: int = 1) -> Any:
    return _SharedSentences(space, shared_memory, n)


def action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))


def observation_space(shape: Sequence[int] | None) -> spaces.Space[Any]:
    """The space of arrays of this shape, or of sentences if there is no shape."""
    if shape is None:
        return Sentences(MAX_SENTENCE_LENGTH, charset=string.ascii_letters + string.digits + " .,()")
    return spaces.Box(0, 1, tuple(shape), np.int8)


def map_radius(shape: Sequence[int] | None) -> int | None:
    return shape[-1] // 2 if shape is not None and len(shape) > 1 else None
