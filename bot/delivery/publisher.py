"""One fight's messages. Results are posted in order; the window and the tracker are made to match the newest step."""

import asyncio
import hashlib
import json
import logging
from collections import deque
from dataclasses import asdict, dataclass, replace

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.background import Background
from bot.delivery import to_discord
from bot.delivery.channel import ARCHIVED, DISCORD_ERRORS, UNKNOWN_CHANNEL, Channel, InteractionToken
from bot.delivery.progress import Progress
from bot.delivery.publication import Publication
from bot.delivery.rate_limit import Urgency
from bot.fight.grouping import group_entries
from bot.fight.visible import View
from bot.render import exchange
from bot.render.exchange import Post
from bot.render.map_picture import draw_map
from bot.render.map_plan import map_plan
from bot.render.message import Message
from bot.render.tracker import tracker
from bot.store import fight_log, fights
from bot.store.database import Database

log = logging.getLogger(__name__)
_NO_TURN = -1
_FIRST_RETRY, _SLOWEST_RETRY = 6, 300


@dataclass
class LiveMessages:
    """The ids of the messages that are kept up to date, and the turn and window that they show.

    It is stored as JSON, in the column `board`.
    """

    tracker: int | None = None
    turn_mark: int = 0
    window: int | None = None
    window_key: int = 0


class Publisher:
    """Shows one fight in its channel, in a task that runs while there is anything to show."""

    def __init__(
        self, db: Database, background: Background, progress: Progress, record: fights.FightRecord, channel: Channel
    ) -> None:
        self._db, self._background, self._progress, self.channel = db, background, progress, channel
        self._encounter_id, self._posted = record.id, record.shown
        self._messages = LiveMessages(**json.loads(record.board or "{}"))
        self._publications: deque[Publication] = deque()
        self._to_refresh: View | None = None
        """The newest state that the window and the tracker have yet to be made to match."""
        self._fingerprints: dict[str, int] = {}
        """Hashes of what they show now, so that an edit which would change nothing is not made."""
        self._running = False
        self._retry_in = _FIRST_RETRY
        self._retry: asyncio.Task[None] | None = None
        self.locked_out = False
        self.last_used = clock.now()

    @property
    def idle(self) -> bool:
        """Whether all that was submitted has been shown."""
        return not (self._running or self._publications or self._to_refresh)

    def submit(self, publication: Publication) -> None:
        """Queues a step to be shown."""
        self._publications.append(publication)
        self.locked_out, self.last_used = False, clock.now()
        self._wake()

    def _wake(self) -> None:
        if not self._running:
            self._running = True
            self._background.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._publications or self._to_refresh:
                while self._publications:
                    await self._show(self._publications[0])
                    self._to_refresh = self._publications.popleft().view
                await self._refresh()
            self._retry_in = _FIRST_RETRY
        except (*DISCORD_ERRORS, SQLAlchemyError) as error:
            self._handle_failure(error)
        finally:
            self._running = False

    def _handle_failure(self, error: Exception) -> None:
        log.warning("Could not show encounter %s: %s", self._encounter_id, error)
        refusal = error if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404) else None
        if refusal is None:
            if self._retry:
                self._retry.cancel()
            self._retry = self._background.later(self._retry_in, self._wake)
            self._retry_in = min(2 * self._retry_in, _SLOWEST_RETRY)
            return
        # Trying again would only count against the host's address. The log has it all, for the next interaction.
        self._publications.clear()
        self._to_refresh, self.locked_out = None, True
        if refusal.code == UNKNOWN_CHANNEL:
            self._progress.note_channel_gone(self.channel.channel_id)

    async def _show(self, publication: Publication) -> None:
        if publication.answered:
            answered, publication.answered = await publication.answered, None
            self.channel.latest_token = answered.token or self.channel.latest_token
            if answered.message:
                await self._note_answer(publication, answered.message, answered.token)
        if publication.after > self._posted:
            publication.posts[:0] = await self._missed(publication)
            publication.after = self._posted
            # A tracker may have been posted and never noted. A new one goes below it, so that the lowest is right.
            self._messages.turn_mark = _NO_TURN
        while publication.posts:
            try:
                await self._post(publication.posts[0], f"{publication.seq}.{len(publication.posts)}")
            except discord.HTTPException as error:
                if error.status != 400 or error.code == ARCHIVED:
                    raise
                # Say, a server's word filter. It would refuse again, and nothing after it would ever be shown.
                log.error("Discord refused a message of encounter %s, which is left out: %s", self._encounter_id, error)
            del publication.posts[0]
        self._posted = max(self._posted, publication.seq)

    async def _note_answer(self, publication: Publication, message: int, token: InteractionToken | None) -> None:
        """Takes over the message that the interaction was answered with, so that it is not posted again."""
        messages, fight = self._messages, publication.view.fight
        if any(post.message is publication.lead for post in publication.posts):
            publication.posts = [post for post in publication.posts if post.message is not publication.lead]
            return
        self.channel.remember_token(message, token)
        if not fight.scene:
            messages.tracker, messages.turn_mark = message, fight.turn_mark
            self._fingerprints["tracker"] = hash(publication.lead)
            return
        old = messages.window
        rewrites = [post for post in publication.posts if old and post.replaces == messages.window_key]
        messages.window, messages.window_key = message, fight.scene_key
        self._fingerprints["window"] = hash(publication.lead)
        if old and rewrites and await self._rewrite(old, rewrites[0].message):
            publication.posts.remove(rewrites[0])
        elif old:
            await self._close_window(old)

    async def _missed(self, publication: Publication) -> list[Post]:
        async with self._db.read() as conn:
            steps = await fight_log.entries(conn, self._encounter_id, self._posted + 1)
        grouped = group_entries((), [entry for seq, entries in steps if seq <= publication.after for entry in entries])
        return list(map(Post, exchange.results(publication.view, grouped.announcements + grouped.later)))

    async def _post(self, post: Post, nonce: str) -> None:
        messages = self._messages
        if messages.window and post.replaces == messages.window_key:
            rewritten = await self._rewrite(messages.window, post.message)
            messages.window = None
            if rewritten:
                return
        await self._send(post.message, Urgency.RESULT, nonce)

    async def _rewrite(self, id: int, message: Message) -> bool:
        if await self.channel.edit(id, lambda: to_discord.for_editing(message, keep_files=True), Urgency.RESULT):
            return True
        # Whatever took this message may have taken the tracker too, and only an edit can tell.
        self._fingerprints.pop("tracker", None)
        return False

    async def _close_window(self, window: int) -> None:
        await self.channel.edit(window, lambda: {"content": exchange.WINDOW_CLOSED, "view": None}, Urgency.TRACKER)

    async def _send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        # Discord drops a repeated nonce, so it is the same for a second try, even after a crash, and for nothing else.
        unique = repr((self._encounter_id, nonce, self._messages, message.content, message.card))
        return await self.channel.send(message, urgency, hashlib.sha256(unique.encode()).hexdigest()[:24])

    async def _refresh(self) -> None:
        view, seq, messages = self._to_refresh, self._posted, self._messages
        assert view is not None
        # A new window goes below a new tracker, where its buttons are in sight.
        refreshers = self._refresh_window, self._refresh_tracker
        for refresh in refreshers if messages.turn_mark == view.fight.turn_mark else reversed(refreshers):
            await refresh(view, seq)
        self._to_refresh = None
        self.channel.keep_tokens_for(messages.tracker, messages.window)
        self._progress.note_shown(self._encounter_id, seq, json.dumps(asdict(messages)))

    async def _refresh_window(self, view: View, seq: int) -> None:
        messages, message = self._messages, exchange.window(view)
        old = messages.window
        if message and old and messages.window_key == view.fight.scene_key:
            if self._fingerprints.get("window") == hash(message) or await self._rewrite(old, message):
                self._fingerprints["window"] = hash(message)
                return
            message, old = replace(message, pings=()), None
        messages.window = await self._send(message, Urgency.WINDOW_OR_PING, f"w{seq}") if message else None
        messages.window_key, self._fingerprints["window"] = view.fight.scene_key, hash(message)
        if old:
            await self._close_window(old)

    async def _refresh_tracker(self, view: View, seq: int) -> None:
        await self._background.wait_for_a_lull()
        messages, old = self._messages, self._messages.tracker
        if view.fight.ended:
            messages.tracker = None
        else:
            message, plan = tracker(view), map_plan(view)
            prints = {"tracker": hash(message), "picture": hash(plan) if plan else 0}
            same_turn = old is not None and messages.turn_mark == view.fight.turn_mark
            same_picture = self._fingerprints.get("picture", None if plan else 0) == prints["picture"]
            if same_turn and same_picture and self._fingerprints.get("tracker") == prints["tracker"]:
                return
            if plan:
                message = replace(message, files=(await asyncio.to_thread(draw_map, plan),))
            edited = (
                old is not None
                and same_turn
                and not self.channel.would_queue_to_edit(old)
                and await self.channel.edit(
                    old, lambda: to_discord.for_editing(message, keep_files=same_picture), Urgency.TRACKER
                )
            )
            if not edited:
                anew = replace(message, pings=()) if same_turn else message
                messages.tracker = await self._send(anew, Urgency.TRACKER, f"t{seq}")
                messages.turn_mark = view.fight.turn_mark
            self._fingerprints |= prints
        if old and old != messages.tracker:
            self._background.spawn(self.channel.delete(old, self.channel.forget_token(old)))
