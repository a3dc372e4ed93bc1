"""Surrendering, by /act and by button. It needs no turn."""

from bot.core.context import Ref
from bot.core.handlers import handles
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.features.play.controls import SurrenderButton
from bot.fight.history.speech import describing
from bot.render.text import bold, listing
from rules import Action, Fighter
from rules.commands import Declare


async def surrender(request: Request, character: Ref | None, say: str | None) -> Reply:
    """Surrenders with a fighter, or with all of a group who are still fighting."""
    async with take_step(request) as step:
        await _give_up(step, character, say)
    return Reply()


@handles(SurrenderButton)
@may_ask("surrender", "character")
async def ask_first(request: Request, character: Ref | None = None) -> Reply:
    """Like `surrender`, after asking: a stray tap would end the fight for that fighter."""
    async with take_step(request) as step:
        fighters = await _give_up(step, character)
        warning = "It takes a GM to undo that." if step.fight.mode.has_gm else "There is no coming back in."
        question = f"Surrender with {listing([bold(f.name) for f in fighters])}? {warning}"
        request.confirm(question, f"surrender {step.fight_id} {fighters[0].id}")
    return Reply(if_nothing_else="You have surrendered.")


async def _give_up(step: FightStep, character: Ref | None, say: str | None = None) -> list[Fighter]:
    chosen = step.choose(character, lambda fighter: fighter.in_fight)
    fighters = [fighter for fighter in chosen if fighter.in_fight] or chosen
    step.require_play()
    with describing(step.draft, fighters[0].id, say):
        await step.apply_undoable(*(Declare(fighter.id, Action("surrender")) for fighter in fighters))
    return fighters
