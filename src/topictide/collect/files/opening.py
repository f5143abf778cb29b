"""A file as bytes or as text, unpacked if it is gzipped."""

import gzip
import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from topictide.collect.decoding import encoding_of
from topictide.collect.files import limits
from topictide.errors import InputError

BLOCK = 1 << 18
# Blocks that are not all ASCII, from which the encoding of the whole file is told.
TELLING_BLOCKS = 4


class _Unpacked(gzip.GzipFile):
    """A gzip file that stops at the limit."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "rb")
        self.limit = limits.most_unpacked(path.stat().st_size)

    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > self.limit:
            raise InputError(f"unpacks to over {self.limit // limits.MB:,} MB; unpack it first if it is real")
        return super().read(size)


def open_bytes(path: Path) -> io.BufferedIOBase:
    with path.open("rb") as file:
        is_gzip = file.read(2) == b"\x1f\x8b"
    return io.BufferedReader(_Unpacked(path), BLOCK) if is_gzip else path.open("rb")


def open_text(path: Path) -> TextIO:
    """The text, with every kind of line ending read as a line feed."""
    with open_bytes(path) as file:
        blocks = iter(lambda: file.read(BLOCK), b"")
        sample = b"".join(islice((block for block in blocks if not block.isascii()), TELLING_BLOCKS))
    return io.TextIOWrapper(open_bytes(path), encoding_of(sample), errors="replace")


def read_text(path: Path, most: int) -> str:
    """Up to `most` characters from the start."""
    with open_text(path) as file:
        return file.read(most).lstrip("\ufeff")


def read_lines(path: Path) -> Iterator[str]:
    with open_text(path) as file:
        while line := file.readline(limits.LONGEST_LINE):
            if len(line) == limits.LONGEST_LINE:
                raise InputError(f"has a line of over {limits.LONGEST_LINE:,} characters")
            yield line.lstrip("\ufeff")  # On any line, since files get joined.
