"""Reads character sheets from a workbook (.xlsx, .ods or .xls), using every tab that lists characters."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from typing import Any

from bot.files.sheets import workbook_worker
from bot.files.sheets.problems import NoSheet, Problems, quoted
from bot.files.sheets.sheet_fields import RawSheet
from bot.files.sheets.sheet_table import NO_HEADER, RosterTable, TableRow, find_header
from bot.limits import MIB
from rules import Invalid

MAX_UNPACKED = 16 * MIB
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MAIN_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_TIMEOUT_SECONDS = 10
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_UNREADABLE = (
    "That workbook is damaged, locked with a password or too large, or is no workbook: "
    "save the roster again as .xlsx, .ods or CSV."
)
_TOO_LARGE = (
    "That workbook is too large to read, perhaps for one stray cell far from the rest: "
    "copy the roster alone into a new one."
)


def is_workbook(data: bytes) -> bool:
    """Returns whether the data starts with the signature of a zip file (.xlsx, .ods) or of an .xls file."""
    return data.startswith((_ZIP, _OLD_OFFICE))


def find(data: bytes, problems: Problems) -> list[RawSheet]:
    """Returns the characters on all the tabs, with their cells still unparsed."""
    tabs: list[tuple[str, list[TableRow], RosterTable | None]] = []
    for tab in _open(data):
        rows = [(n, [""] * tab["left"] + cells) for n, cells in tab["rows"]]
        if tab["hidden"]:
            problems.skip("hidden tab", tab["name"])
        elif rows:
            header = find_header(rows)
            table = header and RosterTable(header[1], problems, f"tab {quoted(tab['name'])}, ")
            tabs.append((tab["name"], rows, table))
    # If another tab is a real roster, a tab with only names probably lists the players.
    has_numbers = any(table and not table.has_only_names for _, _, table in tabs)
    # If another tab has a health column, a tab without that column probably lists weapons or carts.
    has_health = any(table and table.has_health for _, _, table in tabs)
    found: list[RawSheet] = []
    rosters, why_not = 0, NoSheet(NO_HEADER)
    for name, rows, table in tabs:
        try:
            if table:
                table.check_header()
        except NoSheet as no_sheet:
            table, why_not = None, no_sheet
        if table is None or (has_numbers and table.has_only_names) or (has_health and not table.has_health):
            problems.skip("tab", name)
        else:
            rosters += 1
            found += _read(table, rows)
    if not rosters:
        if "hidden tab" in problems.skipped:
            raise NoSheet("No tab that is shown in that workbook is a roster: unhide the one that is")
        raise why_not
    return found


def _read(table: RosterTable, rows: list[TableRow]) -> list[RawSheet]:
    for n, row in rows:
        # A date already fails to parse as a number, but it would be accepted as a name.
        for index, column in enumerate(table.columns if n > table.header_row else ()):
            if column and column[1] == "name" and _DATE.fullmatch(row[index]):
                table.problems.add(table.place(n, index), f"{quoted(row[index])} is a date. Make the column text.")
        table.take(n, row)
    return table.finish()


def _open(data: bytes) -> list[dict[str, Any]]:
    if data.startswith(_ZIP):
        _check_archive(data)
    try:
        worker = subprocess.run(
            [sys.executable, "-P", workbook_worker.__file__],
            input=data,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
            env={name: value for name, value in os.environ.items() if name not in ("DISCORD_TOKEN", "DATABASE_URL")},
        )
    except subprocess.TimeoutExpired:
        raise Invalid(_TOO_LARGE) from None
    if worker.returncode == 1:
        # Status 1 is an uncaught Python exception, so the installation is at fault, not the file.
        raise RuntimeError(f"the workbook reader failed: {worker.stderr.decode(errors='replace')[-500:]}")
    if worker.returncode:
        # Any status that the worker does not define means that it aborted at its memory limit.
        raise Invalid(_UNREADABLE if worker.returncode == workbook_worker.UNREADABLE else _TOO_LARGE)
    tabs: list[dict[str, Any]] = json.loads(worker.stdout)
    return tabs


def _check_archive(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OverflowError):
        raise Invalid(_UNREADABLE) from None
    if _MAIN_PARTS.isdisjoint(part.filename for part in parts):
        raise Invalid("That file is an archive or a document, not a workbook: save the roster as .xlsx, .ods or CSV.")
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise Invalid("That workbook is larger than the limit of 16 MiB once unpacked. Split it, or save it as CSV.")
