"""Stores commands that wait for their user to confirm or to choose a fighter, so that they survive a restart."""

import json
from typing import Any, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.schema import questions

LIFETIME = 3600


class Question(NamedTuple):
    """A command that waits for its user's answer. `key` names its use case.

    `about` identifies what the user is asked to confirm, such as "end 42".
    """

    key: str
    arguments: dict[str, Any]
    """JSON values, except that `file` may hold bytes."""
    about: str | None


async def ask(conn: AsyncConnection, id: int, user: int, now: float, question: Question) -> None:
    """Stores a question for the user. `id` is the id of the interaction that caused the question."""
    arguments = dict(question.arguments)
    file = arguments.pop("file", None)
    if file is not None:
        # One upload per person is kept, so that unanswered questions cannot fill the disk.
        await conn.execute(questions.delete().where(questions.c.user_id == user, questions.c.file.is_not(None)))
    row = {"use_case": question.key, "arguments": json.dumps(arguments), "about": question.about, "file": file}
    await conn.execute(questions.insert().values(id=id, user_id=user, at=now, **row))


async def take(conn: AsyncConnection, id: int, user: int, now: float) -> Question | None:
    """Deletes and returns the question. Returns None if it has expired, is already taken or is another user's."""
    theirs = questions.delete().where(questions.c.id == id, questions.c.user_id == user)
    row = (await conn.execute(theirs.returning(*questions.c))).first()
    if row is None or row.at < now - LIFETIME:
        return None
    file = {} if row.file is None else {"file": row.file}
    return Question(row.use_case, json.loads(row.arguments) | file, row.about)


async def peek(conn: AsyncConnection, id: int, user: int, now: float) -> Question | None:
    """Returns the user's unexpired question without deleting it, for questions that take several answers."""
    theirs = questions.select().where(questions.c.id == id, questions.c.user_id == user)
    row = (await conn.execute(theirs.where(questions.c.at >= now - LIFETIME))).first()
    return None if row is None else Question(row.use_case, json.loads(row.arguments), row.about)


async def revise(conn: AsyncConnection, id: int, now: float, arguments: dict[str, Any]) -> None:
    """Replaces the question's arguments, and restarts its expiry time."""
    await conn.execute(questions.update().where(questions.c.id == id).values(at=now, arguments=json.dumps(arguments)))


async def expire(conn: AsyncConnection, now: float) -> None:
    """Deletes the questions that are too old to be answered."""
    await conn.execute(questions.delete().where(questions.c.at < now - LIFETIME))
