"""More documents than one pool holds. The pools are made small, so that a few hundred will do."""

import random
from string import ascii_lowercase

import pytest

from topictide.track import following

pytestmark = pytest.mark.slow

WORDS = [f"{a}{b}{c}ox" for a in "bdfgklmnprstvz" for b in "aiou" for c in ascii_lowercase]


def story(name, first_word, count):
    """Documents that each draw 16 of 24 words."""
    draw, words = random.Random(name), WORDS[first_word : first_word + 24]
    return {f"{name}{i}": " ".join(draw.sample(words, 16)) for i in range(count)}


def others(number, count=8):
    """Small stories that share no word with the first 200."""
    starts = random.Random(number).sample(range(200, len(WORDS) - 24, 24), count)
    return {name: text for start in starts for name, text in story(f"x{number}-{start}-", start, 4).items()}


@pytest.fixture(autouse=True)
def small_pools(monkeypatch):
    monkeypatch.setattr(following, "LARGEST_POOL", 40)
    monkeypatch.setattr(following, "SMALLEST_POOL", 40)
    monkeypatch.setattr(following, "SLICE", 40)


def test_a_watch_follows_drift_and_a_gap_but_is_not_led_away(cli, bring, matched):
    first = story("a", 0, 5)
    bring(**others(0), **first)
    cli("watch", "add", "story", "--text", first["a0"])
    # Each stage shares most words with the one before, and the last ones share none with the sample.
    stages = [story(f"stage{shift}-", shift, 5) for shift in (8, 14, 20, 26, 32)]
    for number, stage in enumerate(stages, 1):
        bring(**others(number, 9), **stage)
    assert matched("story") >= {*first, *stages[0], *stages[1]}
    assert matched("story") <= {*first, *stages[0], *stages[1], *stages[2]}
    before = matched("story")
    bring(**others(10, 20))
    bring(**story("back", 0, 2))
    assert matched("story") == before | {"back0", "back1"}


def test_a_new_watch_finds_small_and_large_stories_in_a_large_store(cli, jsonl, bring, matched):
    small, large = story("small", 0, 5), story("large", 100, 100)
    bring(**small, **others(0, 40), **large, copy=small["small3"])
    cli("watch", "import", jsonl([{"name": name, "samples": [f"{name}0"]} for name in ("small", "large")]))
    assert matched("small") == {*small, "copy"}
    assert matched("large") == set(large)
