"""Buttons, selects and forms. Messages outlive releases, so a verb is never removed from this table."""

import re
from typing import Any, Self

import discord
from discord import Interaction, ui
from discord.ext import commands

from bot.interactions.answering import answer_route
from bot.interactions.requests import submitted
from bot.refusals import refuse
from bot.render.message import Route, template
from bot.usecases import help, privacy, tutorial
from bot.usecases.campaign import members
from bot.usecases.character import editing, sheets
from bot.usecases.core import questions
from bot.usecases.core.questions import UseCase
from bot.usecases.core.request import Reply, Request
from bot.usecases.encounter import foes, gm, history, joining, lifecycle
from bot.usecases.play import action_menu, cover, formation, reactions, turns, windows

VERBS: dict[str, UseCase[...]] = {
    # The window
    "strike": windows.strike_back,
    "other": action_menu.open_everything,
    "pass": windows.pass_window,
    "pass-turn": windows.pass_for_the_turn,
    "stakes": gm.set_stakes,
    # The tracker
    "attacks": action_menu.open_attacks,
    "acts": action_menu.open_acts,
    "end-turn": turns.end_turn,
    "covers": cover.cover_menu,
    "plans": formation.plan_menu,
    "modes": reactions.reactions_menu,
    "end": lifecycle.end,
    # The lobby
    "join": joining.join,
    "foes": foes.foe_menu,
    "start": lifecycle.start,
    "same-party": joining.same_party,
    # Private menus
    "hero": joining.join_as_hero,
    "foe": foes.foe_menu,
    "strike-back": reactions.strike_back_by_itself,
    "menu": action_menu.redraw,
    "pick": action_menu.pick,
    "decline": action_menu.decline,
    "improvised": action_menu.improvise,
    "cover": cover.cover_menu,
    "plan": formation.plan_menu,
    "mode": reactions.reactions_menu,
    "edited": editing.edited,
    # Questions
    "confirm": questions.confirm,
    "cancel": questions.cancel,
    "which": questions.which,
    "forget": privacy.forget,
    # Pages
    "help": help.help_with,
    "rules": help.rules,
    "guide": tutorial.guide,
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
                await _follow(interaction, custom_id, submitted(interaction.data))


async def setup(bot: commands.Bot) -> None:
    bot.add_dynamic_items(AnyButton, AnySelect)
    await bot.add_cog(Forms())
