"""Weapons and armor on a sheet."""

from dataclasses import replace

from bot import names
from bot.content import ready_gear
from bot.content.ready_gear import Gear
from bot.files import sheet_fields
from bot.refusals import refuse
from bot.render.replies import character as words
from bot.usecases.character.saving import Numbers, rewrite
from bot.usecases.core.request import Reply, Request
from rules import Sheet

_NOUN = {"weapons": "weapon", "armor": "piece of armor"}


def _position(sheet: Sheet, gear: Gear, name: str) -> int:
    carried: list[tuple[str, int]] = [(piece.name, n) for n, piece in enumerate(getattr(sheet, gear))]
    # Two pieces of armor may share a name, and then the first is meant.
    return names.find(name, dict(reversed(carried)).items(), _NOUN[gear])


async def add(
    request: Request, gear: Gear, name: str, like: str | None, character: str | None, fields: Numbers
) -> Reply:
    """Adds a piece of gear. It starts as the ready-made one that `like` names, or else as the one called `name`."""
    ready = ready_gear.WEAPONS if gear == "weapons" else ready_gear.ARMOR
    if like is None:
        model = ready_gear.named(gear, name)
    else:
        model = names.find(like, ready.items(), f"ready-made {_NOUN[gear]}")

    def change(sheet: Sheet) -> Sheet:
        if gear == "weapons" and any(names.key(weapon.name) == names.key(name) for weapon in sheet.weapons):
            raise refuse("weapon-name-taken", character=sheet.name, weapon=names.clean(name))
        return sheet_fields.with_gear(sheet, gear, len(getattr(sheet, gear)), fields | {"name": name}, model)

    own = [field for field in sheet_fields.given(fields) if field != "slot"]
    remark = ""
    if like is None and model:
        remark = words.ready_made_gear(model["name"], own)
    elif like is None and not own:
        remark = words.NO_SUCH_WEAPON
    return await rewrite(request, character, change, remark)


async def edit(request: Request, gear: Gear, name: str, character: str | None, fields: Numbers) -> Reply:
    """Changes the given fields of a piece of gear."""
    if not sheet_fields.given(fields):
        raise refuse("nothing-to-edit")
    return await rewrite(
        request, character, lambda sheet: sheet_fields.with_gear(sheet, gear, _position(sheet, gear, name), fields)
    )


async def remove(request: Request, gear: Gear, name: str, character: str | None) -> Reply:
    """Takes a piece of gear off a sheet."""

    def change(sheet: Sheet) -> Sheet:
        kept = list(getattr(sheet, gear))
        del kept[_position(sheet, gear, name)]
        return replace(sheet, weapons=tuple(kept)) if gear == "weapons" else replace(sheet, armor=tuple(kept))

    return await rewrite(request, character, change)
