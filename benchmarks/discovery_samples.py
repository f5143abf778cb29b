"""Labelled collections for fitting and checking discovery, tokenised as a run would."""

import gzip
import json
import re
import tomllib
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook
from scipy.sparse.csgraph import connected_components

from topictide.discover.labels import fellows, renumber
from topictide.documents import Document
from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import entry_rows, only, vectorise
from topictide.text.recipe import Recipe
from topictide.text.tokens import Frequencies, Tokens

UNLABELLED = -1
RULES = tomllib.loads(Path(__file__).with_name("discovery_labels.toml").read_text(encoding="utf-8"))
# Characters of text that the rules read.
OPENINGS = {"messages": 40, "zh-stream": 160}
# Characters that make a headline of an untitled text, in Chinese and in English.
HEADLINES = 45, 160
# Cosines above which two one-offs are the same matter: from anyone, and from one sender.
SAME_TEXT, SAME_SENDER = 0.6, 0.2


@dataclass(frozen=True)
class Sample:
    tokens: Tokens
    kinds: np.ndarray
    days: np.ndarray
    labels: np.ndarray

    def take(self, rows: np.ndarray) -> "Sample":
        return Sample(self.tokens.take(rows), self.kinds, self.days[rows], self.labels[rows])

    def frequencies(self) -> Frequencies:
        holders = np.bincount(self.tokens.term_ids, minlength=len(self.kinds)).astype(np.int32)
        return Frequencies(len(self.days), holders, self.kinds)


def credit(labels: np.ndarray, topics: np.ndarray) -> np.ndarray:
    """Each document's B-cubed precision and recall; zero for an unlabelled one."""
    shared = fellows(labels, topics) * (labels != UNLABELLED)
    return np.stack([shared / fellows(topics), shared / fellows(labels)])


def f1(labels: np.ndarray, topics: np.ndarray) -> float:
    precision, recall = credit(labels, topics).sum(axis=1) / np.sum(labels != UNLABELLED)
    return 2 * precision * recall / (precision + recall)


def corpus_names(shared: Path) -> list[str]:
    return list(json.loads((shared / "corpora" / "peers.json").read_text()))


def read_rows(shared: Path, name: str) -> list[dict]:
    """In time order, the undated last."""
    if name == "messages":
        sheet = CalamineWorkbook.from_path(shared / "messages" / "附件3.xlsx").get_sheet_by_index(0)
        rows = [
            {"sender": sender, "title": str(title), "text": text.strip(), "published": _iso(time)}
            for _, sender, title, time, text, *_ in sheet.to_python()[1:]
        ]
    else:
        with gzip.open(shared / ("streams" if name in RULES else "corpora") / f"{name}.jsonl.gz") as lines:
            rows = [json.loads(line) for line in lines]
    return sorted(rows, key=lambda row: row["published"] or "9999")


def _iso(time: str | datetime) -> str:
    return (datetime.strptime(time, "%Y/%m/%d %H:%M:%S") if isinstance(time, str) else time).isoformat()


def read_sample(shared: Path, name: str) -> tuple[list[dict], Sample]:
    rows = read_rows(shared, name)
    sample = _sample(rows)
    return rows, replace(sample, labels=_rule_labels(name, rows, sample)) if name in RULES else sample


def read_variants(shared: Path, name: str) -> list[Sample]:
    """A collection, and then parts and alterations of it, so that a fit cannot lean on its size or dates."""
    rows, whole = read_sample(shared, name)
    variants = [whole, *_parts(name, whole)]
    # Half of it, undated if it has dates, and otherwise spread over three days.
    half = whole.take(np.arange(0, len(rows), 2))
    is_undated = np.isnan(half.days).all()
    variants.append(replace(half, days=np.linspace(0, 3, len(half.days)) * (1 if is_undated else np.nan)))
    if name in RULES or name.endswith(("stories", "events", "lookalikes")):
        length = HEADLINES[name[:2] == "en"]
        cut = [row | {"title": "", "text": row["title"] or row["text"][:length]} for row in rows[-12_000:]]
        short = replace(_sample(cut), labels=whole.labels[-12_000:])
        variants += [short, replace(short, days=short.days * np.nan)]
        variants += _parts(name, short) if name.endswith(("events", "lookalikes")) else []
    if name in RULES:
        variants += [_sparse(source, size) for source in (whole, short) for size in (10, 40, 150, 500)]
    return variants


def _sparse(sample: Sample, size: int) -> Sample:
    """So few documents, drawn at random, that an unlabelled one may be taken for a one-off."""
    few = sample.take(np.sort(np.random.default_rng(size).choice(len(sample.days), size, replace=False)))
    own = few.labels.max() + 1 + np.arange(size)
    return replace(few, labels=np.where(few.labels == UNLABELLED, own, few.labels))


def _parts(name: str, whole: Sample) -> list[Sample]:
    size, count, random = len(whole.days), whole.labels.max() + 1, np.random.default_rng(1)
    everything = np.arange(size)
    is_needle = (whole.labels != UNLABELLED) & (name == "zh-haystack")
    choices = [(random.random(size) < (0.3 if size > 1_500 else 0.6)) | is_needle]
    if name in RULES:
        choices += [everything >= size * 6 / 7, everything < size / 2]
    elif name != "zh-haystack":
        # What the first runs of a workspace see.
        choices += [everything < size * share for share in (0.1, 0.2, 0.3, 0.5)]
        # Labels are numbered by name, which keeps a pair of look-alikes side by side.
        for span, share in zip((2, 3, 4, 5, 6, 12, 30), (1, 0.5, 1, 0.2, 0.6, 0.1, 1), strict=True):
            is_chosen = (whole.labels - 2 * random.integers(count)) % count < span
            if span < count or share < 1:
                choices.append(is_chosen & (random.random(size) < (share if count < 10 else 1)))
        # A first small import, in which most events have one report.
        for events in (3, 6, 12, 24, 48) * 2:
            quotas = random.choice([1, 1, 1, 2, 5], count) * (random.permutation(count) < events)
            drawn = (
                random.permutation(everything[whole.labels == n])[:quota] for n, quota in enumerate(quotas)
            )
            choices.append(np.isin(everything, np.concatenate(list(drawn))))
    return [whole.take(everything[choice]) for choice in choices]


def _sample(rows: list[dict]) -> Sample:
    documents = [Document(row["title"] or "", row["text"] or "") for row in rows]
    found = Recipe().learn(documents[:: max(1, len(documents) // 5_000)]).tokenise(documents)
    seconds = np.array([row["published"] for row in rows], "datetime64[s]") - np.datetime64(0, "s")
    names = np.array([row.get("label") or "" for row in rows])
    labels = renumber(np.append(names, ""))[:-1] - 1
    return Sample(found.tokens, found.kinds, seconds / np.timedelta64(1, "D"), labels)


def _rule_labels(name: str, rows: list[dict], sample: Sample) -> np.ndarray:
    rules = [[re.compile(pattern) for pattern in rule.split()] for rule in RULES[name]["topics"]]
    near = nearest(vectorise(sample.tokens, sample.frequencies()), 10)
    senders = renumber(np.array([row.get("sender", number) for number, row in enumerate(rows)]))
    least = np.where(senders[entry_rows(near)] == senders[near.indices], SAME_SENDER, SAME_TEXT)
    alone = len(rules) + connected_components(only(near, near.data > least))[1]
    labels = []
    for row, own in zip(rows, alone, strict=True):
        opening = f"{row['title']} {row['text'][: OPENINGS[name]]}"
        fitting = (number for number, rule in enumerate(rules) if all(part.search(opening) for part in rule))
        labels.append(next(fitting, own if re.search(RULES[name]["one_offs"], opening) else UNLABELLED))
    return np.array(labels, np.int64)
