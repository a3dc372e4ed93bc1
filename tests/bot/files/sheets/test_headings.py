import json

import pytest

from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from rules import Refusal, Sheet

MAUD = [SheetEntry(Sheet("Maud", 9))]
OWN = (
    "Remarks,Class,XP,Race,Weight,Wealth,Level,Age,Height,Side,Team,Gold,Stealth,Strength,Ability,Fame,"
    "Rank,Rage,Mana,Magic,Image,Spells,Speech,Steed,Faction,Relations,Nickname,Player name,Full name,Armor class,AC,"
    "Damage type,Weapon notes,Weapon cost,Armor weight,Initiative,Kills,Powers,Healer,Region,Religion,Status,Size,"
    "Type,Kind,ID,No.,Date,Game,Mind,Loot,Sex,Current HP,Owner,Pronouns,Reputation,Special,Species,Sheet,Игрок"
)


def refusal(data):
    with pytest.raises(Refusal) as refused:
        sheet_files.read(data.encode() if isinstance(data, str) else data)
    return refused.value.reason


@pytest.mark.parametrize("own", OWN.split(","))
def test_a_column_or_key_of_the_gms_own_is_skipped_and_named(own):
    table, sheet = f"{own},Name,Health\n3,Maud,9\n", json.dumps({own: 3, "name": "Maud", "health": 9})
    assert sheet_files.read_with_notes(table.encode()) == (MAUD, [f"Skipped the column “{own}”."])
    assert sheet_files.read_with_notes(sheet.encode()) == (MAUD, [f"Skipped the key “{own}”."])


@pytest.mark.parametrize(
    "pair",
    [
        "helth:health", "heatlh:health", "ealth:health", "sped:speed", "pwoer:power", "agilty:agility",
        "graplin:grappling", "raech:reach", "swimskill:swim skill", "weapon powr:weapon power",
        "wepon power:weapon power", "armour absorbtion:armor absorption", "Weapons:weapon", "Weapon 2:weapon",
        "Weapon name 2:weapon", "Second weapon:weapon", "Weapon damage:weapon power", "Combat:weapon combat",
        "Current HP:health", "Health (HP):health", "Reach (ft):reach", "Move:stride",
    ],
)  # fmt: skip
def test_a_near_miss_of_a_real_column_is_an_error(pair):
    heading, meant = pair.split(":")
    assert f"column C: there is no column “{heading}”. Did you mean {meant}?" in refusal(
        f"name,weapon,{heading}\nMaud,Club,3\n"
    )


@pytest.mark.parametrize(
    "text",
    [
        "Name,HP\nMaud,9\n",
        "Character,Hit points\nMaud,9\n",
        '{"name": "Maud", "hitPoints": 9}',
        "Player,Name,Max HP\nAnn,Maud,9\nPlayer,Name,Max HP\n",
        'Name,Notes,Health\nMaud,"Brave.\nLikes ale, dice, and cats",9\n',
        "Name,Health,Notes\nMaud,9,brave\n,,and kind\n",
    ],
)
def test_synonyms_and_notes_leave_the_sheet_as_it_was_meant(text):
    assert [entry._replace(notes="") for entry in sheet_files.read(text.encode())] == MAUD


def test_names_beside_nothing_but_a_rosters_usual_columns_are_characters():
    assert sheet_files.read(b"Name,Player,Class\nMaud,Ann,Bard\n") == [SheetEntry(Sheet("Maud"))]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("name,HP,health\nMaud,9,8\n", "appears twice"),
        ("nmae,health\nMaud,9\n", "Did you mean name?"),
        ("name,stride,notes\nMaud,2,5,\n", "decimal comma"),
        ('name,notes\nMaud,"brave\nBo,kind\n', "a quote opens here"),
        ('name,health,notes\nMaud,9,"\nBo,5,"\n', "a quote opens here"),
        ("name,health,XP\nGuard,9,10\nGuard,9,20\n", "give it its own name"),
        ("name,player,weapon\nGuard,Ann,Club\nGuard,Bob,Mace\n", "give it its own name"),
        ("name,health\nMaud,9\nname,health,speed\nBo,5,2\n", "under no heading"),
        ('{"name": "Maud", "health": 9, "stats": {"agility": 7}}', "agility would be lost"),
        ('{"name": "Maud", "health": 9, "weapon_power": 7}', "A piece of gear is an object"),
        ('{"name": "Maud", "weapons": [{"name": "Club", "damage": 7}]}', "Did you mean power?"),
        ('{"name": "Maud", "helth": 9}', "Did you mean health?"),
    ],
)
def test_skipping_never_hides_a_misreading(text, told):
    assert told in refusal(text)


@pytest.mark.parametrize(
    "data",
    [
        "Dear all,\nmy name is Ann, and we play on Friday.\n",
        "Name,Email,Phone\nAnn,a@b.example,123\nAnn,c@d.example,456\n",
        "Item,Price\nRope,2\n",
        '{"name": "left-pad", "version": "1.0.0", "dependencies": {}}',
        '[{"id": 1, "title": "x"}, {"id": 2, "title": "y"}]',
        "[1, 2, 3]",
        bytes(range(256)) * 9,
        bytes(range(1, 200)) * 2,
        b"%PDF-1.7",
    ],
    ids=lambda data: repr(data[:12]),
)
def test_a_file_that_is_no_sheet_is_told_so_in_one_sentence_with_a_way_out(data):
    told = refusal(data)
    assert "\n" not in told and ". " not in told and ": " in told and not told.startswith(("Row", "Sheet"))


def test_row_numbers_and_words_for_no_gear_are_passed_over_and_a_bare_weapon_is_named():
    text = ",name,health,weapon,armor\n0,Pip,5,None,n/a\n1,Bo,6,short-sword,-\n2,Cy,7,Spork,\n"
    entries, notes = sheet_files.read_with_notes(text.encode())
    assert [[w.sharpness for w in x.sheet.weapons] for x in entries] == [[], ["sharp"], ["blunt"]]
    assert "column “A”" in notes[0] and notes[1].endswith("no better than a fist: “Spork”.")


def test_heath_is_a_slip_for_health():
    assert "Did you mean health" in refusal(b"Name,Heath,Speed\nOrc,12,2\n")
