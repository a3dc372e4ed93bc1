"""The controls that act in one press: the suggested actions, cover, a formation, and slipping out of a hold."""

from itertools import chain

from bot.controls.channel import (
    AdvisedButton,
    CoverAllyButton,
    FollowAllyButton,
    OneTapButton,
    SlipFreeButton,
    name_key,
)
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Forbidden
from bot.features.play.declaring import DECLARED, declare
from bot.fight.visible import View
from rules import Action, Fighter, Illegal
from rules.actions.handling import within_grasp
from rules.commands import Command, Cover, PlanAction
from rules.flow.options import role_for
from rules.policy import player, teamwork
from rules.policy.suggestions import again, against, enemies_of


@handles(OneTapButton)
async def tap(request: Request, button: OneTapButton) -> Reply:
    """Takes the action that the button names. If it names none, takes the suggested action against its target."""
    async with take_step(request) as step:
        fighter = _own_fighter(step, button.fighter)
        action = await step.compute(action_of, step.view, button)
        await step.compute(declare, step, [fighter], lambda _: action)
    return Reply(if_nothing_else=DECLARED)


@handles(AdvisedButton)
async def take_advice(request: Request, fighter: int) -> Reply:
    """Takes the action that the goal or the ground calls for, such as running for a way out."""
    async with take_step(request) as step:
        own, view = _own_fighter(step, fighter), step.public_view
        chosen = await step.compute(player.advice, view.encounter, own, view.secret)
        if chosen is None:
            raise Illegal("That is no longer possible or needed. Press More… for all that you can do.")
        await step.compute(declare, step, [own], lambda _: chosen.attempt.action)
    return Reply(if_nothing_else=DECLARED)


@handles(CoverAllyButton)
async def cover_ally(request: Request, fighter: int, ally: int) -> Reply:
    """Makes the fighter cover the ally. A second tap changes nothing."""
    async with take_step(request) as step:
        own, ward = _own_fighter(step, fighter), step.find(ally)
        if not ward.in_fight:
            raise Illegal(
                f"{ward.name} {ward.why_not_in_fight}, and needs no cover. Press More… to cover someone else."
            )
        if own.covering != ally:
            await step.apply_undoable(Cover(fighter, ally))
    return Reply()


@handles(FollowAllyButton)
async def follow_ally(request: Request, fighter: int, ally: int) -> Reply:
    """Plans one attack for the ally's next turn, or with a time limit all it can. A second tap changes nothing."""
    async with take_step(request) as step:
        own = _own_fighter(step, fighter)
        if not own.plan_for(ally):
            await step.apply_undoable(*await step.compute(_plan_for, step.view, own, ally))
            step.draft.note("follows", fighter, text=step.view.name(ally))
    return Reply()


def _plan_for(view: View, fighter: Fighter, ally: int) -> list[Command]:
    known = view.encounter
    urgent = teamwork.for_the_goal(known, fighter, view.secret)
    if urgent and isinstance(urgent[0], PlanAction) and urgent[0].leader == ally:
        return urgent
    plan = teamwork.attack_with(known, fighter, ally, enemies_of(known, fighter))
    return [plan or PlanAction(fighter.id, ally, Action("quick"))]


@handles(SlipFreeButton)
async def slip_free(request: Request, fighter: int) -> Reply:
    """Frees the fighter from a hold at no cost, which a failed grapple allows."""
    async with take_step(request) as step:
        await step.compute(declare, step, [_own_fighter(step, fighter)], lambda _: Action("let-go"))
    return Reply()


def _own_fighter(step: FightStep, id: int) -> Fighter:
    """Returns the fighter if the caller plays it. A GM may not tap for a player: a stray tap would spend an action."""
    fighter = step.find(id)
    if not step.is_mine(fighter):
        if step.is_gm:
            advice = "As GM you can act for it with /attack and its character option."
        else:
            advice = "You get buttons of your own on your turn, and when you may interfere."
        raise Forbidden(f"That is for {fighter.name}, who is not yours to play. {advice}")
    step.require_play()
    return fighter


def action_of(view: View, button: OneTapButton) -> Action:
    """Returns what the button declares. It uses only what the caller may see, and so gives no hidden numbers away."""
    fighter, last = view.encounter[button.fighter], view.fight.last_attacks.get(button.fighter)
    if not button.word:
        return _suggested_action(view, fighter, _enemy(view, fighter, button.target), last)
    target = _enemy(view, fighter, button.target).id if button.target else None
    if button.word == "move":
        return Action("move", toward=target)
    action = Action(button.word, target, _weapon(view, fighter, button))
    # The last attack may carry a distance that the player gave. If so, the label's chance has counted it.
    if repeated := again(view.encounter, fighter, last):
        same = repeated.attempt.action
        if (same.word, same.target, same.weapon) == (action.word, action.target, action.weapon):
            return same
    return action


def _enemy(view: View, fighter: Fighter, id: int) -> Fighter:
    """Returns the target. Refuses if it has gone down or become an ally since the control was drawn."""
    target = view.encounter[id]
    if not target.in_fight or target.side == fighter.side:
        raise Illegal(f"{target.name} is no longer an enemy who is fighting. Choose another target.")
    return target


def _weapon(view: View, fighter: Fighter, button: OneTapButton) -> str | None:
    if not button.weapon:
        return None
    sheet, lying = fighter.sheet, (item.weapon for item in within_grasp(view.encounter, fighter))
    for weapon in chain(sheet.at_hand, sheet.weapons, sheet.manoeuvres_as_weapons, lying):
        if name_key(weapon.name) == button.weapon:
            return weapon.name
    raise Illegal(f"{fighter.name} no longer has that weapon. Press More… for the others.")


def _suggested_action(view: View, fighter: Fighter, enemy: Fighter, last: Action | None) -> Action:
    role_for(view.encounter, fighter)
    if chosen := against(view.encounter, fighter, enemy, last, view.secret):
        return chosen.attempt.action
    raise Illegal(
        f"{fighter.name} cannot attack {enemy.name} with what it has left, and no move would help. "
        "Choose another target, or press More… or End turn."
    )
