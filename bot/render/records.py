"""A fight after the fact: its log, its report and its export."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from bot.fight.entries import Log, Note, Rewound
from bot.fight.state import ENTRIES
from bot.fight.undo import events_in_force, undone_steps
from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.message import CARD_LIMIT, Card
from bot.render.narration import narrate
from bot.render.text import BELOW, bold, escape, pages, plural
from rules import Fighter
from rules.deeds import DEEDS
from rules.events import Changed, Rolled, TurnBegan, Wounded
from rules.grid import square_name

_LOG_PAGE = 1800
EXPORT_FORMAT, EXPORT_VERSION = "mano-a-mano/encounter", 1


def log_lines(view: View, log: Log) -> Iterator[str]:
    """The log blow by blow, under headings for rounds and turns. What was undone stays, struck through."""
    gone, round = undone_steps(log), 0
    for seq, entries in log:
        if seq in gone and not any(isinstance(entry, Rewound) for entry in entries):
            for entry in entries:
                lines = filter(None, narrate(view, [entry]))
                yield from (
                    lines
                    if isinstance(entry, Note)
                    else (f"~~{line.replace(BELOW, ' · ')}~~ (undone)" for line in lines)
                )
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
    """The log's lines on pages. Headings become bold, since an embed may show their marks as they are."""
    return pages((re.sub(r"^#+ (.*)", r"\n**\1**", line) for line in lines), _LOG_PAGE) or ["Nothing has happened yet."]


def log_file(view: View, lines: list[str]) -> bytes:
    """The log as a Markdown file."""
    return ("\n\n".join([f"# {escape(view.fight.name)}", *lines]) + "\n").encode()


def outcome(view: View) -> str:
    """Who won, and after how long."""
    encounter = view.encounter
    if encounter.phase == "setup":
        return "never started"
    winners = next(iter(encounter.sides_awake), None)
    result = "undecided" if not encounter.decided else f"{escape(winners)} won" if winners else "nobody left awake"
    return f"{result} after {plural(encounter.round, 'round')} and {plural(encounter.exchanges, 'exchange')}"


def report(view: View, log: Log) -> list[Card]:
    """The outcome, and each fighter's wounds and deeds, on as many cards as they need."""
    tries: Counter[int] = Counter()
    hits: Counter[int] = Counter()
    felled: Counter[int] = Counter()
    dealt: Counter[int] = Counter()
    unknown: set[int] = set(view.secret)
    striker = None
    for event in view.mask(events_in_force(log)):
        if isinstance(event, Rolled) and event.deed and DEEDS[event.deed].contest:
            tries[event.fighter] += 1
            hits[event.fighter] += event.success
        elif isinstance(event, Wounded) and (striker := event.by) is not None:
            dealt[striker] += (event.damage or 0) + (event.stun or 0)
            unknown |= {striker} if event.damage is None else set()
        elif isinstance(event, Changed) and event.what == "incapacitated" and striker is not None:
            felled[striker] += 1
    result = outcome(view)
    lines = [f"{result[0].upper()}{result[1:]}.", ""]
    for f in view.encounter:
        deeds = [f"{hits[f.id]} of {plural(tries[f.id], 'attack')} hit"]
        deeds += [] if f.id in unknown else [f"dealt {dealt[f.id]}"]
        deeds += [f"felled {felled[f.id]}"] if felled[f.id] else []
        who = f"{counters.shape(view, f.side)} {bold(f.name)} {counters.wounds_in_brief(view, f)}"
        lines.append(f"{who}{BELOW}{' · '.join(deeds)}")
    footer = "Damage stays on players' sheets, and stun is gone. /encounter log has every blow."
    return [Card(page, f"🏁 {escape(view.fight.name)}", footer) for page in pages(lines, CARD_LIMIT)]


def export(view: View, log: Log) -> bytes:
    """The fight and its log as an encounter file."""
    encounter, gone = view.encounter, undone_steps(log)
    document = {
        "format": EXPORT_FORMAT,
        "version": EXPORT_VERSION,
        "name": view.fight.name,
        "phase": encounter.phase,
        "round": encounter.round,
        "turn": encounter.holder.name if encounter.holder else None,
        "decided": encounter.decided,
        "paused": view.fight.paused is not None,
        "map": encounter.grid.rows if encounter.grid else None,
        "fighters": [_exported(view, fighter) for fighter in encounter],
        "names": {id: seat.name for id, seat in view.fight.seats.items()},
    }
    steps = [
        json.dumps(
            {"undone": seq in gone, "events": ENTRIES.dump_python(tuple(view.mask(entries)))}, ensure_ascii=False
        )
        for seq, entries in log
        if entries
    ]
    # One step to a line keeps a long fight's file small and still readable.
    head = json.dumps(document, ensure_ascii=False, indent=1).removesuffix("\n}")
    return (head + ',\n "steps": [\n  ' + ",\n  ".join(steps) + "\n ]\n}\n").encode()


def _exported(view: View, fighter: Fighter) -> dict[str, Any]:
    secret = fighter.id in view.secret
    numbers = {
        "health": fighter.sheet.health,
        "damage": fighter.damage,
        "stun": fighter.stun,
        "unused_actions": fighter.unused,
        "used_actions": fighter.used,
        "damage_penalty": fighter.penalty,
        "second_weapon": fighter.second_weapon,
    }
    return {
        "id": fighter.id,
        "name": fighter.name,
        "side": fighter.side,
        **(dict.fromkeys(numbers) if secret else numbers),
        "state": state_word(fighter),
        "hidden": view.fight.seats[fighter.id].hidden,
        "incapacitated": not fighter.awake,
        "surprised": fighter.surprised,
        "on_ground": fighter.on_ground,
        "covering": None if fighter.covering is None else view.name(fighter.covering),
        "hold": fighter.hold and {"with": view.name(fighter.hold.partner), "position": fighter.hold.position},
        "square": fighter.square and square_name(fighter.square),
        "effects": [asdict(x) | (dict.fromkeys(("attack", "defence")) if secret else {}) for x in fighter.effects],
    }
