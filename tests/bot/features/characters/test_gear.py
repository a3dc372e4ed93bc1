import json

import pytest

from bot.content import ready_gear
from bot.files.sheets import sheet_files
from rules import Armor, Weapon
from tests.bot.features.characters.helpers import numbers_of

LONGSWORD = {"Combat 5", "Power 5", "Sharp", "Reach 1.5 m"}


def sheet_in(text):
    (entry,) = sheet_files.read(text.encode())
    return entry.sheet


@pytest.mark.parametrize(
    "text",
    [
        "name,weapon,weapon power,weapon slot,armor,armor cover\nAsh,LONGSWORD,,second,mail,\n",
        '{"name": "Ash", "weapons": [{"name": "LONGSWORD", "slot": "second", "power": null}], "armor": ["mail"]}',
    ],
)
def test_gear_in_a_file_with_a_ready_made_name_and_no_numbers_is_that_gear(text):
    sheet = sheet_in(text)
    assert sheet.weapons == (Weapon("LONGSWORD", 5, 5, sharpness="sharp", reach=1.5, slot="second"),)
    assert sheet.armor == (Armor("mail", 4, 2),)


def test_every_ready_made_weapon_can_be_named_in_a_file():
    for name, fields in ready_gear.WEAPONS.items():
        assert sheet_in(f"name,weapon\nAsh,{name}\n").weapons == (Weapon(**fields),)


def test_gear_in_a_file_takes_what_it_lacks_from_a_whole_ready_made_name_only():
    sheet = sheet_in("name,weapon,weapon power\nAsh,Longsword,7\n,Long,\n")
    longsword = Weapon(**ready_gear.WEAPONS["Longsword"])
    assert sheet.weapons == (longsword.but(power=7), Weapon("Long", 3, 3, slot="stowed"))


async def test_a_command_starts_from_the_ready_made_gear_of_that_name_and_says_so(t):
    await t.do("Ash", "character create", name="Ash")
    added = await t.do("Ash", "weapon add", name="longsword", slot="second")
    assert numbers_of(added, "longsword (second hand)") == LONGSWORD and "the ready-made Longsword." in added
    added = await t.do("Ash", "weapon add", name="Pistol", power=8)
    assert numbers_of(added, "Pistol") == {"Combat 4", "Power 8", "Sharp", "Range 30 m", "Shots 2 of 2"}
    assert "ready-made Pistol, with your power" in added
    assert numbers_of(await t.do("Ash", "armor add", name="Mail", absorption=5), "Mail") == {"Cover 4", "Absorption 5"}
    assert numbers_of(await t.do("Ash", "weapon add", name="Club", like="Longsword"), "Club (stowed)") == LONGSWORD


async def test_shots_follow_a_change_of_kind(t):
    await t.do("Ash", "character create", name="Ash")
    await t.do("Ash", "weapon add", name="Tube")
    assert "needs a range" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
    assert "Shots 1 of 1" in await t.do("Ash", "weapon edit", name="Tube", kind="gun", range=20)
    await t.do("Ash", "weapon edit", name="Tube", shots=6)
    assert "Shots 6 of 6" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
    assert "could never fire" in await t.do("Ash", "weapon edit", name="Tube", shots=0)
    await t.do("Ash", "weapon edit", name="Tube", kind="bow")
    assert json.loads(await (await t.do("Ash", "character export")).file())["weapons"][0]["shots"] == 0
    assert {"Range 100 m", "Shots 1 of 1"} < numbers_of(
        await t.do("Ash", "weapon add", name="Longbow", kind="gun"), "Longbow"
    )


async def test_a_sheet_with_a_gun_of_no_shots_is_imported_with_a_warning_and_can_be_edited(t):
    gun = {"name": "Tube", "kind": "gun", "range": 20, "shots": 0}
    assert "can never fire" in await t.upload("Ash", {"name": "Ash", "weapons": [gun]})
    assert "❤️9/9" in await t.do("Ash", "character edit", health=9)
    assert "Shots 0 of 0" in await t.do("Ash", "weapon edit", name="Tube", power=2)
    assert "Shots 1 of 1" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
