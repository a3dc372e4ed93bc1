"""Words a review: the chart, the turning points, the luck, and the better choices."""

from collections.abc import Iterator, Sequence

from bot import limits
from bot.features.review.chart import Point, draw_chances
from bot.features.review.luck import luck
from bot.features.review.positions import Played
from bot.fight.entries import LogEntry, Note
from bot.fight.last_blow import blows_in
from bot.fight.mode import DUEL
from bot.fight.state import PARTY
from bot.fight.visible import View
from bot.render.live.prompts import blow_in_brief
from bot.render.message import ALT_LIMIT, CARD_LIMIT, Card, Message, Upload
from bot.render.text import clip, escape, listing, percent, plural
from bot.simulating.reviewing import TURNING_POINTS, Advice, Decision, Findings
from bot.simulating.totals import Chance
from rules import Action
from rules.events import Changed, Judged, Ticked, TurnEnded
from rules.model.grid import square_name
from rules.policy.suggestions import suggest
from rules.tactics.auto_actions import if_legal

_CHART = "review.png"
_MOST_TOLD = 3
_TOO_VAGUE = 0.5
_CHANGES = {"incapacitated": "went down", "fled": "fled", "surrendered": "surrendered"}
_NOTES = {"yields": "yielded", "sprung": "came out of hiding", "out-of-time": "ran out of time"}


def review_message(played: Played, findings: Findings) -> Message:
    """Returns the whole review."""
    us, them = _names_of_the_sides(played)
    title, known = f"Review of {escape(played.view.fight.name)}", findings.known
    about_luck = f"**Luck**\n{luck(played, us, them)}"
    if len(known) < 2:
        return Message(card=Card(f"{_why_there_is_no_chart(played)}\n\n{about_luck}", title))
    swings = sorted(findings.swings(TURNING_POINTS))
    turns = [f"**{n}.** {_turning_point(played, findings, *pair)}" for n, pair in enumerate(swings, 1)]
    first = played.moments[known[0]]
    when = f"In round {first.position.encounter.round}" if first.exchanges else "At the start"
    whose = "your chance of winning" if us == "you" else f"the chance of a win for {us}"
    opening = f"{when}, {whose} was {_about(findings.chances[known[0]])}"
    parts = [
        f"{opening}.{_guesses(played)}",
        "\n".join(["**Turning points**", *(turns or ["No one exchange changed much."])]),
        about_luck,
        *_about_choices(played, findings),
    ]
    method = (
        f"From {findings.fights:,} simulated fights, in which everyone goes on attacking and striking back. "
        "The pale band is the margin of error."
    )
    card = Card(clip("\n\n".join(parts), CARD_LIMIT), title, method, _CHART)
    return Message(card=card, files=(_chart(played, findings, [known.index(after) for _, after in swings]),))


def _names_of_the_sides(played: Played) -> tuple[str, str]:
    """Returns what to call the side whose chances are shown, and its enemies."""
    e = played.view.encounter
    everyone = [*e, *e.departed]
    others = [fighter for fighter in everyone if fighter.side != played.side]
    them = escape(others[0].name) if len(others) == 1 else "the other side"
    if played.own:
        return "you" if len(everyone) - len(others) == 1 else "your side", them
    is_a_name = played.view.fight.mode is DUEL or played.side != PARTY
    return escape(played.side) if is_a_name else "the party", them


def _why_there_is_no_chart(played: Played) -> str:
    if len(played.moments) > 1:
        return "There was no time to simulate a fight this large, so there is no chart."
    if not played.is_too_old:
        return "The fight was too short for a chart."
    return f"This fight is too old for a chart. The bot keeps what that needs for {limits.FIGHTS_TO_REVIEW:,} fights."


def _guesses(played: Played) -> str:
    if not played.hidden:
        return ""
    hidden = listing([escape(played.view.name(id)) for id in played.hidden], 3)
    return f"\n⚠️ These chances are a guess, since you may not see the numbers of {hidden}. A GM's review uses them."


def _about(chance: Chance) -> str:
    """Formats a chance. Only a fight that is decided is at 0% or 100%."""
    return percent(chance.share if chance.is_certain else min(max(chance.share, 0.01), 0.99))


def _chart(played: Played, findings: Findings, turning_points: Sequence[int]) -> Upload:
    points: list[Point] = []
    for n in findings.known:
        _, exchanges, (e, _) = played.moments[n]
        # A fight can end with no exchange, as by a yield, and that needs room on the chart too.
        x = max(exchanges, points[-1].exchanges + 1) if points else exchanges
        points.append(Point(x, (e.verdict or e).round, findings.chances[n]))
    alt = f"The chance of winning, exchange by exchange: {', '.join(_about(x.chance) for x in points)}."
    return Upload(_CHART, draw_chances(points, turning_points), clip(alt, ALT_LIMIT))


def _turning_point(played: Played, findings: Findings, before: int, after: int) -> str:
    first, last = played.moments[before], played.moments[after]
    entries, holder = played.between(first, last), first.position.encounter.holder
    told = " ".join(_what_happened(played.view, entries))
    if holder and holder.unused and isinstance(next(iter(entries), None), TurnEnded):
        told = f"{escape(holder.name)} ended the turn without using all its actions. {told}".strip()
    told = told or "Nobody attacked."
    change = f"{_about(findings.chances[before])} → {_about(findings.chances[after])}"
    return f"Round {first.position.encounter.round}, **{change}**. {told}"


def _what_happened(view: View, entries: Sequence[LogEntry]) -> Iterator[str]:
    """Yields a few short sentences: the blows that hit, or else those that missed, and then what came of it all."""
    blows = blows_in(entries)
    yield from (f"{blow_in_brief(view, x)}." for x in ([x for x in blows if x.hit] or blows)[-_MOST_TOLD:])
    who_did: dict[str, list[str]] = {}
    for x in entries:
        did = _CHANGES.get(x.what) if isinstance(x, Changed) else _NOTES.get(x.what) if isinstance(x, Note) else None
        did = "took more harm" if isinstance(x, Ticked) and not x.heals and not blows else did
        if did and isinstance(x, Changed | Note | Ticked):
            who_did.setdefault(did, []).append(escape(view.name(x.fighter)))
    yield from (f"{listing(list(dict.fromkeys(who)), _MOST_TOLD)} {did}." for did, who in who_did.items())
    for x in entries:
        if isinstance(x, Judged):
            yield "That decided the goal." if x.verdict.goal else "The GM named the winner."


def _about_choices(played: Played, findings: Findings) -> list[str]:
    if not played.decisions:
        return ["Your choices cannot be judged against hidden numbers."] * bool(played.own and played.hidden)
    if findings.advice:
        lines = [_advice(played.decisions[x.decision], x) for x in sorted(findings.advice, key=lambda x: x.decision)]
    elif (smallest := findings.smallest_gain_seen) is not None:
        could_tell = f"None was clearly better. Gains under {percent(smallest)} are too small to be sure of."
        lines = [could_tell if smallest < _TOO_VAGUE else "There was no time to compare them in a fight this large."]
    else:
        lines = ["No one choice could have changed much."]
    if wasted := sum(map(_gives_up_an_attack, played.decisions)):
        lines.append(f"You ended {plural(wasted, 'turn')} when you could still attack. Unused actions are not saved.")
    return ["\n".join(["**Better choices**", *lines])]


def _gives_up_an_attack(decision: Decision) -> bool:
    (e, _), fighter, chosen = decision
    return chosen is None and not e.exchange and bool(suggest(e, e[fighter]).by_target)


def _advice(decision: Decision, advice: Advice) -> str:
    e = decision.position.encounter
    when = f"on {escape(e.holder.name)}'s turn" if e.holder and e.turn != decision.fighter else "on your turn"
    return (
        f"Round {e.round}, {when}: you chose {_in_words(decision, decision.chosen)} ({_about(advice.as_chosen)}). "
        f"Better: **{_in_words(decision, advice.better)}** ({_about(advice.otherwise)})."
    )


def _in_words(decision: Decision, action: Action | None) -> str:
    """Names an action, as in "quick attack on Bandit, with Sabre"."""
    e = decision.position.encounter
    if action is None or (prepared := if_legal(e, e[decision.fighter], action)) is None:
        return "to pass" if e.exchange else "to end the turn"
    _, actor, target, weapon, action_type, _ = prepared.attempt
    text = action_type.name
    text += f" on {target.name}" if target.id != actor.id else ""
    text += f", with {weapon.name}" if action_type.among else ""
    if prepared.route:
        text += f", {'from' if action_type.contest else 'to'} {square_name(prepared.route.path[-1])}"
    return escape(text)
