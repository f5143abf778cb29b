"""Floors under the scores, where the shared corpora are present."""

import gzip
import json
from datetime import datetime
from pathlib import Path
from statistics import mean

import pytest

from topictide.api import Discovery, Document
from topictide.evaluate.agreement import Agreement

SHARED = Path(__file__).parents[3] / "shared"
pytestmark = pytest.mark.skipif(not (SHARED / "corpora").is_dir(), reason="needs ../shared")


def score(name, runs):
    """B-cubed F1, and the share of documents that end in the topic that they were first given."""
    with gzip.open(SHARED / "corpora" / f"{name}.jsonl.gz") as lines:
        rows = [json.loads(line) for line in lines]
    times = [row["published"] and datetime.fromisoformat(row["published"]) for row in rows]
    documents = [
        Document(row["title"], row["text"], published_at=at) for row, at in zip(rows, times, strict=True)
    ]
    size = -(-len(rows) // runs)
    with Discovery() as discovery:
        first = [
            topic for at in range(0, len(rows), size) for topic in discovery.add(documents[at : at + size])
        ]
        present = {topic: discovery.resolve(topic) for topic in set(first)}
        last = discovery.topic_ids()
    kept = mean(present[before] == after for before, after in zip(first, last, strict=True))
    return Agreement([row["label"] for row in rows], last).bcubed()[0], kept


@pytest.mark.parametrize("runs", [1, 4])
def test_the_corpora(runs):
    peers = json.loads((SHARED / "corpora" / "peers.json").read_text())
    scores = {name: score(name, runs) for name in peers}
    assert mean(f1 for f1, _ in scores.values()) >= 0.85, scores
    assert mean(kept for _, kept in scores.values()) >= 0.95, scores
    for name, peer in peers.items():
        tuned = max(*peer["single_pass"].values(), *peer["bertopic"].values(), peer["kmeans_true_k"])
        assert scores[name][0] >= tuned - 0.08, name


def test_the_citizens_workbook(cli, sql):
    cli("run", "--direct", SHARED / "messages" / "附件3.xlsx")
    top = [row["topic_id"] for row in sql("from topic_heat where period = 'all' and rank <= 5 order by rank")]

    def topics(pattern):
        found = sql(f"select topic_id from documents where regexp_matches(title, '{pattern}')")
        return [row["topic_id"] for row in found]

    for issue in ("丽发.*搅拌", "伊景园.*车位"):
        assert any(topics(issue).count(topic) >= 0.95 * len(topics(issue)) for topic in top), issue
    for category in ("麻将馆", "公积金", "地铁.号线", "补课"):
        assert all(topics(category).count(topic) < 3 for topic in top), category
    problems = [set(topics(f"魅力之城.*({words})")) for words in ("油烟|夜宵", "开裂", "入学|小学", "降价")]
    assert len(set.union(*problems)) == sum(map(len, problems))
