"""The methods by name. Reading it imports none of them, so that `--help` stays quick."""

from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from topictide.errors import InputError

if TYPE_CHECKING:
    from topictide.methods.method import Method

Knob = Literal["granularity", "threshold", "topic_count"]


@dataclass(frozen=True)
class Entry:
    module: str
    class_name: str
    knob: Knob  # The one parameter that decides how fine its topics are.
    fixed: dict[str, str] = field(default_factory=dict)


METHODS = {
    "vote": Entry("vote", "Vote", "granularity"),
    "single-pass": Entry("single_pass", "CentroidSinglePass", "threshold"),
    "single-pass-nearest": Entry("single_pass", "NearestSinglePass", "threshold"),
    "single-pass-star": Entry("single_pass_star", "SinglePassStar", "threshold"),
    "k-means": Entry("k_means", "KMeans", "topic_count"),
    "k-means-density": Entry("k_means", "KMeans", "topic_count", {"starts": "density"}),
    "fcm": Entry("fuzzy", "FuzzyCMeans", "topic_count"),
    "association-fcm": Entry("fuzzy", "AssociationFuzzyCMeans", "topic_count"),
}


def build_method(name: str, setting: str | float | None = None) -> "Method":
    """The named method, with its knob at `setting` or else at its default."""
    if name not in METHODS:
        raise InputError(f"no method is named {name!r}; the methods are {', '.join(METHODS)}")
    entry = METHODS[name]
    make = getattr(import_module(f"topictide.methods.{entry.module}"), entry.class_name)
    return make(**entry.fixed, **({} if setting is None else {entry.knob: setting}))
