"""Sends a `Reply` as the interaction's response and follow-ups, in whichever way Discord still allows."""

import asyncio
from contextlib import suppress
from operator import itemgetter

import discord

from bot import clock
from bot.core.request import Reply, Update
from bot.delivery.open_menus import OpenMenu
from bot.delivery.publication import InteractionAnswer, Publication
from bot.delivery.transport import to_discord
from bot.delivery.transport.channel import DISCORD_ERRORS, TOKEN_LIFE, InteractionToken
from bot.interactions.requests import app_of
from bot.render.message import Message
from bot.render.refusals import COULD_NOT_POST, file_not_sent

DEFER_AFTER = 2
_MAX_WAIT_FOR_EARLIER_POSTS = 1


class Response:
    """Sends the messages that answer one interaction. `publications` has what to show for each step it committed."""

    def __init__(self, interaction: discord.Interaction, publications: list[Publication]) -> None:
        self._interaction, self._publications, self._app = interaction, publications, app_of(interaction)
        source = interaction.message
        self._menu_message = source if source and source.flags.ephemeral else None
        self.pressed = source.id if source and not source.flags.ephemeral else None
        """The id of the public message that the interaction came from, if any."""
        self._is_a_pick = bool(interaction.data and "values" in interaction.data)
        self._menu: OpenMenu | None = None
        self._deferred = self._in_place = False
        self._due = asyncio.get_running_loop().time() + DEFER_AFTER

    def claim_menu(self, encounter_id: int) -> None:
        """Stops tracking the ephemeral menu that was pressed, so that only this response edits or closes it."""
        if self._menu_message:
            self._menu = self._app.menus.take(encounter_id, self._menu_message.id)

    async def defer(self, *, in_place: bool = False) -> None:
        """Defers with an ephemeral "thinking" message. With `in_place`, the response will edit the menu instead."""
        await self._interaction.response.defer(ephemeral=True, thinking=not in_place)
        self._deferred, self._in_place = True, in_place

    async def send(self, reply: Reply) -> InteractionAnswer:
        """Responds with `reply`, or with the public post of the step that was committed. Returns what it sent."""
        interaction, private = self._interaction, reply.private
        if private is None and any(publication.was_access_denied for publication in self._publications):
            private = Message(COULD_NOT_POST)
        token = InteractionToken(interaction.followup, clock.now() + TOKEN_LIFE, is_public=False)
        await self._wait_for_earlier_posts()
        if reply.update:
            await self._update_pressed(reply.update)
        answer, left = await self._respond(reply, private, token)
        if answer.message:
            # Have the publisher record this post right away, or a crash might make the bot post it twice.
            self.release(answer)
        for message, ephemeral in (*left, *((page, True) for page in reply.more)):
            if message:
                await self._follow_up(message, token, ephemeral=ephemeral)
        publishers, channel = self._app.publishers, interaction.channel_id or 0
        if reply.public:
            self._app.background.spawn(publishers.show_decision_again(channel))
        if not self._publications and publishers.offer_token(channel, token):
            self._app.background.spawn(publishers.catch_up_in(channel))
        return answer

    async def _update_pressed(self, update: Update) -> None:
        """Edits the pressed message. If a newer edit may have been overtaken on its way, sends that one again."""
        interaction, pressed, updates = self._interaction, self._interaction.message, self._app.updates
        assert pressed is not None
        newest, shown = (update.made_at, update.message), None
        while (newest := max(newest, updates.get(pressed.id, newest), key=itemgetter(0))) is not shown:
            updates[pressed.id] = shown = newest
            parts = to_discord.for_editing(shown[1], interaction.id)
            if not interaction.response.is_done():
                await interaction.response.edit_message(**parts)
            else:
                with suppress(*DISCORD_ERRORS):
                    await (pressed.edit if self._deferred else interaction.edit_original_response)(**parts)

    async def _wait_for_earlier_posts(self) -> None:
        """Waits briefly for the fight's earlier posts to go out, so that this step's post can be the response.

        If they take too long, the publisher sends this step's post later.
        """
        for first in self._publications[:1]:
            if first.answer_message and first.wait_for_earlier_posts and not self._deferred:
                await first.wait_for_earlier_posts(
                    first, min(_MAX_WAIT_FOR_EARLIER_POSTS, self._due - asyncio.get_running_loop().time())
                )

    async def send_instead(self, text: str) -> InteractionAnswer:
        """Sends the text as an ephemeral response, after Discord has rejected the first response."""
        for publication in self._publications:
            publication.answer_message = publication.answer_edit = None
        return await self.send(Reply(Message(text), beside=True))

    def release(self, answered: InteractionAnswer) -> None:
        """Tells each step's publisher how the interaction was answered. The publisher posts nothing until then."""
        for n, publication in enumerate(self._publications):
            if publication.answered and not publication.answered.done():
                publication.answered.set_result(answered._replace(message=None) if n else answered)

    async def _follow_up(self, message: Message, token: InteractionToken, *, ephemeral: bool) -> None:
        followup = self._interaction.followup
        try:
            sent = await followup.send(ephemeral=ephemeral, wait=True, **to_discord.for_sending(message))
        except DISCORD_ERRORS:
            if message.files:
                with suppress(*DISCORD_ERRORS):
                    await followup.send(file_not_sent(message.files[0].name), ephemeral=True)
        else:
            self._track_menu(sent.id if ephemeral else None, message, token)

    async def _respond(
        self, reply: Reply, private: Message | None, token: InteractionToken
    ) -> tuple[InteractionAnswer, list[tuple[Message | None, bool]]]:
        """Sends the initial response. Also returns the follow-ups still to send, as (message, is ephemeral)."""
        interaction, response, menu = self._interaction, self._interaction.response, self._menu_message
        first = self._publications[0] if self._publications else None
        lead, press = (
            (first.answer_message and first.answer_message.message, first.answer_edit) if first else (None, None)
        )
        own = private or Message("That took too long. Try again." if reply.form else reply.if_nothing_else)
        answer, public = InteractionAnswer(token), reply.public
        if reply.update and not self._deferred:
            return answer, [(public, False), (private, True)]
        if own.files and not self._interaction.response.is_done():
            # An upload can take longer than Discord waits for a first response.
            await self.defer(in_place=menu is not None and not reply.beside)
        if self._in_place and menu:
            await interaction.edit_original_response(**to_discord.for_editing(own, interaction.id))
            self._track_menu(menu.id, own, token)
        elif self._deferred:
            self._track_menu((await interaction.edit_original_response(**to_discord.for_editing(own))).id, own, token)
            await self._close_or_keep_menu(token, is_spent=not (reply.beside or reply.form or reply.update))
        elif reply.form:
            await response.send_modal(to_discord.modal(reply.form))
            await self._close_or_keep_menu(token, is_spent=False)
        elif menu and not reply.beside:
            await response.edit_message(**to_discord.for_editing(own, interaction.id))
            self._track_menu(menu.id, own, token)
        elif menu and self._is_a_pick:
            await response.edit_message(**to_discord.for_resetting_selects(menu, interaction.id))
            if self._menu:
                self._app.menus.keep(self._menu._replace(token=token))
            return answer, [(public, False), (private, True)]
        elif press:
            await response.edit_message(**press.edit_args())
            return answer._replace(edited=True), [(public, False), (private, True)]
        elif shown := lead or public:
            id = (await response.send_message(**to_discord.for_sending(shown))).message_id
            answer = InteractionAnswer(token._replace(is_public=True), id if lead else None)
            return answer, [(public if lead else None, False), (private, True)]
        elif private or interaction.message is None:
            sent = await response.send_message(ephemeral=True, **to_discord.for_sending(own))
            self._track_menu(sent.message_id, own, token)
            await self._close_or_keep_menu(token, is_spent=False)
        else:
            await response.defer()
        return answer, [(public, False)]

    def _track_menu(self, id: int | None, message: Message, token: InteractionToken) -> None:
        if id:
            self._app.menus.keep(OpenMenu(self._interaction.user.id, id, message.controls, token))

    async def _close_or_keep_menu(self, token: InteractionToken, *, is_spent: bool) -> None:
        """Removes the pressed ephemeral menu's controls if `is_spent`. Otherwise keeps it, and resets its selects."""
        if self._menu_message is None:
            return
        # Only the token that sent a menu is sure to be able to edit it. If that is lost, try this interaction's.
        menu = self._menu or OpenMenu(self._interaction.user.id, self._menu_message.id, [], token)
        if is_spent:
            self._app.menus.close(menu)
            return
        self._app.menus.keep(menu)
        if self._is_a_pick:
            await menu.edit(**to_discord.for_resetting_selects(self._menu_message, self._interaction.id))
