"""Decodes uploaded files to text and parses JSON, allowing for the quirks of the programs that saved them."""

import codecs
import json
import logging
import re
from typing import Any, NamedTuple

from bot import names
from rules import Invalid

_NEVER_FAILS = "latin-1"
"""Decodes any bytes. It is tried last, so that bs4's `UnicodeDammit` never goes on to guess an encoding."""
# Python has these text codecs, but no program saves files in them.
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "charmap", "undefined")

# bs4 logs a warning about lost characters for every empty file.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Decoded(NamedTuple):
    """A file's text, and the common name of the encoding that it was decoded with."""

    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        """Whether the encoding is UTF or ASCII. Any other may be a wrong guess, which garbles accented names."""
        return self.encoding.startswith(("utf", "ascii"))


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decodes a file using its byte order mark, else `encoding` if given, else UTF-8 or Windows-1252."""
    # Imported on first use, since it takes 2 MB of memory.
    from bs4.dammit import UnicodeDammit

    allowed = [known_encoding(encoding)] if encoding else ["utf-8", "windows-1252"]
    found = UnicodeDammit(data, user_encodings=[*allowed, _NEVER_FAILS])
    text, used, marked = _trimmed(found.unicode_markup or ""), found.original_encoding, found.detector.sniffed_encoding
    if marked and used != marked:
        raise Invalid(f"That file is marked as {marked}, but some of it is not. Check its names, and save it again.")
    if used is None or used == _NEVER_FAILS or "\x00" in text:
        tried = f"the encoding {_usual_name(allowed[0])}" if encoding else "UTF-8 or Windows-1252"
        raise Invalid(
            f"That file is not text in {tried}: save it as UTF-8, "
            "or give another with the encoding option, such as utf-16-le or shift-jis."
        )
    return Decoded(text, _usual_name(used))


def known_encoding(typed: str) -> str:
    """Returns Python's codec name for an encoding that a user typed. Raises `Invalid` if there is none."""
    name = names.clean(typed)[:40]
    try:
        codec = codecs.lookup(name).name
        if codec not in _NOT_FOR_FILES and "a".encode(codec):
            return codec
    except LookupError:
        pass
    raise Invalid(f"There is no text encoding called “{name}”. Give one such as utf-8, windows-1251 or shift-jis.")


def _usual_name(codec: str) -> str:
    return re.sub(r"^(cp|windows-)(?=125\d$)", "Windows-", codec).replace("_", "-")


def _trimmed(text: str) -> str:
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if "```" not in text:
        return text
    # Text copied from a chat comes in a code fence. Blank the fence lines, so that rows keep their numbers.
    return re.sub(r"\A(\s*)```[a-zA-Z]*|(?<=[\r\n])```\s*\Z", r"\1", text)


def parse_json(text: str) -> Any:
    """Parses JSON. Raises `Invalid` for a duplicate key, or for a syntax error, with its position and likely cause."""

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
