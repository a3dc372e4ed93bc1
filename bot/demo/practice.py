"""`mano demo`: serves the practice table, a simulated Discord channel, in a browser."""

import asyncio
import contextlib
import logging
import signal
import webbrowser
from collections.abc import AsyncIterator

import simcord

from bot.demo.live import LiveEnv, LivePreview
from bot.demo.server import HEROES, SimulatedServer, open_server
from bot.errors import HostError

log = logging.getLogger(__name__)
HINT = "As Player 1, press a ⚔️ button to attack, and Strike when a bandit acts. Type /help for the rest."
_HERO, _ALLY = HEROES
_TICK = 0.1
_PAUSE_AFTER_AN_ERROR = 1
_WELCOME = f"""The practice table is at

    {{url}}

You are Player 1, sparring as the {_HERO}. The bot plays your ally and the bandits. Press a ⚔️ button to attack.
The page can switch to Player 2 and to the GM, to try /duel and /encounter new. Nothing is kept. Ctrl-C ends it."""


async def start_opening_spar(server: SimulatedServer) -> list[simcord.MemberActor]:
    """Starts the spar that the demo opens on. Returns the members that the visitor can play as, Player 1 first."""
    players = [server.member(f"Player {n}") for n in (1, 2)]
    await server.do(server.gm, "campaign create", name="Practice")
    await server.do(players[0], "spar", character=_HERO, ally=_ALLY, foe="Bandit", count=3)
    return [*players, server.gm]


async def serve(port: int, *, open_browser: bool) -> None:
    """Sets up a spar, and serves it in a browser until the page is closed or the process is told to stop."""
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
    """Sets up the opening spar, and serves it on localhost with its clock running."""
    async with open_server(SimulatedServer, env_kind=LiveEnv) as server, contextlib.AsyncExitStack() as stack:
        assert isinstance(server.env, LiveEnv)
        preview = LivePreview(server.env, server.channel, await start_opening_spar(server), HINT, port)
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
