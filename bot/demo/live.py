"""Makes simcord's clock and browser preview run in real time. All use of simcord's private names is in this file.

simcord is built for tests: its clock stands still, each operation waits until the bot is idle, operations may not
overlap, and an action is refused if the page has not seen the newest snapshot. A live demo needs the opposite.
"""

import asyncio
import contextlib
import html
import time
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any, ClassVar

import simcord
from aiohttp import web
from cachetools import LRUCache
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

from bot.demo import taps

_POLL_INTERVAL = 0.02
_WAIT_FOR_THE_REST = 0.3
"""Seconds to wait for more messages after the bot answers a tap or command, before the page is updated."""
_WAIT_FOR_AN_ANSWER = 10
_LONGEST_POLL = 20
"""Seconds that a long poll is held open. Long, since the page pauses for half a second between polls."""
_SNAPSHOTS_REMEMBERED = 1000
_EXTRA_FILES = {"practice.css": "text/css", "updates.js": "text/javascript", "scrolling.js": "text/javascript"}


class LiveEnv(simcord.Env):
    """A simulated Discord that, once `go_live` is called, follows the real time and does not wait for a busy bot."""

    _began: tuple[float, datetime] | None = None
    _interaction: Any = None

    def go_live(self) -> None:
        """Switches to real time. Until then this is an ordinary simcord environment, in which a fight can be set up."""
        self._began = time.monotonic(), self.now()
        self._register_dispatch_observer(lambda interaction: setattr(self, "_interaction", interaction))

    def real_now(self) -> datetime:
        """Returns the time that the simulated clock would show if it had kept running since `go_live`."""
        return self._began[1] + timedelta(seconds=time.monotonic() - self._began[0]) if self._began else self.now()

    async def _settle_internal(self, *, dispatch: str | None = None, **options: Any) -> None:
        """Replaces simcord's wait for an idle bot: waits only briefly, or until the interaction has been answered."""
        if self._began is None:
            await super()._settle_internal(dispatch=dispatch, **options | {"idle": _POLL_INTERVAL})
            return
        give_up = time.monotonic() + _WAIT_FOR_AN_ANSWER
        while True:
            with contextlib.suppress(TimeoutError):
                timeout = _WAIT_FOR_THE_REST if dispatch else _POLL_INTERVAL
                await super()._settle_internal(dispatch=dispatch, timeout=timeout, idle=_POLL_INTERVAL)
            if dispatch != "INTERACTION_CREATE" or self._interaction.responded or time.monotonic() > give_up:
                return
            await asyncio.sleep(_POLL_INTERVAL)


class LivePreview(Preview):
    """A browser preview of one channel that shows each change at once. Actions and clock ticks never overlap."""

    env: LiveEnv

    def __init__(
        self, env: LiveEnv, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], hint: str, port: int
    ) -> None:
        """`hint` is a line of plain text shown above the channel. A `port` of 0 picks any free port."""
        super().__init__(
            *(env, channel, tuple(viewers)),
            layout="channel",
            display="responsive",
            width=960,
            height=720,
            locale="en-US",
            timezone="UTC",
            presentation_time=None,
            assets=None,
            port=port,
        )
        self.hint = hint
        self._server = _LiveServer(self, port)
        self._change_lock = asyncio.Lock()
        self._drawn: LRUCache[tuple[str, int], tuple[int, taps.Controls]] = LRUCache(_SNAPSHOTS_REMEMBERED)
        """By a snapshot's (page id, revision): how many API calls the bot had made by then, and the controls in it."""
        env.go_live()

    async def tick(self) -> None:
        """Moves the simulated clock up to the real time, which fires the bot's timers."""
        async with self._change_lock:
            await self.env.advance_time(max(0, (self.env.real_now() - self.env.now()).total_seconds()))

    async def wait_for_change(self, context: str | None, shown: str | None) -> None:
        """For a long poll: waits until the channel differs from the browser's revision `shown`, then snapshots it."""
        page, give_up = self._get_page(context), time.monotonic() + _LONGEST_POLL
        while shown == str(page.revision) and self._is_current(page):
            if self._closed or time.monotonic() > give_up:
                return
            await asyncio.sleep(_POLL_INTERVAL)
        async with self._change_lock:
            self._update(self._get_page(context))

    def _is_current(self, page: Any) -> bool:
        calls, _ = self._drawn.get((page.id, page.revision), (None, None))
        return calls == len(self.env.http_requests) and page.status != "stale"

    def _update(self, page: Any) -> None:
        if not self._is_current(page):
            self._publish(page, reason="refresh")

    def _publish(self, page: Any, **options: Any) -> None:
        # Skip simcord's page for its Python API: nobody looks at it, and snapshots are slow to make.
        if page.revision and page is self._python:
            return
        self._advance_presentation_time()
        super()._publish(page, **options)
        self._drawn[page.id, page.revision] = len(self.env.http_requests), taps.controls_in(page.snapshot)

    async def _action(self, context_id: str | None, body: Any) -> dict[str, Any]:
        """Runs a tap or command from the browser against the channel as it is now, even if the page was out of date."""
        async with self._change_lock:
            if isinstance(body, Mapping) and isinstance(revision := body.get("published_revision"), int):
                page = self._get_page(context_id)
                self._update(page)
                if body.get("kind") in ("click", "select"):
                    _, drawn = self._drawn.get((page.id, revision), (None, {}))
                    # If the control is gone, send no key: simcord then refuses the tap in a way the page understands.
                    body = taps.retarget(body, drawn, taps.controls_in(page.snapshot)) or {**body, "control_key": None}
                body = {**body, "published_revision": page.revision}
            return await super()._action(context_id, body)


class _LiveServer(PreviewServer):
    """simcord's web server, whose page also gets our line of help text and the scripts and styles in `static/`."""

    preview: LivePreview
    _STATIC_FILES: ClassVar = PreviewServer._STATIC_FILES | {f"/{name}": name for name in _EXTRA_FILES}

    async def _static(self, request: web.Request) -> Any:
        if (name := request.path[1:]) in _EXTRA_FILES:
            text = (files("bot.demo") / "static" / name).read_text(encoding="utf-8")
            return web.Response(text=text, content_type=_EXTRA_FILES[name], headers=self._SECURITY_HEADERS)
        return await super()._static(request)

    async def _index(self, request: web.Request) -> Any:
        response = await super()._index(request)
        # Modules run in the order of their tags, so these run before simcord's own.
        head = "".join(
            f'<script type="module" src="/{name}"></script>'
            if name.endswith(".js")
            else f'<link rel="stylesheet" href="/{name}">'
            for name in _EXTRA_FILES
        )
        hint = f'<p id="practice-hint">{html.escape(self.preview.hint)}</p>'
        below = '<div class="preview-workspace"'
        response.text = response.text.replace("</head>", f"{head}</head>").replace(below, hint + below)
        return response

    async def _state(self, request: web.Request) -> Any:
        context = request.headers.get("X-Simcord-Context")
        if self._authorized(request, context=context):
            # For an unknown page, leave the error response to simcord.
            with contextlib.suppress(simcord.SetupError):
                await self.preview.wait_for_change(context, request.headers.get("X-Practice-Shown"))
            if request.transport is None:
                raise web.HTTPNoContent
        response = await super()._state(request)
        response.headers["X-Practice-Now"] = str(self.preview.env.real_now().timestamp())
        return response
