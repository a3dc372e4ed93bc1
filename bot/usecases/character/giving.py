"""Handing a weapon or a piece of armor to another character."""

from dataclasses import replace
from typing import Literal

from bot import names
from bot.files import ready_sheets
from bot.refusals import refuse
from bot.render.replies import character as words
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases.character.gear import NOUNS, position
from bot.usecases.character.saving import pass_on_to_fights, save_changed
from bot.usecases.core import roster
from bot.usecases.core.permissions import is_gm
from bot.usecases.core.request import Reply, Request, privately, publicly
from bot.usecases.core.seating import foes_of
from bot.usecases.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.usecases.encounter.aftermath import unclaimed
from bot.usecases.encounter.history import latest_fight
from rules import Armor, Weapon
from rules.building import with_weapon, without
from rules.sheet import check_sheet

Carried = Literal["weapons", "armor"]


async def give(request: Request, gear: Carried, name: str, to: str, character: str | None) -> Reply:
    """Moves the piece between player characters. A GM can also give a copy of an NPC's, or a ready-made one."""
    async with lock_campaign(request) as campaign:
        roster.require_editing(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        gm = is_gm(request, campaign)
        receiver = roster.find(request, everyone, to, gm=gm)
        if gm:
            giver, piece = await _from_a_gm(request, everyone, gear, name, character, receiver)
        else:
            giver = roster.find_theirs(request, everyone, character, gm=False)
            piece = getattr(giver.sheet, gear)[position(giver.sheet, gear, name)]
            await _require_free_to_give(request, giver, piece)
        if giver and giver.id == receiver.id:
            raise refuse("giving-to-itself", character=giver.name)
        async with edit_locked(request, campaign) as edit:
            changed, told = await hand_over(edit, piece, giver, receiver)
    if fighting := await pass_on_to_fights(request, edit, changed):
        told += f"\n-#{words.not_yet_in_play(fighting)}"
    return privately(told) if receiver.npc else publicly(told)


async def hand_over(
    edit: CampaignEdit, piece: Weapon | Armor, giver: Character | None, receiver: Character, name: str | None = None
) -> tuple[list[Character], str]:
    """Stores and audits the gift, a weapon under another `name` if given. Returns the characters, and what to tell."""
    sheet = receiver.sheet
    if isinstance(piece, Weapon):
        sheet = with_weapon(sheet, piece.but(name=names.unused(name or piece.name, (x.name for x in sheet.weapons))))
    else:
        sheet = check_sheet(replace(sheet, armor=(*sheet.armor, piece)))
    edit.audit(told := words.handed_over(piece.name, giver, receiver))
    changed = [await save_changed(edit, receiver, sheet, purpose="gift")]
    if giver:
        lighter = without(giver.sheet, "weapons" if isinstance(piece, Weapon) else "armor", piece)
        changed.append(await save_changed(edit, giver, lighter, purpose="gift"))
    return changed, told + words.about_the_gift(sheet.weapons[-1] if isinstance(piece, Weapon) else piece)


async def _require_free_to_give(request: Request, giver: Character, piece: Weapon | Armor) -> None:
    """A fight that has begun goes on with the old sheet, so the piece would be in two places."""
    if isinstance(piece, Weapon) and piece.natural:
        raise refuse("giving-a-natural-weapon", weapon=piece.name)
    async with request.app.db.read() as conn:
        record = await fights.by_id(conn, giver.encounter) if giver.encounter else None
    if record and record.fight.encounter.phase != "setup":
        raise refuse("giving-from-a-fight", character=giver.name)


async def _from_a_gm(
    request: Request,
    everyone: list[Character],
    gear: Carried,
    name: str,
    typed: str | None,
    receiver: Character,
) -> tuple[Character | None, Weapon | Armor]:
    """The player character that gives, if any, and the piece.

    With no giver named, it is the first with that name: of the GM's own character, of those that the receiver has
    picked up in this fight or the last, of the ready-made ones, or of any NPC's.
    """
    context = await latest_fight(request)
    if typed is not None:
        source = roster.find_or_ready_made(everyone, typed, context.fight if context else None)
        return None if source.npc else source, getattr(source.sheet, gear)[position(source.sheet, gear, name)]
    own = roster.active([c for c in everyone if c.owner == request.user])
    taken = unclaimed(context.fight, everyone) if context and gear == "weapons" else []
    ready = ready_sheets.WEAPONS if gear == "weapons" else ready_sheets.ARMOR
    offers: list[tuple[Character | None, Weapon | Armor]] = [
        *((own, piece) for piece in (getattr(own.sheet, gear) if own and own.id != receiver.id else ())),
        *((None, loot.weapon) for taker, loot in taken if taker.id == receiver.id),
        *((None, piece) for piece in ready.values()),
        *((None, piece) for _, foe in foes_of(everyone) for piece in getattr(foe.sheet, gear)),
    ]
    first: dict[str, tuple[str, tuple[Character | None, Weapon | Armor]]] = {}
    for offer in offers:
        first.setdefault(names.key(offer[1].name), (offer[1].name, offer))
    return names.find(name, first.values(), NOUNS[gear])
