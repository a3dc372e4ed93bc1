"""Fights: the current state of each, and committing its next step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, Select, bindparam, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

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
    """An encounter's row. An `id` of 0 marks one that is yet to be stored."""

    campaign: Campaign
    fight: Fight
    id: int
    channel: int
    parent: int | None
    live: bool = True
    """It is going on in `channel`: it has not ended, and is not set aside."""
    seq: int = 0
    """The number of its latest step."""
    shown: int = 0
    """The number of the latest step that the channel has been shown."""
    board: str = ""
    """The ids of its tracker and window, as the publisher stores them."""
    state: str = ""
    """`fight` as the text that it was read from."""
    created_at: float = 0
    ended_at: float | None = None

    @property
    def view(self) -> View:
        """The fight as everyone may see it, in its campaign's display."""
        return visible(self.id, self.fight, display=self.campaign.settings.display)


class Advance(NamedTuple):
    """A step to commit: the `record` that it was made from, the `fight` after it, and its row of the log."""

    record: FightRecord
    fight: Fight
    step: StepRow


class HistoryFilter(NamedTuple):
    """Lets through the fights that name the user, and those in one of the channels."""

    user: int
    channels: list[int]


class PendingFight(NamedTuple):
    """A fight that has a deadline, steps that were never shown, or messages that have yet to be edited or deleted."""

    id: int
    server: int
    channel: int
    deadline: float | None
    behind: bool
    lagging: bool


_RECORDS = select(
    *campaign_store.COLUMNS,
    encounters.c.id.label("encounter_id"),
    *(column for column in encounters.c if column.name not in ("id", "campaign_id", "deadline")),
).join_from(encounters, campaigns)
_LIVE = _RECORDS.where(encounters.c.live_channel == bindparam("channel"))
_LIVE_IN_ANY = _RECORDS.where(encounters.c.live_channel.in_(bindparam("channels", expanding=True)))
_BY_ID = _RECORDS.where(encounters.c.id == bindparam("encounter"))
_THIS = encounters.update().where(encounters.c.id == bindparam("encounter"))


def _from_row(row: Row[*tuple[Any, ...]]) -> FightRecord:
    return FightRecord(
        campaign_store.from_row(row), codec.load_fight(row.state), row.encounter_id, row.channel_id, row.parent_id,
        row.live_channel is not None, row.seq, row.shown, row.board, row.state, row.created_at, row.ended_at,
    )  # fmt: skip


async def _first(conn: AsyncConnection, query: Select[Any], **values: int) -> FightRecord | None:
    row = (await conn.execute(query, values)).first()
    return _from_row(row) if row else None


async def live_in(conn: AsyncConnection, channel: int) -> FightRecord | None:
    """The fight that is going on in the channel."""
    return await _first(conn, _LIVE, channel=channel)


async def live_in_any(db: Database, channels: list[int]) -> dict[int, FightRecord]:
    """The fights that are going on in these channels, by channel."""
    # The statement for a list is written out anew each time, which takes longer than running it.
    one, several = Statement(_LIVE, {"channel": channels[0]}), Statement(_LIVE_IN_ANY, {"channels": channels})
    records = await map_in_slices(_from_row, await db.fetch(one if len(channels) == 1 else several))
    return {record.channel: record for record in records}


async def by_id(conn: AsyncConnection, encounter_id: int) -> FightRecord | None:
    """The fight with this id, ended or not."""
    return await _first(conn, _BY_ID, encounter=encounter_id)


async def by_ids(conn: AsyncConnection, ids: Sequence[int]) -> list[FightRecord]:
    """The fights with these ids."""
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
    """The campaign's fights, newest first, with or without its spars and duels."""
    query = _RECORDS.where(encounters.c.campaign_id == campaign).order_by(encounters.c.id.desc())
    if ended is not None:
        query = query.where(encounters.c.ended_at.is_not(None) if ended else encounters.c.ended_at.is_(None))
    if live is not None:
        query = query.where(encounters.c.live_channel.is_not(None) if live else encounters.c.live_channel.is_(None))
    if not with_matches:
        query = query.where(~IS_A_MATCH)
    if only:
        query = query.where(or_(encounters.c.channel_id.in_(only.channels), _naming(only.user)))
    return await map_in_slices(_from_row, await conn.execute(query.limit(limit).offset(skip)))


async def set_aside_in(conn: AsyncConnection, campaign: int, limit: int | None = None) -> list[FightRecord]:
    """The campaign's fights that a GM can take up again, newest first."""
    return await in_campaign(conn, campaign, ended=False, live=False, with_matches=False, limit=limit)


async def count_in(conn: AsyncConnection, campaign: int) -> int:
    """How many fights the campaign has had."""
    return await conn.scalar(select(func.count()).select_from(encounters).filter_by(campaign_id=campaign)) or 0


async def channels_of(conn: AsyncConnection, campaign: int) -> list[int]:
    """The channels that the campaign's fights have been in."""
    return list(await conn.scalars(select(encounters.c.channel_id).filter_by(campaign_id=campaign).distinct()))


async def live_channels(conn: AsyncConnection, campaign: int) -> list[int]:
    """The channels in which one of the campaign's fights is going on."""
    query = select(encounters.c.live_channel).filter_by(campaign_id=campaign)
    return list(await conn.scalars(query.where(encounters.c.live_channel.is_not(None))))


async def waiting(conn: AsyncConnection) -> list[PendingFight]:
    """All the fights that are pending."""
    behind = encounters.c.shown < encounters.c.seq
    lagging = or_(*map(encounters.c.board.contains, ('"lagging": true', '"discarded"')))
    query = select(
        encounters.c.id, campaigns.c.server_id, encounters.c.channel_id, encounters.c.deadline, behind, lagging
    )
    rows = await conn.execute(query.join(campaigns).where(or_(behind, lagging, encounters.c.deadline.is_not(None))))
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


def advancing(changes: Sequence[Advance]) -> Iterator[Statement]:
    """Stores each fight's next step. If another writer got there first, the step's number is taken, and this fails."""
    states = [
        {
            "encounter": record.id,
            "seq": step.seq,
            "state": codec.dump_fight(fight, replacing=record.state),
            "deadline": fight.wake_at if record.live else None,
        }
        for record, fight, step in changes
    ]
    yield Statement(_THIS, states)
    yield fight_log.appending((record.id, step) for record, _, step in changes)
    for record, fight, step in changes:
        if fight.ended:
            yield Statement(_THIS, {"encounter": record.id, "live_channel": None, "ended_at": step.at})
        if not record.live:
            yield Statement(_THIS, {"encounter": record.id, "shown": step.seq})
        if fight.pruned != record.fight.pruned:
            old = steps.c.encounter_id == record.id, steps.c.seq >= record.fight.pruned, steps.c.seq < fight.pruned
            yield Statement(steps.update().where(*old).values(snapshot=None))


def marking_shown(marks: dict[int, tuple[int, str]]) -> Statement:
    """Stores for each fight how far it has been shown, and in which messages."""
    return Statement(_THIS, [{"encounter": id, "shown": seq, "board": board} for id, (seq, board) in marks.items()])


async def set_aside(conn: AsyncConnection, channel: int) -> None:
    """Parts the fights of a deleted channel and its threads from it, until a GM takes them up elsewhere."""
    there = encounters.update().where(or_(encounters.c.channel_id == channel, encounters.c.parent_id == channel))
    await conn.execute(there.values(live_channel=None, deadline=None, shown=encounters.c.seq, board=""))


async def move(conn: AsyncConnection, encounter_id: int, channel: int, parent: int | None) -> None:
    """Makes a fight that was set aside go on in this channel."""
    place = {"channel_id": channel, "live_channel": channel, "parent_id": parent, "board": ""}
    await conn.execute(_THIS, {"encounter": encounter_id, **place})


def _naming(user: int) -> ColumnElement[bool]:
    """A condition that the user's id stands somewhere in the fight. It may let others through too."""
    return encounters.c.state.contains(str(user))


async def unfinished_of(conn: AsyncConnection, server: int, user: int) -> list[FightRecord]:
    """The server's unfinished fights that hold a character of the user's, or in which they may have a seat."""
    claimed = select(characters.c.encounter_id).where(characters.c.owner == user)
    query = _RECORDS.where(campaigns.c.server_id == server, encounters.c.ended_at.is_(None))
    rows = await conn.execute(query.where(or_(encounters.c.id.in_(claimed), _naming(user))).order_by(encounters.c.id))
    return await map_in_slices(_from_row, rows)


async def live_naming(conn: AsyncConnection, user: int, server: int | None, limit: int) -> list[FightRecord]:
    """The newest fights going on in which the user may have a part: on that server, or with None on any."""
    query = _RECORDS.where(encounters.c.live_channel.is_not(None), _naming(user))
    if server is not None:
        query = query.where(campaigns.c.server_id == server)
    return await map_in_slices(_from_row, await conn.execute(query.order_by(encounters.c.id.desc()).limit(limit)))


async def amend(conn: AsyncConnection, record: FightRecord, fight: Fight) -> bool:
    """Changes a fight that has ended, which takes no step. False if it has changed since it was read."""
    unchanged = encounters.update().filter_by(id=record.id, state=record.state)
    return (await conn.execute(unchanged.values(state=codec.fight_text(fight)))).rowcount == 1


async def rewrite(conn: AsyncConnection, record: FightRecord, fight: Fight, now: float) -> None:
    """Stores a change that nobody is shown. Its empty step makes one that was loaded before it fail."""
    await conn.execute(*fight_log.appending([(record.id, StepRow(record.seq + 1, now, None, None, (), None))]))
    state = codec.dump_fight(fight, replacing=record.state)
    await conn.execute(
        _THIS, {"encounter": record.id, "seq": record.seq + 1, "shown": record.shown + 1, "state": state}
    )
