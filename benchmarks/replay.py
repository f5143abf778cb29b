"""The stream replayed as hourly runs in one process: time, memory, open files and disk as it goes."""

import time
from itertools import groupby
from pathlib import Path
from statistics import median

import psutil
from year import read_rows, write_rows

from topictide.pipeline import run_pipeline
from topictide.settings.sources import Source
from topictide.workspace import Workspace


def measure(shared: Path, scratch: Path) -> None:
    rows = read_rows(shared / "streams" / "zh-stream.jsonl.gz")
    hours = [list(hour) for _, hour in groupby(rows, lambda row: (row["published"] or "")[:13])]
    workspace, process = Workspace(scratch / "replay"), psutil.Process()
    seconds, stored = [], 0
    print("runs  documents  median s  memory MB  open files  store MB")
    for number, hour in enumerate(hours, 1):
        source = Source(str(write_rows(scratch / "hour.jsonl", hour)))
        began = time.perf_counter()
        stored += run_pipeline(workspace, [source]).counts["new"]
        seconds.append(time.perf_counter() - began)
        if number % (len(hours) // 5 + 1) == 0 or number == len(hours):
            print(
                f"{number:4} {stored:10,} {median(seconds):9.2f} {process.memory_info().rss / 1e6:10.0f}"
                f" {len(process.open_files()):11} {workspace.store_path.stat().st_size / 1e6:9.0f}"
            )
            seconds.clear()
