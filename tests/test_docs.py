"""The manual says what the product does."""

import re
import shlex
import tomllib
from pathlib import Path

import click
import msgspec
import pytest

from topictide.cli.main import COMMANDS, topictide
from topictide.settings import Settings

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]}
MANUAL = "\n".join(PAGES.values())


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.DOTALL | re.MULTILINE)


def commands(group=topictide, prefix=""):
    for name in getattr(group, "commands", {}):
        command = group.get_command(None, name)
        yield prefix + name, command
        yield from commands(command, f"{name} ")


def settings(kind):
    if isinstance(kind, msgspec.inspect.StructType):
        for field in kind.fields:
            yield field.name
            yield from settings(field.type)
    elif hasattr(kind, "item_type"):
        yield from settings(kind.item_type)


def test_every_command_has_help_and_a_row():
    for name, command in commands():
        assert command.help, name
        assert " " in name or command.help.splitlines()[0] == COMMANDS[name]
        assert f"`{name}" in PAGES[ROOT / "docs" / "reference" / "commands.md"], name
        assert [p.name for p in command.params if isinstance(p, click.Option) and not p.help] == [], name


def test_the_commands_shown_exist():
    lines = re.findall(
        r"^(?:uv run )?topictide (.*)", "\n".join(blocks("sh")).replace("\\\n", ""), re.MULTILINE
    )
    assert len(lines) > 40
    for line in lines:
        command, words = topictide, shlex.split(line, comments=True)
        while words and words[0] in getattr(command, "commands", {}):
            command = command.get_command(None, words.pop(0))
        known = {
            name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)
        }
        assert command is not topictide, line
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, line


def test_every_setting_is_documented():
    names = settings(msgspec.inspect.type_info(Settings))
    assert [name for name in names if not re.search(rf"[`\[.]{name}[`\] ]", MANUAL)] == []


def test_the_settings_shown_are_valid():
    example = (ROOT / "data" / "topictide.toml").read_text(encoding="utf-8")
    assert msgspec.toml.decode(example, type=Settings) == Settings()
    uncommented = "\n".join(re.findall(r"^# (\[.*|\w+ = .*)", example, re.MULTILINE))
    for text in [uncommented, *blocks("toml")]:
        msgspec.toml.decode(text, type=Settings)


def test_the_queries_shown_run_and_every_view_is_listed(stories, sql):
    quoted = re.findall(r'^topictide sql "([^"]+)"', MANUAL, re.MULTILINE)
    assert all(isinstance(sql(query), list) for query in blocks("sql") + quoted)
    views = sql("select view_name from duckdb_views() where schema_name = 'main' and not internal")
    assert [
        row for row in views if f"`{row['view_name']}`" not in PAGES[ROOT / "docs" / "reference" / "sql.md"]
    ] == []


def test_the_guide_uses_the_labels_of_the_app():
    phrases = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("data/wording/*.toml"))
    guide = "\n".join(text for path, text in PAGES.items() if path.parent.name == "guide")
    labels = {" ".join(label.split()) for label in re.findall(r"\*\*([^*]+)\*\*", guide)}
    assert len(labels) > 20
    # "By theme" and "By place" are made from "By {}".
    assert {label for label in labels if f'"{label}"' not in phrases} <= {"By theme", "By place"}


def test_the_architecture_names_files_that_exist():
    tree = [
        path.as_posix() + "/" * path.is_dir()
        for folder in ("src", "sql", "data", "flows", "tasks", "tests")
        for path in [ROOT / folder, *(ROOT / folder).rglob("*")]
    ]
    named = re.findall(r"`([\w/]+(?:/|\.py))`", PAGES[ROOT / "docs" / "how-it-works" / "architecture.md"])
    assert len(named) > 40
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in tree)] == []


def test_the_readme_leads_to_every_page():
    pages = [path.relative_to(ROOT).as_posix() for path in PAGES if path != ROOT / "README.md"]
    assert [page for page in pages if f"]({page}" not in PAGES[ROOT / "README.md"]] == []


def test_the_changelog_begins_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert re.findall(r"^## (.*)", PAGES[ROOT / "CHANGELOG.md"], re.MULTILINE)[0] == version


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", PAGES[page], flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
