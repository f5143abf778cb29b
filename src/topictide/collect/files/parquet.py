"""Parquet files, a batch at a time."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from topictide.collect.files import limits
from topictide.collect.files.json_rows import flattened
from topictide.collect.files.tables import NamedRow, Table, keyed_table
from topictide.errors import InputError

# More is quicker, and lets a file of huge cells take more memory before it is refused.
BATCH_ROWS = 100


def read_parquet(path: Path) -> Table:
    return keyed_table("row", _rows(path))


def _rows(path: Path) -> Iterator[NamedRow]:
    try:
        with pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
            _check_size(
                path, sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
            )
            names = [column.name for column in file.schema_arrow if not _is_vector(column.type)]
            batches = _counted(path, file.iter_batches(BATCH_ROWS, columns=names))
            rows = (row for batch in batches for row in _plain(batch))
            yield from enumerate(map(flattened, rows), 1)
    except (pa.ArrowException, ValueError, OverflowError) as error:
        raise InputError(f"is not a readable Parquet file ({str(error).splitlines()[0]})") from error


def _check_size(path: Path, size: int) -> None:
    if size > (limit := limits.most_unpacked(path.stat().st_size)):
        raise InputError(f"unpacks to over {limit // limits.MB:,} MB; save it as JSON Lines if it is real")


def _counted(path: Path, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """The size that a file states counts a repeated value only once."""
    size = 0
    for batch in batches:
        _check_size(path, size := size + batch.nbytes)
        yield batch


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
