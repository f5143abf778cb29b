"""Numbering millions of words, with no look-up in Python for each."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

# No word holds it.
END = "\0"
# Python keeps Chinese text in this form, so encoding is only a copy.
_ENCODING = "utf-16-le"


def number_words(fields: Iterable[list[str]]) -> tuple[list[str], NDArray[np.int32], NDArray[np.int64]]:
    """The distinct words by first appearance, each occurrence's number among them, and each field's size."""
    data, sizes = bytearray(), []
    for words in fields:
        sizes.append(len(words))
        if words:
            data += (END.join(words) + END).encode(_ENCODING)
    bounds = 2 * np.append(0, np.flatnonzero(np.frombuffer(data, np.uint16) == 0) + 1).astype(np.int64)
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(data)]
    numbered = pc.dictionary_encode(pa.Array.from_buffers(pa.large_binary(), len(bounds) - 1, buffers))
    distinct = b"".join(numbered.dictionary.to_pylist()).decode(_ENCODING).split(END)[:-1]
    return distinct, numbered.indices.to_numpy(), np.array(sizes, np.int64)
