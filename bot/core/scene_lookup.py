"""Finds a scene by name or id, among the campaign's own and those of the adventure that ships with the bot."""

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
from rules import Illegal, Sheet
from rules.model.state import MAX_FIGHTERS

SceneRef = str | int
"""A scene's name as typed, or its id from a control."""


def with_the_adventure(own: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """Appends the adventure's scenes to the campaign's (name, id) pairs, skipping names that are taken."""
    taken = {names.key(name) for name, _ in own}
    return own + [(x.name, x.id) for x in adventure.CHAPTERS.values() if names.key(x.name) not in taken]


def id_of(typed: str, own: list[tuple[str, int]]) -> int:
    """Returns the id of the scene that the text names. An adventure scene can also be named by its number."""
    numbers = {str(-x.id): [(x.name, x.id)] for x in adventure.CHAPTERS.values()}
    known = with_the_adventure(own)
    return names.find(typed, known, "scene", "Make one with /scene new.", names.OtherMeanings(numbers))


def party_of(campaign: Campaign, everyone: list[Character]) -> list[Character]:
    """Returns the active character of each player who is not benched."""
    by_owner = defaultdict(list)
    for character in everyone:
        if character.owner and character.owner not in campaign.benched:
            by_owner[character.owner].append(character)
    return list(filter(None, map(roster.active, by_owner.values())))


async def find_scene(request: Request, campaign: Campaign, ref: SceneRef, party: int | None = None) -> Scene:
    """Loads a scene, with its NPCs' newest sheets. Refuses anyone but a GM.

    An adventure scene is scaled for `party` players, which defaults to the size of the campaign's party.
    """
    require_gm(request, campaign)
    async with request.app.db.read() as conn:
        id = ref if isinstance(ref, int) else id_of(ref, await scenes.listed(conn, campaign.id))
        scene = await scenes.load(conn, campaign.id, id) if 0 < id < 2**31 else None
        everyone = await characters.in_campaign(conn, campaign.id)
    if id in adventure.CHAPTERS:
        scene = await ready_made(request, id, adventure.stand_ins(party or size_of_party(campaign, everyone)))
    if scene is None:
        raise Stale("That scene is no longer in this channel's campaign. /scene list shows a GM those that are.")
    return on_newest_sheets(scene, everyone)


def on_newest_sheets(scene: Scene, everyone: list[Character]) -> Scene:
    """Returns the scene with its NPCs' current sheets."""
    return scene.but(setup=scene.setup.with_each(lambda npc: on_newest_sheet(npc, everyone)))


async def keep_sheet_in_scenes(conn: AsyncConnection, campaign: int, character: Character) -> None:
    """Saves the character's current sheet into each scene that uses it. Call this before deleting the character."""
    used_in = await scenes.using(conn, campaign, character.id)
    everyone = await characters.in_campaign(conn, campaign) if used_in else []
    for id in used_in:
        if scene := await scenes.load(conn, campaign, id):
            await scenes.save(conn, on_newest_sheets(scene, everyone))


async def find_own_scene(request: Request, campaign: Campaign, ref: SceneRef) -> Scene:
    """Like `find_scene`, but refuses an adventure scene, which cannot be changed."""
    if (scene := await find_scene(request, campaign, ref)).is_ready_made:
        raise Illegal(
            f"{scene.name} belongs to the ready-made adventure, which stays as it is. "
            "/scene copy makes one of your own to change."
        )
    return scene


def size_of_party(campaign: Campaign, everyone: list[Character]) -> int:
    """Returns the number of players to scale the adventure's scenes for."""
    return min(len(party_of(campaign, everyone)), MAX_FIGHTERS // 3) or adventure.USUAL_PARTY


async def ready_made(request: Request, id: int, party: tuple[Sheet, ...]) -> Scene:
    """Builds the adventure scene with this id, fitted to the party."""
    return await request.app.background.threads.run(request.server, adventure.fitted, id, party)
