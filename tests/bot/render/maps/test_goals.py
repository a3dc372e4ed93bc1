"""Exits, hazards, those who have fled or surrendered, the marks of goals, and the areas of events."""

import io
from dataclasses import replace

import pytest
from PIL import Image, ImageChops

from bot.fight.last_blow import Blow
from bot.fight.state import FOES, PARTY
from bot.fight.visible import visible
from bot.files.pictures import Picture
from bot.render.maps import colours
from bot.render.maps.crop import frame_for
from bot.render.maps.picture import draw_map_with
from bot.render.maps.plan import map_plan
from bot.render.maps.pointers import pointers
from rules import commands as c
from rules.model.goals import Goal, Trigger
from rules.model.grid import Grid, parse_square
from tests.bot.render.maps.looking import HUGE, board, drawn, fight, key, pixels, plan_of


def huge(**terrains):
    grid = Grid(tuple(HUGE))
    for terrain, areas in terrains.items():
        for corners in (area.split(":") for area in areas.split()):
            grid = grid.painted(terrain, parse_square(corners[0]), parse_square(corners[-1]))
    return grid.rows


def square_of(plan, name, picture=None):
    frame = frame_for(plan, False)
    (x, y), half = frame.centre(parse_square(name)), frame.cell / 2
    return (picture or drawn(plan)).crop((x - half, y - half, x + half, y + half))


def pointed(plan):
    return {each.words: each.direction for each in pointers(frame_for(plan, False), plan)}


def changed(one, other):
    """How many pixels differ clearly, for someone who sees no colour."""
    return sum(ImageChops.difference(one.convert("L"), other.convert("L")).histogram()[50:])


def test_the_palette_fits_in_a_png():
    assert len(colours.PALETTE) <= 3 * 256


@pytest.mark.parametrize("has_background", [False, True])
def test_exits_and_hazards_show_without_colour_and_so_does_a_move_to_them(has_background):
    plan, pictures = plan_of(fight(huge(exit="B2", hazard="D2"), Ash="C2", Bo="H2")), {}
    if has_background:
        Image.new("RGB", (200, 200), colours.EXIT).save(file := io.BytesIO(), "JPEG")
        pictures, plan = {"field": Picture.of(file.getvalue())}, replace(plan, picture="field")
    marked, bare = (
        Image.open(io.BytesIO(draw_map_with(pictures, each).data)).convert("RGB")
        for each in (plan, replace(plan, within_a_move=frozenset()))
    )
    door, sign, floor = (square_of(plan, name, bare) for name in ("B2", "D2", "F2"))
    assert min(changed(door, sign), changed(door, floor), changed(sign, floor)) > 600
    for name in ("B2", "D2"):
        assert 150 < changed(square_of(plan, name, marked), square_of(plan, name, bare)) < 500
    assert key(plan) == {"can move", "exit", "hazard"} and plan.alt.endswith("Exit: B2. Hazard: D2.")


@pytest.mark.parametrize("square", ["B1", "AZ52"])
def test_one_who_has_fled_leaves_no_token_arrow_pointer_or_mark(square):
    s = fight(Ash="A1", Bo=square, Cy="C1")
    s.rule(c.SetGoal(Goal(FOES, "protect", s.ids["Bo"])))
    s.to("Bo", c.Adjust, out="fled")
    s.set(last_blow=Blow(s.ids["Ash"], s.ids["Bo"], True))
    plan = plan_of(s)
    assert drawn(plan) == drawn(plan_of(fight(Ash="A1", Cy="C1"))) and "Bo (Foes) has fled;" in plan.alt


@pytest.mark.parametrize("fled", [["Ash"], ["Ash", "Bo"]])
def test_the_holder_of_the_turn_or_everyone_may_have_fled(fled):
    s = fight(Ash="A1", Bo="Z26")
    s.rule(c.SetGoal(Goal(PARTY, "escape")))
    gone = {s.ids[name]: s[name].but(out="fled", square=None) for name in fled}
    s.set(encounter=s.e.but(fighters={**s.e.fighters, **gone}))
    plan = plan_of(s)
    assert len(plan.tokens) == 2 - len(fled) and "has the turn" not in plan.alt and not key(plan)
    assert all(frame_for(plan, False).shows(token.square) for token in plan.tokens)
    assert not pixels(drawn(plan), colours.TURN) and not pixels(drawn(plan, whole=True), colours.TURN)


def test_one_who_has_surrendered_has_a_flag_in_place_of_its_ring_until_it_is_down():
    s = fight(Ash="A1", Bo="E2", Cy="G1")
    s.to("Bo", c.Damage, 1)
    s.to("Bo", c.Adjust, out="surrendered")
    plan = plan_of(s)
    token = square_of(plan, "E2")
    assert not pixels(token, colours.HEALTHY) and pixels(token, colours.faded_side_colour(1)) > 500
    assert pixels(token.crop((0, 0, token.width, token.height // 2)), colours.PAPER) > 300
    assert key(plan) == {"can move", "surrendered"} and "11 of 12 health left, has surrendered" in plan.alt
    s.to("Bo", c.Damage, 99)
    assert key(plan_of(s)) == {"can move"} and pixels(square_of(plan_of(s), "E2"), colours.FALLEN) > 200


def test_the_crop_and_the_pointers_pass_over_those_who_have_surrendered():
    s = fight(Ash="A1", Bo="N1", Cy="B1", Di="AZ1")
    assert len(frame_for(plan_of(s), False).columns) == 10 and pointed(plan_of(s)) == {("Bo", "+1"): (1, 0)}
    s.to("Di", c.Adjust, out="surrendered")
    assert len(frame_for(plan_of(s), False).columns) == 14
    s.to("Bo", c.Adjust, out="surrendered")
    assert len(frame_for(plan_of(s), False).columns) == 10 and not pointed(plan_of(s))


def test_each_kind_of_goal_has_its_own_mark_and_words():
    tokens = [square_of(plan_of(fight(Ash="A1", Bo="E2")), "E2")]
    for side, kind, entry, told in (
        (FOES, "protect", "protect", "for Foes to protect"),
        (PARTY, "defeat", "target", "for Party to defeat"),
        (FOES, "escape", "must flee", "must flee"),
    ):
        s = fight(huge(exit="A9"), Ash="A1", Bo="E2")
        s.rule(c.SetGoal(Goal(side, kind, s.ids["Bo"])))
        plan = plan_of(s)
        assert key(plan) == {"can move", entry} and f"on E2, {told}." in plan.alt
        assert all(changed(square_of(plan, "E2"), other) > 100 for other in tokens)
        tokens.append(square_of(plan, "E2"))


def test_a_fighter_that_two_goals_name_has_one_mark_and_both_are_told():
    s = fight(Ash="A1", Bo="E2")
    s.rule(c.SetGoal(Goal(FOES, "defeat", 1)), c.SetGoal(Goal(PARTY, "protect", 1)))
    assert key(plan_of(s)) == {"can move", "protect"} and "for Foes to defeat, for Party to protect" in plan_of(s).alt


def test_a_far_target_has_a_pointer_of_its_own():
    s = fight(Ash="A1", Bo="AZ1", Cy="AY1", Di="B1")
    s.rule(c.SetGoal(Goal(PARTY, "defeat", s.ids["Bo"])))
    plan = plan_of(s)
    assert {each.words: each.role for each in pointers(frame_for(plan, False), plan)} == {
        ("Cy",): None,
        ("Bo",): "target",
    }
    assert "target" in key(plan)


def escaping(rows, **squares):
    s = fight(rows, **squares or {"Ash": "Z26", "Bo": "AA26"})
    s.rule(c.SetGoal(Goal(PARTY, "escape")))
    return plan_of(s)


def test_the_crop_takes_in_an_exit_that_fits_only_for_an_escape():
    rows = huge(exit="O26")
    assert "exit" not in key(plan_of(fight(rows, Ash="Z26", Bo="AA26")))
    assert "exit" in key(escaping(rows)) and not pointed(escaping(rows))


@pytest.mark.parametrize(("square", "way"), [("C26", (-1, 0)), ("AX26", (1, 0)), ("Z3", (0, -1)), ("Z50", (0, 1))])
def test_a_pointer_shows_the_way_to_the_nearest_exit(square, way):
    plan = escaping(huge(exit=f"A1 {square}"))
    assert pointed(plan) == {("exit", square): way} and f"Nearest way out: {square}." in plan.alt
    assert pixels(board(plan), colours.EXIT) > 1000


def test_an_exit_that_is_walled_off_does_not_count():
    assert pointed(escaping(huge(wall="V25:X27", exit="W26 AZ26"))) == {("exit", "AZ26"): (1, 0)}


def test_the_way_out_is_the_nearest_to_the_one_who_must_flee():
    s = fight(huge(exit="A26 AZ26"), Ash="W26", Bo="AD26")
    s.rule(c.SetGoal(Goal(FOES, "escape", s.ids["Bo"])))
    assert pointed(plan_of(s)) == {("exit", "AZ26"): (1, 0)}


def test_without_exits_the_edge_is_pointed_to_or_marked():
    assert pointed(escaping(HUGE, Ash="Z40", Bo="AA40")) == {("edge", "Z52"): (0, 1)}
    plan = escaping(HUGE, Ash="AW26", Bo="AV26")
    assert not pointed(plan) and "way out" in key(plan)
    assert pixels(square_of(plan, "AZ26"), colours.EXIT) > 50 and not pixels(square_of(plan, "AY26"), colours.EXIT)


def with_event(one, other, happened=False):
    s = fight(Ash="A1", Bo="B1")
    s.rule(c.SetTriggers((Trigger(area=((parse_square(one), parse_square(other)),), side=PARTY, happened=happened),)))
    return map_plan(visible(1, s.fight, gm=True))


def test_an_events_area_is_outlined_until_it_has_happened():
    plan = with_event("G4", "E2")
    outlined = {f"{x}{y}" for x in "DEFGH" for y in range(1, 6) if pixels(square_of(plan, f"{x}{y}"), colours.EVENT)}
    assert outlined == {"E2", "F2", "G2", "E3", "G3", "E4", "F4", "G4"}
    assert "event" in key(plan) and plan.alt.endswith("Events: E2 to G4.")
    assert with_event("G4", "E2", happened=True) == plan_of(fight(Ash="A1", Bo="B1"))


def test_an_outline_is_open_where_the_picture_cuts_it_and_not_in_the_key_when_outside():
    plan = with_event("E2", "Z20")
    assert pixels(square_of(plan, "J2"), colours.EVENT) and not pixels(square_of(plan, "J3"), colours.EVENT)
    plan = with_event("Y1", "Z20")
    assert "event" not in key(plan) and not pixels(drawn(plan), colours.EVENT)
    assert pixels(drawn(plan, whole=True), colours.EVENT)
