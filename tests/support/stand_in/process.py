"""The real `mano run`, as a process of its own that can reach nothing but loopback."""

import asyncio
import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import discord
from yarl import URL

from bot import cli
from bot.client import COGS
from tests.support.stand_in.server import TOKEN, StandIn

# A fork of a process that has done the imports starts in a fraction of the time, which a thousand restarts need.
multiprocessing.set_forkserver_preload(["__main__", "bot.hosting.running", *(f"cogs.{name}" for name in COGS)])


def run_the_bot() -> int:
    return cli.main(["run"])


def _only_loopback(event: str, args: tuple[Any, ...]) -> None:
    host = args[0] if event == "socket.getaddrinfo" else args[1][0] if event == "socket.connect" else None
    if isinstance(host, str) and len(host) > 1 and host not in ("127.0.0.1", "::1", "localhost"):
        raise PermissionError(f"only loopback may be reached, not {host}")


def _live(port: int, folder: Path, log: Path, settings: dict[str, str], main: Callable[[], int]) -> None:
    sys.addaudithook(_only_loopback)
    os.chdir(folder)
    os.environ.update(settings)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    discord.http.Route.BASE = f"http://127.0.0.1:{port}/api"
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = URL(f"ws://127.0.0.1:{port}/gateway")
    discord.Asset.BASE = f"http://127.0.0.1:{port}/assets"
    connect = discord.AutoShardedClient.connect

    async def connect_without_delay(client: discord.AutoShardedClient, *, reconnect: bool = True) -> None:
        client._connection.guild_ready_timeout = 0.05
        await connect(client, reconnect=reconnect)

    discord.AutoShardedClient.connect = connect_without_delay  # type: ignore[method-assign, assignment]
    sys.exit(main())


class BotProcess:
    def __init__(
        self, discord: StandIn, folder: Path, main: Callable[[], int] = run_the_bot, /, **settings: str
    ) -> None:
        self._discord, self._main, self.folder = discord, main, folder
        self.url = settings.get("DATABASE_URL", f"sqlite:///{folder}/mano.db")
        self.settings = {"DISCORD_TOKEN": TOKEN, "DATABASE_URL": self.url, "HEALTH_FILE": f"{folder}/alive"} | settings
        self._log = folder / f"bot-{id(self)}.log"
        self._log.touch()
        self._process: BaseProcess | None = None

    @property
    def log(self) -> str:
        return self._log.read_text(errors="replace")

    @property
    def pid(self) -> int:
        assert self._process and self._process.pid
        return self._process.pid

    def launch(self, *, forked: bool = True) -> None:
        context = multiprocessing.get_context("forkserver") if forked else multiprocessing.get_context("spawn")
        arguments = self._discord.port, self.folder, self._log, self.settings, self._main
        self._process = context.Process(target=_live, args=arguments, daemon=True)
        self._process.start()

    async def start(self, *, forked: bool = True) -> None:
        """Returns once the bot is ready."""
        offset, give_up = self._log.stat().st_size, time.monotonic() + 60
        self.launch(forked=forked)
        with self._log.open("rb") as log:
            log.seek(offset)
            said = b""
            while b"Ready, in" not in (said := said + log.read()):
                assert self._process and self._process.is_alive() and time.monotonic() < give_up, said.decode()[-3000:]
                await asyncio.sleep(0.01)

    async def exit_status(self) -> int | None:
        assert self._process
        await asyncio.to_thread(self._process.join, 30)
        return self._process.exitcode

    async def kill(self) -> None:
        if self._process and self._process.is_alive():
            self._process.kill()
            await self.exit_status()

    async def terminate(self) -> int | None:
        assert self._process
        self._process.terminate()
        return await self.exit_status()

    def peak_megabytes(self) -> float:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        assert found
        return int(found[1]) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """The CPU time that all its threads have used so far."""
        return time.clock_gettime(~self.pid << 3 | 2)
