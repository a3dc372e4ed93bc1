"""A player asks for manoeuvres in the builder, and a GM agrees. The character pays for them then."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.controls.base import Control
from bot.core.budgeting import apply_budget
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request, Update
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Forbidden
from bot.features.characters.saving import old_sheet_notice, store_changed, update_fights
from bot.render import sheets
from bot.render.message import Button, Message
from bot.render.text import bold, escape, listing, mention, plural
from bot.store import characters, public_questions
from bot.store.characters import Character
from rules import Illegal, Manoeuvre, Sheet
from rules.model.sheet import check_sheet
from rules.points.prices import points

_MOST_GMS_NOTIFIED = 3


@dataclass(frozen=True)
class _Wish:
    """It is stored, so a new field needs a default."""

    character: int
    player: int
    manoeuvres: tuple[Manoeuvre, ...]


class ApproveButton(Control, verb="approve"):
    """Lets a GM agree to the manoeuvres that a player has asked for."""

    wish: int


class DeclineManoeuvreButton(Control, verb="approve-no"):
    """Lets a GM turn them down, or the player take the request back."""

    wish: int


def _with(sheet: Sheet, manoeuvres: Sequence[Manoeuvre]) -> Sheet:
    """Returns the sheet with these manoeuvres, in place of any of the same names."""
    new = {x.name.casefold() for x in manoeuvres}
    kept = (x for x in sheet.manoeuvres if x.name.casefold() not in new)
    return check_sheet(replace(sheet, manoeuvres=(*kept, *manoeuvres)))


async def ask(edit: CampaignEdit, character: Character, manoeuvres: Sequence[Manoeuvre]) -> Message:
    """Stores the request, and returns the message for the channel. Refuses if the character could not pay."""
    sheet, budget = _with(character.sheet, manoeuvres), edit.campaign.settings.budget
    if budget and (over := -character.balance.left(sheet, budget)) > 0:
        raise Illegal(
            f"With {listing([x.name for x in manoeuvres])}, {sheet.name} would be {over} over its budget. "
            "Lower something first, or drop the manoeuvre.",
            "points",
        )
    id = await edit.ask_in_public(_Wish(character.id, edit.request.user, tuple(manoeuvres)))
    gms, price = tuple(sorted(edit.campaign.gms)[:_MOST_GMS_NOTIFIED]), points(sheet) - points(character.sheet)
    whom = " ".join(map(mention, gms)) or "For a GM"
    lines = [
        f"{whom}: may {bold(character.name)} learn this, for {plural(price, 'point')}?",
        *(f"💫 {bold(x.name)}: {escape(sheets.manoeuvre(x))}" for x in manoeuvres),
    ]
    buttons = Button("Approve", ApproveButton(id), "success"), Button("Decline", DeclineManoeuvreButton(id))
    return Message("\n".join(lines), rows=(buttons,), pings=gms)


@handles(ApproveButton)
async def approve(request: Request, id: int) -> Reply:
    """Puts the manoeuvres on the sheet, out of the character's own points."""
    async with edit_campaign(request) as edit:
        require_gm(request, edit.campaign)
        wish = await edit.public_question(_Wish, id)
        await public_questions.close(edit.conn, id)
        everyone = await characters.in_campaign(edit.conn, edit.campaign.id)
        old = next((c for c in everyone if (c.id, c.owner) == (wish.character, wish.player)), None)
        if old is None:
            return Reply(update=Update(Message("That request has lapsed: its character is gone, or someone else's.")))
        new = apply_budget(edit.campaign, old, _with(old.sheet, wish.manoeuvres), by_gm=True, purpose="approval")
        if new != old:
            await store_changed(edit, old, new)
    notice = old_sheet_notice(await update_fights(request, edit, [new]))
    told = f"💫 The GM approves: {bold(new.name)} learns {_names(wish)}. /use uses a manoeuvre.{notice}"
    return Reply(update=Update(Message(told)))


@handles(DeclineManoeuvreButton)
async def decline(request: Request, id: int) -> Reply:
    """Closes the request. No points were spent on it."""
    async with edit_campaign(request, even_if_benched=True) as edit:
        wish = await edit.public_question(_Wish, id)
        if request.user != wish.player and not edit.is_gm:
            raise Forbidden("That request is not yours to decline. Only a GM can, or the player who made it.")
        await public_questions.close(edit.conn, id)
    how = "takes back their" if request.user == wish.player else f"declines {mention(wish.player)}'s"
    return Reply(update=Update(Message(f"{mention(request.user)} {how} request for {_names(wish)}. It cost nothing.")))


def _names(wish: _Wish) -> str:
    return listing([bold(x.name) for x in wish.manoeuvres])
