"""Suggestions from the campaign's sheets."""

from bot.content import ready_gear
from bot.content.ready_gear import Gear
from bot.core import roster
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.seating import foes_of
from bot.features.autocomplete import details as words
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled, Source
from bot.features.matches import copies, opponents
from bot.files import ready_sheets
from bot.render import sheets as layout
from bot.store import characters
from bot.store.characters import Character


async def all_of_them(request: Request) -> tuple[list[Character], bool]:
    """The campaign's sheets, if there is one yet, and whether the caller is its GM."""
    if (campaign := await find_campaign(request)) is None:
        return [], False
    async with request.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(request, campaign)


async def sheets(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may see."""
    everyone, gm = await all_of_them(request)
    return [words.sheet(name, c) for name, c in roster.named(everyone, gm=gm)]


async def own_sheets(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may change."""
    everyone, gm = await all_of_them(request)
    return [words.sheet(name, c) for name, c in roster.named(everyone, gm=gm) if gm or c.owner == request.user]


async def joinable(request: Request, filled: Filled) -> Suggestions:
    """The characters that the caller could bring in, and the ready-made heroes."""
    everyone, gm = await all_of_them(request)
    own = [(c.name, "") for c in everyone if not c.npc and not c.encounter and (gm or c.owner == request.user)]
    return own + [(name, hero.about) for name, hero in ready_sheets.HEROES.items() if name not in dict(own)]


async def foes(request: Request, filled: Filled) -> Suggestions:
    """What a GM can add to a fight. A player is offered only the ready-made ones."""
    everyone, gm = await all_of_them(request)
    return words.foes(foes_of(everyone if gm else []))


async def copies_of_mine(request: Request, filled: Filled) -> Suggestions:
    """What the caller can spar or duel with."""
    everyone, _ = await all_of_them(request)
    return [(name, offer.about or "") for name, offer in copies.offered_to(request.user, everyone)]


async def sparring_partners(request: Request, filled: Filled) -> Suggestions:
    """What the caller can spar against, or beside."""
    everyone, gm = await all_of_them(request)
    return words.foes(opponents.foes_for(everyone, gm=gm))


async def sheets_or_foes(request: Request, filled: Filled) -> Suggestions:
    """The sheets that the caller may change, and for a GM the ready-made foes."""
    everyone, gm = await all_of_them(request)
    ready = [(name, foe) for name, foe in foes_of(everyone) if gm and not foe.id and name in ready_sheets.FOES]
    return await own_sheets(request, filled) + words.foes(ready)


async def _to_give(gear: Gear, carried: Source, request: Request, filled: Filled) -> Suggestions:
    _, gm = await all_of_them(request)
    if gm and not filled.get("character"):
        return words.gear(ready_gear.READY[gear])
    return await carried(request, filled)


async def weapons_to_give(request: Request, filled: Filled) -> Suggestions:
    """The giver's weapons, or for a GM who names none the ready-made ones."""
    return await _to_give("weapons", carried_weapons, request, filled)


async def armor_to_give(request: Request, filled: Filled) -> Suggestions:
    """The same for armor."""
    return await _to_give("armor", worn_armor, request, filled)


async def being_edited(request: Request, filled: Filled) -> Character:
    """The sheet that the command names, or else the caller's active one."""
    everyone, gm = await all_of_them(request)
    if gm and filled.get("character"):
        return roster.find_or_ready_made(everyone, filled["character"])
    return roster.find_theirs(request, everyone, filled.get("character") or None, gm=gm)


async def carried_weapons(request: Request, filled: Filled) -> Suggestions:
    """The weapons on the sheet that is being edited."""
    return [(weapon.name, layout.weapon(weapon)) for weapon in (await being_edited(request, filled)).sheet.weapons]


async def worn_armor(request: Request, filled: Filled) -> Suggestions:
    """The armor on the sheet that is being edited."""
    return [(piece.name, layout.armor(piece)) for piece in (await being_edited(request, filled)).sheet.armor]
