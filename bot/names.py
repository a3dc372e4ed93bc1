"""Cleaning, comparing and finding names as people type them."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Generic, TypeVar

from anyascii import anyascii

from bot import refusals
from rules import Invalid
from rules.model.sheet import MAX_NAME, check_name

T = TypeVar("T")
DETAIL_SEPARATOR = " · "
"""The dot in an autocomplete label like "Bo · NPC". Discord may send the whole label in place of its value."""

_QUOTES = str.maketrans(dict.fromkeys('‘’‚‛`´ʼ′"“”„«»', "'"))
_LONGEST_TYPED = 200
"""Typed text is cut to this length before matching. Any real name or autocomplete label fits."""
_JOINERS = "\u200c\u200d"
_END_OF_LATIN = "\u0250"
_DECORATION = ("So", "Sk", "Me", "Cf")
_EMOJI_CODES = re.compile(r"<a?:\w+:\d+>|:\w+:|[\ufe0e\ufe0f]")
_MARKUP = re.compile(r"[\\*]|^\s*@")

Normaliser = Callable[[str], str]


@dataclass(frozen=True)
class OtherMeanings(Generic[T]):
    """Extra rules for a lookup by name: aliases to accept, and former names to reject."""

    aliases: Mapping[str, Sequence[tuple[str, T]]]
    """Maps an alias, such as a player's @mention, to its (name, item) pairs. A lower-case alias matches any case."""
    gone: Sequence[str] = ()
    """Names of fighters that have left. Typing one must not match another name that starts the same way."""

    def is_gone(self, typed: str) -> bool:
        """Checks whether the text is one of the names in `gone`."""
        gone = [(name, None) for name in self.gone]
        return bool(whole_matches(typed, gone)) or without_spaces(typed) in filter(None, map(without_spaces, self.gone))


def mentions(user: int | None) -> tuple[str, ...]:
    """Returns the two forms in which a mention of the user can arrive in an option's text."""
    return (f"<@{user}>", f"<@!{user}>") if user else ()


def clean(text: str) -> str:
    """Returns the text on one line, with no invisible characters except the joiners that scripts and emoji need."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (char for char in line if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).strip(_JOINERS).split())


def clean_name(text: str) -> str:
    """Returns the cleaned text, or refuses if it is not a valid name."""
    name = clean(text)
    check_name(name)
    return name


def key(name: str) -> str:
    """Returns the name cleaned and casefolded. Two names with the same key count as the same name."""
    return clean(name).casefold()


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Normalises the text for matching, ignoring case, accents, outer spaces and quote style."""
    letters = unicodedata.normalize("NFKD", key(text.translate(_QUOTES)))
    bare = (char for char in letters if not unicodedata.combining(char))
    return "".join(anyascii(char) if char.isalpha() and char < _END_OF_LATIN else char for char in bare).strip("' ")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Applies `fold`, then removes emoji and the markup that comes along when a name is copied from a message."""
    letters = (" " if unicodedata.category(char) in _DECORATION else char for char in _EMOJI_CODES.sub(" ", fold(text)))
    return " ".join(_MARKUP.sub("", "".join(letters)).split())


def without_spaces(text: str) -> str:
    """Applies `plain`, then removes all spaces."""
    return plain(text).replace(" ", "")


def _possible_names(typed: str) -> list[str]:
    """Returns the names that a typed autocomplete label may hold, longest first: "Bo · NPC", then "Bo"."""
    parts = typed[:_LONGEST_TYPED].split(DETAIL_SEPARATOR)
    return [DETAIL_SEPARATOR.join(parts[:n]) for n in range(len(parts), 0, -1)]


def whole_matches(typed: str, named: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
    """Returns the (name, item) pairs whose whole name is the typed text.

    It tries an exact match first, then ignores case, then accents and quote style, then the name's emoji.
    """
    normalisers: tuple[tuple[Normaliser, Normaliser], ...] = ((str, str), (key, key), (fold, fold), (fold, plain))
    for text in _possible_names(typed):
        for normalise_text, normalise_name in normalisers:
            wanted = normalise_text(text)
            if wanted and (found := [pair for pair in named if normalise_name(pair[0]) == wanted]):
                return found
    return []


def matches(
    typed: str, named: Sequence[tuple[str, T]], other_meanings: OtherMeanings[T] | None = None
) -> list[tuple[str, T]]:
    """Returns the (name, item) pairs that match best: by whole name, else by alias, else by prefix."""
    typed = typed[:_LONGEST_TYPED]
    if found := whole_matches(typed, named):
        return found
    if other_meanings:
        if found := list(other_meanings.aliases.get(typed.strip()) or other_meanings.aliases.get(key(typed), ())):
            return found
        if other_meanings.is_gone(typed):
            return []
    if (wanted := without_spaces(typed)) and (found := [pair for pair in named if without_spaces(pair[0]) == wanted]):
        return found
    for normalise in (fold, plain):
        start = normalise(typed)
        if start and (found := [pair for pair in named if _is_short_for(start, normalise(pair[0]))]):
            return found
    return []


def _is_short_for(text: str, name: str) -> bool:
    """Checks whether the text abbreviates the name, as "gob" or "gob...ief". "rat 1" is not short for "rat 10"."""
    head, cut, tail = text.partition("...")
    if cut and name.startswith(head.strip()):
        return name.endswith(tail) and not (tail.isdigit() and name[: -len(tail)][-1:].isdigit())
    return name.startswith(text) and not (text[-1].isdigit() and name[len(text) :][:1].isdigit())


def find(
    typed: str,
    named: Iterable[tuple[str, T]],
    what: str,
    if_none: str = "There is none to choose from, so add one first.",
    other_meanings: OtherMeanings[T] | None = None,
) -> T:
    """Returns the one item that the text names, or refuses. `if_none` is the refusal's advice if `named` is empty."""
    pairs = list(named)
    found = matches(typed, pairs, other_meanings)
    if len(found) == 1:
        return found[0][1]
    shown, names = clean(typed)[:60], [name for name, _ in pairs]
    if found:
        raise refusals.ambiguous_name(shown, short_list([name for name, _ in found]))
    way_out = f"Choose from: {short_list(names)}." if names else if_none
    if other_meanings and other_meanings.is_gone(typed):
        raise Invalid(f"“{shown}” is no longer in this fight. {way_out}")
    if close := difflib.get_close_matches(shown, names, 1):
        way_out = f"Did you mean {close[0]}?"
    raise Invalid(f"There is no {what} called “{shown}”. {way_out}")


def containing(typed: str, named: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """For autocomplete: returns the pairs whose name contains the text, each name once, prefix matches first."""
    wanted = fold(typed.split(DETAIL_SEPARATOR)[0])
    fitting = [pair for pair in dict(named).items() if wanted in fold(pair[0])]
    return sorted(fitting, key=lambda pair: not fold(pair[0]).startswith(wanted))


def short_list(names: list[str], most: int = 12) -> str:
    """Joins the first `most` names with commas, and counts the rest: "Ash, Bo and 3 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def numbered(name: str, number: int) -> str:
    """Returns a name like "Wolf 2", shortening the name if the number would not fit."""
    suffix = f" {number}"
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def without_number(name: str) -> tuple[str, int | None]:
    """Splits "Wolf 2" into ("Wolf", 2). The number is None if the name has none."""
    match = re.fullmatch(r"(.+) ([0-9]{1,3})", name)
    return (match[1], int(match[2])) if match else (name, None)


def unused(name: str, taken: Iterable[str]) -> str:
    """Returns the name if it is not `taken`, or else adds the lowest free number: "Wolf 2"."""
    keys = set(map(key, taken))
    return next(new for n in count(1) if key(new := name if n == 1 else numbered(name, n)) not in keys)
