import pytest

from tests.support.situations import attacked


@pytest.mark.parametrize(("mode", "waited"), [("ask", 20), ("ask-if-attacked", 0), ("wait-for-me", 60), ("pass", 0)])
async def test_how_long_a_bystander_is_waited_for(t, mode, waited):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Cy", "reactions", mode=mode)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Pass")
    if waited:
        await t.wait(waited - 3)
        assert await t.phase() == "interference"
        await t.wait(4)
    assert await t.phase() == "turn"


async def test_someone_who_is_not_waited_for_may_still_act_while_it_is_open(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Cy", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    await t.click("Cy", "Strike")
    assert await t.of("Cy", "used_actions") == 1


async def test_only_one_defender_steps_in_for_an_ally(t):
    await t.fight(foes=("Bo", "Cy", "Di"))
    for name in ("Bo", "Cy", "Di"):
        await t.do(name, "reactions", mode="defend-allies")
    await t.do("Ash", "attack", target="Di")
    assert [await t.of(name, "used_actions") for name in ("Bo", "Cy", "Di")] == [1, 0, 1]


async def test_reactions_stay_on_the_sheet_and_answer_a_window_that_is_already_open(t):
    await attacked(t)
    await t.do("Bo", "reactions", mode="strike-back", keep=1)
    assert (await t.phase(), await t.of("Bo", "used_actions")) == ("turn", 1)
    await t.confirm("GM", "encounter end")
    assert "gives cover for you, but keeps 1 action ready" in await t.do("Bo", "character show")


async def test_joining_by_post_offers_to_strike_back(t):
    await t.fight(window="10m")
    await t.click("Bo", "Use strike-back")
    await t.do("Ash", "attack", target="Bo")
    assert (await t.phase(), await t.of("Bo", "used_actions")) == ("turn", 1)


@pytest.mark.parametrize(
    ("square", "mode", "phase"), [("Z9", "ask", "turn"), ("C4", "ask", "cover"), ("Z9", "wait-for-me", "cover")]
)
async def test_a_cover_window_waits_only_for_someone_who_can_reach_or_has_asked(t, square, mode, phase):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "map create", width=30, height=10)
    for name, at in (("Ash", "C3"), ("Bo", "D3"), ("Pip", square)):
        await t.do("GM", "map place", character=name, square=at)
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Pip", "reactions", mode=mode)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert await t.phase() == phase
