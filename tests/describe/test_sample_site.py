"""The sample site's events are found and described. The labels in sample_events.json are model-labelled."""

import json
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

SITE = Path(__file__).parents[2] / "data" / "site"
EVENTS = json.loads(Path(__file__).with_name("sample_events.json").read_text(encoding="utf-8"))
NAMES = {
    "flood": "桐溪县",
    "recall": "麦屿乳业",
    "strike": "Port Averly",
    "theft": "Quillon Museum",
    "horses": "རྟ་རྒྱུག",
}


def test_every_page_is_marked_as_fiction_and_every_article_is_labelled():
    pages = {page.relative_to(SITE).as_posix(): page.read_bytes() for page in SITE.rglob("*.html")}
    assert all(b"Fiction" in page for page in pages.values())
    assert {path for path in pages if not path.endswith("index.html")} == set(EVENTS)
    assert len(EVENTS) >= 80


@pytest.fixture
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.slow
def test_each_event_is_one_topic_that_names_it(site, cli, sql):
    cli("run", "--direct", site)
    rows = sql(
        "select url, topic_id, topics.title, topics.keywords, is_routine"
        " from documents join topics using (topic_id)"
    )
    events = {row["url"].removeprefix(site): row for row in rows}
    assert set(events) == set(EVENTS)
    assert not any(row["is_routine"] for row in rows)
    for event, size in Counter(EVENTS.values()).items():
        if size > 1:
            (topic_id,) = {row["topic_id"] for path, row in events.items() if EVENTS[path] == event}
            assert sum(row["topic_id"] == topic_id for row in rows) == size
    for path, row in events.items():
        if name := NAMES.get(EVENTS[path]):
            assert name in row["title"]
            assert any(name in keyword for keyword in row["keywords"])
