"""The engine, driven by names and with loaded dice."""

from contextlib import contextmanager
from itertools import product

import pytest

from rules import Action, Encounter, Refusal, Sheet, Weapon, apply
from rules import commands as c
from rules.combat.draft import EncounterDraft
from rules.events import Changed, Lost, Rolled
from rules.flow.declaring import carry_out, declare
from rules.model.grid import Grid, parse_square, square_name

HIT, MISS = (6, 1), (1, 6)
BLADE = Weapon("Blade", 3, 4, sharpness="sharp")
KNIFE = Weapon("Knife", 3, 2, sharpness="sharp", reach=0.5, slot="second")
FIELD = ["." * 10] * 5
FOUR = ("Ash", "Pip", "Bo", "Cy")
JAVELIN = Weapon("Javelin", 3, 4, "thrown", range=20)
PISTOL = Weapon("Pistol", 3, 4, "gun", range=20, shots=2, slot="second")
OPEN = ["." * 12] * 5
BOW = Weapon("Bow", 4, 5, "bow", "sharp", range=100, hands=2)
GUN = Weapon("Gun", 4, 5, "gun", "sharp", range=50, shots=2)


def sheet(name, *weapons, **numbers):
    """Health/speed is 4, and a quick hit with the blade does 2 damage."""
    return Sheet(name, **{"health": 12, "speed": 3, "power": 4, "weapons": weapons or (BLADE,)} | numbers)


def junk(count):
    return [Weapon(f"Stick {n}", 0, 1, slot="stowed") for n in range(count)]


@contextmanager
def refused(code, way_out=None, **values):
    """The block is refused with this code and way out, and with these among its values."""
    with pytest.raises(Refusal) as caught:
        yield
    refusal = caught.value
    assert (refusal.code, refusal.way_out) == (code, way_out or code)
    assert {name: refusal.values[name] for name in values} == values


class Game:
    def __init__(self, party, foes, *, start=True, rows=None, **squares):
        self.e, self.events, self.ids = Encounter(), (), {}
        for side, sheets in (("Party", party), ("Foes", foes)):
            for one in sheets:
                self.join(sheet(one) if isinstance(one, str) else one, side)
        if rows:
            self.do(c.SetMap(Grid(tuple(rows))))
        for name, square in squares.items():
            self.do(c.Place(self.ids[name], parse_square(square)))
        if start:
            self.start()

    def join(self, one, side, **more):
        self.ids[one.name] = len(self.ids) + 1
        self.do(c.Join(self.ids[one.name], one, side, **more))

    def in_order(self):
        self.e = self.e.but(in_order=True)
        return self

    def start(self):
        """In the order they joined, whatever their reach."""
        self.e, self.events = apply(self.e, c.Start(), lambda: 3)
        if list(self.e.order) != sorted(self.e.order):
            self.e = self.e.but(order=tuple(sorted(self.e.order)), turn=min(self.e.order))

    def __getitem__(self, name):
        return self.e[self.ids[name]]

    def do(self, command, dice=()):
        """Exactly these dice must be rolled."""
        left = list(dice)
        self.e, self.events = apply(self.e, command, lambda: left.pop(0))
        assert not left, "some dice were not rolled"

    def to(self, name, command, *args, dice=(), **options):
        self.do(command(self.ids[name], *args, **options), dice)

    def action(self, word, target=None, **options):
        options |= {way: parse_square(options[way]) for way in ("square", "heading") if way in options}
        options |= {way: self.ids[options[way]] for way in ("toward", "away_from") if way in options}
        return Action(word, self.ids.get(target), **options)

    def act(self, name, word, target=None, dice=(), **options):
        self.to(name, c.Declare, self.action(word, target, **options), dice=dice)

    def alone(self, name, word, target=None, dice=(), **options):
        """A whole exchange that nobody answers."""
        left = list(dice)
        declare = c.Declare(self.ids[name], self.action(word, target, **options))
        self.e, self.events = apply(self.e, declare, lambda: left.pop(0))
        if self.e.exchange:
            self.close(left)
        else:
            assert not left, "some dice were not rolled"

    def refusal(self, name, word, target=None, **options):
        with pytest.raises(Refusal) as refused:
            self.act(name, word, target, **options)
        return refused.value.reason

    def close(self, dice=()):
        self.do(c.CloseWindow(), dice)

    def done(self, *names):
        for name in names:
            self.to(name, c.EndTurn)

    def plan(self, name, leader, word, target=None, repeat=None, **options):
        self.to(name, c.PlanAction, self.ids[leader], self.action(word, target, **options), repeat)

    def drop(self, name, dice=()):
        """The GM deals enough damage to put the fighter down."""
        self.to(name, c.Damage, self[name].sheet.health, dice=dice)

    def pools(self, name):
        return self[name].unused, self[name].used, self[name].penalty

    def wounds(self, name):
        return self[name].damage, self[name].stun

    def square(self, name):
        return square_name(self[name].square)

    def told(self, what, name, other=None, text=None, **more):
        """Whether the last command reported this change."""
        return Changed(what, self.ids[name], self.ids.get(other), text, **more) in self.events

    def all_of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def slots(self, name):
        return {weapon.name: weapon.slot for weapon in self[name].sheet.weapons}

    @property
    def turn(self):
        return self.e.holder.name

    @property
    def rollers(self):
        return [self.e[event.fighter].name for event in self.events if isinstance(event, Rolled)]

    @property
    def bonuses(self):
        """What each side of the first roll added to its die."""
        rolled = next(event for event in self.events if isinstance(event, Rolled))
        return rolled.attack.total - rolled.attack.die, rolled.defence.total - rolled.defence.die

    @property
    def lost(self):
        return {self.e[event.fighter].name: event.reason for event in self.events if isinstance(event, Lost)}


def changes(g):
    return {event.what: event for event in g.events if isinstance(event, Changed)}


def rest_of_round(g):
    round, turns = g.e.round, []
    while g.e.round == round:
        turns.append(g.turn)
        g.do(c.SkipTurn())
    return turns


def ring(ash=None, **bo):
    return Game([ash or sheet("Ash", speed=12, grappling=5)], [sheet("Bo", health=99, speed=12, **bo), "Cy"])


def held(**bo):
    g = ring(**bo)
    g.alone("Ash", "hold", "Bo", HIT)
    return g


def lane(row, *weapons, bo="L1", **numbers):
    """One row to walk along, with a wall below it."""
    return Game([sheet("Ash", *weapons, **numbers)], ["Bo"], rows=[row.ljust(12, "."), "#" * 12], Ash="A1", Bo=bo)


def armed(weapon, **numbers):
    return Game([sheet("Ash", weapon, speed=12, **numbers)], [sheet("Bo", health=99, agility=2)])


def refusal_of(e, fighter, action):
    with pytest.raises(Refusal) as refused:
        apply(e, c.Declare(fighter, action), lambda: 3)
    return refused.value


def harms_of_a_hit(prepared):
    """Maps each harm that a hit can do, over all dice, to the target afterwards. It keeps its feet if it may."""
    e, actor, target, _, _, action = prepared.attempt
    alone = prepared._replace(attempt=prepared.attempt._replace(action=action.but(others=())))
    declared = EncounterDraft(e, lambda: 1)
    declaration, found = declare(declared, alone, "act"), {}
    for dice in product(range(1, 7), repeat=2):
        draft = EncounterDraft(declared.e, iter((*dice, *HIT)).__next__)
        carry_out(draft, declaration)
        if any(isinstance(x, Rolled) and x.fighter == actor.id and x.success for x in draft.events):
            found[draft.e[target.id].total_damage - target.total_damage] = draft.e[target.id]
    return found
