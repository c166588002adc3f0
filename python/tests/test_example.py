"""Trains the example once, and takes its policy to the arena and to a ladder."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import REPOSITORY, direct_opener, run, server

LADDER_SETTINGS = """
flavours = ["samedirection"]
mazes = ["kruskal"]
rules = { games = 100, width = 5, height = 5, max_steps = 100 }
"""

BOT = """
import sys, learn
sys.argv.append("--play")
learn.main()
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The folder in which the example ran, and what it printed."""
    folder = tmp_path_factory.mktemp("learner")
    shutil.copy(REPOSITORY / "examples/learn.py", folder)
    return folder, run(sys.executable, "learn.py", "--seed", "3", cwd=folder)


def steps(pattern, output):
    return float(re.search(pattern + r" +([\d.]+)", output)[1])


def test_it_clearly_beats_a_random_walk_in_training_and_in_the_arena(trained):
    _, output = trained
    half_of_random = steps("Random walk:", output) / 2
    assert steps("Trained:", output) < half_of_random
    assert steps(r"--play --seed 3 +games +1000 +\d+", output) < half_of_random


@pytest.mark.parametrize("ladder_has_package", [True, False])
def test_its_policy_is_ranked_on_a_ladder_with_no_further_step(trained, ladder_has_package, monkeypatch):
    folder, output = trained
    (folder / "bot.py").write_text(BOT)
    Path("ladder-data").mkdir()
    Path("ladder-data/ladder.toml").write_text(LADDER_SETTINGS)
    if not ladder_has_package:
        monkeypatch.setenv("PATH", f"{sys.base_prefix}/bin", prepend=os.pathsep)
    with server("arena", "serve", "--port", "0") as address:
        account = json.dumps({"name": "ada", "password": "correct horse"}).encode()
        direct_opener.open(f"{address}/api/v1/accounts", account)
        token = json.load(direct_opener.open(f"{address}/api/v1/tokens", account))["token"]
        run("arena", "submit", folder, "--to", address, env=os.environ | {"LABYRINTH_TOKEN": token})
        standings = json.load(direct_opener.open(f"{address}/api/v1/standings"))
    (ada,) = (row for row in standings["icarus"] if row["name"] == "ada")
    assert ada["mean"] < steps("Random walk:", output) / 2
