"""Checks that name the argument at fault. Without them, a number that Rust can't hold is a bare overflow."""

import operator
import os
from typing import SupportsIndex, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]

# From any room of the largest maze, this radius shows all of it.
MAX_RADIUS = 199


def whole_number(name: str, value: SupportsIndex, lowest: int = 0, highest: int = 2**32 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if number < lowest:
        raise ValueError(f"{name} must be at least {lowest}, not {number}")
    if number > highest:
        raise ValueError(f"{name} is too large: {number} is more than {highest}")
    return number


def checked_seed(seed: SupportsIndex | None) -> int | None:
    return None if seed is None else whole_number("seed", seed, 0, 2**64 - 1)


def checked_radius(radius: SupportsIndex | None) -> int | None:
    return None if radius is None else whole_number("radius", radius, 1, MAX_RADIUS)


def checked_count(name: str, count: SupportsIndex | None) -> int | None:
    return None if count is None else whole_number(name, count, 1)


def existing_file(path: FilePath) -> str:
    """Raises the `FileNotFoundError` that a Python programmer expects."""
    os.stat(path)
    return os.fspath(path)
