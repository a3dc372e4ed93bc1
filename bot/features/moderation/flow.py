"""/gm resolve, pause, resume, skip, order and modifier, and the buttons for ruling on an improvised action."""

from bot import limits
from bot.controls.channel import AutoplaySilentButton, ResumeButton, SkipSilentButton, StakesButton, StakesMenuButton
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request, Update
from bot.core.take_step import act_as_gm, take_step
from bot.fight.automatic import autoplay
from bot.render.live.stakes import stakes_buttons, stakes_question
from bot.render.message import Message
from bot.render.text import bold
from rules import Illegal
from rules.commands import CloseWindow, Reorder, SetCircumstances, SetStakes, SkipTurn
from rules.flow.exchange import awaiting_stakes
from rules.model.state import Stakes


async def resolve(request: Request) -> Reply:
    """Closes the open window now."""
    async with take_step(request, gm=True) as step:
        step.draft.note("resolved")
        await step.apply(CloseWindow())
    return Reply()


@handles(StakesMenuButton)
async def ask_for_stakes(request: Request) -> Reply:
    """Shows a GM, in private, the stakes that the open window's improvised action can have."""
    context = await read_fight(request)
    require_gm(request, context.campaign)
    deed = next(iter(awaiting_stakes(context.encounter)), None)
    if deed is None:
        raise Illegal("The stakes have been set already. To change them, use /gm undo.")
    view = context.view
    return Reply(Message("\n".join(stakes_question(view, deed)), rows=(stakes_buttons(view, deed),)), beside=True)


@handles(StakesButton)
@may_ask("set-stakes", "fighter stakes")
async def set_stakes(request: Request, fighter: int, stakes: Stakes) -> Reply:
    """Sets what a successful improvised action does to the action that it answers: stop it, -2, -1 or nothing."""
    async with take_step(request, gm=True) as step:
        deed = next((deed for deed in awaiting_stakes(step.encounter) if deed.actor == fighter), None)
        if deed and (seat := step.fight.seats[deed.actor]).hidden and seat.user and deed.action.modifier:
            # The window does not show a hidden fighter's modifier, so show it to the GM here.
            question = f"{bold(seat.name)}'s player adds **{deed.action.modifier:+}** to the roll. Set these stakes?"
            request.confirm(question, f"stakes at {step.fight.moment}")
        await step.apply(SetStakes(fighter, stakes))
    return Reply()


async def pause(request: Request) -> Reply:
    """Stops play and the clock."""
    async with take_step(request, gm=True) as step:
        if step.fight.paused:
            raise Illegal("Play is already paused. /gm resume goes on.")
        step.draft.set(paused="gm")
        step.draft.note("paused")
    return Reply()


@handles(ResumeButton)
async def resume(request: Request) -> Reply:
    """Resumes after a pause, gives an open window its full time again, and restarts autoplay.

    In a match, the players may restart autoplay too.
    """
    async with take_step(request) as step:
        before = step.draft.before
        if before.mode.has_gm or before.paused == "gm" or not step.mine():
            act_as_gm(step)
        if not (before.paused or before.stopped):
            raise Illegal("Play is not paused, so there is nothing to resume. /status shows who is waited for.")
        step.draft.set(paused=None, stopped=None)
        step.draft.restart_clock()
        step.draft.new_message = step.fight.by_post
        step.draft.note("resumed")
    return Reply()


async def skip(request: Request) -> Reply:
    """Ends the current turn."""
    async with take_step(request, gm=True) as step:
        step.draft.set(order=None)
        await step.apply_undoable(SkipTurn())
    return Reply()


@handles(SkipSilentButton)
async def skip_silent(request: Request) -> Reply:
    """Ends the turn of a player who has been silent for days."""
    await skip(request)
    return Reply(update=Update(Message("⏰ The GM has skipped a turn that had waited for days.")))


@handles(AutoplaySilentButton)
async def autoplay_silent(request: Request) -> Reply:
    """Has the bot play the fighter whose player has been silent for days."""
    async with take_step(request, gm=True) as step:
        if step.encounter.holder is None:
            raise Illegal("It is nobody's turn. /gm set autoplay hands any fighter to the bot.")
        autoplay.set_level(step.draft, [step.encounter.holder], "hard")
    return Reply(update=Update(Message("⏰ The GM has given the bot a turn that had waited for days.")))


async def reorder(request: Request, character: str, position: int) -> Reply:
    """Moves a fighter or group to `position` in the turn order, counting from 1."""
    async with take_step(request, gm=True) as step:
        fighters = step.find_all(character)
        limits.Range("a position", 1, len(step.encounter.order) - len(fighters) + 1).check(position)
        if len(fighters) > 1:
            # Sending each to the end first keeps a group together, whichever way it moves.
            with step.draft.without_logging("position"):
                await step.apply(*(Reorder(fighter.id, len(step.encounter.order)) for fighter in fighters))
        await step.apply_undoable(*(Reorder(fighter.id, position + n) for n, fighter in enumerate(fighters)))
    return Reply()


async def modifier(request: Request, amount: int, character: str | None) -> Reply:
    """Sets the GM's bonus or penalty to a declared action's roll, by default the one that opened the exchange."""
    async with take_step(request, gm=True) as step:
        limits.RULED_CIRCUMSTANCES.check(amount)
        if step.encounter.exchange is None or not step.encounter.exchange.declared:
            raise Illegal("No declared action is waiting. For a modifier that lasts, use /gm effect.", "attacks")
        actor = step.encounter.exchange.declared[0].actor if character is None else step.find(character).id
        await step.apply_undoable(SetCircumstances(actor, amount))
    return Reply()
