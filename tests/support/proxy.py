"""A TCP proxy in front of the tests' PostgreSQL, which imitates network and server failures."""

import asyncio
import struct
from contextlib import asynccontextmanager, suppress

from sqlalchemy import make_url

_SSL_REQUEST = struct.pack("!II", 8, 80877103)
_STARTING_UP = b"SFATAL\0VFATAL\0C57P03\0Mthe database system is starting up\0\0"


class Proxy:
    def __init__(self, url):
        self._target = make_url(url)
        self.url = None
        self.newcomers = "pass"
        """What a new connection meets: "pass", "silence", "hang up" or "starting up"."""
        self._ends, self._silent = [], set()

    def go_silent(self):
        """Silences the existing connections: both ends stay open, and neither data nor a close gets through."""
        self._silent.update(self._ends)

    def cut(self):
        for end in self._ends:
            end.transport.abort()

    async def serve(self, reader, writer):
        self._ends.append(writer)
        if self.newcomers == "pass":
            from_server, to_server = await asyncio.open_connection(self._target.host, self._target.port or 5432)
            self._ends.append(to_server)
            await asyncio.gather(self._carry(reader, to_server), self._carry(from_server, writer))
        elif self.newcomers == "starting up":
            with suppress(OSError):
                if await reader.read(1000) == _SSL_REQUEST:
                    writer.write(b"N")
                    await reader.read(1000)
                writer.write(b"E" + struct.pack("!I", 4 + len(_STARTING_UP)) + _STARTING_UP)
            writer.close()
        elif self.newcomers == "hang up":
            writer.close()

    async def _carry(self, reader, writer):
        with suppress(OSError):
            while data := await reader.read(65536):
                if writer not in self._silent:
                    writer.write(data)
        if writer not in self._silent:
            writer.close()


@asynccontextmanager
async def proxy_before(url):
    proxy = Proxy(url)
    server = await asyncio.start_server(proxy.serve, "127.0.0.1", 0)
    address = make_url(url).set(host="127.0.0.1", port=server.sockets[0].getsockname()[1])
    proxy.url = address.render_as_string(hide_password=False)
    try:
        yield proxy
    finally:
        server.close()
        proxy.cut()
        await asyncio.sleep(0.01)
