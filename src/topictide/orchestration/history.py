"""Erasing documents' words from Prefect's database, whether or not its server is running.

Prefect's API cannot do this: deleting a row leaves its bytes in SQLite's free pages and write-ahead log.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress

from topictide.errors import TopictideError
from topictide.orchestration.host import LOG_NAME
from topictide.orchestration.server import prefect_folder
from topictide.workspace import Workspace

# How long a running server may keep the database busy.
BUSY_SECONDS = 60
# Artifacts all go, since their images cannot be searched. Events repeat what the other tables say.
ERASURE = """
    delete from artifact_collection;
    delete from artifact;
    delete from event_resources;
    delete from events;
    delete from log where shows_trace(message);
    update flow_run_state set message = null where shows_trace(message);
    update task_run_state set message = null where shows_trace(message);
    update flow_run set name = 'Run', parameters = '{}'
    where start_time is not null and shows_trace(json_extract(parameters, '$.sources'));
"""


def erase_history(workspace: Workspace, shows_trace: Callable[[str], bool]) -> None:
    """Delete all artifacts, and the logs and messages that show a trace. Runs and their states stay."""
    folder = prefect_folder(workspace)
    with suppress(FileNotFoundError), (folder / LOG_NAME).open("r+b") as log:
        log.truncate()
    if not (folder / "migrated").exists() or not (folder / "prefect.db").exists():
        return
    try:
        with closing(sqlite3.connect(folder / "prefect.db", BUSY_SECONDS, isolation_level=None)) as database:
            database.create_function("shows_trace", 1, lambda text: bool(text) and shows_trace(text))
            database.executescript(f"begin immediate; {ERASURE} commit; vacuum;")
            if database.execute("pragma wal_checkpoint(truncate)").fetchone()[0]:
                raise sqlite3.OperationalError("the database is busy")
    except sqlite3.Error as error:
        raise TopictideError(
            f"cannot erase Prefect's history ({error}); try again, or stop `serve` and delete {folder}"
        ) from error
