"""The log of a fight: one row for each step, with its entries and, for undo, a snapshot."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight import codec
from bot.fight.entries import Log, LogEntries
from bot.fight.state import Snapshot
from bot.store.schema import steps

_APPEND = steps.insert()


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


async def append(conn: AsyncConnection, rows: Iterable[tuple[int, StepRow]]) -> None:
    """Adds rows, given as pairs of fight id and row. A number that the fight's log already has makes it fail."""
    if columns := [_columns(encounter_id, row) for encounter_id, row in rows]:
        await conn.execute(_APPEND, columns)


async def entries(conn: AsyncConnection, encounter_id: int, first: int = 0, last: int | None = None) -> Log:
    """The entries of each step from number `first` on, as far as `last` if that is given."""
    query = select(steps.c.seq, steps.c.events).where(steps.c.encounter_id == encounter_id, steps.c.seq >= first)
    if last is not None:
        query = query.where(steps.c.seq <= last)
    return [(seq, codec.load_entries(events)) for seq, events in await conn.execute(query.order_by(steps.c.seq))]


async def rows_of(conn: AsyncConnection, encounter_id: int) -> list[StepRow]:
    """Every row of the fight's log, with its snapshot, for an export."""
    rows = await conn.execute(select(steps).where(steps.c.encounter_id == encounter_id).order_by(steps.c.seq))
    return [
        StepRow(
            row.seq, row.at, row.user_id, None, codec.load_entries(row.events),
            codec.load_snapshot(row.snapshot) if row.snapshot else None,
        )
        for row in rows
    ]  # fmt: skip


async def snapshot_at(conn: AsyncConnection, encounter_id: int, seq: int) -> Snapshot:
    """The snapshot that the step with this number holds."""
    query = select(steps.c.snapshot).where(steps.c.encounter_id == encounter_id, steps.c.seq == seq)
    return codec.load_snapshot((await conn.execute(query)).scalar_one())


async def snapshots(conn: AsyncConnection, encounter_id: int) -> list[tuple[int, Snapshot]]:
    """The snapshots that the fight still has, as pairs of step number and snapshot."""
    query = select(steps.c.seq, steps.c.snapshot).where(
        steps.c.encounter_id == encounter_id, steps.c.snapshot.is_not(None)
    )
    return [(seq, codec.load_snapshot(data)) for seq, data in await conn.execute(query)]


async def replace_snapshot(conn: AsyncConnection, encounter_id: int, seq: int, snapshot: Snapshot) -> None:
    """Writes over the snapshot of that step."""
    step = steps.update().where(steps.c.encounter_id == encounter_id, steps.c.seq == seq)
    await conn.execute(step.values(snapshot=codec.dump_snapshot(snapshot)))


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
