"""Changing topictide.toml, keeping the user's comments and layout."""

import shutil
from pathlib import Path

import tomlkit
from tomlkit.items import Array


def append_sources(path: Path, locations: list[str]) -> None:
    if not locations:
        return
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig"))
    if "sources" not in document:
        document.add(tomlkit.nl())
    sources = document.setdefault("sources", tomlkit.aot())
    for location in locations:
        table = tomlkit.inline_table() if isinstance(sources, Array) else tomlkit.table()
        sources.append(table.add("location", location))
    partial = path.with_suffix(".partial")
    shutil.copy(path, partial)  # For its permissions: it may hold credentials.
    partial.write_text(tomlkit.dumps(document), encoding="utf-8")
    partial.replace(path)
