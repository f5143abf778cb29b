"""The step that imports files and folders."""

import gzip
import json
from pathlib import Path

from topictide.documents import Document
from topictide.steps.run import Outcome, Run
from topictide.store.database import Store


def import_files(store: Store, run: Run) -> Outcome:
    from topictide.collect.times import parse_time
    from topictide.store.documents import add_entries
    from topictide.store.identity import FileEntries

    outcome = Outcome()
    for path in [Path(source.location) for source in run.sources if not source.is_web]:
        identities, entries = FileEntries(path.name, run.workspace.sender_key()), []
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
            for row in map(json.loads, lines):
                document = Document(row.get("title") or "", row.get("text") or "", source=row.get("source"))
                document.external_id = str(row["id"]) if "id" in row else None
                if stated := parse_time(row.get("published")):
                    document.published_at = stated.in_zone(run.workspace.settings.zone)
                    document.has_time = stated.has_time
                entries.append(identities.entry(document))
        with store.transaction():
            outcome.counts += add_entries(store, entries, run_id=run.run_id)
    return outcome
