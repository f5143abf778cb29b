import csv
import json
from pathlib import Path

import openpyxl
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topictide.report import markdown_page
from topictide.report.escaping import markdown, plain
from topictide.report.writing import write_files

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "![](x.png) [a](javascript:alert(1)) | b",
    "=1+1",
    "line\x0btab \u202e{{ 7*7 }}",
    "<r><t>x</t></r>",
]
URLS = [
    "javascript:alert(1)",
    "data:text/html,x",
    " http://a.test",
    'https://a.test/x) "y"|<b>',
    "file:///a",
    "//a.test",
]
SAFE_URL = "https://a.test/x%29%20%22y%22%7C%3Cb%3E"
FORMATS = ["html", "md", "xlsx", "csv", "json"]
render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


@pytest.fixture
def write(archive, workspace):
    def call(report, *formats):
        return write_files(archive.store, workspace, report, formats)

    return call


@pytest.fixture
def hostile(archive):
    for topic, (text, url) in enumerate(zip(HOSTILE, URLS, strict=True), 1):
        columns = dict.fromkeys(("title", "text", "source", "external_id"), text)
        for day in ("03", "04"):
            archive.add(topic, f"2024-03-{day} 10:00", url=url, likes=9, kept={text: text}, **columns)
        archive.describe(topic, text, summary=text, keywords=[text], places=[text])
        for rank in (1, 2):
            archive.put("threads", topic_id=topic, rank=rank, title=text, document_count=1)
        archive.put(
            "watches", watch_id=topic, name=text, kind="keywords", keywords=[], required=[], excluded=[]
        )
        archive.put("watch_matches", watch_id=topic, document_id=2 * topic, score=1, is_marked=False)
        health = {"state": "failing", "last_crawled_at": "2024-03-05", "longest_gap_days": 1}
        archive.put("sources", location=text, name=text, detail=text, **health)
    return archive.report("day", "2024-03-04", {"title": HOSTILE[0]}, sources=tuple(HOSTILE))


def assert_inert(page):
    assert not page.select("script, img, iframe, link, object, [onerror]")
    assert {link["href"] for link in page.select("a:not([href^='#'])")} == {SAFE_URL}
    for text in HOSTILE:
        assert " ".join(plain(text).split()) in " ".join(page.get_text().split())


def test_hostile_text_stays_text_in_html_and_markdown(hostile, write):
    html, md = (path.read_text(encoding="utf-8") for path in write(hostile, "html", "md"))
    assert_inert(BeautifulSoup(html, "html.parser"))
    assert_inert(BeautifulSoup(render(md + markdown_page.source_health(hostile)), "html.parser"))


def test_hostile_text_stays_text_in_spreadsheets(hostile, write):
    sheet, table = write(hostile, "xlsx", "csv")
    book = openpyxl.load_workbook(sheet)
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert [row[5].value.strip() for row in book.worksheets[0]][1:] == list(map(plain, HOSTILE))
    assert table.read_bytes().startswith(b"\xef\xbb\xbf")
    with table.open(encoding="utf-8-sig", newline="") as lines:
        assert list(csv.DictReader(lines))[3]["title"] == "'=1+1"


@given(st.text(st.sampled_from(list("\\`*_{}[]()#+-.!|~<>&;:/=$@ \n1aw灾")), min_size=1))
def test_escaped_markdown_renders_as_its_text(text):
    page = BeautifulSoup(render(markdown(text)), "html.parser")
    assert {tag.name for tag in page.find_all()} <= {"p"}
    assert page.get_text().strip() == " ".join(text.split())


@pytest.mark.parametrize("text", ["1. one", "2)", "a \\| b", "\\", "&lt;", "- x", "www.a.test"])
def test_escaped_markdown_stays_in_its_table_cell(text):
    escaped = markdown(text)
    page = BeautifulSoup(render(f"{escaped}\n\n| a | b |\n| - | - |\n| {escaped} | end |"), "html.parser")
    assert [tag.get_text() for tag in page.select("p, td")] == [text, text, "end"]


def test_the_chart_artifact_holds_only_its_own_images(hostile):
    images = markdown_page.trend_image(hostile).split("![](")[1:]
    assert len(images) == 1
    assert all(image.startswith("data:image/svg+xml;base64,") for image in images)


def text_of(path):
    if path.suffix == ".xlsx":
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    return path.read_text(encoding="utf-8")


def test_numbers_are_masked_in_every_format_unless_that_is_switched_off(archive, write):
    text = "请联系13812345678"
    archive.add(1, "2024-03-04 10:00", title=text, text=text, kept={"备注": text}, likes=9)
    archive.describe(1, text, summary=text, keywords=["13812345678"])
    for path in write(archive.report(), *FORMATS):
        assert "请联系138" in text_of(path)
        assert "12345678" not in text_of(path)
    assert all(text in text_of(path) for path in write(archive.report(settings={"mask": False}), *FORMATS))


def test_the_workbook_has_the_two_sheets_and_no_sender(archive, write):
    for day, sender in (("2024-03-04", 987654321), ("2024-03-06", 2)):
        archive.add(
            7, f"{day} 10:00", external_id="1234567890123456789", text="详情", sender_hash=sender, likes=3
        )
    archive.describe(7, "东湖区丽景小区噪音扰民", places=["丽景小区", "西湖区", "东湖区", "丽景"])
    (path,) = write(archive.report(settings={"language": "zh"}), "xlsx")
    book = openpyxl.load_workbook(path)
    topics, messages = list(book["热点问题表"].values), list(book["热点问题留言明细表"].values)
    assert topics[0][:6] == ("热度排名", "问题ID", "热度指数", "时间范围", "地点/人群", "问题描述")
    assert topics[1][:4] == (1, 7, 1.0, "2024/03/04至2024/03/06")
    assert topics[1][4].replace(" ", "") == "东湖区丽景小区"
    assert messages[0] == ("问题ID", "留言编号", "留言主题", "留言时间", "留言详情", "点赞数")
    assert (messages[1][1], str(messages[1][3])) == ("1234567890123456789", "2024-03-04 10:00:00")
    assert "987654321" not in text_of(path)


def test_a_huge_topic_makes_no_huge_report(archive, write):
    archive.add(1, "2024-03-04 10:00", 5000, text="A sentence. " * 20)
    html, data, sheet = write(archive.report(), "html", "json", "xlsx")
    assert html.stat().st_size + data.stat().st_size < 30_000
    assert json.loads(data.read_bytes())["hot"][0]["attention"] == 5000
    topics, messages = openpyxl.load_workbook(sheet, read_only=True)
    assert (list(topics.values)[1][-2:], messages.max_row) == ((5000, 1000), 1001)


def test_an_empty_workspace_and_an_undated_one_still_report(archive, write):
    assert "No documents" in text_of(write(archive.report(), *FORMATS)[0])
    archive.add(1, None, title="ཁ་སང་གི་གསར་འགྱུར།")
    page = text_of(write(archive.report(), *FORMATS)[0])
    assert "Undated documents" in page
    assert '<span lang="bo">ཁ་སང་གི་གསར་འགྱུར།</span>' in page


def test_a_file_that_is_held_open_gets_a_spare_name(archive, write, monkeypatch):
    replace = Path.replace

    def as_on_windows(path, target):
        if target.name == "all.xlsx":
            raise PermissionError
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    (path,) = write(archive.report(), "xlsx")
    assert [file.name for file in path.parent.iterdir()] == ["all-2.xlsx"]
