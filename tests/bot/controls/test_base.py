"""Writing a control as a custom id, and reading it back."""

import pytest

from bot.controls import channel
from bot.controls.base import BY_VERB, Control, parse, redraw_suffix, with_redraw_suffix
from bot.core.handlers import HANDLERS, handles
from bot.features.encounters.joining_menus import HeroChoice, SideName
from bot.features.play import controls
from bot.features.play.controls import ActionMenu, FormationMenu, action_value, read_action
from bot.fight.who import Group
from rules import Action


@pytest.mark.parametrize(
    "control",
    [
        channel.EndTurnButton(encounter_id=1, moment=4),
        channel.EndTurnButton(Group(2), encounter_id=1, moment=6),
        channel.StakesButton(2, "-2", encounter_id=1, moment=5),
        controls.ShowActionsButton(ActionMenu(1, moves=True, whole_group=True), encounter_id=1, moment=12),
        controls.FormationChoice("cancel", FormationMenu(Group(6), 4, 0, True), "0", encounter_id=1),
    ],
)
def test_a_control_comes_back_from_its_id(control):
    assert parse(control.custom_id("b")) == control


async def test_every_control_has_a_handler(t):
    assert set(BY_VERB.values()) == set(HANDLERS)


def test_the_action_menus_switches_may_come_in_any_order():
    assert parse("b:menu:1:28:6:1:lg").menu == ActionMenu(6, 1, whole_group=True, let_go=True)


def test_what_is_picked_in_a_select_fills_the_last_field_whatever_it_holds():
    assert parse("s:which:1:9:7", "-3").who == Group(3)
    assert parse("s:report:0:0", "12").fight == 12
    assert parse("s:foe:1:0:add:1", "=Rat: the king").value == "=Rat: the king"


def test_a_long_side_with_colons_fits_an_id_and_loses_no_half_of_a_letter():
    custom_id = HeroChoice(2**63, SideName("a::" + "é" * 37), encounter_id=10**9).custom_id("s")
    assert len(custom_id) <= 100 and parse(custom_id).side.name == "a::" + "é" * 19


@pytest.mark.parametrize(
    "action",
    [Action("quick", 2, "A|b"), Action("move", square=(2, 3)), Action("move", toward=4), Action("move", away_from=4)],
)
def test_an_action_comes_back_from_its_option(action):
    assert read_action(action_value(action), 2) == action


@pytest.mark.parametrize(
    "custom_id",
    [
        "b:dance:0:0",
        "b:join:1:0:9",
        "b:stakes:1:5:2",
        "b:stakes:1:5:2:doom",
        "b:guide:0:0:x",
        "b:menu:1:1:2",
        "x",
        "b:join:a:b",
    ],
)
async def test_an_id_that_no_release_wrote_is_refused_in_private(t, custom_id):
    answer = await t.press("Ash", custom_id)
    assert answer.private and "does not know that button" in answer


async def test_an_unknown_button_changes_nothing_and_gets_controls_that_work(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    before, old_window = await t.state(), t.window
    answer = await t.press("Bo", "b:riposte:1:1")
    assert answer.private and "does not know that button" in answer and "[Other…]" in answer
    assert await t.state() == before and t.last.id == t.window.id != old_window.id
    await t.click("Bo", "Pass", t.last)
    assert await t.phase() == "turn"


def test_a_use_case_that_does_not_fit_its_control_is_rejected():
    class Bribe(Control):
        coins: int

    async def bribe(request):
        pass

    with pytest.raises(TypeError, match="too many positional"):
        handles(Bribe)(bribe)


def test_a_field_that_would_not_come_back_as_it_went_is_rejected():
    with pytest.raises(TypeError, match=r"Switch\.on"):

        class Switch(Control):
            on: bool


def test_the_action_menus_free_move_comes_back_beside_its_switches():
    button = controls.ShowActionsButton(ActionMenu(2, 1, moves=True, let_go=True, square=(27, 11)))
    assert button.custom_id("b") == "b:menu:0:0:2:1:mlAB12" and parse(button.custom_id("b")) == button


def test_a_select_that_is_drawn_again_means_the_same_and_the_longest_still_fits():
    choice = HeroChoice(2**63, SideName("é" * 21), "Archer", encounter_id=10**9)
    again = with_redraw_suffix(with_redraw_suffix(choice.custom_id("s"), 1), 4092)
    assert len(again) <= 100 and parse(again, f"{redraw_suffix(again)}Archer") == parse(again, "Archer") == choice
