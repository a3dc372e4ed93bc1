import pytest

from rules import Armor, Manoeuvre, other_actions
from rules import commands as c
from rules.events import Rolled
from tests.rules.game import BOW, FIELD, GUN, HIT, MISS, Game, refused, sheet

SWEEP = Manoeuvre("Sweep", 3, 2, sharpness="sharp", targets=3)


def raid(ash="Ash", cy="Cy", **more):
    """Ash, with Pip at hand, is about to attack Bo. Cy and Di can step in."""
    return Game([ash, "Pip"], ["Bo", cy, "Di"], **more)


def two_attackers():
    g = raid(start=False)
    g.plan("Pip", "Ash", "quick")
    g.start()
    g.act("Ash", "quick", "Bo")
    return g


def struck(g):
    return [g.e[event.target].name for event in g.all_of(Rolled) if event.deed]


def offered(g, name):
    return [x.attempt.target.name for x in other_actions(g.e, g[name]) if x.attempt.action.word == "step-in"]


@pytest.mark.parametrize("in_order", [False, True])
def test_the_blow_is_rolled_against_the_one_who_steps_in_with_its_own_defence_and_armor(in_order):
    g = raid(cy=sheet("Cy", agility=5, armor=(Armor("Mail", 6, 1),)))
    g.e = g.e.but(in_order=in_order)
    g.act("Ash", "powerful", "Bo")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert g.told("takes-the-blow", "Cy", "Bo") and g.bonuses == (3, 5)
    assert (g.wounds("Bo"), g.wounds("Cy"), g["Cy"].used) == ((0, 0), (3, 0), 1)


def test_one_who_steps_in_takes_only_the_first_attack_even_if_it_misses():
    g = two_attackers()
    g.act("Cy", "step-in", "Bo")
    g.close(MISS + MISS)
    assert struck(g) == ["Cy", "Bo"]


def test_two_step_in_against_two_in_turn_order():
    g = two_attackers()
    g.act("Di", "step-in")
    g.act("Cy", "step-in")
    g.close(MISS + MISS)
    assert struck(g) == ["Cy", "Di"]


def test_stepping_in_lasts_for_one_exchange():
    g = raid()
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "step-in")
    g.act("Di", "step-in")
    g.close(MISS)
    g.alone("Ash", "quick", "Bo", MISS)
    assert struck(g) == ["Bo"]


@pytest.mark.parametrize(
    ("in_order", "dice", "targets"), [(False, HIT + MISS, ["Cy", "Bo"]), (True, MISS + HIT, ["Cy", "Cy"])]
)
def test_if_cover_drops_the_guard_first_the_attack_goes_on_to_the_ally(in_order, dice, targets):
    g = raid(cy=sheet("Cy", health=2))
    g.e = g.e.but(in_order=in_order)
    g.to("Pip", c.Cover, 1)
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "step-in")
    g.close()
    g.act("Pip", "quick", "Cy", dice)
    assert struck(g) == targets


def test_an_improvised_deed_can_stop_the_guard():
    g = raid()
    g.to("Pip", c.Cover, 1)
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "step-in")
    g.close()
    g.act("Pip", "improvise", description="Throws a cloak")
    with refused("stakes-impossible"):
        g.to("Pip", c.SetStakes, "-2")
    g.to("Pip", c.SetStakes, "stop", dice=MISS)
    assert struck(g) == ["Bo"]


@pytest.mark.parametrize("fate", [c.Leave(4), c.Damage(4, 12), c.Adjust(4, out="surrendered")])
def test_a_guard_who_is_gone_down_or_out_takes_nothing(fate):
    g = raid()
    g.act("Ash", "quick", "Bo")
    g.act("Cy", "step-in")
    g.do(fate)
    g.close(MISS)
    assert struck(g) == ["Bo"]


@pytest.mark.parametrize("weapon", [BOW, GUN])
def test_a_missile_is_taken_too(weapon):
    g = raid(sheet("Ash", weapon))
    g.act("Ash", "powerful" if weapon is BOW else "quick", "Bo")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert (g.wounds("Bo"), g.wounds("Cy")) == ((0, 0), (5, 0))


def test_a_grapple_catches_the_guard():
    g = raid()
    g.act("Ash", "hold", "Bo")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert g["Ash"].hold.partner == g.ids["Cy"] and g["Bo"].hold is None


@pytest.mark.parametrize(("one", "other"), [("Cy", "Pip"), ("Ash", "Bo")])
def test_a_grapple_that_cannot_be_made_on_the_guard_goes_on_to_the_ally(one, other):
    g = raid()
    g.to(one, c.Adjust, clinch=g.ids[other])
    g.act("Ash", "hold", "Bo")
    g.act("Cy", "step-in")
    g.close(MISS)
    assert struck(g) == ["Bo"]


def test_a_grapple_that_cannot_be_made_on_the_first_guard_is_taken_by_the_second():
    g = raid()
    g.to("Cy", c.Adjust, clinch=g.ids["Pip"])
    g.act("Ash", "hold", "Bo")
    g.act("Cy", "step-in")
    g.act("Di", "step-in")
    g.close(MISS)
    assert struck(g) == ["Di"]


@pytest.mark.parametrize(("ally", "targets"), [("Bo", ["Cy", "Di"]), ("Di", ["Bo", "Cy"])])
def test_of_a_manoeuvre_with_several_targets_the_guard_takes_one_allys_share(ally, targets):
    g = raid(sheet("Ash", manoeuvres=(SWEEP,)))
    g.act("Ash", "manoeuvre", "Bo", others=(g.ids["Di"],))
    assert offered(g, "Cy") == ["Bo", "Di"]
    g.act("Cy", "step-in", ally)
    g.close(HIT + HIT)
    assert struck(g) == targets and g.wounds(ally) == (0, 0)


def test_a_guard_who_is_a_target_itself_takes_both_shares():
    g = raid(sheet("Ash", manoeuvres=(SWEEP,)))
    g.act("Ash", "manoeuvre", "Bo", others=(g.ids["Cy"],))
    g.act("Cy", "step-in")
    g.close(HIT + HIT)
    assert (g.wounds("Bo"), g.wounds("Cy")) == ((0, 0), (4, 0))


def test_cover_aimed_at_the_ally_is_not_taken():
    g = raid()
    g.to("Pip", c.Cover, 1)
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "aim")
    g.act("Cy", "step-in")
    g.close()
    with refused("nobody-to-step-in-for"):
        g.act("Pip", "step-in", "Ash")
    g.act("Pip", "quick", "Bo", MISS + MISS)
    assert struck(g) == ["Bo", "Cy"]


def test_on_a_map_the_guard_moves_beside_the_ally_and_is_struck_whatever_the_attackers_reach():
    g = raid(rows=FIELD, Ash="A3", Bo="C3", Cy="F3", Di="J1", Pip="A1")
    g.act("Ash", "quick", "Bo")
    assert offered(g, "Cy") == ["Bo"] and not offered(g, "Di")
    with refused("out-of-reach", "move-toward"):
        g.act("Di", "step-in")
    with refused("out-of-reach-from", nearest="D3"):
        g.act("Cy", "step-in", square="E3")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert (g.square("Ash"), g.square("Cy"), g.wounds("Cy")) == ("A3", "D3", (2, 0))


def test_a_grapple_from_afar_brings_the_guard_and_the_grappler_together():
    g = raid(rows=FIELD, Ash="A3", Bo="C3", Cy="D3", Di="J1", Pip="A1")
    g.act("Ash", "hold", "Bo")
    g.act("Cy", "step-in")
    g.close(HIT)
    assert g["Cy"].hold and g.e.grid.side_by_side(g["Ash"].square, g["Cy"].square)


@pytest.mark.parametrize(
    ("word", "target", "more"),
    [("aim", None, {}), ("quick", "Cy", {}), ("quick", "Pip", {}), ("improvise", "Bo", {"description": "A taunt"})],
)
def test_there_is_no_stepping_in_unless_an_ally_is_attacked(word, target, more):
    g = raid()
    g.act("Ash", word, target, **more)
    assert not offered(g, "Cy")
    with refused("nobody-to-step-in-for", fighter="Cy"):
        g.act("Cy", "step-in", "Bo")


@pytest.mark.parametrize("name", ["Ash", "Cy", "Di"])
def test_the_ally_must_be_the_one_under_attack(name):
    g = raid()
    g.act("Ash", "quick", "Bo")
    with refused("not-attacked", target=name, allowed="Bo"):
        g.act("Cy", "step-in", name)


def test_stepping_in_is_only_for_interfering():
    g = raid()
    with refused("nobody-to-step-in-for"):
        g.act("Ash", "step-in", "Pip")
    with refused("cannot-be-planned", action="step in"):
        g.plan("Pip", "Ash", "step-in")
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "quick", "Ash")
    with refused("not-the-opposition"):
        g.act("Pip", "step-in", "Ash")
