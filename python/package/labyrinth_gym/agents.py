"""The suite `agents` as a task for Inspect: `inspect eval labyrinth_gym/agents --model MODEL`."""

import os
from collections.abc import Iterable
from typing import cast

try:
    from inspect_ai import Epochs, Task, task
except ModuleNotFoundError as error:
    error.msg += ": install this package with its extra `inspect`, as in `pip install './python[inspect]'`"
    raise
from inspect_ai.dataset import Sample
from inspect_ai.log import EvalLog, read_eval_log
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ._agent_suite import (
    CALLS_PER_FAMILY,
    FAMILIES,
    PROMPT,
    SUITE,
    Estimate,
    Game,
    Series,
    difference,
    figures,
    steps,
)

__all__ = ["Estimate", "agents", "compare"]

# The key of a sample's games, in its store and in its score.
_GAMES = "games"


@task
def agents(seed: int = 1, calls: int = CALLS_PER_FAMILY, record: str | None = "agents.jsonl") -> Task:
    """Find a treasure in small mazes in the dark. Each sample is one family of mazes.

    Args:
        seed: Decides the games. Models can be compared only on the same seed.
        calls: The most calls to the model for each of the five families.
        record: The file to which the games are added for `arena view`, or `None`.
    """
    for name, value, bits in ("seed", seed, 63), ("calls", calls, 31):
        if type(value) is not int or not 0 <= value < 2**bits:
            raise ValueError(f"{name} must be a whole number from 0 to {2**bits - 1}, not {value!r}")
    if record is not None:
        record = os.path.abspath(record)
    # Too few calls, or a file that can't be written, must fail before any call is paid for.
    for family in FAMILIES:
        series = Series(family, seed, calls=calls)
        if record is not None:
            series.save(record, "")
    samples = [
        Sample(family, id=family.partition("/")[2], metadata={"family": family}) for family in FAMILIES
    ]
    return Task(
        dataset=samples,
        solver=play_family(seed, calls, record),
        scorer=maze_steps(),
        # Each epoch has other games, so the epochs of a sample are not averaged.
        epochs=Epochs(1, []),
        version=SUITE,
    )


@solver
def play_family(seed: int, calls: int, record: str | None) -> Solver:
    """Plays the games of a sample. Each is a conversation of its own."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        series = Series(state.metadata["family"], seed, state.epoch, calls)
        earlier_games: list[ChatMessage] = []
        state.messages = []

        async def ask(message: str, begins_game: bool) -> str:
            if begins_game:
                earlier_games.extend(state.messages)
                state.messages = [ChatMessageSystem(content=PROMPT)]
            state.messages.append(ChatMessageUser(content=message))
            return (await generate(state, tool_calls="none")).output.completion

        # A limit on tokens or time ends the solver with an exception, and the sample is still scored.
        try:
            await series.play(ask)
        finally:
            state.store.set(_GAMES, series.games())
            if record is not None:
                series.save(record, str(state.model))
        state.messages = [*earlier_games, *state.messages]
        return state

    return solve


@metric(scores="unreduced")
def report() -> Metric:
    """The suite's figures, over the games of all samples and epochs."""

    def compute(scores: list[SampleScore]) -> Value:
        games = _games_of(each.score for each in scores)
        return figures(games) if games else {}

    return compute


@scorer(metrics=[report()])
def maze_steps() -> Scorer:
    """A sample's mean steps without luck. Less is better."""

    async def score(state: TaskState, target: Target) -> Score:
        games: list[Game] = state.store.get(_GAMES)
        solved = sum(game["solved"] for game in games)
        explanation = f"Solved {solved} of {len(games)} games."
        return Score(value=steps(games).mean, explanation=explanation, metadata={_GAMES: games})

    return score


def compare(log: EvalLog | str, other: EvalLog | str, *, habit: bool = False) -> Estimate:
    """How many more steps the model of `log` takes than that of `other`, in the games that both played.

    Args:
        log: A log of this task, or its path.
        other: Another, with the same seed.
        habit: Compares the games with a habit, in place of the others.
    """
    return difference(_games_in(log), _games_in(other), habit=habit)


def _games_in(log: EvalLog | str) -> list[Game]:
    if not isinstance(log, EvalLog):
        log = read_eval_log(log)
    if log.eval.task_version != SUITE:
        raise ValueError(f"{log.location} is a log of {log.eval.task}, and not of the suite {SUITE}")
    return _games_of(score for sample in log.samples or [] for score in (sample.scores or {}).values())


def _games_of(scores: Iterable[Score]) -> list[Game]:
    return [cast(Game, game) for score in scores for game in (score.metadata or {}).get(_GAMES, [])]
