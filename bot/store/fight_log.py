"""Stores a fight's log: one row per step, with its entries (events and announcements) and the state before it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.background import map_in_slices
from bot.fight import codec
from bot.fight.entries import SPEECH, Log, LogEntries
from bot.fight.state import Snapshot
from bot.store.connection.statements import Statement
from bot.store.schema import steps

_APPEND = steps.insert()
_PAGE = 1000


class StepRow(NamedTuple):
    """One row of a fight's log. `snapshot` is the state before the step, if undo or a review needs it."""

    seq: int
    at: float
    user: int | None
    interaction: int | None
    entries: LogEntries
    snapshot: Snapshot | None
    state_before: str = ""
    """The fight's stored JSON from before the step, if known. It speeds up encoding the snapshot."""


def append_statement(rows: Iterable[tuple[int, StepRow]]) -> Statement:
    """Returns the INSERT for (fight id, row) pairs. It fails if a fight's log already has that step number."""
    return Statement(_APPEND, [_columns(encounter_id, row) for encounter_id, row in rows])


async def entries(conn: AsyncConnection, encounter_id: int, first: int = 0, last: int | None = None) -> Log:
    """Returns the entries of steps `first` to `last` inclusive. A `last` of None reads to the end."""
    return await map_in_slices(_parsed, await _texts(conn, encounter_id, first, last))


async def user_of(conn: AsyncConnection, encounter_id: int, seq: int) -> int | None:
    """Returns the id of the user who took step `seq`."""
    user: int | None = await conn.scalar(select(steps.c.user_id).filter_by(encounter_id=encounter_id, seq=seq))
    return user


async def lazy_entries(conn: AsyncConnection, encounter_id: int, last: int | None = None) -> Log:
    """Returns the log up to step `last`, parsed lazily. Use it for a long log that a thread will iterate over."""
    return _LazyLog(await _texts(conn, encounter_id, 0, last))


async def with_deeds(conn: AsyncConnection, encounter_id: int) -> Log:
    """Returns the latest 1,000 steps with an improvised action, a GM's ruling on its effect, an undo or a redo."""
    # Text that users typed cannot match these, since JSON escapes its quotes.
    marks = ('"deed":"improvise"', '"kind":"stakes-set"', '"kind":"rewound"')
    has_mark = or_(*map(steps.c.events.contains, marks))
    query = select(steps.c.seq, steps.c.events).where(steps.c.encounter_id == encounter_id, has_mark)
    rows = await conn.execute(query.order_by(steps.c.seq.desc()).limit(_PAGE))
    return await map_in_slices(_parsed, sorted((seq, events) for seq, events in rows))


async def with_speech_of(conn: AsyncConnection, user: int, among: Sequence[int]) -> list[tuple[int, int]]:
    """Returns (fight id, step number) for each step of the fights `among` in which the user said something."""
    has_speech = or_(*(steps.c.events.contains(f'"what":"{kind}"') for kind in SPEECH))
    query = select(steps.c.encounter_id, steps.c.seq).where(steps.c.encounter_id.in_(among), has_speech)
    return [(id, seq) for id, seq in await conn.execute(query.where(steps.c.user_id == user))]


async def change_entries(
    conn: AsyncConnection, encounter_id: int, numbers: Sequence[int], changed: Callable[[LogEntries], LogEntries]
) -> None:
    """Overwrites the entries of the steps with these numbers."""
    of_the_fight = steps.c.encounter_id == encounter_id
    found = await conn.execute(select(steps.c.seq, steps.c.events).where(of_the_fight, steps.c.seq.in_(numbers)))
    if rows := [{"step": seq, "events": codec.dump_entries(changed(codec.load_entries(text)))} for seq, text in found]:
        await conn.execute(steps.update().where(of_the_fight, steps.c.seq == bindparam("step")), rows)


class _LazyLog(Sequence[tuple[int, LogEntries]]):
    """A log that parses a step on each access. Fully parsed, a log takes ten times the memory of its text."""

    def __init__(self, texts: list[tuple[int, str]]) -> None:
        self._texts = texts

    def __len__(self) -> int:
        return len(self._texts)

    def __getitem__(self, index: Any) -> Any:
        return _LazyLog(self._texts[index]) if isinstance(index, slice) else _parsed(self._texts[index])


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
    """Returns the fight's state from just before step `seq`, which was saved for undo."""
    query = select(steps.c.snapshot).where(steps.c.encounter_id == encounter_id, steps.c.seq == seq)
    return codec.load_snapshot((await conn.execute(query)).scalar_one())


async def snapshots(conn: AsyncConnection, encounter_id: int) -> list[tuple[int, Snapshot]]:
    """Returns (step number, state before that step) for every step that still has that state saved."""
    stored = await stored_snapshots(conn, encounter_id)
    return await map_in_slices(lambda seq: (seq, codec.load_snapshot(stored[seq])), stored)


async def stored_snapshots(conn: AsyncConnection, encounter_id: int) -> dict[int, bytes]:
    """Like `snapshots`, but still encoded, for a thread to parse."""
    has_snapshot = steps.c.snapshot.is_not(None)
    query = select(steps.c.seq, steps.c.snapshot).where(steps.c.encounter_id == encounter_id, has_snapshot)
    return {row.seq: row.snapshot for row in await conn.execute(query)}


async def drop_snapshots(conn: AsyncConnection, encounter_id: int) -> None:
    """Deletes the saved states of a fight that has ended."""
    await conn.execute(steps.update().filter_by(encounter_id=encounter_id).values(snapshot=None))


async def replace_snapshots(conn: AsyncConnection, encounter_id: int, stored: Mapping[int, bytes]) -> None:
    """Overwrites the states saved for undo. `stored` maps step numbers to encoded `Snapshot`s."""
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
