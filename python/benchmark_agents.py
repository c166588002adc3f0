"""Whether the suite `agents` tells three scripted agents apart, on each of 20 seeds.

The agents read the sentences that a model gets, and play the very games of the Inspect task, without Inspect.
"""

import asyncio
import random
import re
import sys
from collections import deque
from itertools import pairwise

from labyrinth_gym._agent_suite import FAMILIES, Estimate, Game, Series, difference, figures

SEEDS = range(1, 21)
NEEDED_SEEDS = 19
MAX_CALLS = 2500
OFFSETS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
OPPOSITE = {"up": "down", "right": "left", "down": "up", "left": "right"}


def doors_in(message: str) -> dict[str, bool]:
    """Each door, and whether it leads to a new room."""
    return {door: state == "new" for door, state in re.findall(r"(\w+) \((new|visited)\)", message)}


class RandomWalker:
    """Takes any door. An agent plays one game."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng

    def reply(self, message: str) -> str:
        return self.rng.choice(list(doors_in(message)))


class Backtracker(RandomWalker):
    """Takes any door to a new room, or else goes back the way that it came."""

    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.way_back: list[str] = []

    def reply(self, message: str) -> str:
        new_doors = [door for door, is_new in doors_in(message).items() if is_new]
        if not new_doors:
            return self.way_back.pop()
        door = self.rng.choice(new_doors)
        self.way_back.append(OPPOSITE[door])
        return door


class NearestRoom(RandomWalker):
    """Goes toward any of the nearest rooms that it has not entered."""

    def __init__(self, rng: random.Random) -> None:
        super().__init__(rng)
        self.here = (0, 0)
        self.doors: dict[tuple[int, int], list[str]] = {}

    def reply(self, message: str) -> str:
        doors = list(doors_in(message))
        self.doors[self.here] = self.rng.sample(doors, len(doors))
        queue = deque((beyond(self.here, door), door) for door in self.doors[self.here])
        seen = {self.here}
        while True:
            room, first_door = queue.popleft()
            if room not in self.doors:
                self.here = beyond(self.here, first_door)
                return first_door
            if room not in seen:
                seen.add(room)
                queue.extend((beyond(room, door), first_door) for door in self.doors[room])


def beyond(room: tuple[int, int], door: str) -> tuple[int, int]:
    return room[0] + OFFSETS[door][0], room[1] + OFFSETS[door][1]


class Player:
    """Answers as a model would, with a new agent for each game."""

    def __init__(self, kind: type[RandomWalker], seed: object) -> None:
        self.kind, self.rng = kind, random.Random(f"{kind.__name__} {seed}")
        self.agent = kind(self.rng)

    async def ask(self, message: str, begins_game: bool) -> str:
        if begins_game:
            self.agent = self.kind(self.rng)
        return self.agent.reply(message)


def play_suite(kind: type[RandomWalker], seed: int) -> list[Game]:
    games = []
    for family in FAMILIES:
        series = Series(family, seed)
        asyncio.run(series.play(Player(kind, (family, seed)).ask))
        games += series.games()
    return games


def main() -> int:
    kinds = [NearestRoom, Backtracker, RandomWalker]
    runs = {kind: [play_suite(kind, seed) for seed in SEEDS] for kind in kinds}
    has_passed = True
    for kind in kinds:
        calls = [sum(game["actions"] for game in games) for games in runs[kind]]
        steps = sum(figures(games)["steps"] for games in runs[kind]) / len(SEEDS)
        print(f"{kind.__name__}: {steps:.1f} steps, {min(calls)} to {max(calls)} calls")
        has_passed &= max(calls) <= MAX_CALLS
    for better, worse in pairwise(kinds):
        gaps: list[Estimate] = list(map(difference, runs[worse], runs[better]))
        told = sum(gap.is_significant and gap.mean > 0 for gap in gaps)
        mean = sum(gap.mean for gap in gaps) / len(gaps)
        ci95 = sum(gap.ci95 or 0 for gap in gaps) / len(gaps)
        verdict = f"{better.__name__} beats {worse.__name__} on {told} of {len(gaps)} seeds"
        print(f"{verdict}, on average by {mean:.2f} ± {ci95:.2f} steps")
        has_passed &= told >= NEEDED_SEEDS
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
