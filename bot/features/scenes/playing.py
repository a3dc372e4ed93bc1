"""The button that plays a scene in this channel."""

import contextlib
from dataclasses import replace

from bot import durations, refusals
from bot.controls.scenes import PlaySceneButton
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_permissions
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.scene_lookup import find_scene
from bot.core.take_step import take_step
from bot.errors import Stale
from bot.features.encounters import joining, lifecycle, scene_setup
from bot.features.encounters.scene_setup import DEFAULT_NAME
from bot.features.matches.replacing import is_replaceable
from bot.fight import scenes
from bot.fight.state import PARTY
from bot.files import adventure
from bot.render.text import bold
from bot.store import fights
from rules import Illegal


@handles(PlaySceneButton)
@may_ask("play-scene", "scene")
async def play_here(request: Request, id: int) -> Reply:
    """Loads the scene into this channel's lobby, or opens a new lobby with it. Asks before ending a fight for that."""
    record = await request.app.batches.live_in(request.channel)
    if request.encounter_id and (record is None or record.id != request.encounter_id):
        raise refusals.fight_is_gone()
    if record is None or not record.fight.mode.has_gm or record.fight.encounter.phase != "setup":
        return await _in_a_new_lobby(replace(request, encounter_id=0), id, record)
    async with request.app.server_lock(request.server), take_step(request, gm=True) as step:
        fight, npcs = step.fight, scenes.npcs_in(step.fight)
        if fight.encounter.phase != "setup" or not fight.mode.has_gm:
            raise Stale("A fight has just begun here, so the scene was not set. Press it again to end that fight.")
        party = sum(fighter.side == PARTY and fighter not in npcs for fighter in fight.encounter)
        scene = await find_scene(request, step.campaign, id, party)
        has_goals = bool(fight.encounter.goals or fight.encounter.triggers)
        if npcs or fight.lurkers or fight.encounter.grid or has_goals:
            parts = "NPCs, map, goals and events" if has_goals else "NPCs and map"
            question = f"{bold(scene.name)} takes the place of this lobby's {parts}. Go on?"
            request.confirm(f"{question} /gm undo would bring them back.", f"set scene {id} in {step.fight_id}")
        step.draft.is_undo_point = True
        if fight.name == DEFAULT_NAME or fight.name in {chapter.name for chapter in adventure.CHAPTERS.values()}:
            step.draft.set(name=scene_setup.name_for(scene))
        step.draft.note("scene")
        await scene_setup.set_scene(step, scene)
    return await scene_setup.gm_briefing(step, scene, party)


async def _in_a_new_lobby(request: Request, id: int, present: fights.FightRecord | None) -> Reply:
    """Opens a lobby with the scene. After a fight that this ends, or that was this scene, its party comes along."""
    campaign = await campaign_of(request)
    scene, last = await find_scene(request, campaign, id), present
    if present and not is_replaceable(present):
        require_permissions(request)
        undecided = "" if present.fight.encounter.decided else " Nobody has won it yet, and ending it cannot be undone."
        request.confirm(
            f"End {bold(present.fight.name)}, and play {bold(scene.name)} here?{undecided}", f"end {present.id}"
        )
        await lifecycle.end(replace(request.without_answer(), encounter_id=present.id))
    elif present is None:
        async with request.app.db.read() as conn:
            past = await fights.in_campaign(conn, campaign.id, ended=True, limit=1, with_matches=False)
        last = next((x for x in past if (x.channel, x.fight.from_scene) == (request.channel, id)), None)
    follows = last.fight if last and last.fight.mode.has_gm else None
    reply = await lifecycle.new(request, None, durations.describe(follows.window_seconds) if follows else None, id)
    if follows and follows.characters:
        with contextlib.suppress(Illegal):
            await joining.same_party(replace(request.without_answer(), confirmed=None))
    return replace(reply, beside=request.confirmed is None)
