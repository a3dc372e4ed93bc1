"""A fight taken step by step, with no Discord or database, loaded dice, and a clock that is just a number."""

from contextlib import contextmanager

from bot.fight.automatic.advance import finish_step
from bot.fight.draft import Draft
from bot.fight.entries import Note
from bot.fight.history import carried_damage, undo
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Fight, StandingOrder
from rules import Action
from rules import commands as c
from rules.model.grid import Grid, parse_square
from tests.rules.game import sheet

GM = 100
START = 1000


class Sitting:
    """Each of the party is the character of a player of its own, and the foes are the GM's.

    Fighters are numbered from 1 as they join. Every die that is not given is a 3, so equals go in that order and miss.
    """

    def __init__(self, party=("Ash",), foes=("Bo",), *, start=True, rows=None, squares=None, **settings):
        self.fight, self.now, self.ids = Fight("Brawl", GM, **settings), START, {}
        self.log, self.snapshots, self.benched, self.online_since = [], {}, frozenset(), 0
        for side, sheets in ((PARTY, party), (FOES, foes)):
            for one in sheets:
                self.join(one, side)
        if rows:
            places = (c.Place(self.ids[name], parse_square(square)) for name, square in (squares or {}).items())
            self.rule(c.SetMap(Grid(tuple(rows))), *places)
        if start:
            self.rule(c.Start())

    @contextmanager
    def step(self, by=None, dice=()):
        """One step, begun by a user or else by the clock. It is finished and kept unless the block raises."""
        left, seq = list(dice), self.seq + 1
        roll = lambda: left.pop(0) if left else 3  # noqa: E731
        draft = Draft(self.fight, seq, self.now, roll, benched=self.benched, online_since=self.online_since)
        if by:
            draft.mark_present(by)
        yield draft
        self.grouped = finish_step(draft)
        assert not left, "some dice were not rolled"
        if draft.is_undo_point or draft.rewound:
            self.snapshots[seq] = undo.snapshot_of(draft.before)
        self.fight, self.entries = draft.fight, tuple(draft.entries)
        self.log.append((seq, self.entries))

    def __getitem__(self, name):
        return self.e[self.ids[name]]

    def seat(self, name):
        return self.fight.seats[self.ids[name]]

    def user(self, name):
        return self.fight.user_of(self.ids[name])

    def set(self, **changes):
        self.fight = self.fight.but(**changes)

    def set_seat(self, *names, **changes):
        self.set(seats={**self.fight.seats, **{self.ids[name]: self.seat(name).but(**changes) for name in names}})

    def join(self, one, side=FOES, damage=0):
        one = sheet(one) if isinstance(one, str) else one
        id = self.ids[one.name] = len(self.fight.seats) + 1
        player = {"user": GM + id, "owner": GM + id, "character": 200 + id, "joined_with": damage}
        with self.step(GM) as draft:
            draft.set(seats={**draft.fight.seats, id: Seat(one.name, **player if side == PARTY else {})})
            draft.apply_undoable(c.Join(id, one, side, damage=damage))

    def come_back(self, name, damage):
        """With this damage on its sheet."""
        fighter = self.e.absent[self.ids[name]]
        with self.step(GM) as draft:
            carried_damage.note_return(draft, fighter.id, damage, fighter.damage)
            draft.apply_undoable(c.Return(fighter.id, fighter.own_sheet, fighter.side, name, damage))

    def rule(self, *commands, by=GM, dice=()):
        with self.step(by, dice) as draft:
            draft.apply_undoable(*commands)

    def to(self, name, command, *args, **options):
        self.rule(command(self.ids[name], *args, **options))

    def act(self, name, word, target=None, dice=(), **options):
        """Opens an exchange, or answers the open one."""
        with self.step(self.user(name), dice) as draft:
            apply = draft.apply if self.e.exchange else draft.apply_undoable
            apply(c.Declare(self.ids[name], Action(word, self.ids.get(target), **options)))

    def order(self, names, word, target, times=None, dice=()):
        """The first of them has the turn."""
        ids, action = tuple(self.ids[name] for name in names), Action(word, self.ids[target])
        with self.step(self.user(names[0]), dice) as draft:
            draft.set(order=StandingOrder(ids, action, self.e.turns, times))

    def done(self, *names):
        for name in names:
            self.rule(c.EndTurn(self.ids[name]), by=self.user(name))

    def wait(self, seconds=0, dice=()):
        """Time passes, and then a timer fires."""
        self.now += seconds
        with self.step(dice=dice):
            pass

    def rewind(self, what, unavailable=(), sheets=None):
        """`sheets` has the damage that is now on the sheet of each character that this brings back."""
        with self.step(GM) as draft:
            point = undo.latest_point(draft.fight, what)
            snapshot, log = self.snapshots[point.snapshot], self.log[point.since - 1 :]
            for name, damage in (sheets or {}).items():
                carried_damage.note_return(draft, self.ids[name], damage, snapshot.encounter[self.ids[name]].damage)
            return undo.rewind(draft, what, snapshot, log, [self.ids[name] for name in unavailable])

    def all_of(self, kind):
        return [entry for entry in self.entries if isinstance(entry, kind)]

    @property
    def e(self):
        return self.fight.encounter

    @property
    def seq(self):
        return len(self.log)

    @property
    def turn(self):
        return self.e.holder.name

    @property
    def notes(self):
        return [(note.what, note.fighter and self.fight.seats[note.fighter].name) for note in self.all_of(Note)]

    @property
    def waits(self):
        """For how many more seconds the window waits for each fighter."""
        waits = self.fight.window.waits if self.fight.window else {}
        return {name: waits[id] - self.now for name, id in self.ids.items() if id in waits}
