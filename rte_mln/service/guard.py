"""Refuse a request before any work: by its host, origin, token and size, or for want of room."""

import asyncio
import ipaddress
import json
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rte_mln.service.limits import Limits

_HOST = re.compile(r"(?:\[([^\]]+)\]|([^:]+))(?::\d+)?")
WITHOUT_TOKEN = ("/", "/health", "/openapi.json")
_SECONDS_FOR_A_BODY = 30
_SOON = {"Retry-After": "1"}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def error_response(
    status: int,
    message: str,
    place: str | None = None,
    line: int | None = None,
    column: int | None = None,
) -> Response:
    error = {"message": message, "place": place, "line": line, "column": column}
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: _SOON, 503: _SOON}.get(status)
    return Response(json.dumps({"error": error}), status, headers, "application/json")


@dataclass
class Guard:
    app: ASGIApp
    limits: Limits
    token: str | None
    # The names that it answers to, besides those of loopback.
    hosts: Collection[str]
    # Those of them that the user gave with --allow-host.
    proxies: Collection[str] = ()
    _in_hand: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
        elif refusal := self._refusal(scope, Headers(scope=scope)):
            await refusal(scope, receive, send)
        elif scope["method"] != "POST":
            await self.app(scope, receive, send)
        else:
            self._in_hand += 1
            try:
                await self._pass_on(scope, receive, send)
            finally:
                self._in_hand -= 1

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but not a bare address."""
        parts = _HOST.fullmatch(host.lower())
        name = parts and (parts[1] or parts[2])
        if not name:
            return False
        return is_loopback(name) or name in self.hosts or bool(self.token and _is_address(name))

    def _may_call(self, origin: str, host: str) -> bool:
        """A proxy may change the Host, and leave the name that the browser knows in the Origin."""
        scheme, _, address = origin.lower().partition("://")
        parts = _HOST.fullmatch(address)
        is_named = bool(parts and (parts[1] or parts[2]) in self.proxies)
        return scheme in ("http", "https") and (address == host.lower() or is_named)

    def _refusal(self, scope: Scope, headers: Headers) -> Response | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._is_ours(host):
            return error_response(
                403, "this is not a name of the server. Add it with --allow-host.", "Host"
            )
        if origin is not None and not self._may_call(origin, host):
            problem = "pages of other sites may not call this server. Behind a proxy, add its name"
            return error_response(403, f"{problem} with --allow-host.", "Origin")
        if self.token and scope["path"] not in WITHOUT_TOKEN:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer":
                problem = "this server needs its token, in the header: Authorization: Bearer TOKEN"
                return error_response(401, problem, "Authorization")
            if not secrets.compare_digest(given.strip().encode("latin-1"), self.token.encode()):
                return error_response(401, "the token is wrong.", "Authorization")
        length = headers.get("content-length", "")
        if length.isdecimal() and float(length) > self.limits.body_bytes:
            return self._too_large(f"{int(length[:30]):,} bytes, ")
        if scope["method"] == "POST" and self._in_hand >= self.limits.queue:
            return error_response(
                429, f"the queue holds its limit of {self.limits.queue}. Try again."
            )
        return None

    def _too_large(self, size: str = "") -> Response:
        return error_response(
            413,
            f"this is {size}over the limit of {self.limits.body_bytes:,} bytes. "
            "Send a smaller part, "
            "or start the server with a higher --max-body.",
        )

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The body is read first, since its length need not be stated."""
        body = bytearray()
        message: Message = {"more_body": True}
        try:
            async with asyncio.timeout(_SECONDS_FOR_A_BODY):
                while message.get("more_body") and len(body) <= self.limits.body_bytes:
                    message = await receive()
                    body += message.get("body", b"")
        except TimeoutError:
            late = error_response(408, f"the body took over {_SECONDS_FOR_A_BODY} seconds to come.")
            await late(scope, receive, send)
            return
        if len(body) > self.limits.body_bytes:
            await self._too_large()(scope, receive, send)
            return
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        await self.app(scope, replay, send)
