"""/odds: the exact chances of each attack on a target."""

from collections.abc import Iterable
from itertools import filterfalse

from bot.core.context import Ref
from bot.core.presence import read_fight
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.features.play.action_options import cost_of, name_of
from bot.render.message import CARD_LIMIT, TITLE_LIMIT, Card, Message, Upload
from bot.render.text import BELOW, bold, clip, escape, pages, percent
from rules import Fighter, Illegal, attacks
from rules.flow.declaring import Prepared
from rules.flow.options import is_pointless
from rules.refusals import refuse
from rules.tactics.odds import Odds
from rules.tactics.odds import odds as odds_of

_ODDS_FOOTER = "Exact, if nobody interferes. Damage and stun are averages after armor, misses included."


@may_ask("odds", "target character")
async def odds(request: Request, target: str, character: Ref | None) -> Reply:
    """Shows the exact chances of each attack that the caller's fighter could make on the target."""
    context = await read_fight(request)
    view, acting = context.view, {fighter.id for fighter in context.mine_that_may_act()}
    victim = view.encounter[context.find(target).id]
    fighter = view.encounter[context.choose(character, lambda f: f.id in acting if acting else f.id != victim.id)[0].id]
    if victim.id == fighter.id:
        raise refuse("own-target", fighter=fighter.name)
    if fighter.out:
        raise refuse("is-out", fighter=fighter.name, state=fighter.why_not_in_fight)
    if victim.out == "fled":
        raise refuse("has-fled", fighter=victim.name)
    if victim.id in view.secret:
        raise Illegal(f"{victim.name}'s numbers are hidden, and odds would give them away. Only the dice will tell.")
    legal, threads = filterfalse(is_pointless, attacks(view.encounter, fighter, victim)), request.app.background.threads
    found = await threads.run(request.server, lambda: [(x, odds_of(x)) for x in legal if not x.attempt.helps])
    if not found:
        raise Illegal(
            f"{fighter.name} has no attack that it can pay for and that reaches {victim.name} now. "
            "Ask again once it is nearer, or has its actions back.",
            "costs",
        )
    return Reply(_odds_message(fighter, victim, found))


def _odds_message(fighter: Fighter, target: Fighter, attacks: Iterable[tuple[Prepared, Odds]]) -> Message:
    lines = [
        f"{bold(name_of(prepared))} ({cost_of(prepared)}){BELOW}"
        f"{percent(chances.hit)} to hit ({chances.hit * 36}/36) · "
        f"{float(chances.damage):.2f} damage · {float(chances.stun):.2f} stun · {percent(chances.fell)} to fell"
        + (f" · then {escape(x.effect_name)}" if (x := prepared.attempt.manoeuvre) and x.effect_name else "")
        for prepared, chances in attacks
    ]
    text, *rest = pages(lines, CARD_LIMIT)
    title = clip(f"{escape(fighter.name)} against {escape(target.name)}", TITLE_LIMIT)
    files = (Upload("odds.md", "\n".join(lines).encode()),) if rest else ()
    return Message(card=Card(text, title, _ODDS_FOOTER), files=files)
