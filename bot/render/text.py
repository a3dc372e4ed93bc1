"""Text that is safe to send, and fits."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from anyascii import anyascii

BELOW = "\n\u2003"
"""Begins an indented line of detail. Small print (-#) is not shown as such in every embed."""
_LONGEST_QUOTED = 700
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[>#+-]")
_LIST_NUMBER = re.compile(r"^(\d+)\.(?= |$)")
_LINKS = re.compile(r"@|:(?=//)|(?<=discord)\.|(?<=discordapp)\.", re.IGNORECASE)
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(rf"{_LETTER}(?:[ \d'’\"\u200c\u200d-]*{_LETTER})*(?: ?[0-9]++(?![%/]))?")


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    """Users' text as text: one line, with no markup, mention, timestamp or link."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return isolate(_LINKS.sub("\\g<0>\u200b", _LIST_NUMBER.sub(r"\1\\.", line)))


def quoted(text: str) -> list[str]:
    """Users' text of several lines as a quotation, in lines that each fit a message however much is escaped."""
    lines = (part for line in text.splitlines() for part in textwrap.wrap(line, _LONGEST_QUOTED) or ["\u200b"])
    return [f"> {escape(line)}" for line in lines]


def isolate(text: str) -> str:
    """Sets each right-to-left name apart, with its copy's number, so that it cannot reorder what stands beside it."""
    return text if text.isascii() else _RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", text)


def bold(text: str) -> str:
    """Users' text, escaped and in bold."""
    return f"**{escape(text)}**"


def mention(user: int | None) -> str:
    """The user, as Discord shows a mention of them. It notifies only those in a message's `pings`."""
    return f"<@{user}>" if user else "someone"


def role_mention(role: int) -> str:
    """The role, as Discord shows a mention of it."""
    return f"<@&{role}>"


def length(text: str) -> int:
    """The text's length in UTF-16 units, the stricter of the two ways to count."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    """The text, cut to the limit with an ellipsis if it is longer."""
    if length(text) <= limit:
        return text
    kept = text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    return kept.rstrip("\\ ") + "…"


def shorten(name: str, limit: int) -> str:
    """The name, cut in the middle if it is too long: copies differ only in their last characters."""
    return name if length(name) <= limit else clip(name, limit - length(name[-3:])) + name[-3:].strip()


def pages(lines: Iterable[str], limit: int) -> list[str]:
    """Whole lines, as many to a page as fit."""
    done: list[str] = []
    room = -1
    for line in (clip(line, limit) for line in lines):
        needs = length(line) + 1
        if needs <= room:
            done[-1] += "\n" + line
            room -= needs
        elif line:
            done.append(line)
            room = limit + 1 - needs
    return [page.rstrip() for page in done]


def plural(count: int, noun: str) -> str:
    """Such as "1 action" or "2 actions"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def listing(items: Sequence[str], most: int = 8) -> str:
    """Such as "A, B and C". Beyond the first `most`, the rest are counted."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most} more"
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def percent(chance: Fraction | float) -> str:
    """The chance in whole percent."""
    return f"{float(chance):.0%}"


def file_name(name: str, suffix: str) -> str:
    """A name for a file that any system takes."""
    return (re.sub(r"[^a-z0-9]+", "-", anyascii(name).lower()).strip("-")[:40] or "export") + suffix
