"""Renders a fight's full log and its final report."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.controls.channel import ReviewButton, SpoilsButton
from bot.fight import matches, spoils
from bot.fight.entries import Log, Note, Rewound
from bot.fight.history.undo import events_in_force, undone_steps
from bot.fight.mode import DUEL
from bot.fight.visible import View
from bot.render import counters, goals
from bot.render.log.narration import narrate
from bot.render.message import CARD_LIMIT, Button, Card, Message
from bot.render.plain import plain_pages
from bot.render.text import BELOW, bold, capital, escape, mention, pages, plural
from rules.actions import ACTION_TYPES
from rules.events import Changed, Rolled, Ticked, TurnBegan, Wounded

LOG_PAGE = 1800


def log_lines(view: View, log: Log) -> Iterator[str]:
    """Yields the full log, with headings for rounds and turns. Undone events are struck through."""
    gone, round = undone_steps(log), 0
    for seq, entries in log:
        if seq in gone and not any(isinstance(entry, Rewound) for entry in entries):
            for entry in entries:
                for line in filter(None, narrate(view, [entry])):
                    stays = isinstance(entry, Note) and entry.what != "described"
                    yield line if stays else f"~~{line.removeprefix('> ').replace(BELOW, ' · ')}~~ (undone)"
            continue
        start = 0
        for n, entry in enumerate(entries):
            if isinstance(entry, TurnBegan):
                yield from filter(None, narrate(view, entries[start:n]))
                if entry.round != round:
                    yield f"## Round {(round := entry.round)}"
                yield f"### {escape(view.name(entry.fighter))}'s turn"
                start = n
        yield from filter(None, narrate(view, entries[start:]))


def log_pages(lines: list[str]) -> list[str]:
    """Splits the log into pages. Headings become bold text, since an embed may show the # marks literally."""
    return pages((re.sub(r"^#+ (.*)", r"\n**\1**", line) for line in lines), LOG_PAGE) or ["Nothing has happened yet."]


def log_file(view: View, lines: list[str]) -> bytes:
    """Returns the log as a Markdown file."""
    return ("\n\n".join([f"# {escape(view.fight.name)}", *lines]) + "\n").encode()


def outcome(view: View) -> str:
    """Says who won, and after how many rounds and exchanges."""
    encounter = view.encounter
    if encounter.phase == "setup":
        return "never started"
    verdict, rounds = encounter.verdict, (encounter.verdict or encounter).round
    if view.fight.no_contest:
        return "given up before any blow"
    if view.fight.mode is DUEL and len(outcomes := matches.results(view.fight)) == 2 and encounter.winner:
        winner, loser = sorted(outcomes, key=lambda user: outcomes[user] != "won")
        result = f"{mention(winner)} beat {mention(loser)}"
    elif encounter.winner:
        result = f"{escape(encounter.winner)} won"
    elif verdict and verdict.goal:
        result = f"{escape(verdict.goal.side)} lost"
    else:
        nobody_left = "everyone down or out" if any(fighter.out for fighter in encounter) else "everyone down"
        result = nobody_left if encounter.decided else "undecided"
    why = f": {goals.reason(verdict, view.name)}" if verdict else ""
    return f"{result} after {plural(rounds, 'round')} and {plural(encounter.exchanges, 'exchange')}{why}"


def report(view: View, log: Log) -> list[Card]:
    """Returns the final report as cards: the outcome, and each fighter's wounds and attack statistics."""
    tries: Counter[int] = Counter()
    hits: Counter[int] = Counter()
    felled: Counter[int] = Counter()
    dealt: Counter[int] = Counter()
    unknown: set[int] = set(view.secret)
    striker = None
    for (event,) in (view.mask([each]) for each in events_in_force(log)):
        if isinstance(event, Rolled) and event.deed and ACTION_TYPES[event.deed].contest:
            tries[event.fighter] += 1
            hits[event.fighter] += event.success
        elif isinstance(event, Wounded) and (striker := event.by) is not None:
            dealt[striker] += (event.damage or 0) + (event.stun or 0)
            unknown |= {striker} if event.damage is None else set()
        elif isinstance(event, Ticked):
            striker = None
        elif isinstance(event, Changed) and event.what == "incapacitated" and striker is not None:
            felled[striker] += 1
    result = outcome(view)
    aims = (f"🎯 {goals.in_full(goal, view.name)}" for goal in view.encounter.goals_in_play)
    lines = [f"{capital(result)}.", *aims, ""]
    for id, who in _everyone_who_fought(view, tries).items():
        stats = [f"{hits[id]} of {plural(tries[id], 'attack')} hit"]
        stats += [] if id in unknown else [f"dealt {dealt[id]}"]
        stats += [f"felled {felled[id]}"] if felled[id] else []
        lines.append(f"{who}{BELOW}{' · '.join(stats)}")
    kept = "No wound is kept." if view.fight.mode.uses_copies else "Damage stays on players' sheets, and stun is gone."
    footer = f"{kept} /encounter log has every blow."
    return [Card(page, f"🏁 {escape(view.fight.name)}", footer) for page in pages(lines, CARD_LIMIT)]


def _everyone_who_fought(view: View, attackers: Iterable[int]) -> dict[int, str]:
    """Describes each fighter's final state, by id. Includes fighters who left and attackers found only in the log."""
    known = {
        f.id: f"{counters.shape(view, f.side)} {bold(f.name)} {counters.wounds_in_brief(view, f)}"
        + (f", left in round {f.left_in}" if f.id in view.encounter.absent else "")
        for f in (*view.encounter, *view.encounter.departed)
    }
    return known | {id: f"{bold(view.name(id))} left" for id in attackers if id not in known}


def report_posts(view: View, log: Log) -> list[Message]:
    """Returns the end-of-fight report as messages, with Review and the GM's "Awards and loot" under the last."""
    messages = [Message(card=card) for card in report(view, log)]
    *first, last = [page for message in messages for page in plain_pages(message)] if view.plain else messages
    return [*first, replace(last, rows=((*spoils_button(view), review_button(view)),))]


def review_button(view: View) -> Button:
    """Returns the Review button of a finished fight."""
    return Button("Review", ReviewButton(view.id))


def spoils_button(view: View) -> list[Button]:
    """Returns [the "Awards and loot" button] if the fight was played with player characters and has ended, else []."""
    return [Button("Awards and loot", SpoilsButton(view.id))] if spoils.has_any(view.fight) else []
