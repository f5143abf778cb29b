"""The kinds of source. A new kind is a folder beside web/ and files/, and an entry in SOURCE_KINDS."""

from dataclasses import dataclass

from topictide import due
from topictide.step import Step


@dataclass(frozen=True)
class SourceKind:
    """How a kind of source is collected.

    Each step takes its own sources from `run.sources`, and names those that gave nothing in
    `Outcome.failures`.
    """

    # Adds the documents. It holds the writer's lock, which the run keeps until they have topics.
    store: Step
    # For a slow source: gathers what `store` will add, while others can still write.
    fetch: Step | None = None


SOURCE_KINDS = (
    SourceKind(Step("import files", "topictide.collect.files.step:import_files", due.files)),
    SourceKind(
        fetch=Step(
            "crawl sites",
            "topictide.collect.web.step:crawl_sites",
            due.sites,
            uses_network=True,
            is_fetch=True,
        ),
        store=Step("store pages", "topictide.collect.web.step:store_pages", due.pages),
    ),
)
