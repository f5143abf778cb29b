"""Documents that hold a phrase, however it was segmented."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from topictide.store.database import Store
from topictide.text.phrases import phrase_pattern, sure_character


def documents_containing(store: Store, phrases: Sequence[str]) -> list[NDArray[np.int64]]:
    """For each phrase, the ids of the documents with it in their title or text. All take one pass."""
    if not phrases:
        return []
    tests: list[str] = []
    values: dict[str, str] = {}
    for n, phrase in enumerate(phrases):
        # Looking for one character first is three times as fast as the pattern alone.
        tests.append(
            f"case when regexp_matches(title, $pattern{n}) then true"
            f" when contains(text, $sure{n}) then regexp_matches(text, $pattern{n}) else false end"
        )
        values |= {f"pattern{n}": phrase_pattern(phrase), f"sure{n}": sure_character(phrase)}
    found = store.arrow(f"select document_id, {', '.join(tests)} from internal.documents", **values)
    ids, *flags = (column.to_numpy() for column in found.columns)
    return [ids[holds] for holds in flags]
