"""topictide from Python: `Discovery` in memory, or `open_workspace` for topics that last."""

from topictide.api.discovery import Discovery
from topictide.api.results import Topic
from topictide.api.stored import StoredDiscovery, open_workspace
from topictide.documents import Document
from topictide.errors import InputError

__all__ = ["Discovery", "Document", "InputError", "StoredDiscovery", "Topic", "open_workspace"]
