"""Changing a scene with the code that changes a fight: the scene is staged as a lobby that is in no channel."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from bot import refusals
from bot.core import images
from bot.core.context import FightContext
from bot.core.request import Reply, Request
from bot.core.scene_lookup import find_own_scene
from bot.core.step import FightStep, take_step
from bot.core.transactions import edit_locked, lock_campaign
from bot.errors import NoEncounter
from bot.fight import scenes
from bot.fight.scenes import Scene
from bot.render import scene_card
from bot.render.audit.audit_lines import step_audit
from bot.render.message import Message, Upload
from bot.render.scene_card import SAVED
from bot.store import fights
from bot.store import scenes as scene_store
from bot.store.campaigns import Campaign
from rules import Illegal, Refusal


async def staged(request: Request, campaign: Campaign, scene: Scene) -> fights.FightRecord:
    """The scene as the record of a fight that is never stored."""
    fight = await request.app.background.threads.run(request.server, scenes.staged, scene)
    return fights.FightRecord(campaign, fight, 0, 0, None, live=False)


async def picture_of(request: Request, campaign: Campaign, scene: Scene) -> Upload | None:
    """The scene's whole map, lurkers included, if it has one."""
    if scene.setup.grid is None:
        return None
    return await images.map_picture(FightContext(request, await staged(request, campaign, scene)), whole=True)


class SceneStep(FightStep):
    """One change to a scene. Nothing plays on, and nothing is shown in any channel."""

    if_nobody = "Nobody is in the open in that scene. Use /encounter add with scene, or name a lurker."

    def __init__(self, request: Request, record: fights.FightRecord, scene: Scene) -> None:
        super().__init__(request, record)
        self.scene = scene

    async def commit(self) -> None:
        """Stores the lobby as the scene's new setup, and audits that."""
        campaign = self.record.campaign
        self.scene = self.scene.but(setup=scenes.setup_of(self.fight))
        async with edit_locked(self.request, campaign) as edit:
            for write in self.also_write:
                await write(edit.conn)
            await scene_store.save(edit.conn, self.scene)
            edit.audit(step_audit(self.view, self.draft.entries, self.also_audit, "the scene "))
        images.sweep_soon(self.request.app, campaign)

    async def reply(self, remark: Message | None = None) -> Reply:
        """Shows the scene as it is now, since no channel does."""
        picture = await picture_of(self.request, self.record.campaign, self.scene)
        lead = remark.content if remark else SAVED
        return Reply(scene_card.changed(self.scene, picture, lead))


@asynccontextmanager
async def take_gm_step(
    request: Request, scene: str | None, *, adds_a_picture: bool = False
) -> AsyncIterator[FightStep]:
    """A GM's step in that scene, or with none in the channel's fight. Answer it with the step's `reply`."""
    if scene is None:
        lock = request.app.server_lock(request.server) if adds_a_picture else nullcontext()
        try:
            async with lock, take_step(request, gm=True) as step:
                yield step
        except NoEncounter:
            raise Illegal(
                "There is no encounter in this channel. "
                "A GM opens one with /encounter new, or gives the scene option to change a prepared scene."
            ) from None
        return
    async with lock_campaign(request, even_if_benched=True) as campaign:
        found = await find_own_scene(request, campaign, scene)
        try:
            yield (step := SceneStep(request, await staged(request, campaign, found), found))
        except Refusal as refusal:
            if refusal.code == "no-map":
                # The usual advice would change the channel's fight.
                raise refusals.scene_has_no_map(found.name) from None
            raise
        await step.commit()
