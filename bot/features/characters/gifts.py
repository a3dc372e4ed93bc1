"""A gift of gear from one player to another. Nothing moves until the receiver accepts it."""

from dataclasses import dataclass

from bot.controls.base import Control
from bot.core import roster
from bot.core.handlers import handles
from bot.core.request import Reply, Request, Update
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Forbidden
from bot.features.characters import moving_gear
from bot.features.characters.saving import old_sheet_notice, store_changed, update_fights
from bot.render.audit.audit_lines import about
from bot.render.message import Button, Message
from bot.render.sheets.facts import in_a_line
from bot.render.text import bold, escape, mention, plural
from bot.store import characters, public_questions
from bot.store.characters import Character
from rules.points.budgets import Piece, numbers_of


@dataclass(frozen=True)
class _Offer:
    """It is stored, so a new field needs a default."""

    giver: int
    receiver: int
    owners: tuple[int | None, int | None]
    piece: Piece


class AcceptGiftButton(Control, verb="gift-yes"):
    """Takes the gear that is offered."""

    offer: int


class DeclineGiftButton(Control, verb="gift-no"):
    """Turns a gift down, or if the giver presses it, takes the offer back."""

    offer: int


async def give(
    edit: CampaignEdit, giver: Character, receiver: Character, piece: Piece
) -> tuple[list[Character], Message, Message | None]:
    """Offers the piece, or moves it if one player has both.

    Returns the characters that changed, the message for the channel, and any private message with Equip.
    """
    less, more = await _after_the_gift(edit, giver, receiver, piece)
    if giver.owner == receiver.owner:
        return [less, more], *await _store(edit, giver, less, receiver, more, piece)
    id = await edit.ask_in_public(_Offer(giver.id, receiver.id, (giver.owner, receiver.owner), piece))
    budget = edit.campaign.settings.budget
    price = receiver.balance.left(receiver.sheet, budget) - more.balance.left(more.sheet, budget)
    cost = f"It would use {plural(price, 'point')} of your budget." if price > 0 else "It costs you nothing."
    text = (
        f"{mention(receiver.owner)}, {escape(giver.name)} offers {bold(piece.name)} to {escape(receiver.name)}.\n"
        f"-# {in_a_line(piece)}. {cost if budget else ''}"
    )
    buttons = Button("Accept", AcceptGiftButton(id), "success"), Button("Decline", DeclineGiftButton(id))
    return [], Message(text.strip(), rows=(buttons,), pings=(receiver.owner or 0,)), None


async def _after_the_gift(
    edit: CampaignEdit, giver: Character, receiver: Character, piece: Piece
) -> tuple[Character, Character]:
    """Returns the two as they would be, or refuses if the gift cannot be made."""
    await moving_gear.require_free_to_give(edit, giver, piece)
    more = moving_gear.with_gear(edit, receiver, piece, is_free=giver.balance.is_free(piece))
    return moving_gear.without_gear(edit, giver, piece), more


async def _store(
    edit: CampaignEdit, giver: Character, less: Character, receiver: Character, more: Character, piece: Piece
) -> tuple[Message, Message | None]:
    """Stores the gift. Returns its announcement, and for a weapon that is stowed a message with Equip."""
    told, now = moving_gear.announcement(escape(giver.name), more, piece), moving_gear.newest_like(more, piece)
    edit.audit(told.splitlines()[0], about(giver, receiver))
    await store_changed(edit, receiver, more)
    await store_changed(edit, giver, less)
    buttons = tuple(moving_gear.equip_buttons(more, now))
    ask_to_equip = Message(f"{bold(now.name)} is stowed.", rows=(buttons,)) if buttons else None
    return Message(told + moving_gear.now_in_hand(giver, less)), ask_to_equip


@handles(AcceptGiftButton)
async def accept(request: Request, id: int) -> Reply:
    """Moves the gear, if the giver still has it just as it was offered."""
    async with edit_campaign(request) as edit:
        offer = await edit.public_question(_Offer, id)
        if request.user != offer.owners[1]:
            raise Forbidden("That gift is not yours to accept. Only the player whom it is offered to can.")
        roster.require_editing(request, edit.campaign)
        by_id = {c.id: c for c in await characters.in_campaign(edit.conn, edit.campaign.id)}
        giver, receiver = by_id.get(offer.giver), by_id.get(offer.receiver)
        piece = moving_gear.piece_with(giver.sheet, moving_gear.key_of(offer.piece)) if giver else None
        is_unchanged = piece is not None and numbers_of(piece) == numbers_of(offer.piece)
        await public_questions.close(edit.conn, id)
        if not (giver and receiver and piece and is_unchanged and (giver.owner, receiver.owner) == offer.owners):
            lapsed = f"The offer of {bold(offer.piece.name)} has lapsed: it has changed, or changed hands, since."
            return Reply(update=Update(Message(lapsed)))
        less, more = await _after_the_gift(edit, giver, receiver, piece)
        told, how_to_hold = await _store(edit, giver, less, receiver, more, piece)
    if fighting := await update_fights(request, edit, [less, more]):
        told = Message(f"{told.content}\n-#{old_sheet_notice(fighting)}")
    return Reply(how_to_hold, update=Update(told))


@handles(DeclineGiftButton)
async def decline(request: Request, id: int) -> Reply:
    """Closes the offer. Either player may, and so may a GM."""
    async with edit_campaign(request, even_if_benched=True) as edit:
        offer = await edit.public_question(_Offer, id)
        if request.user not in offer.owners and not edit.is_gm:
            raise Forbidden("That gift is not yours to decline. Only its giver, its receiver or a GM can.")
        await public_questions.close(edit.conn, id)
    how = "declines" if request.user == offer.owners[1] else "calls off"
    return Reply(update=Update(Message(f"{mention(request.user)} {how} the gift of {bold(offer.piece.name)}.")))
