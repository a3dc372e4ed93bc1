"""Commands that wait for their caller to confirm or to choose a fighter. Stored, so that they outlive a restart."""

import json
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import questions

LIFETIME = 3600


class Question(NamedTuple):
    """The key of the use case that asked, its arguments, and for a confirmation what is being confirmed."""

    key: str
    arguments: dict[str, Any]
    """Plain JSON values, and at most one of bytes, called `file`."""
    about: str | None


async def ask(conn: AsyncConnection, id: int, user: int, now: float, question: Question) -> None:
    """Stores a question to the user, under the id of the interaction that led to it."""
    arguments = dict(question.arguments)
    file = arguments.pop("file", None)
    if file is not None:
        # One upload per person is kept, so that unanswered questions cannot fill the disk.
        await conn.execute(questions.delete().where(questions.c.user_id == user, questions.c.file.is_not(None)))
    row = {"use_case": question.key, "arguments": json.dumps(arguments), "about": question.about, "file": file}
    await conn.execute(questions.insert().values(id=id, user_id=user, at=now, **row))


async def take(conn: AsyncConnection, id: int, user: int, now: float) -> Question | None:
    """Removes and returns the question. Only the user who was asked gets it, and only once."""
    theirs = questions.delete().where(questions.c.id == id, questions.c.user_id == user)
    row = (await conn.execute(theirs.returning(*questions.c))).first()
    if row is None or row.at < now - LIFETIME:
        return None
    file = {} if row.file is None else {"file": row.file}
    return Question(row.use_case, json.loads(row.arguments) | file, row.about)


async def peek(conn: AsyncConnection, id: int, user: int, now: float) -> Question | None:
    """As `take`, for one that is answered in many steps, and so stays."""
    theirs = questions.select().where(
        questions.c.id == id, questions.c.user_id == user, questions.c.at >= now - LIFETIME
    )
    row = (await conn.execute(theirs)).first()
    return None if row is None else Question(row.use_case, json.loads(row.arguments), row.about)


async def revise(conn: AsyncConnection, id: int, now: float, arguments: dict[str, Any]) -> None:
    """Gives the question new arguments, and its whole lifetime again."""
    await conn.execute(questions.update().where(questions.c.id == id).values(at=now, arguments=json.dumps(arguments)))


async def expire(conn: AsyncConnection, now: float) -> None:
    """Deletes the questions that are too old to be answered."""
    await conn.execute(questions.delete().where(questions.c.at < now - LIFETIME))
