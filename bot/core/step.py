"""The one path for every change to a fight: lock, load, authorise, apply, commit, unlock; then answer and publish."""

import asyncio
import math
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Concatenate, ParamSpec, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock, refusals
from bot.core import images
from bot.core.context import FightContext, load_fight
from bot.core.permissions import require_gm, require_permissions, require_unbenched
from bot.core.request import Reply, Request
from bot.core.transactions import only_once, transaction
from bot.delivery.gm_notices import Secret
from bot.delivery.publication import Lead, Publication
from bot.errors import Forbidden, Stale
from bot.fight import friendly
from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.entries import LogEntry
from bot.fight.history import undo
from bot.fight.history.grouping import GroupedEntries
from bot.fight.state import Fight
from bot.fight.visible import View, visible
from bot.render import lurker_list, results
from bot.render.audit import audit_lines
from bot.render.message import Message, without_picture
from bot.render.results import Post
from bot.render.tracker import tracker
from bot.render.window import window
from bot.runtime.app import App
from bot.runtime.upkeep import wait_for_short_queue
from bot.store import audit, characters, fight_log, fights
from bot.store import results as result_store
from bot.store.connection import trips
from rules import Illegal
from rules.commands import Command, Join, MarkEntrance, Paint, PlaceGroup, SetMap
from rules.events import Changed

P = ParamSpec("P")
T = TypeVar("T")


class FightStep(FightContext):
    """One change to a fight, made on its `draft` and then committed. `take_step` gives one."""

    def __init__(self, request: Request, record: fights.FightRecord) -> None:
        super().__init__(request, record)
        app, campaign, now = request.app, record.campaign, clock.now()
        online_since = app.online_since.get(app.shard_of(campaign.server), now)
        self.draft = Draft(
            record.fight,
            record.seq + 1,
            now,
            app.roll,
            benched=campaign.benched - campaign.gms,
            online_since=online_since,
            shown_at=app.publishers.shown_at(record),
        )
        self.audited = False
        """Whether the step gets a line in the audit trail."""
        self.also_audit: list[str] = []
        """Further text for that line."""
        self.also_write: list[Callable[[AsyncConnection], Awaitable[None]]] = []
        """Further writes, which share the step's transaction."""
        self.also_post: list[Message] = []
        """Further messages, which follow the step's own."""

    @property
    def fight(self) -> Fight:
        """The fight, as this step has changed it so far."""
        return self.draft.fight

    def act_as_gm(self) -> None:
        """Refuses anyone but a GM. The step is audited, and the caller takes over the running of the fight."""
        require_gm(self.request, self.record.campaign)
        if not self.is_gm:
            raise Forbidden(
                "Only a GM who is not in this duel can do that. Fight it out, or leave it with /encounter leave."
            )
        self.audited = True
        self.take_over()

    def take_over(self) -> None:
        """Makes the caller the GM who is waited for. A spar or duel has none."""
        if self.fight.gm != self.request.user and not self.fight.friendly:
            self.draft.set(gm=self.request.user)

    def end(self) -> None:
        """Ends the fight, with whatever is open in it."""
        self.draft.set(ended=True, window=None, order=None)

    def require_play(self) -> None:
        """Refuses while play is paused, and once a spar or duel is decided."""
        if self.fight.is_settled:
            raise refusals.friendly_is_over()
        if self.fight.paused:
            raise Illegal("The GM has paused play. Wait for /gm resume.")

    async def apply(self, *commands: Command) -> None:
        """As `Draft.apply`, without holding up other fights."""
        await self._apply(self.draft.apply, commands)

    async def apply_undoable(self, *commands: Command) -> None:
        """As `Draft.apply_undoable`, without holding up other fights."""
        await self._apply(self.draft.apply_undoable, commands)

    async def arrange(self, work: Callable[Concatenate[Draft, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Does work on the draft that places fighters, in a thread, since finding many squares takes long."""
        return await self.request.app.background.threads.run(
            self.record.campaign.server, work, self.draft, *args, **kwargs
        )

    async def _apply(self, apply: Callable[..., None], commands: tuple[Command, ...]) -> None:
        is_heavy = self.fight.is_heavy or any(
            isinstance(command, Join | SetMap | Paint | PlaceGroup | MarkEntrance) for command in commands
        )
        await self.request.app.background.work_out(self.record.campaign.server, is_heavy, apply, *commands)

    async def commit(self) -> None:
        """Plays on, stores the step unless it has changed nothing, sets the timer, and queues it to be shown."""
        draft, request = self.draft, self.request
        if draft.is_meant_for_lurkers:
            draft.go_unnoticed()
        self._replace_a_former_gm()
        own_entries = draft.own_entries
        await request.app.background.work_through(
            self.record.campaign.server, draft.fight.is_heavy, advance.moves(draft)
        )
        grouped = advance.wrap_up(draft)
        if self.record.id and not draft.entries and not self.also_write and draft.fight == draft.before:
            self._arm()
            return
        if friendly.results(draft.fight) != friendly.results(draft.before):
            self.also_write.append(lambda conn: result_store.store(conn, self.record.id, draft.fight))
        snapshot = undo.snapshot_of(draft.before) if draft.needs_a_snapshot else None
        row = fight_log.StepRow(
            draft.seq, draft.now, draft.by, request.id, tuple(draft.entries), snapshot, self.record.state
        )
        same_fighters = not draft.fight.ended and draft.before.encounter.order == draft.encounter.order
        if self.record.id and same_fighters and not self.also_write and not self.audited:
            with only_once():
                await request.app.batches.advance(fights.Advance(self.record, draft.fight, row))
        else:
            async with transaction(request) as conn:
                if not self.record.id:
                    self.record = replace(self.record, id=await fights.create(conn, self.record))
                await trips.execute(conn, fights.advancing([fights.Advance(self.record, draft.fight, row)]))
                await self._settle_claims(conn)
                for write in self.also_write:
                    await write(conn)
                if self.audited:
                    await self._audit(conn, own_entries)
        if draft.fight.ended and draft.fight.has_pictures:
            images.sweep_soon(request.app, self.record.campaign)
        if self.record.live:
            self._arm()
            await self._publish(grouped)

    async def reply(self, remark: Message | None = None) -> Reply:
        """The answer to a GM's committed step. The channel shows what it did, unless that was to lurkers."""
        if remark is None and self.draft.is_secret:
            remark = lurker_list.waiting(self.view)
        elif remark is None and self.draft.changes_lurkers:
            remark = lurker_list.waiting(self.view, lurker_list.PARTLY_SEEN)
        return Reply(remark)

    def _replace_a_former_gm(self) -> None:
        """Passes the fight on if whoever ran it through a role is known to be no GM any more."""
        request, campaign, gm = self.request, self.record.campaign, self.fight.gm
        if gm and gm not in campaign.gms:
            may_be_one = self.is_gm if gm == request.user else any(map(request.has_role, campaign.gm_roles))
            if not may_be_one:
                self.draft.set(gm=campaign.stand_in_for(gm))

    def _arm(self) -> None:
        self.request.app.deadlines.arm(self.record.id, self.record.channel, self.fight.wake_at)

    async def _settle_claims(self, conn: AsyncConnection) -> None:
        """Claims the characters that have joined, and releases those that have gone, with their damage."""
        had, has = self.draft.before.characters, {} if self.fight.ended else self.fight.characters
        for character in had.keys() - has.keys():
            left_with = self.fight.seats[had[character].id].left_with
            await characters.release(conn, character, had[character].damage if left_with is None else left_with)
        for character in has.keys() - had.keys():
            if not await characters.claim(conn, character, self.record.id):
                raise Stale(f"{has[character].name} has just joined another fight, or been deleted. Try again.")

    async def _audit(self, conn: AsyncConnection, entries: list[LogEntry]) -> None:
        text = audit_lines.step_audit(visible(self.record.id, self.fight, gm=True), entries, self.also_audit)
        line = audit_lines.about_a_fight(self.draft.now, self.request.user, text, self.fight)
        await audit.record(conn, self.record.campaign.id, [line])

    async def _publish(self, grouped: GroupedEntries) -> None:
        draft, request = self.draft, self.request
        view = self.public_view
        if request.clicked and self.encounter.phase == "setup":
            # The lobby itself shows who has pressed Join.
            told = [x for x in grouped.announcements if not (isinstance(x, Changed) and x.what == "joined")]
            grouped = grouped._replace(announcements=told)
        publication = Publication(view, draft.seq, draft.seq - 1)
        if request.publications is not None:
            publication.answered = asyncio.get_running_loop().create_future()
            request.publications.append(publication)
        scene_key = None if draft.rewound else draft.before.scene_key
        posts = await self.work_out(results.posts, view, grouped, draft.seq, scene_key, draft.by)
        publication.posts = [*posts, *map(Post, self.also_post)]
        if publication.answered and not request.clicked and not draft.is_meant_for_lurkers:
            publication.lead = self._lead(view, publication.posts)
        publication.is_the_gms = request.user == self.fight.gm and bool(self.fight.lurkers)
        if self.fight.waits_for_a_lurker and not draft.before.waits_for_a_lurker and self.fight.gm:
            offer = lurker_list.offer(visible(self.record.id, self.fight, gm=True, display=view.display))
            publication.for_the_gm = Secret(offer, self.record.campaign)
        publication.was_locked_out = request.app.publishers.is_locked_out(self.record.id)
        request.app.publishers.submit(self.record, publication, request.pressed if publication.answered else None)
        request.app.menus.close_spent(self.record.id, draft.fight)

    def _lead(self, view: View, posts: list[Post]) -> Lead | None:
        draft = self.draft
        if posts and not posts[0].replaces:
            return Lead(posts[0].shown, is_a_post=True)
        if len(posts) > 1:
            # If the first cannot be written over its window, it has to go out ahead of the rest.
            return None
        # A new turn's window goes below its tracker, so it cannot be the answer.
        if draft.fight.scene_key == draft.seq != draft.fight.turn_mark:
            return Lead(message) if (message := window(view)) else None
        return Lead(without_picture(tracker(view))) if draft.seq == 1 else None


def begin_step(
    request: Request, record: fights.FightRecord, *, gm: bool = False, even_if_blocked: bool = False
) -> FightStep:
    """Checks the caller's rights and starts a step, for a caller that holds the channel's lock and will commit.

    A step for a `gm` is audited. One that is a way out, such as leaving, works `even_if_blocked`: for the benched, and
    where the bot cannot post.
    """
    step = FightStep(request, record)
    if gm:
        step.act_as_gm()
    if not even_if_blocked:
        require_unbenched(request, record.campaign)
        require_permissions(request)
    step.check_moment()
    seats = step.fight.seats.values()
    # A GM takes over the running of the fight, unless they are only playing a character of their own in it.
    if step.is_gm and all(seat.user != request.user for seat in seats):
        step.take_over()
    step.draft.mark_present(request.user)
    if request.clicked:
        # They have answered with a button, so whatever they had begun to type is abandoned.
        request.app.typing.pop((request.channel, request.user), None)
    return step


@asynccontextmanager
async def take_step(request: Request, *, gm: bool = False, even_if_blocked: bool = False) -> AsyncIterator[FightStep]:
    """Locks and loads the channel's fight, and commits the step when the block ends. See `begin_step`."""
    async with request.app.channel_lock(request.channel):
        step = begin_step(request, await load_fight(request), gm=gm, even_if_blocked=even_if_blocked)
        yield step
        await step.commit()


@asynccontextmanager
async def take_step_in(request: Request, record: fights.FightRecord) -> AsyncIterator[FightStep]:
    """As `take_step`, for a fight that may be in another channel or in none. It checks no rights."""
    here = record.live and record.channel == request.channel
    request = request if here else replace(request, id=None, publications=None)
    async with request.app.channel_lock(record.channel):
        async with request.app.db.read() as conn:
            fresh = await fights.by_id(conn, record.id)
        if fresh is None or fresh.fight.ended or fresh.channel != record.channel:
            raise Stale("That fight has just ended or moved. Try again.")
        step = begin_step(request, fresh, even_if_blocked=True)
        yield step
        await step.commit()


async def mark_back(request: Request) -> None:
    """Takes a step that only tells the fight that the caller is there. It is no part of their answer."""
    async with take_step(replace(request, id=None, publications=None, encounter_id=0, moment=0), even_if_blocked=True):
        pass


async def on_deadline(app: App, encounter_id: int, channel: int) -> None:
    """Takes an empty step, which changes the fight only if something is due.

    It does nothing while the bot is offline, or the channel has yet to see what is due. Either's end sets a new timer.
    """
    await wait_for_short_queue(app)
    await app.background.wait_for_a_lull()
    async with app.channel_lock(channel):
        record = await app.batches.live_in(channel)
        if record is None or record.id != encounter_id or app.shard_of(record.campaign.server) not in app.online_since:
            return
        if app.publishers.shown_at(record) == math.inf:
            app.deadlines.hold(encounter_id, channel, record.fight)
            app.publishers.try_again(record)
        else:
            await FightStep(Request(app, None, record.campaign.server, channel, record.parent, user=0), record).commit()
