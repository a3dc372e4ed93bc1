"""Picks the moments of a finished fight that a review simulates, as the viewer may see them."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from bot.fight import codec, lurking
from bot.fight.entries import Log, LogEntry, Rewound
from bot.fight.history.undo import undone_steps
from bot.fight.state import PARTY, Fight, Snapshot
from bot.fight.visible import View
from bot.simulating.reviewing import Decision, Position
from rules import Encounter, Fighter, Sheet

T = TypeVar("T")
_MOST_POSITIONS, _MOST_DECISIONS = 80, 40
_MOST_FIGHTERS_IN_ALL = 900
"""Positions times fighters. A larger battle gets fewer positions, or there would be no time to simulate each."""


class Moment(NamedTuple):
    """A point on the chart: the position just before step `seq`, when `exchanges` exchanges had been rolled."""

    seq: int
    exchanges: int
    position: Position


class Played(NamedTuple):
    """A finished fight from one side's point of view. `steps` is its log, masked and without what was undone."""

    view: View
    side: str
    own: list[Fighter]
    moments: list[Moment]
    decisions: list[Decision]
    steps: Log
    hidden: list[int]
    """The fighters who took part, and whose numbers the viewer may not know."""
    is_too_old: bool

    def between(self, first: Moment, last: Moment) -> list[LogEntry]:
        """Returns what happened from one moment to the other."""
        return [entry for seq, entries in self.steps if first.seq <= seq < last.seq for entry in entries]


def as_played(
    fight: Fight, viewer: int, as_seen: Callable[[Fight], View], log: Log, snapshots: Mapping[int, bytes]
) -> Played:
    """Returns the fight's moments and the viewer's decisions. `as_seen` removes what the viewer may not know."""
    view, log = as_seen(fight), list(log)
    gone = undone_steps(log) | {seq for seq, entries in log if any(isinstance(x, Rewound) for x in entries)}
    # Even one more point on the chart would tell a player that the GM had done something in secret.
    gone.update(fight.secret_steps)
    steps = [(seq, tuple(view.mask(entries))) for seq, entries in log if seq not in gone]
    everyone = [*view.encounter, *view.encounter.departed]
    own = [fighter for fighter in everyone if fight.seats[fighter.id].user == viewer]
    known = [fighter for fighter in (*own, *everyone) if fighter.id not in view.secret]

    def position(state: Snapshot) -> Position:
        seen = as_seen(fight.but(encounter=state.encounter, lurkers=state.lurkers, open_exchange=()))
        guess = known[0].own_sheet if known else Sheet("")
        return Position(_with_guesses(seen, guess), tuple(lurking.waves(seen.fight)) if seen.fight.lurkers else ())

    loaded = ((seq, codec.load_snapshot(snapshots[seq])) for seq, _ in steps if seq in snapshots)
    states = [(seq, x) for seq, x in loaded if x.encounter.phase != "setup" and not x.encounter.decided]
    hidden = sorted(view.secret & {id for _, state in states for id in state.encounter.fighters})
    most = min(_MOST_POSITIONS, _MOST_FIGHTERS_IN_ALL // max(1, len(everyone)))
    chosen = _evenly(_between_exchanges(states, may_be_open=not hidden), most)
    moments = [Moment(seq, _rolled(state.encounter), position(state)) for seq, state in chosen]
    last = fight.encounter
    if moments and (last.decided or (_rolled(last) > moments[-1].exchanges and not (hidden and last.exchange))):
        moments.append(Moment(log[-1][0] + 1, _rolled(last), position(Snapshot(last, lurkers=fight.lurkers))))
    # Advice that rests on guessed numbers could be wrong.
    ids = set[int]() if hidden else {fighter.id for fighter in own}
    made = [(state, state.choice) for _, state in states if state.choice and state.choice.fighter in ids]
    decisions = [
        Decision(position(state), choice.fighter, choice.action)
        for state, choice in _evenly(made, _MOST_DECISIONS)
        # The simulator cannot know what a GM would make of an improvised action.
        if not (choice.action and choice.action.word == "improvise")
    ]
    return Played(
        view, _side(own, everyone), own, moments, decisions, steps, hidden, not snapshots and last.exchanges > 0
    )


def _side(own: Sequence[Fighter], everyone: Sequence[Fighter]) -> str:
    """Returns the viewer's side. An onlooker gets the party's, or in a duel the challenger's."""
    first = min(own or everyone, key=lambda fighter: (fighter.side != PARTY, fighter.id), default=None)
    return first.side if first else PARTY


def _rolled(e: Encounter) -> int:
    return e.exchanges - bool(e.exchange)


def _between_exchanges(states: Sequence[tuple[int, Snapshot]], *, may_be_open: bool) -> list[tuple[int, Snapshot]]:
    """Returns the states with no open exchange. An exchange that has none before it gets its first open one."""
    found: list[tuple[int, Snapshot]] = []
    for seq, state in states:
        is_new = not found or _rolled(state.encounter) > _rolled(found[-1][1].encounter)
        if not state.encounter.exchange or (may_be_open and is_new):
            found.append((seq, state))
    return found


def _evenly(items: list[T], most: int) -> list[T]:
    """Returns at most `most` items, evenly spread from the first to the last."""
    return items if len(items) <= most else [items[n * (len(items) - 1) // (most - 1)] for n in range(most)]


def _with_guesses(view: View, guess: Sheet) -> Encounter:
    """Returns the encounter with `guess` for the sheet of each hidden fighter, as unhurt, hurt or down as it looks."""

    def guessed(fighter: Fighter) -> Fighter:
        damage = (0, guess.health // 3, guess.health)[fighter.damage]
        fighter = fighter.but(sheet=guess, damage=damage, drawn=None)
        return fighter.but(unused=guess.speed - fighter.penalty)

    e = view.encounter
    return e.but(
        fighters={id: guessed(fighter) if id in view.secret else fighter for id, fighter in e.fighters.items()}
    )
