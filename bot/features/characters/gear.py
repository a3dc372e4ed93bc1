"""/weapon and /armor: add, edit and remove. Also the Equip button."""

from bot import names, refusals
from bot.content import ready_gear
from bot.content.ready_gear import Gear
from bot.core.handlers import handles
from bot.core.request import Reply, Request, privately
from bot.errors import Stale
from bot.features.characters.moving_gear import EquipButton, piece_with
from bot.features.characters.saving import Numbers, edit_sheet
from bot.files.sheets import sheet_edits
from bot.render.text import bold, escape, listing
from rules import Invalid, Sheet, Weapon
from rules.model.sheet import Slot
from rules.points.building import wielding, without

NOUNS: dict[Gear, str] = {"weapons": "weapon", "armor": "piece of armor", "manoeuvres": "manoeuvre"}
_NO_SUCH_WEAPON = (
    "No ready-made weapon has that name, so it is blunt and no better than a fist. /weapon edit changes it."
)


def position(sheet: Sheet, gear: Gear, name: str) -> int:
    """Returns the index of the weapon, armor or manoeuvre with this name in the sheet's list, or refuses."""
    carried: list[tuple[str, int]] = [(piece.name, n) for n, piece in enumerate(getattr(sheet, gear))]
    # Two pieces of armor may share a name, and then the first is meant.
    return names.find(name, dict(reversed(carried)).items(), NOUNS[gear])


async def add(
    request: Request, gear: Gear, name: str, like: str | None, character: str | None, fields: Numbers
) -> Reply:
    """Adds a weapon or armor. Missing fields come from the ready-made item `like`, which defaults to `name`."""
    if like is None:
        model = ready_gear.named(gear, name)
    else:
        model = names.find(like, ready_gear.READY[gear].items(), f"ready-made {NOUNS[gear]}")

    def change(sheet: Sheet) -> Sheet:
        if gear == "weapons" and any(names.key(weapon.name) == names.key(name) for weapon in sheet.weapons):
            raise Invalid(f"{sheet.name} already has a {names.clean(name)}. Use another name, or /weapon edit.")
        return sheet_edits.with_gear(sheet, gear, len(getattr(sheet, gear)), fields | {"name": name}, model)

    own = [field for field in sheet_edits.given(fields) if field != "slot"]
    remark = ""
    if like is None and model:
        remark = f"That is the ready-made {bold(model['name'])}" + (f", with your {listing(own)}." if own else ".")
    elif like is None and not own:
        remark = _NO_SUCH_WEAPON
    return await edit_sheet(request, character, change, remark)


async def edit(request: Request, gear: Gear, name: str, character: str | None, fields: Numbers) -> Reply:
    """Changes a weapon or armor. Even where only GMs edit sheets, a player may change which weapon is in hand."""
    if not (changes := sheet_edits.given(fields)):
        raise refusals.nothing_to_edit()
    if changes.keys() == {"slot"}:

        def move(sheet: Sheet) -> Sheet:
            return wielding(sheet, sheet.weapons[position(sheet, gear, name)].name, changes["slot"])

        return await edit_sheet(request, character, move, only_moves_weapon=True)
    return await edit_sheet(
        request, character, lambda sheet: sheet_edits.with_gear(sheet, gear, position(sheet, gear, name), fields)
    )


@handles(EquipButton)
async def equip(request: Request, character: int, key: int, slot: Slot) -> Reply:
    """Puts a weapon that has just been taken or received into a hand, and stows whatever is in its way."""
    told = []

    def move(sheet: Sheet) -> Sheet:
        if not isinstance(weapon := piece_with(sheet, key), Weapon):
            raise Stale(f"{sheet.name} no longer has that weapon. /character show lists what it has.")
        held = wielding(sheet, weapon.name, slot)
        told.append(f"{bold(sheet.name)} now holds {listing([bold(x.name) for x in held.held])}.")
        stowed = [escape(x.name) for x in sheet.held if held.weapons[sheet.weapons.index(x)].slot == "stowed"]
        told.extend([f"Stowed: {listing(stowed)}."] * bool(stowed))
        return held

    saved = await edit_sheet(request, character, move, only_moves_weapon=True)
    remark = saved.private.content.removeprefix("Saved.") if saved.private else ""
    return privately(" ".join(told) + remark)


async def remove(request: Request, gear: Gear, name: str, character: str | None) -> Reply:
    """Takes a weapon or a piece of armor off a sheet."""

    def change(sheet: Sheet) -> Sheet:
        return without(sheet, gear, getattr(sheet, gear)[position(sheet, gear, name)])

    return await edit_sheet(request, character, change)
