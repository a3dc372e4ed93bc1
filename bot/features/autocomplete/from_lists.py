"""Autocomplete for campaigns, fights, scenes, help topics and ready-made content."""

from bot import content, limits
from bot.content import manual, ready_gear
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.scene_lookup import with_the_adventure
from bot.features.autocomplete import details
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled
from bot.features.play.action_names import PLANNABLE
from bot.files import ready_sheets
from bot.store import campaigns, fights, scenes


async def server_campaigns(request: Request, filled: Filled) -> Suggestions:
    """Suggests the server's campaigns."""
    async with request.app.db.read() as conn:
        return [(campaign.name, "") for campaign in await campaigns.on_server(conn, request.server)]


async def fights_set_aside(request: Request, filled: Filled) -> Suggestions:
    """Suggests to a GM the fights that /encounter resume can continue."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return []
    async with request.app.db.read() as conn:
        return [(r.fight.name, "") for r in await fights.set_aside_in(conn, campaign.id, limits.MAX_FIGHTS_LISTED)]


async def scenes_of_a_gm(request: Request) -> list[tuple[str, int]]:
    """Returns the name and id of each of the campaign's scenes, or nothing if the caller is not a GM."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return []
    async with request.app.db.read() as conn:
        return await scenes.listed(conn, campaign.id)


async def own_scenes(request: Request, filled: Filled) -> Suggestions:
    """Suggests the campaign's scenes, only to a GM."""
    return details.scenes(await scenes_of_a_gm(request))


async def all_scenes(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made adventure's scenes. A GM first gets the campaign's own."""
    return details.scenes(with_the_adventure(await scenes_of_a_gm(request)))


async def ready_made_sheets(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made heroes and foes."""
    return [(ready.sheet.name, ready.about) for ready in ready_sheets.everyone()]


async def ready_made_weapons(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made weapons."""
    return details.gear(ready_gear.WEAPONS)


async def ready_made_armor(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made armor."""
    return details.gear(ready_gear.ARMOR)


async def arenas(request: Request, filled: Filled) -> Suggestions:
    """Suggests the ready-made arenas."""
    return details.arenas(content.ARENAS)


async def plannable(request: Request, filled: Filled) -> Suggestions:
    """Suggests the actions that a formation plan can hold."""
    return details.actions(PLANNABLE)


async def rule_topics(request: Request, filled: Filled) -> Suggestions:
    """Suggests the topics of /rules."""
    return [(topic, page.title) for topic, page in manual.rules().items()]


async def help_topics(request: Request, filled: Filled) -> Suggestions:
    """Suggests the topics of /help."""
    return [(topic, page.title) for topic, page in manual.help_pages().items()]
