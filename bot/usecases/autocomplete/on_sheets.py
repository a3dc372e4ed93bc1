"""Suggestions from the campaign's sheets."""

from bot.files import ready_sheets
from bot.render import sheets as layout
from bot.render.replies import suggestions as words
from bot.render.replies.suggestions import Suggestions
from bot.store import characters
from bot.store.characters import Character
from bot.usecases.autocomplete.source import Filled
from bot.usecases.core import roster
from bot.usecases.core.current_campaign import find_campaign
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.request import Request
from bot.usecases.core.seating import foes_of
from bot.usecases.friendly import copies, opponents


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


async def _carried(request: Request, filled: Filled) -> Character:
    everyone, gm = await all_of_them(request)
    return roster.find_theirs(request, everyone, filled.get("character") or None, gm=gm)


async def carried_weapons(request: Request, filled: Filled) -> Suggestions:
    """The weapons on the sheet that is being edited."""
    return [(weapon.name, layout.weapon(weapon)) for weapon in (await _carried(request, filled)).sheet.weapons]


async def worn_armor(request: Request, filled: Filled) -> Suggestions:
    """The armor on the sheet that is being edited."""
    return [(piece.name, layout.armor(piece)) for piece in (await _carried(request, filled)).sheet.armor]
