"""/weapon give and /armor give, and moving a looted weapon to the character that took it."""

from dataclasses import replace
from typing import Literal

from bot import names
from bot.core import roster
from bot.core.budgeting import Purpose
from bot.core.context import FightContext
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request
from bot.core.seating import foes_of
from bot.core.transactions import CampaignEdit, edit_locked, lock_campaign
from bot.errors import Forbidden
from bot.features.characters import gifts, moving_gear
from bot.features.characters.gear import NOUNS, position
from bot.features.characters.saving import old_sheet_notice, save_changed, update_fights
from bot.features.encounters.aftermath import note_handed_out, reload_fight, unclaimed_loot
from bot.features.encounters.aftermath_menu import LootOffer
from bot.features.encounters.history import latest_fight
from bot.fight.state import Fight
from bot.files import ready_sheets
from bot.render.audit.audit_lines import about
from bot.render.message import Message
from bot.render.text import escape
from bot.store import characters, fights
from bot.store.characters import Character
from rules import Armor, Invalid, Weapon

Carried = Literal["weapons", "armor"]


async def give(request: Request, gear: Carried, name: str, to: str, character: str | None) -> Reply:
    """Offers a player's gear to another's character. A GM moves it at once, or gives ready-made gear or an NPC's."""
    async with lock_campaign(request) as campaign:
        roster.require_editing(request, campaign)
        async with request.app.db.read() as conn:
            everyone = await characters.in_campaign(conn, campaign.id)
        gm = is_gm(request, campaign)
        receiver = roster.find(request, everyone, to, gm=gm)
        last = await latest_fight(request) if gm else None
        loot = await _recent_loot(request, last, everyone, receiver) if last and gear == "weapons" else []
        if gm:
            giver, piece = _find_gm_gift(
                everyone, gear, name, character, last.fight if last else None, [x for _, x in loot]
            )
        else:
            giver = roster.find_theirs(request, everyone, character, gm=False)
            piece = getattr(giver.sheet, gear)[position(giver.sheet, gear, name)]
            # Whether the gift fits the receiver's budget and gear limit would reveal something of a hidden sheet.
            if await roster.hidden_from(request, [receiver], gm=False):
                raise Forbidden(
                    f"{receiver.name}'s sheet is hidden during this fight. Give it afterwards, or ask a GM."
                )
        if giver and giver.id == receiver.id:
            raise Invalid(f"{giver.name} has that already. Name someone else with to.")
        async with edit_locked(request, campaign) as edit:
            how_to_hold = None
            if giver and not gm:
                changed, told, how_to_hold = await gifts.give(edit, giver, receiver, piece)
            elif looted := next((pair for pair in loot if _is_same_weapon(pair[1], giver, piece)), None):
                changed, told = await give_loot(edit, *looted)
            else:
                changed, told = await _hand_over(edit, piece, giver, receiver)
    if fighting := await update_fights(request, edit, changed):
        told = replace(told, content=f"{told.content}\n-#{old_sheet_notice(fighting)}")
    return Reply(told) if receiver.npc else Reply(how_to_hold, told)


async def _recent_loot(
    request: Request, last: FightContext, everyone: list[Character], taker: Character
) -> list[tuple[fights.FightRecord, LootOffer]]:
    """Returns the unclaimed weapons that `taker` picked up in the current fight or in the last one that ended."""
    async with request.app.db.read() as conn:
        ended = await fights.in_campaign(conn, last.campaign.id, ended=True, limit=1, with_matches=False)
        latest = await reload_fight(conn, last.fight_id)
        records = {record.id: record for record in (latest, *ended)}.values()
        offers = [(record, offer) for record in records for offer in await unclaimed_loot(conn, record, everyone)]
    return [(record, offer) for record, offer in offers if offer.taker is taker]


def _is_same_weapon(offer: LootOffer, giver: Character | None, piece: Weapon | Armor) -> bool:
    is_alike = isinstance(piece, Weapon) and piece.but(slot="main", fired=0) == offer.weapon.but(slot="main", fired=0)
    return offer.owner is giver and is_alike


async def give_loot(
    edit: CampaignEdit, record: fights.FightRecord, offer: LootOffer
) -> tuple[list[Character], Message]:
    """Gives a looted weapon to the character that took it. Returns the changed characters and the announcement."""
    if offer.owner:
        # Check the agreement of the player who lost the weapon, even if they have since given it to someone else.
        seat = record.fight.seats[offer.loot.loser.id] if offer.loot.loser else None
        await edit.require_owners_agreement(replace(offer.owner, owner=(seat and seat.owner) or offer.owner.owner))
    if record.fight.ended:
        await note_handed_out(edit.conn, record, loot_kept=(*record.fight.loot_kept, offer.loot.id))
    return await _hand_over(edit, offer.weapon, offer.owner, offer.taker, offer.loot.weapon.name)


async def _hand_over(
    edit: CampaignEdit, piece: Weapon | Armor, giver: Character | None, receiver: Character, looted_as: str = ""
) -> tuple[list[Character], Message]:
    """Moves the piece to the receiver's sheet. Returns the changed characters and the announcement.

    For loot, `looted_as` is the name that the weapon had in the fight.
    """
    purpose: Purpose = "loot" if looted_as else "gift"
    more = await save_changed(edit, receiver, moving_gear.carrying(receiver.sheet, piece, looted_as), purpose=purpose)
    less = (
        [await save_changed(edit, giver, moving_gear.parted_with(giver.sheet, piece), purpose=purpose)] if giver else []
    )
    told = moving_gear.announcement(escape(giver.name) if giver else "The GM", more, piece)
    edit.audit(told.splitlines()[0], about(giver, receiver))
    if receiver.npc or not (buttons := moving_gear.equip_buttons(more, moving_gear.newest_like(more, piece))):
        return [more, *less], Message(told)
    return [more, *less], Message(f"{told} It is stowed.", rows=(tuple(buttons),))


def _find_gm_gift(
    everyone: list[Character], gear: Carried, name: str, typed: str | None, fight: Fight | None, loot: list[LootOffer]
) -> tuple[Character | None, Weapon | Armor]:
    """Finds the gear that a GM gives. Returns the player character that loses it (None for a copy), and the gear.

    `typed` names the giver. Without one, `name` is looked up in the `loot` taken from foes, then in the ready-made
    gear, then on NPC sheets, and is never taken from a player character.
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
