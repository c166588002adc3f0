"""A Daedalus who prints mazes, one on each line. README.md describes the format."""

import random
import sys

from mazes import build


def main() -> None:
    width, height, times, seed = map(int, sys.argv[1:])
    rng = random.Random(seed)
    for _ in range(times):
        digits = "".join(f"{room:x}" for room in build(width, height, rng))
        # The four numbers are a start and a treasure. The arena replaces them with its own.
        print(width, height, 0, 0, width - 1, height - 1, digits)


if __name__ == "__main__":
    main()
