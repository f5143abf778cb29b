"""Giving up on kinds of page that lead nowhere, such as an endless calendar."""

from collections import Counter
from dataclasses import dataclass, field

from topictide.collect.web.entries import Entry

# Pages of one shape that are fetched on trust. More finds rarer articles, and wastes more on a trap.
TRIALS = 30
# After those, this many a run, in case the shape has come to life.
PROBES = 2


@dataclass
class Shapes:
    """What pages of each shape have given, over all runs."""

    tried: Counter[str] = field(default_factory=Counter)
    articles: set[str] = field(default_factory=set)  # Have been articles.
    parents: set[str] = field(default_factory=set)  # Have led straight to articles.
    probes: Counter[str] = field(default_factory=Counter)

    def credit(self, article: Entry) -> None:
        self.articles.add(article.shape)
        self.parents.add(article.parent_shape or article.shape)

    def spend(self, entry: Entry) -> None:
        if self.tried[entry.shape] >= TRIALS:
            self.probes[entry.shape] += 1
        elif entry.visited is None:
            self.tried[entry.shape] += 1

    def copy(self) -> "Shapes":
        return Shapes(self.tried.copy(), self.articles, self.parents, self.probes.copy())

    def allows(self, entry: Entry) -> bool:
        shape = entry.shape
        if entry.role in ("source", "listed") or shape in self.articles or shape in self.parents:
            return True
        return self.tried[shape] < TRIALS or self.probes[shape] < PROBES
