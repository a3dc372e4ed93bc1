import pytest

from rules import Action, Encounter, apply
from rules import commands as c
from rules.flow.invariants import flaws
from rules.model.goals import Goal, Trigger, Verdict
from rules.model.grid import Grid
from rules.model.state import Dropped, Effect, Hold, Plan
from tests.rules.game import BLADE, HIT, JAVELIN, KNIFE, Game, held, refused, sheet


def midfight():
    """Ash holds Bo and is striking at him, with Pip in formation. Cy has left."""
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], start=False, rows=["....", "...#"], Ash="A1", Pip="A2", Bo="B1", Cy="D1")
    g.plan("Pip", "Ash", "aim", repeat=True)
    g.to("Cy", c.Cover, g.ids["Bo"])
    g.start()
    g.to("Cy", c.Leave)
    g.alone("Ash", "hold", "Bo", HIT)
    g.act("Ash", "quick", "Bo")
    return g.e


def with_pip(e, **changes):
    return e.but(fighters={**e.fighters, 2: e[2].but(**changes)})


def declaring(e, *changes):
    return e.but(exchange=e.exchange.but(declared=tuple(e.exchange.declared[0].but(**change) for change in changes)))


def test_what_the_engine_makes_is_sound():
    deserted = Game(["Ash"], ["Bo"])
    for name in deserted.ids:
        deserted.to(name, c.Leave)
    crowd = Game([f"Rat {n}" for n in range(60)], [], start=False)
    assert [list(flaws(e)) for e in (Encounter(), midfight(), held().e, deserted.e, crowd.e)] == [[]] * 5


def test_a_fighter_may_be_at_every_limit():
    plans, effects = (Plan(1, (Action("aim"),) * 12),), (Effect("Dazed", ends_round=2, ends_at=1),) * 10
    assert not list(
        flaws(with_pip(midfight(), plans=plans, effects=effects, damage=12, unused=0, used=0, on_ground=True))
    )


@pytest.mark.parametrize(
    ("spoil", "flaw"),
    [
        (lambda e: e.but(order=(1, 2)), "turn order"),
        (lambda e: with_pip(e, id=9), "turn order"),
        (lambda e: e.but(turn=None), "nobody holds the turn"),
        (lambda e: Encounter(turn=1), "nobody holds the turn"),
        (lambda e: e.but(phase="turn"), "phase"),
        (lambda e: e.but(exchange=None), "phase"),
        (lambda e: e.but(formation={9: ()}), "formation"),
        (lambda e: declaring(e, {}, {}), "acts twice"),
        (lambda e: declaring(e, {"actor": 9}), "missing from it"),
        (lambda e: declaring(e, {"deed": "dance"}), "unknown action is declared"),
        (lambda e: e.but(formation={2: (Action("aim"),) * 13}), "too long"),
        (lambda e: with_pip(e, plans=(Plan(1, (Action("dance"),)),)), "unknown action"),
        (lambda e: e.but(dropped=(Dropped(KNIFE, 1, (4, 0)),)), "off the map"),
        (lambda e: e.but(had_turn=(2,)), "has not begun"),
        (lambda e: e.but(absent={2: e[2]}), "have left"),
        (lambda e: e.but(absent={9: e.absent[4]}), "have left"),
        (lambda e: e.but(absent={id: e.absent[4].but(id=id) for id in range(4, 65)}), "have left"),
        (lambda e: e.but(goals=(Goal("Party", "escape"),) * 101), "too many goals"),
        (lambda e: e.but(triggers=(Trigger(round=2),) * 21), "too many goals or events"),
        (lambda e: e.but(goals=(Goal("Party", "survive"),)), "a goal is incomplete"),
        (lambda e: e.but(goals=(Goal("Party", "defeat"),)), "a goal is incomplete"),
        (lambda e: e.but(goals=(Goal("Party", "escape", rounds=100),)), "out of range"),
        (lambda e: e.but(verdict=Verdict("down", "Foes", 1, Goal("Party", "protect"))), "a goal is incomplete"),
        (lambda e: e.but(verdict=Verdict("met", "Party", 1)), "the result"),
        (lambda e: e.but(verdict=Verdict("named", "Party", 2)), "the result"),
        (lambda e: Encounter(verdict=Verdict("named", "Party", 0)), "the result"),
        (lambda e: e.but(triggers=(Trigger(round=100),)), "an event is out of range"),
        (lambda e: e.but(triggers=(Trigger(round=2, damage=-1),)), "an event is out of range"),
        (lambda e: e.but(triggers=(Trigger(area=(((0, 0), (4, 0)),)),)), "an event lies off the map"),
    ],
)
def test_a_fight_that_contradicts_itself_has_that_flaw_and_no_other(spoil, flaw):
    [found] = flaws(spoil(midfight()))
    assert flaw in found


@pytest.mark.parametrize(
    ("changes", "flaw"),
    [
        *(({"square": square}, "no square of its own") for square in (None, (0, 0), (3, 1), (4, 0))),
        ({"unused": -1, "used": 4}, "Pip: a negative count"),
        ({"unused": 4, "used": -1}, "Pip: a negative count"),
        ({"damage": -1, "stun": 1}, "Pip: a negative count"),
        ({"damage": 1, "stun": -1}, "Pip: a negative count"),
        ({"unused": 3}, "do not add up"),
        ({"damage": 12, "unused": 0, "used": 0}, "incapacitated"),
        ({"damage": 12, "unused": 0, "used": 0, "on_ground": True, "covering": 1}, "incapacitated"),
        ({"out": "surrendered"}, "out of the fight"),
        ({"out": "surrendered", "plans": (), "covering": 1}, "out of the fight"),
        ({"out": "surrendered", "plans": (), "square": None}, "no square of its own"),
        ({"out": "fled", "plans": ()}, "fled, yet on the map"),
        ({"covering": 4}, "missing fighter"),
        ({"plans": (Plan(4, ()),)}, "missing fighter"),
        ({"effects": (Effect("Dazed", ends_at=4),)}, "missing fighter"),
        ({"effects": (Effect("Dazed"),) * 11}, "effects"),
        ({"hold": Hold(1, "neutral")}, "only one side"),
        ({"hold": Hold(4, "neutral")}, "only one side"),
    ],
)
def test_a_fighter_that_cannot_be_has_that_flaw_and_no_other(changes, flaw):
    [found] = flaws(with_pip(midfight(), **changes))
    assert flaw in found


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"sheet": sheet("Pip", health=0)}, "number-out-of-range"),
        ({"brought": (BLADE, JAVELIN)}, "slot-twice"),
        ({"name": ""}, "name-empty"),
        ({"side": ""}, "name-empty"),
    ],
)
def test_an_illegal_sheet_or_name_raises_its_own_refusal(changes, code):
    with refused(code):
        list(flaws(with_pip(midfight(), **changes)))


def test_cover_of_someone_who_has_left_since_is_no_flaw_in_one_who_is_absent():
    e, _ = apply(midfight(), c.Leave(3), lambda: 3)
    assert e.absent[4].covering == 3 and not list(flaws(e))


def test_a_weapon_that_lies_on_the_map_is_no_flaw():
    assert not list(flaws(midfight().but(dropped=(Dropped(KNIFE, 1, (2, 0)),))))


def test_more_than_sixty_fighters_are_too_many():
    cy = held()["Cy"]
    crowd = {id: cy.but(id=id) for id in range(61)}
    assert list(flaws(Encounter(crowd, tuple(crowd)))) == ["too many fighters"]


def test_an_illegal_map_raises_its_own_refusal():
    with refused("map-rows"):
        list(flaws(midfight().but(grid=Grid(("....", "...x")))))
