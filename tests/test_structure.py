"""The direction of imports, and what the package ships."""

import ast
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SOURCE = ROOT / "src" / "topictide"
# The interfaces, from the innermost. Nothing imports one that comes after it, and no feature imports any.
INTERFACES = ["services", "api", "tasks", "flows", "web", "cli", "__main__"]
ONLY_IN = {
    "prefect": {"flows", "tasks", "orchestration"},
    "requests": {"collect", "alert"},
    "click": {"cli"},
}


def modules():
    for folder, base in ((SOURCE, SOURCE), (ROOT / "flows", ROOT), (ROOT / "tasks", ROOT)):
        for path in folder.rglob("*.py"):
            if path != SOURCE / "__init__.py":
                yield path.relative_to(base).parts[0].removesuffix(".py"), path


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (
                (prefix + alias.name).removeprefix("topictide.").split(".")[0] for alias in node.names
            )


def test_imports_go_one_way():
    wrong = [
        f"{path.relative_to(ROOT)} imports {name}"
        for part, path in modules()
        for name in imported(path)
        if name in INTERFACES[INTERFACES.index(part) + 1 if part in INTERFACES else 0 :]
        or part not in ONLY_IN.get(name, {part})
    ]
    assert wrong == []


def test_every_package_is_shipped():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"][
        "packages"
    ]
    found = {".".join(path.parent.relative_to(SOURCE.parent).parts) for path in SOURCE.rglob("__init__.py")}
    assert found <= set(listed)


@pytest.mark.parametrize(
    ("module", "heavy"), [("cli.main", "numpy duckdb rich"), ("pipeline", "prefect numba requests")]
)
def test_start_up_imports_nothing_heavy(module, heavy):
    code = f"import sys, topictide.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()).isdisjoint(heavy.split())
