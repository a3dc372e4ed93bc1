"""Skills, manoeuvres and notes in files of sheets."""

import json

import pytest

from bot.content import ready_gear
from bot.files.sheets import sheet_files
from rules import Manoeuvre, Refusal, Skill

FULL = {
    "name": "Maud",
    "notes": '=1+1, she says;\n\n"Twice", 2, 3, 4',
    "skills": {"Stealth": 4, "Lore, old 2": 0, "name": 3, "-Rope": 1},
    "manoeuvres": [*list(ready_gear.MANOEUVRES)[:7], {"name": "@Hex", "effect": "=Doom", "heal": 1, "secret": True}],
}


def read(data):
    return sheet_files.read_with_notes((data if isinstance(data, str) else json.dumps(data)).encode())


@pytest.mark.parametrize("format", ["json", "csv"])
def test_all_of_it_is_read_back_as_it_was_written(format):
    entries = read([FULL, {"name": "Bo"}]).entries
    assert (len(entries[0].sheet.skills), len(entries[0].sheet.manoeuvres), entries[0].notes) == (4, 8, FULL["notes"])
    assert sheet_files.read_with_notes(sheet_files.write(entries, format)) == (entries, [])


@pytest.mark.parametrize(
    "data",
    [
        {"name": "Maud", "skills": {"Stealth": 4, "Sea lore": "2"}},
        {"name": "Maud", "health": 5, "Skills": [{"name": "Stealth", "level": 4}, "Sea lore 2"]},
        'Name,Health,Skills\nMaud,5,"Stealth +4, Sea lore (2)"\n',
        "Name;Health;Skills\nMaud;5;Stealth: 4\n;;Sea lore=2\n",
        "Name,Skill,Skill level\nMaud,Stealth,4\nMaud,Sea lore,2\n",
    ],
)
def test_skills_are_read_as_people_write_them(data):
    (entry,), notes = read(data)
    assert (entry.sheet.skills, notes) == ((Skill("Stealth", 4), Skill("Sea lore", 2)), [])


@pytest.mark.parametrize(
    "data",
    [
        {"name": "Maud", "maneuvers": {"name": "Hex", "effect": {"name": "Doom", "defense": -1}, "knockDown": True}},
        "Name,Maneuver,Maneuver effect,Maneuver defense,Maneuver knock down\nMaud,Hex,Doom,-1,TRUE\n",
    ],
)
def test_a_manoeuvre_is_read_in_either_spelling_and_deals_nothing_unasked_if_it_does_something_else(data):
    assert read(data).entries[0].sheet.manoeuvres == (
        Manoeuvre("Hex", 3, 0, knock_down=True, effect="Doom", defence=-1),
    )


def test_skills_with_no_levels_do_not_refuse_a_roster_and_the_sender_is_told():
    (entry,), notes = read('Name,Health,Skills,# Notes\nMaud,5,"Cooking, Lore 2",private\n')
    assert (entry.sheet.skills, entry.notes) == ((Skill("Lore", 2),), "") and "“Cooking”" in notes[0]


def test_notes_that_are_too_long_or_a_failed_formula_are_named_and_do_not_refuse_the_roster():
    (maud, bo), notes = read(f"Name,Health,Notes\nMaud,5,{'x' * 1001}\nBo,5,#N/A\n")
    assert (maud.notes, bo.notes) == ("x" * 1000, "")
    assert "failed formula" in notes[0] and "those of Maud are cut short" in notes[1]


def test_gear_that_is_filled_in_from_a_ready_made_piece_is_named_unless_it_is_of_another_kind():
    (bow, club), notes = read("Name,Weapon,Weapon power,Weapon kind\nMaud,Longbow,7,\nBo,Longbow,4,melee\n")
    assert [(x.kind, x.hands) for entry in (bow, club) for x in entry.sheet.weapons] == [("bow", 2), ("melee", 1)]
    assert notes == ["Whatever the file leaves out comes from the ready-made gear of that name: “Longbow”."]


def test_free_text_of_another_games_skills_and_manoeuvres_is_passed_over():
    text = 'Name,Health,Skills,Manoeuvres\nMaud,5,"Lore 15, Agility 3, Rope -1, Sea 2, sea 3","feints a lot, net"\n'
    (entry,), notes = read(text)
    assert (entry.sheet.skills, [x.name for x in entry.sheet.manoeuvres]) == ((Skill("Sea", 2),), ["net"])
    assert "“feints a lot”" in notes[0] and "“Lore 15”, “Agility 3”, “Rope -1”, “sea 3”" in notes[1]


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"skills": {"Lore": 11}}, "level of “Lore”: must be from 0 to 10"),
        ({"skills": {"Lore": True}}, "must be a number"),
        ({"skills": 3}, "must be an object"),
        ({"skills": {"Lore": 1, "lore": 2}}, "two skills"),
        ({"skills": {f"Lore {n}": 1 for n in range(26)}}, "at most 25 skills"),
        ({"skils": {"Lore": 1}}, "Did you mean skills"),
        ({"manoeuvres": [{"power": 3}]}, "manoeuvre 1: give its name"),
        ({"manoeuvres": [{"name": "Hex", "cost": "free"}]}, "not one of quick, powerful, full-turn"),
        ({"manoeuvres": [{"name": "Hex", "damage": 1000}]}, "from 0 to 999"),
        ({"manoeuvres": [{"name": "Hex", "tagets": 2}]}, "Did you mean targets"),
        ({"manoeuvres": [{"name": "Hex", "like": "Nothing"}]}, "is not one of Fire breath"),
    ],
)
def test_a_mistake_is_refused_with_its_place(fields, told):
    with pytest.raises(Refusal, match=told):
        read({"name": "Maud", "health": 5} | fields)


def test_a_roster_too_large_for_one_file_is_written_as_several_that_can_each_be_read():
    (entry,) = read(FULL | {"notes": "𝄞" * 1000}).entries
    files = sheet_files.write_within_limit([entry] * 500, "json")
    assert len(files) == 2 and max(map(len, files)) <= sheet_files.MAX_BYTES
    assert sum(len(json.loads(file)) for file in files) == 500
