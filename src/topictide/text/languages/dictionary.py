"""rjieba's functions, such as `has_word` and `tag`, loaded on first use.

Importing rjieba builds its dictionary, which English, Tibetan and most searches never need.
"""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    globals()[name] = getattr(import_module("rjieba"), name)
    return globals()[name]
