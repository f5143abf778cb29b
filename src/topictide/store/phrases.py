"""Documents that hold a phrase, however it was segmented."""

import numpy as np
from numpy.typing import NDArray

from topictide.store.database import Store
from topictide.text.phrases import phrase_pattern


def documents_containing(store: Store, phrase: str, after_revision: int = 0) -> NDArray[np.int64]:
    """The ids, in order, of documents past a revision with the phrase in their title or text."""
    ids = store.value(
        """
        select list(document_id order by document_id)
        from internal.documents
        where revision > $after and (regexp_matches(title, $pattern) or regexp_matches(text, $pattern))
        """,
        after=after_revision,
        pattern=phrase_pattern(phrase),
    )
    return np.array(ids or [], np.int64)
