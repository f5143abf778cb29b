"""Pages cleaned in a CPU second, side by side with trafilatura (with metadata).

python benchmarks/cleaning.py [--pages ../shared/pages]
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import trafilatura

from topictide.collect.clean.page import clean_page
from topictide.collect.decoding import decode

CLEANERS: tuple[Callable[[str], object], ...] = (
    clean_page,
    partial(trafilatura.bare_extraction, with_metadata=True),
)


def cpu_seconds(pages: list[str]) -> list[float]:
    """The cleaners take turns on each page, so that a busy machine slows both alike."""
    seconds = [0.0] * len(CLEANERS)
    for page in pages:
        for place, clean in enumerate(CLEANERS):
            start = time.process_time()
            clean(page)
            seconds[place] += time.process_time() - start
    return seconds


def print_row(name: str, count: int, ours: float, theirs: float) -> None:
    print(f"{name:14}{count:6}{count / ours:11.0f}{count / theirs:13.0f}{theirs / ours:7.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pages", type=Path, default=Path("../shared/pages"), help="a folder of folders of pages"
    )
    folder = parser.parse_args().pages
    folders = sorted(path.parent for path in folder.glob("*/truth.jsonl"))
    if not folders:
        parser.error(f"no saved pages in {folder}")

    print(f"{'set':14}{'pages':>6}{'topictide':>11}{'trafilatura':>13}{'ratio':>7}")
    count, ours, theirs = 0, 0.0, 0.0
    for folder in folders:
        pages = [decode(path.read_bytes()) for path in sorted(folder.glob("*.html"))]
        cpu_seconds(pages[:3])  # Both load their rules on first use.
        our_seconds, their_seconds = cpu_seconds(pages)
        print_row(folder.name, len(pages), our_seconds, their_seconds)
        count, ours, theirs = count + len(pages), ours + our_seconds, theirs + their_seconds
    print_row("all", count, ours, theirs)


if __name__ == "__main__":
    main()
