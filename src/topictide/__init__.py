"""Find and follow news topics in Chinese, English and Tibetan."""

import os
from pathlib import Path
from pkgutil import resolve_name

# numba keeps compiled code beside its source or in the user's home, and fails if it can write to neither.
if "NUMBA_CACHE_DIR" not in os.environ and not os.access(Path(__file__).parent, os.W_OK):
    os.environ["NUMBA_CACHE_DIR"] = str(resolve_name("topictide.caches:cache_folder")())
