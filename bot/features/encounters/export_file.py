"""Builds the JSON file for /encounter export, with only what the caller may see."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from bot.fight.entries import Log, LogEntries, Rewound
from bot.fight.history.undo import undone_steps
from bot.fight.state import ENTRIES
from bot.fight.visible import View, state_word
from bot.files.scene_format import saved_event
from bot.render.event_list import names_in
from rules import Fighter
from rules.model.grid import square_name

EXPORT_FORMAT, EXPORT_VERSION = "mano-a-mano/encounter", 1
_EFFECT_NUMBERS = ("attack", "defence", "damage", "stun", "heal")


def export(view: View, log: Log) -> bytes:
    """Returns the fight and its log as JSON."""
    encounter, undone = view.encounter, undone_steps(log)
    document = {
        "format": EXPORT_FORMAT,
        "version": EXPORT_VERSION,
        "name": view.fight.name,
        "phase": encounter.phase,
        "round": encounter.round,
        "turn": encounter.holder.name if encounter.holder else None,
        "decided": encounter.decided,
        "winner": encounter.winner,
        "goals": [
            {"side": x.side, "kind": x.kind, "character": x.fighter and view.name(x.fighter), "rounds": x.rounds}
            for x in encounter.goals_in_play
        ],
        "paused": view.fight.paused is not None,
        "map": encounter.grid.rows if encounter.grid else None,
        "fighters": [_fighter_json(view, fighter) for fighter in encounter],
        "names": {id: seat.name for id, seat in view.fight.seats.items()},
    }
    if view.fight.lurkers:
        document["lurkers"] = [
            {"name": x.name, "side": x.side, "square": x.square and square_name(x.square), "round": x.round}
            for x in view.fight.lurkers
        ]
    if encounter.triggers:
        events = ((saved_event(x, names_in(view)), x.happened) for x in encounter.triggers)
        document["events"] = [asdict(event) | {"happened": happened} for event, happened in events]
    steps = [
        json.dumps({"undone": seq in undone, "events": ENTRIES.dump_python(entries)}, ensure_ascii=False)
        for seq, entries in _visible_steps(view, log)
    ]
    # One step per line keeps a long fight's file small and still readable.
    head = json.dumps(document, ensure_ascii=False, indent=1).removesuffix("\n}")
    return (head + ',\n "steps": [\n  ' + ",\n  ".join(steps) + "\n ]\n}\n").encode()


def _visible_steps(view: View, log: Log) -> Iterator[tuple[int, LogEntries]]:
    """Yields the log's non-empty steps, as the caller may see them.

    An undo entry's step number is changed to count only these steps, since a skipped number would reveal a secret step.
    """
    listed: list[int] = []
    for seq, entries in log:
        if entries:
            masked = view.mask(entries)
            shown = (x.but(since=bisect_left(listed, x.since) + 1) if isinstance(x, Rewound) else x for x in masked)
            yield seq, tuple(shown)
            listed.append(seq)


def _fighter_json(view: View, fighter: Fighter) -> dict[str, Any]:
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
        "autoplay": view.fight.seats[fighter.id].autoplay,
        "incapacitated": not fighter.awake,
        "out": fighter.out,
        "surprised": fighter.surprised,
        "on_ground": fighter.on_ground,
        "covering": None if fighter.covering is None else view.name(fighter.covering),
        "hold": fighter.hold and {"with": view.name(fighter.hold.partner), "position": fighter.hold.position},
        "square": fighter.square and square_name(fighter.square),
        "effects": [asdict(x) | (dict.fromkeys(_EFFECT_NUMBERS) if secret else {}) for x in fighter.effects],
    }
