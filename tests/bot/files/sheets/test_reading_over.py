"""A file that is read over sheets that are stored already, and over ready-made gear."""

import json
from dataclasses import replace

import pytest

from bot.files import ready_sheets
from bot.files.sheets import sheet_edits, sheet_files
from bot.files.sheets.sheet_fields import SheetEntry, to_fields
from rules import Armor, Manoeuvre, Sheet, Skill, Weapon
from tests.bot.files.sheets.test_sheet_workbook import workbook

HOOK = Weapon("Hook", 6, 7, sharpness="sharp", reach=2, id="one")
LONGBOW = Weapon("Longbow", 9, 9, "bow", range=20, hands=2, slot="stowed", id="two")
HEX = Manoeuvre("Hex", 4, 0, effect="Doom", attack=-2, rounds=3, knock_down=True)
ASH = Sheet(
    "Ash", 12, 1, 2, power=6, agility=5, grappling=8, stride=3, flying=4,
    weapons=(HOOK, LONGBOW), armor=(Armor("Oilskin", 3, 1),), skills=(Skill("Lore", 2),), manoeuvres=(HEX,),
)  # fmt: skip


def over(data, sheet=ASH):
    if not isinstance(data, bytes):
        data = (data if isinstance(data, str) else json.dumps(data)).encode()
    (entry,), notes = sheet_files.scan(data).read([SheetEntry(sheet)])
    assert [note for note in notes if "ready-made gear of that name" not in note] == []
    return entry.sheet


@pytest.mark.parametrize(
    "data",
    [
        "name,health,speed\nAsh,13,\n",
        {"name": "Ash", "health": 13},
        workbook(Party=[["Name", "HP"], ["Ash", 13]]),
        "name,health,weapon,armor,skill,manoeuvre\nAsh,13,hook,oilskin,lore,hex\n,,long bow,,,\n",
        "name,health,skills,manoeuvres\nAsh,13,Lore,Hex\n",
        "name,health,manoeuvre,manoeuvre effect\nAsh,13,Hex,\n",
        {"name": "Ash", "health": 13, "weapons": ["Hook", "Longbow"], "armor": "Oilskin", "manoeuvres": ["Hex"]},
    ],
    ids=range(7),
)
def test_what_the_file_leaves_out_or_merely_names_stays(data):
    assert over(data) == replace(ASH, health=13)


def test_a_piece_keeps_the_numbers_that_the_file_does_not_give_and_a_weapon_its_id():
    read = over("name,weapon,weapon power,armor,armor cover,manoeuvre,manoeuvre uses\nAsh,Longbow,2,Oilskin,5,Hex,1\n")
    assert read == replace(
        ASH, weapons=(LONGBOW.but(power=2),), armor=(Armor("Oilskin", 5, 1),), manoeuvres=(HEX.but(uses=1),)
    )
    assert read.weapons[0].id == "two"


@pytest.mark.parametrize(
    ("weapons", "slots"),
    [
        (["Mace", "Hook"], ["stowed", "main"]),
        (["Hook", {"name": "Mace", "slot": "main"}], ["stowed", "main"]),
        (["Hook", {"name": "Pike", "slot": "second"}], ["stowed", "second"]),
        (["Longbow", "Mace"], ["stowed", "main"]),
    ],
)
def test_a_weapon_stays_in_its_slot_unless_the_file_needs_that_or_its_hand(weapons, slots):
    assert [weapon.slot for weapon in over({"name": "Ash", "weapons": weapons}).weapons] == slots


PLAIN = Sheet(
    "Ash",
    weapons=(Weapon("Longbow", 3, 3), Weapon("Claws", 0, 0, slot="stowed")),
    manoeuvres=(Manoeuvre("Hex", 3, 3), Manoeuvre("Fire breath", 3, 3)),
)


@pytest.mark.parametrize("format", ["json", "csv"])
@pytest.mark.parametrize("exported", [ASH, PLAIN, Sheet("Ash"), replace(ASH, armor=(Armor("#REF!", 1, 1),) * 2)])
@pytest.mark.parametrize("stored", [ASH, PLAIN])
def test_an_export_gives_its_own_sheet_whatever_is_stored(format, exported, stored):
    assert over(sheet_files.write([SheetEntry(exported)], format), stored) == exported


def test_an_older_export_that_leaves_unused_terms_out_takes_none_from_a_ready_made_name():
    older = to_fields(SheetEntry(PLAIN))
    assert "effect" not in older["manoeuvres"][1]
    assert sheet_files.read(json.dumps(older).encode())[0].sheet == PLAIN


def test_a_ready_made_name_with_numbers_of_its_own_is_the_ready_made_one_with_those():
    text = "name,weapon,weapon power,armor,armor cover,manoeuvre,manoeuvre power\nBo,Longbow,7,Helmet,2,Fire breath,9\n"
    sheet = over(text)
    assert sheet.weapons == (ready_sheets.WEAPONS["Longbow"].but(power=7),)
    assert sheet.armor == (replace(ready_sheets.ARMOR["Helmet"], cover=2),)
    assert (sheet.manoeuvres[0].power, sheet.manoeuvres[0].effect) == (9, "Burning")


@pytest.mark.parametrize("format", ["json", "csv"])
def test_no_id_is_written(format):
    assert b"two" not in sheet_files.write([SheetEntry(ASH)], format)


def test_no_id_is_read():
    (entry,) = sheet_files.read(b'{"name": "Bo", "weapons": [{"name": "Mace", "id": "two"}]}')
    assert entry.sheet.weapons[0].id == ""


def test_an_edit_leaves_each_weapon_its_id():
    renamed = sheet_edits.with_gear(sheet_edits.changed(ASH, {"health": 3}), "weapons", 0, {"name": "Gaff"})
    assert [weapon.id for weapon in renamed.weapons] == ["one", "two"]
