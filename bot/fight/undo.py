"""Undo and redo. Each is a step of its own, so the log loses nothing and no old button comes back to life."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from bot.fight import carried_damage
from bot.fight.differences import differences
from bot.fight.draft import Draft
from bot.fight.entries import Difference, Entries, Note, Rewound
from bot.fight.state import Fight, Point, Snapshot
from bot.refusals import refuse
from rules.commands import Command, Leave, SetDamage
from rules.events import Changed, Declared, Event, Healed, Wounded

DEPTH = 20
_ACTIONS_NAMED = 6
_PRUNE_EVERY = 32

Log = Iterable[tuple[int, Entries]]
"""Steps in order, by sequence number."""


def snapshot_of(fight: Fight) -> Snapshot:
    return Snapshot(
        fight.encounter, fight.scene, fight.order, fight.passing, fight.passing_cover, carried_damage.own_damage(fight)
    )


def remember(d: Draft) -> None:
    """Keeps the stacks, once the step is complete."""
    if d.is_point:
        d.set(undo=(*d.fight.undo, Point(d.seq, d.seq))[-DEPTH:])
    if d.fight.redo and not d.rewound and (d.is_point or d.e is not d.before.encounter):
        d.set(redo=())
    if d.fight.ended:
        d.set(undo=(), redo=())
    oldest = min((point.snapshot for point in (*d.fight.undo, *d.fight.redo)), default=d.seq)
    if d.fight.ended or oldest - d.fight.pruned >= _PRUNE_EVERY:
        d.set(pruned=oldest)


def latest_point(fight: Fight, what: Literal["undo", "redo"]) -> Point:
    if stack := fight.undo if what == "undo" else fight.redo:
        return stack[-1]
    if what == "undo":
        raise refuse("nothing-to-undo", depth=DEPTH)
    raise refuse("nothing-to-redo")


def rewind(
    d: Draft, what: Literal["undo", "redo"], snapshot: Snapshot, log: Log, unavailable: Sequence[int] = ()
) -> list[Event]:
    """Goes to the latest point, given its snapshot and the log since. Returns the events that this concerns.

    Those who are `unavailable` stay out of the fight, though the snapshot has them in it.
    """
    fight, point = d.fight, latest_point(d.fight, what)
    steps = list(log)
    back = Point(d.seq, point.since)
    if what == "undo":
        d.set(undo=fight.undo[:-1], redo=(*fight.redo, back))
    else:
        d.set(redo=fight.redo[:-1], undo=(*fight.undo, back))
        steps.append((d.seq, (Rewound("redo", point.since),)))
    events = list(standing_events(steps))
    _restore(d, snapshot, unavailable)
    found = differences(snapshot_of(fight), snapshot_of(d.fight))
    # Said of every hidden fighter that was struck, or its silence would tell that the blow did no harm.
    struck = dict.fromkeys(event.fighter for event in events if isinstance(event, Wounded | Healed))
    found += [Difference("numbers", id) for id in struck if id in d.e.fighters and fight.seats[id].hidden]
    actions = [event for event in events if isinstance(event, Declared)]
    taken = tuple(actions[:_ACTIONS_NAMED])
    d.entries.insert(0, Rewound(what, point.since, taken, more=len(actions) - len(taken), differences=tuple(found)))
    return events


def _restore(d: Draft, snapshot: Snapshot, unavailable: Sequence[int]) -> None:
    d.take(snapshot.encounter)
    d.set(order=snapshot.order, passing=snapshot.passing, passing_cover=snapshot.passing_cover, turn_mark=d.seq)
    # A window that is taken back must not count as missed.
    d.set(misses={})
    d.begin_moment()
    d.scene, d.rewound, d.new_message = snapshot.scene, True, True
    carried_damage.note_departures(d, snapshot)
    corrections: list[Command] = []
    for fighter in d.e:
        damage = carried_damage.damage_at(d.fight, snapshot, fighter.id)
        if fighter.id in unavailable:
            d.note("stays-out", fighter.id)
            corrections.append(Leave(fighter.id))
        elif damage is not None and damage != fighter.damage:
            corrections.append(SetDamage(fighter.id, damage))
    if corrections:
        start = len(d.entries)
        d.apply(*corrections)
        d.entries[start:] = [x for x in d.entries[start:] if not (isinstance(x, Changed) and x.what == "left")]


def undone_steps(log: Log) -> set[int]:
    standing: list[int] = []
    undone: list[list[int]] = []
    for seq, entries in log:
        for entry in entries:
            if isinstance(entry, Rewound) and entry.what == "undo":
                undone.append([step for step in standing if step >= entry.since])
                standing = [step for step in standing if step < entry.since]
            elif isinstance(entry, Rewound) and undone:
                # Redo returns to the state before the undo, so what followed the undo by itself goes.
                revived = undone.pop()
                undone.insert(0, [step for step in standing if step >= entry.since])
                standing = [step for step in standing if step < entry.since] + revived
        standing.append(seq)
    return {seq for batch in undone for seq in batch}


def standing_events(log: Log) -> Iterator[Event]:
    steps = list(log)
    gone = undone_steps(steps)
    for seq, entries in steps:
        if seq not in gone:
            yield from (entry for entry in entries if not isinstance(entry, Note | Rewound))
