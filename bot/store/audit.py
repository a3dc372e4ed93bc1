"""Who changed what, and when. The text is Markdown, already escaped, and for GMs' eyes."""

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
    """One line of the trail: when, by whom, what, and about which player characters."""

    at: float
    user: int | None
    text: str
    about: tuple[Subject, ...] | None = ()
    """None for a line of release 1.1.0 or earlier, which has only its words."""


def _line(at: float, user: int | None, text: str, about: str | None) -> Line:
    return Line(at, user, text, None if about is None else _ABOUT.validate_json(about))


def _contents(line: Line) -> dict[str, Any]:
    return {"text": line.text, "about": None if line.about is None else _ABOUT.dump_json(line.about).decode()}


async def record(conn: AsyncConnection, campaign: int, lines: list[Line], interaction: int | None = None) -> None:
    """Adds lines to the trail. An `interaction` is recorded once: a second time fails, with its transaction."""
    rows = [
        {"at": line.at, "user_id": line.user, "interaction_id": None if n else interaction, **_contents(line)}
        for n, line in enumerate(lines)
    ]
    if rows:
        await conn.execute(audit.insert().values(campaign_id=campaign), rows)


async def read(
    conn: AsyncConnection, campaign: int, user: int | None = None, *, limit: int | None = None, skip: int = 0
) -> list[Line]:
    """The campaign's lines, or one user's, newest first."""
    query = select(*_LINE).where(audit.c.campaign_id == campaign)
    if user is not None:
        query = query.where(audit.c.user_id == user)
    return [_line(*row) for row in await conn.execute(query.order_by(audit.c.id.desc()).limit(limit).offset(skip))]


async def pages(conn: AsyncConnection, campaign: int) -> AsyncIterator[dict[int, Line]]:
    """All the campaign's lines by id, oldest first, some hundreds at a time."""
    query = select(audit.c.id, *_LINE).where(audit.c.campaign_id == campaign)
    query, last = query.order_by(audit.c.id).limit(500), 0
    while page := {id: _line(*line) for id, *line in await conn.execute(query.where(audit.c.id > last))}:
        last = max(page)
        yield page


async def rewrite(conn: AsyncConnection, lines: Mapping[int, Line]) -> None:
    """Replaces what the lines with these ids say, and whom they are about."""
    if lines:
        one = audit.update().where(audit.c.id == bindparam("line"))
        await conn.execute(one, [{"line": id, **_contents(line)} for id, line in lines.items()])
