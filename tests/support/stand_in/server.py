"""The stand-in's REST API, and the server that offers it beside the gateway."""

import asyncio
import json
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import BodyPartReader, web

from tests.support.stand_in import payloads
from tests.support.stand_in.account import Account
from tests.support.stand_in.payloads import APPLICATION, MOST_BYTES, Json
from tests.support.stand_in.people import People
from tests.support.stand_in.rate_limits import Bucket, Buckets, Limit
from tests.support.stand_in.responses import as_json, error, too_many_requests
from tests.support.stand_in.world import Asked, Channel

__all__ = ["GLOBAL_LIMIT", "TOKEN", "Limit", "StandIn", "error", "stand_in"]

TOKEN = "stand.in.token-that-must-never-be-logged"
GLOBAL_LIMIT = 50
_MESSAGE, _THINKING, _DEFERRED_UPDATE, _UPDATE, _CHOICES = 4, 5, 6, 7, 8


class StandIn(People):
    def __init__(self) -> None:
        super().__init__()
        self.mischief: Callable[[str], web.Response | None] = lambda route: None
        """Called with each call's first path segment. If it returns a response, the call fails with that."""
        self.channel_limit: Limit | None = Limit(5, 5)
        """For each route, method and channel. None switches it off."""
        self.webhook_limit: Limit | None = Limit(5, 2)
        """For each method and interaction token. None switches it off."""
        self.last_call = 0.0
        self.account = Account()
        self._buckets = Buckets()
        self._last_second: deque[float] = deque()

    async def settle(self, quiet: float = 0.5) -> None:
        """Waits until the bot has made no call for that many seconds."""
        await asyncio.sleep(quiet)
        while (left := self.last_call + quiet - time.monotonic()) > 0:
            await asyncio.sleep(left)

    async def rest(self, request: web.Request) -> web.Response:
        route, *path = request.match_info["path"].split("/")
        try:
            body, files = await _read(request)
        except ConnectionError:
            return error(400)
        self.last_call = time.monotonic()
        self.counts[route] += 1
        self.counts[request.method] += 1
        if route not in ("interactions", "webhooks"):
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return error(401)
            if self._over_the_limit():
                return error(429, -1)
        bucket = self._charge(request.method, route, path)
        if bucket and bucket.overdrawn:
            self.counts["route 429"] += 1
            response = too_many_requests(bucket.reset_after)
        elif (failure := self.mischief(route)) is not None:
            self.counts[f"injected {failure.status}"] += 1
            response = failure
        elif any(len(data) > MOST_BYTES for _, data in files):
            self.counts["too large"] += 1
            response = error(413, 40005)
        elif route == "channels" and path[1:2] != ["messages"]:
            response = self._about_a_thread(self.channels[int(path[0])], path[1:], body)
        elif route in ("interactions", "webhooks", "channels"):
            response = self._about_messages(request.method, route, path, body, files)
        else:
            response = await self._about_the_bot(request, route)
        if bucket:
            response.headers.update(bucket.headers())
        return response

    def _charge(self, method: str, route: str, path: list[str]) -> Bucket | None:
        limit = self.channel_limit if route == "channels" else self.webhook_limit if route == "webhooks" else None
        if limit is None:
            return None
        what = "".join(path[1:2]) if route == "channels" else ""
        bucket = self._buckets.charge(f"{route}-{what}-{method}", path[0] if route == "channels" else path[1], limit)
        self.counts["buckets used up"] += bucket.used == bucket.limit
        return bucket

    def _over_the_limit(self) -> bool:
        while self._last_second and self._last_second[0] <= self.last_call - 1:
            self._last_second.popleft()
        self._last_second.append(self.last_call)
        self.counts["busiest second"] = max(self.counts["busiest second"], len(self._last_second))
        self.counts["global 429"] += len(self._last_second) > GLOBAL_LIMIT
        return len(self._last_second) > GLOBAL_LIMIT

    async def _about_the_bot(self, request: web.Request, route: str) -> web.Response:
        account = self.account
        if request.method == "PUT":
            account.register(await request.json())
        if request.path.endswith("/guilds"):
            return as_json(account.page_of((channel.server for channel in self.channels.values()), request.query))
        address = f"ws://127.0.0.1:{self.port}/gateway"
        fixed = {
            "users": payloads.user(APPLICATION),
            "oauth2": account.application,
            "gateway": {"url": address, "shards": account.recommended_shards, "session_start_limit": account.logins},
            "applications": account.commands,
        }
        return as_json(fixed[route])

    def _about_a_thread(self, channel: Channel, path: list[str], body: Json) -> web.Response:
        """Opens a thread in the channel, adds a member to it, or archives it."""
        if channel.refuses:
            return error(*channel.refuses)
        if path == ["threads"]:
            id = payloads.snowflake()
            channel = self.channels[id] = Channel(id, channel.server, channel.id)
        elif path:
            return web.Response(status=204)
        else:
            channel.archived = body["archived"]
        return as_json(payloads.channel(channel.id, channel.server, channel.parent))

    def _about_messages(
        self, method: str, route: str, path: list[str], body: Json, files: list[tuple[str, bytes]]
    ) -> web.Response:
        if files:
            # Pictures would fill the memory of a long run.
            attached = [self._attach(name, data, keep=not name.endswith(".png")).payload() for name, data in files]
            body.get("data", body)["uploaded"] = attached
        if route != "channels":
            # Only a post by the channel's id can have a nonce.
            body.get("data", body).pop("nonce", None)
        if route == "interactions":
            return self._callback(self.asked[path[1]], body)
        if route == "webhooks":
            return self._webhook_call(method, self.asked[path[1]], path[3] if path[3:] else None, body)
        return self._message_call(method, self.channels[int(path[0])], int(path[2]) if path[2:] else None, body)

    def _callback(self, asked: Asked, body: Json) -> web.Response:
        asked.answers += 1
        if asked.kind is not None:
            return error(400, 40060)
        asked.kind, asked.took = body["type"], time.perf_counter() - asked.sent_at
        if asked.kind in (_MESSAGE, _THINKING):
            asked.reply = asked.channel.post(body.get("data", {}))
        elif asked.kind == _UPDATE and int(asked.payload["message"]["id"]) not in asked.channel.messages:
            asked.kind = None
            return error(404, 10008)
        elif asked.kind == _UPDATE:
            asked.reply = asked.channel.edit(int(asked.payload["message"]["id"]), body["data"])
        elif asked.kind == _CHOICES:
            asked.choices = body["data"]["choices"]
        asked.answered.set()
        if asked.kind not in (_THINKING, _DEFERRED_UPDATE):
            asked.filled.set()
        return as_json({"interaction": {"id": str(asked.id), "response_message_id": asked.reply and asked.reply["id"]}})

    def _webhook_call(self, method: str, asked: Asked, which: str | None, body: Json) -> web.Response:
        if which is None and asked.kind == _THINKING and not asked.filled.is_set():
            # A first follow-up only fills the placeholder, and stays as private or public as that is.
            method, which, body = "PATCH", "@original", {key: body[key] for key in body.keys() - {"flags"}}
        original = asked.payload["message"] if asked.kind == _DEFERRED_UPDATE else asked.reply
        id = None if which is None else int(which) if which != "@original" else int(original["id"]) if original else 0
        response = self._message_call(method, asked.channel, id, body)
        if response.status < 300:
            if id is None:
                asked.followups.append(next(reversed(asked.channel.messages.values())))
            elif which == "@original" and method == "PATCH":
                asked.reply = asked.channel.messages[id]
            asked.filled.set()
        return response

    def _message_call(self, method: str, channel: Channel, id: int | None, body: Json) -> web.Response:
        if channel.refuses:
            self.counts[f"refused {channel.refuses[0]}"] += 1
            return error(*channel.refuses)
        if id is None:
            return as_json(channel.post(body))
        if id not in channel.messages:
            return error(404, 10008)
        if method == "GET":
            return as_json(channel.messages[id])
        if channel.archived:
            return error(400, 50083)
        if method == "PATCH":
            return as_json(channel.edit(id, body))
        channel.delete(id)
        return web.Response(status=204)


async def _read(request: web.Request) -> tuple[Json, list[tuple[str, bytes]]]:
    """The request's JSON object, and its files with their names."""
    text, files = b"", []
    if "multipart" in request.content_type:
        async for part in await request.multipart():
            assert isinstance(part, BodyPartReader)
            if part.filename:
                files.append((part.filename, bytes(await part.read())))
            else:
                text = await part.read()
    else:
        text = await request.read()
    body = json.loads(text or "{}")
    return body if isinstance(body, dict) else {}, files


@asynccontextmanager
async def stand_in() -> AsyncIterator[StandIn]:
    discord, app = StandIn(), web.Application(client_max_size=25 << 20)
    app.router.add_get("/gateway", discord.gateway)
    app.router.add_get("/gateway/", discord.gateway)
    app.router.add_get("/attachments/{id}/{name}", discord.download)
    app.router.add_route("*", "/api/{path:.*}", discord.rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.port = runner.addresses[0][1]
    try:
        yield discord
    finally:
        await runner.cleanup()
