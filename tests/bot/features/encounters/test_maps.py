import io

import pytest
from PIL import Image

from bot import content
from tests.support.table import sheet, words


async def mapped(t, foes=("Bo",), **squares):
    await t.fight(foes=foes, start=False)
    await t.do("GM", "map create", width=12, height=8)
    for name, square in squares.items():
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")


def uploads(t):
    return [(file.id, file.description) for file in t.tracker.attachments]


async def test_one_command_gives_a_usable_map_in_any_arena(t):
    await t.fight(["Ash"], ["鬼"], wolves=3)
    for arena in content.ARENAS:
        await t.do("GM", "map create", arena=arena)
        squares = {fighter["square"] for fighter in (await t.export())["fighters"]}
        assert len(squares) == 5 and None not in squares
    assert "鬼 `Gu`" in words(t.tracker) and "`W2` Wolf 2" in await t.do("Ash", "map show")


async def test_the_picture_has_alt_text_and_is_sent_again_only_when_it_changed(t):
    await mapped(t, ("Bo", "Cy"), Ash="A1", Bo="C1", Cy="L8")
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "pass")
    first = uploads(t)
    assert "Last blow: Ash missed Bo. Ash (Party) on A1" in first[0][1] and "●●○" in words(t.tracker)
    await t.do("Bo", "formation plan", leader="Cy", action="quick")
    assert uploads(t) == first and "will join Cy" in words(t.tracker)
    await t.do("Ash", "move", to="away from bo")
    assert "Ash (Party) on A3" in uploads(t)[0][1]
    await t.do("GM", "gm resolve")
    await t.do("GM", "map off")
    assert not uploads(t) and await t.of("Ash", "square") is None


async def test_a_large_map_is_cut_down_on_the_tracker_and_whole_on_request(t):
    await t.fight()
    await t.do("GM", "map create", width=52, height=52)
    sizes = [
        Image.open(io.BytesIO(data)).width
        for data in (await t.tracker.attachments[0].read(), await (await t.do("Bo", "map show")).file())
    ]
    assert sizes[0] < 1100 < sizes[1]


async def wolves_labelled_like_squares(t, width=26):
    """Ash is on S5. Wolf 1, labelled W1, is to the west, and the square W1 is to the north-east."""
    await t.fight(foes=(), wolves=2, start=False)
    await t.do("GM", "map create", width=width, height=8)
    for name, square in (("Ash", "S5"), ("W1", "K5"), ("w2", "A8")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")
    assert (await t.of("Wolf 1", "square"), await t.of("Wolf 2", "square")) == ("K5", "A8")


@pytest.mark.parametrize(
    ("to", "column"),
    [("toward W1", "Q"), ("toward w1", "Q"), ("toward square W1", "T"), ("toward W5", "U"), ("away from W1", "U")],
)
async def test_a_direction_means_the_fighter_if_a_square_has_the_same_name(t, to, column):
    await wolves_labelled_like_squares(t)
    await t.do("Ash", "move", to=to)
    assert (await t.of("Ash", "square"))[0] == column


async def test_a_destination_means_the_square_and_a_target_the_fighter(t):
    await wolves_labelled_like_squares(t)
    assert "Wolf 1 is out of reach" in await t.refusal("Ash", "attack", target="W1")
    for to in ("W1", "to W1"):
        await t.do("GM", "map place", character="Ash", square="V1")
        await t.do("Ash", "move", to=to)
        assert await t.of("Ash", "square") == "W1"
        await t.do("GM", "gm undo")


async def test_a_destination_that_is_no_square_of_this_map_may_be_a_label(t):
    await wolves_labelled_like_squares(t, width=20)
    await t.do("Ash", "move", to="W1")
    assert await t.of("Ash", "square") == "Q5"


async def test_nobody_counts_squares(t):
    await mapped(t, ("Bo", "Cy"), Ash="A1", Bo="E1", Cy="L8")
    offered = await t.suggest("Ash", "move", "to")
    assert offered[:2] == ["toward Bo", "away from Bo"] and "C1 · 2.0 m, open" in offered
    assert not any(label.startswith("D1") for label in offered)
    menu = await t.click("Ash", "More…")
    assert "from C1" in menu and "Cy" not in menu
    await t.choose("Ash", "Attack Bo", "Quick")
    await t.click("Bo", "Pass")
    assert (await t.phase(), await t.of("Ash", "square")) == ("turn", "C1")


async def test_with_nobody_in_reach_the_attack_menu_offers_to_close_in(t):
    await mapped(t, Ash="A1", Bo="L1")
    assert "No enemy can be attacked" in await t.click("Ash", "More…")
    await t.click("Ash", "Move…")
    await t.choose("Ash", "Only move", "Toward Bo")
    assert await t.of("Ash", "square") == "C1"


async def test_a_group_closes_in_by_itself(t):
    await t.fight(foes=(), wolves=2)
    await t.do("GM", "map create")
    for name, square in (("Ash", "A1"), ("Wolf 1", "E1"), ("Wolf 2", "G1")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("Ash", "reactions", mode="pass")
    await t.do("Ash", "done")
    await t.do("GM", "attack", target="Ash", character="Wolf (all)")
    assert "Wolf 2 moves to" in t.shown() and await t.turn() == "Ash"


async def test_bad_places_are_refused_with_what_would_work(t):
    await mapped(t, Ash="A1", Bo="L1")
    await t.do("GM", "map paint", terrain="wall", area="b1:B3")
    assert "B2 is a wall. The nearest square that works is A2" in await t.refusal("Ash", "move", to="B2")
    assert "runs from A1 to L8" in await t.refusal("Ash", "move", to="Z9")
    assert "such as C4" in await t.refusal("Ash", "move", to="over there")
    assert "not a square" in await t.refusal("GM", "map paint", terrain="water", area="the left")
    assert "2 to 52" in await t.refusal("GM", "map create", width=53, height=5)
    await t.do("GM", "gm undo")
    await t.do("Ash", "move", to="B2")
    assert await t.of("Ash", "square") == "B2"


async def test_a_thrown_weapon_is_back_on_the_sheet_after_the_fight(t):
    await t.fight([sheet("Ash", weapons=[{"name": "Axe", "kind": "thrown", "range": 10}])])
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "pass")
    assert await t.suggest("Ash", "act", "weapon", action="pick-up") == ["Axe · on the ground"]
    await t.confirm("GM", "encounter end")
    assert "Axe (main hand)" in await t.do("Ash", "character show")


async def test_a_painted_map_is_not_replaced_or_put_away_unasked(t):
    await t.fight()
    await t.do("GM", "map create")
    assert "lays out a map" in await t.do("GM", "map create", width=9)
    await t.do("GM", "map paint", terrain="water", area="A1 to B2")
    for command in ("map off", "map create"):
        assert "[Confirm]" in await t.refusal("GM", command)
    await t.click("GM", "Confirm")
    assert (await t.export())["map"] == ["." * 12] * 8


async def test_groups_are_placed_over_areas_and_several_areas_painted_in_one_undoable_step(t):
    await t.fight(wolves=3, start=False)
    await t.do("GM", "map create")
    await t.do("GM", "map place", character="Wolf (all)", square="K1, L7:L8")
    assert [await t.of(f"Wolf {n}", "square") for n in (1, 2, 3)] == ["K1", "L7", "L8"]
    assert "paints A1, B2:C2 as water" in await t.do("GM", "map paint", terrain="water", area="a1 b2-c2")
    assert (await t.export())["map"][:2] == ["~...........", ".~~........."]
    await t.do("GM", "gm undo")
    assert set("".join((await t.export())["map"])) == {"."}


async def test_placing_the_party_marks_where_latecomers_enter_too(t):
    await t.fight(start=False)
    await t.do("GM", "map create")
    assert "Party enters at L1:L2" in await t.do("GM", "map place", character="party", square="L1:L2")
    await t.do("Pip", "encounter join", character="Archer")
    assert {await t.of("Ash", "square"), await t.of("Archer", "square")} == {"L1", "L2"}
    await t.do("GM", "gm undo")
    assert "Where the party enters: L1:L2 → none" in await t.do("GM", "gm undo")
