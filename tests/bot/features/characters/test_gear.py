import json

import pytest

from bot.content import ready_gear
from bot.files.sheets import sheet_files
from rules import Armor, Weapon

LONGSWORD = "combat 5, power 3-5, sharp, reach 1.5 m"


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
    assert f"longsword (second): {LONGSWORD}" in added and "the ready-made Longsword." in added
    added = await t.do("Ash", "weapon add", name="Pistol", power=8)
    assert "power 8, sharp, gun, range 30 m, 2 of 2 shots" in added and "ready-made Pistol, with your power" in added
    assert "Mail: cover 4, absorbs 5" in await t.do("Ash", "armor add", name="Mail", absorption=5)
    assert f"Club (stowed): {LONGSWORD}" in await t.do("Ash", "weapon add", name="Club", like="Longsword")


async def test_shots_follow_a_change_of_kind(t):
    await t.do("Ash", "character create", name="Ash")
    await t.do("Ash", "weapon add", name="Tube")
    assert "needs a range" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
    assert "1 of 1 shots" in await t.do("Ash", "weapon edit", name="Tube", kind="gun", range=20)
    await t.do("Ash", "weapon edit", name="Tube", shots=6)
    assert "6 of 6 shots" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
    assert "could never fire" in await t.do("Ash", "weapon edit", name="Tube", shots=0)
    await t.do("Ash", "weapon edit", name="Tube", kind="bow")
    assert json.loads(await (await t.do("Ash", "character export")).file())["weapons"][0]["shots"] == 0
    assert "range 100 m, 1 of 1 shots" in await t.do("Ash", "weapon add", name="Longbow", kind="gun")


async def test_a_sheet_with_a_gun_of_no_shots_is_imported_with_a_warning_and_can_be_edited(t):
    gun = {"name": "Tube", "kind": "gun", "range": 20, "shots": 0}
    assert "can never fire" in await t.upload("Ash", {"name": "Ash", "weapons": [gun]})
    assert "Health 9" in await t.do("Ash", "character edit", health=9)
    assert "0 of 0 shots" in await t.do("Ash", "weapon edit", name="Tube", power=2)
    assert "1 of 1 shots" in await t.do("Ash", "weapon edit", name="Tube", kind="gun")
