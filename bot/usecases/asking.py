"""Putting a question to the caller, and running the use case again with the answer."""

import importlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from bot import clock
from bot.call import Call, Reply, privately
from bot.errors import AskFirst, AskWhich
from bot.refusals import refuse
from bot.render.message import OPTION_LIMIT, Button, Message, Option, Route, Select
from bot.store import questions

_MOVED = {"general.forget": "privacy.forget"}
"""Where to find the use cases that a stored question of release 1.0.0 names."""


async def ask(
    call: Call, question: AskFirst | AskWhich, use_case: Callable[..., Any], arguments: dict[str, Any]
) -> Reply:
    assert call.id is not None
    name = f"{use_case.__module__.rpartition('.')[2]}.{use_case.__name__}"
    about = question.about if isinstance(question, AskFirst) else None
    async with call.app.db.write() as conn:
        await questions.ask(conn, call.id, call.user, clock.now(), questions.Question(name, arguments, about))
    if isinstance(question, AskFirst):
        yes = Button(question.label, Route("confirm", (call.id,), call.encounter), "danger")
        return Reply(Message(question.question, rows=((yes, Button("Cancel", Route("cancel", (call.id,)))),)))
    options = [Option(label, str(ref)) for label, ref in question.choices]
    menu = Select(
        "Choose a fighter",
        Route("which", (call.id,), question.encounter, question.moment),
        tuple(options[:OPTION_LIMIT]),
    )
    more = " For one that is not listed, use the character option." if len(options) > OPTION_LIMIT else ""
    return Reply(Message(f"Which of your fighters?{more}", rows=(menu,)))


async def confirm(call: Call, question: str) -> Reply:
    return await _go_on(call, question)


async def which(call: Call, question: str, fighter: str) -> Reply:
    return await _go_on(call, question, character=int(fighter))


async def cancel(call: Call, question: str) -> Reply:
    await _take(call, question)
    return privately("Cancelled. Nothing was changed.")


async def _take(call: Call, id: str) -> questions.Question:
    async with call.app.db.write() as conn:
        question = await questions.take(conn, int(id), call.user, clock.now())
    if question is None:
        raise refuse("question-is-over")
    return question


async def _go_on(call: Call, id: str, **answer: int) -> Reply:
    """The use case starts from the top, so every right is checked again."""
    question = await _take(call, id)
    module, _, name = _MOVED.get(question.use_case, question.use_case).partition(".")
    use_case = getattr(importlib.import_module(f"{__package__}.{module}"), name)
    arguments = question.arguments | answer
    try:
        reply: Reply = await use_case(replace(call, confirmed=question.about), **arguments)
    except (AskFirst, AskWhich) as another:
        return await ask(call, another, use_case, arguments)
    return reply
