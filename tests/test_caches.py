import importlib
import os

import pytest

import topictide
from topictide.caches import cache_folder


@pytest.mark.skipif(os.name == "nt", reason="reads POSIX modes")
def test_a_read_only_install_with_no_home_caches_in_a_private_temporary_folder(monkeypatch, tmp_path):
    (tmp_path / "no-home").touch()
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path / "no-home")})
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda path, _: path.is_relative_to(tmp_path))
    importlib.reload(topictide)
    folder = tmp_path / f"topictide-{os.getuid()}"
    assert os.environ["NUMBA_CACHE_DIR"] == str(folder)
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.rmdir()
    folder.symlink_to(tmp_path)  # As another user might have left it.
    assert cache_folder() != folder
