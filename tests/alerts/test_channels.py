"""Messages as each service gets them."""

import hmac
import json
import os
import re
import socket
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from topictide.alert.channels import Apprise, DeliveryError, WeCom, connect
from topictide.alert.delivery import pack
from topictide.alert.message import Alert, MessageLine, as_markdown, as_text, inert, link, title_of
from topictide.errors import InputError
from topictide.report.articles import web_link
from topictide.workspace import Workspace

HOSTILE = (
    '<at user_id="all"> <@all> <!channel> ![a](http://evil.example/a) www.evil.example\r\nBcc: x '
    "13812345678 11010519491231002X"
)
ALERT = Alert(1, "burst", "Burst", MessageLine("A title"))
PIECES = [
    *"[]()<>!*_`~#&;\\@:/. \n-+=|a1中",
    "http://",
    "&lt;",
    "![a](",
    "www.",
    "evil.com",
    "\x0b",
    "\u202e",
]
hostile_text = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


def service(workspace):
    return connect(Workspace(workspace.folder).settings.alerts.channels[0])


@pytest.mark.slow
def test_hostile_titles_and_numbers_are_harmless_in_every_channel(
    channels, hooks, letters, run, news, past, cli, sql
):
    channels("feishu", "dingtalk", "wecom", "webhook", "apprise")
    run(past() + news("flood", 2, url=None))
    cli("topic", "rename", sql("from topics where document_count = 2")[0]["topic_id"], HOSTILE)
    cli("watch", "add", "dam", "--keyword", "Orlin")
    run(
        news("flood", first=2, url=None)
        + news("flood", 1, first=11, title=HOSTILE, url="javascript:alert(1)")
    )
    (letter,) = letters
    assert letter["Bcc"] is None
    bodies = [body for _, body in hooks.accepted] + [letter["Subject"] + letter.get_content()]
    assert len(bodies) == 5
    for body in bodies:
        assert "＜＠all＞" in body
        assert "138＊＊＊＊＊＊＊＊" in body
        assert not re.search(r"<|@|\]\(|://|evil\.example|javascript|12345678|19491231", body)


@given(hostile_text, hostile_text)
def test_markdown_holds_only_our_own_link(title, path):
    url = link(web_link(f"https://news.example/{path}"))
    line = MessageLine(inert(f"{title}."), url)
    tokens = MarkdownIt().parse(as_markdown([Alert(1, "watch", "Watch", line, (MessageLine(inert(title)),))]))
    assert {token.type for token in tokens} == {"paragraph_open", "inline", "paragraph_close"}
    marks = [child.type for child in tokens[1].children if child.type != "text"]
    assert marks == ["strong_open", "strong_close", "link_open", "link_close", "hardbreak"]


@given(
    st.lists(st.tuples(st.text("a闻ཀ😀", max_size=300), st.integers(0, 12), st.integers(0, 1100)), max_size=8)
)
def test_packing_keeps_every_alert_in_order_and_within_the_limit(shapes):
    lines = [
        (MessageLine(inert(text), link("http://a/" + "x" * length)), count) for text, count, length in shapes
    ]
    alerts = [Alert(n, "digest", "Digest", line, (line,) * count) for n, (line, count) in enumerate(lines)]
    messages = list(pack(alerts, WeCom("", None), set()))
    assert [alert.alert_id for message in messages for alert in message] == list(range(len(alerts)))
    assert all(len(as_markdown(message).encode()) <= 4096 for message in messages)


@pytest.mark.parametrize(
    ("name", "answer", "reason"),
    [
        ("feishu", (200, {"code": 19024}), "code 19024"),
        ("feishu", (200, {"page": "sign in to the Wi-Fi"}), "not this service's"),
        ("dingtalk", (200, {"errcode": 310000}), "code 310000"),
        ("webhook", (429, {}), "HTTP 429"),
        ("webhook", (302, {}), "HTTP 302"),
    ],
)
def test_what_is_not_a_delivery(channels, hooks, workspace, name, answer, reason):
    channels(name)
    hooks.interfere = lambda *_: answer
    with pytest.raises(DeliveryError, match=reason):
        service(workspace).send([ALERT])


def test_an_answer_that_drips_is_given_up(channels, hooks, workspace, monkeypatch):
    channels("webhook")
    monkeypatch.setattr("topictide.alert.channels.SEND_SECONDS", 0.3)
    done = threading.Event()

    def drip(request, *_):
        while not done.wait(0.02):
            request.wfile.write(b"H")

    hooks.interfere = drip
    with pytest.raises(DeliveryError, match="no answer"):
        service(workspace).send([ALERT])
    done.set()


def test_a_mail_server_that_hangs_leaves_no_thread_for_the_process_to_wait_for(monkeypatch):
    monkeypatch.setattr("topictide.alert.channels.SEND_SECONDS", 0.3)
    before = set(threading.enumerate())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        mail = Apprise(f"mailto://{address}?from=a@example.test&to=b@example.test&mode=insecure", None)
        with pytest.raises(DeliveryError, match="no answer"):
            mail.send([ALERT])
        assert all(thread.daemon for thread in set(threading.enumerate()) - before)


def test_a_webhook_is_signed(channels, hooks, workspace):
    channels("webhook")
    service(workspace).send([ALERT])
    digest = hmac.new(
        os.environ["SIGNING"].encode(), hooks.bodies("webhook")[0].encode(), "sha256"
    ).hexdigest()
    assert hooks.headers["X-Topictide-Signature"] == f"sha256={digest}"


def test_slack_gets_plain_text(hooks, monkeypatch):
    sent = []

    def accept(request, service, body):
        sent.append(json.loads(body))
        request.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 2\r\n\r\nok")

    slack = Apprise("slack://T000/B000/XXXX", None)
    # apprise posts to the stand-in, which is also the proxy for any other address, so nothing can leave.
    monkeypatch.setattr(type(slack.target), "webhook_url", f"http://127.0.0.1:{hooks.server_port}/slack")
    monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{hooks.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hooks.interfere = accept
    slack.send([Alert(1, "burst", "Burst", MessageLine(inert(HOSTILE), "https://news.example/1"))])
    assert sent[0]["mrkdwn"] is False
    assert re.findall(r"\w+://\S+|[<@]", sent[0]["attachments"][0]["text"]) == ["https://news.example/1"]


@pytest.mark.parametrize(("kind", "code"), [("feishu", 11232), ("dingtalk", 130101), ("wecom", 45009)])
def test_throttling_is_waited_out_and_is_no_refusal(channels, hooks, workspace, kind, code):
    channels(kind)
    service = connect(workspace.settings.alerts.channels[0])
    answers = [(200, {"code": code, "errcode": code})] * 4 + [(429, {}), None]
    hooks.interfere = lambda *_: answers.pop(0)
    with pytest.raises(DeliveryError, match="throttled") as raised:
        service.send([ALERT])
    assert not raised.value.is_refusal
    service.send([ALERT])
    assert len(hooks.accepted) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("url", "limit"), [(f"discord://{'1' * 24}/{'a' * 64}", 2000), (f"tgram://123456789:{'a' * 35}/1", 4096)]
)
def test_a_full_message_fits_with_its_title(url, limit):
    waiting = [Alert(n, "burst", "Burst", MessageLine("x" * (200 if n % 9 == 0 else 5))) for n in range(300)]
    sizes = [len(title_of(each)) + len(as_text(each)) for each in pack(waiting, Apprise(url, None), set())]
    assert 0.8 * limit < max(sizes) < limit


def test_the_test_command(channels, hooks, process):
    channels("feishu", "wecom")
    result = process("alerts", "test", SIGNING="wrong")
    assert (result.returncode, result.stdout) == (1, "feishu: refused with code 19021\nwecom: sent\n")
    assert len(hooks.accepted) == 1


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ('type = "feishu"\nurl_env = "https://hook.example/hunter2"', "name of an environment variable"),
        ('type = "feishu"\nurl = "https://hook.example/hunter2"', "unknown setting `url`"),
        ('type = "feishu"\nurl_env = "A"\nsecret_env = "SEChunter2"', "name of an environment variable"),
        ('type = "wecom"\nurl_env = "A"', "two channels are called 'wecom'"),
    ],
)
def test_mistakes_in_the_settings_quote_no_secret(channels, workspace, table, advice):
    channels("wecom", after=f"[[alerts.channels]]\n{table}")
    with pytest.raises(InputError, match=advice) as raised:
        service(workspace)
    assert "hunter2" not in str(raised.value)
