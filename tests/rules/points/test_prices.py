import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest

from benchmarks.prices.best import STRONGEST
from benchmarks.prices.builds import EMPTY, STYLES, sheet_of
from bot.files import ready_sheets
from rules import Armor, Manoeuvre, Sheet, Skill, Weapon
from rules.model.sheet import BOUNDS, check_sheet
from rules.points import prices
from rules.points.prices import points, price_list

DOC = (Path(__file__).parents[3] / "docs" / "points.md").read_text(encoding="utf-8")
SWORD = Weapon("Sword", 5, 4, sharpness="sharp")
EDGES = "padded", "blunt", "sharp"
COSTS = "full-turn", "powerful", "quick"
MOVEMENT = "stride", "swimming", "flying", "swim_skill"
SHEET_NUMBERS = "health", "speed", "power", "agility", "grappling", "reach", "regeneration", *MOVEMENT
WEAPON_NUMBERS = "combat", "power", "reach", "range", "shots"
MANOEUVRE_NUMBERS = "combat", "power", "reach", "targets", "damage", "stun", "heal"


def ladder(field):
    """Every small value of a field, and its largest."""
    low, high = BOUNDS[field]
    return [*range(low, min(high, 16)), high]


def numbers(chance, *fields):
    return {field: chance.choice(ladder(field)) for field in fields}


def any_weapon(chance, name):
    kind, edge = chance.choice(("melee", "thrown", "bow", "gun")), chance.choice(EDGES)
    return Weapon(name, kind=kind, sharpness=edge, slot="stowed", **numbers(chance, "hands", *WEAPON_NUMBERS))


def any_armor(chance):
    return Armor("Piece", **numbers(chance, "cover", "absorption"))


def any_sheet(chance):
    weapons = tuple(any_weapon(chance, f"Weapon {n}") for n in range(chance.randint(1, 3)))
    armor = tuple(any_armor(chance) for _ in range(chance.randint(1, 3)))
    sheet = Sheet("Ash", weapons=weapons, armor=armor, **numbers(chance, *SHEET_NUMBERS))
    return replace(sheet, grappling=None) if chance.random() < 0.5 else sheet


def some_sheets():
    chance = Random(1)
    return [any_sheet(chance) for _ in range(40)]


def with_first(sheet, gear, **changes):
    first, *rest = getattr(sheet, gear)
    return replace(sheet, **{gear: (replace(first, **changes), *rest)})


def assert_no_line_falls(sheets):
    for before, after in pairwise(map(price_list, sheets)):
        assert all(type(price) is int and 0 <= price <= after[line] for line, price in before.items()), (before, after)


def armed(*weapons, **changes):
    return Sheet("Ash", weapons=weapons, **changes)


@pytest.mark.parametrize("field", SHEET_NUMBERS)
def test_a_higher_number_never_costs_less(field):
    for sheet in some_sheets():
        assert_no_line_falls(replace(sheet, **{field: value}) for value in ladder(field))


def test_being_less_slow_costs_more():
    assert [price_list(Sheet("Ash", slow=slow))["speed"] for slow in (4, 3, 2, 1)] == [0, 1, 2, 3]


@pytest.mark.parametrize(
    ("gear", "field", "values"),
    [
        *(("weapons", field, ladder(field)) for field in WEAPON_NUMBERS),
        ("weapons", "sharpness", EDGES),
        ("weapons", "hands", (2, 1, 0)),
        ("armor", "cover", ladder("cover")),
        ("armor", "absorption", ladder("absorption")),
    ],
)
def test_better_gear_never_costs_less(gear, field, values):
    for sheet in some_sheets():
        assert_no_line_falls(with_first(sheet, gear, **{field: value}) for value in values)


def test_more_gear_never_costs_less():
    chance = Random(2)
    for sheet in some_sheets():
        weapons, armor = (*sheet.weapons, any_weapon(chance, "New")), (*sheet.armor, any_armor(chance))
        assert_no_line_falls(replace(sheet, weapons=weapons[:n], armor=armor[:n]) for n in range(5))


@pytest.mark.parametrize(
    ("field", "values"),
    [
        *((field, ladder(field)) for field in MANOEUVRE_NUMBERS),
        *((field, [*ladder(field)[1:], 0]) for field in ("uses", "rounds")),
        *((field, range(0, end, end // 21)) for field in ("attack", "defence") for end in (21, -21)),
        ("cost", COSTS),
        ("sharpness", EDGES),
        ("knock_down", (False, True)),
    ],
)
def test_a_better_manoeuvre_never_costs_less(field, values):
    chance = Random(3)
    for _ in range(40):
        terms = numbers(chance, "uses", "rounds", "attack", "defence", *MANOEUVRE_NUMBERS)
        trick = Manoeuvre("Trick", cost=chance.choice(COSTS), sharpness=chance.choice(EDGES), **terms)
        assert_no_line_falls(Sheet("Ash", manoeuvres=(trick.but(**{field: value}),)) for value in values)


def test_health_and_the_best_weapons_combat_always_cost_more():
    healths = [points(Sheet("Ash", health)) for health in range(1, 1000)]
    combats = [points(armed(SWORD.but(combat=combat), agility=0)) for combat in range(100)]
    assert healths == sorted(set(healths))
    assert combats == sorted(set(combats))


def test_where_gear_is_carried_and_shots_fired_change_nothing():
    for sheet in some_sheets():
        for slot in ("main", "second"):
            assert price_list(with_first(sheet, "weapons", slot=slot, fired=sheet.weapons[0].shots)) == price_list(
                sheet
            )
        assert price_list(replace(sheet, weapons=sheet.weapons[::-1], armor=sheet.armor[::-1])) == price_list(sheet)


@pytest.mark.parametrize(("hands", "price"), [((1,), 0), ((2, 1), 0), ((1, 1), 13), ((2, 0), 13), ((2, 1, 1), 13)])
def test_a_second_weapon_is_any_two_that_fit_the_hands(hands, price):
    weapons = (SWORD.but(name=str(n), hands=each, slot="stowed") for n, each in enumerate(hands))
    assert price_list(armed(*weapons))["second weapon"] == price


@pytest.mark.parametrize(
    ("sheet", "attack", "defence"),
    [
        (armed(SWORD), 70 + 91, 50),
        (armed(SWORD.but(hands=0)), 70 + 91 + 15, 50),
        (armed(agility=6, power=7), 100 + 122, 80),
        (armed(grappling=6, power=7), 100 + 122, 3),
        (armed(SWORD.but(combat=3, power=8), grappling=5), 31 + 147, 3),
        (armed(SWORD.but(power=0), power=7), 70 + 122, 50),
        (armed(SWORD.but(kind="bow", range=50)), 70 + 91 + 33, 31),
        (armed(SWORD.but(kind="bow", range=50), speed=3, stride=3.5), 70 + 91 + 33 + 40 + 20, 31),
        (armed(SWORD.but(kind="gun", range=50, shots=6)), 70 + 91 + 8 + 4 * 17, 31),
        (armed(SWORD.but(kind="thrown", range=50)), 70 + 91 + 8 + 4 * 2, 31),
        (armed(SWORD.but(kind="thrown", range=50, hands=0)), 70 + 91 + 8 + 4 * 17 + 15, 31),
        (armed(SWORD.but(combat=4, power=8), Weapon("Buckler", 6, 0, slot="second")), 100 + 147, 80),
    ],
)
def test_every_way_of_fighting_is_paid_for(sheet, attack, defence):
    assert (price_list(sheet)["attack"], price_list(sheet)["defence"]) == (attack, defence)


def test_numbers_below_zero_refund_nothing():
    assert price_list(Sheet("Ash", agility=-20)) == price_list(Sheet("Ash", agility=0))


def test_armor_costs_the_same_in_pieces_and_only_six_faces_count():
    pieces = tuple(Armor(str(n), 1, 2) for n in range(12))
    assert (
        price_list(Sheet("Ash", armor=pieces))["armor"]
        == price_list(Sheet("Ash", armor=(Armor("Suit", 6, 2),)))["armor"]
        == 72 + 300
    )


@pytest.mark.parametrize(
    ("pieces", "price"),
    [(((3, 2),), 50), (((4, 2),), 58 + 300), (((6, 1), (6, 1)), 36), (((6, 1), (1, 2)), 46 + 300)],
)
def test_armor_that_absorbs_more_than_six_in_all_is_heavy(pieces, price):
    assert price_list(Sheet("Ash", armor=tuple(Armor("Piece", *x) for x in pieces)))["armor"] == price


def test_a_gun_that_can_be_the_second_weapon_costs_the_same_in_either_hand():
    gun = Weapon("Gun", 4, 4, "gun", range=30, shots=2)
    for weapons in (SWORD, gun.but(slot="second")), (gun, SWORD.but(slot="second")):
        assert price_list(armed(*weapons))["second weapon"] == 13 + 2 * 4


def test_range_and_movement_round_up():
    lines = price_list(armed(SWORD.but(kind="bow", range=21), stride=1.5, swimming=3, flying=8, swim_skill=4))
    assert (lines["range"], lines["movement"]) == (2, 1 + 2 + 4 + 3 + 4)


def test_each_skill_and_manoeuvre_has_a_line_of_its_own():
    bash = Manoeuvre("Shield Bash", 4, 2, uses=2, knock_down=True)
    for sheet in some_sheets():
        able = replace(sheet, skills=(Skill("Stealth", 4),), manoeuvres=(bash,))
        assert price_list(able) == price_list(sheet) | {"skill:stealth": 20, "manoeuvre:shield bash": 97}


def test_the_manoeuvre_of_the_docs():
    breath = Manoeuvre("Breath", 5, 4, "powerful", "sharp", 4, targets=3, uses=2, effect="Burning", damage=1, rounds=1)
    assert price_list(Sheet("Ash", manoeuvres=(breath,)))["manoeuvre:breath"] == 236
    assert "= **236**" in DOC


@pytest.mark.parametrize("absurd", [{"health": 999}, {"speed": 12}, {"agility": 99}, {"power": 999}, {"flying": 100}])
def test_absurd_numbers_cost_more_than_a_legend(absurd):
    assert points(Sheet("Ash", **absurd)) > 1000


@pytest.mark.parametrize("name", ready_sheets.HEROES)
def test_a_hero_costs_at_most_300_and_not_much_less(name):
    assert 290 <= points(ready_sheets.HEROES[name].sheet) <= 300


def test_a_plain_sheet_costs_200_to_300_and_a_legend_about_1000():
    assert 200 <= points(armed(SWORD, health=5, speed=2)) < points(armed(SWORD, health=12, speed=3)) <= 300
    sword, shield = SWORD.but(combat=9, power=10, reach=2), Armor("Shield", 3, 2)
    assert 900 <= points(armed(sword, health=25, speed=5, power=5, agility=6, armor=(shield,))) <= 1100


PLATE = (Armor("Plate", 6, 3),)
LONG = SWORD.but(combat=4, reach=2.5)
BLAST = Manoeuvre("Blast", 10, 15, "powerful", "padded", uses=1)
MENDING = Manoeuvre("Mending", 0, 0, heal=6)


@pytest.mark.parametrize(
    "sheet",
    [
        Sheet("Grappler in plate", 14, 4, grappling=4, armor=PLATE),
        Sheet("Bow", 5, 1, weapons=(Weapon("Bow", 6, 12, "bow", range=30),)),
        Sheet("Gun", 8, 6, weapons=(Weapon("Gun", 3, 2, "gun", "sharp", range=30, shots=1),), armor=PLATE),
        Sheet("Spear", 10, 3, weapons=(SWORD.but(combat=3, power=5, reach=2),), armor=PLATE),
        Sheet("Two spears", 6, 2, weapons=(LONG, LONG.but(name="Other", slot="second")), armor=PLATE),
        Sheet("Quick grappler", 17, 4, power=2, agility=5, grappling=7),
        Sheet("One blow", 9, 4, power=0, manoeuvres=(BLAST,)),
        Sheet("Endless healing", 14, 4, weapons=(LONG.but(combat=3),), manoeuvres=(MENDING,)),
    ],
    ids=lambda sheet: sheet.name,
)
def test_a_build_that_would_beat_the_heroes_costs_well_over_300(sheet):
    assert points(sheet) >= 375


def test_the_search_for_the_best_build_starts_from_legal_sheets_within_300():
    for builds in STRONGEST.values():
        assert builds.keys() == STYLES.keys()
        assert all(points(check_sheet(sheet_of(EMPTY | build))) <= 300 for build in builds.values())


def row(label):
    return re.search(rf"^\| {label} \|(.*)\|$", DOC, re.MULTILINE)[1].split("|")


@pytest.mark.parametrize(
    ("label", "scale"),
    [
        ("health", prices.HEALTH),
        ("speed", prices.SPEED),
        ("combat", prices.COMBAT),
        ("power, sharp", prices.SHARP_POWER),
        ("power, blunt or padded", prices.BLUNT_POWER),
        ("shots", prices.SHOTS),
        ("grappling", prices.GRAPPLING),
        ("defence", prices.DEFENCE),
        ("reach", prices.REACH),
        ("agility", prices.AGILITY),
        ("own power", prices.OWN_POWER),
        ("healing", prices.HEALING),
        ("charge", prices.CHARGE),
        ("manoeuvre's combat", prices.MANOEUVRE_COMBAT),
    ],
)
def test_the_docs_table_is_the_codes(label, scale):
    assert [int(cell) for cell in row(label)] == [*map(scale.of, range(1, 11)), scale.further]
    assert len(scale.prices) <= 11


def test_the_docs_example_is_the_duelists_bill():
    lines = price_list(ready_sheets.HEROES["Duelist"].sheet)
    assert {line: int(row(f"`{line}`")[-1]) for line in lines} == lines
    assert f"| **{sum(lines.values())}** |" in DOC
