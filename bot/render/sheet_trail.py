"""The audit trail's lines about sheets: writing them, and finding one person's again so that they can be erased.

The trail of release 1.0.0 holds nothing but these words, so they are a stored format and do not change.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from bot import limits, names
from bot.render import sheets
from bot.render.text import bold, clip, escape, mention
from bot.store.audit import Line
from bot.store.characters import Character
from rules import Sheet
from rules.prices import points

_ABOUT_A_SHEET = re.compile(r"(Made |Edited |Deleted |)\*\*((?:\\.|[^\\*])+)\*\*(?: now belongs to <@(\d+)>)?")
_NEW_NAME = re.compile(r"(.{1,160}?)(?:; (?:[a-z\\_]{1,20} \S{1,9} → |[−+] )|$)")


def made(sheet: Sheet) -> str:
    """The line for a new sheet."""
    return f"Made {bold(sheet.name)}: {clip('; '.join(sheets.sheet_lines(sheet)), 600)}; points {points(sheet)}"


def edited(old: Sheet, new: Sheet) -> str:
    """The line for a changed sheet."""
    return clip(f"Edited {bold(old.name)}: {sheets.differences(old, new)}", limits.MAX_AUDIT_LINE)


def given(name: str, user: int) -> str:
    """The line for a character that has a new owner."""
    return f"{bold(name)} now belongs to {mention(user)}."


def deleted(name: str) -> str:
    """The line for a deleted character."""
    return f"Deleted {bold(name)}."


@dataclass
class _Story:
    """The lines that spell out one character's sheet, under all its names, and whose it has been."""

    lines: list[int] = field(default_factory=list)
    people: set[int | None] = field(default_factory=set)
    made: int = 0
    """More than once if an NPC sheet and a player character share the name, and their lines cannot be told apart."""


def erased(trail: Mapping[int, Line], user: int, everyone: Collection[Character]) -> dict[int, str]:
    """New texts, by id, for the lines that spell out the user's sheets, present or deleted. `trail` is oldest first."""
    living = {names.key(escape(c.name)) for c in everyone}
    theirs = {names.key(escape(c.name)) for c in everyone if c.owner == user}
    ids = (
        id
        for name, story in _stories(trail)
        if name in theirs or (name not in living and user in story.people)
        for id in story.lines
    )
    return dict.fromkeys(ids, "Wrote a sheet that has since been erased at its owner's request.")


def _stories(trail: Mapping[int, Line]) -> Iterator[tuple[str | None, _Story]]:
    """Each with the character's last name, or None if the trail says that it was deleted."""
    by_name: dict[str, _Story] = {}
    for id, line in trail.items():
        about = _ABOUT_A_SHEET.match(line.text)
        if not about or not (about[1] or about[3]):
            continue
        name = names.key(about[2])
        story = by_name.pop(name, None) or _Story()
        # Who edits a sheet need not own it, but is the best guess if the trail does not say who made it.
        if about[3] or about[1] == "Made " or not story.made:
            story.people.add(int(about[3]) if about[3] else line.user)
        story.made += about[1] == "Made "
        renaming = f"{about[0]}: name {about[2]} → "
        renamed = _NEW_NAME.match(line.text, len(renaming)) if line.text.startswith(renaming) else None
        if story.made > 1 and (renamed or about[1] == "Deleted "):
            story.made -= 1
            by_name[name] = _Story(list(story.lines), set(story.people), story.made)
        if about[1] == "Deleted ":
            yield None, story
            continue
        if about[1]:
            story.lines.append(id)
        if renamed:
            name = names.key(renamed[1])
        if namesake := by_name.get(name):
            story = _Story(namesake.lines + story.lines, namesake.people | story.people, namesake.made + story.made)
        by_name[name] = story
    yield from by_name.items()
