import pytest


@pytest.mark.parametrize(
    ("settings", "words", "named"),
    [
        ("", ["run", "missing.csv"], "missing.csv"),
        ("", ["run"], "nothing to collect"),
        ("", ["topics"], "nothing is stored"),
        ('timezon = "UTC"', ["run"], "timezon"),
        ("[report]\ntopp = 3", ["run"], "topp"),
        ('timezone = "Mars/Base"', ["run"], "Mars/Base"),
        ("timezone = UTC", ["run"], "line 1"),
    ],
)
def test_a_mistake_gets_one_line(workspace, process, settings, words, named):
    workspace.create()
    workspace.settings_path.write_text(settings)
    done = process(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert named in done.stderr and len(done.stderr.splitlines()) == 1


def test_init_keeps_what_is_there(workspace, cli):
    assert cli("init").strip() == str(workspace.settings_path)
    workspace.settings_path.write_text("# mine")
    cli("init")
    assert workspace.settings_path.read_text() == "# mine"


def test_the_c_locale_and_the_machines_zone_change_nothing(process, jsonl):
    machine = {"LC_ALL": "C", "TZ": "America/Lima"}
    path = jsonl([{"title": "青禾新城停水", "published": "2026-03-02 00:30"}], "留言 一.jsonl")
    assert "青禾新城停水" in process("run", "--direct", path, **machine).stdout
    assert (
        "2026-03-02 00:30:00+08:00" in process("sql", "select published_at from documents", **machine).stdout
    )
