"""Lets a step change a scene in place of a fight, so that one use case, such as /map paint, works on both."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, replace

from bot import clock, refusals
from bot.core import images
from bot.core.context import FightContext
from bot.core.request import Reply, Request
from bot.core.scene_lookup import SceneRef, find_own_scene
from bot.core.step import FightStep
from bot.core.take_step import ChooseAudience, take_step
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import NoEncounter
from bot.fight import scenes
from bot.fight.draft import Draft
from bot.fight.scenes import Scene
from bot.fight.state import Fight
from bot.render import lurker_list, scene_card
from bot.render.audit.audit_lines import step_audit
from bot.render.message import Message, Upload
from bot.store import scenes as scene_store
from bot.store.campaigns import Campaign
from rules import Illegal, Refusal
from rules.model.goals import Goal


@dataclass
class SceneBeingEdited:
    """The `Destination` for a scene. `fight` is a temporary lobby with its NPCs and map, which no channel sees."""

    campaign: Campaign
    scene: Scene
    fight: Fight
    id: int = 0
    has_lost_some: bool = False
    """Whether saving has dropped goals or events, because the NPCs that they named are gone."""

    def new_draft(self, request: Request) -> Draft:
        """Returns a draft for a change to the lobby."""
        return Draft(self.fight, 1, clock.now(), request.app.roll)

    async def save(self, step: FightStep) -> None:
        """Stores the changed lobby as the scene's new setup, with a line in the audit trail."""
        setup, encounter = scenes.setup_of(step.fight), step.encounter
        if setup.goals or setup.triggers:
            await step.request.app.background.threads.run(self.campaign.server, _require_workable, self.fight, setup)
        self.has_lost_some = (len(setup.goals), len(setup.triggers)) != (len(encounter.goals), len(encounter.triggers))
        self.scene = self.scene.but(setup=setup)
        async with edit_locked(step.request, self.campaign) as edit:
            for write in step.also_write:
                await write(edit.conn)
            await scene_store.save(edit.conn, self.scene)
            edit.audit(step_audit(step.view, step.draft.entries, step.also_audit, "the scene "))
        images.sweep_soon(step.request.app, self.campaign)


def _require_workable(before: Fight, setup: scenes.Setup) -> None:
    """Refuses a change that spoils a goal or an event: the scene could not be played, nor its file imported."""
    spoiled = list(scenes.unworkable(scenes.staged(Scene("", setup=setup))))
    if len(spoiled) > len(list(scenes.unworkable(before))):
        what, refusal = spoiled[0]
        goal = "a goal of this scene", "Remove the goal first, with /encounter goal kind:none"
        event = "an event of this scene", "Remove the event first, with /encounter event remove:True"
        which, way_out = goal if isinstance(what, Goal) else event
        raise Illegal(f"That would spoil {which}: {refusal.cause}. {way_out} and the same scene.", "goals")


async def open_scene(request: Request, campaign: Campaign, scene: Scene) -> SceneBeingEdited:
    """Loads the scene into a temporary lobby, to view or to change."""
    fight = await request.app.background.threads.run(request.server, scenes.staged, scene)
    return SceneBeingEdited(campaign, scene, fight)


async def picture_of(request: Request, campaign: Campaign, scene: Scene) -> Upload | None:
    """Draws the scene's whole map, lurkers included. Returns None if it has no map."""
    if scene.setup.grid is None:
        return None
    return await images.map_picture(FightContext(request, await open_scene(request, campaign, scene)), whole=True)


@asynccontextmanager
async def take_gm_step(
    request: Request, scene: SceneRef | None, *, adds_a_picture: bool = False, audience: ChooseAudience = "everyone"
) -> AsyncIterator[FightStep]:
    """Takes a GM's step in the named scene, or with no name in the channel's fight. Reply with `reply_to_gm`."""
    if scene is None:
        lock = request.app.server_lock(request.server) if adds_a_picture else nullcontext()
        try:
            async with lock, take_step(request, gm=True, audience=audience) as step:
                yield step
        except NoEncounter:
            raise Illegal(
                "There is no encounter in this channel. "
                "A GM opens one with /encounter new, or gives the scene option to change a prepared scene."
            ) from None
        return
    async with lock_campaign(request, even_if_benched=True) as campaign:
        found = await find_own_scene(request, campaign, scene)
        step = FightStep(request, await open_scene(request, campaign, found))
        step.if_nobody = "Nobody is in the open in that scene. Use /encounter add with scene, or name a lurker."
        try:
            yield step
        except Refusal as refusal:
            if refusal.code == "no-map":
                # The usual advice names a command that would change the channel's fight, not the scene.
                raise refusals.scene_has_no_map(found.name) from None
            raise
        await step.commit()


async def reply_to_gm(step: FightStep, remark: Message | None = None, *, about_lurkers: bool = False) -> Reply:
    """Returns the GM's private reply to a step: the changed scene, or else `remark` or the list of lurkers.

    If the step's audience is everyone, lurkers are listed only with `about_lurkers`, as when a fighter becomes one.
    """
    if isinstance(edited := step.destination, SceneBeingEdited):
        picture = await picture_of(step.request, step.campaign, edited.scene)
        lead = remark.content if remark else scene_card.SAVED
        lead += " The goals and events that needed that NPC are gone too." * edited.has_lost_some
        return Reply(scene_card.changed(edited.scene, picture, lead))
    if remark is None and step.draft.is_secret:
        remark = lurker_list.waiting(step.view)
    elif remark is None and (step.draft.audience == "gm" or about_lurkers):
        remark = lurker_list.waiting(step.view, lurker_list.PARTLY_SEEN)
    return Reply(remark and await with_moved_lurkers(step, remark))


async def with_moved_lurkers(step: FightStep, message: Message) -> Message:
    """Attaches the GM's own map if the step changed where lurkers wait, since the channel's map never shows them."""
    old, new = ({(npc.name, npc.square) for npc in x.lurkers if npc.square} for x in (step.draft.before, step.fight))
    picture = await images.map_picture(step, whole=True) if step.draft.audience == "gm" and old != new else None
    return replace(message, files=(*message.files, picture)) if picture else message
