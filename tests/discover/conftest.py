import pytest

from topictide.discover import recall


@pytest.fixture
def short_memory(monkeypatch):
    """Few documents are recent, so that the rest must be recalled."""
    monkeypatch.setattr(recall, "MOST_RECENT", 10)
    monkeypatch.setattr(recall, "SEEDS", 5)
