import re

import pytest

from tests.support.table import HIT, labels, words


async def ash_has_fled(t):
    await t.fight(["Ash", "Pip"], start=False)
    await t.do("GM", "map create", width=7, height=4)
    await t.do("GM", "map paint", terrain="exit", area="A1")
    await t.do("GM", "map place", character="Ash", square="A2")
    await t.do("GM", "encounter goal", kind="escape")
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Ash", damage=3)
    await t.tap("Ash", "🏃 Flee")
    await t.tap("Bo", "Pass")


async def test_one_tap_flees_by_the_exit_and_the_wounds_stay_on_the_sheet(t):
    await ash_has_fled(t)
    assert "Ash moves to A1 and flees" in t.shown() and await t.of("Ash", "out", "square") == ("fled", None)
    assert "Escape: 1 of 2 out" in words(t.tracker) and "Fled: Ash" in words(t.tracker)
    await t.do("GM", "gm damage", character="Pip", damage=2)
    assert "Party won: they escaped" in await t.do("Pip", "act", action="surrender")
    await t.do("GM", "encounter end")
    assert "Ash ❤️9/12, fled" in t.shown() and "Pip ❤️10/12, surrendered" in t.shown()
    assert "9/12" in await t.do("Ash", "character show") and "10/12" in await t.do("Pip", "character show")


async def test_whatever_is_asked_of_or_aimed_at_one_who_has_fled_is_refused_for_that_reason(t):
    await ash_has_fled(t)
    for who, command, options in (
        ("Ash", "attack", {"target": "Bo"}),
        ("Ash", "move", {"to": "B2"}),
        ("Ash", "act", {"action": "surrender"}),
        ("Ash", "cover", {"ally": "Pip"}),
        ("Ash", "odds", {"target": "Bo"}),
        ("Ash", "done", {}),
        ("Ash", "formation plan", {"leader": "Pip", "action": "quick"}),
        ("Pip", "attack", {"target": "Ash"}),
        ("Pip", "grapple", {"target": "Ash", "technique": "hold"}),
        ("Pip", "move", {"to": "toward Ash"}),
        ("Pip", "cover", {"ally": "Ash"}),
        ("Pip", "odds", {"target": "Ash"}),
        ("Pip", "formation plan", {"leader": "Ash", "action": "quick"}),
    ):
        assert "Ash has fled" in await t.refusal(who, command, **options), command
    assert "Ash ❤️9/12, fled" in await t.tap("Ash", "More…") and "Ash" not in await t.tap("Pip", "More…")
    assert "Ash ❤️9/12, fled\n" in await t.do("Ash", "status") and await t.suggest("Ash", "move", "to") == []
    for command, option in (("attack", "target"), ("odds", "target"), ("cover", "ally"), ("move", "to")):
        assert "Ash" not in "".join(await t.suggest("Pip", command, option)), command


async def test_a_gm_brings_back_one_who_has_fled_and_can_undo_that(t):
    await ash_has_fled(t)
    assert "/gm set out:no" in await t.refusal("GM", "map place", character="Ash", square="B2")
    assert "/gm set out:no" in await t.refusal("Ash", "attack", target="Bo")
    await t.do("GM", "map place", character="Party", square="B1:B4")
    assert "Ash is back in the fight" in await t.do("GM", "gm set", character="Ash", out="no")
    assert await t.of("Ash", "out", "square") == (None, "A1")
    assert "Ash: has fled" in await t.do("GM", "gm undo")


async def test_fleeing_fails_if_interference_drops_the_runner(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Ash", damage=11)
    await t.do("Ash", "act", action="flee")
    assert "Ash tries to flee" in t.window.content
    t.load(HIT)
    await t.click("Bo", "Strike")
    assert await t.of("Ash", "out", "incapacitated") == (None, True)


async def test_surrender_needs_no_turn_but_waits_for_the_window_and_its_button_asks_first(t):
    await t.fight(["Ash"], ["Bo", "Cy"])
    await t.do("Ash", "attack", target="Bo")
    await t.refusal("Cy", "act", action="surrender")
    await t.do("GM", "gm resolve")
    assert "Surrender with Cy?" in await t.more("Cy", "Surrender") and await t.of("Cy", "out") is None
    await t.click("Cy", "Confirm")
    assert "Surrendered: Cy" in words(t.tracker) and not any("Cy" in label for label in labels(t.last))
    await t.tap("Ash", "More…")
    assert "Surrender with Ash?" in await t.choose("Ash", "Do something else", "Surrender")


async def test_hidden_fighters_leave_as_a_group_and_their_numbers_stay_hidden(t):
    await t.fight(wolves=3)
    await t.do("GM", "gm set", character="Wolf (all)", hidden=True)
    await t.do("GM", "gm damage", character="Wolf (all)", damage=5)
    await t.do("GM", "gm set", character="Wolf 1", out="fled")
    await t.do("GM", "act", character="Wolf (all)", action="surrender")
    assert "Fled: Wolf 1 · Surrendered: Wolf 2 and 3" in words(t.tracker)
    status = await t.do("Ash", "status")
    assert "Wolf 1 hurt, fled" in status
    await t.do("GM", "gm undo")
    await t.do("GM", "gm set", character="Wolf (all)", out="no")
    assert [fighter["out"] for fighter in (await t.export("Ash"))["fighters"]] == [None] * 5
    assert "7/12" not in t.shown() + status.text


@pytest.mark.parametrize("display", ["brief", "full", "plain"])
async def test_stepping_in_for_whoever_must_be_protected_is_one_tap_and_takes_the_blow(t, display):
    await t.fight(["Ash"], ["Bo", "Cy"])
    await t.do("GM", "campaign settings", display=display)
    await t.do("GM", "encounter goal", kind="protect", side="Foes", character="Bo")
    await t.do("Ash", "attack", target="Bo")
    assert "Step in for: Bo" in await t.refusal("Cy", "act", action="step-in", target="Ash")
    await t.click("Cy", next(label for label in labels(t.window) if "Step in" in label))
    assert re.search("Ash attacks( Bo)?, but Cy steps in", words(t.window))
    assert re.search("steps? in for Bo", words(t.window))
    t.load(HIT)
    await t.do("Bo", "pass")
    assert (await t.of("Bo", "damage"), await t.of("Cy", "damage")) == (0, 2)


async def test_a_hazard_hurts_after_the_move_and_again_as_the_turn_ends(t):
    await t.fight(start=False)
    await t.do("GM", "map create", width=6, height=3)
    await t.do("GM", "map paint", terrain="hazard", area="B1")
    for name, square in (("Ash", "A1"), ("Bo", "C1")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")
    await t.do("Ash", "attack", target="Bo", to="B1")
    assert "The hazard hurts Ash: 2 damage" in words(t.window)
    await t.restart()
    await t.do("Bo", "pass")
    assert "Ash moves to B1.\n💥 The hazard hurts Ash: 2 damage.\nAsh attacks Bo" in t.shown()
    assert "The hazard hurts Ash" in await t.do("Ash", "done") and await t.of("Ash", "damage") == 4


async def test_help_tells_one_who_has_fled_that_there_is_nothing_to_do(t):
    await ash_has_fled(t)
    assert "Ash has fled, and takes no more part" in await t.do("Ash", "help")


async def test_stepping_in_warns_of_a_hazard_and_the_next_turn_offers_the_way_off_it(t):
    await t.fight(["Ash", "Pip"], start=False)
    await t.do("GM", "map create", width=5, height=3)
    await t.do("GM", "map paint", terrain="wall", area="A1:E1, A3:E3")
    await t.do("GM", "map paint", terrain="hazard", area="B2")
    for who, square in (("Ash", "E2"), ("Bo", "D2"), ("Pip", "C2"), ("Ash", "A2")):
        await t.do("GM", "map place", character=who, square=square)
    await t.do("GM", "encounter goal", kind="protect", character="Pip")
    await t.do("GM", "encounter start")
    await t.do("Ash", "done")
    await t.do("Pip", "done")
    await t.do("Bo", "attack", target="Pip")
    await t.tap("Ash", "🛡️ Step in, onto a hazard")
    await t.do("GM", "gm resolve")
    await t.do("Bo", "done")
    assert await t.of("Ash", "square", "damage") == ("B2", 2)
    await t.tap("Ash", "⚠️ Step off the hazard")
    assert await t.of("Ash", "square", "damage") == ("A2", 2)


async def test_a_groups_wound_misses_one_who_has_fled_and_it_returns_where_the_gm_puts_it(t):
    await t.fight(wolves=2)
    await t.do("GM", "map create", width=8, height=8)
    await t.do("GM", "gm set", character="Wolf 1", out="fled")
    await t.do("GM", "gm damage", character="Wolf (all)", damage=2)
    assert [(await t.of(name, "damage", "out")) for name in ("Wolf 1", "Wolf 2")] == [(0, "fled"), (2, None)]
    await t.do("GM", "gm set", character="Wolf 1", lurking=True)
    await t.do("GM", "map place", character="Wolf 1", square="A1")
    await t.do("GM", "gm set", character="Wolf 1", lurking=False)
    assert await t.of("Wolf 1", "square", "out") == ("A1", None)
