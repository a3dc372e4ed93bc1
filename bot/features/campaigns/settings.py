"""Showing and changing a campaign's settings."""

from typing import Any

from bot.core.questions import may_ask
from bot.core.request import Reply, Request, privately, publicly
from bot.core.transactions import edit_campaign
from bot.render.replies import campaign as words
from bot.store import campaigns, fights


@may_ask("campaign-settings", "options")
async def change(request: Request, options: dict[str, Any]) -> Reply:
    """Changes the settings that are given, by field. With none given, shows them in private."""
    async with edit_campaign(request, gm=True) as edit:
        name, old = edit.campaign.name, edit.campaign.settings
        if all(value is None for value in options.values()):
            return privately(words.settings_shown(name, old))
        new = old.changed(options)
        await campaigns.save_settings(edit.conn, edit.campaign.id, new)
        edit.audit(words.settings_audit(old, new))
        elsewhere = [] if new.display == old.display else await fights.live_channels(edit.conn, edit.campaign.id)
    # This channel's fight is shown again anyway, below the reply.
    for channel in set(elsewhere) - {request.channel}:
        request.app.background.spawn(request.app.publishers.show_decision_again(channel))
    return publicly(words.settings_changed(name, new))
