"""The spaces of actions and observations."""

import string
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

ACTIONS = ("up", "right", "down", "left")
"""The name of each action. Walls and masks list their four sides in this order too."""

MAX_SENTENCE_LENGTH = 200


def action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))


def observation_space(shape: Sequence[int] | None) -> spaces.Space[Any]:
    """The space of arrays of this shape, or of sentences if there is no shape."""
    if shape is None:
        return spaces.Text(MAX_SENTENCE_LENGTH, charset=string.ascii_letters + string.digits + " .,()")
    return spaces.Box(0, 1, tuple(shape), np.int8)


def map_radius(shape: Sequence[int] | None) -> int | None:
    return shape[-1] // 2 if shape is not None and len(shape) > 1 else None
