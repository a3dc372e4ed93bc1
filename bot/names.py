"""Names as people type them."""

import difflib
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import TypeVar

from anyascii import anyascii

from rules import Ambiguous, Invalid
from rules.sheet import MAX_NAME, check_name

T = TypeVar("T")
DETAIL = " · "
"""Parts a name from the rest of an autocomplete label, which a client may send in place of the value."""

_QUOTES = str.maketrans(dict.fromkeys('‘’‚‛`´ʼ′"“”„«»', "'"))
_JOINERS = "\u200c\u200d"
_END_OF_LATIN = "\u0250"


def clean(text: str) -> str:
    """One line, with nothing invisible in it but the joiners that some scripts and emoji need."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (char for char in line if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).strip(_JOINERS).split())


def clean_name(text: str) -> str:
    name = clean(text)
    check_name(name)
    return name


def key(name: str) -> str:
    """Two names with one key cannot stand side by side."""
    return clean(name).casefold()


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Without case, accents, outer spaces or quote style."""
    letters = unicodedata.normalize("NFKD", key(text.translate(_QUOTES)))
    bare = (char for char in letters if not unicodedata.combining(char))
    return "".join(anyascii(char) if char.isalpha() and char < _END_OF_LATIN else char for char in bare).strip("' ")


def matches(typed: str, named: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
    """Those that fit best: exactly, else ignoring case, else folded, else by their beginning."""
    forms: tuple[Callable[[str], str], ...] = (str, key, fold)
    for text in dict.fromkeys((typed, typed.split(DETAIL)[0])):
        for form in forms:
            wanted = form(text)
            if found := [pair for pair in named if form(pair[0]) == wanted]:
                return found
    start = fold(typed)
    return [pair for pair in named if start and fold(pair[0]).startswith(start)]


def find(typed: str, named: Iterable[tuple[str, T]], what: str, if_none: str = "") -> T:
    """The one thing that the text names. `if_none` is the way out when there is nothing to choose from."""
    pairs = list(named)
    found = matches(typed, pairs)
    if len(found) == 1:
        return found[0][1]
    shown = clean(typed)[:60]
    if found:
        raise Ambiguous(f"“{shown}” could be {_some([name for name, _ in found])}. Type more of the name.")
    names = [name for name, _ in pairs]
    close = difflib.get_close_matches(shown, names, 1)
    way_out = f"Did you mean {close[0]}?" if close else f"Choose from: {_some(names)}." if names else if_none
    raise Invalid(f"There is no {what} called “{shown}”. {way_out}".strip())


def _some(names: list[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def numbered(name: str, number: int) -> str:
    suffix = f" {number}"
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def unused(name: str, taken: Iterable[str]) -> str:
    """The name itself if it is free, else with the lowest number that makes it so."""
    keys = set(map(key, taken))
    return next(new for n in count(1) if key(new := name if n == 1 else numbered(name, n)) not in keys)
