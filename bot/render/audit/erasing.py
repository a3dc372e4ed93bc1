"""Taking one person's characters out of the audit trail: their sheets, and their names."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from bot import names
from bot.render.audit.old_lines import stories
from bot.render.text import escape
from bot.store.audit import Line
from bot.store.characters import Character

ERASED_NAME = "(erased)"
ERASED_SHEET = "Wrote a sheet that has since been erased at its owner's request."


def erased(trail: Mapping[int, Line], user: int, everyone: Collection[Character]) -> dict[int, Line]:
    """By id, the lines to put in place of those about the user's characters, present or deleted.

    `trail` is oldest first. The result is in the order in which to write it, so that a second try finds the rest.
    """
    subjects = [subject for line in trail.values() for subject in line.about or ()]
    # A deleted character is the last owner's.
    owners = {x.character: x.owner for x in subjects} | {c.id: c.owner or 0 for c in everyone}
    known = [*((x.character, escape(x.name)) for x in subjects), *((c.id, escape(c.name)) for c in everyone)]
    theirs = {name for id, name in known if owners[id] == user}
    old = {id: line for id, line in trail.items() if line.about is None}
    found = dict(_by_their_words(old, user, theirs, {name for _, name in known} - theirs))
    for id, line in trail.items():
        if any(user in (owners[x.character], x.owner) for x in line.about or ()):
            found[id] = _without(line, user, owners)
    return found


def _without(line: Line, user: int, owners: Mapping[int, int]) -> Line:
    """A character that the user has given away stays in the line, which only loses the user's id."""
    going = [x for x in line.about or () if owners[x.character] == user]
    staying = tuple(replace(x, owner=0) if x.owner == user else x for x in line.about or () if x not in going)
    text = without_names(line.text, {escape(x.name) for x in going}, {escape(x.name) for x in staying})
    return line._replace(text=ERASED_SHEET if any(x.sheet for x in going) else text, about=staying)


def _by_their_words(
    old: Mapping[int, Line], user: int, theirs: set[str], others: set[str]
) -> Iterator[tuple[int, Line]]:
    """For the lines that do not say whom they are about. Newest first, since the oldest tell whose the rest are."""
    their_keys, other_keys = ({names.key(name) for name in each} for each in (theirs, others))
    own = [
        story for name, story in stories(old) if name in their_keys or (name not in other_keys and user in story.people)
    ]
    sheets, going = {id for story in own for id in story.lines}, theirs.union(*(story.names for story in own))
    for id, line in reversed(list(old.items())):
        text = ERASED_SHEET if id in sheets else without_names(line.text, going, others - going)
        if text != line.text:
            yield id, line._replace(text=text)


def without_names(text: str, going: Collection[str], staying: Collection[str]) -> str:
    """The text without the names that are `going`. `Ash` is left in `Ashes`, and in an `Ash Grey` who is `staying`."""
    if not any(name in text for name in going):
        return text
    present = sorted((name for name in (*going, *staying) if name in text), key=len, reverse=True)
    pattern = f"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, present))})(?![A-Za-z0-9])"
    return re.sub(pattern, lambda found: ERASED_NAME if found[0] in going else found[0], text)
