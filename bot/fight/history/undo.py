"""Undo and redo. Each is a new step, so the log keeps everything and stale buttons stay stale."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from bot.fight.draft import Draft
from bot.fight.entries import Difference, Log, Note, Rewound
from bot.fight.history import carried_damage
from bot.fight.history.differences import differences
from bot.fight.state import REVIEW_DEPTH, UNDO_DEPTH, Choice, Fight, Snapshot, UndoPoint
from rules import Illegal
from rules.commands import Command, Declare, EndTurn, Leave, Pass, SetDamage
from rules.events import Declared, Event, Healed, Ticked, Wounded

_MAX_ACTIONS_LISTED = 6
_PRUNE_EVERY = 32


def snapshot_of(fight: Fight, choice: Choice | None = None) -> Snapshot:
    """Returns the parts of the fight that undo restores. `choice` is what a player did next."""
    return Snapshot(
        fight.encounter,
        fight.open_exchange,
        fight.order,
        fight.passing,
        fight.passing_cover,
        carried_damage.own_damage(fight),
        fight.only_if_attacked,
        fight.lurkers,
        fight.picture,
        fight.name if fight.mode.has_gm and fight.encounter.phase == "setup" else None,
        fight.last_blow,
        choice,
    )


def remember(draft: Draft) -> None:
    """Updates the undo and redo stacks after a step, and records which old snapshots can be deleted."""
    reveals = (isinstance(entry, Note) and entry.what == "sprung" for entry in draft.entries)
    if draft.is_undo_point:
        point = UndoPoint(draft.seq, draft.seq, draft.is_secret, draft.grant)
        draft.set(undo=(*draft.fight.undo, point)[-UNDO_DEPTH:])
    elif ((draft.before.lurkers or draft.rewound) and any(reveals)) or _an_event_happened(draft):
        _clear_secret_point(draft)
    if draft.needs_a_snapshot and not draft.entries and draft.seq not in (draft.fight.moment, draft.fight.turn_mark):
        draft.set(secret_steps=(*draft.fight.secret_steps, draft.seq))
    changed_anything = draft.is_undo_point or draft.encounter is not draft.before.encounter
    if draft.fight.redo and not draft.rewound and changed_anything:
        draft.set(redo=())
    if draft.fight.ended:
        draft.set(undo=(), redo=())
    oldest = min((point.snapshot for point in (*draft.fight.undo, *draft.fight.redo)), default=draft.seq)
    # Older snapshots are kept for the review, unless they hold the sheet of someone who has deleted their data.
    must_go = any(seat.forgotten for seat in draft.fight.seats.values())
    oldest = oldest if must_go else min(oldest, draft.seq - REVIEW_DEPTH)
    if (must_go and draft.fight.ended) or oldest - draft.fight.pruned >= _PRUNE_EVERY:
        draft.set(pruned=oldest)


def players_choice(draft: Draft) -> Choice | None:
    """Returns what a player chose for their fighter, if their step began with an action, a pass or ending the turn."""
    first = next(iter(draft.commands), None)
    if not (draft.by and isinstance(first, Declare | Pass | EndTurn)):
        return None
    if draft.fight.seats[first.fighter].user != draft.by:
        return None
    return Choice(first.fighter, first.action if isinstance(first, Declare) else None)


def _an_event_happened(draft: Draft) -> bool:
    return not draft.rewound and draft.encounter.triggers != draft.before.encounter.triggers


def _clear_secret_point(draft: Draft) -> None:
    """After a lurker is revealed or an event happens, makes the last undo point restore the whole fight.

    If it restored only the secrets, the revealed NPC would be both a lurker and a fighter, or the event happen twice.
    """
    fight = draft.fight
    draft.set(undo=(*fight.undo[:-1], *(replace(point, secret=False) for point in fight.undo[-1:])))
    if fight.redo and fight.redo[-1].secret:
        draft.set(redo=())


def latest_point(fight: Fight, what: Literal["undo", "redo"]) -> UndoPoint:
    """Returns the point that an undo or a redo would go to, or raises `Illegal` if there is none."""
    if stack := fight.undo if what == "undo" else fight.redo:
        return stack[-1]
    if what == "undo":
        raise Illegal(f"There is nothing left to undo: it goes {UNDO_DEPTH} changes back. Use /gm heal or /gm set.")
    raise Illegal("There is nothing to redo. Redo only follows an undo, before anything new has happened.")


def rewind(
    draft: Draft, what: Literal["undo", "redo"], snapshot: Snapshot, log: Log, unavailable: Sequence[int] = ()
) -> list[Event]:
    """Performs one undo or redo, and returns the events that it takes back or brings back.

    `snapshot` is the state to restore, and `log` holds the steps affected. Fighters in `unavailable` stay out of the
    fight even if the snapshot includes them.
    """
    fight, point, steps = draft.fight, _pop_point(draft, what), list(log)
    if what == "redo":
        steps.append((draft.seq, (Rewound("redo", point.since),)))
    events = list(events_in_force(steps))
    _restore(draft, snapshot, unavailable)
    _clear_away(draft, log)
    found = differences(snapshot_of(fight), snapshot_of(draft.fight))
    # List every hidden fighter that was struck, or leaving one out would reveal that the blow did no harm.
    struck = dict.fromkeys(event.fighter for event in events if isinstance(event, Wounded | Healed | Ticked))
    found += [Difference("numbers", id) for id in struck if id in draft.encounter.fighters and fight.seats[id].hidden]
    actions = [event for event in events if isinstance(event, Declared)]
    taken = tuple(actions[:_MAX_ACTIONS_LISTED])
    draft.entries.insert(0, Rewound(what, point.since, taken, more=len(actions) - len(taken), differences=tuple(found)))
    return events


def rewind_secrets(draft: Draft, what: Literal["undo", "redo"], snapshot: Snapshot) -> None:
    """Undoes or redoes a step that changed only lurkers or events, without logging it or interrupting play."""
    _pop_point(draft, what)
    draft.set(lurkers=snapshot.lurkers, encounter=draft.encounter.but(triggers=snapshot.encounter.triggers))
    draft.rewound = True


def _pop_point(draft: Draft, what: Literal["undo", "redo"]) -> UndoPoint:
    fight, point = draft.fight, latest_point(draft.fight, what)
    grant = point.grant and replace(point.grant, old=point.grant.new, new=point.grant.old)
    back = UndoPoint(draft.seq, point.since, point.secret, grant)
    if what == "undo":
        draft.set(undo=fight.undo[:-1], redo=(*fight.redo, back))
    else:
        draft.set(redo=fight.redo[:-1], undo=(*fight.undo, back))
    return point


def _restore(draft: Draft, snapshot: Snapshot, unavailable: Sequence[int]) -> None:
    draft.set_encounter(snapshot.encounter)
    draft.set(order=snapshot.order, passing=snapshot.passing, passing_cover=snapshot.passing_cover, turn_mark=draft.seq)
    # An undone window must not count as missed.
    draft.set(misses={}, only_if_attacked=snapshot.only_if_attacked, lurkers=snapshot.lurkers)
    draft.fight = draft.fight.with_picture(snapshot.picture).but(name=snapshot.name or draft.fight.name)
    draft.set(last_blow=snapshot.last_blow)
    draft.begin_moment()
    # Stop autoplay, or it would repeat what was just undone.
    draft.set(stopped="undo" if draft.fight.has_autoplay else None)
    draft.open_exchange, draft.rewound, draft.new_message = snapshot.open_exchange, True, True
    carried_damage.note_departures(draft, snapshot)
    corrections: list[Command] = []
    for fighter in draft.encounter:
        damage = carried_damage.damage_at(draft.fight, snapshot, fighter.id)
        if fighter.id in unavailable:
            draft.note("stays-out", fighter.id)
            corrections.append(Leave(fighter.id))
        elif damage is not None and damage != fighter.damage:
            corrections.append(SetDamage(fighter.id, damage))
    if corrections:
        with draft.without_logging("left"):
            draft.apply(*corrections)


def _clear_away(draft: Draft, log: Log) -> None:
    """Clears the away status that users got for missing a window that is being undone."""
    notes = (entry for _, entries in log for entry in entries if isinstance(entry, Note) and entry.what == "away")
    users = {draft.fight.user_of(note.fighter) for note in notes if note.fighter}
    draft.set(away={user: how for user, how in draft.fight.away.items() if how == "gone" or user not in users})


def undone_steps(log: Log) -> set[int]:
    """Returns the numbers of the steps that were undone and not redone."""
    standing: list[int] = []
    undone: list[list[int]] = []
    for seq, entries in log:
        for entry in entries:
            if isinstance(entry, Rewound) and entry.what == "undo":
                undone.append([step for step in standing if step >= entry.since])
                standing = [step for step in standing if step < entry.since]
            elif isinstance(entry, Rewound) and undone:
                # Redo restores the state before the undo, so the steps since that undo count as undone.
                revived = undone.pop()
                undone.insert(0, [step for step in standing if step >= entry.since])
                standing = [step for step in standing if step < entry.since] + revived
        standing.append(seq)
    return {seq for batch in undone for seq in batch}


def events_in_force(log: Log) -> Iterator[Event]:
    """Yields the engine's events from the steps that were not undone."""
    gone = undone_steps(log)
    for seq, entries in log:
        if seq not in gone:
            yield from (entry for entry in entries if not isinstance(entry, Note | Rewound))
