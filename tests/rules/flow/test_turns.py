from itertools import product

import pytest

from rules import Refusal, Weapon, may_answer
from rules import commands as c
from rules.events import Called, Started, TurnBegan, TurnEnded
from rules.model.state import Effect
from tests.rules.game import FOUR, MISS, Game, refused, rest_of_round, sheet


def order(g):
    return [fighter.name for fighter in g.e]


@pytest.mark.parametrize(("begun", "moved", "position"), list(product(range(4), FOUR, range(1, 5))))
def test_everyone_has_one_turn_in_the_round_whoever_is_moved_wherever(begun, moved, position):
    g = Game(FOUR[:2], FOUR[2:])
    g.done(*FOUR[:begun])
    g.to(moved, c.Reorder, position)
    assert g.turn == FOUR[begun] and sorted(rest_of_round(g)) == sorted(FOUR[begun:])
    assert rest_of_round(g) == [fighter.name for fighter in g.e] and g.e.order[position - 1] == g.ids[moved]


def test_an_effect_lasts_until_the_same_turn_comes_round_though_the_order_has_changed():
    g = Game(FOUR[:2], FOUR[2:])
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Dazed", rounds=1)
    g.done("Pip", "Bo", "Cy")
    g.to("Ash", c.Reorder, 4)
    g.to("Pip", c.Reorder, 2)
    g.done("Ash")
    assert g.turn == "Bo" and g["Bo"].effects
    g.done("Bo")
    assert g.turn == "Pip" and not g["Bo"].effects


def test_longest_reach_goes_first_and_ties_roll_then_go_by_joining():
    bow, stowed = Weapon("Bow", 3, 3, "bow", reach=9, range=50), Weapon("Pike", 3, 3, reach=9, slot="stowed")
    g = Game(["Ash", sheet("Bo", bow, stowed), "Cy"], [sheet("Di", Weapon("Spear", 3, 3, reach=2))], start=False)
    g.do(c.Start(), [2, 5, 2])
    assert order(g) == ["Di", "Bo", "Ash", "Cy"]


def test_copies_added_together_share_one_die():
    g = Game(["Ash"], [], start=False)
    for name in ("Wolf 1", "Wolf 2"):
        g.join(sheet(name), "Foes", batch=7)
    g.do(c.Start(), [3, 4])
    assert order(g) == ["Wolf 1", "Wolf 2", "Ash"]


def test_the_surprised_go_last_and_cannot_react_until_their_first_turn():
    g = Game([], [], start=False)
    g.join(sheet("Bo", Weapon("Pike", 3, 3, reach=3)), "Foes", surprised=True)
    g.join(sheet("Ash"), "Party")
    g.do(c.Start())
    g.act("Ash", "quick", "Bo", MISS)
    g.done("Ash", "Bo")
    g.act("Ash", "quick", "Bo")
    assert [fighter.name for fighter in may_answer(g.e)] == ["Bo"]


def test_a_turn_ends_by_itself_when_its_holder_is_spent():
    g = Game([sheet("Ash", speed=2)], ["Bo"])
    g.alone("Ash", "powerful", "Bo", MISS)
    assert (g.turn, g.pools("Ash")) == ("Bo", (2, 0, 0))


def test_a_round_in_which_nobody_acts_is_a_stand_off():
    g = Game(["Ash"], ["Bo"])
    g.alone("Ash", "quick", "Bo", MISS)
    g.done("Ash", "Bo")
    assert Called("stand-off") not in g.events
    g.done("Ash", "Bo")
    assert Called("stand-off") in g.events


@pytest.mark.parametrize("holder_leaves", [False, True])
def test_an_effect_ends_when_its_turn_comes_round_for_the_nth_time(holder_leaves):
    g = Game(["Ash", "Pip"], ["Bo"])
    g.done("Ash")
    g.to("Bo", c.SetEffect, "Blinded", rounds=2)
    if holder_leaves:
        g.to("Pip", c.Leave)
    lasted = []
    while g["Bo"].effects:
        lasted.append((g.e.round, g.turn))
        g.done(g.turn)
    assert (lasted[-1], g.e.round) == ((3, "Ash"), 3)


def test_only_the_holder_acts_or_ends_the_turn():
    g = Game(["Ash"], ["Bo"])
    assert "Ash's turn" in g.refusal("Bo", "quick", "Ash")
    with pytest.raises(Refusal, match="Ash's turn"):
        g.done("Bo")


def test_the_start_tells_the_order_and_the_dice_that_broke_ties():
    g = Game(["Ash", "Pip"], [sheet("Bo", reach=2)], start=False)
    g.do(c.Start(), [2, 5])
    assert g.events == (Started((3, 2, 1), ((2, 5), (1, 2))), TurnBegan(3, 1))
    assert (g.e.phase, g.e.turns) == ("turn", 1)
    with refused("already-started"):
        g.do(c.Start())


@pytest.mark.parametrize(
    ("command", "code"), [(c.Start(), "too-few-fighters"), (c.EndTurn(1), "not-started"), (c.SkipTurn(), "not-started")]
)
def test_one_fighter_alone_has_no_turns(command, code):
    with refused(code):
        Game(["Ash"], [], start=False).do(command)


def test_no_turn_ends_while_its_window_is_open():
    g = Game(["Ash", "Pip"], ["Bo"])
    g.act("Ash", "move")
    with refused("turn-has-open-exchange"):
        g.done("Ash")
    with refused("exchange-open"):
        g.do(c.SkipTurn())
    with refused("not-your-turn", "pass-instead", holder="Ash", fighter="Bo"):
        g.done("Bo")
    with refused("not-your-turn"):
        g.done("Pip")


@pytest.mark.parametrize(
    ("command", "why"),
    [
        (c.EndTurn(1), "done"),
        (c.SkipTurn(), "skipped"),
        (c.Adjust(1, unused=0), "spent"),
        (c.Damage(1, 12), "incapacitated"),
    ],
)
def test_the_end_of_a_turn_tells_why_it_ended(command, why):
    g = Game(["Ash", "Pip"], ["Bo"])
    g.do(command)
    assert g.events[-2:] == (TurnEnded(1, why), TurnBegan(2, 1)) and g.e.turns == 2


def test_at_half_speed_stun_and_counters_come_back_on_every_second_turn():
    g, ends = Game([sheet("Ash", speed=1, slow=2)], ["Bo"]), []
    g.to("Ash", c.Damage, 0, 3)
    for _ in range(3):
        g.done("Ash")
        ends += [(end.recovered, end.refilled, g["Ash"].stun) for end in g.all_of(TurnEnded)]
        g.done("Bo")
    assert ends == [(0, False, 3), (1, True, 2), (0, False, 2)]


def test_with_nobody_awake_a_turn_can_still_be_ended_by_hand():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 12)
    g.to("Ash", c.Damage, 0, 12)
    g.done("Ash")
    assert g.events[0] == TurnEnded(1, "incapacitated", recovered=1) and g["Ash"].awake


def test_halting_drops_what_is_left_of_the_plans_and_says_so():
    g = Game(["Ash", "Pip"], ["Bo"], start=False)
    g.plan("Pip", "Ash", "quick", "Bo")
    g.start()
    g.to("Ash", c.EndTurn, halt=True)
    assert g.told("plans-halted", "Ash") and (g.turn, g.e.exchanges) == ("Pip", 0)


def test_a_round_of_skipped_turns_is_a_stand_off_but_one_in_which_nobody_could_act_is_not():
    g = Game([sheet("Ash", speed=1, slow=4)], [sheet("Bo", speed=1, slow=4)])
    rest_of_round(g)
    assert Called("stand-off") in g.events
    for name in ("Bo", "Ash"):
        g.to(name, c.Adjust, unused=0)
    assert g.e.round == 5 and Called("stand-off") not in g.events


def test_an_effect_set_before_the_start_ends_as_a_round_begins_and_takes_no_other_with_it():
    g = Game(["Ash"], ["Bo"], start=False)
    g.to("Bo", c.SetEffect, "Dazed", rounds=1)
    g.to("Bo", c.SetEffect, "Cursed")
    g.start()
    g.done("Ash", "Bo")
    assert g["Bo"].effects == (Effect("Cursed"),) and g.told("effect-ended", "Bo", text="Dazed")


def test_with_no_plan_left_to_halt_an_open_window_still_holds_the_turn():
    g = Game(["Ash"], ["Bo"])
    g.act("Ash", "move")
    with refused("turn-has-open-exchange"):
        g.to("Ash", c.EndTurn, halt=True)


def test_a_decided_fight_has_no_stand_off():
    g = Game(["Ash"], ["Bo"])
    g.to("Bo", c.Damage, 12)
    g.done("Ash")
    assert g.e.round == 2 and not g.all_of(Called)


@pytest.mark.parametrize(("may_surrender", "damage", "turn"), [((2,), 6, "Bo"), ((2,), 5, "Ash"), ((), 6, "Ash")])
def test_a_turn_with_no_actions_waits_only_for_one_who_is_beaten_and_may_surrender(may_surrender, damage, turn):
    g = Game(["Ash"], ["Bo"])
    g.e = g.e.but(may_surrender=may_surrender)
    g.to("Bo", c.Damage, damage)
    g.to("Bo", c.Adjust, unused=0)
    g.done("Ash")
    assert g.turn == turn
    g.done(turn)
    assert g.turn != turn
