import io
from dataclasses import replace

from PIL import Image, ImageColor

from bot.fight.visible import visible
from bot.render.maps.frame import SIDE_COLOURS, Frame
from bot.render.maps.picture import draw_map
from bot.render.maps.plan import map_plan, terrain_in_words
from bot.render.maps.pointers import pointers
from bot.render.message import ALT_LIMIT
from rules import commands as c
from rules.model.grid import Grid
from tests.bot.fight.sitting import Sitting
from tests.rules.game import FIELD, HIT, MISS, sheet

HUGE = ["." * 52] * 52


def plan_of(s):
    return map_plan(visible(1, s.fight))


def test_terrain_is_told_in_rectangles():
    grid = Grid(("##..~", "##..~", "...^~", "#...."))
    assert terrain_in_words(grid) == "Wall: A1 to B2, A4. Water: E1 to E3. Cliff: D3."


def test_the_alt_text_has_room_for_the_terrain_however_crowded_the_map():
    rows = [".#" * 26, "." * 52] * 26
    alt = plan_of(Sitting(foes=[f"Wolf of the north {n}" for n in range(59)], rows=rows)).alt
    assert len(alt) <= ALT_LIMIT and "Ash has the turn" in alt and "Wall: B1, D1" in alt


def test_a_hold_and_a_weapon_under_a_token_are_drawn_and_told():
    s = Sitting([sheet("Ash", speed=9)], rows=FIELD, squares={"Ash": "A1", "Bo": "B1"})
    s.set_seat("Bo", mode="pass")
    s.act("Ash", "heave", "Bo", MISS)
    s.act("Ash", "hold", "Bo", HIT)
    plan = plan_of(s)
    assert "on A1, holding Bo" in plan.alt and "Blade lies at B1" in plan.alt
    variants = (plan, replace(plan, holds=frozenset()), replace(plan, dropped=frozenset()))
    assert len({draw_map(each).data for each in variants}) == 3


def has_red_at_the_right_edge(s):
    picture = Image.open(io.BytesIO(draw_map(plan_of(s)).data)).convert("RGB")
    edge = picture.crop((picture.width - 60, 0, picture.width, picture.height))
    return ImageColor.getrgb(SIDE_COLOURS[1]) in {colour for _, colour in edge.getcolors(10**5)}


def test_a_cropped_map_points_to_those_outside_it_while_they_are_awake():
    s = Sitting(foes=["Bo", "Cy"], rows=HUGE, squares={"Ash": "C20", "Bo": "AX20", "Cy": "D20"})
    assert has_red_at_the_right_edge(s)
    s.to("Bo", c.Damage, 99)
    assert not has_red_at_the_right_edge(s)


def test_those_in_one_direction_share_a_pointer():
    squares = {"Ash": "Z26", "Bo": "AZ26", "Cy": "AY26", "Di": "Z1", "Ed": "A26"}
    outside = plan_of(Sitting(foes=list(squares)[1:], rows=HUGE, squares=squares)).tokens[1:]
    found = pointers(Frame(range(15, 35), range(15, 35), 48, 44, 64), list(outside))
    assert {place[:2]: [token.tag for token in tokens] for place, tokens in found.items()} == {
        (1, 0): ["Bo", "Cy"],
        (0, -1): ["Di"],
        (-1, 0): ["Ed"],
    }
