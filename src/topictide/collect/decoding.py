"""Bytes into text, whatever they are labelled.

Pages and data files have a detector each. resiliparse forgives the damaged bytes of real pages, but takes
UTF-8 that is mostly ASCII, such as English with an emoji, for a Windows code page. chardet is the reverse.
"""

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


def decode(data: bytes) -> str:
    """A page or a feed."""
    encoding = cast(str, detect_encoding(data, max_len=len(data)))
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
