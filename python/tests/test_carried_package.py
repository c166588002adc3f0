"""The arena carries a part of the package in plain Python, for ladders that lack the whole."""

import importlib.util
import random

import numpy as np
import pytest
from support import REPOSITORY, make

from labyrinth_gym import _native


def carried_observer(*arguments):
    path = REPOSITORY / "arena/src/source/packages/gym/_native.py"
    spec = importlib.util.spec_from_file_location("labyrinth_gym._carried", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.StdioObserver(*arguments)


@pytest.mark.parametrize("arguments", [("walls", None), ("text", None), ("map", 1), ("map", 4)])
def test_a_policy_observes_the_same_as_with_the_whole_package(arguments):
    whole, carried = observers = _native.StdioObserver(*arguments), carried_observer(*arguments)
    assert carried.observation_shape == whole.observation_shape
    env, rng = make(maze="kruskal", braid=0.5), random.Random(1)
    env.reset(seed=1)
    for _ in range(10):
        walls, is_over = env.reset()[0], False
        for observer in observers:
            observer.wake([bool(wall) for wall in walls])
        while not is_over:
            np.testing.assert_equal(carried.observe(), whole.observe())
            action = rng.randrange(4)
            direction = whole.try_move(action)
            assert carried.try_move(action) == direction
            walls, _, terminated, truncated, _ = env.step(action)
            is_over = terminated or truncated
            for observer in observers if direction and not is_over else ():
                observer.moved(direction, [bool(wall) for wall in walls])
