"""The stand-in's gateway and REST API."""

import asyncio
import json
import time
from collections import Counter, defaultdict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from itertools import count

from aiohttp import WSMsgType, web

from benchmarks.stand_in import payloads
from benchmarks.stand_in.payloads import APPLICATION, Json
from benchmarks.stand_in.world import Asked, Channel

TOKEN = "stand.in.token-that-must-never-be-logged"
GLOBAL_LIMIT = 50
_THINKING = 5


def _json(body: object, status: int = 200, **headers: str) -> web.Response:
    return web.Response(
        body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"} | headers
    )


def error(status: int, code: int = 0) -> web.Response:
    if status == 429:
        return _json({"retry_after": 0.3, "global": code == -1, "message": "Slow down"}, 429, Via="1.1 stand-in")
    return _json({"code": code, "message": "The stand-in says no"}, status)


class StandIn:
    def __init__(self) -> None:
        self.port = 0
        self.channels: dict[int, Channel] = {}
        self.asked: dict[str, Asked] = {}
        self.counts: Counter[str] = Counter()
        self.mischief: Callable[[str], web.Response | None] = lambda route: None
        """May fail a call, given its first path segment."""
        self.last_call = 0.0
        self._sockets: dict[int, web.WebSocketResponse] = {}
        self._commands: list[Json] = []
        self._shard_count = 1
        self._sequence = count(1)
        self._last_second: deque[float] = deque()

    def add_channel(self, id: int, server: int) -> Channel:
        self.channels[id] = Channel(id, server)
        return self.channels[id]

    def is_connected(self, shard: int = 0) -> bool:
        return shard in self._sockets

    async def drop_gateway(self) -> None:
        for socket in list(self._sockets.values()):
            await socket.close(code=4000)

    async def slash(self, channel: Channel, who: int, name: str, /, **options: object) -> Asked:
        return await self._ask(
            channel, payloads.interaction(2, channel.server, channel.id, who, payloads.command(name, options))
        )

    async def click(self, channel: Channel, who: int, message: Json, label: str) -> Asked:
        data = {"custom_id": payloads.buttons_of(message)[label], "component_type": 2}
        return await self._ask(
            channel, payloads.interaction(3, channel.server, channel.id, who, data) | {"message": message}
        )

    async def _ask(self, channel: Channel, payload: Json) -> Asked:
        asked = self.asked[payload["token"]] = Asked(payload, channel)
        await self.deliver(asked)
        return asked

    async def deliver(self, asked: Asked) -> None:
        """With nobody connected it is lost, as it would be."""
        if socket := self._sockets.get((asked.channel.server >> 22) % self._shard_count):
            with suppress(ConnectionError):
                await self._dispatch(socket, "INTERACTION_CREATE", asked.payload)

    async def settle(self, quiet: float = 0.5) -> None:
        """Until the bot has made no call for that long."""
        await asyncio.sleep(quiet)
        while (left := self.last_call + quiet - time.monotonic()) > 0:  # noqa: ASYNC110
            await asyncio.sleep(left)

    async def _dispatch(self, socket: web.WebSocketResponse, event: str, data: Json) -> None:
        await socket.send_json({"op": 0, "t": event, "s": next(self._sequence), "d": data})

    async def gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket, shard = web.WebSocketResponse(), None
        with suppress(ConnectionError):
            await socket.prepare(request)
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                said: Json = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if said["op"] == 1:
                    await socket.send_json({"op": 11})
                elif said["op"] == 2:
                    shard, self._shard_count = said["d"].get("shard", (0, 1))
                    await self._welcome(socket, shard)
                elif said["op"] == 6:
                    shard = int(said["d"]["session_id"])
                    self.counts["resumes"] += 1
                    await self._dispatch(socket, "RESUMED", {})
                if shard is not None:
                    self._sockets[shard] = socket
        if shard is not None and self._sockets.get(shard) is socket:
            del self._sockets[shard]
        return socket

    async def _welcome(self, socket: web.WebSocketResponse, shard: int) -> None:
        servers = defaultdict(list)
        for channel in self.channels.values():
            if (channel.server >> 22) % self._shard_count == shard:
                servers[channel.server].append(channel.id)
        ready = {
            "user": payloads.user(APPLICATION),
            "application": {"id": str(APPLICATION), "flags": 0},
            "guilds": [{"id": str(id), "unavailable": True} for id in servers],
            "session_id": str(shard),
            "shard": [shard, self._shard_count],
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
        }
        await self._dispatch(socket, "READY", ready)
        for id, channels in servers.items():
            await self._dispatch(socket, "GUILD_CREATE", payloads.guild(id, channels))

    async def rest(self, request: web.Request) -> web.Response:
        route, *path = request.match_info["path"].split("/")
        try:
            body = await _body(request)
        except ConnectionError:
            return error(400)
        self.last_call = time.monotonic()
        self.counts[route] += 1
        if route not in ("interactions", "webhooks"):
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return error(401)
            if self._over_the_limit():
                return error(429, -1)
        if (failure := self.mischief(route)) is not None:
            self.counts[f"injected {failure.status}"] += 1
            return failure
        if route == "interactions":
            return self._callback(self.asked[path[1]], body)
        if route == "webhooks":
            asked = self.asked[path[1]]
            original = int(asked.reply["id"]) if asked.reply else 0
            id = None if len(path) < 4 else original if path[3] == "@original" else int(path[3])
            return self._message_call(request.method, asked.channel, id, body)
        if route == "channels":
            return self._message_call(
                request.method, self.channels[int(path[0])], int(path[2]) if path[2:] else None, body
            )
        if request.method == "PUT":
            self._commands = [each | {"id": "1", "application_id": str(APPLICATION)} for each in await request.json()]
        limits = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        gateway = {"url": f"ws://127.0.0.1:{self.port}/gateway", "shards": 1, "session_start_limit": limits}
        fixed = {
            "users": payloads.user(APPLICATION),
            "oauth2": payloads.application(),
            "gateway": gateway,
            "applications": self._commands,
        }
        return _json(fixed[route])

    def _over_the_limit(self) -> bool:
        while self._last_second and self._last_second[0] <= self.last_call - 1:
            self._last_second.popleft()
        self._last_second.append(self.last_call)
        self.counts["busiest second"] = max(self.counts["busiest second"], len(self._last_second))
        self.counts["global 429"] += len(self._last_second) > GLOBAL_LIMIT
        return len(self._last_second) > GLOBAL_LIMIT

    def _callback(self, asked: Asked, body: Json) -> web.Response:
        asked.answers += 1
        if asked.kind is not None:
            return error(400, 40060)
        asked.kind, asked.took = body["type"], time.perf_counter() - asked.sent_at
        if asked.kind in (4, _THINKING):
            asked.reply = asked.channel.post(body["data"])
        elif asked.kind == 7:
            asked.reply = asked.channel.edit(int(asked.payload["message"]["id"]), body["data"])
        asked.answered.set()
        return _json({"interaction": {"id": str(asked.id), "response_message_id": asked.reply and asked.reply["id"]}})

    def _message_call(self, method: str, channel: Channel, id: int | None, body: Json) -> web.Response:
        if channel.refuses:
            self.counts[f"refused {channel.refuses[0]}"] += 1
            return error(*channel.refuses)
        if id is None:
            return _json(channel.post(body))
        if id not in channel.messages:
            return error(404, 10008)
        if channel.archived:
            return error(400, 50083)
        if method == "PATCH":
            return _json(channel.edit(id, body))
        del channel.messages[id]
        return web.Response(status=204)


async def _body(request: web.Request) -> Json:
    text = str((await request.post())["payload_json"]) if "multipart" in request.content_type else await request.text()
    body = json.loads(text or "{}")
    return body if isinstance(body, dict) else {}


@asynccontextmanager
async def stand_in() -> AsyncIterator[StandIn]:
    discord, app = StandIn(), web.Application(client_max_size=25 << 20)
    app.router.add_get("/gateway", discord.gateway)
    app.router.add_get("/gateway/", discord.gateway)
    app.router.add_route("*", "/api/{path:.*}", discord.rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    discord.port = runner.addresses[0][1]
    try:
        yield discord
    finally:
        await runner.cleanup()
