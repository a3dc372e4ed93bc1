"""Buttons, selects and forms: which use case answers each control."""

import re
from collections.abc import Awaitable, Callable
from typing import Any, Self, TypeVar

import discord
from discord import Interaction, ui
from discord.ext import commands

from bot.controls import channel, characters, friendly, general, menus, preparing, scenes
from bot.controls.base import Control, id_pattern, parse
from bot.controls.menus import ActionMenu
from bot.core import questions
from bot.core.request import Reply, Request
from bot.errors import Stale
from bot.features.campaigns import members
from bot.features.characters import awards, building, editing, manoeuvres, sheets
from bot.features.encounters import foes, history, joining, lifecycle, lurkers, my_fights, simulation
from bot.features.help import manual_pages, tutorial
from bot.features.matches import entering, giving_up, opening
from bot.features.moderation import flow
from bot.features.play import action_menu, cover, formation, handing_over, one_tap, reactions, turns, windows
from bot.features.privacy import deletion
from bot.features.scenes import editing as keeping
from bot.features.scenes import playing, sharing, showing
from bot.files.adventure import CHAPTERS
from bot.interactions.answering import answer, answer_control
from bot.interactions.requests import submitted

C = TypeVar("C", bound=Control)


def _on(kind: type[C], use_case: Callable[[Request, C], Awaitable[Reply]]) -> tuple[type[Control], Any]:
    """One row of the table. It is a function so that mypy checks the use case against the control's fields."""
    return kind, use_case


USE_CASES = dict(
    (
        # The lobby
        _on(channel.JoinButton, lambda request, _: joining.join(request)),
        _on(channel.AddFoesButton, lambda request, _: foes.open_menu(request)),
        _on(channel.StartButton, lambda request, _: lifecycle.start(request)),
        _on(channel.SamePartyButton, lambda request, _: joining.same_party(request)),
        _on(preparing.SideMenuButton, lambda request, _: joining.offer_sides(request)),
        _on(preparing.SideChoice, lambda request, choice: joining.take_side(request, choice.value.removeprefix("="))),
        # Scenes
        _on(
            scenes.SceneMenuButton,
            lambda request, button: showing.offer(
                request, scenes.SceneChoice("play", encounter_id=button.encounter_id)
            ),
        ),
        _on(scenes.SceneChoice, showing.choose),
        _on(scenes.PlaySceneButton, lambda request, button: playing.play_here(request, button.scene)),
        _on(scenes.SimulateSceneButton, lambda request, button: simulation.simulate(request, None, None, button.scene)),
        _on(scenes.CopySceneButton, lambda request, button: sharing.copy(request, button.scene)),
        _on(scenes.UndoSceneButton, lambda request, button: keeping.undo(request, button.scene, button.checksum)),
        _on(scenes.EditSceneButton, lambda request, button: keeping.edit(request, button.scene)),
        _on(scenes.EditSceneForm, keeping.edited),
        # The tracker, and the post that has the turn's controls
        _on(channel.OneTapButton, one_tap.tap),
        _on(channel.TargetChoice, one_tap.attack_target),
        _on(channel.SlipFreeButton, lambda request, button: one_tap.slip_free(request, button.fighter)),
        _on(channel.HaltButton, lambda request, _: turns.done(request, halt=True)),
        _on(channel.ResumeButton, lambda request, _: flow.resume(request)),
        _on(channel.TakeOverButton, lambda request, button: handing_over.hand_over(request, "off", button.fighter)),
        _on(channel.AttackButton, lambda request, _: action_menu.open_menu(request, ActionMenu(attacks_only=True))),
        _on(channel.ActButton, lambda request, _: action_menu.open_menu(request, ActionMenu(acts_only=True))),
        _on(channel.EndTurnButton, lambda request, button: turns.end_turn(request, button.who)),
        _on(channel.CoverButton, lambda request, _: cover.open_menu(request)),
        _on(channel.FormationButton, lambda request, _: formation.open_menu(request)),
        _on(channel.ReactionsButton, lambda request, _: reactions.open_menu(request)),
        _on(channel.EndFightButton, lambda request, _: lifecycle.end(request)),
        # The window
        _on(channel.StrikeButton, lambda request, _: windows.strike_back(request)),
        _on(channel.OtherAnswerButton, lambda request, _: action_menu.open_menu(request, ActionMenu())),
        _on(channel.PassButton, lambda request, _: windows.pass_window(request)),
        _on(channel.PassThisTurnButton, lambda request, _: windows.pass_window(request, rest_of_turn=True)),
        _on(channel.OnlyIfAttackedButton, lambda request, _: windows.only_if_attacked(request)),
        _on(channel.StakesButton, lambda request, button: flow.set_stakes(request, button.fighter, button.stakes)),
        # Spars and duels
        _on(friendly.SparButton, lambda request, _: opening.spar(request)),
        _on(friendly.AcceptButton, lambda request, _: entering.accept(request)),
        _on(friendly.DeclineButton, lambda request, _: giving_up.decline(request)),
        _on(friendly.PickFighterButton, lambda request, _: entering.open_menu(request)),
        _on(friendly.CopyChoice, entering.choose),
        _on(friendly.YieldButton, lambda request, _: giving_up.give_up(request)),
        _on(friendly.RematchButton, lambda request, _: opening.rematch(request)),
        _on(friendly.NextSceneButton, lambda request, _: opening.rematch(request, onward=True)),
        _on(friendly.AdventureButton, lambda request, _: opening.spar(request, scene=CHAPTERS[-1].name)),
        # Private menus
        _on(menus.ShowActionsButton, lambda request, button: action_menu.redraw(request, button.menu)),
        _on(menus.ActionChoice, action_menu.choose),
        _on(menus.DoNothingButton, lambda request, button: action_menu.do_nothing(request, button.menu)),
        _on(menus.ImproviseForm, action_menu.improvise),
        _on(menus.CoverChoice, cover.choose),
        _on(menus.FormationChoice, formation.choose),
        _on(menus.ReactionsChoice, reactions.choose),
        _on(preparing.HeroChoice, joining.join_as_hero),
        _on(preparing.FoeChoice, foes.choose),
        _on(preparing.UseStrikeBackButton, reactions.use_strike_back),
        _on(preparing.RevealButton, lambda request, button: lurkers.reveal_group(request, button.group)),
        _on(preparing.EditSheetForm, editing.edited),
        # Building, and after a fight
        _on(characters.OpenBuilderButton, lambda request, button: building.open_from_button(request, button.character)),
        _on(characters.BuildButton, building.press),
        _on(characters.BuildChoice, building.choose),
        _on(characters.BuildNameForm, building.named),
        _on(characters.SpoilsButton, lambda request, button: awards.open_menu(request, button.fight)),
        _on(characters.AwardButton, awards.award_veterans),
        _on(characters.LootChoice, awards.keep_loot),
        _on(characters.DeedChoice, manoeuvres.offer_deed),
        _on(characters.DeedForm, manoeuvres.keep_deed),
        # Questions
        _on(general.ConfirmButton, lambda request, button: questions.confirm(request, button.question)),
        _on(general.CancelButton, lambda request, button: questions.cancel(request, button.question)),
        _on(
            general.FighterChoice,
            lambda request, choice: questions.choose_fighter(request, choice.question, choice.who),
        ),
        _on(general.DeleteMyDataButton, lambda request, _: deletion.forget(request)),
        # Pages
        _on(general.HelpTopicChoice, lambda request, choice: manual_pages.help_with(request, choice.topic)),
        _on(general.RulesTopicChoice, lambda request, choice: manual_pages.rules(request, choice.topic)),
        _on(general.TutorialButton, lambda request, button: tutorial.show_lesson(request, button.lesson)),
        _on(general.HistoryPageButton, lambda request, button: history.history(request, button.page)),
        _on(general.ReportChoice, lambda request, choice: history.report(request, choice.fight)),
        _on(general.DetailsButton, history.details),
        _on(general.FightsPageButton, lambda request, button: my_fights.list_mine(request, button.page)),
        _on(general.LogPageButton, lambda request, button: history.log(request, button.fight, button.page)),
        _on(general.CharactersPageButton, lambda request, button: sheets.list_all(request, button.page)),
        _on(general.AuditPageButton, lambda request, button: members.audit(request, button.user, button.page)),
    )
)


async def _unknown(request: Request) -> Reply:
    raise Stale("This bot does not know that button. /status shows the fight, with buttons that work.")


async def _answer(interaction: Interaction, custom_id: str, *picked: str, **form: dict[str, str]) -> None:
    if control := parse(custom_id, *picked, **form):
        await answer_control(interaction, control, USE_CASES[type(control)])
    else:
        await answer(interaction, _unknown)


class AnyButton(ui.DynamicItem[ui.Button[ui.View]], template=id_pattern("b")):
    @classmethod
    async def from_custom_id(cls, interaction: Interaction, item: ui.Item[Any], match: re.Match[str]) -> Self:
        return cls(ui.Button(custom_id=match[0]))

    async def callback(self, interaction: Interaction) -> None:
        await _answer(interaction, self.custom_id)


class AnySelect(ui.DynamicItem[ui.Select[ui.View]], template=id_pattern("s")):
    @classmethod
    async def from_custom_id(cls, interaction: Interaction, item: ui.Item[Any], match: re.Match[str]) -> Self:
        return cls(ui.Select(custom_id=match[0]))

    async def callback(self, interaction: Interaction) -> None:
        await _answer(interaction, self.custom_id, self.item.values[0])


class Forms(commands.Cog):
    """discord.py keeps modals only in memory, so submits are taken from the stream of all interactions."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type is discord.InteractionType.modal_submit:
            custom_id = str(interaction.data and interaction.data.get("custom_id"))
            if re.fullmatch(id_pattern("f"), custom_id):
                await _answer(interaction, custom_id, filled=submitted(interaction.data))


async def setup(bot: commands.Bot) -> None:
    bot.add_dynamic_items(AnyButton, AnySelect)
    await bot.add_cog(Forms())
