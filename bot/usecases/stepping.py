"""The one path for every change to a fight: lock, load, authorise, apply, commit, unlock; then answer and publish."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import clock
from bot.app import App
from bot.call import Call
from bot.delivery.publisher import Job
from bot.fight import pace, undo
from bot.fight.draft import Draft
from bot.fight.entries import Entry, Note
from bot.fight.scenes import Cut
from bot.fight.state import Fight
from bot.fight.visible import visible
from bot.refusals import refuse
from bot.render import exchange
from bot.render.message import Message
from bot.render.narration import narrate
from bot.render.text import clip, escape, listing
from bot.render.tracker import tracker
from bot.store import audit, characters, fights
from bot.upkeep import wait_for_room
from bot.usecases.rights import only_once, require_gm, require_unbenched, transaction
from bot.usecases.table import Table, load
from rules.events import Changed

_AUDIT_LIMIT = 3000


class Step(Table):
    def __init__(self, call: Call, record: fights.Record) -> None:
        super().__init__(call, record)
        app, campaign, now = call.app, record.campaign, clock.now()
        online_since = app.online_since.get(app.shard_of(campaign.server), now)
        self.d = Draft(
            record.fight,
            record.seq + 1,
            now,
            app.roll,
            benched=campaign.benched - campaign.gms,
            online_since=online_since,
        )
        self.audited = False
        self.also_audit: list[str] = []
        self.also_write: list[Callable[[AsyncConnection], Awaitable[None]]] = []
        self.also_post: list[Message] = []

    @property
    def fight(self) -> Fight:
        return self.d.fight

    def require_play(self) -> None:
        if self.fight.paused:
            raise refuse("paused")

    async def commit(self) -> None:
        d, call = self.d, self.call
        own_entries = [x for x in d.entries if not (isinstance(x, Note) and x.what == "back")]
        parts = pace.finish(d)
        if self.record.id and not d.entries and not self.also_write and d.fight == d.before:
            self._arm()
            return
        snapshot = undo.snapshot_of(d.before) if d.is_point or d.rewound else None
        row = fights.StepRow(d.seq, d.now, d.by, call.id, tuple(d.entries), snapshot)
        same_fighters = not d.fight.ended and d.before.encounter.order == d.e.order
        if self.record.id and same_fighters and not self.also_write and not self.audited:
            with only_once():
                await call.app.batches.advance(fights.Advance(self.record, d.fight, row))
        else:
            async with transaction(call) as conn:
                if not self.record.id:
                    self.record = replace(self.record, id=await fights.create(conn, self.record))
                await fights.advance(conn, [fights.Advance(self.record, d.fight, row)])
                await self._settle_claims(conn)
                for write in self.also_write:
                    await write(conn)
                if self.audited:
                    await self._audit(conn, own_entries)
        if self.record.live:
            self._arm()
            self._publish(parts)

    def _arm(self) -> None:
        self.call.app.deadlines.arm(self.record.id, self.record.channel, self.fight.deadline)

    async def _settle_claims(self, conn: AsyncConnection) -> None:
        """A character is in one fight at a time, and takes its damage with it when it goes."""
        had, has = self.d.before.characters, {} if self.fight.ended else self.fight.characters
        for character in had.keys() - has.keys():
            left_with = self.fight.seats[had[character].id].left_with
            await characters.release(conn, character, had[character].damage if left_with is None else left_with)
        for character in has.keys() - had.keys():
            if not await characters.claim(conn, character, self.record.id):
                raise refuse("character-just-taken", character=has[character].name)

    async def _audit(self, conn: AsyncConnection, entries: list[Entry]) -> None:
        lines = [*filter(None, narrate(visible(self.record.id, self.fight, gm=True), entries)), *self.also_audit]
        text = clip(f"In {escape(self.fight.name)}: " + "\n".join(lines), _AUDIT_LIMIT)
        await audit.record(conn, self.record.campaign.id, [audit.Line(self.d.now, self.call.user, text)])

    def _publish(self, parts: Cut) -> None:
        d, call = self.d, self.call
        view = visible(self.record.id, d.fight)
        parts = parts._replace(said=[entry for entry in parts.said if self._is_announced(entry)])
        job = Job(view, d.seq, d.seq - 1)
        if call.jobs is not None:
            job.answered = asyncio.get_running_loop().create_future()
            call.jobs.append(job)
        job.posts = exchange.posts(view, parts, None if d.rewound else d.before.scene_key, d.by)
        job.posts += map(exchange.Post, self.also_post)
        if job.answered and not call.clicked:
            job.lead = next((post.message for post in job.posts if not post.replaces), None)
            if job.lead is None and d.fight.scene_key == d.seq:
                job.lead = exchange.window(view)
            elif job.lead is None and d.seq == 1:
                job.lead = tracker(view)
        job.was_locked_out = call.app.publishing.is_locked_out(self.record.id)
        call.app.publishing.submit(self.record, job)

    def _is_announced(self, entry: Entry) -> bool:
        """Plans are private, and the lobby itself shows that it is open and who has pressed Join."""
        if isinstance(entry, Changed):
            from_the_lobby = entry.what == "joined" and self.call.clicked and self.e.phase == "setup"
            return not from_the_lobby and entry.what not in ("planned", "plans-cancelled")
        return not (isinstance(entry, Note) and entry.what == "opened")


def require_permissions(call: Call) -> None:
    if call.missing:
        raise refuse("bot-lacks-permissions", permissions=listing(call.missing))


def begin(call: Call, record: fights.Record, *, gm: bool = False, way_out: bool = False) -> Step:
    """Authorises. A `way_out`, such as leaving, works even for the benched and where the bot cannot post."""
    s = Step(call, record)
    if gm:
        require_gm(call, record.campaign)
        s.audited = True
    if not way_out:
        require_unbenched(call, record.campaign)
        require_permissions(call)
    s.check_moment()
    if s.is_gm and s.fight.gm != call.user and (gm or all(seat.user != call.user for seat in s.fight.seats.values())):
        s.d.set(gm=call.user)
    s.d.heard_from(call.user)
    if call.clicked:
        # They have answered with a button, so whatever they had begun to type is abandoned.
        call.app.typing.pop((call.channel, call.user), None)
    return s


@asynccontextmanager
async def step(call: Call, *, gm: bool = False, way_out: bool = False) -> AsyncIterator[Step]:
    async with call.app.channel_lock(call.channel):
        s = begin(call, await load(call), gm=gm, way_out=way_out)
        yield s
        await s.commit()


@asynccontextmanager
async def step_elsewhere(call: Call, record: fights.Record) -> AsyncIterator[Step]:
    """For a fight that may be in another channel, or in none. The caller has been authorised."""
    here = record.live and record.channel == call.channel
    call = call if here else replace(call, id=None, jobs=None)
    async with call.app.channel_lock(record.channel):
        async with call.app.db.read() as conn:
            fresh = await fights.by_id(conn, record.id)
        if fresh is None or fresh.fight.ended or fresh.channel != record.channel:
            raise refuse("fight-just-went")
        s = begin(call, fresh, way_out=True)
        yield s
        await s.commit()


async def come_back(call: Call) -> None:
    """A step that only tells the fight that the caller is there. It is no part of the answer to their call."""
    async with step(replace(call, id=None, jobs=None, encounter=0, moment=0), way_out=True):
        pass


async def look(call: Call) -> Table:
    """For reading. It takes a step only to bring back someone who was away."""
    table = Table(call, await load(call))
    table.check_moment()
    absent = call.user in table.fight.away or call.user in table.fight.misses
    if absent and not call.missing:
        await come_back(call)
        return Table(call, await load(call))
    if call.app.publishing.is_locked_out(table.record.id) and not call.missing:
        async with call.app.channel_lock(call.channel):
            call.app.publishing.catch_up(await load(call))
    return table


async def tick(app: App, encounter: int, channel: int) -> None:
    """A deadline. It changes nothing unless something is due, and nothing while nobody could have answered."""
    await wait_for_room(app)
    await app.background.give_way()
    async with app.channel_lock(channel):
        record = await app.batches.live_in(channel)
        if record and record.id == encounter and app.shard_of(record.campaign.server) in app.online_since:
            await Step(Call(app, None, record.campaign.server, channel, record.parent, user=0), record).commit()
