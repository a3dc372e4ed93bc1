"""A player's side of the stash: looking, taking, and putting back. All that is in it is free."""

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import limits
from bot.controls.general import StashButton
from bot.controls.paging import page_asked
from bot.core import roster
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm
from bot.core.request import Reply, Request, Update
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Stale
from bot.features.characters import moving_gear
from bot.features.characters.saving import by_name_or_id, old_sheet_notice, store_changed, update_fights
from bot.features.loot import messages
from bot.features.loot.messages import PutBackButton, TakeButton, TakeChoice
from bot.fight import spoils
from bot.render.audit.audit_lines import about
from bot.render.message import Button, Message
from bot.render.text import bold, escape
from bot.store import characters, fights, stash
from bot.store.characters import Character
from bot.store.stash import Item
from rules import Illegal, Invalid, Weapon
from rules.points.budgets import Piece, numbers_of


async def stash_message(conn: AsyncConnection, campaign: int, page: int = 0, *, to_tidy: bool = False) -> Message:
    """Shows the stash as it is now. With `to_tidy`, which is for a GM's eyes, things can be thrown away."""
    items = await stash.everything(conn, campaign)
    takers = await characters.in_campaign(conn, campaign) if any(item.taken_by for item in items) else []
    return messages.stash(items, {c.id: c.name for c in takers}, page, to_tidy=to_tidy)


async def require_room(edit: CampaignEdit, more: int) -> None:
    """Refuses if the stash cannot hold that many more things."""
    if (held := len(await stash.waiting(edit.conn, edit.campaign.id))) + more > limits.MAX_STASH:
        raise Illegal(
            f"The stash holds at most {limits.MAX_STASH} things. It has {held}, and that is {more} more. "
            "A GM can tick fewer, or throw some away with Stash, under /campaign show."
        )


@handles(StashButton)
async def show(request: Request, page: int = 0) -> Reply:
    """Shows the stash in private."""
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        return Reply(await stash_message(conn, campaign.id, page, to_tidy=is_gm(request, campaign)), beside=True)


@handles(TakeChoice)
async def choose(request: Request, value: str) -> Reply:
    """Turns the page of the select, in private, or takes what was picked in it."""
    page = page_asked("take", value)
    return await (show(request, page.number) if page else take(request, int(value)))


@handles(TakeButton)
async def take(request: Request, id: int) -> Reply:
    """Moves the item to the caller's character. Of two who reach for it, the second gets a like one or is told."""
    async with edit_campaign(request) as edit:
        items = await stash.everything(edit.conn, edit.campaign.id)
        everyone = await characters.of_players(edit.conn, edit.campaign.id)
        wanted = next((item for item in items if item.id == id), None)
        taker, changed = await _taker(edit, everyone, wanted), None
        alike = [x for x in items if wanted and x.piece == wanted.piece and x.id >= id]
        # A second tap on the same button is a slip. To take another, a player taps the button that has replaced it.
        wanted = next((x for x in alike if x.taken_by == taker.id), wanted)
        item = None if wanted and wanted.taken_by == taker.id else next((x for x in alike if not x.taken_by), None)
        if item and await stash.mark_taken(edit.conn, item.id, taker.id):
            edit.audit(f"{bold(taker.name)} takes {bold(item.piece.name)} from the stash.", about(taker))
            changed = await store_changed(edit, taker, moving_gear.with_gear(edit, taker, item.piece, is_free=True))
        to_tidy = edit.is_gm and request.pressed is None
        update = Update(await stash_message(edit.conn, edit.campaign.id, to_tidy=to_tidy))
    if not (item and changed):
        return Reply(Message(_why_not(wanted, taker, everyone)), update=update)
    return Reply(_taken(changed, item, await update_fights(request, edit, [changed])), update=update)


async def _taker(edit: CampaignEdit, everyone: list[Character], item: Item | None) -> Character:
    """Returns the caller's character that was in the item's fight, or else their active one."""
    own = [c for c in everyone if c.owner == edit.request.user]
    record = await fights.by_id(edit.conn, item.fight) if item and item.fight and len(own) > 1 else None
    veterans = [c for c in own if record and c.id in spoils.player_characters(record.fight)]
    if taker := roster.active(veterans or own):
        return taker
    way_out = "The players take what they want." if edit.is_gm else "Make one with /character build."
    raise Invalid(f"You have no character in this campaign to carry that. {way_out}")


def _why_not(wanted: Item | None, taker: Character, everyone: list[Character]) -> str:
    holder = next((c for c in everyone if wanted and c.id == wanted.taken_by), None)
    if wanted is None or holder is None:
        return "That is no longer in the stash. The message now shows what is."
    give = "weapon" if isinstance(wanted.piece, Weapon) else "armor"
    if holder.id == taker.id:
        return f"{bold(taker.name)} has taken that {bold(wanted.piece.name)} already."
    return f"{bold(holder.name)} got to {bold(wanted.piece.name)} first. Its player can pass it on with /{give} give."


def _taken(taker: Character, item: Item, fighting: list[Character]) -> Message:
    piece = moving_gear.newest_like(taker, item.piece)
    where = "wears it" if not isinstance(piece, Weapon) else "stows it" if piece.slot == "stowed" else "holds it"
    told = f"{escape(taker.name)} takes {bold(piece.name)}, and {where}.{old_sheet_notice(fighting)}"
    put_back = Button("Put it back", PutBackButton(item.id, taker.id, moving_gear.key_of(piece)))
    return Message(told, rows=((*moving_gear.equip_buttons(taker, piece), put_back),))


@handles(PutBackButton)
async def put_back(request: Request, id: int, character: int, key: int) -> Reply:
    """Returns what was taken to the stash, and shows the channel that it is there again."""
    async with edit_campaign(request) as edit:
        heroes = await characters.of_players(edit.conn, edit.campaign.id)
        holder = by_name_or_id(request, heroes, character, gm=edit.is_gm)
        roster.require_theirs(request, holder, gm=False)
        item = next((x for x in await stash.everything(edit.conn, edit.campaign.id) if x.id == id), None)
        piece = moving_gear.piece_with(holder.sheet, key)
        if item is None or item.taken_by != holder.id or piece is None or not _is_unchanged(holder, piece, item):
            raise Stale("That can no longer be put back. /weapon give and /armor give pass gear on to another player.")
        await moving_gear.require_free_to_give(edit, holder, piece)
        await require_room(edit, 1)
        edit.audit(told := f"{bold(holder.name)} puts {bold(piece.name)} back into the stash.", about(holder))
        changed = await store_changed(edit, holder, moving_gear.without_gear(edit, holder, piece))
        await stash.remove(edit.conn, [id])
        await stash.add(edit.conn, edit.campaign.id, [item.piece], item.fight)
        shown = await stash_message(edit.conn, edit.campaign.id)
    await update_fights(request, edit, [changed])
    return Reply(
        Message(f"It is back in the stash.{moving_gear.now_in_hand(holder, changed)}"),
        Message(told, shown.card, shown.rows),
    )


def _is_unchanged(holder: Character, piece: Piece, item: Item) -> bool:
    """Whether the piece is as it was taken, and still on record as free, so that its free points go back with it."""
    return holder.balance.is_free(piece) and numbers_of(piece) == numbers_of(item.piece)
