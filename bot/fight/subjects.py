"""Whom a line of the audit trail is about. It is stored with the line, so that /privacy can find it again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    """A player character, with the name and the owner that it had when the line was written."""

    character: int
    name: str
    owner: int
    sheet: bool = False
    """The line spells out some of its sheet, and does not just name it."""
