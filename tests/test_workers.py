import subprocess
import sys

import pytest


@pytest.mark.slow
def test_workers_do_not_run_a_users_script_again(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "from topictide.workers import spread_locally\nprint(list(spread_locally(abs, [-1, -2, -3])))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "[1, 2, 3]\n"
