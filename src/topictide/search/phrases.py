"""Documents that hold a phrase, however it was segmented."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from topictide.store.database import Store
from topictide.text.phrases import phrase_pattern, telling_characters


def documents_containing(
    store: Store, phrase: str, among: NDArray[np.int64] | None = None
) -> NDArray[np.int64]:
    """The ids of the documents, of all or of those given, with the phrase in their title or text."""
    if among is None:
        among = store.arrow("select document_id from internal.documents")["document_id"].to_numpy()
    # Looking for one character first is twice as fast as the pattern alone.
    forms = {f"form{n}": form for n, form in enumerate(telling_characters(phrase))}
    may_hold = " or ".join(f"contains(text, ${name})" for name in forms)
    found = store.arrow(
        "select document_id, case when regexp_matches(title, $pattern) then true"
        f" when {may_hold} then regexp_matches(text, $pattern) else false end as holds"
        " from internal.documents semi join among using (document_id)",
        among=pa.table({"document_id": among}),
        pattern=phrase_pattern(phrase),
        **forms,
    )
    return found["document_id"].to_numpy()[found["holds"].to_numpy()]
