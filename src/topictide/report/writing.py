"""Reports as files in the workspace, and the record of those that runs and schedules wrote."""

import hashlib
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from topictide.errors import TopictideError
from topictide.report.articles import read_messages
from topictide.report.build import build_report
from topictide.report.hot_list import masker
from topictide.report.html_page import to_html
from topictide.report.markdown_page import to_markdown
from topictide.report.model import Report
from topictide.report.records import to_csv, to_json
from topictide.report.store import record_report
from topictide.scope import Scope, Span
from topictide.store.database import Store
from topictide.workspace import Workspace

log = logging.getLogger(__name__)

# Other names tried for a file that a program holds open.
SPARE_NAMES = 9


def write_files(
    store: Store, workspace: Workspace, report: Report, formats: Sequence[str], name: str | None = None
) -> list[Path]:
    """Write the report in each format. The same scope gets the same name, and replaces the older file."""
    name = name or file_name(report.scope)
    return [
        _save(workspace.reports_folder / f"{name}.{extension}", _render(store, workspace, report, extension))
        for extension in dict.fromkeys(formats)
    ]


def write_scheduled(store: Store, workspace: Workspace, span: Span) -> tuple[Report, list[Path]]:
    """Write a scheduled report in the configured formats, and then record it. The store must be writable."""
    report = build_report(store, workspace.settings, Scope(span))
    paths = write_files(store, workspace, report, workspace.settings.report.formats)
    with store.transaction():
        record(store, report, is_scheduled=True)
    return report, paths


def record(store: Store, report: Report, *, is_scheduled: bool) -> None:
    columns = ("rank", "topic_id", "title", "attention", "heat", "burst")
    rows = [{name: getattr(topic, name) for name in columns} for topic in report.hot]
    record_report(store, report.scope.span, rows, is_scheduled=is_scheduled)


def file_name(scope: Scope) -> str:
    span = scope.span
    parts = [span.period]
    if span.start:
        pattern = {"month": "%Y-%m", "since": "%Y-%m-%d-%H%M"}.get(span.period, "%Y-%m-%d")
        parts.append(span.start.strftime(pattern))
    if span.period == "range":
        parts.append(f"to-{span.last_day}")
    if scope.rank_by != "heat":
        parts.append(f"by-{scope.rank_by}")
    if scope.sources or scope.kept:
        # Filters are users' text, which no file system takes whole.
        filters = repr((sorted(scope.sources), sorted(scope.kept.items())))
        parts.append(hashlib.sha256(filters.encode()).hexdigest()[:8])
    return "-".join(parts)


def _render(store: Store, workspace: Workspace, report: Report, extension: str) -> bytes:
    if extension == "xlsx":
        from topictide.report.workbook import to_xlsx

        most = workspace.settings.report.sheet_documents
        if any(topic.attention > most for topic in report.hot[: report.top]):
            log.warning(
                "The workbook lists %d documents of each topic; report.sheet_documents sets this", most
            )
        return to_xlsx(report, read_messages(store, report, most, masker(workspace.settings)))
    text = {"html": to_html, "md": to_markdown, "csv": to_csv, "json": to_json}[extension](report)
    # Without the mark, Excel reads a CSV file in the system's code page.
    return text.encode("utf-8-sig" if extension == "csv" else "utf-8")


def _save(path: Path, content: bytes) -> Path:
    """Replace the file whole. Windows refuses while Excel has it open; then a numbered name is used."""
    path.parent.mkdir(exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        for target in (path, *(path.with_stem(f"{path.stem}-{n + 2}") for n in range(SPARE_NAMES))):
            try:
                return partial.replace(target)
            except PermissionError:
                log.warning("Another program holds %s open", target)
    finally:
        partial.unlink(missing_ok=True)
    raise TopictideError(f"cannot replace {path}; close the programs that have it and its copies open")
