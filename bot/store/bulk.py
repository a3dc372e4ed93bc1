"""Batched reads and writes for campaign export and import. Fights and their logs stay in their stored form."""

from collections import deque
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sqlalchemy import bindparam, literal, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight.scenes import Scene
from bot.store import audit, pictures, results, scenes
from bot.store.pictures import SentPicture
from bot.store.schema import characters, encounters, steps

_FIGHTS_AT_ONCE, _ROWS_AT_ONCE, _BYTES_AT_ONCE = 50, 400, 256 * 1024
_STATEMENTS_AT_ONCE = 16
"""The most pictures and scenes in one batch, since each needs its own statement."""


class StoredFight(NamedTuple):
    """The columns of a fight that an export includes."""

    created_at: float
    ended_at: float | None
    seq: int
    state: str


class StoredStep(NamedTuple):
    """The columns of a step that an export includes."""

    seq: int
    at: float
    user_id: int | None
    events: str
    snapshot: bytes | None


Stored = StoredFight | StoredStep | audit.Line


async def read(conn: AsyncConnection, campaign: int) -> AsyncIterator[list[Stored]]:
    """Yields the rows to export, in lists: each fight followed by its steps, then the audit trail. Oldest first."""
    fights = select(encounters.c.id, *encounters.c[StoredFight._fields]).filter_by(campaign_id=campaign)
    fights, last = fights.order_by(encounters.c.id).limit(_FIGHTS_AT_ONCE), 0
    while page := (await conn.execute(fights.where(encounters.c.id > last))).all():
        last = page[-1].id
        async for batch in _with_steps(conn, deque((id, StoredFight(*row)) for id, *row in page)):
            yield batch
    async for lines in audit.pages(conn, campaign):
        yield list(lines.values())


async def _with_steps(conn: AsyncConnection, fights: deque[tuple[int, StoredFight]]) -> AsyncIterator[list[Stored]]:
    key = steps.c.encounter_id, steps.c.seq
    query = select(key[0], *steps.c[StoredStep._fields]).order_by(*key).limit(_ROWS_AT_ONCE)
    ids, after = [id for id, _ in fights], (0, 0)
    while True:
        remaining = key[0].in_([id for id in ids if id >= after[0]]), tuple_(*key) > tuple_(*map(literal, after))
        rows = (await conn.execute(query.where(*remaining))).all()
        batch: list[Stored] = []
        for id, *row in rows:
            while fights and fights[0][0] <= id:
                batch.append(fights.popleft()[1])
            batch.append(StoredStep(*row))
        if len(rows) < _ROWS_AT_ONCE:
            yield batch + [fight for _, fight in fights]
            return
        after = rows[-1].encounter_id, rows[-1].seq
        yield batch


@dataclass
class NewFight:
    """A fight to insert, with its results. `claims` has the ids of the characters in it."""

    row: StoredFight
    results: results.Rows
    claims: list[int]
    steps: list[StoredStep] = field(default_factory=list)


@dataclass
class Batch:
    """The rows to write in one short transaction."""

    more_steps: list[StoredStep] = field(default_factory=list)
    """Further steps of a fight whose own row was written by an earlier batch."""
    fights: list[NewFight] = field(default_factory=list)
    lines: list[audit.Line] = field(default_factory=list)
    pictures: list[SentPicture] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    _rows: int = 0
    _bytes: int = 0

    def add(self, item: NewFight | StoredStep | audit.Line | SentPicture | Scene) -> None:
        """Adds a fight, a step of the latest fight, a line of the audit trail, a picture or a scene."""
        self._rows += 1
        if isinstance(item, NewFight):
            self.fights.append(item)
            self._bytes += len(item.row.state)
        elif isinstance(item, StoredStep):
            (self.fights[-1].steps if self.fights else self.more_steps).append(item)
            self._bytes += len(item.events) + len(item.snapshot or b"")
        elif isinstance(item, SentPicture):
            self.pictures.append(item)
            self._bytes += len(item.picture.data) + _BYTES_AT_ONCE // _STATEMENTS_AT_ONCE
        elif isinstance(item, Scene):
            self.scenes.append(item)
            self._bytes += _BYTES_AT_ONCE // _STATEMENTS_AT_ONCE * (1 + len(item.setup.everyone) // 10)
        else:
            self.lines.append(item)
            self._bytes += len(item.text)

    @property
    def is_full(self) -> bool:
        """Whether the batch is large enough to write."""
        return self._rows >= _ROWS_AT_ONCE or self._bytes >= _BYTES_AT_ONCE


async def write(conn: AsyncConnection, campaign: int, batch: Batch) -> None:
    """Writes the batch. Nothing else may be writing to the campaign. The new fights get no channel."""
    newest = select(encounters.c.id).filter_by(campaign_id=campaign).order_by(encounters.c.id.desc())
    previous = await conn.scalar(newest.limit(1))
    no_channel = {"campaign_id": campaign, "channel_id": 0, "board": ""}
    ids: list[int] = []
    if rows := [fight.row._asdict() | no_channel | {"shown": fight.row.seq} for fight in batch.fights]:
        await conn.execute(encounters.insert(), rows)
        ids = sorted(await conn.scalars(newest.limit(len(rows))))
    fights = list(zip(ids, batch.fights, strict=True))
    logs = [(previous, batch.more_steps), *((id, fight.steps) for id, fight in fights)]
    if rows := [step._asdict() | {"encounter_id": id} for id, log in logs for step in log]:
        await conn.execute(steps.insert(), rows)
    await results.add(conn, {id: fight.results for id, fight in fights})
    if rows := [{"character": claim, "encounter_id": id} for id, fight in fights for claim in fight.claims]:
        await conn.execute(characters.update().where(characters.c.id == bindparam("character")), rows)
    await audit.record(conn, campaign, batch.lines)
    for sent in batch.pictures:
        await pictures.add(conn, campaign, *sent)
    for scene in batch.scenes:
        await scenes.create(conn, campaign, scene)
