"""A GM's side of the stash: putting in what the fallen carried, and throwing things away."""

from collections.abc import Sequence

from bot import limits
from bot.controls.base import Ticked
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request, Update
from bot.core.transactions import CampaignEdit, edit_campaign
from bot.errors import Stale
from bot.features.encounters.aftermath import menu_for, note_handed_out, reload_fight, unshared_loot
from bot.features.encounters.aftermath_menu import ShareAllLootButton, ShareLootChoice
from bot.features.encounters.history import load_campaign_fight
from bot.features.loot.messages import ThrowAwayChoice, by_kind
from bot.features.loot.taking import require_room, stash_message
from bot.render.text import bold, clip, counted, listing
from bot.store import characters, stash


@handles(ShareLootChoice)
@handles(ShareAllLootButton)
async def share(request: Request, fight: int, keys: Ticked | None = None) -> Reply:
    """Puts the ticked things, or all, into the stash, and shows it to the channel. Each goes in only once."""
    context = await load_campaign_fight(request, fight)
    require_gm(request, context.campaign)
    async with edit_campaign(request) as edit:
        record = await reload_fight(edit.conn, context.fight_id)
        left = unshared_loot(record, await characters.in_campaign(edit.conn, edit.campaign.id))
        chosen = [alike for alike in left if keys is None or alike[0].key in keys]
        if not (finds := [find for alike in chosen for find in alike]):
            raise Stale("That has been shared already. Stash, under /campaign show, has whatever is left of it.")
        await require_room(edit, len(finds))
        await note_handed_out(edit.conn, record, loot_kept=(*record.fight.loot_kept, *(x.key for x in finds)))
        items = await stash.everything(edit.conn, edit.campaign.id)
        await stash.remove(edit.conn, [item.id for item in items if item.taken_by and item.fight != record.id])
        await stash.add(edit.conn, edit.campaign.id, (find.piece for find in finds), record.id)
        told = _audit(edit, "Shared", [(alike[0].piece.name, len(alike)) for alike in chosen])
        shown = await stash_message(edit.conn, edit.campaign.id)
    return Reply(await menu_for(await load_campaign_fight(request, fight), told), shown)


@handles(ThrowAwayChoice)
async def throw_away(request: Request, ids: Ticked) -> Reply:
    """Deletes the ticked things from the stash."""
    async with edit_campaign(request) as edit:
        require_gm(request, edit.campaign)
        items = await stash.everything(edit.conn, edit.campaign.id)
        ticked = {item.piece for item in items if str(item.id) in ids}
        if chosen := [alike for alike in by_kind(items) if alike[0].piece in ticked]:
            await stash.remove(edit.conn, [item.id for alike in chosen for item in alike])
            _audit(edit, "Threw away", [(alike[0].piece.name, len(alike)) for alike in chosen])
        return Reply(update=Update(await stash_message(edit.conn, edit.campaign.id, to_tidy=True)))


def _audit(edit: CampaignEdit, done: str, things: Sequence[tuple[str, int]]) -> str:
    """Writes the audit line, and returns a short form of it."""
    names = [bold(counted(name, count)) for name, count in things]
    edit.audit(clip(f"{done} loot: {', '.join(names)}.", limits.MAX_AUDIT_LINE))
    return f"{done}: {listing(names, 4)}."
