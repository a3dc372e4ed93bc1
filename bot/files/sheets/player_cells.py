"""Parses the `player` column or key, which says whose each character is. It is not part of the sheet."""

import re
from typing import NamedTuple

from bot import names
from bot.files.sheets.problems import quoted
from bot.files.sheets.sheet_fields import Cell, means_no_gear

HEADING = "player"
RETYPE_THE_ID = "Write their username, or make the column text and paste the id again."
_MENTION = re.compile(r"<@!?([0-9]{1,20})>")
_ID = re.compile(r"[0-9]{17,20}")
# What a spreadsheet makes of a long number: 1.23457E+17, 123,456,789,012,346,000 or 123456789012346000.00.
_MANGLED_ID = re.compile(r"[0-9]([.,][0-9]+)?[eE]\+?[12][0-9]|[0-9]([.,' ’]?[0-9]){14,}")


class PlayerCell(NamedTuple):
    """A filled `player` cell."""

    text: str
    where: str
    who: int | str | None
    """A Discord id, or a name to look for. None if the cell holds a damaged id or mention."""

    @property
    def damage(self) -> str:
        """Says what is wrong with a cell whose `who` is None, and how to fix it."""
        if "<@" in self.text:
            return f"{quoted(self.text)} is not a mention of one member. Write one member's username or id."
        return f"{quoted(self.text)} looks like an id that a spreadsheet has turned into a number. {RETYPE_THE_ID}"


def read(cell: Cell | None) -> PlayerCell | None:
    """Parses the cell, or returns None if it names nobody. It never refuses, since an import may ignore the column."""
    if cell is None or cell.raw is None:
        return None
    text = names.clean(str(cell.raw)[:200])
    # Users write '123 or ="123" to stop a spreadsheet from rounding an id.
    text = re.sub(r"""^'(?=[0-9@<])|^="(?=.*"$)(.*)"$""", r"\1", text)
    if means_no_gear(text) or not (bare := text.removeprefix("@").strip()):
        return None
    return PlayerCell(text, cell.where, _who(bare))


def _who(text: str) -> int | str | None:
    if "<@" in text:
        found = _MENTION.search(text)
        return int(found[1]) if found and text.count("<@") == 1 else None
    if _ID.fullmatch(text):
        return int(text)
    return None if _MANGLED_ID.fullmatch(text) else text
