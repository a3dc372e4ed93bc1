"""A step while it is being worked out."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from bot.fight.entries import Happening, LogEntries, LogEntry, Note
from bot.fight.identity import with_marks
from bot.fight.state import Fight, Grant, Window
from rules import Encounter
from rules.commands import Command
from rules.engine import apply_together
from rules.events import Change, Changed, Event, TurnBegan
from rules.model.dice import Roll

TOP_UP = 20
"""The seconds that someone gets, once in a window, for opening a menu or beginning to type."""

Audience = Literal["everyone", "gm"]
"""Who may learn that a step was taken. A step for the "gm" does not count as the GM being present or taking the fight
over, since players would notice that. Whatever it leads to, such as the fight being decided, is still shown."""


class Draft:
    """The fight as step `seq` changes it, and the log entries so far. If the step is refused, it is thrown away."""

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
        self.before = self.fight = with_marks(fight).with_hidden_listed()
        self.seq, self.now, self.roll = seq, now, roll
        self.benched, self.online_since = benched, online_since
        self.shown_at = min(shown_at, now)
        """When the channel was first shown what is waited for. It is now if it has yet to be, and 0 if unknown."""
        self.entries: list[LogEntry] = []
        self.by: int | None = None
        """The user whose step it is. None for a deadline."""
        self.is_undo_point = False
        """Undo can go back to just before this step."""
        self.audience: Audience = "everyone"
        self.grant: Grant | None = None
        """What the step's command did to a stored sheet, which undo takes back with it."""
        self.rewound = False
        """The step is an undo or a redo."""
        self.open_exchange: LogEntries = fight.open_exchange
        """The open exchange that `entries` go on from."""
        self.new_message = False
        """The open exchange needs a message other than the one it has."""
        self.commands: list[Command] = []
        """All that the engine has been given in this step."""
        self._unlogged: tuple[Change, ...] | None = None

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
        """Whether the step is for the GM alone, and has led to nothing that players are told."""
        return self.audience == "gm" and not self.entries

    def set(self, **changes: Any) -> None:
        """Changes fields of the fight."""
        self.fight = self.fight.but(**changes)

    def update_seat(self, fighter: int, **changes: Any) -> None:
        """Changes fields of the fighter's seat."""
        self.set(seats={**self.fight.seats, fighter: self.fight.seats[fighter].but(**changes)})

    def note(
        self, what: Happening, fighter: int | None = None, *, user: int | None = None, text: str | None = None
    ) -> None:
        """Logs something that happened at the table, outside the engine."""
        self.entries.append(Note(what, fighter, user, text))

    def set_encounter(self, encounter: Encounter) -> None:
        """Replaces the encounter, and renames the seats of any fighters that it has renamed."""
        self.set(encounter=encounter)
        for id, fighter in encounter.fighters.items():
            if (seat := self.fight.seats[id]).name != fighter.name:
                self.set(seats={**self.fight.seats, id: seat.named_as(fighter)})

    def apply(self, *commands: Command) -> None:
        """Gives the commands to the engine, logs its events, and starts a new turn or moment if they lead to one."""
        old = self.encounter
        new, events = apply_together(old, commands, self.roll)
        self.commands += commands
        entries = events if new.round == old.round else _with_rounds(events, old.round)
        self.entries += entries if self._unlogged is None else filter(self._is_logged, entries)
        self.set_encounter(new)
        if new.turns != old.turns:
            self._begin_turn(events)
        if (new.turns, new.exchanges, new.phase) != (old.turns, old.exchanges, old.phase):
            self.begin_moment()

    @contextmanager
    def without_logging(self, *changes: Change) -> Iterator[None]:
        """Inside the block, `apply` logs nothing. If kinds of `changes` are named, it leaves out only those.

        It is for commands that are a means to something else: swapping a fighter is no news of one leaving.
        """
        outer = self._unlogged
        self._unlogged = () if outer == () else changes
        try:
            yield
        finally:
            self._unlogged = outer

    def _is_logged(self, entry: LogEntry) -> bool:
        return bool(self._unlogged) and not (isinstance(entry, Changed) and entry.what in (self._unlogged or ()))

    def _begin_turn(self, events: Iterable[Event]) -> None:
        begun = {event.fighter for event in events if isinstance(event, TurnBegan)}
        still_spared = tuple(id for id in self.fight.only_if_attacked if id not in begun)
        self.set(turn_mark=self.seq, passing=(), passing_cover=(), only_if_attacked=still_spared)

    def apply_undoable(self, *commands: Command) -> None:
        """Applies commands that a person began, and makes this step one that /gm undo goes back before.

        Answers to a window, and what follows by itself, use `apply`, and are undone along with what led to them.
        """
        self.is_undo_point = True
        self.apply(*commands)

    def begin_moment(self) -> None:
        """Starts a new moment, which makes the buttons of the last one stale."""
        self.set(moment=self.seq)
        self.restart_clock()
        self.new_message = self.new_message or self.fight.by_post

    def call_again(self) -> None:
        """Has the turn or the window posted anew, with its whole time, for whoever has to act now."""
        self.set(turn_mark=self.seq)
        self.begin_moment()
        self.new_message = True

    def restart_clock(self) -> None:
        """Starts the wait for the window, or for the turn, afresh."""
        self.set(since=self.now, clock_mark=self.seq, reminded=0, window=Window() if self.encounter.exchange else None)

    def mark_present(self, user: int) -> None:
        """Notes that the user has done something: they are not away, and a pause for idleness ends."""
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
        """Logs that the step's user is back, if they were away before this step and are not now."""
        if self.by in self.before.away and self.by not in self.fight.away:
            # An undo's own entry stays first.
            self.entries.insert(1 if self.rewound else 0, Note("back", user=self.by))

    def end(self) -> None:
        """Ends the fight, and closes any window or standing order."""
        self.set(ended=True, window=None, order=None)

    def top_up(self, user: int) -> None:
        """Gives a user who is choosing or typing more time in the open window, once."""
        window = self.fight.window
        if window and user not in window.top_ups:
            self.set(window=window.but(top_ups={**window.top_ups, user: self.now + TOP_UP}))

    def end_top_up(self, user: int) -> None:
        """Stops the open window waiting for a user who was choosing, and has now declined."""
        window = self.fight.window
        if window and user in window.top_ups:
            self.set(window=window.but(top_ups={**window.top_ups, user: 0}))


def _with_rounds(events: Iterable[Event], round: int) -> Iterator[LogEntry]:
    """The events, with a note before the first turn of each round after that one."""
    for event in events:
        if isinstance(event, TurnBegan) and event.round != round:
            round = event.round
            yield Note("round", text=str(round))
        yield event
