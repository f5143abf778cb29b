"""Themes beside the papers' methods, on headlines labelled by section and on citizens' messages."""

import gzip
import json
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score
from timing import topictide

from topictide.describe.themes import MOST_THEMES, find_themes
from topictide.methods.catalogue import build_method
from topictide.methods.method import Corpus
from topictide.store.access import reading
from topictide.store.database import Store
from topictide.text.store import read_frequencies, read_tokens
from topictide.workspace import Workspace

METHODS = ("themes", "k-means", "association-fcm")
# Kinds of problem. Messages whose titles hold one of these words should mostly share a theme.
WORDS = "麻将 油烟 公交 地铁 公积金 幼儿园 工资 电梯 拆迁 路灯 房产证 停水 垃圾 医保 诈骗".split()  # noqa: SIM905


def cluster(store: Store, ids: list[int], method: str, count: int) -> tuple[list[int], float]:
    """A label for each document, or -1, and the CPU seconds that it took."""
    began = time.process_time()
    if method == "themes":
        themes = find_themes(store, ids, count)
        found = {key: number for number, theme in enumerate(themes) for key in theme.document_ids}
        labels = [found.get(key, -1) for key in ids]
    else:
        corpus = Corpus(read_tokens(store, ids), read_frequencies(store), np.zeros(len(ids)))
        labels = build_method(method, count).cluster(corpus).topics.tolist()
    return labels, time.process_time() - began


def measure(shared: Path, scratch: Path) -> None:
    headlines = shared / "streams" / "bo-headlines.jsonl.gz"
    with gzip.open(headlines) as lines:
        sections = {row["id"]: row["label"] for row in map(json.loads, lines)}
    topictide(scratch / "headlines", "run", "--direct", headlines)
    with reading(Workspace(scratch / "headlines")) as store:
        rows = dict(store.tuples("select document_id, external_id from documents order by document_id"))
        for method in METHODS:
            for count in (12, MOST_THEMES):
                labels, seconds = cluster(store, list(rows), method, count)
                score = normalized_mutual_info_score([sections[key] for key in rows.values()], labels)
                print(f"headlines, {method}, {count} groups: NMI {score:.3f}, {seconds:.1f} CPU s")

    topictide(scratch / "messages", "run", "--direct", shared / "messages" / "附件3.xlsx")
    with reading(Workspace(scratch / "messages")) as store:
        rows = dict(store.tuples("select document_id, title from documents order by document_id"))
        for method in METHODS:
            labels, seconds = cluster(store, list(rows), method, MOST_THEMES)
            shares = []
            for word in WORDS:
                own = [label for label, title in zip(labels, rows.values(), strict=True) if word in title]
                shares.append(max(Counter(label for label in own if label >= 0).values()) / len(own))
            largest = max(Counter(label for label in labels if label >= 0).values()) / len(labels)
            print(
                f"messages, {method}: {np.mean(shares):.0%} together ({WORDS[0]} {shares[0]:.0%}),"
                f" largest group {largest:.0%}, {seconds:.1f} CPU s"
            )
