"""`mano demo`: the practice table, in a browser."""

import asyncio
import contextlib
import signal
import time
import webbrowser

import simcord

from bot.demo.server import HEROES, SimulatedServer, open_server

_POLL_EVERY = 0.5
_WELCOME = f"""The practice table is at

    {{url}}

You are Player 1, who has the {HEROES[0]}. Press a ⚔️ button to attack, or type / for the commands.
The page can switch to Player 2 and to the GM, who plays the bandits. Nothing is kept. Ctrl-C ends it."""


async def serve(port: int, *, open_browser: bool) -> None:
    """Sets up a fight, and serves it in a browser until the page is closed or the process is told to stop."""
    async with open_server(SimulatedServer) as server:
        viewers = [*await server.fill_a_lobby(), server.gm]
        await server.click(server.gm, "Start")
        async with server.env.preview(server.channel, viewers=viewers, layout="channel", port=port or None) as preview:
            print(_WELCOME.format(url=preview.url), flush=True)
            if open_browser:
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, preview.url)
            over = asyncio.ensure_future(preview.wait_closed())
            for number in (signal.SIGTERM, signal.SIGINT):
                with contextlib.suppress(NotImplementedError):
                    asyncio.get_running_loop().add_signal_handler(number, over.cancel)
            await _keep_up(server.env, preview, over)


async def _keep_up(env: simcord.Env, preview: "simcord.Preview", over: asyncio.Future[None]) -> None:
    """Keeps simcord's clock, which stands still between timers, at the real time, and shows what timers do."""
    began, began_there, shown = time.monotonic(), env.now(), len(env.http_requests)
    while not (await asyncio.wait([over], timeout=_POLL_EVERY))[0]:
        behind = time.monotonic() - began - (env.now() - began_there).total_seconds()
        # It refuses while the page's own action is running, and the next glance will do.
        with contextlib.suppress(simcord.SetupError):
            if behind >= 1:
                await env.advance_time(behind)
            if len(env.http_requests) != shown:
                await preview.refresh()
                shown = len(env.http_requests)
