"""What a reader has to say about a file: errors, which refuse it, and what it passed over."""

from dataclasses import dataclass, field

from bot import names
from rules import Invalid

_ERRORS_SHOWN = 10


class NoSheet(Exception):
    """The file, or one tab of it, is something else altogether. Holds one sentence, without its full stop."""


@dataclass
class Problems:
    """Collects a file's errors, so that one refusal lists them, and what was passed over."""

    errors: list[str] = field(default_factory=list)
    skipped: dict[str, dict[str, None]] = field(default_factory=dict)
    """The names of what was passed over, in order, by what they are: column, key or tab."""
    plain_weapons: dict[str, None] = field(default_factory=dict)
    """The names of weapons that have no numbers, and are not ready-made."""
    bare_skills: dict[str, None] = field(default_factory=dict)
    """What was given as a skill, and has no level."""
    filled_in: dict[str, None] = field(default_factory=dict)
    """The names of gear that has some numbers of its own, and got the rest from the ready-made piece."""
    long_notes: list[str] = field(default_factory=list)
    """The names of the characters whose notes were cut short."""

    def add(self, where: str, what: str) -> None:
        """Adds an error, and refuses at once if there are too many. `what` ends with its own punctuation."""
        self.errors.append(f"{where[:1].upper()}{where[1:]}: {what}")
        if len(self.errors) > _ERRORS_SHOWN:
            raise Invalid("\n".join([*self.errors[:_ERRORS_SHOWN], "There may be more."]), "sheet")

    def skip(self, noun: str, name: str) -> None:
        """Notes that a column, key or tab was passed over."""
        self.skipped.setdefault(noun, {})[quoted(name)] = None

    def refuse_if_any(self) -> None:
        """Refuses with all the errors, if there are any."""
        if self.errors:
            raise Invalid("\n".join(self.errors), "sheet")


def quoted(text: str) -> str:
    """Text from a file, short and clean enough to show."""
    line = names.clean(text[:200])
    return f"“{line[:30]}{'…' * (len(line) > 30)}”"
