"""Showing and changing a campaign's settings."""

from typing import Any

from bot.campaign_settings import CampaignSettings
from bot.render.text import bold
from bot.store import campaigns
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately, publicly
from bot.usecases.core.transactions import edit_campaign


def describe_settings(settings: CampaignSettings) -> str:
    return " · ".join(f"{label} {value}" for label, value in settings.labelled())


@may_ask("campaign-settings", "options")
async def change(request: Request, options: dict[str, Any]) -> Reply:
    """Changes the settings that are given, by field. With none given, shows them in private."""
    async with edit_campaign(request, gm=True) as edit:
        name, old = edit.campaign.name, edit.campaign.settings
        if all(value is None for value in options.values()):
            return privately(f"{bold(name)}: {describe_settings(old)}.")
        new = old.changed(options)
        await campaigns.save_settings(edit.conn, edit.campaign.id, new)
        edit.audit(f"Changed the settings from {describe_settings(old)} to {describe_settings(new)}.")
    return publicly(f"{bold(name)}: {describe_settings(new)}.\n-# A fight that has started keeps its own settings.")
