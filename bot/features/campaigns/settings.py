"""/campaign settings."""

from typing import Any

from bot.campaign_settings import CampaignSettings
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately, publicly
from bot.core.transactions import edit_campaign
from bot.render.text import bold
from bot.store import campaigns, fights


@may_ask("campaign-settings", "options")
async def change(request: Request, options: dict[str, Any]) -> Reply:
    """Changes the settings in `options`, which is keyed by field name. If none is given, shows them ephemerally."""
    async with edit_campaign(request, gm=True) as edit:
        name, old = edit.campaign.name, edit.campaign.settings
        if all(value is None for value in options.values()):
            return privately(f"{bold(name)}: {settings_text(old)}.")
        new = old.changed(options)
        await campaigns.save_settings(edit.conn, edit.campaign.id, new)
        edit.audit(f"Changed the settings from {settings_text(old)} to {settings_text(new)}.")
        elsewhere = [] if new.display == old.display else await fights.live_channels(edit.conn, edit.campaign.id)
    # Redraw other channels' fights in the new display. This channel's is reposted below the reply anyway.
    for channel in set(elsewhere) - {request.channel}:
        request.app.background.spawn(request.app.publishers.show_decision_again(channel))
    note = "-# A fight that has started keeps its own settings, but for the display."
    return publicly(f"{bold(name)}: {settings_text(new)}.\n{note}")


def settings_text(settings: CampaignSettings) -> str:
    """Formats every setting and its value on one line."""
    return " · ".join(f"{label} {value}" for label, value in settings.labelled())
