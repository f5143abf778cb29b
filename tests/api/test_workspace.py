import ast
import json
from pathlib import Path

import duckdb
import pytest
from stories import story_rows

from topictide.api import InputError, open_workspace

pytestmark = pytest.mark.slow


def test_python_and_the_command_line_share_a_workspace(workspace, cli, sql):
    news = open_workspace(workspace.folder, tables="pyarrow")
    *topics, rejected = news.add([*story_rows(), {"id": "empty"}])
    assert news.add(story_rows()) == topics and rejected is None
    assert [row["topic_id"] for row in sql("from documents order by document_id")] == topics
    flood, strike = topics[0], topics[4]

    with duckdb.connect(workspace.published_path, read_only=True):  # The user's own, left open.
        news.merge(flood, strike)
        assert open_workspace(workspace.folder).resolve(strike) == flood
    cli("topic", "undo")
    news.move("D1", strike)
    assert [topic.documents for topic in news.topics() if topic.topic_id == strike] == [[1, 5, 6, 7]]

    assert set(news.watch("port", keywords="harbour")["document_id"].to_pylist()) == {5, 6, 7}
    assert "port" in cli("watch", "list")
    (path,) = news.report("json", watch="port")
    assert json.loads(path.read_bytes())["totals"]["document_count"] == 3
    assert news.sql("select count(*) as n from documents").to_pylist() == [{"n": 10}]
    with pytest.raises(InputError, match="read-only"):
        news.sql("delete from internal.documents")


def test_the_example_notebook_runs(monkeypatch, tmp_path):
    pytest.importorskip("pandas")
    monkeypatch.chdir(tmp_path)
    notebook = json.loads((Path(__file__).parents[2] / "examples" / "sample_site.ipynb").read_bytes())
    names, outputs = {}, []
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            *statements, last = ast.parse("".join(cell["source"])).body
            exec(compile(ast.Module(statements, []), "cell", "exec"), names)
            value = eval(compile(ast.Expression(last.value), "cell", "eval"), names)
            show = getattr(value, "_repr_html_", None) or getattr(value, "_repr_svg_", value.__repr__)
            outputs.append(show())
    assert sum("Harrowfell" in output for output in outputs) >= 4
    assert (tmp_path / "attention.svg").read_text(encoding="utf-8").startswith("<svg")
