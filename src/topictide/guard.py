"""ASGI middleware that admits only a workspace's owner, shared by the Prefect server and the web app.

As in Jupyter, a link that holds the workspace's secret signs a browser in with a cookie, and a program
sends the secret in the Authorization header.
"""

import base64
import hmac
from collections.abc import Awaitable, Callable, Iterable, MutableMapping
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Receive, Send], Awaitable[None]]
Headers = list[tuple[bytes, bytes]]

LOOPBACK = "127.0.0.1"
# How long a browser stays signed in. Longer leaves a shared browser open to its next user.
COOKIE_DAYS = 30
# A page may load nothing from elsewhere, and no other page may frame it.
SAME_ORIGIN_POLICY = "default-src 'self'; frame-ancestors 'none'"
NOT_LOCAL = "Open this server as 127.0.0.1 or localhost, from its own pages."
NOT_SIGNED_IN = (
    "Open the whole link that topictide printed when it started.\n请打开 topictide 启动时显示的完整链接。"
)


def sign_in_link(address: str, secret: str) -> str:
    """The link that signs a browser in to the server at an address such as http://127.0.0.1:4200."""
    return f"{address}/?token={secret}"


def credentials(secret: str) -> str:
    """The `user:password` that a program sends by HTTP Basic authentication."""
    return f"topictide:{secret}"


class Guard:
    """Wraps an ASGI app. `policy` is the Content-Security-Policy of every answer that sets none itself."""

    def __init__(self, app: App, secret: str, policy: str = SAME_ORIGIN_POLICY) -> None:
        self.app, self.secret = app, secret
        # A browser sends a host's cookies to all its ports. So each workspace's cookie has a name of its
        # own, and its value does not give the secret away.
        name, value = (hmac.digest(secret.encode(), use, "sha256").hex() for use in (b"name", b"value"))
        self.cookie = f"topictide-{name[:12]}={value}"
        self.authorizations = (
            f"Basic {base64.b64encode(credentials(secret).encode()).decode()}",
            f"Bearer {secret}",
        )
        self.defaults: Headers = [
            (b"content-security-policy", policy.encode()),
            (b"referrer-policy", b"same-origin"),
            (b"x-content-type-options", b"nosniff"),
        ]

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return

        async def send_with_defaults(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = list(message.get("headers", ()))
                message["headers"] = own + [pair for pair in self.defaults if pair[0] not in dict(own)]
            await send(message)

        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        query = parse_qsl(scope["query_string"].decode("latin-1"), keep_blank_values=True)
        tokens = [value for name, value in query if name == "token"]
        cookies = map(str.strip, headers.get("cookie", "").split(";"))
        authorization = [headers.get("authorization", "")]
        if not is_local(headers):
            await _answer(scope, send_with_defaults, 403, NOT_LOCAL)
        elif scope.get("method") == "GET" and _holds(tokens, self.secret):
            await _answer(scope, send_with_defaults, 303, headers=self._sign_in(scope["path"], query))
        elif _holds(cookies, self.cookie) or any(_holds(authorization, each) for each in self.authorizations):
            await self.app(scope, receive, send_with_defaults)
        else:
            await _answer(scope, send_with_defaults, 401, NOT_SIGNED_IN)

    def _sign_in(self, path: str, query: list[tuple[str, str]]) -> Headers:
        """Set the cookie, and go on to the same page without the secret in its address."""
        rest = urlencode([pair for pair in query if pair[0] != "token"])
        location = "/" + quote(path.lstrip("/")) + (f"?{rest}" if rest else "")
        cookie = f"{self.cookie}; Path=/; Max-Age={COOKIE_DAYS * 86400}; HttpOnly; SameSite=Lax"
        return [(b"location", location.encode()), (b"set-cookie", cookie.encode())]


def is_local(headers: dict[str, str]) -> bool:
    """Whether a request names this machine, and comes from the server's own page, a link or a program.

    The Host check stops DNS rebinding. The others stop a page on another port, which has our cookie sent
    along with its forms, websockets, scripts and images.
    """
    host = headers.get("host", "")
    return (
        host.partition(":")[0] in (LOOPBACK, "localhost")
        and headers.get("origin") in (None, f"http://{host}")
        and (
            headers.get("sec-fetch-site") in (None, "none", "same-origin")
            or headers.get("sec-fetch-dest") == "document"
        )
    )


def _holds(offered: Iterable[str], expected: str) -> bool:
    return any(hmac.compare_digest(each.encode(), expected.encode()) for each in offered)


async def _answer(
    scope: Message, send: Send, status: int, text: str = "", headers: Headers | None = None
) -> None:
    if scope["type"] == "websocket":
        await send({"type": "websocket.close"})
        return
    plain = [(b"content-type", b"text/plain; charset=utf-8"), (b"cache-control", b"no-store")]
    await send({"type": "http.response.start", "status": status, "headers": plain + (headers or [])})
    await send({"type": "http.response.body", "body": text.encode()})
