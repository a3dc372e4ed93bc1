"""Showing and changing a campaign's settings."""

from typing import Any

from bot.campaign_settings import CampaignSettings
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately, publicly
from bot.core.transactions import edit_campaign
from bot.render.text import bold
from bot.store import campaigns, fights


@may_ask("campaign-settings", "options")
async def change(request: Request, options: dict[str, Any]) -> Reply:
    """Changes the settings that are given, by field. With none given, shows them in private."""
    async with edit_campaign(request, gm=True) as edit:
        name, old = edit.campaign.name, edit.campaign.settings
        if all(value is None for value in options.values()):
            return privately(_settings_shown_text(name, old))
        new = old.changed(options)
        await campaigns.save_settings(edit.conn, edit.campaign.id, new)
        edit.audit(_settings_audit(old, new))
        elsewhere = [] if new.display == old.display else await fights.live_channels(edit.conn, edit.campaign.id)
    # This channel's fight is shown again anyway, below the reply.
    for channel in set(elsewhere) - {request.channel}:
        request.app.background.spawn(request.app.publishers.show_decision_again(channel))
    return publicly(_settings_changed_text(name, new))


def _settings_shown_text(name: str, settings: CampaignSettings) -> str:
    """All the settings of the campaign with that name, on one line."""
    return f"{bold(name)}: {settings_text(settings)}."


def _settings_changed_text(name: str, settings: CampaignSettings) -> str:
    """Tells the channel the new settings."""
    note = "-# A fight that has started keeps its own settings, but for the display."
    return f"{_settings_shown_text(name, settings)}\n{note}"


def _settings_audit(old: CampaignSettings, new: CampaignSettings) -> str:
    """Records the settings before and after a change."""
    return f"Changed the settings from {settings_text(old)} to {settings_text(new)}."


def settings_text(settings: CampaignSettings) -> str:
    """Each setting with its value, on one line."""
    return " · ".join(f"{label} {value}" for label, value in settings.labelled())
