"""Escapes, truncates and formats text for Discord."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache

from anyascii import anyascii

BELOW = "\n\u2003"
"""Starts an indented detail line. Discord's small print (-#) is not used because some embeds do not render it."""
_LONGEST_QUOTED, _LONGEST_QUOTED_ESCAPED = 700, 880
"""The most characters of a quoted line, before and after escaping. The shortest page holds 900."""
_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[>#+-]")
_LAST_WORD = re.compile(r"(?<= )[^\W\d]{3,}(?: \d+)?$")
DECORATION = re.compile("[🏆⚔🛡🪖🤝🗡💥💫💡⏳⏰▶⏸⏱⚖🏁💤🤖🏳⏪⏩🛏❗🔵🟥🔶🔺⭐➕💬📜🎯🏃⚠💨]\ufe0f?[ \u00a0]?")
"""A symbol that plain mode removes."""
_LIST_NUMBER = re.compile(r"^(\d+)\.(?= |$)")
_LINKS = re.compile(r"@|:(?=//)|(?<=discord)\.|(?<=discordapp)\.", re.IGNORECASE)
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefe\U00010800-\U00010fff\U0001e800-\U0001efff]"
_RIGHT_TO_LEFT = re.compile(rf"{_LETTER}(?:[ \d'’\"\u200c\u200d-]*{_LETTER})*(?: ?[0-9]++(?![%/]))?")


@lru_cache(maxsize=2048)
def escape(text: str) -> str:
    """Makes user text safe to send: one line, with no markup, mention, timestamp or link."""
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    # Without an invisible letter in its place, removing a symbol could join what is left into markup or a link.
    line = DECORATION.sub("\u200b\\g<0>", line)
    return isolate(_LINKS.sub("\\g<0>\u200b", _LIST_NUMBER.sub(r"\1\\.", line)))


def quoted(text: str) -> list[str]:
    """Formats multi-line user text as a quotation, wrapped so that each line fits a message even after escaping."""
    return [f"> {line}" for paragraph in text.splitlines() for line in _wrapped_and_escaped(paragraph)]


def _wrapped_and_escaped(paragraph: str) -> list[str]:
    lines = [escape(line) for line in textwrap.wrap(paragraph, _LONGEST_QUOTED)]
    if any(length(line) > _LONGEST_QUOTED_ESCAPED for line in lines):
        # Escaping can double a line's length.
        lines = [escape(line) for line in textwrap.wrap(paragraph, _LONGEST_QUOTED_ESCAPED // 2)]
    return lines or [escape("\u200b")]


def isolate(text: str) -> str:
    """Wraps right-to-left text, such as an Arabic name, in Unicode isolates so that it cannot reorder the line."""
    return text if text.isascii() else _RIGHT_TO_LEFT.sub("\u2068\\g<0>\u2069", text)


def bold(text: str) -> str:
    """Returns user text escaped and in bold."""
    return f"**{escape(text)}**"


def mention(user: int | None) -> str:
    """Returns a mention of the user. It notifies them only if they are in the message's `pings`."""
    return f"<@{user}>" if user else "someone"


def role_mention(role: int) -> str:
    """Returns a mention of the role."""
    return f"<@&{role}>"


def length(text: str) -> int:
    """Returns the length in UTF-16 code units, which is never less than the length in characters."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, limit: int) -> str:
    """Truncates the text to `limit`, ending with an ellipsis if anything was cut."""
    if length(text) <= limit:
        return text
    kept = text.encode("utf-16-le")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    return kept.rstrip("\\ ") + "…"


def shorten(name: str, limit: int) -> str:
    """Cuts a long name but keeps its end, so that numbered copies such as "Bandit 1" and "Bandit 2" still differ."""
    return name if length(name) <= limit else clip(name, limit - length(name[-3:])) + name[-3:].strip()


def pages(lines: Iterable[str], limit: int) -> list[str]:
    """Packs whole lines into pages of at most `limit` characters."""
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
    """Returns text such as "1 action" or "2 actions"."""
    return f"{count} {noun}{'' if count == 1 else 's'}"


def counted(name: str, count: int) -> str:
    """Returns the name, and after it the count if that is more than one."""
    return f"{name} ×{count}" if count > 1 else name


def listing(items: Sequence[str], most: int = 8) -> str:
    """Joins items as "A, B and C". Items after the first `most` become "and 3 more"."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most} more"
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def numbered(names: Sequence[str]) -> list[str]:
    """Leaves out a name that repeats before a number: "Wolf 1", "Wolf 2" and "Ash" become "Wolf 1", "2" and "Ash"."""
    parts = [name.rpartition(" ") for name in names]
    return [
        last if n and base and last.isdecimal() and parts[n - 1][0] == base and parts[n - 1][2].isdecimal() else name
        for n, (name, (base, _, last)) in enumerate(zip(names, parts, strict=True))
    ]


def last_word(name: str, others: Iterable[str]) -> str:
    """Cuts "Parrying dagger" to "Dagger", keeping any number after it, unless that could mean one of the others."""
    found = _LAST_WORD.search(name)
    if not found or any(other != name and other.lower().endswith(found[0].lower()) for other in others):
        return name
    return found[0][0].upper() + found[0][1:]


def capital(text: str) -> str:
    """Returns the text with its first letter in upper case. `str.capitalize` would put names in lower case."""
    return text[0].upper() + text[1:]


def percent(chance: Fraction | float) -> str:
    """Formats the chance as a whole percentage."""
    return f"{float(chance):.0%}"


def file_name(name: str, suffix: str) -> str:
    """Returns a file name that is safe on any system: "Old Tom" becomes "old-tom" plus the suffix."""
    return (re.sub(r"[^a-z0-9]+", "-", anyascii(name).lower()).strip("-")[:40] or "export") + suffix
