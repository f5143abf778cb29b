"""Stand-ins on loopback for the services, which check what the real ones check."""

import base64
import email
import email.policy
import hashlib
import hmac
import json
import socketserver
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

TOKEN, SECRET = "t0ken-in-the-address", "SEC-signing-key"


def signed(key, message):
    return base64.b64encode(hmac.new(key.encode(), message.encode(), hashlib.sha256).digest()).decode()


def answer_of(service, body, query):
    message = json.loads(body)
    if service == "feishu":
        stamp = message["timestamp"]
        is_right = (
            message["sign"] == signed(f"{stamp}\n{SECRET}", "") and abs(int(stamp) - time.time()) < 3600
        )
        return {"code": 9499 if len(body) > 20_000 else 0 if is_right else 19021}
    if service == "dingtalk":
        stamp = query["timestamp"][0]
        is_right = query["sign"] == [signed(SECRET, f"{stamp}\n{SECRET}")]
        is_right &= abs(int(stamp) / 1000 - time.time()) < 3600
        return {"errcode": 460101 if len(body) > 20_000 else 0 if is_right else 310000}
    if service == "wecom":
        return {"errcode": 40058 if len(message["markdown"]["content"].encode()) > 4096 else 0}
    return {}


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        address = urlsplit(self.path)
        service, body = address.path.split("/")[1], self.rfile.read(int(self.headers["Content-Length"]))
        query = parse_qs(address.query)
        self.server.headers = self.headers
        status, answer = self.server.interfere(self, service, body) or (200, answer_of(service, body, query))
        if status == 200 and not answer.get("code") and not answer.get("errcode"):
            self.server.accepted.append((service, body.decode()))
        with suppress(OSError):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_):
        pass


class Hooks(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Hook)
        self.accepted = []
        self.interfere = lambda request, service, body: None

    def url(self, service):
        return f"http://127.0.0.1:{self.server_port}/{service}?token={TOKEN}"

    def bodies(self, service):
        return [body for name, body in self.accepted if name == service]

    def alerts(self):
        return [alert for body in self.bodies("webhook") for alert in json.loads(body)["alerts"]]

    def kinds(self):
        return [alert["kind"] for alert in self.alerts()]


class Postbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                letter = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.letters.append(email.message_from_bytes(letter, policy=email.policy.default))
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


@contextmanager
def serving(server):
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    with server:
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def direct(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("topictide.alert.delivery.PAUSE_SECONDS", 0)
    monkeypatch.setattr("topictide.alert.channels.RUSH_SECONDS", 0)
    monkeypatch.setattr("topictide.alert.channels.THROTTLE_DELAYS", (0, 0))


@pytest.fixture
def hooks():
    with serving(Hooks()) as server:
        yield server


@pytest.fixture
def letters(monkeypatch):
    with serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Postbox)) as server:
        server.letters = []
        options = "from=desk@example.test&to=reader@example.test&mode=insecure"
        monkeypatch.setenv("APPRISE_URL", f"mailto://127.0.0.1:{server.server_address[1]}?{options}")
        yield server.letters


@pytest.fixture
def channels(workspace, hooks, monkeypatch):
    """Set the workspace's channels, by type."""

    def configure(*types, before="", after=""):
        monkeypatch.setenv("SIGNING", SECRET)
        tables = []
        for name in types:
            if name != "apprise":
                monkeypatch.setenv(f"{name.upper()}_URL", hooks.url(name))
            signing = 'secret_env = "SIGNING"\n' * (name not in ("wecom", "apprise"))
            tables.append(f'[[alerts.channels]]\ntype = "{name}"\nurl_env = "{name.upper()}_URL"\n{signing}')
        workspace.create()
        workspace.settings_path.write_text(f"{before}\n{''.join(tables)}{after}", encoding="utf-8")

    return configure


NEWS = {
    "flood": "Orlin river dam breach floods Teller valley farms",
    "strike": "Varn harbour crane drivers strike over night wages",
}
ANGLES = {
    "flood": [
        "rescuers arrive", "minister promises inquiry", "families wait anxiously", "insurers count losses",
        "volunteers bring supplies", "mayor appeals calm", "schools remain shut", "lawyers prepare claims",
    ],
    "strike": [
        "pickets gather", "union rejects offer", "ships queue offshore", "exporters fear delays",
        "mediator opens talks", "owners threaten lockout", "cargo sits idle", "members hold ballot",
    ],
}  # fmt: skip


@pytest.fixture
def news():
    """Rows about one story, an hour old unless told otherwise."""

    def rows(story, count=8, *, first=0, days=0.04, sources=1, **columns):
        published = (datetime.now(UTC) - timedelta(days=days)).isoformat()
        angles = ANGLES[story]
        return [
            {
                "id": f"{story}{n}",
                "title": f"{NEWS[story]}: {angles[n % 8]}",
                "text": f"{NEWS[story]}, and {angles[n % 8]} as {angles[(n + 3 + n // 8) % 8]}.",
                "published": published,
                "source": f"paper{n % sources}",
                "url": f"https://news.example/{story}/{n}",
                **columns,
            }
            for n in range(first, first + count)
        ]

    return rows


@pytest.fixture
def past():
    """A week of documents that have no word in common."""

    def rows(days_ago=0):
        now = datetime.now(UTC)
        words = (
            hashlib.md5(bytes([n])).hexdigest().translate(str.maketrans("0123456789", "ghijklmnop"))
            for n in range(98)
        )
        return [
            {"id": word, "title": f"{word[:8]} {word[8:16]} {word[16:]}",
             "published": (now - timedelta(days=days_ago + 1.1 + n % 7)).isoformat()}
            for n, word in enumerate(words)
        ]  # fmt: skip

    return rows


@pytest.fixture
def run(cli, jsonl):
    return lambda rows=(): cli("run", "--direct", *([jsonl(rows)] if rows else []))
