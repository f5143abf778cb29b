"""Keeping other sites' pages away from the server, and the UI away from other sites."""

from collections.abc import Awaitable, Callable
from typing import Any

from topictide.orchestration.environment import LOOPBACK

Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]
App = Callable[[Message, Any, Send], Awaitable[None]]

POLICY = b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'none'"


def is_local(host: str, origin: str | None) -> bool:
    """CORS stops neither a blind POST, nor a websocket, nor a name that resolves to loopback."""
    return host.partition(":")[0] in (LOOPBACK, "localhost") and origin in (None, f"http://{host}")


def guarded(app: App) -> App:
    async def answer(scope: Message, receive: Any, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), (b"content-security-policy", POLICY)]
            await send(message)

        headers = {name: value.decode("latin-1") for name, value in scope.get("headers", ())}
        if scope["type"] == "lifespan" or is_local(headers.get(b"host", ""), headers.get(b"origin")):
            await app(scope, receive, send_with_policy)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            await send({"type": "http.response.start", "status": 403})
            await send({"type": "http.response.body", "body": b"Open this server as 127.0.0.1 or localhost."})

    return answer
