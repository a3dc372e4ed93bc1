import pytest

from rules import commands as c
from rules.events import Triggered
from rules.model.goals import MAX_TRIGGERS, Trigger
from rules.model.grid import Grid
from tests.rules.game import FIELD, HIT, Game, refused, rest_of_round, sheet

HORN = Triggered("A horn.")
CORNER = (((0, 0), (1, 0)),)


def prepared(start=True, rows=None, **cause):
    g = Game(["Ash"], ["Bo", "Cy"], start=start, rows=rows)
    g.do(c.AddTrigger(Trigger(say=HORN.text, **cause)))
    assert not g.events
    return g


def test_an_event_happens_once_when_its_round_begins():
    g = prepared(round=3)
    heard = []
    for _ in range(3):
        rest_of_round(g)
        heard.append(HORN in g.events)
    assert heard == [False, True, False]


def test_an_event_of_the_first_round_happens_at_the_start():
    g = prepared(start=False, round=1)
    g.start()
    assert HORN in g.events


def test_a_round_brings_no_event_once_the_fight_is_decided():
    g = prepared(round=2)
    g.do(c.NameWinner("Party"))
    rest_of_round(g)
    assert not g.e.triggers[0].happened


def test_an_event_happens_once_when_a_fighter_is_at_half_health():
    g = prepared(hurt=2)
    g.to("Bo", c.Damage, 2, 2)
    assert HORN not in g.events
    g.alone("Ash", "quick", "Bo", HIT)
    assert HORN in g.events
    g.to("Bo", c.Heal, 12, 12)
    g.drop("Bo")
    assert HORN not in g.events


def test_one_blow_can_bring_on_both_the_event_for_a_wound_and_that_for_a_fall():
    g = prepared(hurt=2)
    g.do(c.AddTrigger(Trigger(down=2, say="A scream.")))
    g.drop("Bo")
    assert g.all_of(Triggered) == [HORN, Triggered("A scream.")]


def test_an_event_happens_when_a_fighter_is_down_though_it_wakes_in_the_same_step():
    g = prepared(down=1)
    g.to("Ash", c.Damage, 0, 12)
    assert HORN in g.events and g["Ash"].awake


def test_the_fall_that_decides_the_fight_still_brings_its_event():
    g = prepared(down=1)
    g.drop("Ash")
    assert HORN in g.events and g.e.decided


@pytest.mark.parametrize("command", [c.Adjust(2, out="fled"), c.Adjust(2, out="surrendered"), c.Leave(2)])
def test_one_who_is_out_or_has_left_is_not_down(command):
    g = prepared(down=2)
    g.do(command)
    assert not g.e.triggers[0].happened


def test_an_event_that_only_reveals_says_nothing_and_keeps_its_list_for_the_caller():
    g = Game(["Ash"], ["Bo", "Cy"])
    g.do(c.AddTrigger(Trigger(down=2, reveal=(-1, -2))))
    g.drop("Bo")
    assert not g.all_of(Triggered) and g.e.triggers == (Trigger(down=2, reveal=(-1, -2), happened=True),)


def test_events_and_guards_that_named_a_fighter_before_it_joined_mean_that_fighter():
    g = prepared(hurt=-1, reveal=(-2,))
    g.do(c.AddTrigger(Trigger(down=-2, reveal=(-1, -3))))
    g.to("Bo", c.SetTemper, "guard", -1)
    g.to("Cy", c.SetTemper, "guard", -1)
    g.to("Cy", c.Leave)
    g.join(sheet("Boss"), "Foes", stands_for=-1)
    assert [(x.hurt, x.down, x.reveal) for x in g.e.triggers] == [(4, None, (-2,)), (None, -2, (-3,))]
    assert g["Bo"].ward == g.e.absent[3].ward == g.ids["Boss"]
    g.to("Boss", c.Damage, 6)
    assert HORN in g.events


def test_one_who_returns_is_no_longer_waiting_to_be_revealed():
    g = prepared(round=5, reveal=(3,))
    g.to("Cy", c.Leave)
    g.to("Cy", c.Return, sheet("Cy"), "Foes", "Cy", 0)
    assert not g.e.triggers[0].reveal


@pytest.mark.parametrize("grid", [None, Grid.blank(4, 4)])
def test_the_events_of_an_area_go_with_their_map(grid):
    g = prepared(rows=FIELD, round=2)
    g.do(c.AddTrigger(Trigger(area=CORNER, side="Party", damage=1)))
    g.do(c.SetMap(grid))
    assert [trigger.round for trigger in g.e.triggers] == [2]


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        ({}, "event-needs-one-cause"),
        ({"round": 3, "down": 1}, "event-needs-one-cause"),
        ({"round": 3, "say": ""}, "event-does-nothing"),
        ({"round": 3, "damage": 1}, "damage-needs-an-area"),
        ({"round": 1}, "no-such-round"),
        ({"round": 100}, "no-such-round"),
        ({"round": 2}, "event-twice"),
        ({"hurt": 2}, "event-is-over"),
        ({"down": 3}, "event-is-over"),
        ({"down": 9}, "no-such-fighter"),
        ({"hurt": -1, "reveal": (-1,)}, "event-reveals-its-cause"),
        ({"area": CORNER, "side": "Party"}, "area-is-wall"),
        ({"area": (((0, 1), (9, 9)),), "side": "Party"}, "off-the-map"),
        ({"area": (((0, 1), (0, 1)),)}, "name-empty"),
        ({"area": (((0, 1), (0, 1)),), "side": "Party", "damage": -1}, "number-out-of-range"),
        ({"area": (((0, 1), (0, 1)),), "side": "Party", "damage": 10**10}, "number-out-of-range"),
    ],
)
def test_an_event_that_makes_no_sense_is_refused(terms, code):
    g = prepared(rows=["##..", "...."], round=2)
    g.to("Bo", c.Damage, 6)
    g.act("Cy", "surrender")
    with refused(code):
        g.do(c.AddTrigger(Trigger(**{"say": HORN.text} | terms)))


def test_an_area_needs_a_map():
    with refused("no-map"):
        prepared(area=CORNER, side="Party")


def test_a_fight_has_only_so_many_events():
    g = prepared(round=2)
    for round in range(3, MAX_TRIGGERS + 2):
        g.do(c.AddTrigger(Trigger(round=round, say="A drum.")))
    one_more = c.AddTrigger(Trigger(down=1, say="A scream."))
    with refused("too-many-events", most=MAX_TRIGGERS):
        g.do(one_more)
    g.do(c.SetTriggers(g.e.triggers[1:]))
    g.do(one_more)
