"""Leaving a match: declining a challenge, cancelling a lobby, and yielding."""

from bot import refusals
from bot.controls.matches import DeclineButton, YieldButton
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import act_as_gm, take_step
from bot.errors import Forbidden
from bot.features.matches.entering import not_yet_begun
from bot.features.matches.scene_spars import fit_to_the_party
from bot.fight.mode import DUEL
from bot.fight.state import Match
from bot.render.text import bold
from rules.commands import Leave


def _match(step: FightStep) -> Match:
    if step.fight.match is None:
        raise refusals.fight_is_gone()
    return step.fight.match


@handles(DeclineButton)
async def decline(request: Request) -> Reply:
    """Ends a match that has not begun. The challenged player, the host or a GM may do so."""
    async with take_step(request, even_if_blocked=True) as step:
        match = not_yet_begun(step)
        if request.user not in (match.host, match.invited):
            if not step.is_gm:
                if match.kind == "duel" and match.invited is None:
                    raise Forbidden("Only whoever called for this duel calls it off. Press Accept to take it up.")
                raise refusals.not_challenged() if match.invited else refusals.not_the_host()
            act_as_gm(step)
        _call_off(step)
    return Reply()


def _call_off(step: FightStep) -> None:
    user = step.request.user
    step.draft.end()
    step.draft.note("declined" if user == _match(step).invited else "called-off", user=user)


@handles(YieldButton)
@may_ask("yield")
async def give_up(request: Request) -> Reply:
    """Yields the match, after asking for confirmation."""
    async with take_step(request, even_if_blocked=True) as step:
        if not step.mine():
            raise Forbidden(f"You are not in this {_match(step).kind}. Watch, or start your own with /spar or /duel.")
        if step.fight.match_is_over:
            raise refusals.match_is_over()
        is_free = step.fight.mode is DUEL and not step.fight.last_blow
        loss = "It counts as a loss, on the ladder too." if _match(step).counts else "It counts as a loss."
        cost = "No blow has been struck, so it counts for nobody." if is_free else loss
        request.confirm(f"Yield {bold(step.fight.name)}? {cost}", f"yield {step.fight_id}{' for free' * is_free}")
        await step.compute(leave_match, step)
    return Reply(if_nothing_else="You have yielded.")


def leave_match(step: FightStep) -> None:
    """Takes the caller out of a match. If they were the last player on their side, its bot fighters leave too."""
    seats, own = step.fight.seats, list(filter(step.is_mine, step.encounter))
    if step.encounter.phase == "setup":
        if step.request.user in (_match(step).host, _match(step).invited):
            _call_off(step)
        else:
            step.draft.apply(*(Leave(fighter.id) for fighter in own))
            if _match(step).waits_for_ready and step.fight.players:
                fit_to_the_party(step.draft)
        return
    staying = {f.side for f in step.encounter if seats[f.id].user and not step.is_mine(f)}
    deserted = {fighter.side for fighter in own} - staying
    for fighter in own:
        step.draft.note("yields", fighter.id)
    if not staying:
        step.draft.set(lurkers=())
    with step.draft.without_logging("left"):
        step.draft.apply_undoable(*(Leave(f.id) for f in step.encounter if f in own or f.side in deserted))
    if len({seats[id].user for id in step.encounter.order} - {None}) < 2:
        step.draft.set(turn_limit=None)
