"""Suggestions of campaigns, fights and scenes, and of what comes with the bot."""

from bot import content, limits
from bot.content import manual, ready_gear
from bot.core.current_campaign import find_campaign
from bot.core.permissions import is_gm
from bot.core.request import Request
from bot.core.scene_lookup import with_the_adventure
from bot.features.autocomplete import details as words
from bot.features.autocomplete.details import Suggestions
from bot.features.autocomplete.source import Filled
from bot.features.play.action_names import PLANNABLE
from bot.files import ready_sheets
from bot.store import campaigns as campaign_store
from bot.store import fights
from bot.store import scenes as scene_store


async def campaigns(request: Request, filled: Filled) -> Suggestions:
    """The server's campaigns."""
    async with request.app.db.read() as conn:
        return [(campaign.name, "") for campaign in await campaign_store.on_server(conn, request.server)]


async def fights_set_aside(request: Request, filled: Filled) -> Suggestions:
    """For a GM, the fights that /encounter resume can take up."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return []
    async with request.app.db.read() as conn:
        return [(r.fight.name, "") for r in await fights.set_aside_in(conn, campaign.id, limits.MAX_FIGHTS_LISTED)]


async def scenes_of_a_gm(request: Request) -> list[tuple[str, int]] | None:
    """The names and ids of the campaign's scenes. None for anyone but a GM."""
    if (campaign := await find_campaign(request)) is None or not is_gm(request, campaign):
        return None
    async with request.app.db.read() as conn:
        return await scene_store.listed(conn, campaign.id)


async def own_scenes(request: Request, filled: Filled) -> Suggestions:
    """For a GM, the campaign's scenes."""
    return words.scenes(await scenes_of_a_gm(request) or [])


async def scenes(request: Request, filled: Filled) -> Suggestions:
    """The ready-made adventure's scenes, and before them for a GM the campaign's."""
    return words.scenes(with_the_adventure(await scenes_of_a_gm(request) or []))


async def ready_made_sheets(request: Request, filled: Filled) -> Suggestions:
    """The ready-made heroes and foes."""
    return [(ready.sheet.name, ready.about) for ready in ready_sheets.everyone()]


async def ready_made_weapons(request: Request, filled: Filled) -> Suggestions:
    """The ready-made weapons."""
    return words.gear(ready_gear.WEAPONS)


async def ready_made_armor(request: Request, filled: Filled) -> Suggestions:
    """The ready-made armor."""
    return words.gear(ready_gear.ARMOR)


async def arenas(request: Request, filled: Filled) -> Suggestions:
    """The ready-made arenas."""
    return words.arenas(content.ARENAS)


async def plannable(request: Request, filled: Filled) -> Suggestions:
    """The actions that a formation plan can hold."""
    return words.actions(PLANNABLE)


async def rule_topics(request: Request, filled: Filled) -> Suggestions:
    """The topics of /rules."""
    return [(topic, page.title) for topic, page in manual.rules().items()]


async def help_topics(request: Request, filled: Filled) -> Suggestions:
    """The topics of /help."""
    return [(topic, page.title) for topic, page in manual.help_pages().items()]
