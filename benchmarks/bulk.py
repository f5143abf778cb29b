"""A bulk import beside the usual script: jieba on every core, TF-IDF and Single-Pass."""

import sys
import time
from pathlib import Path

import rjieba
from timing import middle, timed, topictide
from year import read_rows


def measure(shared: Path, scratch: Path) -> None:
    stream = shared / "streams" / "zh-stream.jsonl.gz"
    topictide(scratch / "warm", "run", "--direct", shared / "corpora" / "zh-haystack.jsonl.gz")
    ours, theirs = [], []
    for turn in range(3):
        theirs.append(timed(sys.executable, shared / "bench" / "baseline.py", stream))
        ours.append(topictide(scratch / f"bulk-{turn}", "run", "--direct", stream))
    baseline, direct = middle(theirs), middle(ours)
    flow = topictide(scratch / "flow", "run", stream)
    for name, result in (("baseline", baseline), ("run --direct", direct), ("run, first server", flow)):
        ratio = baseline.seconds / result.seconds
        print(f"{name:20} {result.seconds:5.1f} s {result.megabytes:6.0f} MB {ratio:4.1f}x")
    print("steps:", direct.steps)

    texts = [row["text"] for row in read_rows(stream)]
    began = time.process_time()
    for text in texts:
        rjieba.cut(text)
    print(f"segmentation alone: {time.process_time() - began:.1f} CPU s")

    for path in (shared / "corpora" / "en-stories.jsonl.gz", shared / "streams" / "bo-headlines.jsonl.gz"):
        result = topictide(scratch / path.name, "run", "--direct", path)
        print(f"{path.name:24} {result.seconds:5.1f} s", result.steps)
