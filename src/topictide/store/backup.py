"""A copy of a workspace that is itself a workspace."""

import shutil
import tempfile
from pathlib import Path

from topictide.errors import InputError
from topictide.store.access import prepare_store, publish, require_store
from topictide.workspace import Workspace


def back_up(workspace: Workspace, target: Path) -> None:
    """Copy settings, store, key and reports. Prefect's history is left, as its server may be writing it."""
    require_store(workspace)
    if target.exists() and any(target.iterdir()):
        raise InputError(f"{target} is not empty; name a new folder")
    if target.resolve().is_relative_to(workspace.reports_folder.resolve()):
        raise InputError("a backup cannot go inside the reports that it copies")
    target.parent.mkdir(parents=True, exist_ok=True)
    with workspace.lock(), tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as scratch:
        prepare_store(workspace)
        publish(workspace)
        copy = Workspace(Path(scratch) / "workspace")
        copy.create()
        for path in (
            workspace.settings_path,
            workspace.store_path,
            workspace.published_path,
            workspace.key_path,
        ):
            if path.exists():
                shutil.copy2(path, copy.folder / path.relative_to(workspace.folder))
        if workspace.reports_folder.exists():
            shutil.copytree(workspace.reports_folder, copy.reports_folder)
        if target.exists():
            target.rmdir()
        copy.folder.rename(target)
