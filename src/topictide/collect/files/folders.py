"""Listing the files of a folder that are ready to be read, and recognising those read before."""

import logging
import os
import time
from collections.abc import Iterator
from pathlib import Path

import xxhash

from topictide.collect.files.opening import BLOCK

log = logging.getLogger(__name__)

HIDDEN_STARTS = (".", "~", "__MACOSX", "$RECYCLE.BIN")
IGNORED_ENDS = ("~", ".tmp", ".part", ".partial", ".crdownload", ".download", "thumbs.db", "desktop.ini")
# Seconds for which a file must have stood still. Longer is safer against slow writers, and delays a run.
QUIET_TIME = 1.0


def list_files(folder: Path, workspace: Path) -> list[Path]:
    """Oldest first, so that the newest export has the last word. A workspace's own files are left out."""
    found = []
    own = {workspace.resolve() / name for name in ("private", "reports", "topics.duckdb", "topictide.toml")}
    for parent, folders, names in os.walk(folder, onerror=lambda error: log.warning("%s", error)):
        here, real = Path(parent), Path(parent).resolve()
        # A browser saves the pictures and frames of `story.html` in `story_files`.
        assets = {f"{Path(name).stem}_files" for name in names if name.endswith((".html", ".htm"))}
        folders[:] = [
            name for name in folders if _is_shown(name) and name not in assets and real / name not in own
        ]
        found += [here / name for name in names if _is_shown(name) and real / name not in own]
    return [path for _, path in sorted(_with_times(found))]


def _is_shown(name: str) -> bool:
    return not name.startswith(HIDDEN_STARTS) and not name.lower().endswith(IGNORED_ENDS)


def _with_times(paths: list[Path]) -> Iterator[tuple[int, Path]]:
    for path in paths:
        if (state := _state(path)) and path.is_file():
            yield state[0] // 10**9, path


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def finished_files(paths: list[Path]) -> list[Path]:
    """Leave files that are still being written to the next run."""
    states = {path: state for path in paths if (state := _state(path))}
    ages = (time.time() - modified / 1e9 for modified, _ in states.values())
    time.sleep(max((QUIET_TIME - age for age in ages if abs(age) < QUIET_TIME), default=0))
    finished = {path: None for path, state in states.items() if _state(path) == state}
    for path in states.keys() - finished.keys():
        log.info("%s is still being written; the next run will read it", path.name)
    return list(finished)


def digest(path: Path, options: str) -> str:
    """Equal for equal bytes read with equal options, under any name."""
    hashed = xxhash.xxh3_128(options.encode())
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            hashed.update(block)
    return hashed.hexdigest()
