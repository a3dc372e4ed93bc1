"""The audit trail, in which GMs read who changed what and when. Its text is Markdown, already escaped."""

from collections.abc import AsyncIterator, Mapping
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import bindparam, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.fight.subjects import Subject
from bot.store.schema import audit

_ABOUT = TypeAdapter(tuple[Subject, ...])
_LINE = audit.c["at", "user_id", "text", "about"]


class Line(NamedTuple):
    """One line of the audit trail. `about` lists the player characters that the line concerns."""

    at: float
    user: int | None
    text: str
    about: tuple[Subject, ...] | None = ()
    """None in a line written by release 1.1.0 or earlier, which did not record the characters."""


def _from_row(at: float, user: int | None, text: str, about: str | None) -> Line:
    return Line(at, user, text, None if about is None else _ABOUT.validate_json(about))


def _columns(line: Line) -> dict[str, Any]:
    return {"text": line.text, "about": None if line.about is None else _ABOUT.dump_json(line.about).decode()}


async def record(conn: AsyncConnection, campaign: int, lines: list[Line], interaction: int | None = None) -> None:
    """Appends lines. Recording the same `interaction` twice raises `IntegrityError`, failing the transaction."""
    rows = [
        {"at": line.at, "user_id": line.user, "interaction_id": None if n else interaction, **_columns(line)}
        for n, line in enumerate(lines)
    ]
    if rows:
        await conn.execute(audit.insert().values(campaign_id=campaign), rows)


async def read(
    conn: AsyncConnection, campaign: int, user: int | None = None, *, limit: int | None = None, skip: int = 0
) -> list[Line]:
    """Returns the campaign's lines, newest first. With `user`, returns only the changes that they made."""
    query = select(*_LINE).where(audit.c.campaign_id == campaign)
    if user is not None:
        query = query.where(audit.c.user_id == user)
    return [_from_row(*row) for row in await conn.execute(query.order_by(audit.c.id.desc()).limit(limit).offset(skip))]


async def pages(conn: AsyncConnection, campaign: int) -> AsyncIterator[dict[int, Line]]:
    """Yields the campaign's lines, oldest first, as {line id: line} dicts of up to 500 each."""
    query = select(audit.c.id, *_LINE).where(audit.c.campaign_id == campaign)
    query, last = query.order_by(audit.c.id).limit(500), 0
    while page := {id: _from_row(*line) for id, *line in await conn.execute(query.where(audit.c.id > last))}:
        last = max(page)
        yield page


async def rewrite(conn: AsyncConnection, lines: Mapping[int, Line]) -> None:
    """Replaces the `text` and `about` of the lines with these ids."""
    if lines:
        update = audit.update().where(audit.c.id == bindparam("line"))
        await conn.execute(update, [{"line": id, **_columns(line)} for id, line in lines.items()])
