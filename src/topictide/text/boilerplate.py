"""What a source repeats on its pages: its name in titles, fixed keywords, headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from topictide.documents import Document

# A piece is boilerplate in this share of a source's documents. Lower begins to take a big story's background.
LEAST_SHARE = 0.3
LEAST_DOCUMENTS = 4
# Documents of one source that are enough to judge by, and characters at each end of them.
SAMPLE, EDGE = 40, 600
_TITLE_PIECES = re.compile(r"\s[-–—:]+\s|[|｜_【】\[\]]|(?<=[^\x00-\x7f])[-–—：]+")
_SENTENCES = re.compile(r"(?<=[。！？\n།])|(?<=[.!?] )")

Boilerplate = dict[str | None, frozenset[tuple[str, str]]]


def find_boilerplate(documents: Sequence[Document]) -> Boilerplate:
    """For each source, its repeated pieces as (field, text)."""
    by_source: defaultdict[str | None, dict[str, Document]] = defaultdict(dict)
    for document in documents:
        by_source[document.source][document.text or document.title] = document  # Copies count once.
    found = {}
    for source, distinct in by_source.items():
        sample = list(distinct.values())[:: max(1, len(distinct) // SAMPLE)]
        counts = Counter(piece for document in sample for piece in _pieces(document))
        least = max(LEAST_DOCUMENTS, LEAST_SHARE * len(sample))
        if repeated := frozenset(piece for piece, count in counts.items() if count >= least and piece[1]):
            found[source] = repeated
    return found


def strip_boilerplate(document: Document, boilerplate: Boilerplate) -> Document:
    repeated = boilerplate.get(document.source)
    if not repeated:
        return document
    title = [
        piece for piece in _TITLE_PIECES.split(document.title) if ("title", piece.strip()) not in repeated
    ]
    text = [piece for piece in _SENTENCES.split(document.text) if ("text", piece.strip()) not in repeated]
    # Near-copies repeat nearly everything, and must keep their words to find each other.
    is_emptied = not any(map(str.strip, text))
    return replace(
        document,
        title=" | ".join(title) if any(title) or document.text else document.title,
        text=document.text if is_emptied else "".join(text),
        keywords=tuple(word for word in document.keywords if ("keywords", word) not in repeated),
        description="" if ("description", document.description) in repeated else document.description,
    )


def _pieces(document: Document) -> set[tuple[str, str]]:
    edges = _SENTENCES.split(document.text[:EDGE]) + _SENTENCES.split(document.text[-EDGE:])
    return {
        *(("title", piece.strip()) for piece in _TITLE_PIECES.split(document.title)),
        *(("text", piece.strip()) for piece in edges),
        *(("keywords", word) for word in document.keywords),
        ("description", document.description),
    }
