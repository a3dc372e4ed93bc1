from rules import Action, Weapon
from rules import commands as c
from rules.events import Rolled
from rules.flow.declaring import prepare
from tests.rules.game import BLADE, FIELD, GUN, HIT, MISS, Game, armed, held, lane, refused, sheet

TEETH = Weapon("Teeth", 3, 2, reach=0, hands=0)


def test_the_shortest_weapon_reaches_a_partner_even_across_a_corner():
    g = Game([sheet("Ash", stride=0)], [sheet("Bo", TEETH)], rows=FIELD, Ash="C3", Bo="D4")
    g.alone("Ash", "hold", "Bo", HIT)
    g.done("Ash")
    g.alone("Bo", "quick", "Ash", HIT)
    assert g["Ash"].total_damage == 1


def test_a_roll_tells_who_tried_what_on_whom_and_each_thing_that_was_added():
    g = lane("~", BLADE, bo="B1", swim_skill=1)
    g.to("Bo", c.Adjust, on_ground=True)
    g.to("Bo", c.SetEffect, "Shielded", 0, 1)
    g.alone("Ash", "strategic", "Bo", (4, 2), modifier=2)
    [rolled] = g.all_of(Rolled)
    assert (rolled.fighter, rolled.deed, rolled.target, rolled.success) == (1, "strategic", 2, True)
    assert dict(rolled.attack.modifiers) == {"Blade": 3, "strategic": 1, "in water": -3, "circumstances": 2}
    assert dict(rolled.defence.modifiers) == {"Blade": 3, "on the ground": -2, "Shielded": 1}


def test_an_aim_outlasts_a_miss():
    g = armed(GUN)
    g.alone("Ash", "aim")
    g.act("Ash", "move")
    g.act("Bo", "quick", "Ash", MISS)
    assert g["Ash"].aiming


def test_the_way_out_of_a_hold_is_to_let_go_for_the_dominant_and_to_escape_for_the_other():
    g = held()
    for name, way_out in (("Ash", "let-go"), ("Bo", "escape")):
        with refused("in-a-hold", way_out, fighter=name):
            prepare(g.e, g[name], Action("aim"))
