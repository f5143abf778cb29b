"""Parquet files, a batch at a time."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from topictide.collect.files import limits
from topictide.collect.files.json_rows import flattened
from topictide.collect.files.tables import NamedRow, Table, keyed_table
from topictide.errors import InputError

BATCH_ROWS = 1000


def read_parquet(path: Path) -> Table:
    return keyed_table("row", _rows(path))


def _rows(path: Path) -> Iterator[NamedRow]:
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            limit = limits.most_unpacked(path.stat().st_size)
            if sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)) > limit:
                raise InputError(
                    f"unpacks to over {limit // limits.MB:,} MB; save it uncompressed if it is real"
                )
            names = [column.name for column in file.schema_arrow if not _is_vector(column.type)]
            rows = (row for batch in file.iter_batches(BATCH_ROWS, columns=names) for row in _plain(batch))
            yield from enumerate(map(flattened, rows), 1)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise InputError(f"is not a readable Parquet file ({str(error).splitlines()[0]})") from error


def _is_vector(kind: pa.DataType) -> bool:
    """Embeddings outweigh the text beside them, and no field is one."""
    return hasattr(kind, "value_field") and pa.types.is_floating(kind.value_type)


def _plain(batch: pa.RecordBatch) -> list[dict]:
    """As Python values, whose times have no nanoseconds."""
    for index, column in enumerate(batch.schema):
        if pa.types.is_timestamp(column.type):
            times = batch.column(index).cast(pa.timestamp("us", column.type.tz), safe=False)
            batch = batch.set_column(index, column.name, times)
    return batch.to_pylist()
