"""The methods by the names that commands and settings use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from topictide.errors import InputError
from topictide.methods.agglomerative import Agglomerative
from topictide.methods.fuzzy import AssociationFuzzyCMeans, FuzzyCMeans
from topictide.methods.k_means import KMeans
from topictide.methods.method import Method
from topictide.methods.single_pass import CentroidSinglePass, NearestSinglePass
from topictide.methods.single_pass_star import SinglePassStar

Parameter = Literal["granularity", "threshold", "topic_count"]


@dataclass(frozen=True)
class NamedMethod:
    make: Callable[..., Method]
    parameter: Parameter  # The one that decides how fine its topics are.


METHODS = {
    "vote": NamedMethod(Agglomerative, "granularity"),
    "single-pass": NamedMethod(CentroidSinglePass, "threshold"),
    "single-pass-nearest": NamedMethod(NearestSinglePass, "threshold"),
    "single-pass-star": NamedMethod(SinglePassStar, "threshold"),
    "k-means": NamedMethod(KMeans, "topic_count"),
    "k-means-density": NamedMethod(partial(KMeans, starts="density"), "topic_count"),
    "fcm": NamedMethod(FuzzyCMeans, "topic_count"),
    "association-fcm": NamedMethod(AssociationFuzzyCMeans, "topic_count"),
}


def build_method(name: str, setting: str | float | None = None) -> Method:
    """The named method, with its parameter at `setting` or else at its default."""
    if name not in METHODS:
        raise InputError(f"no method is named {name!r}; the methods are {', '.join(METHODS)}")
    named = METHODS[name]
    return named.make() if setting is None else named.make(**{named.parameter: setting})
