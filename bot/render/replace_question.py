"""The confirmation question that lists what an import would remove or change."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from bot import names
from bot.fight.npc import Npc
from bot.fight.scenes import Scene, Setup
from bot.files import scene_format
from bot.files.scene_format import npc_fields
from bot.files.sheets.sheet_fields import LISTS, SheetEntry, to_fields
from bot.render.message import CONTENT_LIMIT, Message, Upload
from bot.render.text import bold, clip, escape, length, mention
from bot.store.characters import Character
from rules import Sheet
from rules.model.grid import area_names

Changes = Sequence[tuple[str, Sequence[str]]]
"""Pairs of a changed thing's name and its changes, in plain text."""

_NOUNS = dict(zip(LISTS, ("weapon", "armor", "skill", "manoeuvre"), strict=True))


class _WithMentions(str):
    """A change that holds mentions and no user's text, so it is shown without escaping."""


def question(opening: str, changes: Changes, closing: str) -> Message:
    """Lists the changes between `opening` and `closing`, or attaches them as a file if they do not fit."""
    changes = [(name, each) for name, each in changes if each]
    room = CONTENT_LIMIT - 100 - length(opening + closing)
    lines = []
    for name, each in changes:
        shown = (change if isinstance(change, _WithMentions) else escape(change) for change in each)
        lines.append(f"- {bold(name)}: {'; '.join(shown)}")
        if (room := room - length(lines[-1]) - 1) < 0:
            whole = "\n".join(f"{name}\n" + "".join(f"  {change}\n" for change in each) for name, each in changes)
            text = f"{opening}\nThe list is too long to show, so it is in the attached file.\n{closing}"
            return Message(clip(text, CONTENT_LIMIT), files=(Upload("changes.txt", whole.encode()),))
    return Message("\n".join([opening, *lines, closing]))


def character_changes(old: Character, new: Character) -> list[str]:
    """Lists how the new character differs from the old one."""

    def kept(c: Character) -> dict[str, Any]:
        return {"damage": c.damage, "reactions": c.reactions, "keep": c.keep, "awarded points": c.balance.awarded}

    gifts_lost = old.balance.given(old.sheet) - new.balance.given(new.sheet)
    return [
        *_changed({"name": old.name}, {"name": new.name}),
        *_sheet_changes(old.sheet, new.sheet),
        *_changed(kept(old), kept(new)),
        *[f"loses {gifts_lost} points' worth of what a GM gave it"] * (gifts_lost > 0),
        *[_WithMentions(f"gets another owner: {mention(old.owner)} → {mention(new.owner)}")] * (old.owner != new.owner),
        *_picture_change("portrait", old.portrait, new.portrait),
        *_text_change("notes", old.notes, new.notes),
    ]


def scene_question(old: Scene, new: Scene) -> Message:
    """Returns the question to ask before an imported scene replaces the old one."""
    before, after = ({names.key(npc.name): npc for npc in x.setup.everyone} for x in (old, new))
    changes = [
        ("Text", [*_text_change("intro", old.intro, new.intro), *_text_change("notes", old.notes, new.notes)]),
        ("Map", list(_map_changes(old.setup, new.setup))),
        ("NPCs that go", [npc.name for key, npc in before.items() if key not in after]),
        *((x.name, _npc_changes(x, old.setup, after[key], new.setup)) for key, x in before.items() if key in after),
        ("New NPCs", [npc.name for key, npc in after.items() if key not in before]),
        ("Goals", _gone_and_new(*(scene_format.saved_goals(x.setup) for x in (old, new)))),
        ("Events", _gone_and_new(*(scene_format.saved_events(x.setup) for x in (old, new)))),
    ]
    closing = "Whatever is not listed stays as it is. To keep both, cancel and give another name."
    return question(f"This campaign already has {bold(old.name)}. Replace it?", changes, closing)


def _gone_and_new(old: Sequence[Any], new: Sequence[Any]) -> list[str]:
    def told(saved: Any) -> str:
        fields = ((key, " and ".join(x) if isinstance(x, tuple) else x) for key, x in asdict(saved).items() if x)
        return f"({', '.join(f'{key}: {value}' for key, value in fields)})"

    return [*(f"loses {told(x)}" for x in old if x not in new), *(f"gains {told(x)}" for x in new if x not in old)]


def _npc_changes(old: Npc, old_setup: Setup, new: Npc, new_setup: Setup) -> list[str]:
    return [
        *_sheet_changes(old.sheet, new.sheet),
        *_changed(npc_fields(old, old_setup), npc_fields(new, new_setup)),
        *_picture_change("portrait", old.seat.portrait, new.seat.portrait),
    ]


def _map_changes(old: Setup, new: Setup) -> Iterator[str]:
    if old.grid != new.grid:
        before, after = (f"{x.grid.width} by {x.grid.height}" if x.grid else "none" for x in (old, new))
        yield "its terrain is replaced" if before == after else f"{before} → {after}"
    yield from _changed(*({"entrance": area_names(x.entrance)} for x in (old, new)))
    yield from _picture_change("picture", old.picture, new.picture)


def _sheet_changes(old: Sheet, new: Sheet) -> Iterator[str]:
    before, after = (to_fields(SheetEntry(sheet), complete=True) for sheet in (old, new))
    for fields in (before, after):
        del fields["name"]
        fields["grappling"] = "as agility" if fields["grappling"] is None else fields["grappling"]
        fields["skills"] = [{"name": name, "level": level} for name, level in fields["skills"].items()]
    lists = [(noun, before.pop(key), after.pop(key)) for key, noun in _NOUNS.items()]
    yield from _changed(before, after)
    for noun, had, has in lists:
        yield from _list_changes(noun, had, has)


def _list_changes(noun: str, had: list[dict[str, Any]], has: list[dict[str, Any]]) -> Iterator[str]:
    removed, added = list(had), []
    for piece in has:
        if piece in removed:
            removed.remove(piece)
        else:
            added.append(piece)
    if had != has and not (removed or added):
        yield f"its {noun} list is in another order"
    for piece in removed:
        if successor := next((x for x in added if names.key(x["name"]) == names.key(piece["name"])), None):
            added.remove(successor)
            yield f"{piece['name']}: {', '.join(_changed(piece, successor))}"
        else:
            yield f"loses the {noun} {piece['name']}"
    yield from (f"gains the {noun} {piece['name']}" for piece in added)


def _changed(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [f"{key.replace('_', ' ')} {_shown(old[key])} → {_shown(new[key])}" for key in old if old[key] != new[key]]


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else str(value)


def _text_change(what: str, old: str, new: str) -> list[str]:
    change = f"{'replaces' if new else 'loses'} the {what} “{old}”" if old else f"gains {what}"
    return [change] if old != new else []


def _picture_change(what: str, old: str | None, new: str | None) -> list[str]:
    change = f"{'replaces' if new else 'loses'} its {what}" if old else f"gains a {what}"
    return [change] if old != new else []
