"""Parses audit lines from releases 1.0.0 and 1.1.0, which name their sheet only in the text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bot import names
from bot.store.audit import Line

_ABOUT_A_SHEET = re.compile(r"(Made |Edited |Deleted |)\*\*((?:\\.|[^\\*])+)\*\*(?: now belongs to <@(\d+)>)?")
_NEW_NAME = re.compile(r"(.{1,160}?)(?:; (?:[a-z\\_]{1,20} \S{1,9} → |[−+] )|$)")


@dataclass
class SheetHistory:
    """One character's past: the ids of the audit lines that detail its sheet, and every owner and name it has had."""

    lines: list[int] = field(default_factory=list)
    people: set[int | None] = field(default_factory=set)
    made: int = 0
    """How many "Made" lines there are. Above 1 if two sheets had the same name, so their lines cannot be told apart."""
    names: set[str] = field(default_factory=set)


def sheet_histories(trail: Mapping[int, Line]) -> Iterator[tuple[str | None, SheetHistory]]:
    """Yields (latest name, history) for each character. The name is normalized, or None for a deleted character."""
    by_name: dict[str, SheetHistory] = {}
    for id, line in trail.items():
        about = _ABOUT_A_SHEET.match(line.text)
        if not about or not (about[1] or about[3]):
            continue
        name = names.key(about[2])
        history = by_name.pop(name, None) or SheetHistory()
        history.names.add(about[2])
        # An editor need not be the owner, but is the best guess if the trail does not say who made the sheet.
        if about[3] or about[1] == "Made " or not history.made:
            history.people.add(int(about[3]) if about[3] else line.user)
        history.made += about[1] == "Made "
        renaming = f"{about[0]}: name {about[2]} → "
        renamed = _NEW_NAME.match(line.text, len(renaming)) if line.text.startswith(renaming) else None
        if history.made > 1 and (renamed or about[1] == "Deleted "):
            history.made -= 1
            by_name[name] = SheetHistory(list(history.lines), set(history.people), history.made, set(history.names))
        if about[1] == "Deleted ":
            yield None, history
            continue
        if about[1]:
            history.lines.append(id)
        if renamed:
            name = names.key(renamed[1])
            history.names.add(renamed[1])
        if namesake := by_name.get(name):
            lines, people = namesake.lines + history.lines, namesake.people | history.people
            history = SheetHistory(lines, people, namesake.made + history.made, namesake.names | history.names)
        by_name[name] = history
    yield from by_name.items()
