"""Documents on their way to another process, which alone spends the time to make strings of them."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa

from topictide.documents import Document


@dataclass(frozen=True)
class Packed:
    # Title, text, keywords, description and source.
    table: pa.Table

    def __iter__(self) -> Iterator[Document]:
        columns = (column.to_pylist() for column in self.table.columns)
        for title, text, keywords, description, source in zip(*columns, strict=True):
            yield Document(title, text, tuple(keywords), description, source=source)
