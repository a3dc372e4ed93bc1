"""Buttons, selects and forms. Messages outlive releases, so a verb is never removed from this table."""

import re
from typing import Any, Self

import discord
from discord import Interaction, ui
from discord.ext import commands

from bot.call import Reply, Request
from bot.delivery import to_discord
from bot.delivery.answering import answer_route
from bot.refusals import refuse
from bot.render.message import Route, template
from bot.usecases import (
    asking,
    encounters,
    foes,
    general,
    guide,
    history,
    intent_menus,
    intents,
    joining,
    members,
    menus,
    moderation,
    privacy,
    sheet_form,
    sheets,
    turns,
)
from bot.usecases.asking import UseCase

VERBS: dict[str, UseCase[...]] = {
    # The window
    "strike": turns.strike_back,
    "other": menus.open_everything,
    "pass": turns.pass_window,
    "pass-turn": turns.pass_for_the_turn,
    "stakes": moderation.set_stakes,
    # The tracker
    "attacks": menus.open_attacks,
    "acts": menus.open_acts,
    "end-turn": turns.end_turn,
    "covers": intent_menus.cover,
    "plans": intent_menus.plan,
    "modes": intent_menus.mode,
    "end": encounters.end,
    # The lobby
    "join": joining.join,
    "foes": foes.foe_menu,
    "start": encounters.start,
    "same-party": joining.same_party,
    # Private menus
    "hero": joining.join_as_hero,
    "foe": foes.foe_menu,
    "strike-back": intents.strike_back_by_itself,
    "menu": menus.redraw,
    "pick": menus.pick,
    "decline": menus.decline,
    "improvised": menus.improvise,
    "cover": intent_menus.cover,
    "plan": intent_menus.plan,
    "mode": intent_menus.mode,
    "edited": sheet_form.edited,
    # Questions
    "confirm": asking.confirm,
    "cancel": asking.cancel,
    "which": asking.which,
    "forget": privacy.forget,
    # Pages
    "help": general.help_with,
    "rules": general.rules,
    "guide": guide.guide,
    "log": history.log,
    "history": history.history,
    "report": history.report,
    "characters": sheets.list_all,
    "audit": members.audit,
}


async def _unknown(request: Request, *args: object) -> Reply:
    raise refuse("unknown-button")


async def _follow(interaction: Interaction, custom_id: str, *given: object) -> None:
    route = Route.parse(custom_id)
    await answer_route(interaction, route, VERBS.get(route.verb, _unknown), *route.args, *given)


class AnyButton(ui.DynamicItem[ui.Button[ui.View]], template=template("b")):
    @classmethod
    async def from_custom_id(cls, interaction: Interaction, item: ui.Item[Any], match: re.Match[str]) -> Self:
        return cls(ui.Button(custom_id=match[0]))

    async def callback(self, interaction: Interaction) -> None:
        await _follow(interaction, self.custom_id)


class AnySelect(ui.DynamicItem[ui.Select[ui.View]], template=template("s")):
    @classmethod
    async def from_custom_id(cls, interaction: Interaction, item: ui.Item[Any], match: re.Match[str]) -> Self:
        return cls(ui.Select(custom_id=match[0]))

    async def callback(self, interaction: Interaction) -> None:
        await _follow(interaction, self.custom_id, self.item.values[0])


class Forms(commands.Cog):
    """discord.py keeps modals only in memory, so submits are taken from the stream of all interactions."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is discord.InteractionType.modal_submit:
            custom_id = str(interaction.data and interaction.data.get("custom_id"))
            if re.fullmatch(template("f"), custom_id):
                await _follow(interaction, custom_id, to_discord.submitted(interaction.data))


async def setup(bot: commands.Bot) -> None:
    bot.add_dynamic_items(AnyButton, AnySelect)
    await bot.add_cog(Forms())
