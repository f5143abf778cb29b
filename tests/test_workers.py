import operator
import os
import subprocess
import sys
import time
from functools import partial

import pytest

from topictide.workers import spread_locally


@pytest.mark.slow
@pytest.mark.skipif(os.cpu_count() == 1, reason="one core has no worker")
def test_this_process_and_a_worker_share_the_work_and_keep_its_order():
    # The first call holds this process's core, so the next must go elsewhere.
    calls = [partial(time.sleep, 1), *[os.getpid] * 3, *(partial(abs, -n) for n in range(50))]
    _, *results = spread_locally(operator.call, calls)
    assert set(results[:3]) - {os.getpid()}
    assert results[3:] == list(range(50))
    assert os.getpid() in spread_locally(operator.call, [os.getpid] * 2)


@pytest.mark.slow
@pytest.mark.parametrize("place", range(3))
def test_an_error_reaches_the_caller_wherever_it_happened(place):
    with pytest.raises(ValueError, match="'x'"):
        list(spread_locally(int, ["x" if each == place else "1" for each in range(3)]))


@pytest.mark.slow
def test_workers_do_not_run_a_users_script_again(tmp_path):
    script = tmp_path / "unguarded.py"
    script.write_text(
        "from topictide.workers import spread_locally\nprint(list(spread_locally(abs, [-1, -2, -3])))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "[1, 2, 3]\n"
