"""Autocomplete from the campaign's sheets."""

from bot.content import ready_gear
from bot.content.ready_gear import Gear
from bot.core import roster
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.seating import foes_of
from bot.features.autocomplete import details
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled, Source
from bot.features.matches import copies, opponents
from bot.files import ready_sheets
from bot.render import sheets
from bot.store import characters
from bot.store.characters import Character


async def load_sheets(request: Request) -> tuple[list[Character], bool]:
    """Returns the campaign's sheets (none if there is no campaign yet), and whether the caller is a GM."""
    if (campaign := await find_campaign(request)) is None:
        return [], False
    async with request.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(request, campaign)


async def visible_sheets(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheets that the caller may see."""
    everyone, gm = await load_sheets(request)
    return [details.sheet(name, c) for name, c in roster.named(everyone, gm=gm)]


async def own_sheets(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheets that the caller may change."""
    everyone, gm = await load_sheets(request)
    return [details.sheet(name, c) for name, c in roster.named(everyone, gm=gm) if gm or c.owner == request.user]


async def joinable(request: Request, filled: Filled) -> Suggestions:
    """Suggests the characters that the caller could join a fight with, and the ready-made heroes."""
    everyone, gm = await load_sheets(request)
    own = [(c.name, "") for c in everyone if not c.npc and not c.encounter and (gm or c.owner == request.user)]
    return own + [(name, hero.about) for name, hero in ready_sheets.HEROES.items() if name not in dict(own)]


async def foes(request: Request, filled: Filled) -> Suggestions:
    """Suggests the foes that a GM can add to a fight. A player is shown only the ready-made ones."""
    everyone, gm = await load_sheets(request)
    return details.foes(foes_of(everyone if gm else []))


async def match_characters(request: Request, filled: Filled) -> Suggestions:
    """Suggests the characters that the caller can play in a spar or duel."""
    everyone, _ = await load_sheets(request)
    return [(name, offer.about or "") for name, offer in copies.offered_to(request.user, everyone)]


async def sparring_partners(request: Request, filled: Filled) -> Suggestions:
    """Suggests opponents or allies for a spar."""
    everyone, gm = await load_sheets(request)
    return details.foes(opponents.foes_for(everyone, gm=gm))


async def sheets_or_foes(request: Request, filled: Filled) -> Suggestions:
    """Suggests the sheets that the caller may change, and to a GM also the ready-made foes."""
    everyone, gm = await load_sheets(request)
    ready = [(name, foe) for name, foe in foes_of(everyone) if gm and not foe.id and name in ready_sheets.FOES]
    return await own_sheets(request, filled) + details.foes(ready)


async def _to_give(gear: Gear, carried: Source, request: Request, filled: Filled) -> Suggestions:
    _, gm = await load_sheets(request)
    if gm and not filled.get("character"):
        return details.gear(ready_gear.READY[gear])
    return await carried(request, filled)


async def weapons_to_give(request: Request, filled: Filled) -> Suggestions:
    """Suggests the giver's weapons, or the ready-made weapons to a GM who has named no giver."""
    return await _to_give("weapons", carried_weapons, request, filled)


async def armor_to_give(request: Request, filled: Filled) -> Suggestions:
    """Suggests the giver's armor, or the ready-made armor to a GM who has named no giver."""
    return await _to_give("armor", worn_armor, request, filled)


async def edited_character(request: Request, filled: Filled) -> Character:
    """Returns the character that the command names, or else the caller's active one."""
    everyone, gm = await load_sheets(request)
    if gm and filled.get("character"):
        return roster.find_or_ready_made(everyone, filled["character"])
    return roster.find_theirs(request, everyone, filled.get("character") or None, gm=gm)


async def carried_weapons(request: Request, filled: Filled) -> Suggestions:
    """Suggests the weapons on the sheet that is being edited."""
    return [(weapon.name, sheets.weapon(weapon)) for weapon in (await edited_character(request, filled)).sheet.weapons]


async def worn_armor(request: Request, filled: Filled) -> Suggestions:
    """Suggests the armor on the sheet that is being edited."""
    return [(piece.name, sheets.armor(piece)) for piece in (await edited_character(request, filled)).sheet.armor]
