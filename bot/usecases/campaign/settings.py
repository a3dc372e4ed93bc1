"""Showing and changing a campaign's settings."""

from bot import durations
from bot.render.message import Message
from bot.render.text import bold
from bot.store import campaigns
from bot.store.campaigns import Campaign, Resolution, SheetEditing
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, publicly
from bot.usecases.core.transactions import edit_campaign
from rules.tactics import Mode


def describe_settings(campaign: Campaign) -> str:
    return (
        f"window {durations.tell(campaign.window_seconds)} · resolution {campaign.resolution} · "
        f"NPC reactions {campaign.npc_reactions} · sheet editing by {campaign.sheet_editing}"
    )


@may_ask("campaign-settings", "window resolution npc_reactions sheet_editing")
async def settings(
    request: Request,
    window: str | None,
    resolution: Resolution | None,
    npc_reactions: Mode | None,
    sheet_editing: SheetEditing | None,
) -> Reply:
    async with edit_campaign(request, gm=True) as edit:
        given = (None if window is None else durations.parse(window), resolution, npc_reactions, sheet_editing)
        changes = {column: value for column, value in zip(campaigns.SETTINGS, given, strict=True) if value}
        if not changes:
            return Reply(Message(f"{bold(edit.campaign.name)}: {describe_settings(edit.campaign)}."))
        await campaigns.update(edit.conn, edit.campaign.id, **changes)
        now = next(c for c in await campaigns.on_server(edit.conn, request.server) if c.id == edit.campaign.id)
        edit.audit(f"Changed the settings from {describe_settings(edit.campaign)} to {describe_settings(now)}.")
    return publicly(f"{bold(now.name)}: {describe_settings(now)}.\n-# A fight that has started keeps its own settings.")
