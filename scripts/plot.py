#!/usr/bin/env python3
"""Draws JSON from standard input as an SVG.

The output of `arena score --json` or of `cargo bench --bench champions -- field` gets a row for each maze and
a mark for each player. That of `cargo bench --bench champions -- curve` gets a line for each habit.
"""

import json
import math
import sys
from html import escape
from itertools import pairwise
from pathlib import PurePath
from typing import TypedDict

WIDTH, LEFT, RIGHT, TOP, ROW, GRID = 720, 110, 30, 50, 26, 20
# These differ in lightness too, for readers who can't tell hues apart.
COLOURS = ["#005a9c", "#e69f00", "#000000", "#56b4e9", "#cc79a7", "#009e73", "#888888"]


class Result(TypedDict):
    icarus: str
    maze: str
    mean: float
    ci95: float | None


class Curve(TypedDict):
    name: str
    points: list[tuple[float, float]]  # Games played, and mean steps.


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" dy="0.35em">{escape(text)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>'


def picture(parts: list[str], height: int) -> str:
    size = f'width="{WIDTH}" height="{height}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>"])


def plot_curves(curves: list[Curve]) -> str:
    left, bottom, games_apart = 60, TOP + 280, 50
    points = [point for curve in curves for point in curve["points"]]
    most_games = games_apart * math.ceil(max(games for games, _ in points) / games_apart)
    most_steps = GRID * math.ceil(max(steps for _, steps in points) / GRID)

    def place(games: float, steps: float) -> tuple[float, float]:
        x = left + (WIDTH - left - RIGHT) * games / most_games
        return x, bottom - (bottom - TOP) * steps / most_steps

    parts = [
        label(left - 40, 24, "Mean steps", "start"),
        label(WIDTH / 2, bottom + 38, "Games played", "middle"),
    ]
    for steps in range(0, most_steps + 1, GRID):
        parts += [line(*place(0, steps), *place(most_games, steps), "#e4e4e4", 1)]
        parts += [label(left - 10, place(0, steps)[1], str(steps), "end")]
    for games in range(0, most_games + 1, games_apart):
        parts += [label(place(games, 0)[0], bottom + 14, str(games), "middle")]
    for index, curve in enumerate(curves):
        colour, key = COLOURS[index % len(COLOURS)], left + 100 + 180 * index
        places = [place(*point) for point in curve["points"]]
        parts += [dot(key, 24, colour), label(key + 10, 24, curve["name"], "start")]
        parts += [line(*start, *end, colour, 2) for start, end in pairwise(places)]
        parts += [dot(x, y, colour) for x, y in places]
    return picture(parts, bottom + 56)


def plot_scores(results: list[Result]) -> str:
    players = list(dict.fromkeys(result["icarus"] for result in results))
    mazes = list(dict.fromkeys(result["maze"] for result in sorted(results, key=lambda each: each["mean"])))
    most = GRID * math.ceil(max(result["mean"] + (result["ci95"] or 0) for result in results) / GRID)
    bottom = TOP + ROW * len(mazes)

    def x_of(steps: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * steps / most

    parts: list[str] = []
    for steps in range(0, most + 1, GRID):
        parts += [line(x_of(steps), TOP, x_of(steps), bottom, "#e4e4e4", 1)]
        parts += [label(x_of(steps), bottom + 14, str(steps), "middle")]
    intervals = ", with 95% intervals" if any(result["ci95"] for result in results) else ""
    parts += [label(x_of(most / 2), bottom + 38, f"Mean steps{intervals}. Fewer are better", "middle")]
    for row, maze in enumerate(mazes):
        parts += [line(LEFT, TOP + ROW * (row + 1), x_of(most), TOP + ROW * (row + 1), "#e4e4e4", 1)]
        parts += [label(LEFT - 10, TOP + ROW * (row + 0.5), PurePath(maze).stem, "end")]
    for place, player in enumerate(players):
        colour, key = COLOURS[place % len(COLOURS)], LEFT + 150 * place
        parts += [dot(key, 24, colour), label(key + 10, 24, player, "start")]
        for result in (result for result in results if result["icarus"] == player):
            y = TOP + ROW * (mazes.index(result["maze"]) + (place + 1) / (len(players) + 1))
            mean, reach = result["mean"], result["ci95"] or 0
            parts += [
                line(x_of(mean - reach), y, x_of(mean + reach), y, colour, 2),
                dot(x_of(mean), y, colour),
            ]
    return picture(parts, bottom + 56)


if __name__ == "__main__":
    data = json.load(sys.stdin)
    print(plot_curves(data["curves"]) if "curves" in data else plot_scores(data["results"]))
