"""The working copy of a fight during one step."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from bot.fight.entries import LogEntries, LogEntry, Note, NoteKind
from bot.fight.identity import with_labels_and_colours
from bot.fight.state import Fight, Grant, Window
from rules import Encounter, Illegal
from rules.commands import Command, Declare, PlanAction
from rules.engine import apply_together
from rules.events import Change, Changed, Event, TurnBegan
from rules.model.dice import Roll

EXTRA_TIME = 20
"""Seconds granted, once per window, to a user who opens a menu or starts typing."""

Audience = Literal["everyone", "gm"]
"""Who may learn that a step happened. A "gm" step does not clear the GM's away status or make them the fight's GM,
because players would notice. Its consequences, such as one side winning, are still shown."""


class Draft:
    """The working copy of a fight during step `seq`, with the new log entries. A refusal discards it."""

    def __init__(
        self,
        fight: Fight,
        seq: int,
        now: float,
        roll: Roll,
        *,
        benched: frozenset[int] = frozenset(),
        online_since: float = 0,
        shown_at: float = 0,
    ) -> None:
        self.before = self.fight = with_labels_and_colours(fight).with_the_engine_told()
        self.seq, self.now, self.roll = seq, now, roll
        self.benched, self.online_since = benched, online_since
        self.shown_at = min(shown_at, now)
        """When the current turn's or window's message was posted: `now` if it has not been posted yet, 0 if unknown."""
        self.entries: list[LogEntry] = []
        self.by: int | None = None
        """The user who made this step, or None if a deadline triggered it."""
        self.is_undo_point = False
        """Whether undo can return to just before this step."""
        self.audience: Audience = "everyone"
        self.grant: Grant | None = None
        """The change that this step made to a stored sheet, so that undo can revert it too."""
        self.rewound = False
        """Whether this step is an undo or a redo."""
        self.open_exchange: LogEntries = fight.open_exchange
        """The open exchange's earlier log entries, which `entries` continue."""
        self.new_message = False
        """Whether the open exchange must be posted as a new message instead of edited in place."""
        self.commands: list[Command] = []
        """Every command sent to the engine in this step."""
        self._unlogged: list[tuple[Change, ...]] = []

    @property
    def encounter(self) -> Encounter:
        """The engine's state, as changed so far."""
        return self.fight.encounter

    @property
    def needs_a_snapshot(self) -> bool:
        """Whether undo or redo can come back to just before this step."""
        return self.is_undo_point or self.rewound

    @property
    def is_secret(self) -> bool:
        """Whether the step is GM-only and has logged nothing for players to see."""
        return self.audience == "gm" and not self.entries

    def set(self, **changes: Any) -> None:
        """Changes fields of the fight."""
        self.fight = self.fight.but(**changes)

    def update_seat(self, fighter: int, **changes: Any) -> None:
        """Changes fields of the fighter's seat."""
        self.set(seats={**self.fight.seats, fighter: self.fight.seats[fighter].but(**changes)})

    def note(
        self, what: NoteKind, fighter: int | None = None, *, user: int | None = None, text: str | None = None
    ) -> None:
        """Logs something that happened outside the engine, such as a pause."""
        self.entries.append(Note(what, fighter, user, text))

    def set_encounter(self, encounter: Encounter) -> None:
        """Replaces the encounter, and updates the seats of renamed fighters."""
        self.set(encounter=encounter)
        for id, fighter in encounter.fighters.items():
            if (seat := self.fight.seats[id]).name != fighter.name:
                self.set(seats={**self.fight.seats, id: seat.named_as(fighter)})

    def apply(self, *commands: Command) -> None:
        """Runs the commands through the engine and logs the events. If play moved on, restarts the timer."""
        old = self.encounter
        if self.fight.match and self.fight.match.counts and any(map(_claims_a_bonus, commands)):
            raise Illegal("This fight counts for the ladder, and no GM is there to judge a bonus. Leave modifier out.")
        new, events = apply_together(old, commands, self.roll)
        self.commands += commands
        entries = events if new.round == old.round else _with_rounds(events, old.round)
        self.entries += filter(self._is_logged, entries) if self._unlogged else entries
        self.set_encounter(new)
        if old.verdict and not new.decided:
            self.note("reopened")
        if new.turns != old.turns:
            self._begin_turn(events)
        if (new.turns, new.exchanges, new.phase) != (old.turns, old.exchanges, old.phase):
            self.begin_moment()

    @contextmanager
    def without_logging(self, *changes: Change) -> Iterator[None]:
        """Inside the block, `apply` does not log these kinds of `changes`. With none given, it logs nothing at all.

        For example, swapping a fighter should not announce that the old one left.
        """
        self._unlogged.append(changes)
        try:
            yield
        finally:
            self._unlogged.pop()

    def _is_logged(self, entry: LogEntry) -> bool:
        change = entry.what if isinstance(entry, Changed) else None
        return all(changes and change not in changes for changes in self._unlogged)

    def _begin_turn(self, events: Iterable[Event]) -> None:
        begun = {event.fighter for event in events if isinstance(event, TurnBegan)}
        still_spared = tuple(id for id in self.fight.only_if_attacked if id not in begun)
        self.set(turn_mark=self.seq, passing=(), passing_cover=(), only_if_attacked=still_spared)

    def apply_undoable(self, *commands: Command) -> None:
        """Applies the commands and makes this step an undo point for /gm undo.

        Answers to a window and automatic follow-ups use `apply`, so they are undone with the action that caused them.
        """
        self.is_undo_point = True
        self.apply(*commands)

    def begin_moment(self) -> None:
        """Marks the start of a new window or chance to act: restarts the timer, and makes earlier buttons stale."""
        self.set(moment=self.seq)
        self.restart_clock()
        self.new_message = self.new_message or self.fight.by_post

    def repost_turn_or_window(self) -> None:
        """Reposts the current turn or window and restarts its timer, for whoever has to act now."""
        self.set(turn_mark=self.seq)
        self.begin_moment()
        self.new_message = True

    def restart_clock(self) -> None:
        """Restarts the timer of the open window, or else of the turn."""
        window = Window() if self.encounter.exchange else None
        self.set(since=self.now, clock_mark=self.seq, reminded=0, gm_told=0, window=window)

    def mark_present(self, user: int) -> None:
        """Records the user as this step's author, clears their away status, and ends a pause caused by idleness."""
        fight, self.by = self.fight, user
        if user in fight.misses or user in fight.away or fight.idle:
            misses = {other: count for other, count in fight.misses.items() if other != user}
            self.set(misses=misses, away={other: how for other, how in fight.away.items() if other != user}, idle=())
        if fight.alone_since is not None:
            self.set(alone_since=None)
        if fight.paused == "idle":
            self.set(paused=None)
            self.restart_clock()

    def note_if_back(self) -> None:
        """Logs a "back" note if this step ended its user's away status."""
        if self.by in self.before.away and self.by not in self.fight.away:
            # The entry of an undo or redo must stay first.
            self.entries.insert(1 if self.rewound else 0, Note("back", user=self.by))

    def end(self) -> None:
        """Ends the fight, closing any window and cancelling any repeated attack."""
        self.set(ended=True, window=None, order=None)

    def grant_extra_time(self, user: int) -> None:
        """Makes the open window wait at least `EXTRA_TIME` more seconds for the user. Works once per window."""
        window = self.fight.window
        if window and user not in window.top_ups:
            self.set(window=window.but(top_ups={**window.top_ups, user: self.now + EXTRA_TIME}))

    def cancel_extra_time(self, user: int) -> None:
        """Cancels the user's extra time in the open window, after they decline to answer."""
        window = self.fight.window
        if window and user in window.top_ups:
            self.set(window=window.but(top_ups={**window.top_ups, user: 0}))


def _claims_a_bonus(command: Command) -> bool:
    return isinstance(command, Declare | PlanAction) and command.action.modifier > 0


def _with_rounds(events: Iterable[Event], round: int) -> Iterator[LogEntry]:
    """Yields the events, adding a "round" note before the first turn of each round after `round`."""
    for event in events:
        if isinstance(event, TurnBegan) and event.round != round:
            round = event.round
            yield Note("round", text=str(round))
        yield event
