import pytest
from crawl.loopback import article, headline, index

from topictide.errors import InputError, TopictideError
from topictide.settings import read_settings


@pytest.mark.parametrize(
    "before",
    ["", '[[sources]]\nlocation = "a.csv"\n\n[report]\n', 'sources = [{ location = "a.csv" }]\n'],
)
def test_adding_keeps_the_settings_and_adds_each_address_once(cli, workspace, tmp_path, before):
    workspace.create()
    workspace.settings_path.write_text(f"# 我的注释\n{before}", encoding="utf-8")
    (tmp_path / "list.txt").write_text(
        "\ufeffone.test/\r\n\r\n# two\r\nhttp://two.test/rss\r\n", encoding="utf-8"
    )
    cli("sources", "add", "https://one.test")
    assert "Added 1" in cli("sources", "add", "--from", tmp_path / "list.txt")
    added = [source.location for source in read_settings(workspace.settings_path).sources if source.is_web]
    assert added == ["https://one.test", "http://two.test/rss"]
    assert "我的注释" in workspace.settings_path.read_text(encoding="utf-8")
    assert cli("sources").count("not crawled yet") == 2


@pytest.mark.parametrize(
    "address",
    [
        "留言.xlsx",
        "rows.jsonl.gz",
        "inbox",
        "./data/inbox",
        "ftp://a.test/",
        "not an address",
        "https://me:sesame@a.test/",
        "http://[",
    ],
)
def test_one_bad_address_adds_none(cli, workspace, address):
    with pytest.raises(InputError) as error:
        cli("sources", "add", "https://good.test", address)
    assert "sesame" not in str(error.value)
    assert not workspace.settings.sources


@pytest.mark.parametrize(
    "setting", ['include = ["("]', 'selectors = {body = "p"}', 'headers = {A = "b\\nc"}']
)
def test_a_bad_setting_is_refused(workspace, setting):
    workspace.create()
    workspace.settings_path.write_text(f'[[sources]]\nlocation = "http://a.test"\n{setting}')
    with pytest.raises(InputError, match=r"sources\[0\]"):
        read_settings(workspace.settings_path)


def test_checking_previews_and_stores_nothing(cli, serve, workspace):
    site = serve({"/": index("/a", "/gone"), "/a": article("a")})
    shown = cli("sources", "check", site.url)
    assert headline("a") in shown and "2024-03-05 10:00" in shown and "HTTP 404" in shown
    assert not workspace.folder.exists()
    with pytest.raises(TopictideError, match="HTTP 404"):
        cli("sources", "check", f"{site.url}/nowhere")


@pytest.mark.slow
def test_a_run_goes_on_past_a_dead_source_and_sources_shows_both(cli, serve, sql):
    site = serve({"/": index("/a"), "/a": article("a")})
    cli("run", "--direct", f"{site.url}/nowhere", site.url)
    assert sql("select count(topic_id) as n from documents") == [{"n": 1}]
    failing, healthy = cli("sources").splitlines()[2:]
    assert "failing" in failing and "HTTP 404" in failing
    assert healthy.split()[1:3] == ["ok", "1"]


@pytest.mark.slow
def test_an_address_on_the_command_line_keeps_its_settings(cli, serve, workspace):
    site = serve({"/": index("/a", "/ad"), "*": article("a")})
    workspace.create()
    workspace.settings_path.write_text(f'[[sources]]\nlocation = "{site.url}/"\nexclude = ["/ad"]')
    cli("run", "--direct", site.url)
    assert {"/a", "/ad"} & set(site.take_paths()) == {"/a"}


@pytest.mark.slow
def test_a_removed_site_leaves_the_settings_and_the_report_but_keeps_its_documents(
    cli, serve, sql, workspace
):
    site = serve({"/": index("/a"), "/a": article("a")})
    cli("sources", "add", site.url, f"{site.url}/mistyped")
    cli("run", "--direct")
    report = workspace.reports_folder / "latest.html"
    assert "mistyped" in report.read_text(encoding="utf-8")
    cli("sources", "remove", f"{site.url.removeprefix('http://')}/mistyped")
    assert "mistyped" not in cli("sources") + report.read_text(encoding="utf-8")
    cli("sources", "remove", f"{site.url}/")
    assert not read_settings(workspace.settings_path).sources and not sql("from sources")
    assert len(sql("from documents")) == 1
    cli("run", "--direct", site.url)
    assert sql("select state, document_count from sources") == [{"state": "ok", "document_count": 1}]
    cli("sources", "remove", site.url)
    assert not sql("from sources")


@pytest.mark.parametrize(
    "before",
    [
        '[[sources]]\nlocation = "a.csv"\n[[sources]]\nlocation = "http://a.test"\nexclude = [\n  "x",\n]\n'
        '[sources.headers]\nA = "b"\n\n# 我的注释\n[report]\ntop = 3\n',
        'sources = [{ location = "a.csv" }, { location = "http://a.test" }]\n# 我的注释\n[report]\ntop = 3\n',
    ],
)
def test_removing_keeps_the_other_settings_and_the_comments(cli, workspace, before):
    workspace.create()
    workspace.settings_path.write_text(before, encoding="utf-8")
    with pytest.raises(InputError, match="no site is named 'other'"):
        cli("sources", "remove", "a.test", "other")
    assert workspace.settings_path.read_text(encoding="utf-8") == before
    cli("sources", "remove", "a.test")
    settings = read_settings(workspace.settings_path)
    assert ([source.location for source in settings.sources], settings.report.top) == (["a.csv"], 3)
    assert "我的注释" in workspace.settings_path.read_text(encoding="utf-8")


def test_a_site_without_https_is_told_apart_from_a_bad_certificate(cli, serve):
    with pytest.raises(TopictideError, match="with http://"):
        cli("sources", "check", serve({}).url.removeprefix("http://"))
