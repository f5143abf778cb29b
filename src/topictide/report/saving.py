"""Putting a file in reports/ without losing one that someone has edited or holds open."""

import hashlib
import logging
import os
from itertools import count
from pathlib import Path

from topictide.errors import TopictideError
from topictide.report.store import latest_path
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

# Other names tried for a file that a program holds open.
SPARE_NAMES = 9


def save(workspace: Workspace, name: str, content: bytes) -> Path:
    """Replace the file whole. Windows refuses while Excel has it open; then a numbered name is used."""
    path = workspace.reports_folder / name
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        for target in (path, *(path.with_stem(f"{path.stem}-{n + 2}") for n in range(SPARE_NAMES))):
            try:
                _keep_if_edited(workspace, target, content)
                partial.replace(target)
            except PermissionError:
                log.warning("Another program holds %s open", target)
                continue
            record = _digest_path(workspace, target)
            record.parent.mkdir(exist_ok=True)
            record.write_bytes(_digest(content))
            return target
    finally:
        partial.unlink(missing_ok=True)
    raise TopictideError(f"cannot replace {path}; close the programs that have it and its copies open")


def _keep_if_edited(workspace: Workspace, path: Path, content: bytes) -> None:
    """Rename the file, unless it is as we wrote it or holds the new content already."""
    if not path.is_file():
        return
    record, present = _digest_path(workspace, path), path.read_bytes()
    # A file with no record may be edited too. But every upgrade would leave a copy of the run's own page.
    is_ours = record.read_bytes() == _digest(present) if record.exists() else path == latest_path(workspace)
    if not is_ours and present != content:
        names = (path.with_stem(f"{path.stem}-edited-{n}") for n in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
        log.warning("%s may have been edited, so it is kept as %s", path.name, kept.name)


def _digest_path(workspace: Workspace, path: Path) -> Path:
    """Where the digest of a report is kept, as it was written. Neither it nor its name holds any words."""
    return workspace.private_folder / "report-digests" / _digest(path.name.encode()).hex()[:32]


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
