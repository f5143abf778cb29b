import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from crawl.loopback import article, index
from filelock import FileLock, Timeout

from topictide.collect.web import crawl as crawling
from topictide.pipeline import run_pipeline
from topictide.settings.sources import Source


@pytest.mark.slow
def test_a_correction_lands_while_a_crawl_waits_and_shows_no_page_without_a_topic(
    serve, stories, workspace, cli, sql, monkeypatch
):
    def stall(handler):
        has_stalled.set()
        may_go_on.wait(60)
        return article("b")

    has_stalled, may_go_on = threading.Event(), threading.Event()
    monkeypatch.setattr(crawling, "BATCH_PAGES", 1)
    site = serve({"/": index("/a", "/b"), "/a": article("a"), "/b": stall})
    topic = next(iter(stories().values()))
    with ThreadPoolExecutor() as threads:
        run = threads.submit(run_pipeline, workspace, [Source(site.url)])
        try:
            assert has_stalled.wait(60)
            cli("topic", "rename", topic, "Renamed meanwhile")
            assert sql(f"select title from topics where topic_id = {topic}") == [
                {"title": "Renamed meanwhile"}
            ]
            assert not sql("from documents where topic_id is null or url is not null")
            with pytest.raises(Timeout):
                FileLock(workspace.run_lock_path).acquire(blocking=False)
        finally:
            may_go_on.set()
        assert run.result().counts["new"] == 2
    assert sql(f"select title from topics where topic_id = {topic}") == [{"title": "Renamed meanwhile"}]


@pytest.mark.slow
def test_a_run_of_files_does_not_import_the_crawler(process, jsonl):
    rows = jsonl([{"title": "Otters return"}])
    done = process("run", "--direct", rows, PYTHONPROFILEIMPORTTIME="1")
    assert done.returncode == 0 and "topictide.collect.files" in done.stderr
    assert "topictide.collect.web" not in done.stderr
