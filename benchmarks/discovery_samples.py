"""Labelled collections for fitting and checking discovery, tokenised as a run would."""

import gzip
import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import numpy as np
from python_calamine import CalamineWorkbook
from scipy.sparse.csgraph import connected_components

from topictide.discover.labels import renumber
from topictide.documents import Document
from topictide.evaluate.agreement import Agreement
from topictide.sparse.neighbours import nearest
from topictide.sparse.vectors import entry_rows, only, vectorise
from topictide.text.recipe import Recipe
from topictide.text.tokens import Frequencies, Kind, Tokens

UNLABELLED = -1
RULES = tomllib.loads(Path(__file__).with_name("discovery_labels.toml").read_text(encoding="utf-8"))
# Characters of text that the rules read.
OPENINGS = {"messages": 40, "zh-stream": 160}
# Characters that make a headline of an untitled text, in Chinese and in English.
HEADLINES = 45, 160
# Cosines above which two one-offs are the same matter: from anyone, and from one sender.
SAME_TEXT, SAME_SENDER = 0.6, 0.2
# The parts that are drawn from a collection: so many stories, and at most so many documents.
PARTS = (
    (1, 20),
    (1, 8),
    (1, 300),
    (2, 30),
    (2, 600),
    (2, 100),
    (4, 200),
    (3, 60),
    (6, 12),
    (12, 1_000),
    (30, 60),
    (12, 30),
    (30, 800),
)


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


def f1(labels: np.ndarray, topics: np.ndarray) -> float:
    return Agreement([None if label == UNLABELLED else str(label) for label in labels], topics).bcubed().f1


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
    random, forms = np.random.default_rng(0), [whole]
    if name in RULES or name.endswith(("stories", "events", "lookalikes")):
        rows, length = rows[-12_000:], HEADLINES[name[:2] == "en"]
        headlines = [row["title"] or row["text"][:length] for row in rows]
        leads = [f"{row['title'] or ''} {row['text']}"[: 3 * length] for row in rows]
        for texts in (headlines, leads):
            cut = [row | {"title": "", "text": text} for row, text in zip(rows, texts, strict=True)]
            forms.append(replace(_sample(cut), labels=whole.labels[-12_000:]))
    if name == "zh-haystack":
        return forms
    if name == "zh-stream":
        thinned = whole.take(np.flatnonzero(random.random(len(whole.days)) < 0.12))
        forms = [whole, *(form.take(np.arange(len(form.days))[-5_000:]) for form in forms), thinned]
    alter = _open_parts if name in RULES else _parts
    variants = [variant for form in forms for variant in alter(form, random) if len(variant.days) > 3]
    if name.endswith("stories"):
        variants += [_side_by_side(form, each, random) for form in forms for each in (8, 25, 80, 200)]
    return forms + variants


def _side_by_side(whole: Sample, each: int, random: np.random.Generator) -> Sample:
    """So many documents of each story, as if all the stories had run through the same two years."""
    stories = [np.flatnonzero(whole.labels == label) for label in np.unique(whole.labels)]
    rows = [np.sort(random.permutation(story)[:each]) for story in stories]
    days = np.concatenate([np.sort(random.random(len(story))) * 700 for story in rows])
    return replace(whole.take(np.concatenate(rows)), days=days).take(np.argsort(days))


def _open_parts(whole: Sample, random: np.random.Generator) -> Iterator[Sample]:
    """A short stretch; an undated one; and so few documents that the unlabelled can be taken for one-offs."""
    everything = np.arange(len(whole.days))
    yield whole.take(everything[2_000:2_600])
    yield replace(whole, days=whole.days * np.nan).take(everything[:1_500])
    for size in (10, 40, 300):
        few = whole.take(np.sort(random.choice(everything, size, replace=False)))
        own = few.labels.max() + 1 + np.arange(size)
        yield replace(few, labels=np.where(few.labels == UNLABELLED, own, few.labels))


def _parts(whole: Sample, random: np.random.Generator) -> Iterator[Sample]:
    """A few of its stories or documents, and the collection itself. Some lose or gain dates."""
    count = whole.labels.max() + 1
    for number, (stories, documents) in enumerate([*PARTS, (count, 2_500), (count, 2_500)]):
        # Labels are numbered by name, which keeps a pair of look-alikes side by side.
        rows = np.flatnonzero((whole.labels - 2 * random.integers(count)) % count < stories)
        part = whole.take(np.sort(random.permutation(rows)[:documents]))
        if not np.isnan(whole.days).all():
            yield replace(part, days=part.days * np.nan) if number % 4 == 0 else part
        elif number % 3 == 0:
            yield part
        else:
            # Stories begin at a few moments, so that some coincide and others lie far apart.
            starts = random.choice(random.random(4) * (20, 700)[number % 2], count)
            durations = random.lognormal(0.3, 1, count)
            days = starts[part.labels] + random.exponential(1, len(part.days)) ** 1.5 * durations[part.labels]
            dated = replace(part, days=days).take(np.argsort(days))
            yield _at_one_place(dated, starts) if number % 2 else dated


def _at_one_place(sample: Sample, starts: np.ndarray) -> Sample:
    """Give pairs of stories that lie months apart one leading name, as if they had happened in one town."""
    vectors, kinds = vectorise(sample.tokens, sample.frequencies()), sample.kinds.copy()
    stories, renamed = np.unique(sample.labels), np.arange(len(kinds), dtype=np.int32)
    for one, other in zip(stories, stories[::-1][: len(stories) // 2], strict=False):
        if abs(starts[one] - starts[other]) > 60:
            names = [vectors[sample.labels == story].sum(axis=0).argmax() for story in (one, other)]
            renamed[names[1]], kinds[names[0]] = names[0], Kind.PLACE
    return replace(
        sample, tokens=replace(sample.tokens, term_ids=renamed[sample.tokens.term_ids]), kinds=kinds
    )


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
