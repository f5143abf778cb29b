"""Showing the library's progress on a terminal, in a command and in the runs that `serve` starts."""

import logging
import re

# Control characters, and the ones that reorder a line.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """One line that cannot move the cursor or recolour the screen."""
    return CONTROLS.sub(" ", text)


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("Warning: " if record.levelno >= logging.WARNING else "") + printable(record.getMessage())


def log_to_terminal() -> None:
    logger = logging.getLogger("topictide")
    if not logger.handlers:
        handler = logging.StreamHandler()
        handler.setFormatter(PlainFormatter())
        logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
