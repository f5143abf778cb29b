"""A place for compiled code when the package's own folder is read-only."""

import atexit
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    """A folder that only this user can write to, since what is read from it is run.

    It is in the user's cache, or else among the temporary files, or else it lasts only for this process.
    """
    user = os.getuid() if hasattr(os, "getuid") else 0
    own = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.cache"
    for parent, name in ((own, "topictide"), (tempfile.gettempdir(), f"topictide-{user}")):
        with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home.
            folder = Path(parent).expanduser() / name
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not folder.is_symlink() and folder.stat().st_uid == user and os.access(folder, os.W_OK):
                return folder
    passing = tempfile.mkdtemp(prefix="topictide-")
    atexit.register(shutil.rmtree, passing, ignore_errors=True)
    return Path(passing)
