"""One fight's messages. Results are posted in order; the window and the tracker are made to match the newest step."""

import asyncio
import hashlib
import json
import logging
from collections import deque
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.delivery import wire
from bot.delivery.budget import Urgency
from bot.delivery.outlet import ARCHIVED, TROUBLE, UNKNOWN_CHANNEL, Hook, Outlet
from bot.fight.scenes import cut
from bot.fight.visible import View
from bot.render import exchange
from bot.render.exchange import Post
from bot.render.map_picture import draw_map
from bot.render.map_plan import map_plan
from bot.render.message import Message
from bot.render.tracker import tracker
from bot.store import fights

if TYPE_CHECKING:
    from bot.delivery.publishing import Publishing

log = logging.getLogger(__name__)
_NO_TURN = -1
_FIRST_RETRY, _SLOWEST_RETRY = 6, 300


class Answered(NamedTuple):
    """What the handler did: `message` is set if it showed the job's `lead`."""

    hook: Hook | None = None
    message: int | None = None


@dataclass
class Job:
    """Shows the steps up to `seq`. Those up to `after` that were never shown are read from the log."""

    view: View
    seq: int
    after: int
    posts: list[Post] = field(default_factory=list)
    answered: asyncio.Future[Answered] | None = None
    lead: Message | None = None
    """What the handler may answer with: the first new post, else the new window, else the lobby."""
    was_locked_out: bool = False


@dataclass
class Board:
    """The messages that are kept up to date. It is stored."""

    tracker: int | None = None
    turn_mark: int = 0
    window: int | None = None
    window_key: int = 0


class Publisher:
    def __init__(self, publishing: "Publishing", record: fights.Record, outlet: Outlet) -> None:
        self._publishing, self.outlet = publishing, outlet
        self._encounter, self._posted = record.id, record.shown
        self._board = Board(**json.loads(record.board or "{}"))
        self._jobs: deque[Job] = deque()
        self._unmatched: View | None = None
        self._fingerprints: dict[str, int] = {}
        self._running = False
        self._retry_in = _FIRST_RETRY
        self._retry: asyncio.Task[None] | None = None
        self.locked_out = False
        self.last_used = clock.now()

    @property
    def idle(self) -> bool:
        return not (self._running or self._jobs or self._unmatched)

    def submit(self, job: Job) -> None:
        self._jobs.append(job)
        self.locked_out, self.last_used = False, clock.now()
        self._wake()

    def _wake(self) -> None:
        if not self._running:
            self._running = True
            self._publishing.background.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._jobs or self._unmatched:
                while self._jobs:
                    await self._show(self._jobs[0])
                    self._unmatched = self._jobs.popleft().view
                await self._match()
            self._retry_in = _FIRST_RETRY
        except (*TROUBLE, SQLAlchemyError) as error:
            self._cope(error)
        finally:
            self._running = False

    def _cope(self, error: Exception) -> None:
        log.warning("Could not show encounter %s: %s", self._encounter, error)
        refusal = error if isinstance(error, discord.HTTPException) and error.status in (400, 403, 404) else None
        if refusal is None:
            if self._retry:
                self._retry.cancel()
            self._retry = self._publishing.background.later(self._retry_in, self._wake)
            self._retry_in = min(2 * self._retry_in, _SLOWEST_RETRY)
            return
        # Trying again would only count against the host's address. The log has it all, for the next interaction.
        self._jobs.clear()
        self._unmatched, self.locked_out = None, True
        if refusal.code == UNKNOWN_CHANNEL:
            self._publishing.channel_gone(self.outlet.channel_id)

    async def _show(self, job: Job) -> None:
        if job.answered:
            answered, job.answered = await job.answered, None
            self.outlet.latest = answered.hook or self.outlet.latest
            if answered.message:
                await self._adopt(job, answered.message, answered.hook)
        if job.after > self._posted:
            job.posts[:0] = await self._missed(job)
            job.after = self._posted
            # A tracker may have been posted and never noted. A new one goes below it, so that the lowest is right.
            self._board.turn_mark = _NO_TURN
        while job.posts:
            try:
                await self._post(job.posts[0], f"{job.seq}.{len(job.posts)}")
            except discord.HTTPException as error:
                if error.status != 400 or error.code == ARCHIVED:
                    raise
                # Say, a server's word filter. It would refuse again, and nothing after it would ever be shown.
                log.error("Discord refused a message of encounter %s, which is left out: %s", self._encounter, error)
            del job.posts[0]
        self._posted = max(self._posted, job.seq)

    async def _adopt(self, job: Job, message: int, hook: Hook | None) -> None:
        """Takes note of what the handler's reply showed."""
        board, fight = self._board, job.view.fight
        if any(post.message is job.lead for post in job.posts):
            job.posts = [post for post in job.posts if post.message is not job.lead]
            return
        self.outlet.adopt(message, hook)
        if not fight.scene:
            board.tracker, board.turn_mark, self._fingerprints["tracker"] = message, fight.turn_mark, hash(job.lead)
            return
        old = board.window
        rewrites = [post for post in job.posts if old and post.replaces == board.window_key]
        board.window, board.window_key, self._fingerprints["window"] = message, fight.scene_key, hash(job.lead)
        if old and rewrites and await self._rewrite(old, rewrites[0].message):
            job.posts.remove(rewrites[0])
        elif old:
            await self._retire(old)

    async def _missed(self, job: Job) -> list[Post]:
        async with self._publishing.db.read() as conn:
            steps = await fights.log(conn, self._encounter, self._posted + 1)
        parts = cut((), [entry for seq, entries in steps if seq <= job.after for entry in entries])
        return list(map(Post, exchange.results(job.view, parts.said + parts.later)))

    async def _post(self, post: Post, nonce: str) -> None:
        board = self._board
        if board.window and post.replaces == board.window_key:
            rewritten = await self._rewrite(board.window, post.message)
            board.window = None
            if rewritten:
                return
        await self._send(post.message, Urgency.RESULT, nonce)

    async def _rewrite(self, id: int, message: Message) -> bool:
        if await self.outlet.edit(id, lambda: wire.for_editing(message, keep_files=True), Urgency.RESULT):
            return True
        # Whatever took this message may have taken the tracker too, and only an edit can tell.
        self._fingerprints.pop("tracker", None)
        return False

    async def _retire(self, window: int) -> None:
        await self.outlet.edit(window, lambda: {"content": exchange.WINDOW_CLOSED, "view": None}, Urgency.TRACKER)

    async def _send(self, message: Message, urgency: Urgency, nonce: str) -> int:
        # Discord drops a repeated nonce, so it is the same for a second try, even after a crash, and for nothing else.
        unique = repr((self._encounter, nonce, self._board, message.content, message.card))
        return await self.outlet.send(message, urgency, hashlib.sha256(unique.encode()).hexdigest()[:24])

    async def _match(self) -> None:
        view, seq, board = self._unmatched, self._posted, self._board
        assert view is not None
        # A new window goes below a new tracker, where its buttons are in sight.
        matchers = self._match_window, self._match_tracker
        for match in matchers if board.turn_mark == view.fight.turn_mark else reversed(matchers):
            await match(view, seq)
        self._unmatched = None
        self.outlet.keep_only(board.tracker, board.window)
        self._publishing.mark(self._encounter, seq, json.dumps(asdict(board)))

    async def _match_window(self, view: View, seq: int) -> None:
        board, message = self._board, exchange.window(view)
        old = board.window
        if message and old and board.window_key == view.fight.scene_key:
            if self._fingerprints.get("window") == hash(message) or await self._rewrite(old, message):
                self._fingerprints["window"] = hash(message)
                return
            message, old = replace(message, pings=()), None
        board.window = await self._send(message, Urgency.WINDOW_OR_PING, f"w{seq}") if message else None
        board.window_key, self._fingerprints["window"] = view.fight.scene_key, hash(message)
        if old:
            await self._retire(old)

    async def _match_tracker(self, view: View, seq: int) -> None:
        await self._publishing.background.give_way()
        board, old = self._board, self._board.tracker
        if view.fight.ended:
            board.tracker = None
        else:
            message, plan = tracker(view), map_plan(view)
            prints = {"tracker": hash(message), "picture": hash(plan) if plan else 0}
            same_turn = old is not None and board.turn_mark == view.fight.turn_mark
            same_picture = self._fingerprints.get("picture", None if plan else 0) == prints["picture"]
            if same_turn and same_picture and self._fingerprints.get("tracker") == prints["tracker"]:
                return
            if plan:
                message = replace(message, files=(await asyncio.to_thread(draw_map, plan),))
            edited = (
                old is not None
                and same_turn
                and not self.outlet.would_queue_to_edit(old)
                and await self.outlet.edit(
                    old, lambda: wire.for_editing(message, keep_files=same_picture), Urgency.TRACKER
                )
            )
            if not edited:
                anew = replace(message, pings=()) if same_turn else message
                board.tracker = await self._send(anew, Urgency.TRACKER, f"t{seq}")
                board.turn_mark = view.fight.turn_mark
            self._fingerprints |= prints
        if old and old != board.tracker:
            self._publishing.background.spawn(self.outlet.delete(old, self.outlet.release(old)))
