"""The suite `agents` as a task for Inspect: `inspect eval labyrinth_gym/agents --model MODEL`."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import cast

try:
    from inspect_ai import Epochs, Task, task
except ModuleNotFoundError as error:
    error.msg += ": install this package with its extra `inspect`, as in `pip install './python[inspect]'`"
    raise
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import EvalLog, read_eval_log
from inspect_ai.model import ChatMessage, ChatMessageSystem, ChatMessageUser
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from ._agent_suite import (
    CALLS_PER_FAMILY,
    FAMILIES,
    MIN_CALLS,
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
        calls: The most calls to the model for each of the five families, at least 70.
        record: The file to which the games are added for `arena view`, or `None`.
    """
    for name, value, least, most in ("seed", seed, 0, 2**63 - 1), ("calls", calls, MIN_CALLS, 2**31 - 1):
        if type(value) is not int or not least <= value <= most:
            raise ValueError(f"{name} must be a whole number from {least} to {most}, not {value!r}")
    if record is not None:
        if not isinstance(record, str | os.PathLike) or not record:
            raise ValueError(f"record must be a path, not {record!r}: `-T record=null` saves no games")
        record = os.path.abspath(record)
        # A file that can't be written must fail before any call is paid for.
        Series(next(iter(FAMILIES)), seed).save(record, "")
    samples = [
        Sample(family, id=family.partition("/")[2], metadata={"family": family}) for family in FAMILIES
    ]
    return Task(
        dataset=MemoryDataset(samples, name=SUITE),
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
            games = series.games()
            state.store.set(_GAMES, games)
            # A limit on messages is for one conversation, and not for the transcript of them all.
            state.message_limit = None
            state.messages = [*earlier_games, *state.messages]
            # A model that never answered, as with a wrong key, has played no game.
            if record is not None and any(game["actions"] for game in games):
                series.save(record, str(state.model))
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


def compare(log: EvalLog | str | Path, other: EvalLog | str | Path, *, habit: bool = False) -> Estimate:
    """How many more steps the model of `log` takes than that of `other`, in the games that both played.

    Args:
        log: A log of this task, or its path.
        other: Another, with the same seed.
        habit: Compares the games with a habit, in place of the others.
    """
    return difference(_games_in(log), _games_in(other), habit=habit)


def _games_in(log: EvalLog | str | Path) -> list[Game]:
    if not isinstance(log, EvalLog):
        if Path(log).suffix not in (".eval", ".json"):
            raise ValueError(f"{log} is no log of Inspect: give the file that it names after `Log:`")
        log = read_eval_log(log)
    if log.eval.task_version != SUITE:
        raise ValueError(f"{log.location} is a log of {log.eval.task}, and not of the suite {SUITE}")
    games = _games_of(score for sample in log.samples or [] for score in (sample.scores or {}).values())
    if not games:
        cause = "it has no scored samples" if log.status == "success" else f"its status is `{log.status}`"
        raise ValueError(f"{log.location} holds no games, since {cause}: run that model again")
    return games


def _games_of(scores: Iterable[Score]) -> list[Game]:
    return [cast(Game, game) for score in scores for game in (score.metadata or {}).get(_GAMES, [])]
