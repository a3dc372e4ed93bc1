"""Erases the sheets and names of one user's characters from the audit trail."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from bot import names
from bot.render.audit.old_lines import sheet_histories
from bot.render.text import escape
from bot.store.audit import Line
from bot.store.characters import Character

ERASED_NAME = "(erased)"
ERASED_SHEET = "Wrote a sheet that has since been erased at its owner's request."


def erased(trail: Mapping[int, Line], user: int, everyone: Collection[Character]) -> dict[int, Line]:
    """Returns the audit lines about the user's characters, by id, with those characters' names and sheets erased.

    `trail` must be oldest first. Save the lines in the order returned, so that an interrupted erasure can be retried.
    """
    subjects = [subject for line in trail.values() for subject in line.about or ()]
    # A deleted character counts as belonging to its last owner.
    owners = {x.character: x.owner for x in subjects} | {c.id: c.owner or 0 for c in everyone}
    known = [*((x.character, escape(x.name)) for x in subjects), *((c.id, escape(c.name)) for c in everyone)]
    theirs = {name for id, name in known if owners[id] == user}
    old = {id: line for id, line in trail.items() if line.about is None}
    found = dict(_by_text(old, user, theirs, {name for _, name in known} - theirs))
    for id, line in trail.items():
        if any(user in (owners[x.character], x.owner) for x in line.about or ()):
            found[id] = _without(line, user, owners)
    return found


def _without(line: Line, user: int, owners: Mapping[int, int]) -> Line:
    """Erases the user's characters from the line. A character that they gave away stays, without the user's id."""
    going = [x for x in line.about or () if owners[x.character] == user]
    staying = tuple(replace(x, owner=0) if x.owner == user else x for x in line.about or () if x not in going)
    text = without_names(line.text, {escape(x.name) for x in going}, {escape(x.name) for x in staying})
    return line._replace(text=ERASED_SHEET if any(x.sheet for x in going) else text, about=staying)


def _by_text(old: Mapping[int, Line], user: int, theirs: set[str], others: set[str]) -> Iterator[tuple[int, Line]]:
    """Yields erased copies of lines that predate the `about` tags, finding the user's characters by name.

    Newest first: the older lines say who owned each sheet, so a retry after an interruption needs them intact.
    """
    their_keys, other_keys = ({names.key(name) for name in each} for each in (theirs, others))
    own = [x for key, x in sheet_histories(old) if key in their_keys or (key not in other_keys and user in x.people)]
    sheets, going = {id for history in own for id in history.lines}, theirs.union(*(history.names for history in own))
    for id, line in reversed(list(old.items())):
        text = ERASED_SHEET if id in sheets else without_names(line.text, going, others - going)
        if text != line.text:
            yield id, line._replace(text=text)


def without_names(text: str, going: Collection[str], staying: Collection[str]) -> str:
    """Replaces each name in `going` with "(erased)", except inside a longer word or a longer name in `staying`."""
    if not any(name in text for name in going):
        return text
    present = sorted((name for name in (*going, *staying) if name in text), key=len, reverse=True)
    pattern = f"(?<![A-Za-z0-9])(?:{'|'.join(map(re.escape, present))})(?![A-Za-z0-9])"
    return re.sub(pattern, lambda found: ERASED_NAME if found[0] in going else found[0], text)
