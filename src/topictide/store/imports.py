"""The files that have been read, so that a watched folder costs only its new ones."""

from collections.abc import Sequence
from typing import NamedTuple

from topictide.store.database import Store


class Import(NamedTuple):
    digest: str
    origin: str
    document_count: int


def read_imports(store: Store) -> dict[str, int]:
    """How many documents each digest held."""
    rows = store.rows("select digest, document_count from internal.imports")
    return {row["digest"]: row["document_count"] for row in rows}


def add_imports(store: Store, imports: Sequence[Import], *, run_id: int) -> None:
    if imports:
        digests, origins, counts = map(list, zip(*imports, strict=True))
        store.execute(
            "insert into internal.imports "
            "select unnest($digests), unnest($origins), $run_id, unnest($counts)",
            digests=digests,
            origins=origins,
            run_id=run_id,
            counts=counts,
        )
