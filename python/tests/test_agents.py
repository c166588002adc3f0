"""The suite `agents`, played by scripted agents and through Inspect's mock model."""

import asyncio
import hashlib
import json
import random
import runpy
import statistics
import sys
from pathlib import Path
from types import SimpleNamespace

import inspect_ai
import pytest
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from support import REPOSITORY, direct_opener, run, server

from labyrinth_gym import _native
from labyrinth_gym._agent_suite import FAMILIES, MIN_CALLS, PROMPT, Series, difference, figures
from labyrinth_gym.agents import agents, compare

benchmark = SimpleNamespace(**runpy.run_path(REPOSITORY / "python/benchmark_agents.py"))


@pytest.fixture(autouse=True)
def inspect_keeps_its_files_here(tmp_path, monkeypatch):
    for name in "XDG_DATA_HOME", "XDG_CACHE_HOME":
        monkeypatch.setenv(name, str(tmp_path / "inspect"))


def evaluate(reply, task, status="success", **options):
    """Runs `task` with a mock model. `reply` gets the texts that the user has sent in this game."""

    def generate(messages, tools, tool_choice, config):
        assert messages[0].text == PROMPT
        output = ModelOutput.from_content("mock", reply([each.text for each in messages[1::2]]))
        # Without a count of tokens, the mock would download a tokenizer.
        output.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)
        return output

    model = get_model("mockllm/model", custom_outputs=generate, memoize=False)
    (log,) = inspect_ai.eval(task, model=model, display="none", **options)
    assert log.status == status, log.error
    metrics = log.results.scores[0].metrics if status == "success" else {}
    return log, {name: metric.value for name, metric in metrics.items()}


def replies_in(log):
    return sum(message.role == "assistant" for sample in log.samples for message in sample.messages)


def backtrack(messages):
    agent = benchmark.Backtracker(random.Random(1))
    moves = [agent.reply(message) for message in messages]
    return f"Not up, and not down.\nI go **{moves[-1].upper()}**."


def play(reply, family, seed=1, calls=500):
    """Plays a family without Inspect, and returns its games and all messages."""
    series, conversations = Series(family, seed, calls=calls), []

    async def ask(message, begins_game):
        if begins_game:
            conversations.append([])
        conversations[-1].append(message)
        return reply(conversations[-1])

    asyncio.run(series.play(ask))
    return series.games(), conversations


def test_the_suite_tells_scripted_agents_apart():
    assert benchmark.main() == 0


def test_inspect_plays_the_same_games_and_saves_them():
    log, report = evaluate(backtrack, "labyrinth_gym/agents", task_args={"calls": 100, "seed": 3})
    games = [game for family in FAMILIES for game in play(backtrack, family, seed=3, calls=100)[0]]
    assert report == pytest.approx(figures(games))
    assert (report["solved"], report["bumps"], report["no_move"]) == (1, 0, 0)
    assert log.stats.model_usage["mockllm/model"].output_tokens == report["calls"] <= 500
    assert replies_in(log) == report["calls"]

    records = [json.loads(line) for line in Path("agents.jsonl").read_text().splitlines()]
    assert sum(len(record["moves"]) for record in records) == report["calls"]
    assert all(len(record["notes"]) == len(record["moves"]) for record in records)
    assert records[0]["notes"][0]["text"].startswith("Not up, and not down.\nI go")
    assert "mockllm/model on agents-1/habit" in run("arena", "report", "agents.jsonl")
    with server("arena", "view", "agents.jsonl") as address:
        players = json.load(direct_opener.open(f"{address}/api/catalogue"))["game_sets"]
        assert sum(player["games"] for player in players) == report["games"]
        game = direct_opener.open(f"{address}/api/game?set={players[0]['id']}&game=1").read().decode()
        assert "Not up, and not down." in game


def test_a_reply_without_a_move_and_a_bump_each_cost_an_action():
    def stumble(messages):
        if len(messages) == 1:
            return "left or right? \ud800"
        if len(messages) == 2:
            assert messages[1].startswith("Your reply named no move. You are at the start.")
            return next((door for door in benchmark.OFFSETS if f"{door} (" not in messages[1]), "")
        return backtrack(messages[2:])

    clean, stumbling = (play(reply, "agents-1/loops", calls=200)[0] for reply in (backtrack, stumble))
    assert difference(stumbling, clean).mean == pytest.approx(2)
    assert all(game["bumps"] + game["replies_without_move"] == 2 for game in stumbling)
    assert any(game["bumps"] for game in stumbling)


def test_a_model_that_never_moves_loses_every_game_and_compares_as_worse():
    task = agents(calls=140, record=None)
    silent, report = evaluate(lambda _: "Hmm.", task, sample_id="small")
    assert (report["steps"], report["solved"], report["no_move"], report["games"]) == (32, 0, 128, 4)
    assert not list(Path().glob("*.jsonl"))
    good, _ = evaluate(backtrack, task, sample_id="small")
    gap = compare(silent.location, good.location)
    assert gap.is_significant and 18 < gap.mean < 26
    other_seed, _ = evaluate(backtrack, agents(seed=2, calls=70), sample_id="small")
    with pytest.raises(ValueError, match="same seed"):
        compare(good, other_seed)


def test_each_epoch_has_other_games_and_a_limit_loses_the_current_one():
    log, report = evaluate(lambda _: "Hmm.", agents(), sample_id="small", epochs=2, token_limit=400)
    assert (report["games"], report["solved"]) == (4, 0)
    assert replies_in(log) == report["calls"] == 80
    records = [json.loads(line) for line in Path("agents.jsonl").read_text().splitlines()]
    assert len({record["maze"] for record in records}) == 4
    assert [record["outcome"] for record in records] == ["out_of_steps", "abandoned"] * 2
    assert len({record["player"] for record in records}) == 2


def test_a_limit_on_messages_holds_for_each_game_alone():
    log, report = evaluate(lambda _: "Hmm.", agents(calls=70), sample_id="small", message_limit=70)
    assert log.samples[0].limit is None
    assert replies_in(log) == report["calls"] == 64


def test_a_model_that_never_answers_leaves_no_game():
    def refuse(messages):
        raise RuntimeError("wrong key")

    log, _ = evaluate(refuse, agents(), status="error", sample_id="small")
    assert Path("agents.jsonl").read_text() == ""
    with pytest.raises(ValueError, match="holds no games, since its status is `error`"):
        compare(log, log)


def test_compare_says_that_a_record_is_no_log():
    with pytest.raises(ValueError, match="is no log of Inspect"):
        compare("agents.jsonl", "agents.jsonl")


def test_the_fewest_calls_are_just_enough_for_a_game_of_each_family():
    games = [game for family in FAMILIES for game in play(lambda _: "Hmm.", family, calls=MIN_CALLS)[0]]
    assert max(game["actions"] for game in games) == MIN_CALLS


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"calls": 10}, "calls must be a whole number from 70"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"calls": "many"}, "calls must be a whole number"),
        ({"record": False}, "record=null"),
        ({"record": "no/such/folder.jsonl"}, "can't write the record"),
    ],
)
def test_a_bad_argument_fails_before_any_call(arguments, cause):
    with pytest.raises((ValueError, OSError), match=cause):
        agents(**arguments)


def test_the_luck_is_taken_out_and_the_mean_stays():
    games = [game for seed in range(15) for game in play(backtrack, "agents-1/small", seed)[0]]
    costs, actions = ([game[key] for game in games] for key in ("cost", "actions"))
    assert statistics.stdev(costs) < 0.4 * statistics.stdev(actions)
    assert statistics.mean(costs) == pytest.approx(statistics.mean(actions), abs=0.7)


def test_the_habit_is_told_from_the_players_own_finds():
    _, conversations = play(backtrack, "agents-1/habit")
    finds = [
        line.partition(" it was ")[2] for line in conversations[-1][0].splitlines() if " it was " in line
    ]
    assert len(finds) == 11 and len(set(finds)) <= 4


def test_a_family_weighs_as_much_as_its_games_in_the_suite():
    own = [("agents-1/small", cost, True) for cost in (10, 12)] + [("agents-1/loops", 17, True)] * 5
    other = [(family, 0, True) for family, _, _ in own]
    # Only the first family varies. It has one degree of freedom, a standard error of 1, and 40 games of 60.
    assert _native.agent_estimate(own, other) == pytest.approx((13, 12.7062 * 2 / 3))
    assert _native.agent_estimate(own)[1] > 20


def test_the_released_suite_keeps_its_prompt_and_its_games():
    conversations = [play(backtrack, family)[1] for family in FAMILIES]
    digest = hashlib.sha256(json.dumps([PROMPT, conversations]).encode()).hexdigest()
    assert digest[:16] == "2cd0e03aefad31da", "other words or games need a new version of the suite"


def test_the_package_needs_inspect_only_for_the_task():
    script = """
import sys
sys.modules["inspect_ai"] = None
import labyrinth_gym
try:
    import labyrinth_gym.agents
except ImportError as error:
    print(error)
"""
    assert "extra `inspect`" in run(sys.executable, "-c", script)
