"""Finding the scene that is meant, as it would be played now."""

from collections import defaultdict

from sqlalchemy.ext.asyncio import AsyncConnection

from bot import names
from bot.core import roster
from bot.core.permissions import require_gm
from bot.core.request import Request
from bot.core.seating import on_newest_sheet
from bot.errors import Stale
from bot.fight.scenes import Scene
from bot.files import adventure
from bot.store import characters, scenes
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Illegal
from rules.model.state import MAX_FIGHTERS

SceneRef = str | int
"""A scene's name as typed, or its id from a control."""


def with_the_adventure(own: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The names and ids of a campaign's scenes, and then of the adventure's whose names those have not taken."""
    taken = {names.key(name) for name, _ in own}
    return own + [(x.name, x.id) for x in adventure.CHAPTERS.values() if names.key(x.name) not in taken]


def id_of(typed: str, own: list[tuple[str, int]]) -> int:
    """The scene that the text names. One of the adventure's also goes by its number."""
    numbers = {str(-x.id): [(x.name, x.id)] for x in adventure.CHAPTERS.values()}
    return names.find(
        typed, with_the_adventure(own), "scene", "Make one with /scene new.", names.OtherMeanings(numbers)
    )


def party_of(campaign: Campaign, everyone: list[Character]) -> list[Character]:
    """The active character of each player who is not benched."""
    by_owner = defaultdict(list)
    for character in everyone:
        if character.owner and character.owner not in campaign.benched:
            by_owner[character.owner].append(character)
    return list(filter(None, map(roster.active, by_owner.values())))


async def find_scene(request: Request, campaign: Campaign, ref: SceneRef, party: int | None = None) -> Scene:
    """For a GM alone. Its NPCs have their newest sheets, and a ready-made one fits the party, or the campaign's."""
    require_gm(request, campaign)
    async with request.app.db.read() as conn:
        id = ref if isinstance(ref, int) else id_of(ref, await scenes.listed(conn, campaign.id))
        scene = await scenes.load(conn, campaign.id, id) if 0 < id < 2**31 else None
        everyone = await characters.in_campaign(conn, campaign.id)
    if id in adventure.CHAPTERS:
        scene = await ready_made(request, id, party or size_of_party(campaign, everyone))
    if scene is None:
        raise Stale("That scene is no longer in this channel's campaign. /scene list shows a GM those that are.")
    return on_newest_sheets(scene, everyone)


def on_newest_sheets(scene: Scene, everyone: list[Character]) -> Scene:
    """The scene with its NPCs' sheets as they are now."""
    return scene.but(setup=scene.setup.with_each(lambda npc: on_newest_sheet(npc, everyone)))


async def keep_sheet_in_scenes(conn: AsyncConnection, campaign: int, character: Character) -> None:
    """Stores the sheet as it now is in the scenes that use it, for when it has been deleted."""
    used_in = await scenes.using(conn, campaign, character.id)
    everyone = await characters.in_campaign(conn, campaign) if used_in else []
    for id in used_in:
        if scene := await scenes.load(conn, campaign, id):
            await scenes.save(conn, on_newest_sheets(scene, everyone))


async def find_own_scene(request: Request, campaign: Campaign, ref: SceneRef) -> Scene:
    """As `find_scene`, for one that is to be changed."""
    if (scene := await find_scene(request, campaign, ref)).is_ready_made:
        raise Illegal(
            f"{scene.name} belongs to the ready-made adventure, which stays as it is. "
            "/scene copy makes one of your own to change."
        )
    return scene


def size_of_party(campaign: Campaign, everyone: list[Character]) -> int:
    """For how many the campaign's scenes are meant."""
    return min(len(party_of(campaign, everyone)), MAX_FIGHTERS // 3) or adventure.USUAL_PARTY


async def ready_made(request: Request, id: int, party: int) -> Scene:
    """That scene of the adventure, for a party of that size."""
    return await request.app.background.threads.run(request.server, adventure.fitted, id, party)
