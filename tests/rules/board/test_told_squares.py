"""Everyone stands where the events say."""

from collections import Counter
from contextlib import suppress
from random import Random

from rules import Action, Refusal, apply, may_act
from rules import commands as c
from rules.combat.holds import are_together
from rules.events import Changed, Declared, Did
from rules.model.grid import Grid, parse_square
from tests.rules.game import Game, refused, sheet
from tests.support import random_play

MOVES = ("dragged", "pushed", "followed", "brought-together", "placed")
SQUARES = list(Grid.blank(7, 3).squares())


def test_nobody_is_dragged_past_an_ally_in_a_corridor_without_room_behind():
    party = [sheet("Ash", power=6, stride=5), "Pip"]
    g = Game(party, ["Bo"], rows=["#" * 8, "." * 8, "#" * 8], Ash="C2", Bo="B2", Pip="E2")
    g.to("Ash", c.Adjust, clinch=g.ids["Bo"])
    with refused("no-room-to-drag", "nearest-square", partner="Bo", nearest="G2"):
        g.act("Ash", "move", square="F2")
    g.act("Ash", "move", square="G2")
    assert (g.square("Ash"), g.square("Bo")) == ("G2", "F2") and g.told("dragged", "Bo", "Ash", "F2")


def crowded_fight(chance):
    rows = ["".join(chance.choices(".#~", (7, 3, 1), k=7)) for _ in range(2)] + ["." * 7]
    party = [sheet(name, power=chance.randint(3, 6), stride=4, health=99) for name in "ABC"]
    return Game(party, [sheet(name, stride=3, flying=chance.choice((0, 4)), health=99) for name in "XYZ"], rows=rows).e


def any_command(e, chance):
    one, other, square = chance.choice(may_act(e) or list(e)).id, chance.choice(e.order), chance.choice(SQUARES)
    return chance.choice(
        (
            c.Declare(one, Action("move", square=square)),
            c.Declare(one, Action("move", heading=square)),
            c.Declare(one, Action(chance.choice(("push", "hold", "quick")), other)),
            c.Declare(one, Action("push", e[one].hold.partner if e[one].hold else other)),
            c.Adjust(one, clinch=other),
            c.Place(other, square),
            c.Paint("wall", square, square) if chance.random() < 0.1 else c.CloseWindow(),
            random_play.legal_command(e, chance) or c.SkipTurn(),
        )
    )


def test_each_move_is_told_once_and_ends_where_it_is_told_to():
    chance, seen = Random(4), Counter()
    for _ in range(40):
        e = crowded_fight(chance)
        for _ in range(80):
            with suppress(Refusal):
                command = any_command(e, chance)
                after, events = apply(e, command, random_play.dice(chance))
                squares = {fighter.id: fighter.square for fighter in e}
                for event in events:
                    if isinstance(event, Declared) and event.square:
                        squares[event.fighter] = event.square
                    elif isinstance(event, Changed) and event.what in MOVES:
                        squares[event.fighter] = parse_square(event.text)
                        seen[event.what] += 1
                    elif isinstance(event, Did) and event.deed == "flee":
                        squares[event.fighter] = None
                assert squares == {fighter.id: fighter.square for fighter in after}, command
                assert all(count == 1 for square, count in Counter(squares.values()).items() if square)
                assert all(are_together(after, f, after[f.hold.partner]) for f in after if f.hold)
                if isinstance(command, c.Declare) and after.exchange:
                    assert not any(isinstance(x, Changed) and x.what == "brought-together" for x in events), command
                e = after
    assert min(seen[what] for what in MOVES) > 3, seen
