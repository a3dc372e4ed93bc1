from rules import Manoeuvre
from rules import commands as c
from rules.events import Rolled, Ticked
from rules.model.state import MAX_EFFECTS
from tests.rules.game import HIT, MISS, Game, refused, sheet


def duel():
    return Game(["Ash"], ["Bo"])


def test_it_hurts_at_the_end_of_each_of_its_bearers_turns_for_as_many_rounds():
    g = duel()
    g.to("Bo", c.SetEffect, "Poison", rounds=2, damage=3)
    g.done("Ash")
    assert g.wounds("Bo") == (0, 0)
    g.done("Bo", "Ash", "Bo", "Ash", "Bo")
    assert (g.wounds("Bo"), g.pools("Bo"), g["Bo"].effects) == ((6, 0), (2, 0, 1), ())


def test_its_stun_comes_after_the_point_that_wears_off():
    g = duel()
    g.to("Ash", c.SetEffect, "Smoke", stun=1)
    g.done("Ash")
    assert g.wounds("Ash") == (0, 1)
    g.done("Bo", "Ash")
    assert g.wounds("Ash") == (0, 1)


def test_healing_goes_to_damage_first_and_wakes_the_fallen():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.to("Bo", c.Damage, 2, 13)
    g.to("Bo", c.SetEffect, "Troll blood", heal=3)
    g.done("Ash")
    assert g.wounds("Bo") == (0, 11) and g.told("woke", "Bo")
    assert g.all_of(Ticked) == [Ticked(g.ids["Bo"], "Troll blood", 2, 1, heals=True)]


def test_it_can_decide_the_fight_and_play_then_stops():
    g = duel()
    for name in ("Ash", "Bo"):
        g.to(name, c.SetEffect, "Acid", damage=20)
    g.done("Ash", "Bo")
    assert g.e.decided and not g.e.sides_in_fight


def test_no_event_names_a_secret_one():
    g, told = duel(), []
    g.to("Ash", c.SetEffect, "Curse", -1, rounds=1, damage=1, secret=True)
    told += g.events
    g.alone("Ash", "quick", "Bo", MISS)
    assert ("circumstances", -1) in g.all_of(Rolled)[0].attack.modifiers
    for name in ("Ash", "Bo"):
        g.done(name)
        told += g.events
    assert "Curse" not in repr(told) and (g.wounds("Ash"), g["Ash"].effects) == ((1, 0), ())


def test_a_hit_makes_room_for_its_effect_where_a_gm_is_refused():
    g = Game([sheet("Ash", manoeuvres=(Manoeuvre("Hex", 3, 0, attack=-1),))], ["Bo"])
    for n in range(MAX_EFFECTS):
        g.to("Bo", c.SetEffect, f"Mark {n}")
    with refused("too-many-effects"):
        g.to("Bo", c.SetEffect, "One more")
    g.alone("Ash", "manoeuvre", "Bo", HIT)
    assert [x.name for x in g["Bo"].effects][::9] == ["Mark 1", "Hex"] and g.told("effect-ended", "Bo", text="Mark 0")


def test_one_that_lands_as_the_turns_holder_leaves_is_timed_by_the_next_turn():
    g = Game(
        ["Ash", "Pip"], [sheet("Bo", manoeuvres=(Manoeuvre("Hex", 3, 0, attack=-1, rounds=1),)), "Cy"], start=False
    )
    g.plan("Pip", "Ash", "evade")
    g.start()
    g.act("Ash", "quick", "Bo")
    g.act("Bo", "manoeuvre", "Pip")
    g.to("Ash", c.Leave, dice=HIT)
    assert g["Pip"].effects[0].ends_at == g.ids["Pip"]
