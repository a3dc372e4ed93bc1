"""The characters that an audit line is about. They are stored with the line so that /privacy can find it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    """A player character, with its name and owner at the time the audit line was written."""

    character: int
    name: str
    owner: int
    sheet: bool = False
    """Whether the line contains details of the sheet, and not just the name."""
