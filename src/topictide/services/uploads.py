"""Files that were sent to the workspace and wait to be imported.

Each is known by a random key, so no caller names a path. A file may hold authors' names, which the store
does not, so it is deleted once it is imported or abandoned.
"""

import os
import re
import secrets
import shutil
import time
from pathlib import Path
from typing import BinaryIO

from topictide.errors import InputError
from topictide.workspace import Workspace

KEY = re.compile("[0-9a-f]{32}")
# What some file system refuses in a name.
UNFIT = re.compile(r'[\x00-\x1f<>:"|?*\ud800-\udfff]')
LONGEST_NAME = 60
ABANDONED_SECONDS = 24 * 3600


def save_upload(workspace: Workspace, name: str, content: BinaryIO, saved_at: float | None = None) -> str:
    """Keep a file, and give its key. Times in it such as "yesterday" will count from `saved_at`."""
    remove_abandoned(workspace)
    key = secrets.token_hex(16)
    workspace.uploads_folder.mkdir(mode=0o700, exist_ok=True)
    (folder := workspace.uploads_folder / key).mkdir()
    last_part = re.split(r"[/\\]", name)[-1]
    path = folder / (UNFIT.sub("_", last_part)[-LONGEST_NAME:].strip(". ") or "upload")
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)
    if saved_at and 0 < saved_at < time.time():
        os.utime(path, (saved_at, saved_at))
    return key


def find_upload(workspace: Workspace, key: str) -> Path:
    if KEY.fullmatch(key):
        for path in (workspace.uploads_folder / key).glob("*"):
            return path
    raise InputError("that upload is gone; add the file again")


def remove_upload(path: Path) -> None:
    shutil.rmtree(path.parent, ignore_errors=True)


def remove_abandoned(workspace: Workspace) -> None:
    for folder in workspace.uploads_folder.glob("*"):
        if KEY.fullmatch(folder.name) and folder.stat().st_mtime < time.time() - ABANDONED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
