"""Makes simcord's clock and browser preview run in real time, and in more than one channel.

simcord is built for tests: its clock stands still, each operation waits until the bot is idle, operations may not
overlap, and an action is refused if the page has not seen the newest snapshot. A live demo needs the opposite.
"""

import asyncio
import contextlib
import json
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from importlib.resources import files
from typing import Any, ClassVar
from urllib.parse import quote

import simcord
from aiohttp import web
from cachetools import LRUCache
from simcord.preview import Preview
from simcord.preview._server import PreviewServer

from bot.demo import markdown, taps

_POLL_INTERVAL = 0.02
_WAIT_FOR_THE_REST = 0.3
"""Seconds to wait for more messages after the bot answers a tap or command, before the page is updated."""
_WAIT_FOR_AN_ANSWER = 10
_LONGEST_POLL = 20
"""Seconds that a long poll is held open. Long, since the page pauses for half a second between polls."""
_SNAPSHOTS_REMEMBERED = 1000
_SCRIPTS = ("updates.js", "scrolling.js", "top_bar.js", "message_text.js")
_EXTRA_FILES = {"practice.css": "text/css"} | dict.fromkeys(_SCRIPTS, "text/javascript")

Banner = Callable[[simcord.MemberActor, simcord.ChannelHandle], Awaitable[str]]
"""Gives the plain text to show above a channel, for the member who is looking at it."""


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
    """A browser preview that shows each change at once. Actions and clock ticks never overlap."""

    env: LiveEnv

    def __init__(
        self,
        env: LiveEnv,
        channels: Sequence[simcord.ChannelHandle],
        viewers: Sequence[simcord.MemberActor],
        banner: Banner,
        port: int,
    ) -> None:
        """A new page opens on the first channel, as the first viewer. A `port` of 0 picks any free port."""
        super().__init__(
            *(env, channels[0], tuple(viewers)),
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
        self._text_channels = channels
        self._first_channel, self._banner = channels[0], banner
        self._server = _LiveServer(self, port)
        self._change_lock = asyncio.Lock()
        self._drawn: LRUCache[tuple[str, int], tuple[int, taps.Controls]] = LRUCache(_SNAPSHOTS_REMEMBERED)
        """By a snapshot's (page id, revision): how many API calls the bot had made by then, and the controls in it."""
        markdown.read_as_discord_does()
        env.go_live()

    @property
    def channels(self) -> dict[int, simcord.ChannelHandle]:
        """The channels by id, each followed by the threads that have been opened in it."""
        return {each.id: each for channel in self._text_channels for each in (channel, *channel.threads)}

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

    async def banner_of(self, context: str | None) -> str:
        """Returns the banner for that page's viewer and channel."""
        page = self._get_page(context)
        return await self._banner(page.viewer, self.channels[page.channel_id])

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
            page = self._get_page(context_id)
            if isinstance(body, Mapping) and isinstance(revision := body.get("published_revision"), int):
                self._update(page)
                if body.get("kind") in ("click", "select"):
                    _, drawn = self._drawn.get((page.id, revision), (None, {}))
                    # If the control is gone, send no key: simcord then refuses the tap in a way the page understands.
                    body = taps.retarget(body, drawn, taps.controls_in(page.snapshot)) or {**body, "control_key": None}
                body = {**body, "published_revision": page.revision}
            with self._in_channel(self.channels[page.channel_id]):
                return await super()._action(context_id, body)

    def _prepare_action(self, page: Any, kind: str, body: Mapping[str, Any]) -> Any:
        """Lets a switch of viewer also move the page to the channel `channel_id`."""
        run = super()._prepare_action(page, kind, body)
        if kind != "viewer" or "channel_id" not in body:
            return run
        channel = next((id for id in self.channels if str(id) == body["channel_id"]), None)
        if channel is None:
            raise simcord.SetupError("unknown channel")

        async def move_and_run(*arguments: Any) -> Any:
            page.channel_id = channel
            return await run(*arguments)

        return move_and_run

    def _open_page(self, *arguments: Any, **options: Any) -> Any:
        # Another page's action may be under way in another channel.
        with self._in_channel(self._first_channel):
            return super()._open_page(*arguments, **options)

    @contextlib.contextmanager
    def _in_channel(self, channel: simcord.ChannelHandle) -> Iterator[None]:
        """simcord draws each page's own channel, but opens pages and carries out actions in `self.channel`."""
        before, self.channel = self.channel, channel
        try:
            yield
        finally:
            self.channel = before


class _LiveServer(PreviewServer):
    """simcord's web server, whose page also gets our channel picker, our banner, and the files in `static/`."""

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
        picker = '<div class="viewer-control"><select id="channel-picker" aria-label="Channel"></select></div>'
        for place, addition in (
            ("</head>", head),
            ('<label class="viewer-control"', picker),
            ('<div class="preview-workspace"', '<p id="practice-banner" role="status"></p>'),
        ):
            response.text = response.text.replace(place, addition + place)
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
        with contextlib.suppress(simcord.SetupError):
            response.headers["X-Practice-Banner"] = quote(await self.preview.banner_of(context))
        listed = [(str(id), f"{'↳ ' if x.is_thread else '#'}{x.name}") for id, x in self.preview.channels.items()]
        response.headers["X-Practice-Channels"] = json.dumps(listed)
        response.headers["X-Practice-Now"] = str(self.preview.env.real_now().timestamp())
        return response
