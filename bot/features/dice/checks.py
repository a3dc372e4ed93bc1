"""/check: rolling a skill or a number, for one character or for several."""

from bot import limits, refusals
from bot.core.handlers import handles
from bot.core.permissions import require_gm, require_unbenched
from bot.core.request import Reply, Request, Update, privately, publicly
from bot.core.transactions import edit_campaign
from bot.errors import Forbidden
from bot.features.dice import check_messages
from bot.features.dice.check_messages import RollButton, RollTheRestButton
from bot.features.dice.check_state import Attempt, Check
from bot.features.dice.rollers import Rollers, level, skill_of_any
from bot.render.message import Message
from bot.store import public_questions
from rules import Invalid
from rules.model.state import MAX_FIGHTERS


async def check(
    request: Request,
    skill: str,
    difficulty: int | None,
    against: str | None,
    modifier: int,
    secret: bool,
    character: str | None,
    against_skill: str | None,
) -> Reply:
    """Rolls a skill against a difficulty or an opponent's skill. A skill that a sheet lacks adds 0.

    If `character` names several, each player is asked to roll, unless the check is `secret`.
    """
    limits.ROLL_MODIFIER.check(modifier)
    limits.ROLL_DIFFICULTY.check(difficulty)
    if against is not None and difficulty is not None:
        raise Invalid("A check is against a difficulty or against someone, not both. Leave one out.", "skills")
    if against is None and against_skill is not None:
        raise Invalid("You named the opponent's skill, but no opponent. Name one with against.", "skills")
    here = await Rollers.here(request)
    require_unbenched(request, here.campaign)
    rollers, is_one, down = here.named(character)
    if anothers := next((who for who in rollers if not who.caller_may_roll), None):
        raise refusals.not_your_character(anothers.name)
    if len(rollers) > MAX_FIGHTERS:
        raise Invalid(f"A check is for at most {MAX_FIGHTERS}, and that is {len(rollers)}. Name some, with commas.")
    other = None if against is None else here.one(against)
    if other and all(who == other for who in rollers):
        raise Invalid(f"{other.name} cannot be its own opponent. Name another.", "skills")
    rollers = [who for who in rollers if who != other]
    name, resisted, hides_opponent = skill_of_any(rollers, skill), ("difficulty", difficulty or 0), False
    if other:
        hides_opponent = other.is_secret and not (secret and here.is_gm)
        resisted = level(other, against_skill or name, exactly=against_skill is None or hides_opponent)
    attempts = (Attempt(x.name, x.sheet.level_in(name) or 0, x.is_secret and not secret, x.player) for x in rollers)
    called = Check(name, modifier, resisted, other and other.name, hides_opponent, tuple(attempts), down)
    if is_one:
        told = check_messages.single(called.rolled(request.app.roll, lambda attempt: True))
        return privately(told) if secret else publicly(told)
    called = called.rolled(request.app.roll, lambda attempt: secret or not attempt.player)
    if not called.waiting:
        shown = check_messages.of_several(called)
        return Reply(shown) if secret else Reply(public=shown)
    async with edit_campaign(request) as edit:
        return Reply(public=check_messages.of_several(called, await edit.ask_in_public(called)))


@handles(RollButton, for_all=False)
@handles(RollTheRestButton, for_all=True)
async def roll(request: Request, id: int, *, for_all: bool) -> Reply:
    """Rolls for the caller's characters, or as a GM for all who have yet to. Each rolls only once."""
    async with edit_campaign(request) as edit:
        if for_all:
            require_gm(request, edit.campaign)
        before = await edit.public_question(Check, id)
        if not (for_all or any(attempt.player == request.user for attempt in before.attempts)):
            way_out = "Press Roll the rest to roll for the players." if edit.is_gm else "Roll your own with /check."
            raise Forbidden(f"This check is not yours to roll: you play nobody in it. {way_out}")
        after = before.rolled(request.app.roll, lambda attempt: for_all or attempt.player == request.user)
        await public_questions.revise(edit.conn, id, after)
        again = Message(f"{'Everyone has' if for_all else 'You have'} rolled already.") if after == before else None
        return Reply(again, update=Update(check_messages.of_several(after, id)))
