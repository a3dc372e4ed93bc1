"""The stand-in's gateway."""

from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

from aiohttp import WSMsgType, web

from tests.support.stand_in import payloads
from tests.support.stand_in.payloads import APPLICATION, Json
from tests.support.stand_in.world import Asked, Channel


class Gateway:
    def __init__(self) -> None:
        self.port = 0
        self.channels: dict[int, Channel] = {}
        self.counts: Counter[str] = Counter()
        self._sockets: dict[int, web.WebSocketResponse] = {}
        self._shard_count = 1
        self._sequence = count(1)

    def add_channel(self, id: int, server: int) -> Channel:
        """With the server 0, it is a direct message."""
        self.channels[id] = Channel(id, server)
        return self.channels[id]

    def is_connected(self, shard: int = 0) -> bool:
        return shard in self._sockets

    async def drop_gateway(self) -> None:
        for socket in list(self._sockets.values()):
            await socket.close(code=4000)

    async def deliver(self, asked: Asked) -> None:
        """Sends an event. If no bot is connected it is lost, as on Discord."""
        if socket := self._sockets.get((asked.channel.server >> 22) % self._shard_count):
            with suppress(ConnectionError):
                await self._dispatch(socket, "INTERACTION_CREATE", asked.payload)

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
                    self.counts["logins"] += 1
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
            if channel.server and not channel.parent and (channel.server >> 22) % self._shard_count == shard:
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
