"""A program that reads a workbook from standard input, and prints the text of its cells as JSON.

It runs in its own process, with a memory limit. The Calamine library allocates every cell between the first and the
last, so a tiny file can need gigabytes, and Calamine aborts the process when memory runs out.
"""

import contextlib
import datetime
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MEMORY = 256 * 1024 * 1024
MAX_CELLS, MAX_TEXT = 2_000_000, 2 * 1024 * 1024
# Exit statuses.
UNREADABLE, TOO_LARGE = 3, 4

# Calamine returns a failed or uncalculated formula as an empty cell, which would import as the default value.
# These (pattern, replacement) pairs turn such cells into text first.
_FORMULAS_WITHOUT_RESULT = (
    (rb"""(<(?:\w+:)?c\s[^<>]*?\bt=)["']e["']""", rb'\1"str"'),
    (
        rb'<((?:\w+:)?)c((?: r="\w+")?)(?![^<>]*\bt="str")([^<>]*?)(?: t="\w+")?>\s*'
        rb"<\1f\b[^<>]*(?:/>|>[^<]*</\1f>)\s*(?:<\1v\s*/>|<\1v></\1v>)?\s*</\1c>",
        rb'<\1c\2\3 t="str"><\1v>#UNCALCULATED!</\1v></\1c>',
    ),
    (
        rb'<table:table-cell(?=[^<>]*calcext:value-type="error")(?:[^<>]*?( table:number-columns-repeated="\d+"))?'
        rb"[^<>]*(?<!/)>",
        rb'<table:table-cell\1 office:value-type="string">',
    ),
    (
        rb"<table:table-cell(?=[^<>]*table:formula=)(?![^<>]*office:value-type=)([^<>]*)(?:/>|></table:table-cell>)",
        rb'<table:table-cell\1 office:value-type="string"><text:p>#UNCALCULATED!</text:p></table:table-cell>',
    ),
)


# The error codes of .xls and .xlsb, then the .xlsb record types for an error, a formula's error and text.
_ERRORS = {0: "#NULL!", 7: "#DIV/0!", 15: "#VALUE!", 23: "#REF!", 29: "#NAME?", 36: "#NUM!", 42: "#N/A"}
_ERROR_RECORDS, _TEXT_RECORD = (b"\x03", b"\x0b"), 6
_RECORD_HEAD = re.compile(rb"([\x80-\xff]?[\x00-\x7f])([\x80-\xff]{0,3}[\x00-\x7f])")


def _errors_as_text(tab: bytes) -> Iterator[bytes]:
    """Yields a binary .xlsb tab in chunks, with each error cell (such as #REF!) rewritten as a text cell."""
    # A record is: type, varint size, body.
    at = copied = 0
    while head := _RECORD_HEAD.match(tab, at):
        at = head.end() + sum((byte & 0x7F) << 7 * n for n, byte in enumerate(head[2]))
        if head[1] in _ERROR_RECORDS:
            place, text = tab[head.end() : head.end() + 8], _ERRORS.get(tab[head.end() + 8], "#ERROR!")
            body = place + len(text).to_bytes(4, "little") + text.encode("utf-16-le")
            yield tab[copied : head.start()] + bytes([_TEXT_RECORD, len(body)]) + body
            copied = at
    yield tab[copied:]


def _errors_in_xls(data: bytes) -> dict[str, list[tuple[int, int, str]]]:
    """Returns (row, column, text) of each error cell, by tab. Uses xlrd, since Calamine reads errors as empty cells."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=data, logfile=io.StringIO(), ragged_rows=True, ignore_workbook_corruption=True
    )
    return {
        tab.name: [
            (row, column, _ERRORS.get(tab.cell_value(row, column), "#ERROR!"))
            for row in range(tab.nrows)
            for column, kind in enumerate(tab.row_types(row))
            if kind == xlrd.XL_CELL_ERROR
        ]
        for tab in book.sheets()
    }


def _repacked(data: bytes) -> bytes:
    """Rezips the workbook with error cells, such as #REF!, as text. The caller has checked the unzipped size."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if name == "content.xml" or (name.startswith("xl/worksheets/") and name.endswith(".xml")):
                for pattern, replacement in _FORMULAS_WITHOUT_RESULT:
                    part = re.sub(pattern, replacement, part)
            elif re.fullmatch(r"xl/worksheets/[^/]+\.bin", name):
                part = b"".join(_errors_as_text(part))
            new.writestr(name, part)
    return copy.getvalue()


def _text(value: object) -> str:
    if isinstance(value, float):
        # Round as a spreadsheet displays, so that 7.0 and a formula's 6.999999999999999 are both 7.
        return f"{value:.15g}"
    return f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else str(value)


def _tabs(data: bytes) -> list[dict[str, object]]:
    """Returns each non-empty tab: its name, whether it is hidden, its first column, and its numbered non-empty rows."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(_repacked(data) if data.startswith(b"PK") else data))
    errors = {} if data.startswith(b"PK") else _errors_in_xls(data)
    tabs: list[dict[str, object]] = []
    cells = text = 0
    for index, about in enumerate(book.sheets_metadata):
        if about.typ != SheetTypeEnum.WorkSheet or (tab := book.get_sheet_by_index(index)).start is None:
            continue
        top, left = tab.start
        if (cells := cells + tab.height * (left + tab.width)) > MAX_CELLS:
            raise MemoryError
        table = tab.to_python()
        for row_index, column, error in errors.get(about.name, ()):
            table[row_index - top][column - left] = error
        rows = [(n, list(map(_text, row))) for n, row in enumerate(table, top + 1) if set(row) != {""}]
        if (text := text + sum(len(cell) for _, row in rows for cell in row)) > MAX_TEXT:
            raise MemoryError
        hidden = about.visible != SheetVisibleEnum.Visible
        tabs.append({"name": about.name[:100], "hidden": hidden, "left": left, "rows": rows})
    return tabs


def _cap_memory() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # This can fail on macOS, or if the host has set a lower limit.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


def main() -> int:
    """Reads the workbook and prints its tabs. Returns the exit status."""
    _cap_memory()
    try:
        json.dump(_tabs(sys.stdin.buffer.read()), sys.stdout)
    except BaseException as error:
        # A panic in Rust is not an Exception.
        return TOO_LARGE if isinstance(error, MemoryError) or "limit exceeded" in str(error) else UNREADABLE
    return 0


if __name__ == "__main__":
    sys.exit(main())
