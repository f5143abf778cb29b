"""Invented reports: each event has its own names and words, and shares common words with all others."""

import random
from datetime import UTC, datetime, timedelta

from topictide.documents import Document

START = datetime(2030, 1, 1, tzinfo=UTC)


def words(seed, count):
    chance = random.Random(seed)
    return [
        "".join(chance.choice("bdgkmprtvz") + chance.choice("aou") for _ in range(4)) for _ in range(count)
    ]


COMMON = words("common", 600)


def report(event, number, day=0, kind=None):
    """Events of one `kind` share their words and differ in their names."""
    chance = random.Random(f"{event} {number}")
    names = [word.title() for word in words(f"names {event}", 3)]
    own = words(f"words {kind or event}", 24)
    body = chance.sample(COMMON, 25) + names * 3 + own[:4] * 2 + chance.sample(own[4:], 12)
    chance.shuffle(body)
    return Document(
        title=" ".join([names[0], *chance.sample(own[:6], 3), *chance.sample(COMMON, 2)]),
        text="The " + " of the ".join(body) + ".",
        published_at=None if day is None else START + timedelta(days=day, minutes=number),
        has_time=True,
        external_id=f"{event} {number}",
    )


def reports(event, count, first=0, **options):
    return [report(event, number, **options) for number in range(first, first + count)]


def one_offs(count, first=0, day=0):
    return [report(f"other{number}", 0, day) for number in range(first, first + count)]
