#!/usr/bin/env python3
"""Draws the output of `arena score --json` as an SVG: a row for each maze, a mark for each player."""

import json
import math
import sys
from html import escape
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


def label(x: float, y: float, text: str, anchor: str) -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" dy="0.35em">{escape(text)}</text>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: int) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="4" fill="{colour}"/>'


def plot(results: list[Result]) -> str:
    players = list(dict.fromkeys(result["icarus"] for result in results))
    mazes = list(dict.fromkeys(result["maze"] for result in sorted(results, key=lambda each: each["mean"])))
    most = GRID * math.ceil(max(result["mean"] + (result["ci95"] or 0) for result in results) / GRID)
    bottom = TOP + ROW * len(mazes)

    def x_of(steps: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * steps / most

    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for steps in range(0, most + 1, GRID):
        parts += [line(x_of(steps), TOP, x_of(steps), bottom, "#e4e4e4", 1)]
        parts += [label(x_of(steps), bottom + 14, str(steps), "middle")]
    parts += [label(x_of(most / 2), bottom + 38, "Mean steps, with 95% intervals. Fewer are better", "middle")]
    for row, maze in enumerate(mazes):
        parts += [line(LEFT, TOP + ROW * (row + 1), x_of(most), TOP + ROW * (row + 1), "#e4e4e4", 1)]
        parts += [label(LEFT - 10, TOP + ROW * (row + 0.5), PurePath(maze).stem, "end")]
    for place, player in enumerate(players):
        colour, key = COLOURS[place % len(COLOURS)], LEFT + 150 * place
        parts += [dot(key, 24, colour), label(key + 10, 24, player, "start")]
        for result in (result for result in results if result["icarus"] == player):
            y = TOP + ROW * (mazes.index(result["maze"]) + (place + 1) / (len(players) + 1))
            mean, reach = result["mean"], result["ci95"] or 0
            parts += [line(x_of(mean - reach), y, x_of(mean + reach), y, colour, 2), dot(x_of(mean), y, colour)]
    size = f'width="{WIDTH}" height="{bottom + 56}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>"])


if __name__ == "__main__":
    print(plot(json.load(sys.stdin)["results"]))
