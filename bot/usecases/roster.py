"""Finding the sheets that a caller may see or change."""

from collections.abc import Iterable
from dataclasses import replace

from bot import names
from bot.call import Call
from bot.refusals import refuse
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.rights import Edit
from bot.usecases.table import Table
from rules import Sheet

MAX_CHARACTERS = 500


def require_room(everyone: list[Character], more: int) -> None:
    if len(everyone) + more > MAX_CHARACTERS:
        raise refuse("too-many-characters", most=MAX_CHARACTERS, present=len(everyone))


def copy_of(sheet: Sheet, owner: int, taken: Iterable[str]) -> Character:
    return Character(replace(sheet, name=names.unused(sheet.name, taken)), owner=owner)


def _precedence(character: Character) -> tuple[bool, int]:
    return character.active, character.id


def active(theirs: list[Character]) -> Character | None:
    """The one they chose, else their newest."""
    return max(theirs, key=_precedence, default=None)


def named(everyone: list[Character], *, gm: bool) -> list[tuple[str, Character]]:
    """Only a GM hears of NPC sheets. One that shares a player character's name is marked."""
    players = {names.key(c.name) for c in everyone if not c.npc}
    return [
        (f"{c.name} (NPC)" if c.npc and names.key(c.name) in players else c.name, c)
        for c in everyone
        if gm or not c.npc
    ]


def by_mention(everyone: list[Character]) -> dict[str, list[tuple[str, Character]]]:
    """A mention of a player means their active character."""
    ranked = sorted(everyone, key=_precedence)
    return {mention: [(c.name, c)] for c in ranked for mention in names.mentions(c.owner)}


def fighter_or_sheet(table: Table | None, sheets: list[Character], typed: str) -> int | Character:
    """A fighter or group of this channel's fight, as a `Ref`, or else one of the sheets that are not in it."""
    fighters = table.named(groups=True) if table else []
    present = {name for name, _ in fighters}
    others = [c for c in sheets if not (table and c.encounter == table.record.id)]
    here = table.context(groups=True) if table else names.Context[int]({})
    choices: list[tuple[str, int | Character]] = [*fighters, *((c.name, c) for c in others if c.name not in present)]
    context: names.Context[int | Character] = names.Context({**by_mention(others), **here.aliases}, here.gone)
    return names.find(typed, choices, "fighter or character", "make-a-character", context)


def find(call: Call, everyone: list[Character], typed: str | None, *, gm: bool) -> Character:
    if typed is not None:
        return names.find(
            typed, named(everyone, gm=gm), "character", "make-a-character", names.Context(by_mention(everyone))
        )
    if character := active([c for c in everyone if c.owner == call.user]):
        return character
    raise refuse("no-character", "name-a-character" if gm and everyone else "make-a-character")


def require_theirs(call: Call, character: Character, *, gm: bool) -> Character:
    if not gm and character.owner != call.user:
        raise refuse("anothers-character", character=character.name)
    return character


async def theirs(call: Call, edit: Edit, typed: str | None) -> Character:
    everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
    return require_theirs(call, find(call, everyone, typed, gm=edit.is_gm), gm=edit.is_gm)


def require_editing(edit: Edit) -> None:
    if edit.campaign.sheet_editing == "gm" and not edit.is_gm:
        raise refuse("gm-writes-sheets")
