"""Steps a second, as a ratio to MiniGrid's FourRooms in the same run. Start it with `scripts/python bench`.

Every environment comes from `gymnasium.make` or `make_vec` with its default wrappers, and takes random
actions that were drawn beforehand. Resets are part of the time. Exits with 1 if an aim is missed.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

LABYRINTH = "labyrinth_gym:Labyrinth-v0"
TURNS = 5
NUM_ENVS = 4096

# Takes some steps, and returns how many.
Run = Callable[[], int]


def single(env_id: str, actions: int, steps: int, **options: Any) -> Run:
    env = gymnasium.make(env_id, **options)
    env.reset(seed=1)
    drawn = np.random.default_rng(1).integers(actions, size=steps).tolist()

    def run() -> int:
        for action in drawn:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return steps

    return run


def vector(calls: int, **options: Any) -> Run:
    envs = gymnasium.make_vec(LABYRINTH, NUM_ENVS, **options)
    envs.reset(seed=1)
    drawn = np.random.default_rng(1).integers(4, size=(calls, NUM_ENVS))

    def run() -> int:
        # A call that resets an environment gives it no reward, and does not count as its step.
        return sum(int(np.count_nonzero(envs.step(actions)[1])) for actions in drawn)

    return run


def steps_per_second(run: Run) -> float:
    began = time.perf_counter()
    return run() / (time.perf_counter() - began)


def main() -> None:
    # MiniGrid's first three actions turn and move. The others do nothing in FourRooms.
    baseline = single("minigrid:MiniGrid-FourRooms-v0", 3, 3000)
    rows: list[tuple[str, Run, int | None]] = [
        ("MiniGrid FourRooms", baseline, None),
        ("single, walls", single(LABYRINTH, 4, 200_000), 20),
        ("single, map", single(LABYRINTH, 4, 100_000, observation="map"), 20),
        ("single, text", single(LABYRINTH, 4, 100_000, observation="text"), 20),
        ("vector, walls", vector(1000), 500),
        ("vector, map of radius 3", vector(500, observation="map", radius=3), 500),
        ("vector, map", vector(120, observation="map"), None),
        ("vector, text", vector(120, observation="text"), None),
    ]
    turns = [[steps_per_second(run) for _, run, _ in rows] for _ in range(TURNS)]
    has_missed = False
    print(f"{'Environment':<24}{'Steps a second':>16}{'Ratio':>8}{'Aim':>6}")
    for index, (name, _, aim) in enumerate(rows):
        speed = statistics.median(turn[index] for turn in turns)
        ratio = statistics.median(turn[index] / turn[0] for turn in turns)
        print(f"{name:<24}{speed:>16,.0f}{ratio:>8,.0f}{aim or '':>6}")
        has_missed |= aim is not None and ratio < aim
    sys.exit(has_missed)


if __name__ == "__main__":
    main()
