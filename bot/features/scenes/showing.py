"""Showing scenes to a GM, and offering them."""

from bot.controls.menus import page_asked
from bot.controls.scenes import SceneChoice, SceneMenuButton
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request
from bot.core.scene_lookup import SceneRef, find_scene, size_of_party
from bot.core.scene_step import picture_of
from bot.features.scenes import playing
from bot.fight.scenes import Scene
from bot.render.replies import scenes as words
from bot.store import characters, scenes
from bot.store.campaigns import Campaign


async def whole(request: Request, campaign: Campaign, scene: Scene, lead: str = "") -> Reply:
    """All of the scene, with its picture."""
    first, *more = words.shown(scene, await picture_of(request, campaign, scene), lead)
    return Reply(first, more=tuple(more))


async def show(request: Request, ref: SceneRef) -> Reply:
    """Shows a scene."""
    campaign, lead = await campaign_of(request), ""
    if (scene := await find_scene(request, campaign, ref)).is_ready_made:
        async with request.app.db.read() as conn:
            lead = words.fitted_to(size_of_party(campaign, await characters.in_campaign(conn, campaign.id)))
    return await whole(request, campaign, scene, lead)


async def offer(request: Request, control: SceneChoice, page: int | None = None) -> Reply:
    """Lists the campaign's scenes and the adventure's, in a select with that control."""
    require_gm(request, campaign := await campaign_of(request))
    async with request.turn_to_read(), request.app.db.read() as conn:
        own = [(x.name, x.id, words.summary(x.setup)) async for x in scenes.one_by_one(conn, campaign.id)]
    return Reply(words.menu(own, control, page))


@handles(SceneChoice)
async def choose(request: Request, choice: SceneChoice) -> Reply:
    """Answers a pick in that select."""
    if page := page_asked("scene", choice.value):
        return await offer(request, SceneChoice(choice.then, encounter_id=choice.encounter_id), page.number)
    return await (show if choice.then == "show" else playing.play_here)(request, int(choice.value))


@handles(SceneMenuButton)
async def _offer_for_the_lobby(request: Request) -> Reply:
    return await offer(request, SceneChoice("play", encounter_id=request.encounter_id))
