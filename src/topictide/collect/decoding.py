"""Bytes into text, whatever they are labelled.

Pages and data files have a detector each. resiliparse forgives the damaged bytes of real pages. chardet
knows UTF-16 without its mark, and can be held to the encodings in which offices save files.
"""

import re
from typing import cast

import chardet
from resiliparse.parse.encoding import bytes_to_str, detect_encoding

FILE_ENCODINGS = (
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "utf-32",
    "gb18030",
    "big5",
    "cp1252",
)
# Lower lets a wrong guess through; higher refuses files that have only a word or two beyond ASCII.
LEAST_CONFIDENCE = 0.02
# The detector wants six characters beyond ASCII before it trusts UTF-8, so it is shown the first ones again.
TELLING_RUN = re.compile(rb"[\x80-\xff](?<![\x80-\xff]{2})[\x80-\xff]{0,47}+[\0-\x7f]{1,8}")
REPEATS = 6


def decode(data: bytes) -> str:
    """A page or a feed."""
    run = TELLING_RUN.search(data)
    sample = run[0] * REPEATS + data if run else data
    encoding = cast(str, detect_encoding(sample, max_len=len(sample)))
    return bytes_to_str(data, encoding, errors="replace", fallback_encodings=())


def file_encoding(sample: bytes) -> str | None:
    """A data file's encoding, or None if it is in doubt. Bytes that fit no encoding are damaged UTF-8."""
    found = chardet.detect(
        sample,
        max_bytes=len(sample) or 1,
        include_encodings=FILE_ENCODINGS,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return found["encoding"] if found["confidence"] >= LEAST_CONFIDENCE else None
