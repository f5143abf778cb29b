"""What each part of discovery is worth: B-cubed F1 with that part taken out, and the judge not refitted.

python benchmarks/discovery_parts.py [--shared ../shared]
"""

import argparse
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
from discovery_samples import RULES, Sample, corpus_names, f1, read_sample

from topictide.discover import neighbour_vote, proposals
from topictide.discover.at_once import discover_labels
from topictide.sparse import vectors
from topictide.text import weights


def unchanged(_, labels):
    return labels


def one_vote(level):
    """That vote's outcome, unjudged."""
    return [(neighbour_vote, "build_topics", lambda _, outcomes, decide: outcomes[level])]


# For each row of the table, what to replace: a module, a name in it, and the replacement.
CHANGES = {
    "Nothing": [],
    "The judge: the loosest vote alone": one_vote(-1),
    "The judge: the middle vote alone": one_vote(2),
    "The judge: the strictest vote alone": one_vote(0),
    "All votes but the loosest and strictest": [(proposals, "LEVELS", proposals.LEVELS[::4])],
    "Namesakes": [(neighbour_vote, "namesakes", unchanged)],
    "Satellites": [(neighbour_vote, "satellites", unchanged)],
    "Pairs": [(neighbour_vote, "PAIRINGS", 0)],
    "Letting hangers-on go": [(neighbour_vote, "LEAST_FIT", 0)],
    "Tempered rarity": [(vectors, "RARITY_POWER", 1)],
    "Raising repeated terms": [(vectors, "REPETITION_POWER", 0)],
    "Weights by place and name": [
        (weights, "HEAD_OCCURRENCES", dict.fromkeys(weights.HEAD_OCCURRENCES, 1)),
        *((weights, name, 1) for name in ("OPENING", "EARLY", "NAME", "COMPOUND")),
    ],
    "(granularity finer)": [(neighbour_vote, "LEANINGS", {"normal": neighbour_vote.LEANINGS["finer"]})],
    "(granularity broader)": [(neighbour_vote, "LEANINGS", {"normal": neighbour_vote.LEANINGS["broader"]})],
}


def score(sample: Sample) -> float:
    tokens = replace(sample.tokens, weights=weights.weigh(sample.tokens.counts, sample.tokens.places))
    return f1(sample.labels, discover_labels(tokens, sample.frequencies(), sample.days))


def show(title: str, samples: dict[str, Sample]) -> None:
    scores = {name: score(sample) for name, sample in samples.items()}
    real = [scores.pop(name) for name in RULES]
    print(
        f"| {title} |",
        " | ".join(f"{x:.3f}" for x in (np.mean(list(scores.values())), *real)),
        "|",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    shared = parser.parse_args().shared
    samples = {name: read_sample(shared, name)[1] for name in [*corpus_names(shared), *RULES]}
    print("| Without | Corpora |", " | ".join(RULES), "|\n|---|---|---|---|")
    for title, changes in CHANGES.items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(patch.object(*change))
            show(title, samples)
    show("Dates", {name: replace(one, days=one.days * np.nan) for name, one in samples.items()})


if __name__ == "__main__":
    main()
