"""Inputs that make careless code quadratic: one huge event, and one text many times."""

import random
from pathlib import Path

from timing import topictide
from year import read_rows, write_rows


def measure(shared: Path, scratch: Path) -> None:
    stream = read_rows(shared / "streams" / "zh-stream.jsonl.gz")
    texts = [row["text"] for row in stream if "杜苏芮" in row["text"]]
    sentences = sorted({sentence for text in texts for sentence in text.split("。") if "台风" in sentence})
    chance = random.Random(0)
    kinds = {"one event": lambda: "。".join(chance.sample(sentences, 8)), "one text": lambda: texts[0]}
    for kind, make in kinds.items():
        for size in (5_000, 50_000):
            rows = (
                {"id": n, "text": make(), "published": f"2023-07-{20 + 10 * n // size}"} for n in range(size)
            )
            path = write_rows(scratch / "extreme.jsonl", rows)
            result = topictide(scratch / f"{kind}-{size}", "run", "--direct", path)
            print(f"{kind:10} {size:6,} {result.seconds:5.1f} s {result.megabytes:5.0f} MB", result.steps)
