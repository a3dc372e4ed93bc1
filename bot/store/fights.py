"""Encounters: the current state of each, and the log of its steps."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Row, Select, bindparam, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import codec
from bot.fight.entries import Entries
from bot.fight.state import Fight, Snapshot
from bot.store import campaigns as campaign_store
from bot.store.campaigns import Campaign
from bot.store.schema import campaigns, characters, encounters, steps


@dataclass(frozen=True)
class Record:
    """An encounter's row. An `id` of 0 marks one that is yet to be stored."""

    campaign: Campaign
    fight: Fight
    id: int
    channel: int
    parent: int | None
    live: bool = True
    seq: int = 0
    shown: int = 0
    board: str = ""
    state: str = ""
    created_at: float = 0
    ended_at: float | None = None


class StepRow(NamedTuple):
    seq: int
    at: float
    user: int | None
    interaction: int | None
    entries: Entries
    snapshot: Snapshot | None


class Waiting(NamedTuple):
    """A fight that has a deadline, or steps that were never shown."""

    id: int
    server: int
    channel: int
    deadline: float | None
    behind: bool


_RECORDS = select(
    *campaign_store.COLUMNS,
    encounters.c.id.label("encounter_id"),
    *(column for column in encounters.c if column.name not in ("id", "campaign_id", "deadline")),
).join_from(encounters, campaigns)
_LIVE = _RECORDS.where(encounters.c.live_channel == bindparam("channel"))
_BY_ID = _RECORDS.where(encounters.c.id == bindparam("encounter"))
_THIS = encounters.update().where(encounters.c.id == bindparam("encounter"))
_ADVANCE = _THIS.where(encounters.c.seq == bindparam("loaded"))
_APPEND = steps.insert()


def _from_row(row: Row[*tuple[Any, ...]]) -> Record:
    return Record(
        campaign_store.from_row(row), codec.load_fight(row.state), row.encounter_id, row.channel_id, row.parent_id,
        row.live_channel is not None, row.seq, row.shown, row.board, row.state, row.created_at, row.ended_at,
    )  # fmt: skip


async def _first(conn: AsyncConnection, query: Select[Any], **values: int) -> Record | None:
    row = (await conn.execute(query, values)).first()
    return _from_row(row) if row else None


async def live_in(conn: AsyncConnection, channel: int) -> Record | None:
    return await _first(conn, _LIVE, channel=channel)


async def by_id(conn: AsyncConnection, encounter: int) -> Record | None:
    return await _first(conn, _BY_ID, encounter=encounter)


async def in_campaign(
    conn: AsyncConnection, campaign: int, *, ended: bool | None = None, limit: int | None = None, skip: int = 0
) -> list[Record]:
    """Newest first."""
    query = _RECORDS.where(encounters.c.campaign_id == campaign).order_by(encounters.c.id.desc())
    if ended is not None:
        query = query.where(encounters.c.ended_at.is_not(None) if ended else encounters.c.ended_at.is_(None))
    return list(map(_from_row, await conn.execute(query.limit(limit).offset(skip))))


async def waiting(conn: AsyncConnection) -> list[Waiting]:
    behind = encounters.c.shown < encounters.c.seq
    query = select(encounters.c.id, campaigns.c.server_id, encounters.c.channel_id, encounters.c.deadline, behind)
    rows = await conn.execute(query.join(campaigns).where(or_(behind, encounters.c.deadline.is_not(None))))
    return [Waiting(*row) for row in rows]


async def create(conn: AsyncConnection, record: Record) -> int:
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


async def advance(conn: AsyncConnection, record: Record, fight: Fight, step: StepRow) -> bool:
    """Stores the next step. False if another writer got there first."""
    values: dict[str, Any] = {
        "encounter": record.id,
        "loaded": record.seq,
        "seq": step.seq,
        "state": codec.dump_fight(fight, replacing=record.state),
        "deadline": fight.deadline if record.live else None,
    }
    if fight.ended:
        values |= {"live_channel": None, "ended_at": step.at}
    if not record.live:
        values["shown"] = step.seq
    if (await conn.execute(_ADVANCE, values)).rowcount != 1:
        return False
    await append(conn, record.id, [step])
    if fight.pruned != record.fight.pruned:
        old = steps.c.encounter_id == record.id, steps.c.seq >= record.fight.pruned, steps.c.seq < fight.pruned
        await conn.execute(steps.update().where(*old).values(snapshot=None))
    return True


async def append(conn: AsyncConnection, encounter: int, rows: Sequence[StepRow]) -> None:
    values = [
        {
            "encounter_id": encounter,
            "seq": row.seq,
            "at": row.at,
            "user_id": row.user,
            "interaction_id": row.interaction,
            "events": codec.dump_entries(row.entries),
            "snapshot": codec.dump_snapshot(row.snapshot) if row.snapshot else None,
        }
        for row in rows
    ]
    if values:
        await conn.execute(_APPEND, values)


async def log(conn: AsyncConnection, encounter: int, first: int = 0) -> list[tuple[int, Entries]]:
    query = select(steps.c.seq, steps.c.events).where(steps.c.encounter_id == encounter, steps.c.seq >= first)
    return [(seq, codec.load_entries(events)) for seq, events in await conn.execute(query.order_by(steps.c.seq))]


async def whole_log(conn: AsyncConnection, encounter: int) -> list[StepRow]:
    rows = await conn.execute(select(steps).where(steps.c.encounter_id == encounter).order_by(steps.c.seq))
    return [
        StepRow(
            row.seq, row.at, row.user_id, None, codec.load_entries(row.events),
            codec.load_snapshot(row.snapshot) if row.snapshot else None,
        )
        for row in rows
    ]  # fmt: skip


async def snapshot_at(conn: AsyncConnection, encounter: int, seq: int) -> Snapshot:
    query = select(steps.c.snapshot).where(steps.c.encounter_id == encounter, steps.c.seq == seq)
    return codec.load_snapshot((await conn.execute(query)).scalar_one())


async def mark_shown(conn: AsyncConnection, marks: dict[int, tuple[int, str]]) -> None:
    """For each encounter: how far it has been shown, and in which messages."""
    await conn.execute(_THIS, [{"encounter": id, "shown": seq, "board": board} for id, (seq, board) in marks.items()])


async def set_aside(conn: AsyncConnection, channel: int) -> None:
    """The channel is gone, with its threads. Their fights wait for a GM to take them up elsewhere."""
    there = encounters.update().where(or_(encounters.c.channel_id == channel, encounters.c.parent_id == channel))
    await conn.execute(there.values(live_channel=None, deadline=None, shown=encounters.c.seq, board=""))


async def move(conn: AsyncConnection, encounter: int, channel: int, parent: int | None) -> None:
    place = {"channel_id": channel, "live_channel": channel, "parent_id": parent, "board": ""}
    await conn.execute(_THIS, {"encounter": encounter, **place})


async def with_characters_of(conn: AsyncConnection, server: int, owner: int) -> list[Record]:
    claimed = select(characters.c.encounter_id).where(characters.c.owner == owner)
    query = _RECORDS.where(campaigns.c.server_id == server, encounters.c.id.in_(claimed))
    return list(map(_from_row, await conn.execute(query.order_by(encounters.c.id))))
