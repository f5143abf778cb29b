"""A year of news made from a few weeks of it.

The stream is replayed in cycles. In each, every word that under 2% of its articles use trades places
with another of about the same frequency, and one in ten of those becomes a name never seen before.
An event's articles stay alike within a cycle and share only common words with other cycles, so no
replay is a reprint, topics keep being born and the vocabulary keeps growing.
"""

import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path

import numpy as np
import rjieba

DOCUMENTS = 500_000
START = datetime(2024, 1, 1)
BAND = 200


def read_rows(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def write_rows(path: Path, rows: Iterable[dict]) -> Path:
    with path.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def year(stream: Path) -> Iterator[dict]:
    """Rows without end, at the pace of DOCUMENTS a year."""
    index: dict[str, int] = {}
    articles = [
        np.array([index.setdefault(word, len(index)) for word in rjieba.cut(row["text"])], np.int32)
        for row in read_rows(stream)
    ]
    words = np.array(list(index), object)
    uses = Counter(word for article in articles for word in set(article.tolist()))
    rare = np.array(
        [word for word, n in uses.most_common() if n < 0.02 * len(articles) and len(words[word]) > 1]
    )
    characters = sorted({word[-1] for word in words[rare[:5_000]] if not word.isascii()})
    chance, numbers = np.random.default_rng(0), count()
    while True:
        spelled = words.copy()
        spelled[rare] = words[rare[np.argsort(np.arange(len(rare)) // BAND + chance.random(len(rare)))]]
        renamed = rare[chance.random(len(rare)) < 0.1]
        spelled[renamed] = ["".join(name) for name in chance.choice(characters, (len(renamed), 3))]
        for article, number in zip(articles, numbers, strict=False):
            yield {
                "id": str(number),
                "text": "".join(spelled[article].tolist()),
                "published": (START + timedelta(days=365 * number / DOCUMENTS)).isoformat(timespec="seconds"),
                "source": f"outlet {number % 37}",
            }
