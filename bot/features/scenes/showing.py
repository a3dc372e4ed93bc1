"""/scene show and /scene list, and the select in which a GM picks a scene for a lobby."""

from collections.abc import Sequence
from typing import Literal

from bot.controls.base import Control
from bot.controls.paging import page_asked
from bot.controls.scenes import SceneMenuButton, ShowSceneButton
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request
from bot.core.scene_editing import picture_of
from bot.core.scene_lookup import SceneRef, find_scene, size_of_party
from bot.features.scenes import playing
from bot.fight.scenes import Scene
from bot.files import adventure
from bot.render import scene_card
from bot.render.message import CARD_LIMIT, Card, Message, Option, Select, one_page
from bot.render.scene_card import chapter_detail
from bot.render.text import bold, pages
from bot.store import characters, scenes
from bot.store.campaigns import Campaign


class SceneChoice(Control, verb="scene"):
    """The select of scenes. `then` says whether to show the chosen scene or play it here."""

    then: Literal["show", "play"]
    value: str = ""
    """The scene's id, or a `page_value`."""


async def scene_reply(request: Request, campaign: Campaign, scene: Scene, lead: str = "") -> Reply:
    """Returns a reply that shows the whole scene and its picture, after the `lead` text."""
    first, *more = scene_card.shown(scene, await picture_of(request, campaign, scene), lead)
    return Reply(first, more=tuple(more))


@handles(ShowSceneButton)
async def show(request: Request, ref: SceneRef) -> Reply:
    """Shows a scene."""
    campaign, lead = await campaign_of(request), ""
    if (scene := await find_scene(request, campaign, ref)).is_ready_made:
        async with request.app.db.read() as conn:
            lead = scene_card.fitted_to(size_of_party(campaign, await characters.in_campaign(conn, campaign.id)))
    return await scene_reply(request, campaign, scene, lead)


async def list_scenes(request: Request, control: SceneChoice, page: int | None = None) -> Reply:
    """Shows a GM a select of the campaign's scenes and the ready-made adventure's."""
    require_gm(request, campaign := await campaign_of(request))
    async with request.reading_slot(), request.app.db.read() as conn:
        own = [(x.name, x.id, scene_card.summary(x.setup)) async for x in scenes.one_by_one(conn, campaign.id)]
    return Reply(_menu(own, control, page))


@handles(SceneChoice)
async def choose(request: Request, choice: SceneChoice) -> Reply:
    """Handles a choice in the select of scenes: turns the page, shows the scene or plays it."""
    if page := page_asked("scene", choice.value):
        return await list_scenes(request, SceneChoice(choice.then, encounter_id=choice.encounter_id), page.number)
    return await (show if choice.then == "show" else playing.play_here)(request, int(choice.value))


@handles(SceneMenuButton)
async def _list_for_the_lobby(request: Request) -> Reply:
    return await list_scenes(request, SceneChoice("play", encounter_id=request.encounter_id))


def _menu(own: Sequence[tuple[str, int, str]], control: SceneChoice, page: int | None) -> Message:
    """Renders the select. `own` has the name, id and summary of each of the campaign's scenes."""
    options = [Option(name, str(id), about) for name, id, about in own]
    options += [Option(x.name, str(x.id), chapter_detail(x)) for x in adventure.CHAPTERS.values()]
    select = Select("Show a scene…" if control.then == "show" else "Set a scene…", control, one_page(options, page))
    if control.then == "play":
        return Message("A scene brings its NPCs and map into this lobby. Players do not see this list.", rows=(select,))
    lines = [f"{bold(name)} · {about}" for name, _, about in own] or ["This campaign has none. /scene new makes one."]
    ready = f"The list below also has the bot's own adventure, “{adventure.TITLE}”, to play or to copy."
    first, *more = pages(lines, CARD_LIMIT - 300)
    return Message(card=Card("\n".join([first, *["… and more."] * bool(more), "", ready]), "Scenes"), rows=(select,))
