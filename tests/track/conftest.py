import pytest

from topictide import pipeline


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    """Titles, reports and alerts have no bearing on matches, and take most of a small run."""
    skipped = ("describe topics", "report", "alert")
    monkeypatch.setattr(pipeline, "STEPS", tuple(step for step in pipeline.STEPS if step.name not in skipped))


@pytest.fixture
def matched(sql):
    """The external ids of a watch's matches."""

    def read(watch, where="true"):
        rows = sql(
            f"select watch, external_id from watch_matches m join documents using (document_id) where {where}"
        )
        return {row["external_id"] for row in rows if row["watch"] == watch}

    return read


@pytest.fixture
def bring(cli, jsonl):
    """Run on more documents, given as id=text."""

    def run(published="2026-03-09 09:00", **texts):
        rows = [{"id": name, "text": text, "published": published} for name, text in texts.items()]
        cli("run", "--direct", jsonl(rows))

    return run
