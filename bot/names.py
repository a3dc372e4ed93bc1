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
DETAIL = " · "
"""Parts a name from the rest of an autocomplete label, which a client may send in place of the value."""

_QUOTES = str.maketrans(dict.fromkeys('‘’‚‛`´ʼ′"“”„«»', "'"))
_LONGEST_TYPED = 200
"""More than any name or label, with its markup. Discord lets 6,000 characters through."""
_JOINERS = "\u200c\u200d"
_END_OF_LATIN = "\u0250"
_DECORATION = ("So", "Sk", "Me", "Cf")
_PICTURES = re.compile(r"<a?:\w+:\d+>|:\w+:|[\ufe0e\ufe0f]")
_MARKS = re.compile(r"[\\*]|^\s*@")

Spelling = Callable[[str], str]


@dataclass(frozen=True)
class OtherMeanings(Generic[T]):
    """What else a name may mean where it is typed."""

    aliases: Mapping[str, Sequence[tuple[str, T]]]
    """Other words for what is named, such as a mention of its player. Those in lower case fit any case."""
    gone: Sequence[str] = ()
    """Names that mean nothing any more, and must not be taken for the beginning of another."""

    def is_gone(self, typed: str) -> bool:
        """Whether the text is one of the names that are gone."""
        gone = [(name, None) for name in self.gone]
        return bool(whole_matches(typed, gone)) or squeezed(typed) in filter(None, map(squeezed, self.gone))


def mentions(user: int | None) -> tuple[str, ...]:
    """How a mention of the user arrives in an option's text."""
    return (f"<@{user}>", f"<@!{user}>") if user else ()


def clean(text: str) -> str:
    """One line, with nothing invisible in it but the joiners that some scripts and emoji need."""
    line = " ".join(unicodedata.normalize("NFC", text).split())
    kept = (char for char in line if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).strip(_JOINERS).split())


def clean_name(text: str) -> str:
    """The text cleaned, or a refusal if it cannot be a name."""
    name = clean(text)
    check_name(name)
    return name


def key(name: str) -> str:
    """The name cleaned and without case. Two names with one key count as the same."""
    return clean(name).casefold()


@lru_cache(maxsize=4096)
def fold(text: str) -> str:
    """Without case, accents, outer spaces or quote style."""
    letters = unicodedata.normalize("NFKD", key(text.translate(_QUOTES)))
    bare = (char for char in letters if not unicodedata.combining(char))
    return "".join(anyascii(char) if char.isalpha() and char < _END_OF_LATIN else char for char in bare).strip("' ")


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """Folded, and without emoji or the marks that come along when a name is copied from a message."""
    letters = (" " if unicodedata.category(char) in _DECORATION else char for char in _PICTURES.sub(" ", fold(text)))
    return " ".join(_MARKS.sub("", "".join(letters)).split())


def squeezed(text: str) -> str:
    """Plain, and without spaces."""
    return plain(text).replace(" ", "")


def _readings(typed: str) -> list[str]:
    """The text, and each beginning of it that may be the name in an autocomplete label."""
    parts = typed[:_LONGEST_TYPED].split(DETAIL)
    return [DETAIL.join(parts[:n]) for n in range(len(parts), 0, -1)]


def whole_matches(typed: str, named: Sequence[tuple[str, T]]) -> list[tuple[str, T]]:
    """Those whose whole name is the text: exactly, else ignoring case, else folded, else but for their emoji."""
    spellings: tuple[tuple[Spelling, Spelling], ...] = ((str, str), (key, key), (fold, fold), (fold, plain))
    for text in _readings(typed):
        for of_text, of_name in spellings:
            wanted = of_text(text)
            if wanted and (found := [pair for pair in named if of_name(pair[0]) == wanted]):
                return found
    return []


def matches(
    typed: str, named: Sequence[tuple[str, T]], other_meanings: OtherMeanings[T] | None = None
) -> list[tuple[str, T]]:
    """Those that fit best: by the whole name, else by another word for it, else by its beginning."""
    typed = typed[:_LONGEST_TYPED]
    if found := whole_matches(typed, named):
        return found
    if other_meanings and (
        found := list(other_meanings.aliases.get(typed.strip()) or other_meanings.aliases.get(key(typed), ()))
    ):
        return found
    if other_meanings and other_meanings.is_gone(typed):
        return []
    if (wanted := squeezed(typed)) and (found := [pair for pair in named if squeezed(pair[0]) == wanted]):
        return found
    for spelling in (fold, plain):
        if (start := spelling(typed)) and (
            found := [pair for pair in named if _is_short_for(start, spelling(pair[0]))]
        ):
            return found
    return []


def _is_short_for(text: str, name: str) -> bool:
    """Whether the text is the name's beginning, or its two ends with an ellipsis. Rat 1 is not short for Rat 10."""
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
    """The one thing that the text names. `if_none` is the advice when there is nothing to choose from."""
    pairs = list(named)
    found = matches(typed, pairs, other_meanings)
    if len(found) == 1:
        return found[0][1]
    shown, names = clean(typed)[:60], [name for name, _ in pairs]
    if found:
        raise refusals.ambiguous_name(shown, some([name for name, _ in found]))
    way_out = f"Choose from: {some(names)}." if names else if_none
    if other_meanings and other_meanings.is_gone(typed):
        raise Invalid(f"“{shown}” is no longer in this fight. {way_out}")
    if close := difflib.get_close_matches(shown, names, 1):
        way_out = f"Did you mean {close[0]}?"
    raise Invalid(f"There is no {what} called “{shown}”. {way_out}")


def containing(typed: str, named: Iterable[tuple[str, T]]) -> list[tuple[str, T]]:
    """For autocomplete: those whose name contains the text, each name once, and those that begin with it first."""
    wanted = fold(typed.split(DETAIL)[0])
    fitting = [pair for pair in dict(named).items() if wanted in fold(pair[0])]
    return sorted(fitting, key=lambda pair: not fold(pair[0]).startswith(wanted))


def some(names: list[str], most: int = 12) -> str:
    """The first few, and how many more there are."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def numbered(name: str, number: int) -> str:
    """The name of a copy, cut short if the number would not fit."""
    suffix = f" {number}"
    return name[: MAX_NAME - len(suffix)].rstrip() + suffix


def without_number(name: str) -> tuple[str, int | None]:
    """Splits a copy's name from its number, if it has one."""
    match = re.fullmatch(r"(.+) ([0-9]{1,3})", name)
    return (match[1], int(match[2])) if match else (name, None)


def unused(name: str, taken: Iterable[str]) -> str:
    """The name itself if it is free, else with the lowest number that makes it so."""
    keys = set(map(key, taken))
    return next(new for n in count(1) if key(new := name if n == 1 else numbered(name, n)) not in keys)
