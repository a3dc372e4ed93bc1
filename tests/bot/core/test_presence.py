import pytest

from tests.support.situations import attacked
from tests.support.table import sheet, words


async def test_two_silences_make_one_away_until_one_does_anything(t):
    await t.fight([sheet("Ash", speed=9)])
    for _ in range(2):
        await t.do("Ash", "attack", target="Bo")
        await t.wait(61)
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "turn" and "away" in words(t.tracker)
    await t.do("Bo", "status")
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"


async def test_windows_that_the_gm_cut_short_or_that_one_only_watched_do_not_count(t):
    await t.fight([sheet("Ash", speed=9)], ["Bo", "Cy"])
    for _ in range(2):
        await t.do("Ash", "attack", target="Bo")
        await t.wait(30)
        await t.do("GM", "gm resolve")
    assert "away" not in words(t.tracker)


@pytest.mark.parametrize("what", ["More…", "roll", "help", "status", "character show", "gm undo", "cover"])
async def test_any_command_or_press_brings_a_player_back_and_says_so(t, what):
    await t.fight(["Ash"], ["Bo", "Cy"])
    await t.do("Bo", "away")
    options = {"ally": "Cy"} if what == "cover" else {}
    answer = await (t.click("Bo", what) if what == "More…" else t.do("Bo", what, **options))
    # A press is first answered by taking the buttons off the old public message.
    is_private = answer.messages[-1].flags.ephemeral if what == "More…" else answer.private
    assert is_private == (what not in ("roll", "cover")) and t.shown().count("is back, and is waited for") == 1
    await t.do("Cy", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"


async def test_a_window_that_is_taken_back_does_not_count_as_missed(t):
    await attacked(t)
    await t.do("GM", "gm damage", character="Ash", damage=1)
    await t.wait(61)
    await t.do("GM", "gm undo")
    await t.wait(61)
    assert await t.phase() == "turn" and "let two windows run out" not in t.shown()
