"""Stores each fight's current state, and builds the statements that commit a step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, bindparam, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.background import map_in_slices
from bot.fight import codec
from bot.fight.state import Fight
from bot.fight.visible import View, visible
from bot.store import campaigns as campaign_store
from bot.store import fight_log
from bot.store.campaigns import Campaign
from bot.store.connection.database import Database
from bot.store.connection.statements import Statement
from bot.store.fight_log import StepRow
from bot.store.schema import IS_A_MATCH, campaigns, characters, encounters, steps


@dataclass(frozen=True)
class FightRecord:
    """A fight's row in the `encounters` table. An `id` of 0 means that it has not been stored yet."""

    campaign: Campaign
    fight: Fight
    id: int
    channel: int
    parent: int | None
    live: bool = True
    """Whether the fight is running in `channel`. False once it has ended, or has lost its channel."""
    seq: int = 0
    """The number of its latest step."""
    shown: int = 0
    """The number of the latest step that has been posted to the channel."""
    message_ids: str = ""
    """The ids of its Discord messages, such as the tracker, as `MessageIds` JSON. The column is called `board`."""
    state: str = ""
    """The stored JSON that `fight` was parsed from."""
    created_at: float = 0
    ended_at: float | None = None

    @property
    def view(self) -> View:
        """What every player may see of the fight, shown as the campaign's `display` setting asks."""
        return visible(self.id, self.fight, display=self.campaign.settings.display)


class Advance(NamedTuple):
    """A step to commit: the `record` before the step, the `fight` after it, and the new log row."""

    record: FightRecord
    fight: Fight
    step: StepRow
    also: Sequence[Statement] = ()
    """Further statements to run in the same transaction."""


class HistoryFilter(NamedTuple):
    """Limits a list of fights to those that mention the user, or that were played in one of the channels."""

    user: int
    channels: list[int]


class PendingFight(NamedTuple):
    """A fight with a deadline, with unposted steps (`behind`), or with old messages to clear up (`untidy`)."""

    id: int
    server: int
    channel: int
    deadline: float | None
    behind: bool
    untidy: bool


_RECORDS = select(
    *campaign_store.COLUMNS,
    encounters.c.id.label("encounter_id"),
    *(column for column in encounters.c if column.name not in ("id", "campaign_id", "deadline")),
).join_from(encounters, campaigns)
_LIVE = _RECORDS.where(encounters.c.live_channel == bindparam("channel"))
_LIVE_IN_ANY = _RECORDS.where(encounters.c.live_channel.in_(bindparam("channels", expanding=True)))
_BY_ID = _RECORDS.where(encounters.c.id == bindparam("encounter"))
_UPDATE = encounters.update().where(encounters.c.id == bindparam("encounter"))


def _from_row(row: Row[*tuple[Any, ...]]) -> FightRecord:
    return FightRecord(
        campaign_store.from_row(row), codec.load_fight(row.state), row.encounter_id, row.channel_id, row.parent_id,
        row.live_channel is not None, row.seq, row.shown, row.board, row.state, row.created_at, row.ended_at,
    )  # fmt: skip


async def _first(conn: AsyncConnection, query: Select[Any], **values: int) -> FightRecord | None:
    row = (await conn.execute(query, values)).first()
    return _from_row(row) if row else None


async def live_in(conn: AsyncConnection, channel: int) -> FightRecord | None:
    """Returns the fight that is running in the channel, or None."""
    return await _first(conn, _LIVE, channel=channel)


async def live_in_any(db: Database, channels: list[int]) -> dict[int, FightRecord]:
    """Returns the fights that are running in these channels, by channel id."""
    # SQLAlchemy renders an IN query again on every execution, which takes longer than running it.
    one, several = Statement(_LIVE, {"channel": channels[0]}), Statement(_LIVE_IN_ANY, {"channels": channels})
    records = await map_in_slices(_from_row, await db.fetch(one if len(channels) == 1 else several))
    return {record.channel: record for record in records}


async def by_id(conn: AsyncConnection, encounter_id: int) -> FightRecord | None:
    """Returns the fight with this id, even if it has ended."""
    return await _first(conn, _BY_ID, encounter=encounter_id)


async def by_ids(conn: AsyncConnection, ids: Sequence[int]) -> list[FightRecord]:
    """Returns the fights with these ids."""
    return await map_in_slices(_from_row, await conn.execute(_RECORDS.where(encounters.c.id.in_(ids))))


async def in_campaign(
    conn: AsyncConnection,
    campaign: int,
    *,
    ended: bool | None = None,
    live: bool | None = None,
    limit: int | None = None,
    skip: int = 0,
    only: HistoryFilter | None = None,
    with_matches: bool = True,
) -> list[FightRecord]:
    """Returns the campaign's fights, newest first. `ended` and `live` (running in a channel) filter them if set."""
    query = _RECORDS.where(encounters.c.campaign_id == campaign).order_by(encounters.c.id.desc())
    if ended is not None:
        query = query.where(encounters.c.ended_at.is_not(None) if ended else encounters.c.ended_at.is_(None))
    if live is not None:
        query = query.where(encounters.c.live_channel.is_not(None) if live else encounters.c.live_channel.is_(None))
    if not with_matches:
        query = query.where(~IS_A_MATCH)
    if only:
        query = query.where(or_(encounters.c.channel_id.in_(only.channels), _mentions(only.user)))
    return await map_in_slices(_from_row, await conn.execute(query.limit(limit).offset(skip)))


async def set_aside_in(conn: AsyncConnection, campaign: int, limit: int | None = None) -> list[FightRecord]:
    """Returns the campaign's unfinished fights that have no channel, newest first. Matches are left out."""
    return await in_campaign(conn, campaign, ended=False, live=False, with_matches=False, limit=limit)


async def count_in(conn: AsyncConnection, campaign: int) -> int:
    """Returns how many fights the campaign has had."""
    return await conn.scalar(select(func.count()).select_from(encounters).filter_by(campaign_id=campaign)) or 0


async def channels_of(conn: AsyncConnection, campaign: int) -> list[int]:
    """Returns the ids of the channels of all the campaign's fights."""
    return list(await conn.scalars(select(encounters.c.channel_id).filter_by(campaign_id=campaign).distinct()))


async def live_channels(conn: AsyncConnection, campaign: int) -> list[int]:
    """Returns the ids of the channels in which one of the campaign's fights is running."""
    query = select(encounters.c.live_channel).filter_by(campaign_id=campaign)
    return list(await conn.scalars(query.where(encounters.c.live_channel.is_not(None))))


async def pending(conn: AsyncConnection) -> list[PendingFight]:
    """Returns every fight that has a deadline, unposted steps, or messages to edit or delete."""
    behind = encounters.c.shown < encounters.c.seq
    untidy = or_(*map(encounters.c.board.contains, ('"restored"', '"discarded"', '"spent"')))
    columns = encounters.c.id, campaigns.c.server_id, encounters.c.channel_id, encounters.c.deadline
    query = select(*columns, behind, untidy)
    rows = await conn.execute(query.join(campaigns).where(or_(behind, untidy, encounters.c.deadline.is_not(None))))
    return [PendingFight(*row) for row in rows]


async def create(conn: AsyncConnection, record: FightRecord) -> int:
    """Stores a new fight, and returns its id."""
    insert = encounters.insert().values(
        campaign_id=record.campaign.id,
        channel_id=record.channel,
        parent_id=record.parent,
        live_channel=record.channel if record.live else None,
        created_at=record.created_at,
        ended_at=record.ended_at,
        seq=record.seq,
        shown=record.seq,
        board="",
        state=codec.dump_fight(record.fight),
    )
    id: int = (await conn.execute(insert.returning(encounters.c.id))).scalar_one()
    return id


async def drop_oldest_snapshots(conn: AsyncConnection, campaign: int) -> None:
    """Deletes the snapshots of the fight that a new one has just pushed out of those that can be reviewed."""
    newest = select(encounters.c.id).filter_by(campaign_id=campaign).order_by(encounters.c.id.desc())
    pushed_out = encounters.c.id == newest.offset(limits.FIGHTS_TO_REVIEW).limit(1).correlate(None).scalar_subquery()
    if id := await conn.scalar(select(encounters.c.id).where(pushed_out, encounters.c.ended_at.is_not(None))):
        await fight_log.drop_snapshots(conn, id)


def advance_statements(changes: Sequence[Advance]) -> Iterator[Statement]:
    """Yields the statements that commit the steps. They fail if another writer has already used a step's number."""
    states = [
        {
            "encounter": record.id,
            "seq": step.seq,
            "state": codec.dump_fight(fight, replacing=record.state),
            "deadline": fight.wake_at if record.live else None,
        }
        for record, fight, step, _ in changes
    ]
    yield Statement(_UPDATE, states)
    yield fight_log.append_statement((record.id, step) for record, _, step, _ in changes)
    for record, fight, step, also in changes:
        yield from also
        if fight.ended:
            yield Statement(_UPDATE, {"encounter": record.id, "live_channel": None, "ended_at": step.at})
        if not record.live:
            yield Statement(_UPDATE, {"encounter": record.id, "shown": step.seq})
        if fight.pruned != record.fight.pruned:
            old = steps.c.encounter_id == record.id, steps.c.seq >= record.fight.pruned, steps.c.seq < fight.pruned
            yield Statement(steps.update().where(*old).values(snapshot=None))


def mark_shown_statement(marks: dict[int, tuple[int, str]]) -> Statement:
    """Returns the UPDATE that saves `marks`, which maps a fight's id to (last step posted, message ids)."""
    return Statement(_UPDATE, [{"encounter": id, "shown": seq, "board": board} for id, (seq, board) in marks.items()])


async def set_aside(conn: AsyncConnection, channel: int) -> None:
    """Detaches the fights from a deleted channel and its threads, until a GM resumes them elsewhere."""
    there = encounters.update().where(or_(encounters.c.channel_id == channel, encounters.c.parent_id == channel))
    await conn.execute(there.values(live_channel=None, deadline=None, shown=encounters.c.seq, board=""))


async def move(conn: AsyncConnection, encounter_id: int, channel: int, parent: int | None) -> None:
    """Resumes, in this channel, a fight that had no channel."""
    place = {"channel_id": channel, "live_channel": channel, "parent_id": parent, "board": ""}
    await conn.execute(_UPDATE, {"encounter": encounter_id, **place})


def _mentions(user: int) -> ColumnElement[bool]:
    """Returns an SQL condition that the fight's JSON contains the user's id. It can give false positives."""
    return encounters.c.state.contains(str(user))


async def unfinished_of(conn: AsyncConnection, server: int, user: int) -> list[FightRecord]:
    """Returns the server's unfinished fights that have one of the user's characters or contain the user's id."""
    claimed = select(characters.c.encounter_id).where(characters.c.owner == user)
    query = _RECORDS.where(campaigns.c.server_id == server, encounters.c.ended_at.is_(None))
    rows = await conn.execute(query.where(or_(encounters.c.id.in_(claimed), _mentions(user))).order_by(encounters.c.id))
    return await map_in_slices(_from_row, rows)


async def live_mentioning(conn: AsyncConnection, user: int, server: int | None, limit: int) -> list[FightRecord]:
    """Returns the newest running fights whose JSON contains the user's id. A `server` of None searches all."""
    query = _RECORDS.where(encounters.c.live_channel.is_not(None), _mentions(user))
    if server is not None:
        query = query.where(campaigns.c.server_id == server)
    return await map_in_slices(_from_row, await conn.execute(query.order_by(encounters.c.id.desc()).limit(limit)))


async def amend(conn: AsyncConnection, record: FightRecord, fight: Fight) -> bool:
    """Overwrites an ended fight without adding a step. Returns False if it has changed since `record` was read."""
    unchanged = encounters.update().filter_by(id=record.id, state=record.state)
    return (await conn.execute(unchanged.values(state=codec.fight_text(fight)))).rowcount == 1


async def rewrite(conn: AsyncConnection, record: FightRecord, fight: Fight, now: float) -> None:
    """Overwrites the fight without posting anything. Logs an empty step, so that a concurrent step fails to commit."""
    await conn.execute(*fight_log.append_statement([(record.id, StepRow(record.seq + 1, now, None, None, (), None))]))
    state = codec.dump_fight(fight, replacing=record.state)
    changes = {"seq": record.seq + 1, "shown": record.shown + 1, "state": state}
    await conn.execute(_UPDATE, {"encounter": record.id, **changes})
