"""What Prefect adds to a run, and the demo with nothing compiled."""

import os
import subprocess
import sys
import time
from pathlib import Path

from timing import middle, topictide
from year import read_rows, write_rows

# Enough for the server to finish starting.
SETTLING_SECONDS = 20


def measure(shared: Path, scratch: Path) -> None:
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "compiled")
    print(f"demo, nothing compiled: {topictide(scratch / 'cold', 'demo').seconds:.1f} s")
    print(f"demo, in a new workspace: {topictide(scratch / 'warm', 'demo').seconds:.1f} s")
    del os.environ["NUMBA_CACHE_DIR"]

    rows, workspace = read_rows(shared / "streams" / "zh-stream.jsonl.gz"), scratch / "served"
    paths = [write_rows(scratch / f"{n}.jsonl", rows[100 * n : 100 * n + 100]) for n in range(7)]
    topictide(workspace, "run", "--direct", paths.pop())
    command = [sys.executable, "-m", "topictide", "--workspace", workspace, "serve"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            time.sleep(SETTLING_SECONDS)
            direct = middle([topictide(workspace, "run", "--direct", path) for path in paths[::2]])
            flow = middle([topictide(workspace, "run", path) for path in paths[1::2]])
        finally:
            server.terminate()
    print(
        f"100 documents: {direct.seconds:.1f} s with --direct, {flow.seconds:.1f} s against a running server"
    )
