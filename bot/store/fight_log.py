"""The log of a fight: one row for each step, with its entries and, for undo, a snapshot."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.background import map_in_slices
from bot.fight import codec
from bot.fight.entries import Log, LogEntries
from bot.fight.state import Snapshot
from bot.store.connection.statements import Statement
from bot.store.schema import steps

_APPEND = steps.insert()
_PAGE = 1000


class StepRow(NamedTuple):
    """One row of a fight's log. It has a `snapshot` of the state before it if undo can go back there."""

    seq: int
    at: float
    user: int | None
    interaction: int | None
    entries: LogEntries
    snapshot: Snapshot | None
    state_before: str = ""
    """The stored text of the fight that the snapshot was taken of, if it is at hand. It makes storing quicker."""


def appending(rows: Iterable[tuple[int, StepRow]]) -> Statement:
    """Adds rows, given as pairs of fight id and row. A number that the fight's log already has makes it fail."""
    return Statement(_APPEND, [_columns(encounter_id, row) for encounter_id, row in rows])


async def entries(conn: AsyncConnection, encounter_id: int, first: int = 0, last: int | None = None) -> Log:
    """The entries of each step from number `first` on, as far as `last` if that is given."""
    return await map_in_slices(_parsed, await _texts(conn, encounter_id, first, last))


async def user_of(conn: AsyncConnection, encounter_id: int, seq: int) -> int | None:
    """Who took the step with this number."""
    user: int | None = await conn.scalar(select(steps.c.user_id).filter_by(encounter_id=encounter_id, seq=seq))
    return user


async def whole(conn: AsyncConnection, encounter_id: int, last: int | None = None) -> Log:
    """As `entries`, for a log that may be long and is gone through in a thread."""
    return _Unparsed(await _texts(conn, encounter_id, 0, last))


async def with_deeds(conn: AsyncConnection, encounter_id: int) -> Log:
    """The latest steps that have an improvised deed, its stakes, an undo or a redo. Users' quotes would be escaped."""
    marks = ('"deed":"improvise"', '"kind":"stakes-set"', '"kind":"rewound"')
    query = select(steps.c.seq, steps.c.events).where(
        steps.c.encounter_id == encounter_id, or_(*map(steps.c.events.contains, marks))
    )
    rows = await conn.execute(query.order_by(steps.c.seq.desc()).limit(_PAGE))
    return await map_in_slices(_parsed, sorted((seq, events) for seq, events in rows))


class _Unparsed(Sequence[tuple[int, LogEntries]]):
    """Parses each step whenever it is asked for. All of them at once would take ten times the memory of their text."""

    def __init__(self, texts: list[tuple[int, str]]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        return _Unparsed(self._texts[index]) if isinstance(index, slice) else _parsed(self._texts[index])


def _parsed(step: tuple[int, str]) -> tuple[int, LogEntries]:
    return step[0], codec.load_entries(step[1])


async def _texts(conn: AsyncConnection, encounter_id: int, first: int, last: int | None) -> list[tuple[int, str]]:
    query = select(steps.c.seq, steps.c.events).where(steps.c.encounter_id == encounter_id)
    if last is not None:
        query = query.where(steps.c.seq <= last)
    query, texts = query.order_by(steps.c.seq).limit(_PAGE), list[tuple[int, str]]()
    while True:
        page = [(seq, events) for seq, events in await conn.execute(query.where(steps.c.seq >= first))]
        texts += page
        if len(page) < _PAGE:
            return texts
        first = page[-1][0] + 1


async def snapshot_at(conn: AsyncConnection, encounter_id: int, seq: int) -> Snapshot:
    """The snapshot that the step with this number holds."""
    query = select(steps.c.snapshot).where(steps.c.encounter_id == encounter_id, steps.c.seq == seq)
    return codec.load_snapshot((await conn.execute(query)).scalar_one())


async def snapshots(conn: AsyncConnection, encounter_id: int) -> list[tuple[int, Snapshot]]:
    """The snapshots that the fight still has, as pairs of step number and snapshot."""
    query = select(steps.c.seq, steps.c.snapshot).where(
        steps.c.encounter_id == encounter_id, steps.c.snapshot.is_not(None)
    )
    return await map_in_slices(lambda row: (row.seq, codec.load_snapshot(row.snapshot)), await conn.execute(query))


async def replace_snapshots(conn: AsyncConnection, encounter_id: int, stored: Mapping[int, bytes]) -> None:
    """Writes over the snapshots of the steps with these numbers."""
    if stored:
        step = steps.update().where(steps.c.encounter_id == encounter_id, steps.c.seq == bindparam("step"))
        await conn.execute(step, [{"step": seq, "snapshot": data} for seq, data in stored.items()])


def _columns(encounter_id: int, row: StepRow) -> dict[str, Any]:
    return {
        "encounter_id": encounter_id,
        "seq": row.seq,
        "at": row.at,
        "user_id": row.user,
        "interaction_id": row.interaction,
        "events": codec.dump_entries(row.entries),
        "snapshot": codec.dump_snapshot(row.snapshot, row.state_before) if row.snapshot else None,
    }
