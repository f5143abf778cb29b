"""The step that imports files and folders."""

import logging
from contextlib import closing

from topictide.errors import InputError
from topictide.step import Outcome, Run
from topictide.store.database import Store

log = logging.getLogger(__name__)


def import_files(store: Store, run: Run) -> Outcome:
    outcome = Outcome()
    for source in run.sources:
        if source.is_web:
            continue
        from topictide.collect.files.file_import import FileImport
        from topictide.collect.isolation import Parsers

        try:
            with closing(Parsers()) as parsers:
                FileImport(store, run, source, outcome.counts, parsers).take_all()
        except InputError as error:
            outcome.failures[source.location] = error
            if len(run.sources) > 1:  # Alone, it is the run's own error.
                log.warning("%s", error)
    return outcome
