import re
from dataclasses import replace
from random import Random

import pytest

from bot.files import ready_sheets
from bot.render.sheets.bill import bill_lines
from bot.render.text import length
from rules import Armor, Manoeuvre, Sheet, Skill, Weapon
from rules.points.prices import points
from tests.rules.points.test_prices import MANOEUVRE_NUMBERS, any_sheet, numbers


def priced(lines):
    found = (re.match(r"`\s*(\d+)` (.*)", line) for line in lines)
    return [(int(line[1]), line[2]) for line in found if line]


def random_sheets():
    chance = Random(2)
    for _ in range(300):
        sheet = any_sheet(chance)
        yield replace(
            sheet,
            weapons=sheet.weapons[: chance.randint(0, 3)],
            skills=tuple(Skill(f"`{n}` skill", chance.randint(0, 10)) for n in range(chance.randint(0, 25))),
            manoeuvres=tuple(
                Manoeuvre(f"M{n}", **numbers(chance, *MANOEUVRE_NUMBERS)) for n in range(chance.randint(0, 3))
            ),
        )


@pytest.mark.parametrize("room", [4000, 900, 200])
def test_the_bill_adds_up_to_the_total_however_little_room_it_has(room):
    named_unarmed = Sheet("Ash", agility=9, weapons=(Weapon("Unarmed", 1, 1, hands=0),))
    for sheet in (*random_sheets(), *(x.sheet for x in ready_sheets.everyone()), Sheet("Blank"), named_unarmed):
        lines = bill_lines(sheet, room)
        assert sum(price for price, _ in priced(lines)) == points(sheet), sheet
        assert length("\n".join(lines)) <= room


def test_each_price_stands_under_the_weapon_that_it_is_paid_for():
    pike, gun = Weapon("Pike", 6, 1, reach=3), Weapon("Gun", 4, 7, "gun", "sharp", range=40, shots=2, slot="stowed")
    under_pike, under_gun = "\n".join(bill_lines(Sheet("Ash", weapons=(pike, gun)), 4000)).split("⚔️")[1:]
    assert [price for price, _ in priced(under_pike.splitlines())] == [0, 80, 42]
    assert [(price, what.split()[0]) for price, what in priced(under_gun.splitlines())] == [
        (100, "Combat"), (141, "Power"), (43, "Shots"), (2, "Range"), (27, "Two"),
    ]  # fmt: skip


def test_the_most_absorbent_armor_pays_for_the_first_faces_of_the_die():
    sheet = Sheet("Ash", armor=(Armor("Coat", 3, 1), Armor("Helmet", 1, 3)))
    assert [price for price, _ in priced(bill_lines(sheet, 4000))[-2:]] == [9 + 6 + 4, 10 * 3]


def test_heavy_armor_and_a_natural_weapon_have_lines_of_their_own():
    sheet = Sheet("Ash", weapons=(Weapon("Claws", 4, 3, hands=0),), armor=(Armor("Mail", 4, 2),))
    lines = priced(bill_lines(sheet, 4000))
    assert (15, "Natural weapon: never dropped") in lines
    assert lines[-1] == (300, "Heavy armor: absorbs over 6 in all")
