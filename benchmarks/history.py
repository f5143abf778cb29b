"""The cost of an import, of one more day and of every reading command, at 50,000 and 500,000 documents."""

import shutil
import time
from itertools import islice
from pathlib import Path

from timing import middle, topictide
from year import DOCUMENTS, write_rows, year

from topictide.services.sql import examples

DAY = 2_000


def measure(shared: Path, scratch: Path) -> None:
    for size in (DOCUMENTS // 10, DOCUMENTS):
        rows, workspace = year(shared / "streams" / "zh-stream.jsonl.gz"), scratch / f"history-{size}"
        archive = write_rows(scratch / "archive.jsonl", islice(rows, size))
        days = [write_rows(scratch / f"day-{n}.jsonl", islice(rows, DAY)) for n in range(3)]
        imported = topictide(workspace, "run", "--direct", archive)
        print(f"\n{size:,} documents: import {imported.seconds:.1f} s, {imported.megabytes:.0f} MB")
        print("  steps:", imported.steps)
        day = middle([topictide(workspace, "run", "--direct", path) for path in days])
        publishing = day.steps["Publish"]
        print(f"  one more day: {day.seconds - publishing:.1f} s, and {publishing:.1f} s to publish")
        print("  steps:", day.steps)
        began = time.perf_counter()
        megabytes = shutil.copyfile(workspace / "topics.duckdb", scratch / "copy").stat().st_size / 1e6
        print(f"  an unsynced copy of its {megabytes:.0f} MB: {time.perf_counter() - began:.1f} s")
        time_commands(workspace)


def time_commands(workspace: Path) -> None:
    commands = [["--help"], ["topics"], ["show", "1"], ["search", "北京 暴雨"], ["search", "GDP"], ["report"]]
    commands += [["report", "--period", "all"], *(["sql", name] for name in examples())]
    for words in commands:
        result = middle([topictide(workspace, *words) for _ in range(3)])
        print(f"  {' '.join(words):26} {result.seconds:.2f} s")
    added = topictide(workspace, "watch", "add", "sample", "--document", "100")
    print(f"  {'watch add':26} {added.seconds - added.steps['Publish']:.2f} s, publishing aside")
