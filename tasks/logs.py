"""The library's log lines, in the Prefect UI."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from prefect import get_run_logger


class RunLog(logging.Handler):
    """Holds its run's logger, because Prefect cannot tell which run a step's other threads belong to."""

    def __init__(self) -> None:
        super().__init__()
        self.run_logger = get_run_logger()

    def emit(self, record: logging.LogRecord) -> None:
        self.run_logger.log(record.levelno, "%s", record.getMessage())


@contextmanager
def logs_in_ui() -> Iterator[None]:
    """Send the lines to the present run. Inside a task, they go to the task instead of its flow."""
    library = logging.getLogger("topictide")
    before = library.handlers
    library.handlers = [*(handler for handler in before if not isinstance(handler, RunLog)), RunLog()]
    try:
        yield
    finally:
        library.handlers = before
