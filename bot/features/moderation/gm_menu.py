"""The GM's tools under `More…`. Each does what a /gm command does, and then shows the tools again."""

from dataclasses import replace
from typing import Literal

from bot import limits
from bot.controls.base import FormControl
from bot.controls.gm import GmMenuButton, RewindButton, SkipButton, WoundsButton
from bot.core import several
from bot.core.context import FightContext
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.presence import read_fight
from bot.core.request import Reply, Request
from bot.core.take_step import take_step
from bot.errors import Forbidden
from bot.features.moderation import flow, undo_redo
from bot.features.moderation.rulings import wound_fighters
from bot.render import counters, gm_tools
from bot.render.message import OPTION_LIMIT, Form, FormField, Message, Option
from bot.render.scope import this_fight
from rules import Illegal

_AMOUNTS = (*range(1, 21), 25, 30, 50, 100)
_KINDS = {"damage": "Deal damage", "stun": "Deal stun", "heal-damage": "Heal damage", "heal-stun": "Heal stun"}


class WoundsForm(FormControl, verb="wounded"):
    """Wounds or heals those who are ticked."""


async def _as_a_gm(request: Request) -> FightContext:
    context = await read_fight(request)
    require_gm(request, context.campaign)
    if not context.is_gm:
        raise Forbidden("Only a GM who is not in this duel can do that. Fight it out, or press Yield.")
    return context


@handles(GmMenuButton)
async def show(request: Request, lead: str = "") -> Reply:
    """Shows the tools, after the `lead` text."""
    view = (await _as_a_gm(request)).view
    return Reply(Message(f"{lead}\n{gm_tools.PURPOSE}".strip(), rows=gm_tools.rows(view)))


@handles(RewindButton)
async def rewind(request: Request, what: Literal["undo", "redo"]) -> Reply:
    """Undoes or redoes. Whatever only the GM may be told of that follows in further messages."""
    told = await undo_redo.rewind(request, what)
    tools = await show(request, "Undone." if what == "undo" else "Redone.")
    return replace(tools, more=tuple(filter(None, (told.private, *told.more))))


@handles(SkipButton)
async def skip(request: Request, shown_at: int) -> Reply:
    """Ends the turn or closes the window, unless play has moved on since the button was shown."""
    context = await _as_a_gm(request)
    if shown_at != context.fight.public_moment:
        return await show(request, "Play has moved on, so nothing was skipped.")
    await (flow.resolve if context.encounter.exchange else flow.skip)(replace(request, moment=shown_at))
    return await show(request, "Skipped.")


@handles(WoundsButton)
async def ask_for_wounds(request: Request) -> Reply:
    """Opens the form. A large fight lists its sides and groups first, as not everyone fits."""
    context = await _as_a_gm(request)
    view = context.view
    singles = [Option(f.name, f.name, counters.wounds_in_brief(view, f)) for f in view.encounter if f.out != "fled"]
    if not singles:
        raise Illegal("Nobody is in the fight. Between fights, use /gm damage or /gm heal.")
    taken = {option.value for option in singles}
    many = [Option(name, name, "All of them") for name in (*view.sides, *dict(context.groups())) if name not in taken]
    who = singles + many if len(singles + many) <= OPTION_LIMIT else many + singles
    kinds = tuple(Option(label, kind, chosen=kind == "damage") for kind, label in _KINDS.items())
    fields = (
        FormField("who", "Who", required=True, options=tuple(who[:OPTION_LIMIT]), several=True),
        FormField("kind", "What", required=True, options=kinds),
        FormField("amount", "How much", required=True, options=tuple(Option(str(n), str(n)) for n in _AMOUNTS)),
    )
    return Reply(form=Form("Wounds", WoundsForm(**this_fight(view)), fields))


@handles(WoundsForm)
async def wound(request: Request, form: WoundsForm) -> Reply:
    """Wounds or heals all who were ticked, in one change."""
    kind, amount = form.filled["kind"], int(form.filled["amount"])
    async with take_step(request, gm=True) as step:
        limits.DAMAGE_DEALT.check(amount)
        ticked = {f.id: f for name in form.filled["who"].splitlines() for f in several.fighters(step, name)}
        damage, stun = (0, amount) if kind.endswith("stun") else (amount, 0)
        await wound_fighters(step, list(ticked.values()), damage, stun, healing=kind.startswith("heal"))
    return await show(request, "Done.")
