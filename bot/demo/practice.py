"""`mano demo`: serves the practice table, a simulated Discord server, in a browser."""

import asyncio
import contextlib
import logging
import signal
import webbrowser
from collections.abc import AsyncIterator
from functools import partial

import simcord

from bot.client import Mano
from bot.demo.banner import banner
from bot.demo.live import LiveEnv, LivePreview
from bot.demo.server import HEROES, SimulatedServer, open_server
from bot.errors import HostError

log = logging.getLogger(__name__)
_HERO = HEROES[0]
_CAMPAIGN = "Practice"
_TICK = 0.1
_PAUSE_AFTER_AN_ERROR = 1
_WELCOME = f"""The practice table is at

    {{url}}

You are Player 1, playing the {_HERO} in the first scene of the adventure. Read it, then press Ready.
To try /duel and /encounter new, the top of the page switches to a second channel, and to Player 2 or the GM.
Nothing is kept. Ctrl-C ends it."""


async def _set_up(server: SimulatedServer, port: int) -> LivePreview:
    """Sets the adventure's first scene in one channel, and leaves a second one free, in the same campaign."""
    env, gm = server.env, server.gm
    assert isinstance(env, LiveEnv) and isinstance(env.bot, Mano)
    players = [server.member(f"Player {n}") for n in (1, 2)]
    second = server.guild.create_text_channel("yard")
    await gm.slash(second, "campaign create", name=_CAMPAIGN)
    await server.do(gm, "campaign use", name=_CAMPAIGN)
    # The scene's intro is to be the first thing in the channel.
    for message in server.channel.history(viewer=gm):
        env.backend.delete_message(server.channel.id, message.id)
    await server.do(players[0], "spar", character=_HERO, scene="1")
    return LivePreview(env, (server.channel, second), (*players, gm), partial(banner, env.bot.app.db, gm.id), port)


async def serve(port: int, *, open_browser: bool) -> None:
    """Sets up the table, and serves it in a browser until the page is closed or the process is told to stop."""
    async with open_table(port) as preview:
        loop, over = asyncio.get_running_loop(), asyncio.ensure_future(preview.wait_closed())
        for number in (signal.SIGTERM, signal.SIGINT):
            with contextlib.suppress(NotImplementedError):
                loop.add_signal_handler(number, over.cancel)
        print(_WELCOME.format(url=preview.url), flush=True)
        if open_browser:
            loop.run_in_executor(None, webbrowser.open, preview.url)
        await asyncio.wait([over])


@contextlib.asynccontextmanager
async def open_table(port: int = 0) -> AsyncIterator[LivePreview]:
    """Sets up the opening scene, and serves it on localhost with its clock running."""
    async with open_server(SimulatedServer, env_kind=LiveEnv) as server, contextlib.AsyncExitStack() as stack:
        preview = await _set_up(server, port)
        try:
            await stack.enter_async_context(preview)
        except (simcord.SetupError, OverflowError) as error:
            if not isinstance(cause := error.__cause__ or error, OSError | OverflowError):
                raise
            raise HostError(f"Port {port} could not be used: {cause}") from error
        clock = asyncio.create_task(_keep_time(preview))
        try:
            yield preview
        finally:
            clock.cancel()
            await asyncio.wait([clock])


async def _keep_time(preview: LivePreview) -> None:
    """Advances the simulated clock until cancelled. If a tick fails, the next one catches up."""
    while True:
        await asyncio.sleep(_TICK)
        try:
            await preview.tick()
        except Exception:
            log.exception("The practice table's clock missed a tick.")
            await asyncio.sleep(_PAUSE_AFTER_AN_ERROR)
