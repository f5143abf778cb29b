"""The sources that were typed into the UI."""

from collections.abc import Sequence
from pathlib import Path

from topictide.pipeline import configured_sources
from topictide.settings.sources import Source
from topictide.workspace import Workspace


def chosen_sources(workspace: Workspace, choices: Sequence[str]) -> list[Source]:
    """A configured source keeps its settings; a path starts from the workspace."""
    configured = {
        key: source
        for written, source in zip(workspace.settings.sources, configured_sources(workspace), strict=True)
        for key in (written.location, written.name, source.is_web and source.site_name)
    }
    return [
        configured.get(choice)
        or Source(choice if Source(choice).is_web else str(workspace.folder / Path(choice).expanduser()))
        for choice in map(str.strip, choices)
        if choice
    ]
