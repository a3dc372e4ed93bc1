"""Reading the audit trail of releases 1.0.0 and 1.1.0, whose lines say only in words which sheet they are about."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bot import names
from bot.store.audit import Line

_ABOUT_A_SHEET = re.compile(r"(Made |Edited |Deleted |)\*\*((?:\\.|[^\\*])+)\*\*(?: now belongs to <@(\d+)>)?")
_NEW_NAME = re.compile(r"(.{1,160}?)(?:; (?:[a-z\\_]{1,20} \S{1,9} → |[−+] )|$)")


@dataclass
class Story:
    """The lines that spell out one character's sheet, under all its names, and whose it has been."""

    lines: list[int] = field(default_factory=list)
    people: set[int | None] = field(default_factory=set)
    made: int = 0
    """More than once if an NPC sheet and a player character share the name, and their lines cannot be told apart."""
    names: set[str] = field(default_factory=set)


def stories(trail: Mapping[int, Line]) -> Iterator[tuple[str | None, Story]]:
    """Each with the character's last name, or None if the trail says that it was deleted."""
    by_name: dict[str, Story] = {}
    for id, line in trail.items():
        about = _ABOUT_A_SHEET.match(line.text)
        if not about or not (about[1] or about[3]):
            continue
        name = names.key(about[2])
        story = by_name.pop(name, None) or Story()
        story.names.add(about[2])
        # Who edits a sheet need not own it, but is the best guess if the trail does not say who made it.
        if about[3] or about[1] == "Made " or not story.made:
            story.people.add(int(about[3]) if about[3] else line.user)
        story.made += about[1] == "Made "
        renaming = f"{about[0]}: name {about[2]} → "
        renamed = _NEW_NAME.match(line.text, len(renaming)) if line.text.startswith(renaming) else None
        if story.made > 1 and (renamed or about[1] == "Deleted "):
            story.made -= 1
            by_name[name] = Story(list(story.lines), set(story.people), story.made, set(story.names))
        if about[1] == "Deleted ":
            yield None, story
            continue
        if about[1]:
            story.lines.append(id)
        if renamed:
            name = names.key(renamed[1])
            story.names.add(renamed[1])
        if namesake := by_name.get(name):
            lines, people = namesake.lines + story.lines, namesake.people | story.people
            story = Story(lines, people, namesake.made + story.made, namesake.names | story.names)
        by_name[name] = story
    yield from by_name.items()
