import random
from dataclasses import replace

import pytest
from PIL import ImageChops

from bot.fight.last_blow import Blow
from bot.render.maps import colours
from bot.render.maps.crop import frame_for
from bot.render.maps.frame import WIDTH, Frame
from bot.render.maps.key import key_for
from bot.render.maps.picture import draw_map
from bot.render.maps.plan import FULL_HEALTH, Arrow, terrain_in_words
from bot.render.maps.pointers import pointers
from bot.render.message import ALT_LIMIT
from rules import commands as c
from rules.model.grid import Grid, parse_square
from tests.bot.fight.sitting import Sitting
from tests.bot.render.maps.looking import HUGE, board, drawn, fight, key, pixels, plan_of
from tests.rules.game import FIELD, HIT, MISS, sheet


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


def ring(s):
    """How many pixels of Bo's ring are lit."""
    plan = plan_of(s)
    alone = replace(plan, tokens=tuple(token for token in plan.tokens if token.tag == "Bo"))
    return pixels(board(alone), colours.HEALTHY, colours.HURT, colours.FAILING)


def test_the_ring_is_as_long_as_the_health_that_damage_and_stun_have_left():
    s = fight(Ash="A1", Bo="C1", Cy="D1")
    full = ring(s)
    s.to("Bo", c.Damage, 3)
    assert ring(s) / full == pytest.approx(0.75, abs=0.03)
    s.to("Bo", c.Damage, 0, stun=6)
    assert ring(s) / full == pytest.approx(0.25, abs=0.03) and "C1, 3 of 12 health left" in plan_of(s).alt
    assert pixels(board(plan_of(s)), colours.FALLEN) < 200
    s.to("Bo", c.Damage, 3)
    assert ring(s) == 0 and pixels(board(plan_of(s)), colours.FALLEN) > 200


@pytest.mark.parametrize(("damage", "steps"), [(1, FULL_HEALTH - 1), (99, 1)])
def test_a_scratch_leaves_a_gap_in_the_ring_and_the_last_point_a_sliver(damage, steps):
    s = Sitting(foes=[sheet("Bo", health=100)], rows=FIELD)
    s.to("Bo", c.Damage, damage)
    assert {token.tag: token.health for token in plan_of(s).tokens}["Bo"] == steps


def test_a_hidden_fighter_looks_the_same_however_badly_it_is_hurt_and_unlike_any_fraction():
    hidden, in_the_open = [], []
    for damage in range(1, 12):
        s = fight(Ash="A1", Bo="C1")
        s.to("Bo", c.Damage, damage)
        in_the_open.append(board(plan_of(s)).tobytes())
        s.set_seat("Bo", hidden=True)
        hidden.append(plan_of(s))
    assert len(set(hidden)) == 1 and board(hidden[0]).tobytes() not in in_the_open
    assert "Bo (Foes) on C1, hurt." in hidden[0].alt and key(hidden[0]) == {"hurt", "can move"}


@pytest.mark.parametrize("square", ["D4", "E4", "E5", "C6", "J5"])
def test_the_last_blow_shows_even_between_neighbours_and_a_miss_differs_from_a_hit(square):
    s = fight(Ash="D5", Bo=square)
    for hit, colour, other, word in (
        (True, colours.HIT, colours.MISS, "hit"),
        (False, colours.MISS, colours.HIT, "missed"),
    ):
        s.set(last_blow=Blow(s.ids["Bo"], s.ids["Ash"], hit))
        plan = plan_of(s)
        assert plan.last_blow == Arrow(parse_square(square), parse_square("D5"), hit)
        assert pixels(board(plan), colour) > 120 and not pixels(board(plan), other)
        assert f"Last blow: Bo {word} Ash." in plan.alt


@pytest.mark.parametrize("square", ["Z1", "Z52", "A26", "AZ52"])
def test_an_arrow_to_or_from_outside_the_picture_stops_at_the_edge_of_the_board(square):
    s = fight(Ash="Z26", Bo=square)
    for attacker, target in ((1, 2), (2, 1)):
        s.set(last_blow=Blow(attacker, target, True))
        plan = plan_of(s)
        without_key = drawn(plan).crop((0, 0, WIDTH, frame_for(plan, False).height))
        assert pixels(board(plan), colours.HIT) > max(500, 0.97 * pixels(without_key, colours.HIT))


def test_there_is_no_arrow_to_one_who_has_left():
    s = fight(Ash="A1", Bo="B1", Cy="C1")
    s.set(last_blow=Blow(s.ids["Ash"], s.ids["Bo"], True))
    s.to("Bo", c.Leave)
    assert plan_of(s).last_blow is None and "Last blow: Ash hit Bo" in plan_of(s).alt


def test_the_key_has_only_what_the_picture_shows():
    s = fight(["..#" + "." * 48 + "~", *HUGE[1:]], Ash="A1", Bo="B2")
    assert key(plan_of(s)) == {"can move", "wall"}
    s.to("Bo", c.Damage, 1)
    s.set(last_blow=Blow(1, 2, False))
    plan = plan_of(s)
    assert key(plan) == {"last miss", "health", "can move", "wall"}
    assert any("water" in line for line in key_for(plan, frame_for(plan, True)))


def shape(plan):
    picture = drawn(plan)
    return picture.height / picture.width


def test_the_picture_grows_taller_only_for_those_near_the_action():
    assert shape(plan_of(fight(Ash="Z26", Bo="Z27", Cy="Z19", Di="Z33"))) <= 0.62
    s = fight(Ash="Z26", Bo="Z28", Cy="Z23", Di="Z31")
    s.set(last_blow=Blow(s.ids["Ash"], s.ids["Bo"], True))
    plan = plan_of(s)
    assert 0.62 < shape(plan) <= 0.75 and all(frame_for(plan, False).shows(token.square) for token in plan.tokens)


def test_squares_are_as_large_as_the_fighters_allow():
    frames = [frame_for(plan_of(fight(Ash="A1", Bo=square)), False) for square in ("B1", "L1", "N1", "Z1")]
    assert [len(frame.columns) for frame in frames] == [10, 12, 14, 10]


@pytest.mark.parametrize(("width", "height"), [(2, 2), (2, 52), (52, 2), (6, 6), (12, 8), (20, 20), (52, 52)])
def test_any_fight_on_any_map_fits_the_tracker_and_shows_who_acts(width, height):
    chance, plan = random.Random(width * height), plan_of(fight(Ash="A1", Bo="B1"))
    grid = Grid(tuple("".join(chance.choices("....#~^>!", k=width)) for _ in range(height)))
    for _ in range(12):
        squares = chance.sample(list(grid.squares()), min(width * height, chance.randint(2, 30)))
        tokens = tuple(
            plan.tokens[n > 0]
            ._replace(square=square, side=n, health=chance.choice([None, 0, 9]), on_ground=n % 2 == 1)
            ._replace(surrendered=n % 5 == 4, role=chance.choice([None, "protect", "target", "must flee"]))
            for n, square in enumerate(squares)
        )
        busy = replace(
            plan, grid=grid, tokens=tokens, dropped=frozenset(squares[:1]), holds=frozenset({tuple(squares[:2])}),
            last_blow=Arrow(*squares[-2:], chance.random() < 0.5), lurkers=((squares[-1], "?1"),),
            ways_out=tuple(squares[1:2]), events=((squares[0], grid.last),),
        )  # fmt: skip
        assert shape(busy) <= 0.75 and frame_for(busy, False).shows(squares[0])


def test_a_lobby_shows_the_whole_map():
    frame = frame_for(plan_of(fight(start=False, Ash="A1", Bo="B1")), False)
    assert frame.shows((0, 0)) and frame.shows((51, 51))


def test_a_cropped_map_points_to_those_outside_it_while_they_are_awake():
    s = fight(Ash="C20", Bo="AX20", Cy="D20")
    before = drawn(plan_of(s))
    s.to("Bo", c.Damage, 99)
    left, _, right, _ = ImageChops.difference(before, drawn(plan_of(s))).getbbox()
    assert left > before.width - 100 and right > before.width - 10


def test_a_side_shares_a_pointer_in_each_direction_and_the_nearest_is_named():
    plan = plan_of(fight(Ash="Z26", Bo="AZ26", Cy="AY26", Di="Z1", Ed="A26"))
    found = pointers(Frame(range(20, 30), range(23, 28), 62), plan)
    assert {each.direction: each.words for each in found} == {(1, 0): ("Cy", "+1"), (0, -1): ("Di",), (-1, 0): ("Ed",)}
