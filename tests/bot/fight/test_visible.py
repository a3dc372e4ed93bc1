"""Ash is fighter 1. Bo, who is hidden, is 2."""

from typing import get_args

import pytest

from bot.fight.entries import Aspect, Difference, Note, Rewound
from bot.fight.state import FOES, PARTY
from bot.fight.visible import state_word, visible
from rules import Action, Armor, Weapon, attacks
from rules import commands as c
from rules.events import Changed, Closed, Declared, Healed, Lost, Rolled, Stage, Tally, TurnEnded, Wounded
from rules.model.dice import Score
from rules.model.grid import Allowance
from rules.model.state import Dropped, Effect, Hold
from tests.bot.fight.sitting import Sitting
from tests.rules.game import BLADE, KNIFE, sheet

OGRE = sheet("Bo", Weapon("Club", 7, 9, reach=2), KNIFE, health=30, power=8, agility=1, armor=(Armor("Hide", 6, 1),))


def with_an_ogre(**settings):
    s = Sitting([sheet("Ash", BLADE.but(reach=3))], [OGRE], **settings)
    s.set_seat("Bo", hidden=True)
    return s


def masked(entry):
    [shown] = visible(7, with_an_ogre().fight).mask([entry])
    return shown


@pytest.mark.parametrize(
    ("player", "viewer", "gm", "secret"),
    [
        (None, None, False, {2}),
        (None, 5, False, {2}),
        (5, 6, False, {2}),
        (5, None, False, {2}),
        (5, 5, False, set()),
        (5, 6, True, set()),
    ],
)
def test_only_a_gm_or_whoever_plays_it_sees_a_hidden_fighter(player, viewer, gm, secret):
    s = with_an_ogre()
    s.set_seat("Bo", user=player)
    view = visible(7, s.fight, viewer, gm=gm)
    assert (view.id, view.secret, view.encounter[1]) == (7, secret, s["Ash"])
    assert (view.encounter[2] == s["Bo"], view.mask([Healed(2, 1, 1)]) == [Healed(2, 1, 1)]) == (not secret,) * 2


def test_two_hidden_fighters_that_differ_only_in_their_numbers_look_the_same():
    s, other = (
        with_an_ogre(),
        Sitting([sheet("Ash", BLADE.but(reach=3))], [sheet("Bo", Weapon("Club", 1, 1, hands=2), speed=1)]),
    )
    other.set_seat("Bo", hidden=True)
    s.rule(c.Damage(2, 20, 3), c.SetEffect(2, "Raging", 3, -2), c.Adjust(2, second_weapon="used"))
    other.rule(c.Damage(2, 0, 1), c.SetEffect(2, "Raging"))
    assert visible(7, s.fight).encounter == visible(7, other.fight).encounter


def test_a_stand_in_has_the_name_of_its_weapon_and_nothing_to_count():
    bo = visible(7, with_an_ogre().fight).encounter[2]
    assert (bo.sheet.name, bo.sheet.weapons, bo.sheet.armor, bo.unused) == ("Bo", (Weapon("Club", 0, 0),), (), 0)


def test_a_stand_in_is_real_in_name_place_posture_and_conditions():
    s = with_an_ogre()
    plain = {
        "id": 2, "name": "Bo", "side": FOES, "surprised": True, "on_ground": True, "covering": 3,
        "hold": Hold(1, "neutral"), "evading": "declared", "cautious": True, "aiming": True, "drawn": "Bow",
        "square": (3, 0),
    }  # fmt: skip
    bo = s["Bo"].but(**plain, effects=(Effect("Raging", 3, -2, 4, 1),), came_from=((0, 0), (1, 0), (2, 0)))
    s.set(encounter=s.e.but(fighters={**s.e.fighters, 2: bo}))
    seen = visible(7, s.fight).encounter[2]
    assert {field: getattr(seen, field) for field in plain} == plain
    assert (seen.effects, seen.came_from) == ((Effect("Raging", 0, 0, 4, 1),), ((0, 0),))


@pytest.mark.parametrize(
    ("damage", "stun", "word"), [(0, 0, "unhurt"), (0, 1, "hurt"), (29, 0, "hurt"), (20, 10, "down")]
)
def test_a_hidden_fighters_health_is_one_word(damage, stun, word):
    s = with_an_ogre()
    s.rule(c.Damage(2, 1, stun), c.SetDamage(2, damage))
    assert state_word(visible(7, s.fight).encounter[2]) == state_word(s["Bo"]) == word


def test_no_outreaching_attack_is_offered_on_a_hidden_fighter():
    fight = with_an_ogre().fight
    for gm in (True, False):
        e = visible(7, fight, gm=gm).encounter
        assert ("outreaching" in [option.attempt.action_type.key for option in attacks(e, e[1], e[2])]) == gm


def test_a_hidden_fighter_stays_hidden_after_leaving_and_so_does_what_it_dropped():
    s = with_an_ogre()
    s.rule(c.Leave(1), c.Leave(2))
    s.set(encounter=s.e.but(dropped=(Dropped(KNIFE, 1), Dropped(KNIFE, 2, (1, 1)))))
    e = visible(7, s.fight).encounter
    assert (e.absent[1], e.absent[2].sheet.armor) == (s.e.absent[1], ())
    assert e.dropped == (Dropped(KNIFE, 1), Dropped(Weapon("Knife", 0, 0, slot="second"), 2, (1, 1)))


def test_the_open_exchange_is_masked_too():
    s = with_an_ogre()
    s.done("Ash")
    s.act("Bo", "quick", "Ash", weapon="Knife", modifier=2)
    assert visible(7, s.fight).fight.open_exchange == (
        Stage("opened"),
        Declared(2, "act", "quick", "quick", None, 1, "Knife", modifier=None),
    )


def test_why_a_hidden_fighter_lost_an_action_is_not_told():
    assert masked(Lost(2, "powerful", "A powerful action costs 2 actions and Bo has 1", True)) == Lost(
        2, "powerful", None, True
    )


@pytest.mark.parametrize(
    ("entry", "shown"),
    [
        (Wounded(2, 3, 1, 1, 4, 1, "blunt", "Hide", 1), Wounded(2, None, None, 1, None, None, None, None, None)),
        (Wounded(1, 4, 5, 2, 9, 2, "blunt", "Coat", 2), Wounded(1, 4, 5, 2, None, None, None, "Coat", None)),
        (Healed(2, 3, 1), Healed(2, None, None)),
        (TurnEnded(2, "spent", 1, False), TurnEnded(2, "done", None, None)),
        (TurnEnded(2, "skipped"), TurnEnded(2, "skipped", None, None)),
        (Changed("actions-set", 2, number=3), Changed("actions-set", 2)),
    ],
)
def test_a_hidden_fighters_numbers_are_taken_out_of_what_happened(entry, shown):
    assert masked(entry) == shown


@pytest.mark.parametrize(
    "entry",
    [
        Wounded(1, 4, 5, 3, 9, 2, "blunt", "Coat", 2),
        Healed(1, 3, 1),
        Declared(1, "act", "quick", "quick", 0, 2, "Knife", True, Allowance(2, 0, 0, 1), modifier=1),
        TurnEnded(1, "spent", 1),
        Lost(1, "quick", "it was stopped"),
        Changed("actions-set", 1, number=3),
        Rolled(1, "throw", 3, Score(4, (("power", 4),)), Score(2, (("power", 8),)), False),
        Note("revealed", 2),
    ],
)
def test_what_happened_to_anyone_else_is_told_in_full(entry):
    assert masked(entry) == entry


def test_a_hidden_fighters_die_is_shown_but_not_what_it_adds_nor_that_power_was_added():
    ash, bo = Score(4, (("grappling", 3), ("power", 4))), Score(2, (("grappling", 1), ("power", 8)))
    ash_shown, bo_shown = Score(4, (("grappling", 3),)), Score(2, None)
    assert masked(Rolled(1, "throw", 2, ash, bo, False)) == Rolled(1, "throw", 2, ash_shown, bo_shown, False)
    assert masked(Rolled(2, "throw", 1, bo, ash, True)) == Rolled(2, "throw", 1, bo_shown, ash_shown, True)


def test_an_exchange_closes_without_a_hidden_fighters_counters():
    ash, bo = (Tally.of(fighter) for fighter in with_an_ogre().e)
    assert masked(Closed((ash, bo))) == Closed((ash,))


def test_an_undo_tells_what_is_plain_to_see_and_says_once_and_last_that_hidden_numbers_changed():
    plain = (Difference("on-ground", 2, 1, 0), Difference("damage", 1, 2, 0), Difference("turn", None, (1, 2), (1, 1)))
    hidden = (Difference("damage", 2, 9, 0), Difference("weapons", 2, (), ("Club (main)",)))
    action = Declared(2, "act", "quick", "quick", 1)
    assert masked(Rewound("undo", 5, (action,), differences=(*hidden, *plain))) == Rewound(
        "undo", 5, (action.but(paid=None, modifier=None),), differences=(*plain, Difference("numbers", 2))
    )


def test_a_view_knows_names_and_labels_even_of_those_who_left():
    s = with_an_ogre()
    s.to("Bo", c.Leave)
    view = visible(7, s.fight)
    assert [view.name(id) for id in (1, 2, 9, None)] == ["Ash", "Bo", "someone", "someone"]
    assert [view.label(id) for id in (1, 2)] == ["As", "Bo"]


def test_sides_are_listed_in_the_order_of_their_colours():
    s = Sitting([], [], start=False)
    for name, side in (("Rat", "Animals"), ("Bo", FOES), ("Ash", PARTY), ("Cy", FOES)):
        s.join(name, side)
    assert visible(7, s.fight.but(colours={})).sides == [PARTY, FOES, "Animals"]


def test_of_a_hidden_fighter_an_undo_spells_out_no_number_weapon_or_plan():
    of_a_fighter = get_args(Aspect)[: get_args(Aspect).index("numbers")]
    shown = masked(Rewound("undo", 5, differences=tuple(Difference(aspect, 2) for aspect in of_a_fighter)))
    assert set(of_a_fighter) - {difference.aspect for difference in shown.differences} == {
        "damage", "stun", "unused", "second-weapon", "outreaching", "plans", "effect-terms", "weapons", "sheet",
        "circumstances",
    }  # fmt: skip


def test_a_hidden_fighters_modifiers_and_the_rest_of_its_plan_are_not_in_the_view():
    s = Sitting(["Ash"], ["Cy", "Bo"])
    s.set_seat("Bo", hidden=True)
    for _ in range(2):
        s.to("Bo", c.PlanAction, s.ids["Cy"], Action("quick", modifier=2))
    s.done("Ash")
    s.act("Cy", "quick", "Ash", modifier=1)
    s.to("Bo", c.SetCircumstances, -1)
    for gm, numbers, actions_left in ((True, [(1, 1), (2, -1)], 1), (False, [(1, 1), (0, 0)], 0)):
        seen = visible(7, s.fight, gm=gm).encounter
        assert [(x.action.modifier, x.circumstances) for x in seen.exchange.declared] == numbers
        assert len(seen.formation[s.ids["Bo"]]) == actions_left
