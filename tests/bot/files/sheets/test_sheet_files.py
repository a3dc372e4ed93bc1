import csv
import io
import json
from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import fuzz
from bot import names
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import SheetEntry
from rules import Armor, Refusal, Sheet, Weapon

CLEAN = """name,health,speed,weapon,weapon power,weapon reach,weapon slot,armor,armor cover,armor absorption
Zoë,7,1/2,Gaff,6,2.5,main,Cap,1,3
,,,Shiv,4,1,second,,,
Rat,2,3,,,,,,,
"""
ZOE = Sheet(
    "Zoë", 7, 1, 2,
    weapons=(Weapon("Gaff", 3, 6, reach=2.5), Weapon("Shiv", 3, 4, slot="second")), armor=(Armor("Cap", 1, 3),),
)  # fmt: skip
MEANT = [SheetEntry(ZOE), SheetEntry(Sheet("Rat", 2, 3))]
SAVINGS = {
    "plain": CLEAN.encode(),
    "mark and CRLF": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r").encode(),
    "European": CLEAN.replace(",", ";").replace("2.5", "2,5").replace("1/2", "0,5").encode("cp1252"),
    "quoted decimal comma": CLEAN.replace("2.5", '"2,5 m"').encode(),
    "Unicode text": CLEAN.replace(",", "\t").replace("1/2", "½").encode("utf-16"),
    "Excel's hint": ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
    "title and gaps": ("[Draft] Our roster, by name\n\n" + CLEAN.replace("\nRat", "\n,,,\n\nRat") + ",,,,\n").encode(),
    "capitals and spaces": CLEAN.replace("weapon ", " Weapon_")
    .replace("name", "NAME")
    .replace("armor", "Armour")
    .replace("main", " Main ")
    .encode(),
    "columns reversed": "\n".join(",".join(reversed(row.split(","))) for row in CLEAN.splitlines()).encode(),
    "name repeated": CLEAN.replace("\n,,,", "\nZOË,7,,").encode(),
    "half and full power": CLEAN.replace(",6,", ",3–6,").replace(",7,", ",7.0,").encode(),
    "a skipped column": CLEAN.replace("name,", "# notes,name,").replace("\n", "\nhm,").removesuffix("hm,").encode(),
    "copied from a chat": f"```csv\n{CLEAN}```\n".encode(),
    "decomposed accent": CLEAN.replace("ë", "e\u0308").encode(),
    "JSON": sheet_files.write(MEANT, "json").decode().replace('"health": 7', '"Health": "7"').encode("utf-16"),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_roster_reads_the_same_however_it_was_saved(saving):
    assert sheet_files.read(SAVINGS[saving]) == MEANT


def test_a_weapon_defaults_to_the_sheets_numbers_and_the_main_slot_if_that_is_free():
    weapons = [{"name": "A"}, {"name": "B", "slot": "main"}, {"name": "C", "kind": "gun", "range": 9}]
    (entry,) = sheet_files.read(json.dumps({"name": "Ash", "agility": 5, "power": 7, "weapons": weapons}).encode())
    assert [(w.combat, w.power, w.slot, w.shots) for w in entry.sheet.weapons] == [
        (5, 7, "stowed", 0),
        (5, 7, "main", 0),
        (5, 7, "stowed", 1),
    ]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (CLEAN.replace("1/2", "02-Jan"), "Row 2, column C (speed): “02-Jan” is a date"),
        (CLEAN.replace("1/2", "01/02/2026"), "is a date"),
        (CLEAN.replace(",6,", ",46087,"), "Row 2, column E (weapon power): “46087” is a date"),
        (CLEAN.replace(",6,", ",06-03,"), "not half and full power"),
        (CLEAN.replace("health", "helth"), "Row 1, column B: there is no column “helth”. Did you mean health?"),
        (CLEAN.replace("speed", "health"), "appears twice"),
        (CLEAN.replace("Rat,2,3,,,,,,,", "Rat,2,3,,,,,,,,9"), "Row 4, column K: “9” is under no heading"),
        (CLEAN.replace("Rat,2", "Rat,2.5"), "must be a whole number"),
        (CLEAN.replace("Rat,2", ",2"), "Row 4, column B (health): this row adds gear to row 2"),
        (CLEAN.replace("Shiv", ""), "Row 3, weapon: give its name"),
        (CLEAN.replace("second", "main"), "both in the main slot"),
        (CLEAN + "zoë,1,1\n", "already on row 2"),
        (CLEAN.replace("Gaff", '"Gaff'), "a quote opens here"),
        ("name,weapon,weapon kind,weapon range\nA,Gun,gun,1.000", "thousands or a decimal"),
        (CLEAN + "Total,9,4\n", "Row 5: this looks like a row of totals"),
        ('// Mine\n{"name": "A"}', "JSON has no comments"),
        ("health,speed\n5,1", "No header"),
        ("name,health\n", "no character"),
        (" \n", "empty"),
        ("PK\x03\x04", "workbook"),
        ('{"name": "A",}', "Line 1, column 14: this is not valid JSON. Take out the comma"),
        ("{“name”: “A”}", "straight double quotes"),
        ('{"name": "A", "health": 1, "health": 2}', "appears twice"),
        ('{"name": "A", "weapons": [{"name": "B", "powr": 1}]}', "Sheet 1, weapon 1: there is no field “powr”"),
        ('{"x\\ud800": 1, "x\\ud800": 2}', "The key “x” appears twice"),
        ("name\n" + "A\n" * 20_000, "more than 12500 rows"),
        ('{"name": "A", "health": true}', "must be a number"),
        ('{"name": "A", "stride": NaN}', "not a number"),
        ('{"name": "A", "speed": 13}', "not a speed"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[-20:],
)
def test_an_error_gives_the_place_and_the_cause(text, told):
    with pytest.raises(Refusal) as refused:
        sheet_files.read(text.encode())
    assert told in refused.value.reason


any_name = st.text("=+-@'\";,#\t |aZ1é鬼", min_size=1, max_size=12).map(names.clean).filter(bool)


@given(any_name, any_name)
@settings(max_examples=300, derandomize=True, database=None, deadline=None)
def test_no_exported_cell_can_run_as_a_formula_and_all_read_back_the_same(name, gear):
    entries = [SheetEntry(Sheet(name, weapons=(Weapon(gear, 1, 1),), armor=(Armor(gear, 1, 1),)), 2, "pass", 1)]
    data = sheet_files.write(entries, "csv")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert sheet_files.read(data) == entries == sheet_files.read(sheet_files.write(entries, "json"))


def test_mangled_files_are_read_or_refused():
    outcomes = {fuzz.survives(reader, data) for reader, data in islice(fuzz.mangled(Random(1)), 1500)}
    assert outcomes == {True, False}
