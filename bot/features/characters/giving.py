"""Handing a weapon or a piece of armor to another character."""

from dataclasses import replace
from typing import Literal

from bot import names
from bot.core import roster
from bot.core.budgeting import Purpose
from bot.core.context import FightContext
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request, privately, publicly
from bot.core.seating import foes_of
from bot.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.errors import Forbidden
from bot.features.characters.gear import NOUNS, position
from bot.features.characters.saving import not_yet_in_play_text, pass_on_to_fights, save_changed
from bot.features.encounters.aftermath import as_it_is_now, note_handed_out, unclaimed
from bot.features.encounters.aftermath_menu import LootOffer
from bot.features.encounters.history import latest_fight
from bot.fight.state import Fight
from bot.files import ready_sheets
from bot.render.audit.audit_lines import about
from bot.render.sheets import armor, weapon
from bot.render.text import bold, escape
from bot.store import characters, fights
from bot.store.characters import Character
from rules import Armor, Illegal, Invalid, Weapon
from rules.model.sheet import check_sheet
from rules.points.building import with_weapon, without

Carried = Literal["weapons", "armor"]


async def give(request: Request, gear: Carried, name: str, to: str, character: str | None) -> Reply:
    """Moves the piece between player characters. A GM can also give a copy of an NPC's, or a ready-made one."""
    async with lock_campaign(request) as campaign:
        roster.require_editing(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        gm = is_gm(request, campaign)
        receiver = roster.find(request, everyone, to, gm=gm)
        last = await latest_fight(request) if gm else None
        loot = await _taken_lately(request, last, everyone, receiver) if last and gear == "weapons" else []
        if gm:
            giver, piece = _from_a_gm(
                everyone, gear, name, character, last.fight if last else None, [x for _, x in loot]
            )
        else:
            giver = roster.find_theirs(request, everyone, character, gm=False)
            piece = getattr(giver.sheet, gear)[position(giver.sheet, gear, name)]
            await _require_free_to_give(request, giver, piece)
            # Whether the gift fits the receiver's budget and pack would tell of its sheet.
            if await roster.hidden_from(request, [receiver], gm=False):
                raise Forbidden(
                    f"{receiver.name}'s sheet is hidden during this fight. Give it afterwards, or ask a GM."
                )
        if giver and giver.id == receiver.id:
            raise Invalid(f"{giver.name} has that already. Name someone else with to.")
        async with edit_locked(request, campaign) as edit:
            if meant := next((pair for pair in loot if _is_meant(pair[1], giver, piece)), None):
                changed, told = await let_keep(edit, *meant)
            else:
                changed, told = await hand_over(edit, piece, giver, receiver)
    if fighting := await pass_on_to_fights(request, edit, changed):
        told += f"\n-#{not_yet_in_play_text(fighting)}"
    return privately(told) if receiver.npc else publicly(told)


async def _taken_lately(
    request: Request, last: FightContext, everyone: list[Character], taker: Character
) -> list[tuple[fights.FightRecord, LootOffer]]:
    """What the character has picked up in this channel's fight, or in the last one that has ended."""
    async with request.app.db.read() as conn:
        ended = await fights.in_campaign(conn, last.campaign.id, ended=True, limit=1, with_matches=False)
        latest = await as_it_is_now(conn, last.fight_id)
    records = {record.id: record for record in (latest, *ended)}.values()
    return [(record, offer) for record in records for offer in unclaimed(record, everyone) if offer.taker is taker]


def _is_meant(offer: LootOffer, giver: Character | None, piece: Weapon | Armor) -> bool:
    """Whether a GM who gives this piece means the one that the receiver took in the last fight."""
    is_alike = isinstance(piece, Weapon) and piece.but(slot="main", fired=0) == offer.weapon.but(slot="main", fired=0)
    return offer.owner is giver and is_alike


async def let_keep(edit: CampaignEdit, record: fights.FightRecord, offer: LootOffer) -> tuple[list[Character], str]:
    """As `hand_over`, for a weapon that was taken in a fight. The fight does not offer it again."""
    if offer.owner:
        # Whoever lost it has a say, and not somebody to whom they have passed it on since.
        seat = record.fight.seats[offer.loot.loser.id] if offer.loot.loser else None
        await edit.require_owners_agreement(replace(offer.owner, owner=(seat and seat.owner) or offer.owner.owner))
    if record.fight.ended:
        await note_handed_out(edit.conn, record, loot_kept=(*record.fight.loot_kept, offer.loot.id))
    return await hand_over(edit, offer.weapon, offer.owner, offer.taker, offer.loot.weapon.name)


async def hand_over(
    edit: CampaignEdit, piece: Weapon | Armor, giver: Character | None, receiver: Character, looted_as: str = ""
) -> tuple[list[Character], str]:
    """Stores the gift, or a weapon that was `looted_as` that name. Returns the characters, and what to tell."""
    sheet = receiver.sheet
    purpose: Purpose = "loot" if looted_as else "gift"
    if isinstance(piece, Weapon):
        name = names.unused(looted_as or piece.name, (x.name for x in sheet.weapons))
        sheet = with_weapon(sheet, piece.but(name=name))
    else:
        sheet = check_sheet(replace(sheet, armor=(*sheet.armor, piece)))
    told = _handed_over_text(piece.name, giver, receiver)
    edit.audit(told, about(giver, receiver))
    changed = [await save_changed(edit, receiver, sheet, purpose=purpose)]
    if giver:
        lighter = without(giver.sheet, "weapons" if isinstance(piece, Weapon) else "armor", piece)
        changed.append(await save_changed(edit, giver, lighter, purpose=purpose))
    if isinstance(piece, Weapon) and name != piece.name:
        told += _now_called_text(name)
    return changed, told + _about_the_gift_text(sheet.weapons[-1] if isinstance(piece, Weapon) else piece)


async def _require_free_to_give(request: Request, giver: Character, piece: Weapon | Armor) -> None:
    """A fight that has begun goes on with the old sheet, so the piece would be in two places."""
    if isinstance(piece, Weapon) and piece.natural:
        raise Illegal(f"{piece.name} is a natural weapon, and cannot be handed over. Give something else.", "weapons")
    async with request.app.db.read() as conn:
        record = await fights.by_id(conn, giver.encounter) if giver.encounter else None
    if record and record.fight.encounter.phase != "setup":
        raise Illegal(
            f"{giver.name} is in a fight, and needs its gear there. Give it afterwards, or ask a GM.", "weapons"
        )


def _from_a_gm(
    everyone: list[Character], gear: Carried, name: str, typed: str | None, fight: Fight | None, loot: list[LootOffer]
) -> tuple[Character | None, Weapon | Armor]:
    """The player character that gives, if any, and the piece.

    With no giver named, it is the first with that name: of the `loot` that the receiver took from a foe in the last
    fight, of the ready-made ones, or of any NPC's. It is never taken from a player character.
    """
    if typed is not None:
        source = roster.find_or_ready_made(everyone, typed, fight)
        return None if source.npc else source, getattr(source.sheet, gear)[position(source.sheet, gear, name)]
    ready = ready_sheets.WEAPONS if gear == "weapons" else ready_sheets.ARMOR
    offers: list[Weapon | Armor] = [
        *(offer.weapon for offer in loot if offer.owner is None),
        *ready.values(),
        *(piece for _, foe in foes_of(everyone) for piece in getattr(foe.sheet, gear)),
    ]
    first: dict[str, tuple[str, Weapon | Armor]] = {}
    for piece in offers:
        first.setdefault(names.key(piece.name), (piece.name, piece))
    carried = [(piece.name, c) for c in everyone if not c.npc for piece in getattr(c.sheet, gear)]
    if not names.whole_matches(name, list(first.values())) and (found := names.whole_matches(name, carried)):
        raise Invalid(
            f"There is no ready-made {found[0][0]}, but {found[0][1].name} has one. "
            f"To take it from that sheet, add character:{found[0][1].name}."
        )
    return None, names.find(name, first.values(), NOUNS[gear])


def _handed_over_text(gear: str, giver: Character | None, receiver: Character) -> str:
    """Tells of a gift from another player character, or else from the GM. It is also the audit trail's line."""
    return f"{escape(giver.name) if giver else 'The GM'} gives {bold(gear)} to {escape(receiver.name)}."


def _now_called_text(name: str) -> str:
    """A sentence, after a space, on a weapon that has another name on its new owner's sheet."""
    return f" It is now called {bold(name)}."


def _about_the_gift_text(piece: Weapon | Armor) -> str:
    """A line with its numbers, and how to take it in hand if it is stowed."""
    if isinstance(piece, Armor):
        return f"\n-# {armor(piece).capitalize()}."
    stowed = " It is stowed: /weapon edit with `slot` puts it in a hand." if piece.slot == "stowed" else ""
    return f"\n-# {weapon(piece).capitalize()}.{stowed}"
