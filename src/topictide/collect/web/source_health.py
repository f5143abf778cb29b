"""The health of web sources."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from topictide.store.database import Row, Store

if TYPE_CHECKING:
    from topictide.collect.web.health import Health


def list_sources(store: Store) -> list[Row]:
    return store.rows("from sources order by state = 'ok', source, location")


def read_health(store: Store) -> dict[str, Row]:
    return {row["location"]: row for row in store.rows("from internal.sources")}


def write_health(store: Store, sources: Sequence["Health"]) -> None:
    import pyarrow as pa  # Listing the sources does without it.

    batch = pa.Table.from_pylist([asdict(health) for health in sources])
    store.execute("delete from internal.sources where location in (select location from batch)", batch=batch)
    store.execute("insert into internal.sources by name from batch", batch=batch)


def delete_sites(store: Store, locations: Sequence[str]) -> None:
    """Their health and frontier. Their documents stay."""
    for table in ("sources", "frontier"):
        store.execute(f"delete from internal.{table} where list_contains($gone, location)", gone=locations)


def rename_source(store: Store, old: str, new: str) -> None:
    for table in ("sources", "frontier"):
        store.execute(f"update internal.{table} set location = $new where location = $old", old=old, new=new)
