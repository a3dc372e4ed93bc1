"""Custom ids. Those in the fixture were taken from messages that release 1.0.0 sent."""

import pytest

from bot.controls import channel, general, menus, preparing
from bot.controls.base import BY_VERB, Control, parse, redrawn, value_mark
from bot.controls.menus import ActionMenu, FormationMenu, action_value, read_action
from bot.controls.preparing import SideName
from bot.fight.who import Group
from cogs.components import USE_CASES
from rules import Action
from tests.released import fixture

MEANINGS = {
    "b:join:1:0": channel.JoinButton(encounter_id=1),
    "b:foes:1:0": channel.AddFoesButton(encounter_id=1),
    "b:start:1:0": channel.StartButton(encounter_id=1),
    "b:same-party:1:0": channel.SamePartyButton(encounter_id=1),
    "b:attacks:1:0": channel.AttackButton(encounter_id=1),
    "b:acts:1:0": channel.ActButton(encounter_id=1),
    "b:end-turn:1:4": channel.EndTurnButton(encounter_id=1, moment=4),
    "b:end-turn:1:6:2": channel.EndTurnButton(2, encounter_id=1, moment=6),
    "b:end-turn:1:6:-2": channel.EndTurnButton(Group(2), encounter_id=1, moment=6),
    "b:covers:1:0": channel.CoverButton(encounter_id=1),
    "b:plans:1:0": channel.FormationButton(encounter_id=1),
    "b:modes:1:0": channel.ReactionsButton(encounter_id=1),
    "b:end:1:0": channel.EndFightButton(encounter_id=1),
    "b:strike:2:8": channel.StrikeButton(encounter_id=2, moment=8),
    "b:other:2:8": channel.OtherAnswerButton(encounter_id=2, moment=8),
    "b:pass:2:8": channel.PassButton(encounter_id=2, moment=8),
    "b:pass-turn:2:8": channel.PassThisTurnButton(encounter_id=2, moment=8),
    "b:stakes:1:5:2:-2": channel.StakesButton(2, "-2", encounter_id=1, moment=5),
    "b:menu:1:6:2:1:ag": menus.ShowActionsButton(
        ActionMenu(2, 1, attacks_only=True, whole_group=True), encounter_id=1, moment=6
    ),
    "b:menu:1:12:1:0:om": menus.ShowActionsButton(ActionMenu(1, acts_only=True, moves=True), encounter_id=1, moment=12),
    "s:pick:1:6:attack:1:2:l": menus.ActionChoice("attack", ActionMenu(1, 2, let_go=True), encounter_id=1, moment=6),
    "b:decline:1:7:4:1:": menus.DoNothingButton(ActionMenu(4, 1), encounter_id=1, moment=7),
    "f:improvised:1:7:1:2:l": menus.ImproviseForm(ActionMenu(1, 2, let_go=True), encounter_id=1, moment=7),
    "s:cover:1:0:ally:-6": menus.CoverChoice("ally", Group(6), encounter_id=1),
    "s:plan:1:0:add0:1:2:0:0": menus.FormationChoice("add0", FormationMenu(1, 2), encounter_id=1),
    "b:plan:1:0:cancel:-6:4:0:1:0": menus.FormationChoice(
        "cancel", FormationMenu(Group(6), 4, 0, True), "0", encounter_id=1
    ),
    "s:mode:1:0:keep:3": menus.ReactionsChoice("keep", 3, encounter_id=1),
    "s:hero:1:0:1456074443980800035:UGFydHk=": preparing.HeroChoice(
        1456074443980800035, SideName("Party"), encounter_id=1
    ),
    "s:foe:1:0:add4:1": preparing.FoeChoice("add4", 1, encounter_id=1),
    "b:strike-back:1:0:1": preparing.UseStrikeBackButton(1, encounter_id=1),
    "f:edited:0:0:1": preparing.EditSheetForm(1),
    "b:confirm:0:0:1456074443980800031": general.ConfirmButton(1456074443980800031),
    "b:cancel:0:0:1456074443980800031": general.CancelButton(1456074443980800031),
    "s:which:1:9:1456074443980800063": general.FighterChoice(1456074443980800063, encounter_id=1, moment=9),
    "b:forget:0:0": general.DeleteMyDataButton(),
    "s:help:0:0": general.HelpTopicChoice(),
    "s:rules:0:0": general.RulesTopicChoice(),
    "b:guide:0:0:0": general.TutorialButton(0),
    "b:history:0:0:1": general.HistoryPageButton(1),
    "s:report:0:0": general.ReportChoice(),
    "b:log:0:0:1:1": general.LogPageButton(1, 1),
    "b:characters:0:0:1": general.CharactersPageButton(1),
    "b:audit:0:0:0:1": general.AuditPageButton(0, 1),
}


@pytest.mark.parametrize("custom_id", fixture("button-ids.json"))
def test_a_released_id_means_what_it_did_and_is_still_written_the_same(custom_id):
    assert parse(custom_id) == MEANINGS[custom_id]
    assert MEANINGS[custom_id].custom_id(custom_id[0]) == custom_id


def test_every_released_verb_has_a_frozen_id_and_every_control_a_use_case():
    verbs = {custom_id.split(":")[1] for custom_id in fixture("button-ids.json")}
    assert verbs == set(fixture("buttons.json")["verbs"])
    assert set(BY_VERB.values()) == set(USE_CASES)


def test_the_action_menus_switches_may_come_in_any_order():
    assert parse("b:menu:1:28:6:1:lg").menu == ActionMenu(6, 1, whole_group=True, let_go=True)


def test_what_is_picked_in_a_select_fills_the_last_field_whatever_it_holds():
    assert parse("s:which:1:9:7", "-3").who == Group(3)
    assert parse("s:report:0:0", "12").fight == 12
    assert parse("s:foe:1:0:add4:1", "=Rat: the king").value == "=Rat: the king"


def test_a_long_side_with_colons_fits_an_id_and_loses_no_half_of_a_letter():
    custom_id = preparing.HeroChoice(2**63, SideName("a::" + "é" * 37), encounter_id=10**9).custom_id("s")
    assert len(custom_id) <= 100 and parse(custom_id).side.name == "a::" + "é" * 19


@pytest.mark.parametrize(
    "action",
    [Action("quick", 2, "A|b"), Action("move", square=(2, 3)), Action("move", toward=4), Action("move", away_from=4)],
)
def test_an_action_comes_back_from_its_option(action):
    assert read_action(action_value(action), 2) == action


@pytest.mark.parametrize(
    "custom_id",
    ["b:dance:0:0", "b:join:1:0:9", "b:stakes:1:5:2", "b:stakes:1:5:2:doom", "b:guide:0:0:x", "b:menu:1:1:2"],
)
async def test_an_id_that_no_release_wrote_is_refused_in_private(t, custom_id):
    answer = await t.press("Ash", custom_id)
    assert answer.private and "does not know that button" in answer


def test_a_select_that_has_gained_a_field_still_reads_its_old_id(monkeypatch):
    class LaterTopicChoice(Control):
        page: int = 0
        topic: str = ""

    monkeypatch.setitem(BY_VERB, "help", LaterTopicChoice)
    assert parse("s:help:0:0", "cover") == LaterTopicChoice(0, "cover")
    assert parse("s:help:0:0:2", "cover") == LaterTopicChoice(2, "cover")


def test_a_field_that_would_not_come_back_as_it_went_is_rejected():
    with pytest.raises(TypeError, match=r"Switch\.on"):

        class Switch(Control):
            on: bool


def test_the_action_menus_free_move_comes_back_beside_its_switches():
    button = menus.ShowActionsButton(ActionMenu(2, 1, attacks_only=True, let_go=True, square=(27, 11)))
    assert button.custom_id("b") == "b:menu:0:0:2:1:alAB12" and parse(button.custom_id("b")) == button


def test_a_select_that_is_drawn_again_means_the_same_and_the_longest_still_fits():
    choice = preparing.HeroChoice(2**63, SideName("é" * 21), "Archer", encounter_id=10**9)
    again = redrawn(redrawn(choice.custom_id("s"), 1), 4092)
    assert len(again) <= 100 and parse(again, f"{value_mark(again)}Archer") == parse(again, "Archer") == choice
