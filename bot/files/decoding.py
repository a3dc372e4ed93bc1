"""From bytes to text, and from text to JSON, as people's programs really save them."""

import codecs
import json
import re
from typing import Any

from bot import names
from rules import Invalid

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHER_FORMATS = {
    b"PK\x03\x04": "a workbook or an archive",
    b"\xd0\xcf\x11\xe0": "an old Excel workbook",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed",
}


def decode(data: bytes) -> str:
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Invalid(f"That file is {what}. Save it as CSV or JSON, and send that.")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise Invalid(f"That file is not text in one encoding (at byte {error.start}). Save it as UTF-8.") from None
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    # What is copied from a chat comes in a fence. Its lines are emptied, so that rows keep their numbers.
    text = re.sub(r"\A(\s*)```[a-zA-Z]*|(?<=[\r\n])```\s*\Z", r"\1", text)
    if "\x00" in text:
        raise Invalid("That file is not text. Save it as CSV or JSON, in UTF-8.")
    if not text.strip():
        raise Invalid("That file is empty.")
    return text


def _unmarked(data: bytes) -> str:
    head = data[:400]
    if head.count(0) > len(head) / 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        data.decode()
    except UnicodeDecodeError:
        # Text that is mostly sound UTF-8 has been damaged or spliced, and reading it as Windows-1252 would garble it.
        loose = data.decode(errors="replace")
        sound = sum(char > "\x7f" for char in loose) - loose.count("\ufffd")
        return "utf-8" if sound >= loose.count("\ufffd") else "cp1252"
    return "utf-8"


def parse_json(text: str) -> Any:
    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = dict(pairs)
        if len(found) < len(pairs):
            seen: set[str] = set()
            twice = next(key for key, _ in pairs if key in seen or seen.add(key))  # type: ignore[func-returns-value]
            raise Invalid(f"The key “{names.clean(twice)[:40]}” appears twice in one object. Keep one.")
        return found

    try:
        return json.loads(text, object_pairs_hook=no_repeats, strict=False)
    except json.JSONDecodeError as error:
        raise Invalid(f"Line {error.lineno}, column {error.colno}: this is not valid JSON. {_hint(error)}") from None
    except (RecursionError, ValueError):
        raise Invalid("That JSON is nested too deeply, or has a number far too long, to be a sheet.") from None


def _hint(error: json.JSONDecodeError) -> str:
    ahead, behind = error.doc[error.pos : error.pos + 2], error.doc[: error.pos].rstrip()
    if ahead[:1] in ("“", "”", "‘", "’", "'"):
        return 'Use straight double quotes (").'
    if ahead[:1] in ("}", "]") and behind.endswith(","):
        return "Take out the comma before the closing bracket."
    if ahead in ("//", "/*") or ahead[:1] == "#":
        return "JSON has no comments, so take that out."
    if error.msg == "Extra data":
        return "Several sheets go in one list: [{...}, {...}]."
    return f"{error.msg}."
