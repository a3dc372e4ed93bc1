"""The message of an open window: what has been declared, who may answer and by when, the tracker, and the buttons."""

from collections import defaultdict
from collections.abc import Iterator

from bot import durations
from bot.controls.channel import (
    OnlyIfAttackedButton,
    OtherAnswerButton,
    PassButton,
    StakesMenuButton,
    StepInButton,
    StrikeButton,
)
from bot.fight.automatic.advance import REMIND_AFTER
from bot.fight.entries import is_note
from bot.fight.state import WAITING_FOR_STAKES, Fight
from bot.fight.visible import View
from bot.render.live.action_labels import harm_of, label, result_of
from bot.render.live.catching_up import what_was_missed
from bot.render.live.prompts import with_last_blow
from bot.render.live.stakes import stakes_buttons, stakes_question
from bot.render.live.tracker import with_tracker
from bot.render.live.turn_controls import resume_button
from bot.render.log.narration import narrate
from bot.render.log.phrases import STAKES
from bot.render.log.story import announced, same_attacks
from bot.render.message import Button, Message, Row
from bot.render.scope import this_moment
from bot.render.text import bold, clip, escape, length, listing, mention, numbered, percent
from rules import Fighter
from rules.actions import ACTION_TYPES
from rules.actions.stepping_in import stepping_in_for
from rules.events import Changed, Declared, StakesSet, Ticked, Triggered
from rules.flow.declaring import Prepared
from rules.flow.exchange import awaiting_stakes, resolution_order
from rules.model.state import Declaration
from rules.policy.guarding import step_in_for_the_goal
from rules.tactics.auto_actions import is_called_on, strike
from rules.tactics.odds import forecast_of_declared

_MOST_WAITS = 4
_ROOM_FOR_ACTIONS, _ROOM_FOR_TEXT = 600, 1400
"""The most characters for the declared actions, and for all of the text. In plain mode the tracker needs the rest."""


def window(view: View) -> Message | None:
    """Returns the open window's message with its buttons, or None if no window is open."""
    fight = view.fight
    if not fight.open_exchange or fight.window is None:
        return None
    awaited = [view.encounter[id] for id in fight.window.waits if id != WAITING_FOR_STAKES]
    only = awaited[0] if len(awaited) == 1 and awaited[0].id not in view.secret else None
    # The same choice as the Strike button makes when it is pressed.
    answer = strike(view.encounter, only, wade_in=view.encounter.grid is None) if only else None
    deed = next(iter(awaiting_stakes(view.encounter)), None) if fight.mode.has_gm else None
    pings = mentioned_by_window(fight)
    actions = _truncated(_actions(view, awaited[0].id if len(awaited) == 1 else None))
    lines = [
        ("⏰ A reminder for " if pings and fight.reminded else "") + " ".join(map(mention, pings)),
        with_last_blow(view, "\n".join(actions), tells_it=False),
        *_deadline_lines(view),
        "-# Striking uses an action from your turn." if only and only.unused else "",
        *(stakes_question(view, deed) if deed else ()),
    ]
    if missed := what_was_missed(view, "\n".join(lines)):
        lines[1] = "\n".join([missed, *actions])
    rows = (stakes_buttons(view, deed) if deed and not awaited else _answer_buttons(view, answer, awaited, deed),)
    if fight.paused == "gm":
        rows = ((resume_button(view), Button("Other…", OtherAnswerButton(**this_moment(view)))),)
    content = clip("\n".join(filter(None, lines)), _ROOM_FOR_TEXT + length(missed))
    return with_tracker(view, Message(content, rows=rows, pings=pings))


def mentioned_by_window(fight: Fight) -> tuple[int, ...]:
    """Returns the users whom the open window notifies: in play by post those whom it waits for, and else nobody."""
    return tuple(filter(None, fight.awaited())) if fight.by_post else ()


def _actions(view: View, awaited: int | None) -> list[str]:
    """Returns a line for each declared action. If just one fighter is `awaited`, adds what the coming blows may do."""
    entries = view.fight.open_exchange
    to_answer = "interfere" if view.encounter.phase == "cover" else "act"
    declared = [x for x in entries if isinstance(x, Declared) and view.encounter.declaration_of(x.fighter)]
    threats = {
        x.fighter: _threat(view, x.fighter, awaited) if awaited and x.step == to_answer else "" for x in declared
    }
    if view.display == "full":
        leads = {id: " attacks" if threat.startswith(",") else "'s attack" for id, threat in threats.items() if threat}
        told = (f"{escape(view.name(id))}{lead}{threats[id]}." for id, lead in leads.items())
        return [*narrate(view, entries), *told]
    lines = narrate(view, (x for x in entries if is_note(x, "described")))
    for alike in same_attacks(view, declared):
        if len(alike) > 1 and len({threats[x.fighter] for x in alike}) == 1:
            lines.append(f"{announced(view, alike)}{threats[alike[0].fighter].replace(': ', ': each ', 1)}.")
        else:
            lines += (f"{announced(view, [x])}{threats[x.fighter]}." for x in alike)
    for entry in entries:
        if isinstance(entry, StakesSet):
            lines.append(f"If {escape(view.name(entry.fighter))} succeeds, that {STAKES[entry.stakes]}.")
        elif isinstance(entry, Ticked | Triggered) or (isinstance(entry, Changed) and entry.what == "incapacitated"):
            lines += narrate(view, [entry])
    return lines


def _threat(view: View, attacker: int, awaited: int) -> str:
    """Returns what a declared attack may do, such as ": 58% to hit, 2 damage". Hidden fighters give ""."""
    declaration = view.encounter.declaration_of(attacker)
    if declaration is None or not (action_type := ACTION_TYPES[declaration.deed]).contest:
        return ""
    action, lead = declaration.action, ": "
    if action.others:
        # Each target has its own chances, so give those of the one who must decide.
        action = action.but(target=awaited if awaited in action.targets else action.target, others=())
        declaration, lead = declaration.but(action=action), f". Against {escape(view.name(action.target))}: "
    target = view.encounter.fighters.get(action.target or 0)
    if target is None or view.secret & {attacker, target.id}:
        return ""
    if declaration.step == "act" and (guard := _stepping_in(view, declaration)):
        return f", but {escape(guard.name)} steps in"
    known = forecast_of_declared(view.encounter, declaration)
    if not known.hit:
        return ", but that is no longer possible"
    damage = f", {harm_of(known)}" if action_type.power != "none" else ""
    name = escape(target.name)
    results = {"downs": f", enough to drop {name}", "slows": f", and {name} would lose an action", None: ""}
    return f"{lead}{percent(known.hit)} to hit{damage}{results[result_of(target, known)]}"


def _stepping_in(view: View, attack: Declaration) -> Fighter | None:
    """Returns who will take the attack in place of its target, if anyone. Each takes one, in the order they land."""
    encounter, target = view.encounter, attack.action.target or 0
    if not (guards := stepping_in_for(encounter, target)):
        return None
    attackers = (x.actor for x in resolution_order(encounter) if x.step == "act" and target in x.action.targets)
    return dict(zip(attackers, guards, strict=False)).get(attack.actor)


def _truncated(lines: list[str]) -> list[str]:
    while len(lines) > 2 and length("\n".join(lines)) > _ROOM_FOR_ACTIONS:
        lines[1:3] = ["… (all of it is in /encounter log)"]
    return lines


def _answer_buttons(view: View, answer: Prepared | None, awaited: list[Fighter], deed: Declaration | None) -> Row:
    """Returns Strike, Other… and Pass, and at most one more: whichever is most needed."""
    now, extra = this_moment(view), []
    if deed:
        extra.append(Button("Set the stakes…", StakesMenuButton(**now), "primary"))
    if view.fight.stopped:
        extra.append(resume_button(view))
    if steps := list(filter(None, (step_in_for_the_goal(view.encounter, x) for x in awaited[:_MOST_WAITS]))):
        is_costly = any(step.ends_on_a_hazard for step in steps)
        extra.append(Button("🛡️ Step in" + ", onto a hazard" * is_costly, StepInButton(**now)))
    if not all(is_called_on(view.encounter, fighter) for fighter in awaited):
        extra.append(Button("Only if attacked", OnlyIfAttackedButton(**now)))
    return (
        Button(label(view, answer, "", ["Strike"]) if answer else "Strike", StrikeButton(**now), "danger"),
        Button("Other…", OtherAnswerButton(**now)),
        Button("Pass", PassButton(**now)),
        *extra[:1],
    )


def _deadline_lines(view: View) -> Iterator[str]:
    """Yields who may answer and by when, a line per deadline. Fighters who are not under attack come last."""
    fight, encounter = view.fight, view.encounter
    assert fight.window is not None
    if fight.paused or fight.deadline is None:
        yield "⏸️ Paused. The window will have its full time again."
        return
    sharing: dict[tuple[bool, bool, float], list[str]] = defaultdict(list)
    for id, until in fight.window.waits.items():
        if id != WAITING_FOR_STAKES:
            untimed = fight.by_post and fight.is_onlooker(id)
            sharing[not is_called_on(encounter, encounter[id]), untimed, until].append(view.name(id))
    verb = "give cover" if encounter.phase == "cover" else "interfere"
    verb += "" if encounter.in_order else " and strike first"
    for (onlookers, untimed, until), names in sorted(sharing.items())[:_MOST_WAITS]:
        if not onlookers:
            yield f"⏳ {bold(listing(numbered(names), 4))} may {verb}: {_time(view, until)}"
        else:
            when = " meanwhile." if untimed else f", but need not: {_time(view, until)}"
            yield f"⏳ {escape(listing(numbered(names), 4))} may interfere{when}"
    if until_ruled := fight.window.waits.get(WAITING_FOR_STAKES):
        allowed = "" if fight.reminded else f" {durations.describe(fight.window_seconds)}"
        yield f"⏳ The GM has{allowed} to set the stakes, ending <t:{until_ruled:.0f}:R>."


def _time(view: View, until: float) -> str:
    """Formats a deadline as both a duration and a countdown, since a client's countdown can freeze."""
    fight = view.fight
    began = fight.since + REMIND_AFTER * fight.window_seconds if fight.reminded else fight.since
    return f"{durations.describe(max(1, round(until - began)))}, ending <t:{until:.0f}:R>."
