"""What a step is given, and what it gives back."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from topictide.settings.sources import Source
from topictide.store.database import Store
from topictide.workers import Spread, spread_locally
from topictide.workspace import Workspace

if TYPE_CHECKING:
    from topictide.report.model import Report


@dataclass(frozen=True)
class Run:
    workspace: Workspace
    run_id: int
    sources: tuple[Source, ...]
    spread: Spread = spread_locally


@dataclass
class Outcome:
    """What a step did. Outcomes add up to the run's."""

    counts: Counter[str] = field(default_factory=Counter)
    paths: list[Path] = field(default_factory=list)
    # Sources that gave nothing, each with its error. They do not stop the others.
    failures: dict[str, Exception] = field(default_factory=dict)
    # The latest report, if it was built, so that showing it does not build it again.
    report: "Report | None" = field(default=None, repr=False)

    def add(self, other: "Outcome") -> None:
        self.counts.update(other.counts)
        self.paths += other.paths
        self.failures |= other.failures
        self.report = other.report or self.report


@dataclass(frozen=True)
class Step:
    """A stage of a run. A `function` given as "module:name" is imported only when the step is due."""

    name: str
    function: str | Callable[..., Outcome]
    is_due: Callable[[Store, Run], bool]
    uses_network: bool = False
    # It runs first, without the writer's lock. Its function takes only the run, and opens the store itself.
    is_fetch: bool = False

    def load(self) -> Callable[..., Outcome]:
        return resolve_name(self.function) if isinstance(self.function, str) else self.function

    def work(self, store: Store, run: Run) -> Outcome:
        return self.load()(store, run) if self.is_due(store, run) else Outcome()
