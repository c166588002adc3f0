"""The suite `agents`: its prompt, its games and its figures. Nothing here needs Inspect."""

from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypedDict

from . import _native
from ._play import named_move

SUITE = "agents-1"

# The prompt belongs to the version of the suite, and never changes.
PROMPT = """\
You are in a maze of square rooms, in the dark. One room holds a treasure, and you see it only when you \
enter that room. Find it with as few replies as you can. The maze may have loops.
After each reply you are told where you are and where you can go. A door marked (new) leads to a room \
that you have not entered.
Each reply is one move. Its last line must name exactly one direction: up, down, left or right. \
A reply that names no move, or moves into a wall, counts too."""

CALLS_PER_FAMILY = 500

# The longest game of the suite may need this many calls.
MIN_CALLS = 70

# Whether each family has a habit.
FAMILIES = dict(_native.agent_families())

# The built-in flavours that play the same games, by their names in a report.
BUILTINS = {"nearest": "samedirection", "backtracker": "classicsamedirection", "adaptive": "adaptive"}


class Game(TypedDict):
    """One finished game. Inspect's logs hold it as JSON."""

    family: str
    seed: int
    epoch: int
    number: int
    cost: float
    solved: bool
    actions: int
    bumps: int
    replies_without_move: int
    builtins: dict[str, tuple[float, bool]]


class Estimate(NamedTuple):
    """A mean number of steps, or a difference of two, and the half-width of its 95% interval.

    There is no interval while a family has only one game.
    """

    mean: float
    ci95: float | None

    @property
    def is_significant(self) -> bool:
        """Whether 0 lies outside the interval."""
        return self.ci95 is not None and abs(self.mean) > self.ci95


class Series:
    """The games of one family for one player."""

    def __init__(self, family: str, seed: int, epoch: int = 1, calls: int = CALLS_PER_FAMILY) -> None:
        self._family, self._seed, self._epoch = family, seed, epoch
        self._series = _native.AgentSeries(family, seed, epoch, calls)
        self._played: list[_native._Played] = []

    async def play(self, ask: Callable[[str, bool], Awaitable[str]]) -> None:
        """Plays all games. `ask` gets a message and whether it begins a game, and returns the reply.

        If `ask` raises, the current game counts as lost. To leave it out would hide the long games.
        """
        while message := self._series.begin_game():
            is_first = True
            try:
                while message:
                    reply = await ask(message, is_first)
                    # A reply can hold half of a surrogate pair, which is no text to Rust.
                    text = reply.encode(errors="replace").decode()
                    message, is_first = self._series.act(named_move(reply), text), False
            finally:
                self._played.append(self._series.finish_game())

    def games(self) -> list[Game]:
        """The finished games, each with what it costs the built-in flavours."""
        builtins = {name: self._series.play_builtin(flavour) for name, flavour in BUILTINS.items()}
        return [
            Game(
                family=self._family,
                seed=self._seed,
                epoch=self._epoch,
                number=index + 1,
                builtins={name: results[index] for name, results in builtins.items()},
                **played,
            )
            for index, played in enumerate(self._played)
        ]

    def save(self, path: str, player: str) -> None:
        """Appends the finished games to a record, with the replies as notes."""
        self._series.save(path, f"{player} on {self._family}")


def steps(games: Sequence[Game], minus: str | None = None) -> Estimate:
    """The mean cost of `games`, or how much more it is than that of the built-in `minus`."""
    other = None if minus is None else [(game["family"], *game["builtins"][minus]) for game in games]
    return Estimate(*_native.agent_estimate(_scored(games), other))


def difference(own: Sequence[Game], other: Sequence[Game], *, habit: bool = False) -> Estimate:
    """How many more steps `own` takes than `other`, in the games that both played."""

    def by_identity(games: Sequence[Game]) -> dict[tuple[str, int, int, int], Game]:
        return {(game["family"], game["seed"], game["epoch"], game["number"]): game for game in games}

    ours, theirs = by_identity(_part(own, habit)), by_identity(_part(other, habit))
    shared = sorted(ours.keys() & theirs.keys())
    if not shared:
        raise ValueError("the two runs have no game in common: run both with the same seed and samples")
    ours_scored, theirs_scored = (_scored([games[key] for key in shared]) for games in (ours, theirs))
    return Estimate(*_native.agent_estimate(ours_scored, theirs_scored))


def figures(games: Sequence[Game]) -> dict[str, float]:
    """The report on `games`, of which there must be at least one."""
    report: dict[str, float] = {}
    for prefix, part in ("", _part(games, habit=False)), ("habit_", _part(games, habit=True)):
        if not part:
            continue
        estimates = {"steps": steps(part)} | {f"over_{name}": steps(part, name) for name in BUILTINS}
        for name, (mean, ci95) in estimates.items():
            report[prefix + name] = mean
            if ci95 is not None:
                report[f"{prefix}{name}_ci95"] = ci95
    return report | {
        "solved": sum(game["solved"] for game in games) / len(games),
        "bumps": sum(game["bumps"] for game in games),
        "no_move": sum(game["replies_without_move"] for game in games),
        "games": len(games),
        "calls": sum(game["actions"] for game in games),
    }


def _part(games: Sequence[Game], habit: bool) -> list[Game]:
    return [game for game in games if FAMILIES[game["family"]] == habit]


def _scored(games: Sequence[Game]) -> list[tuple[str, float, bool]]:
    return [(game["family"], game["cost"], game["solved"]) for game in games]
