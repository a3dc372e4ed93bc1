"""Who changed what, and when. The text is Markdown, already escaped, and for GMs' eyes."""

from collections.abc import AsyncIterator, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import audit


class Line(NamedTuple):
    """One line of the trail: when, by whom, and what."""

    at: float
    user: int | None
    text: str


async def record(conn: AsyncConnection, campaign: int, lines: list[Line], interaction: int | None = None) -> None:
    """Adds lines to the trail. An `interaction` is recorded once: a second time fails, with its transaction."""
    rows = [
        {"campaign_id": campaign, "at": at, "user_id": user, "text": text, "interaction_id": None if n else interaction}
        for n, (at, user, text) in enumerate(lines)
    ]
    if rows:
        await conn.execute(audit.insert(), rows)


async def read(
    conn: AsyncConnection, campaign: int, user: int | None = None, *, limit: int | None = None, skip: int = 0
) -> list[Line]:
    """The campaign's lines, or one user's, newest first."""
    query = select(audit.c.at, audit.c.user_id, audit.c.text).where(audit.c.campaign_id == campaign)
    if user is not None:
        query = query.where(audit.c.user_id == user)
    return [Line(*row) for row in await conn.execute(query.order_by(audit.c.id.desc()).limit(limit).offset(skip))]


async def pages(conn: AsyncConnection, campaign: int) -> AsyncIterator[dict[int, Line]]:
    """All the campaign's lines by id, oldest first, some hundreds at a time."""
    query = select(audit.c.id, audit.c.at, audit.c.user_id, audit.c.text).where(audit.c.campaign_id == campaign)
    query, last = query.order_by(audit.c.id).limit(500), 0
    while page := {id: Line(*line) for id, *line in await conn.execute(query.where(audit.c.id > last))}:
        last = max(page)
        yield page


async def reword(conn: AsyncConnection, texts: Mapping[int, str]) -> None:
    """Replaces the texts of the lines with these ids."""
    if texts:
        one = audit.update().where(audit.c.id == bindparam("line"))
        await conn.execute(one, [{"line": id, "text": text} for id, text in texts.items()])
