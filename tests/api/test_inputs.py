"""Reading what Python callers pass."""

from zoneinfo import ZoneInfo

from topictide.api.inputs import read_rows


def test_a_warning_names_the_python_argument(caplog):
    read_rows([{"text": "Dockers strike over pay"}], ZoneInfo("UTC"))
    assert caplog.messages[0].endswith('name it with columns={"published": NAME}')
