"""Rerun each source paper's comparison on the labelled corpora, for docs/how-it-works/methods.md.

python benchmarks/papers.py [PAPER...] [--corpora FOLDER]
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import mean

import numpy as np
from scipy.sparse import csr_array

from topictide.evaluate.agreement import Agreement, Labels
from topictide.evaluate.scoring import THRESHOLDS, best_trial, sweep, timed_clustering
from topictide.methods.agglomerative import Agglomerative
from topictide.methods.catalogue import METHODS, build_method
from topictide.methods.fuzzy import AssociationFuzzyCMeans, FuzzyCMeans
from topictide.methods.k_means import KMeans
from topictide.methods.method import Corpus, Method
from topictide.methods.single_pass import CentroidSinglePass, NearestSinglePass
from topictide.methods.single_pass_star import SinglePassStar, paper_1_vectors
from topictide.services.evaluation import read_file
from topictide.settings import Settings
from topictide.store.access import connect
from topictide.store.migrations import upgrade
from topictide.text.tokens import Frequencies, Tokens

Corpora = dict[str, tuple[Corpus, Labels]]
Result = dict[str, float]

# The corpora most like each paper's own: a few long stories (1), some 80 events (2), short texts (4).
STORIES, EVENTS = ("zh-stories", "en-stories"), ("zh-events", "en-events", "en-lookalikes")
SHORT = ("zh-posts", "en-headlines")
SEEDS = range(3)
ATTENTION_ROWS = """
    insert into internal.documents by name
    select range as document_id, range as revision, 1 as run_id, true as has_time,
        to_timestamp(1.7e9 + range * 365 * 86400 / {size}) as counted_at, counted_at as collected_at,
        counted_at::date as counted_on
    from range({size});
    insert into internal.memberships by name
    select range as document_id, range // 20 as topic_id from range({size});
    insert into internal.topics by name select distinct topic_id, 0 as changed_write from internal.memberships
"""


@cache
def read_corpora(folder: Path) -> Corpora:
    return {
        path.name.partition(".")[0]: read_file(Settings(), path, None, needs_labels=True)
        for path in sorted(folder.glob("*.jsonl.gz"))
    }


def measure(method: Method, corpus: Corpus, labels: Labels) -> Result:
    found, seconds = timed_clustering(method, corpus)
    agreement = Agreement(labels, found.topics)
    result = agreement.errors().overall() | {"f1": agreement.bcubed().f1, "nmi": agreement.nmi()}
    if found.memberships is not None:
        result["top_membership"] = float(found.memberships.max(axis=1).mean())
    return result | {"iterations": found.iterations, "seconds": seconds}


def averaged(results: list[Result]) -> Result:
    return {name: mean(result[name] for result in results) for name in results[0]}


def at_best_threshold(make: Callable[[float], Method], corpus: Corpus, labels: Labels) -> Result:
    results = [
        measure(make(value), corpus, labels) | {"threshold": value} for value in (0.01, *THRESHOLDS[:9])
    ]
    return min(results, key=lambda result: result["cost"])


def show(title: str, columns: str, rows: dict[str, Result]) -> None:
    print(f"\n{title}\n\n| | {' | '.join(columns.split())} |\n|{'---|' * (len(columns.split()) + 1)}")
    for name, row in rows.items():
        cells = (f"{row[column]:.3g}" if column in row else "" for column in columns.split())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def by_corpus(results: dict[str, Result], column: str) -> Result:
    values = {name: result[column] for name, result in results.items()}
    return values | {"mean": mean(values.values())}


def plain_vectors(tokens: Tokens, frequencies: Frequencies) -> csr_array:
    """Paper 1's TF-IDF without its weights by place and for names."""
    return paper_1_vectors(replace(tokens, places=np.zeros_like(tokens.places)), frequencies)


def paper_1(folder: Path) -> None:
    star = partial(SinglePassStar, weighting=None)  # The corpus is weighted before the clock starts.
    variants = {
        "Single-Pass": (NearestSinglePass, plain_vectors),
        "Single-Pass*": (star, paper_1_vectors),
        "Single-Pass* without places": (star, plain_vectors),
        "Single-Pass* without time": (partial(star, fading=0), paper_1_vectors),
    }
    fixed, best = {}, {}
    for variant, (make, weighting) in variants.items():
        weighted = {n: (replace(c, weighting=weighting), x) for n, (c, x) in read_corpora(folder).items()}
        fixed[variant] = {name: measure(make(0.02), *data) for name, data in weighted.items()}
        best[variant] = {name: at_best_threshold(make, *data) for name, data in weighted.items()}
    columns = "miss false_alarm normalised_cost f1 seconds"
    for title, results in (("the paper's threshold", fixed), ("each one's best threshold", best)):
        for group, names in (("long stories", STORIES), ("all corpora", list(read_corpora(folder)))):
            rows = {variant: averaged([found[name] for name in names]) for variant, found in results.items()}
            show(f"Paper 1: {group}, at {title}", columns, rows)
    costs = {variant: by_corpus(found, "normalised_cost") for variant, found in best.items()}
    show("Paper 1: normalised cost at the best threshold", " ".join(costs["Single-Pass"]), costs)
    defaults = {
        name: by_corpus(
            {n: measure(build_method(name), *data) for n, data in read_corpora(folder).items()}, "f1"
        )
        for name, entry in METHODS.items()
        if entry.parameter != "topic_count"
    }
    show(
        "F1 of the methods that need no number of topics, as they ship", " ".join(defaults["vote"]), defaults
    )
    time_attention()


def time_attention() -> None:
    sizes = [50_000 * 2**doubling for doubling in range(5)]
    seconds = [attention_seconds(size) for size in sizes]
    rows = {f"{size:,} documents": {"seconds": taken} for size, taken in zip(sizes, seconds, strict=True)}
    power = np.polyfit(np.log(sizes), np.log(seconds), 1)[0]
    show(f"Paper 1: the time of attention grows as documents to the power {power:.2f}", "seconds", rows)


def attention_seconds(size: int) -> float:
    """Reading the whole view over a year of made-up documents, 20 to a topic. The least of three tries."""
    with connect(Path(":memory:"), "UTC", read_only=False) as store:
        upgrade(store, "UTC")
        store.execute(ATTENTION_ROWS.format(size=size))
        marks = [time.process_time()]
        for _ in range(3):
            assert store.value("select sum(attention) from topic_attention") == 3 * size
            marks.append(time.process_time())
    return float(np.diff(marks).min())


def paper_2(folder: Path) -> None:
    results: dict[str, dict[str, Result]] = {}
    for name, (corpus, labels) in read_corpora(folder).items():
        count = len(set(labels) - {None})
        results[name] = {
            "Single-Pass, default threshold": measure(CentroidSinglePass(), corpus, labels),
            "Single-Pass, best threshold": at_best_threshold(CentroidSinglePass, corpus, labels),
            "K-means, random": averaged([measure(KMeans(count, seed=s), corpus, labels) for s in SEEDS]),
            "K-means, density": measure(KMeans(count, "density"), corpus, labels),
            "vote": measure(Agglomerative(), corpus, labels),
        }
    methods = list(results[EVENTS[0]])
    for group, names in (("single events", EVENTS), ("all corpora", list(results))):
        rows = {method: averaged([results[name][method] for name in names]) for method in methods}
        show(f"Paper 2: {group}", "miss false_alarm normalised_cost f1 iterations seconds", rows)
    for column in ("normalised_cost", "f1", "seconds"):
        rows = {m: by_corpus({name: found[m] for name, found in results.items()}, column) for m in methods}
        show(f"Paper 2: {column}", " ".join(rows["vote"]), rows)


def paper_3(folder: Path) -> None:
    corpora, method = dict(read_corpora(folder)), "single-pass-nearest"
    if (messages := folder.parent / "messages" / "附件3.xlsx").exists():
        corpora["messages"] = read_file(Settings(), messages, None, needs_labels=False)
    swept = {name: list(sweep(method, *data)) for name, data in corpora.items()}
    rows = {name: {str(t.setting): t.silhouette for t in trials} for name, trials in swept.items()}
    show("Paper 3: silhouette by threshold", " ".join(map(str, THRESHOLDS)), rows)
    chosen = {}
    for name, trials in swept.items():
        plain = max(trials, key=lambda trial: trial.silhouette)
        shrunk = max(trials, key=lambda trial: trial.shrunk_silhouette)
        chosen[name] = {"plain_alone": plain.alone, "shrunk_alone": shrunk.alone}
        if plain.f1 is not None:
            chosen[name] |= {"plain_f1": plain.f1, "shrunk_f1": shrunk.f1}
            chosen[name]["labels_f1"] = best_trial(method, trials).f1
    chosen["mean of the labelled"] = averaged([row for row in chosen.values() if "labels_f1" in row])
    columns = "plain_alone shrunk_alone plain_f1 shrunk_f1 labels_f1"
    show("Paper 3: at the threshold that each silhouette, or the labels, would choose", columns, chosen)


def paper_4(folder: Path) -> None:
    for name in SHORT:
        corpus, labels = read_corpora(folder)[name]
        count = len(set(labels) - {None})
        rows = {"K-means": averaged([measure(KMeans(count, seed=seed), corpus, labels) for seed in SEEDS])}
        for b in (2, FuzzyCMeans.fuzzifier, 1.03):
            rows[f"FCM, b = {b}"] = averaged(
                [measure(FuzzyCMeans(count, b, s), corpus, labels) for s in SEEDS]
            )
            rows[f"Association FCM, b = {b}"] = measure(AssociationFuzzyCMeans(count, b), corpus, labels)
        show(f"Paper 4: {name}", "f1 nmi normalised_cost iterations top_membership seconds", rows)


def paper_5(folder: Path) -> None:
    from tracking import compare

    print("\nPaper 5")
    compare(folder)


def main() -> None:
    papers = {"1": paper_1, "2": paper_2, "3": paper_3, "4": paper_4, "5": paper_5}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("papers", nargs="*", metavar="PAPER", help="1 to 5 (default: all)")
    parser.add_argument("--corpora", type=Path, default=Path("../shared/corpora"))
    options = parser.parse_args()
    if set(options.papers) - set(papers):
        parser.error("the papers are numbered 1 to 5")
    if not any(options.corpora.glob("*.jsonl.gz")):
        parser.error(f"{options.corpora} holds no corpus; name the folder with --corpora")
    for number in options.papers or papers:
        papers[number](options.corpora)


if __name__ == "__main__":
    main()
