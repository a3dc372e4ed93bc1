"""/done, /away and /autoplay, and the End turn and Take over buttons."""

from bot.controls.channel import EndTurnButton, TakeOverButton
from bot.core.context import Ref
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.errors import Expired, Forbidden
from bot.fight.automatic import autoplay
from bot.fight.seat import Autoplay
from bot.fight.who import Who
from bot.render.message import Message
from bot.render.text import bold, escape, listing
from rules import Illegal
from rules.commands import EndTurn, SkipTurn
from rules.refusals import refuse

TURN_ENDS_AFTER_PLANS = "Your turn ends once the formation's plans have played out."


async def done(request: Request, halt: bool = False, character: Ref | None = None) -> Reply:
    """Ends the turn of a fighter or group. `halt` also cancels the actions that allies had planned for that turn."""
    async with take_step(request) as step:
        await step.compute(_end_turns, step, character, halt)
    return Reply(if_nothing_else=TURN_ENDS_AFTER_PLANS)


@handles(EndTurnButton)
@may_ask("end-turn", "character")
async def end_turn(request: Request, who: Who | None = None) -> Reply:
    """Handles the End turn button, which stays valid for a whole turn. A GM must confirm ending a player's turn."""
    async with take_step(request.at_any_moment()) as step:
        skipping = f"skip {step.fight.turn_mark}"
        if request.moment != step.fight.public_turn and request.confirmed != skipping:
            raise Expired(
                "That turn is already over, and nothing was changed. Use the channel's last message.", "turns"
            )
        if step.is_gm and who is None and step.encounter.holder and not step.is_mine(step.encounter.holder):
            request.confirm(f"It is {escape(step.encounter.holder.name)}'s turn. End it for them?", skipping)
            step.audited = True
            await step.apply_undoable(SkipTurn())
        else:
            await step.compute(_end_turns, step, who, halt=False)
    return Reply(if_nothing_else="Turn ended.")


def _end_turns(step: FightStep, character: Ref | None, halt: bool) -> None:
    step.require_play()
    holder = step.encounter.holder
    if character is None and holder and step.is_gm and not step.is_mine(holder):
        raise Forbidden(
            f"It is {holder.name}'s turn, which its player ends. As GM you can end it with /gm skip.", "turns"
        )
    fighters = step.choose(character, lambda fighter: fighter.id == step.encounter.turn)
    if all(fighter.out and fighter.id != step.encounter.turn for fighter in fighters):
        raise refuse("is-out", fighter=fighters[0].name, state=fighters[0].why_not_in_fight)
    left = [fighter.id for fighter in fighters]
    step.draft.set(order=None)
    step.draft.apply_undoable(EndTurn(ending := step.encounter.turn if step.encounter.turn in left else left[0], halt))
    left.remove(ending)
    while step.encounter.turn in left and step.encounter.exchange is None:
        left.remove(step.encounter.turn)
        step.draft.apply(EndTurn(step.encounter.turn, halt))


async def away(request: Request) -> Reply:
    """Marks the caller as away until they next do anything: windows do not wait for them, and turns are skipped."""
    async with take_step(request) as step:
        if request.user != step.fight.gm:
            step.mine_or_refuse()
        step.draft.set(away={**step.fight.away, request.user: "gone"})
        step.draft.note("gone", user=request.user)
    return Reply()


async def set_autoplay(request: Request, level: Autoplay, character: Ref | None = None) -> Reply:
    """Sets the autoplay level of a fighter or group. The default is all the caller's own fighters, or a GM's NPCs.

    The tracker's Take over button passes a `character` of 0, which means only the caller's own, never a GM's NPCs.
    """
    async with take_step(request) as step:
        if character == 0:
            fighters = [fighter for fighter in step.encounter if step.fight.seats[fighter.id].user == request.user]
            if all(step.fight.seats[fighter.id].autoplay == "off" for fighter in fighters):
                raise Illegal(
                    "The bot plays nobody of yours. A GM takes any fighter from it with /gm set autoplay:off."
                )
        elif character is None:
            step.mine_or_refuse()
            mine = list(filter(step.is_mine, step.encounter))
            fighters = [fighter for fighter in mine if step.fight.seats[fighter.id].user] or mine
        else:
            fighters = step.choose(character)
        step.audited = any(step.fight.seats[fighter.id].user != request.user for fighter in fighters)
        autoplay.set_level(step.draft, fighters, level)
    who = listing([bold(fighter.name) for fighter in fighters])
    if level == "off":
        return Reply(if_nothing_else=f"The bot does not play {who}.")
    warning = Message("Autoplay has stopped for now, and goes on with **Resume**.") if step.fight.stopped else None
    return Reply(warning, if_nothing_else=f"The bot plays {who}, at {level}.")


@handles(TakeOverButton)
async def _take_over(request: Request, fighter: int) -> Reply:
    return await set_autoplay(request, "off", fighter)
