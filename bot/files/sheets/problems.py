"""Collects the errors and warnings found while reading a file of sheets."""

from dataclasses import dataclass, field

from bot import names
from rules import Invalid

_ERRORS_SHOWN = 10


class NoSheet(Exception):
    """The file or workbook tab holds no sheets at all. The message is one sentence, without its full stop."""


@dataclass
class Problems:
    """Collects a file's errors and warnings, to report them all at once. Its dicts are used as ordered sets."""

    errors: list[str] = field(default_factory=list)
    skipped: dict[str, dict[str, None]] = field(default_factory=dict)
    """The names of the skipped items, by kind of item, such as "column", "key" or "tab"."""
    plain_weapons: dict[str, None] = field(default_factory=dict)
    """The weapons for which the file gives only a name, and which match no ready-made weapon."""
    bare_skills: dict[str, None] = field(default_factory=dict)
    """The names of skills that were skipped because they have no level."""
    filled_in: dict[str, None] = field(default_factory=dict)
    """The gear whose missing numbers were copied from the ready-made gear of the same name."""
    long_notes: list[str] = field(default_factory=list)

    def add(self, where: str, what: str) -> None:
        """Adds an error, and raises `Invalid` at once if there are too many. `what` must end with punctuation."""
        self.errors.append(f"{where[:1].upper()}{where[1:]}: {what}")
        if len(self.errors) > _ERRORS_SHOWN:
            raise Invalid("\n".join([*self.errors[:_ERRORS_SHOWN], "There may be more."]), "sheet")

    def skip(self, noun: str, name: str) -> None:
        """Records that a column, key or tab was skipped."""
        self.skipped.setdefault(noun, {})[quoted(name)] = None

    def refuse_if_any(self) -> None:
        """Raises `Invalid` with all the errors, if there are any."""
        if self.errors:
            raise Invalid("\n".join(self.errors), "sheet")


def quoted(text: str) -> str:
    """Cleans, shortens and quotes text from a file, for use in a message."""
    line = names.clean(text[:200])
    return f"“{line[:30]}{'…' * (len(line) > 30)}”"
