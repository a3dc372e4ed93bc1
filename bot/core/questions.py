"""Asks the caller to confirm or to choose a fighter, then runs the use case again with the answer.

A question stays in the database until it is answered, so it survives a restart or an upgrade. It is stored under the
key and argument labels that are given to `may_ask`. Those must never change, even if the code is renamed.
"""

import hashlib
import inspect
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from bot import clock
from bot.controls.base import Control, write_who
from bot.core.handlers import handles
from bot.core.request import AskFirst, AskWhich, Reply, Request, privately
from bot.errors import Expired
from bot.fight.who import Group, Who
from bot.render.message import CONTENT_LIMIT, OPTION_LIMIT, Button, Message, Option, Select
from bot.render.refusals import refusal
from bot.render.text import clip
from bot.store import questions
from rules import Refusal

P = ParamSpec("P")
UseCase = Callable[Concatenate[Request, P], Coroutine[Any, Any, Reply]]

_BY_KEY: dict[str, tuple[UseCase[...], dict[str, str]]] = {}
"""Maps each `may_ask` key to its use case, and to a dict from stored label to parameter name."""


class ConfirmButton(Control, verb="confirm"):
    """Says yes to a stored question."""

    question: int


class CancelButton(Control, verb="cancel"):
    """Says no to a stored question."""

    question: int


class FighterChoice(Control, verb="which"):
    """Answers a stored question about which of the caller's fighters is meant."""

    question: int
    who: Who = 0


def may_ask(key: str, labels: str = "") -> Callable[[UseCase[P]], UseCase[P]]:
    """Lets a use case ask the caller a question, by raising `AskFirst` or `AskWhich`, and run again on the answer.

    Until then, the use case's arguments are stored. `labels` names them, with one word for each parameter after
    `request`. They must be JSON values, except for bytes labelled `file`. The fighter that the caller picks for an
    `AskWhich` is passed as the argument labelled `character`.
    """

    def register(use_case: UseCase[P]) -> UseCase[P]:
        signature = inspect.signature(use_case)
        parameters = dict(zip(labels.split(), list(signature.parameters)[1:], strict=True))

        @wraps(use_case)
        async def asking(request: Request, /, *args: P.args, **kwargs: P.kwargs) -> Reply:
            try:
                return await use_case(request, *args, **kwargs)
            except (AskFirst, AskWhich) as question:
                given = signature.bind(request, *args, **kwargs).arguments
                arguments = {label: given[name] for label, name in parameters.items() if name in given}
                return await _ask(request, question, key, arguments)

        assert key not in _BY_KEY, f"two use cases have the key {key}"
        _BY_KEY[key] = asking, parameters
        return asking

    return register


async def _ask(request: Request, question: AskFirst | AskWhich, key: str, arguments: dict[str, Any]) -> Reply:
    assert request.id is not None
    about = question.about if isinstance(question, AskFirst) else None
    if isinstance(group := arguments.get("character"), Group):
        arguments["character"] = {"group_of": group.member}
    async with request.app.db.write() as conn:
        await questions.ask(conn, request.id, request.user, clock.now(), questions.Question(key, arguments, about))
    if isinstance(question, AskFirst):
        yes = Button(question.label, ConfirmButton(request.id, encounter_id=request.encounter_id), "danger")
        no = Button("Cancel", CancelButton(request.id))
        return Reply(Message(question.question, rows=((yes, no),), files=question.files))
    answer = FighterChoice(request.id, encounter_id=question.encounter_id, moment=question.moment)
    options = [Option(name, write_who(who)) for name, who in question.choices]
    more = " For one that is not listed, use the character option." if len(options) > OPTION_LIMIT else ""
    select = Select("Choose a fighter", answer, tuple(options[:OPTION_LIMIT]))
    return Reply(Message(f"Which of your fighters?{more}", rows=(select,)))


@handles(ConfirmButton)
async def confirm(request: Request, question: int) -> Reply:
    """Runs the use case again, with its question confirmed."""
    return await _run_again(request, question)


@handles(FighterChoice)
async def choose_fighter(request: Request, question: int, who: Who) -> Reply:
    """Runs the use case again, for the fighter or group that was chosen."""
    return await _run_again(request, question, character=who)


@handles(CancelButton)
async def cancel(request: Request, question: int) -> Reply:
    """Drops the question."""
    await _take(request, question)
    return privately("Cancelled. Nothing was changed.")


async def _take(request: Request, id: int) -> questions.Question:
    async with request.app.db.write() as conn:
        question = await questions.take(conn, id, request.user, clock.now())
    if question is None:
        raise _question_is_over()
    return question


async def _run_again(request: Request, id: int, **answer: Who) -> Reply:
    """Runs the use case again from the start, so that every permission is checked again."""
    question = await _take(request, id)
    if question.key not in _BY_KEY:
        raise _question_is_over()
    use_case, parameters = _BY_KEY[question.key]
    if isinstance(group := question.arguments.get("character"), dict):
        question.arguments["character"] = Group(group["group_of"])
    arguments = {parameters[label]: value for label, value in (question.arguments | answer).items()}
    request = replace(request, confirmed=question.about, announcements=[])
    try:
        reply = await use_case(request, **arguments)
    except Refusal as refused:
        if not request.announcements:
            raise
        reply = Reply(refusal(refused))
    if not request.announcements:
        return reply
    public = reply.public or Message("")
    text = "\n".join([*request.announcements, public.content]).strip()
    return replace(reply, public=replace(public, content=clip(text, CONTENT_LIMIT)))


def _question_is_over() -> Expired:
    return Expired("That question has been answered, has expired, or was not put to you. Use the command again.")


def confirm_replacing(request: Request, question: Message, stored: object) -> None:
    """Asks before `stored` is overwritten. A yes counts only if neither the question nor `stored` has changed since."""
    agreed = repr((question.content, [file.data for file in question.files], stored))
    digest = hashlib.sha256(agreed.encode()).hexdigest()[:32]
    request.confirm(question.content, f"replace {digest}", files=question.files)
