"""BERTopic and river's TextClust, at their defaults, on a slice that they can finish.

Each is run as a command of its own, from the file to a topic for every document.
"""

import json
import sys
from collections import Counter
from pathlib import Path

SLICE = 2_000


def measure(shared: Path, scratch: Path) -> None:
    from timing import timed, topictide
    from year import read_rows, write_rows

    path = write_rows(scratch / "slice.jsonl", read_rows(shared / "streams" / "zh-stream.jsonl.gz")[:SLICE])
    ours = topictide(scratch / "slice", "run", "--direct", path)
    print(f"topictide  {ours.seconds:6.1f} s {ours.megabytes:5.0f} MB")
    for name in PEERS:
        peer = timed(sys.executable, __file__, name, path)
        print(f"{name:10} {peer.seconds:6.1f} s {peer.megabytes:5.0f} MB {peer.seconds / ours.seconds:5.1f}x")


def bertopic(texts: list[str]) -> list[int]:
    from bertopic import BERTopic

    return BERTopic(language="multilingual").fit_transform(texts)[0]


def textclust(texts: list[str]) -> list[int]:
    import jieba
    from river.cluster import TextClust

    model = TextClust(real_time_fading=False)
    bags = [Counter(word for word in jieba.cut(text) if len(word) > 1) for text in texts]
    for bag in bags:
        model.learn_one(bag)
    return [model.predict_one(bag) for bag in bags]


PEERS = {"bertopic": bertopic, "textclust": textclust}

if __name__ == "__main__":
    with Path(sys.argv[2]).open(encoding="utf-8") as lines:
        print(len(set(PEERS[sys.argv[1]]([json.loads(line)["text"] for line in lines]))), "topics")
