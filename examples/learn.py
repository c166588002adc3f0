"""Trains an Icarus on small mazes with NumPy alone, and scores him in the arena. See docs/bots/python.md.

python3 learn.py          trains, writes policy.npy, and runs `arena score`
python3 learn.py --play   plays with policy.npy, as a stdio bot
"""

import argparse
import shlex
import shutil
import subprocess
import sys
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import labyrinth_gym

MAZE, WIDTH, HEIGHT, MAX_STEPS = "kruskal", 5, 5, 100
ROUNDS, GAMES_PER_ROUND, LEARNING_RATE = 40, 2048, 0.2
POLICY_FILE = "policy.npy"

# The policy is a table with a preference for each action in each state. A state is the last action,
# and for each side whether it has a wall, a visited room or a new room.
NO_ACTION = 4
STATES = 5 * 3**4

Array = NDArray[Any]


def states_of(maps: Array, last_actions: Array) -> Array:
    walls = maps[:, :4, 1, 1]
    visited = maps[:, 4, [0, 1, 2, 1], [1, 2, 1, 0]]
    sides = np.where(walls, 0, 1 + visited)
    return np.asarray(last_actions * 3**4 + sides @ 3 ** np.arange(4))


def choose(table: Array, states: Array, doors: Array, rng: np.random.Generator) -> Array:
    """Draws a door for each state. With Gumbel noise, the largest value is a draw from the softmax."""
    return np.asarray(np.where(doors, table[states] + rng.gumbel(size=doors.shape), -np.inf).argmax(axis=1))


def play_round(
    envs: gymnasium.vector.VectorEnv, table: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Plays one game in each environment. Returns the table's cell of each action, and the games' lengths."""
    maps, infos = envs.reset()
    actions, lengths = np.full(envs.num_envs, NO_ACTION), np.zeros(envs.num_envs, int)
    is_running, cells = np.ones(envs.num_envs, bool), []
    while is_running.any():
        states = states_of(maps, actions)
        actions = choose(table, states, infos["action_mask"], rng)
        cells.append(states * 4 + actions)
        lengths += is_running
        maps, _, terminated, truncated, infos = envs.step(actions)
        is_running &= ~(terminated | truncated)
    return np.array(cells), lengths


def train(seed: int) -> Array:
    """Prefers, a little more in each round, the actions after which games ended sooner than usual."""
    options: dict[str, Any] = {"maze": MAZE, "width": WIDTH, "height": HEIGHT, "max_steps": MAX_STEPS}
    envs = gymnasium.make_vec("Labyrinth-v0", GAMES_PER_ROUND, observation="map", radius=1, **options)
    envs.reset(seed=seed)
    rng, table = np.random.default_rng(seed), np.zeros((STATES, 4))
    for number in range(ROUNDS):
        cells, lengths = play_round(envs, table, rng)
        if number % 10 == 0:
            print(
                f"{'Random walk' if number == 0 else f'Round {number}'}: {lengths.mean():.1f} steps",
                flush=True,
            )
        is_played = np.arange(len(cells))[:, None] < lengths
        usual_lengths = (is_played * lengths).sum(axis=1) / is_played.sum(axis=1)
        steps_saved = (usual_lengths[:, None] - lengths)[is_played]
        totals = np.bincount(cells[is_played], steps_saved, table.size)
        # The added count keeps a rare action from being judged by a few lucky games.
        counts = np.bincount(cells[is_played], minlength=table.size) + 50
        table += LEARNING_RATE * (totals / counts).reshape(table.shape)
    print(f"Trained: {play_round(envs, table, rng)[1].mean():.1f} steps", flush=True)
    return table


class Policy:
    def __init__(self, table: Array, seed: int) -> None:
        self.table, self.rng = table, np.random.default_rng(seed)
        self.reset()

    def reset(self) -> None:
        self.last_action = np.array([NO_ACTION])

    def __call__(self, observation: Array, info: dict[str, Any]) -> int:
        states = states_of(observation[None], self.last_action)
        self.last_action = choose(self.table, states, info["action_mask"][None], self.rng)
        return int(self.last_action[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--play", action="store_true")
    flags = parser.parse_args()
    if flags.play:
        policy = Policy(np.load(POLICY_FILE), flags.seed)
        labyrinth_gym.play(policy, observation="map", radius=1, with_info=True, on_reset=policy.reset)
        return
    np.save(POLICY_FILE, train(flags.seed))
    if not shutil.which("arena"):
        sys.exit(f"Wrote {POLICY_FILE}. To score it, install arena: cargo install --locked --path .")
    bot = shlex.join([sys.executable, sys.argv[0], "--play", "--seed", str(flags.seed)])
    mazes = f"--maze {MAZE} --width {WIDTH} --height {HEIGHT} --max-steps {MAX_STEPS} --seed {flags.seed}"
    sys.exit(subprocess.run(["arena", "score", "--stdio", "--bot", bot, *mazes.split()]).returncode)


if __name__ == "__main__":
    main()
