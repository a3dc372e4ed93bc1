"""/gm set and /gm remove, for fighters and for lurkers, in a fight or in a scene."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from bot import limits, refusals
from bot.core.context import load_fight
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.request import Reply, Request
from bot.core.scene_editing import SceneBeingEdited, reply_to_gm, take_gm_step
from bot.core.scene_lookup import SceneRef
from bot.core.seating import side_named
from bot.core.step import FightStep
from bot.core.take_step import ChooseAudience
from bot.errors import Stale
from bot.features.encounters import lurkers
from bot.features.encounters.secrecy_warnings import hidden_fighter_warning
from bot.features.encounters.tempers import Nature
from bot.fight.automatic import autoplay
from bot.fight.npc import Npc
from bot.fight.seat import Autoplay
from bot.fight.who import ALL_LURKERS
from bot.files.sheets.sheet_edits import given
from bot.render import lurker_list
from bot.render.lurker_list import DropLurkersButton
from bot.render.message import Message
from rules import Fighter, Illegal, Invalid
from rules.commands import Adjust, Command, Leave, SetTemper
from rules.refusals import refuse

_NO_CHANGE = Nature()


@dataclass(frozen=True)
class Changes:
    """The options of /gm set. None means no change. An `in_round` of 0 makes a lurker wait until a GM reveals it."""

    side: str | None = None
    hidden: bool | None = None
    surprised: bool | None = None
    controller: int | None = None
    unused: int | None = None
    second_weapon: Literal["unused", "used"] | None = None
    on_ground: bool | None = None
    clinch: str | None = None
    autoplay: Autoplay | None = None
    lurking: bool | None = None
    in_round: int | None = None
    nature: Nature = _NO_CHANGE
    out: Literal["no", "fled", "surrendered"] | None = None


async def adjust(request: Request, character: str, changes: Changes, scene: SceneRef | None = None) -> Reply:
    """Applies the changes to a fighter, a lurker or a group."""
    # `lurking:False` reveals a lurker, which everyone sees.
    audience: ChooseAudience = "everyone" if changes.lurking is False else partial(lurkers.audience_for, character)
    async with take_gm_step(request, scene, audience=audience) as step:
        limits.AMBUSH_ROUND_OR_NONE.check(changes.in_round)
        waiting, hides = step.find_lurkers(character), changes.lurking or changes.in_round
        fighters = [] if waiting else step.find_all(character)
        if changes == Changes():
            raise Invalid(
                "That would change nothing. Give at least one thing to set, such as side, hidden or unused_actions."
            )
        if (waiting or scene is not None or hides) and (changes.controller is not None or changes.clinch is not None):
            raise Illegal(
                "Only someone who is in a fight can have a player or be put in a hold. "
                "Leave controller and clinch out for now."
            )
        if changes.out and (waiting or hides or step.encounter.phase == "setup"):
            raise Illegal("Only someone in a fight that has begun can be out of it. Use /gm remove, or wait.")
        if waiting:
            remark = await _adjust_lurkers(step, waiting, changes)
        elif hides:
            remark = await _adjust_lurkers(step, await _send_into_hiding(step, fighters), changes)
        else:
            await _adjust_fighters(step, fighters, changes)
            remark = hidden_fighter_warning(step.view, fighters) if changes.hidden else None
            remark = remark or (lurker_list.tempers(step.view, fighters) if changes.nature != _NO_CHANGE else None)
    return await reply_to_gm(step, remark, about_lurkers=bool(hides and not waiting))


async def _adjust_fighters(step: FightStep, fighters: list[Fighter], changes: Changes) -> None:
    draft, controller = step.draft, changes.controller
    team = changes.side and side_named(step, changes.side)
    partner = None if changes.clinch is None else step.find(changes.clinch).id
    for fighter in fighters:
        if changes.hidden is not None:
            draft.update_seat(fighter.id, hidden=changes.hidden)
            draft.note("hidden" if changes.hidden else "revealed", fighter.id)
        if controller is not None:
            is_an_npc = not (step.fight.seats[fighter.id].character or step.fight.mode.uses_copies)
            user = None if is_an_npc and controller in {step.request.user, *step.campaign.gms} else controller
            draft.update_seat(fighter.id, user=user)
            draft.note("controller", fighter.id, user=user)
    if changes.autoplay or controller is not None:
        # A new controller is meant to play the fighter, so autoplay defaults to off.
        autoplay.set_level(draft, fighters, changes.autoplay or "off")
    ruled = team or None, changes.surprised, changes.unused, changes.second_weapon, changes.on_ground, partner
    commands: list[Command] = []
    if changes.out or any(value is not None for value in ruled):
        # Of a group, only those who are out can come back.
        those = [f for f in fighters if changes.out != "no" or f.out] or fighters
        commands += (Adjust(f.id, *ruled, changes.out if f in those else None) for f in fighters)
    if changes.nature != _NO_CHANGE:
        ward = changes.nature.ward_id(step, in_secret=isinstance(step.destination, SceneBeingEdited))
        # A group can be told to guard one of its own.
        guards = [fighter for fighter in fighters if fighter.id != ward] or fighters
        commands += (SetTemper(f.id, *changes.nature.applied_to(step, f, team or f.side, ward)) for f in guards)
    if commands:
        await step.apply_undoable(*commands)


async def _send_into_hiding(step: FightStep, fighters: list[Fighter]) -> list[Npc]:
    """Turns fighters into lurkers on the same squares. Everyone sees them leave the fight."""
    seats, has_begun = step.fight.seats, step.encounter.phase != "setup"
    if theirs := [fighter for fighter in fighters if not seats[fighter.id].is_an_npc]:
        raise Illegal(f"{theirs[0].name} is someone's character, and only NPCs lurk. /gm remove takes it out for now.")
    named = {goal.fighter for goal in step.encounter.goals}
    if not has_begun and (goals_own := [fighter for fighter in fighters if fighter.id in named]):
        raise Illegal(
            f"A goal names {goals_own[0].name}, and players can read the goals. "
            "Remove it with /encounter goal kind:none, and set it again once the lurker is revealed."
        )
    hiding = [
        Npc.of(f.but(placed=f.placed or has_begun), seats[f.id].but(user=None)).but(fighter=f.id) for f in fighters
    ]
    # Add the lurkers before the fighters leave, or the fight might be announced as decided in between.
    lurkers.set_lurkers(step, (*step.fight.lurkers, *hiding))
    await step.apply_undoable(*(Leave(fighter.id) for fighter in fighters))
    step.draft.set(lurkers=(*step.fight.lurkers[: -len(hiding)], *hiding))
    return hiding


async def _adjust_lurkers(step: FightStep, chosen: list[Npc], changes: Changes) -> Message | None:
    if changes.autoplay == "off" and not step.fight.mode.has_gm:
        raise refusals.spar_needs_autoplay()
    own = {name: getattr(changes, name) for name in ("surprised", "unused", "second_weapon", "on_ground")}
    own["side"] = changes.side and side_named(step, changes.side)

    names = {npc.name for npc in chosen}
    ward = changes.nature.ward_id(step, in_secret=True)
    # Naming a lurker as the ward may have given it a key.
    chosen = [npc for npc in step.fight.lurkers if npc.name in names]

    def changed(npc: Npc) -> Npc:
        # A group can be told to guard one of its own.
        if ward is None or npc.known_as != ward or len(chosen) == 1:
            temper, guarded, gives_up = changes.nature.applied_to(step, npc, own["side"] or npc.side, ward)
            npc = npc.but(temper=temper, ward=guarded, gives_up=gives_up)
        if not 0 <= (changes.unused or 0) <= npc.sheet.speed:
            raise refuse("no-room-for-actions", fighter=npc.name, most=npc.sheet.speed)
        if changes.second_weapon and not npc.sheet.second:
            raise refuse("no-second-weapon", fighter=npc.name)
        seat = npc.seat.but(**given({"hidden": changes.hidden, "autoplay": changes.autoplay}))
        return npc.but(
            seat=seat, round=npc.round if changes.in_round is None else changes.in_round or None, **given(own)
        )

    if changes.lurking is False:
        step.draft.set(lurkers=tuple(npc for npc in step.fight.lurkers if npc not in chosen))
        return await lurkers.reveal_npcs(step, list(map(changed, chosen)))
    lurkers.change(step, chosen, changed)
    return None


async def remove(request: Request, character: str, scene: SceneRef | None = None) -> Reply:
    """Takes a fighter, a lurker or a group out of the fight."""
    async with take_gm_step(request, scene, audience=partial(lurkers.audience_for, character)) as step:
        if waiting := step.find_lurkers(character):
            lurkers.change(step, waiting, lambda npc: None)
        else:
            await step.apply_undoable(*(Leave(fighter.id) for fighter in step.find_all(character)))
    return await reply_to_gm(step)


@handles(DropLurkersButton)
async def _remove_all_lurkers(request: Request) -> Reply:
    if not (await load_fight(request)).fight.lurkers:
        require_gm(request, await campaign_of(request))
        raise Stale("Nobody is lurking any more. /status shows the fight.")
    return await remove(request, ALL_LURKERS)
