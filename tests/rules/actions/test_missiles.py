import pytest

from rules import Weapon
from rules import commands as c
from rules.events import Did, Wounded
from tests.rules.game import BLADE, BOW, GUN, HIT, MISS, PISTOL, Game, armed, lane, refused, sheet

AXE = Weapon("Axe", 4, 5, "thrown", "sharp", range=10)


def test_the_map_measures_a_missiles_range():
    g = lane(".", Weapon("Gun", 3, 3, "gun", range=50, shots=1))
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.bonuses == (1, 3)


@pytest.mark.parametrize(("distance", "bonus"), [(None, 4), (4.9, 4), (5, 3), (50, -6)])
def test_a_missile_has_full_power_against_agility_and_loses_one_for_each_tenth_of_its_range(distance, bonus):
    g = armed(GUN)
    g.alone("Ash", "quick", "Bo", HIT, distance=distance)
    assert (g.bonuses, g.wounds("Bo")) == ((bonus, 2), (5, 0))


def test_aiming_adds_two_to_the_next_shot_only():
    g = armed(GUN)
    g.alone("Ash", "aim")
    g.alone("Ash", "quick", "Bo", MISS)
    first = g.bonuses[0]
    g.alone("Ash", "quick", "Bo", MISS)
    assert (first, g.bonuses[0]) == (6, 4)


def test_an_aim_is_lost_on_being_hit_and_cannot_be_taken_in_a_hold():
    g = armed(GUN)
    g.alone("Ash", "aim")
    g.act("Ash", "move")
    g.act("Bo", "hold", "Ash", HIT)
    assert not g["Ash"].aiming
    assert "in a hold" in g.refusal("Ash", "aim")


def test_a_thrown_weapon_leaves_the_hand_until_it_is_picked_up():
    g = armed(AXE)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g["Ash"].sheet.weapons, g.wounds("Bo")) == ((), (5, 0))
    g.alone("Ash", "pick-up")
    assert (g["Ash"].sheet.weapons, g.e.dropped, g["Ash"].used) == ((AXE,), (), 2)


def test_a_powerful_throw_doubles_the_range():
    g = armed(AXE)
    assert "twice as far" in g.refusal("Ash", "quick", "Bo", distance=11)
    g.alone("Ash", "powerful", "Bo", MISS, distance=11)
    assert (g.bonuses[0], g["Ash"].used) == (-1, 2)


def test_a_heave_throws_a_melee_weapon_at_minus_three_as_far_as_ones_power():
    g = armed(Weapon("Maul", 4, 6, sharpness="sharp"), power=10)
    assert "carries 10 m" in g.refusal("Ash", "heave", "Bo", distance=11)
    g.alone("Ash", "heave", "Bo", HIT, distance=2)
    assert (g.bonuses[0], g.wounds("Bo"), g["Ash"].sheet.weapons, g["Ash"].used) == (-1, (6, 0), (), 2)


def test_a_natural_weapon_cannot_be_heaved():
    assert "natural" in armed(Weapon("Claw", 4, 6, hands=0)).refusal("Ash", "heave", "Bo")


def test_a_bow_is_drawn_and_then_loosed_and_stays_drawn_only_through_aiming():
    g = armed(BOW)
    assert "not drawn" in g.refusal("Ash", "quick", "Bo")
    for word in ("draw-bow", "move"):
        g.alone("Ash", word)
    assert "not drawn" in g.refusal("Ash", "quick", "Bo")
    for word in ("draw-bow", "aim"):
        g.alone("Ash", word)
    g.alone("Ash", "quick", "Bo", HIT)
    assert (g.wounds("Bo"), g["Ash"].used, g["Ash"].drawn) == ((5, 0), 5, None)


def test_drawing_and_shooting_at_once_is_powerful():
    g = armed(BOW)
    g.alone("Ash", "powerful", "Bo", HIT)
    assert (g.wounds("Bo"), g["Ash"].used) == ((5, 0), 2)


def test_a_gun_starts_loaded_and_is_loaded_by_the_shot_or_all_at_once():
    g, seen = armed(GUN), []
    g.alone("Ash", "quick", "Bo", MISS)
    g.alone("Ash", "unload")
    assert "is empty" in g.refusal("Ash", "quick", "Bo")
    for word in ("load", "unload", "reload"):
        g.alone("Ash", word)
        seen.append((g["Ash"].sheet.main.loaded, g["Ash"].used))
    assert seen == [(1, 3), (0, 4), (2, 6)]


@pytest.mark.parametrize(("row", "wounds"), [("~.", (2, 1)), (".~", (2, 1)), ("..", (2, 3))])
def test_a_missile_does_half_its_stun_if_either_fighter_is_in_water(row, wounds):
    g = lane(row, GUN.but(sharpness="blunt"), bo="B1")
    g.alone("Ash", "quick", "Bo", HIT)
    assert g.wounds("Bo") == wounds


@pytest.mark.parametrize("weapon", [BOW, Weapon("Spit", 3, 2, "thrown", range=5, hands=0)], ids=["bow", "spit"])
def test_a_bow_or_a_natural_missile_stays_with_its_owner(weapon):
    g = armed(weapon)
    g.alone("Ash", "powerful", "Bo", MISS)
    assert (g["Ash"].sheet.weapons, g.e.dropped) == ((weapon,), ())


def test_a_thrown_weapon_is_told_as_dropped_by_its_thrower():
    g = armed(AXE)
    g.alone("Ash", "quick", "Bo", HIT, distance=0)
    assert g.told("dropped-weapon", "Ash", text="Axe") and g.all_of(Wounded)[0].by == g.ids["Ash"]


def test_someone_with_no_power_heaves_only_at_arms_length():
    g = armed(BLADE, power=0)
    g.alone("Ash", "heave", "Bo", MISS)
    assert g.bonuses == (0, 2)


@pytest.mark.parametrize(
    ("weapon", "unused", "distance", "way_out"),
    [(AXE, 2, 20, "throw-harder"), (AXE, 2, 21, None), (AXE, 1, 20, None), (GUN, 2, 51, None)],
)
def test_a_powerful_throw_is_advised_only_if_it_would_carry_and_can_be_paid(weapon, unused, distance, way_out):
    g = armed(weapon)
    g.to("Ash", c.Adjust, unused=unused)
    with refused("out-of-range", way_out, weapon=weapon.name, range=weapon.range, distance=distance):
        g.act("Ash", "quick", "Bo", distance=distance)


@pytest.mark.parametrize(
    ("speed", "unused", "slot", "way_out"),
    [(3, 2, "main", "draw-and-shoot"), (3, 1, "main", None), (1, 1, "main", "draw-and-shoot"), (1, 1, "second", None)],
)
def test_drawing_and_shooting_at_once_is_advised_only_if_it_can_be_paid(speed, unused, slot, way_out):
    g = Game([sheet("Ash", BOW.but(slot=slot), BLADE.but(hands=0, slot="stowed"), speed=speed)], ["Bo"])
    g.to("Ash", c.Adjust, unused=unused)
    with refused("bow-not-drawn", way_out, weapon="Bow"):
        g.act("Ash", "quick", "Bo", weapon="Bow")


@pytest.mark.parametrize(
    ("word", "weapon", "code"), [("aim", None, "already-aiming"), ("draw-bow", "Bow", "bow-drawn")]
)
def test_aiming_or_drawing_is_done_only_once(word, weapon, code):
    g = armed(BOW)
    g.alone("Ash", word)
    assert Did(1, word, weapon) in g.events
    with refused(code):
        g.act("Ash", word)


def test_a_full_gun_takes_no_more():
    with refused("gun-full", weapon="Gun"):
        armed(GUN).act("Ash", "load")


@pytest.mark.parametrize(("word", "fired", "loaded"), [("load", (0, 2), [2, 1]), ("unload", (2, 0), [0, 1])])
def test_with_two_guns_the_one_that_it_can_be_done_to_is_meant(word, fired, loaded):
    g = Game([sheet("Ash", GUN.but(fired=fired[0]), PISTOL.but(fired=fired[1]))], ["Bo"])
    g.alone("Ash", word)
    assert [gun.loaded for gun in g["Ash"].sheet.weapons] == loaded and Did(1, word, "Pistol") in g.events
