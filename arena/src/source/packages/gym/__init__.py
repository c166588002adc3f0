"""The part of labyrinth_gym that plays a trained policy. The arena gives it to bots that import it."""

from typing import Any

import gymnasium

from ._play import play
from ._spaces import ACTIONS

__all__ = ["ACTIONS", "play"]


class _ForTraining:
    """Stands for all else in the package, so that one file can both train and play."""

    def __init__(self, *arguments: object, **keywords: object) -> None:
        raise RuntimeError(
            "here labyrinth_gym can only play a policy, and makes no environments or mazes: "
            "train on your own machine, and hand in the weights"
        )


def __getattr__(name: str) -> type:
    if name.startswith("_"):
        raise AttributeError(name)
    return _ForTraining


_refusal: Any = _ForTraining
gymnasium.register("Labyrinth-v0", entry_point=_refusal, vector_entry_point=_refusal)
