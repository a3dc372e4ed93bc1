"""Runs the use case for an interaction, and responds within Discord's time limit. All errors are handled here."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec

import discord
from sqlalchemy.exc import SQLAlchemyError

from bot.background import log_failure
from bot.controls.base import Control
from bot.core import presence
from bot.core.handlers import Handler
from bot.core.questions import ConfirmButton, FighterChoice, UseCase
from bot.core.request import Reply, Request
from bot.delivery.publication import InteractionAnswer, Publication
from bot.delivery.transport.channel import DISCORD_ERRORS, is_permanent_rejection
from bot.errors import Expired
from bot.interactions import plain_display
from bot.interactions.requests import app_of, request_of
from bot.interactions.responding import DEFER_AFTER, Response
from bot.limits import MIB
from bot.render.refusals import FILE_TOO_LARGE, failure, refusal
from rules import Invalid, Refusal

P = ParamSpec("P")
log = logging.getLogger(__name__)
_TOO_LARGE = 40005
_ANSWER_REFUSED = (
    "Discord refused the bot's answer, perhaps for a word that the server blocks. /status shows the fight."
)


async def answer(interaction: discord.Interaction, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs) -> None:
    """Calls `use_case(request, *args, **kwargs)`, and responds to the interaction with its reply."""
    await Answer(interaction).run(lambda request: use_case(request, *args, **kwargs))


async def answer_control(interaction: discord.Interaction, control: Control, handler: Handler) -> None:
    """Runs the handler of a pressed button, select or form, and responds to the interaction with its reply."""
    await Answer(interaction, control).run(lambda request: handler(request, control))


async def answer_upload(
    interaction: discord.Interaction, use_case: UseCase[...], file: discord.Attachment | None, limit: int, **kwargs: Any
) -> None:
    """Like `answer`, but calls `use_case(request, the file's bytes or None)`. Refuses a file over `limit` bytes."""

    async def download(request: Request) -> Reply:
        if file is None:
            return await use_case(request, None, **kwargs)
        if file.size > limit:
            raise Invalid(
                f"That file is {file.size / MIB:.1f} MiB, and the limit is {limit // MIB} MiB. Send a smaller one."
            )
        try:
            data = await file.read()
        except DISCORD_ERRORS:
            raise Invalid("Discord did not hand over that file. Attach it again.") from None
        return await use_case(request, data, **kwargs)

    await Answer(interaction).run(download)


class Answer:
    """Handles one interaction: runs its use case, defers if that is slow, and turns any error into a reply."""

    def __init__(self, interaction: discord.Interaction, control: Control | None = None) -> None:
        self._interaction, self._control = interaction, control or Control()
        self._app = app_of(interaction)
        self._publications: list[Publication] = []
        self._response = Response(interaction, self._publications)
        self._progress: str | None = None

    async def run(self, work: Callable[[Request], Awaitable[Reply]]) -> None:
        """Runs `work` and sends its reply, then lets its steps be posted. Ignores an interaction that arrives twice."""
        interaction, background = self._interaction, self._app.background
        if interaction.id in self._app.seen_interactions:
            return
        self._app.seen_interactions[interaction.id] = None
        background.track_this_task()
        control, answered = self._control, InteractionAnswer()
        request = request_of(
            interaction,
            encounter_id=control.encounter_id,
            moment=control.moment,
            progress=self._set_progress,
            publications=self._publications,
            pressed=self._response.pressed,
        )
        self._response.claim_menu(control.encounter_id)
        # Run in a separate task, so that a failure to respond cannot interrupt a commit.
        task = background.spawn(self._reply_to(work, request))
        try:
            await self._wait_for(task)
            answered = await self._response.send(task.result())
        except DISCORD_ERRORS as error:
            log.warning("Could not answer interaction %s: %s", interaction.id, error)
            is_too_large = getattr(error, "code", None) == _TOO_LARGE
            if is_too_large or is_permanent_rejection(error):
                with contextlib.suppress(*DISCORD_ERRORS):
                    answered = await self._response.send_instead(FILE_TOO_LARGE if is_too_large else _ANSWER_REFUSED)
        finally:
            task.add_done_callback(lambda _: self._response.release(answered))
            task.add_done_callback(
                lambda _: None if task.cancelled() or task.exception() else task.result().close_files()
            )

    async def _reply_to(self, work: Callable[[Request], Awaitable[Reply]], request: Request) -> Reply:
        """Runs `work` and returns its reply. A refusal or any other exception becomes an ephemeral reply."""
        if not self._app.is_serving(request.server_or_none):
            restarting = Refusal("The bot is restarting, and nothing was changed. Try again in a few seconds.")
            return Reply(refusal(restarting), beside=True)
        try:
            reply = await presence.welcome_back(request, await work(request), refused=False)
            return await plain_display.apply_display_mode(request, reply)
        except Refusal as refused:
            # Answering a question deletes it even if the use case then refuses, so its buttons must go.
            is_spent = isinstance(refused, Expired) or isinstance(self._control, ConfirmButton | FighterChoice)
            return await presence.welcome_back(request, Reply(refusal(refused), beside=not is_spent), refused=True)
        except Exception as error:
            error_id = secrets.token_hex(4)
            log_failure(f"Error {error_id}, in interaction {request.id}", error)
            storage = isinstance(error, SQLAlchemyError | OSError)
            unsure = storage and self._app.db.file is None
            return Reply(failure(error_id, storage=storage, saved=bool(self._publications), unsure=unsure), beside=True)

    def _set_progress(self, progress: str) -> None:
        self._progress = progress

    async def _wait_for(self, task: asyncio.Task[Reply]) -> None:
        with self._app.background.while_answering():
            await asyncio.wait([task], timeout=DEFER_AFTER)
        if not task.done():
            await self._response.defer()
        while not task.done():
            if self._progress:
                progress, self._progress = self._progress, None
                with contextlib.suppress(*DISCORD_ERRORS):
                    await self._interaction.edit_original_response(content=progress)
            await asyncio.wait([task], timeout=DEFER_AFTER)
