"""A policy as a bot that speaks the arena's protocol on standard input and output."""

import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, SupportsIndex, TextIO

import gymnasium

from . import _native, _spaces
from ._arguments import checked_radius

SIDES = ("top", "right", "bottom", "left")

# The usual step limit. A policy that fails to move this often in a row is stuck.
MAX_FAILURES_IN_A_ROW = 500


def play(
    policy: Callable[..., SupportsIndex | str | None],
    *,
    observation: str = "walls",
    radius: int | None = None,
    wrappers: Iterable[Callable[[gymnasium.Env[Any, Any]], gymnasium.Env[Any, Any]]] = (),
    with_info: bool = False,
    on_reset: Callable[[], object] | None = None,
) -> None:
    """Plays the arena's games on standard input and output, until none is left.

    Meanwhile, whatever the policy prints goes to standard error, which is the bot's log.

    Args:
        policy: Takes an observation, and returns an action. It may also return a language model's reply,
            whose last line names one direction. Any other text, or `None`, costs an action and is answered.
        observation: "walls", "map" or "text", as in training.
        radius: The radius of the map in training. A map needs it, since a bot is not told the maze's size.
        wrappers: Those of training, such as `FlattenObservation`. The first is applied first.
        with_info: Calls `policy(observation, info)` instead.
        on_reset: Called before each game, to clear the policy's memory.
    """
    observer = _native.StdioObserver(observation, checked_radius(radius))
    if sys.stdin.isatty():
        print(
            'This bot waits for the arena. Score it with: arena score --stdio --bot "COMMAND"',
            file=sys.stderr,
        )
    with _exclusive_stdout() as answers:
        env: gymnasium.Env[Any, Any] = _ArenaEnv(observer, sys.stdin, answers)
        for wrapper in wrappers:
            env = wrapper(env)
        try:
            while True:
                seen, info = env.reset()
                if on_reset is not None:
                    on_reset()
                terminated = truncated = False
                while not (terminated or truncated):
                    action = policy(seen, info) if with_info else policy(seen)
                    seen, _, terminated, truncated, info = env.step(action)
        except _EndOfInputError:
            env.close()


class _Event(NamedTuple):
    name: str
    walls: list[bool]
    victory: bool


class _EndOfInputError(Exception):
    """The arena has no game left."""


class _ArenaEnv(gymnasium.Env[Any, SupportsIndex | str | None]):
    """The arena's games as an environment, so that wrappers work on them as in training.

    A move into a wall is answered here, and so is a reply that names no move. In the arena they would cost
    no step, but too many fail its check.
    """

    def __init__(self, observer: _native.StdioObserver, events: TextIO, answers: TextIO) -> None:
        self.action_space = _spaces.action_space()
        self.observation_space = _spaces.observation_space(observer.observation_shape)
        self._observer, self._events, self._answers = observer, events, answers
        self._is_playing = False
        self._failures_in_a_row = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if self._is_playing:
            self._answer("giveup")
            self._read_event("end")
        self._observer.wake(self._read_event("awake").walls)
        self._is_playing, self._failures_in_a_row = True, 0
        return self._observer.observe()

    def step(self, action: SupportsIndex | str | None) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        move = named_move(action) if isinstance(action, str) else action
        direction = None if move is None else self._observer.try_move(move)
        if direction is None:
            self._failures_in_a_row += 1
            terminated, truncated = False, self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW
        else:
            self._failures_in_a_row = 0
            terminated, truncated = self._move(direction)
        observation, info = self._observer.observe()
        if move is None:
            print(f"This reply named no move: {action!r:.200}", file=sys.stderr)
            if isinstance(observation, str):
                _, _, situation = observation.partition(". ")
                observation = f"Your reply named no move. {situation}"
        return observation, -1.0, terminated, truncated, info

    def _move(self, direction: str) -> tuple[bool, bool]:
        """Returns whether the game is won, and whether it is lost."""
        self._answer(direction)
        event = self._read_event("moved", "end")
        if event.name == "end":
            self._is_playing = False
            return event.victory, not event.victory
        self._observer.moved(direction, event.walls)
        return False, False

    def _answer(self, line: str) -> None:
        print(line, file=self._answers, flush=True)

    def _read_event(self, *expected: str) -> _Event:
        line = self._events.readline()
        if not line:
            raise _EndOfInputError
        with suppress(ValueError, KeyError, TypeError):
            fields = json.loads(line)
            if fields["event"] in expected:
                return _Event(fields["event"], [fields["survey"][side] for side in SIDES], fields["victory"])
        raise ValueError(
            f"expected the arena's event {' or '.join(expected)}, but read {line[:200]!r}: "
            "run this bot with `arena score --stdio`"
        )


def named_move(reply: str) -> str | None:
    """The direction that the last line of `reply` names, if it names exactly one."""
    last_line = reply.strip().rpartition("\n")[2]
    named = set(re.findall(r"[a-z]+", last_line.lower())).intersection(_spaces.ACTIONS)
    return named.pop() if len(named) == 1 else None


@contextmanager
def _exclusive_stdout() -> Iterator[TextIO]:
    """Yields standard output, and sends all other writes to standard error, also those of C libraries."""
    stdout, stderr = 1, 2
    with open(os.dup(stdout), "w", encoding="utf-8") as original:
        os.dup2(stderr, stdout)
        try:
            yield original
        finally:
            sys.stdout.flush()
            os.dup2(original.fileno(), stdout)
