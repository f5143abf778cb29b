"""The vocabulary, and each document's tokens."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from topictide.store.database import Row, Store, query
from topictide.text.packed import Packed
from topictide.text.tokens import Frequencies, Tokenised, Tokens

STAGE = "tokenise"
_LISTS = ("term_ids", "weights", "counts", "places")


def untokenised(store: Store, limit: int) -> list[int]:
    """The next revisions to tokenise, in order."""
    rows = store.arrow(query("tokens/waiting"), after=store.progress(STAGE), limit=limit)
    return rows["revision"].to_numpy().tolist()


def read_revisions(store: Store, revisions: ArrayLike) -> tuple[list[int], Packed]:
    """The ids and words of the documents with these revisions, in their order of revision."""
    rows = store.arrow(query("tokens/documents"), wanted=_wanted(revisions))
    if not np.all(np.diff(rows["revision"].to_numpy()) > 0):
        rows = rows.sort_by("revision")
    return rows["document_id"].to_numpy().tolist(), Packed(rows.drop_columns(["revision", "document_id"]))


def add_tokens(store: Store, document_ids: Sequence[int], revisions: Sequence[int], found: Tokenised) -> None:
    """Store tokens in place of any that the documents had."""
    remove_tokens(store, document_ids)
    tokens = found.tokens
    starts = pa.array(tokens.starts.astype(np.int32))
    values = (_add_terms(store, found)[tokens.term_ids], tokens.weights, tokens.counts, tokens.places)
    batch = pa.table(
        {
            "document_id": document_ids,
            "revision": revisions,
            "language": pa.array(found.languages, pa.string()),
        }
        | {name: pa.ListArray.from_arrays(starts, value) for name, value in zip(_LISTS, values, strict=True)}
    )
    store.execute("insert into internal.tokens by name from batch", batch=batch)


def _add_terms(store: Store, found: Tokenised) -> np.ndarray:
    """Count the batch into the vocabulary, and give each of its terms the stored id."""
    batch = pa.table(
        {
            "position": np.arange(len(found.kinds)),
            "term": found.vocabulary["term"],
            "word": found.vocabulary["word"],
            "kind": found.kinds,
            "document_count": found.frequencies().document_counts,
        }
    )
    known = store.arrow("select position, term_id from batch join internal.terms using (term)", batch=batch)
    term_ids = np.full(len(batch), -1, np.int32)
    term_ids[known["position"].to_numpy()] = known["term_id"].to_numpy()
    is_new = term_ids < 0
    first = store.value("select coalesce(max(term_id) + 1, 0) from internal.terms")
    term_ids[is_new] = first + np.arange(is_new.sum())
    batch = batch.drop_columns("position").append_column("term_id", [term_ids])
    store.execute(query("tokens/count_terms"), changes=batch.filter(~is_new))
    store.execute("insert into internal.terms by name from batch", batch=batch.filter(is_new))
    return term_ids


def remove_tokens(store: Store, document_ids: ArrayLike) -> None:
    wanted = _wanted(document_ids)
    changes = store.arrow(query("tokens/uncount"), wanted=wanted)
    if len(changes):
        store.execute(query("tokens/count_terms"), changes=changes)
    store.execute("delete from internal.tokens where document_id in (select id from wanted)", wanted=wanted)


def clear_tokens(store: Store) -> None:
    """Forget tokens and learned names, so that every document that has its text is tokenised again."""
    store.execute(query("tokens/clear"))
    store.advance(STAGE, 0)


def read_tokens(store: Store, document_ids: ArrayLike) -> Tokens:
    """A row for each id, in the order given. A document without tokens has an empty row."""
    wanted = _wanted(document_ids)
    found = store.arrow(query("tokens/read"), wanted=wanted)
    sizes = np.append(pc.list_value_length(found["term_ids"]).to_numpy(), 0)
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int64)
    lists = (pc.list_flatten(found[name]).to_numpy() for name in _LISTS)
    rows = pc.index_in(wanted["id"], found["document_id"].combine_chunks()).fill_null(len(found))
    return Tokens(starts, *lists).take(rows.to_numpy())


def read_frequencies(store: Store) -> Frequencies:
    terms = store.arrow("select term_id, document_count, kind from internal.terms")
    term_ids = terms["term_id"].to_numpy()
    counts, kinds = np.zeros(len(terms), np.int32), np.zeros(len(terms), np.uint8)
    counts[term_ids], kinds[term_ids] = terms["document_count"].to_numpy(), terms["kind"].to_numpy()
    return Frequencies(store.value("select count(*) from internal.tokens"), counts, kinds)


def read_terms(store: Store, term_ids: ArrayLike) -> dict[int, Row]:
    """The term, word, kind and document_count of each id."""
    rows = store.rows(
        "select term_id, term, word, kind, document_count from internal.terms"
        " where term_id in (select id from wanted)",
        wanted=_wanted(term_ids),
    )
    return {row["term_id"]: row for row in rows}


def find_terms(store: Store, terms: Sequence[str]) -> dict[str, int]:
    """The ids of those terms that are in the vocabulary."""
    rows = store.rows(
        "select term, term_id from internal.terms where term in (select term from wanted)",
        wanted=pa.table({"term": pa.array(terms, pa.string())}),
    )
    return {row["term"]: row["term_id"] for row in rows}


def read_names(store: Store) -> tuple[str, ...]:
    return tuple(store.value("select list(name order by name) from internal.names") or ())


def add_names(store: Store, names: Sequence[str]) -> None:
    store.execute(
        "insert into internal.names select name from learned except select name from internal.names",
        learned=pa.table({"name": pa.array(names, pa.string())}),
    )


def _wanted(ids: ArrayLike) -> pa.Table:
    return pa.table({"id": np.asarray(ids, np.int64)})
