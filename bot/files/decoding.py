"""From bytes to text, and from text to JSON, as people's programs really save them."""

import codecs
import json
import math
import re
from typing import Any, NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from bot import names
from rules import Invalid

_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1252"]
# Python has these as text codecs, but no program saves a file in them.
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape", "charmap", "undefined")


class Decoded(NamedTuple):
    text: str
    encoding: str

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith(("utf", "ascii"))


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The text of a file, in the encoding that is named, or else in Unicode or Windows-1252."""
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    found = min(fits, key=_preference, default=None)
    if encoding:
        return _as_named(data, known_encoding(encoding), found)
    if found is None or "\x00" in (text := _trimmed(str(found))):
        raise Invalid(
            "That file is not text in Unicode or Windows-1252: save it as UTF-8, or give a sheet's encoding option."
        )
    return Decoded(text, _usual_name(found.encoding))


def _preference(match: CharsetMatch) -> tuple[bool, bool, bool]:
    """Text before binary, then UTF-8, then Windows-1252.

    The library ranks by likeness to prose, by which a few names with an emoji or an accent often lose to nonsense.
    """
    return "\x00" in str(match).rstrip("\x00"), match.encoding not in ("ascii", "utf_8"), match.encoding != "cp1252"


def known_encoding(typed: str) -> str:
    """The codec for a name that someone typed."""
    name = names.clean(typed)[:40]
    try:
        codec = codecs.lookup(name).name
        if codec not in _NOT_FOR_FILES and "a".encode(codec):
            return codec
    except LookupError:
        pass
    raise Invalid(f"There is no text encoding called “{name}”. Give one such as utf-8, windows-1251 or shift-jis.")


def _usual_name(codec: str) -> str:
    return re.sub(r"^cp(?=125\d$)", "Windows-", codec).replace("_", "-")


def _as_named(data: bytes, codec: str, found: CharsetMatch | None) -> Decoded:
    wrong = f"That file is not in the encoding {_usual_name(codec)}"
    try:
        text = _trimmed(data.decode(codec))
    except UnicodeError:
        raise Invalid(f"{wrong}. Give another encoding, or save the file as UTF-8.") from None
    # A code page reads almost any bytes, and would turn sound Unicode into nonsense.
    if found and (found.bom or found.encoding == "utf_8") and not data.isascii() and text != _trimmed(str(found)):
        raise Invalid(f"{wrong}, but in {_usual_name(found.encoding)}. Leave out the encoding option.")
    if "\x00" in text:
        raise Invalid(f"{wrong}, or is not text. Give another encoding, or save the file as UTF-8.")
    return Decoded(text, _usual_name(codec))


def _trimmed(text: str) -> str:
    text = text.lstrip("\ufeff").rstrip("\x1a\x00")
    if "```" not in text:
        return text
    # What is copied from a chat comes in a fence. Its lines are emptied, so that rows keep their numbers.
    return re.sub(r"\A(\s*)```[a-zA-Z]*|(?<=[\r\n])```\s*\Z", r"\1", text)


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
