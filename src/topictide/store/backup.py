"""A copy of a workspace that is itself a workspace."""

import shutil
import tempfile
from pathlib import Path

from topictide.errors import InputError
from topictide.orchestration.server import prefect_folder
from topictide.store.access import prepare_store, publish, require_store
from topictide.workspace import Workspace


def back_up(workspace: Workspace, target: Path) -> None:
    """Copy all but the lock and Prefect's history, which its server may be writing."""
    require_store(workspace)
    if target.exists() and any(target.iterdir()):
        raise InputError(f"{target} is not empty; name a new folder")
    if target.resolve().is_relative_to(workspace.folder.resolve()):
        raise InputError("a backup cannot go inside the workspace that it copies")
    target.parent.mkdir(parents=True, exist_ok=True)
    left = (prefect_folder(workspace), workspace.lock_path)
    with workspace.lock(), tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        prepare_store(workspace)
        publish(workspace)
        copy = shutil.copytree(
            workspace.folder,
            Path(scratch, "workspace"),
            ignore=lambda folder, names: [name for name in names if Path(folder, name) in left],
        )
        if target.exists():
            target.rmdir()
        copy.rename(target)
