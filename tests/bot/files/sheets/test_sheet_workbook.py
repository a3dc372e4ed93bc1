import datetime
import io
import struct
import zipfile

import openpyxl
import pytest
import xlwt

from benchmarks import fuzz
from bot.files.sheets import sheet_files
from rules import Manoeuvre, Refusal, Skill
from tests.bot.files.sheets.test_headings import refusal
from tests.support.released import FIXTURES


def workbook(hidden=(), **tabs):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        tab.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            tab.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("name", ["roster.xlsx", "roster.ods", "roster.xls"])
def test_a_workbook_reads_as_the_same_roster_in_csv(name):
    assert sheet_files.read_path(FIXTURES / name) == sheet_files.read_path(FIXTURES / "roster.csv")


def test_numbers_are_read_as_the_spreadsheet_shows_them():
    rows = [["Name", "Health", "Speed", "Stride"], [47.0, 6.999999999999999, 1 / 3, 2.5]]
    ((sheet, *_),) = sheet_files.read(workbook(Party=rows))
    assert (sheet.name, sheet.health, sheet.slow, sheet.stride) == ("47", 7, 3, 2.5)


def test_every_roster_tab_is_read_and_the_others_are_named():
    data = workbook(
        Cover=[["Our campaign"]],
        Party=[["The party"], [], [None, "Name", "Class", "HP"], [None, "Maud", "Bard", 9]],
        Players=[["Name"], ["Ann"]],
        Arms=[["Name", "Combat", "Power"], ["Sword", 5, 5]],
        Spells=[["Name", "Range", "Damage"], ["Bolt", 30, 6]],
        Foes=[["Health", "Name"], [2, "Rat"]],
        Old=[["Name", "Health"], ["Maud", 1]],
        hidden=["Old"],
    )
    entries, notes = sheet_files.read_with_notes(data)
    assert [(entry.sheet.name, entry.sheet.health) for entry in entries] == [("Maud", 9), ("Rat", 2)]
    assert sorted(notes) == [
        "Skipped the column “Class”.",
        "Skipped the hidden tab “Old”.",
        "Skipped the tabs “Cover”, “Players”, “Arms”, “Spells”.",
    ]


@pytest.mark.parametrize(
    ("row", "told"),
    [
        (["Maud", 0, 1], "Tab “Party”, row 4, column D (Health): must be from 1"),
        (["Maud", 9, datetime.date(2026, 1, 2)], "column E (Speed): “2026-01-02” is a date"),
        (["Maud", datetime.date(1900, 1, 9), 1], "column D (Health): “1900-01-09” is a date"),
        ([datetime.date(2026, 5, 1), 9, 1], "column C (Name): “2026-05-01” is a date"),
        (["Maud", True, 1], "“True” is not a number"),
        (["Maud", "#DIV/0!", 1], "column D (Health): this formula has no result (#DIV/0!)"),
        (["Maud", "=4+5", 1], "column D (Health): this formula has no result"),
    ],
)
def test_an_error_gives_the_true_place_in_the_workbook(row, told):
    assert told in refusal(workbook(Party=[[], [], [None, None, "Name", "Health", "Speed"], [None, None, *row]]))


def test_a_formula_gives_its_saved_result():
    data = fuzz.repacked("roster.xlsx", lambda xml: xml.replace(b'B2"><v>12', b'B2"><f>7*2</f><v>14'))
    assert sheet_files.read(data)[0].sheet.health == 14


def test_a_failed_formula_in_an_ods_file_is_not_read_as_the_default():
    failed = b'table:formula="of:=1/0" office:value-type="string" office:string-value="" calcext:value-type="error">'
    cell = b'office:value-type="float" office:value="12"><text:p>12'
    data = fuzz.repacked("roster.ods", lambda xml: xml.replace(cell, failed + b"<text:p>#DIV/0!"))
    assert "row 2, column B (health): this formula has no result" in refusal(data)


def xls_with_an_error(column, as_a_formula):
    book, file = xlwt.Workbook(), io.BytesIO()
    tab = book.add_sheet("Party")
    for index, (heading, value) in enumerate({"name": "Bo", "health": 9, "notes": "Shy"}.items(), 1):
        tab.write(2, index, heading)
        if heading != column:
            tab.write(3, index, value)
        elif as_a_formula:
            tab.write(3, index, xlwt.Formula("1/0"))
        else:
            tab.row(3).set_cell_error(index, "#REF!")
    book.save(file)
    # xlwt saves every formula's result as empty text.
    return file.getvalue().replace(b"\x03\0\0\0\0\0\xff\xff", b"\x02\0\x17\0\0\0\xff\xff")


@pytest.mark.parametrize("as_a_formula", [False, True])
@pytest.mark.parametrize(("column", "letter"), [("name", "B"), ("health", "C")])
def test_a_failed_formula_in_an_xls_file_is_an_error_with_its_place(column, letter, as_a_formula):
    told = refusal(xls_with_an_error(column, as_a_formula))
    assert f"row 4, column {letter} ({column}): this formula has no result (#REF!)" in told


def xlsb(kind, health):
    """The least that is an .xlsb file: Bo, with a record of that kind for the health."""

    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    def row(n, *cells):
        places = (struct.pack("<II", column, 0) for column in range(len(cells)))
        records = (record(kind, place + body) for place, (kind, body) in zip(places, cells, strict=True))
        return record(0, struct.pack("<I13x", n)) + b"".join(records)

    rows = row(0, (6, text("name")), (6, text("health"))) + row(1, (6, text("Bo")), (kind, health))
    tab = record(129) + record(148, struct.pack("<4I", 0, 1, 0, 1)) + record(145) + rows + record(146) + record(130)
    listed = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Party"))
    link = '<Relationships><Relationship Id="{}" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", link.format("rId1", f"{kinds}/officeDocument", "xl/workbook.bin"))
        archive.writestr(
            "xl/workbook.bin", record(131) + record(143) + listed + record(144) + record(157) + record(132)
        )
        archive.writestr("xl/_rels/workbook.bin.rels", link.format("rId1", f"{kinds}/worksheet", "worksheets/s1.bin"))
        archive.writestr("xl/worksheets/s1.bin", tab)
    return file.getvalue()


def test_a_failed_formula_in_an_xlsb_file_is_an_error_with_its_place():
    number, error, failed_formula = 5, 3, 11
    assert sheet_files.read(xlsb(number, struct.pack("<d", 9)))[0].sheet.health == 9
    for data in (xlsb(error, b"\x17"), xlsb(failed_formula, b"\x17" + bytes(10))):
        assert "row 2, column B (health): this formula has no result (#REF!)" in refusal(data)


@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([["Name", "Health", "#REF!"], ["Bo", 9, 3]], "row 1, column C"),
        ([["Name", "Health", "Skills"], ["Bo", 9, "#N/A"]], "row 2, column C"),
        ([["Name", "Health", "Weapon"], ["Bo", 9, "#BEZUG!"]], "row 2, column C"),
    ],
)
def test_a_failed_formula_is_no_heading_skill_or_name_in_a_workbook_or_csv(rows, place):
    for data in (workbook(Party=rows), "\n".join(",".join(map(str, row)) for row in rows).encode()):
        assert place.lower() in refusal(data).lower() and "has no result" in refusal(data)


def test_a_name_on_two_tabs_is_an_error():
    rows = [["Name", "Health"], ["Maud", 9]]
    assert "Tab “B”, row 2: Maud is already on tab “A”, row 2" in refusal(workbook(A=rows, B=rows))


def test_a_tiny_workbook_that_would_fill_the_memory_is_refused():
    for data in fuzz.huge_workbooks():
        with pytest.raises(Refusal, match=r"too large|16 MiB"):
            sheet_files.read(data)


def test_what_is_no_sound_workbook_of_characters_is_told_so():
    with zipfile.ZipFile(document := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", "<w/>")
    assert "not a workbook" in refusal(document.getvalue())
    assert "damaged" in refusal((FIXTURES / "roster.xlsx").read_bytes()[:3000])
    assert "damaged" in refusal((FIXTURES / "roster.xls").read_bytes()[:700])
    assert "damaged" in refusal(fuzz.repacked("roster.xlsx", lambda xml: xml[: len(xml) // 2]))
    assert "no roster" in refusal(workbook(Costs=[["Item", "Price"], ["Rope", 2]]))
    assert "unhide" in refusal(workbook(Party=[["Name"], ["Maud"]], hidden=["Party"]))


def test_a_tab_of_gear_beside_the_roster_is_not_taken_for_characters():
    data = workbook(
        Party=[["Name", "HP"], ["Maud", 9, None, "ask Ann"]], Gear=[["Name", "Power", "Reach"], ["Pike", 6, 3]]
    )
    entries, notes = sheet_files.read_with_notes(data)
    assert [entry.sheet.name for entry in entries] == ["Maud"]
    assert notes == ["Skipped the unheaded column “D”.", "Skipped the tab “Gear”."]


def test_skills_manoeuvres_and_notes_are_read_with_ticked_boxes_and_line_breaks():
    rows = [
        ["Name", "Health", "Skill", "Skill level", "Manoeuvre", "Manoeuvre knock down", "Manoeuvre secret", "Notes"],
        ["Maud", 9, "Lore", 2.0, "Trip", True, False, "One\nTwo"],
        [None, None, "Stealth", 4],
    ]
    (entry,) = sheet_files.read(workbook(Party=rows))
    assert (entry.sheet.skills, entry.notes) == ((Skill("Lore", 2), Skill("Stealth", 4)), "One\nTwo")
    assert entry.sheet.manoeuvres == (Manoeuvre("Trip", 3, 0, knock_down=True),)
