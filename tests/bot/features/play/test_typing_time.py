from tests.support.situations import attacked


async def test_opening_the_menu_buys_twenty_seconds_once(t):
    await attacked(t)
    await t.wait(55)
    await t.click("Bo", "Other…")
    await t.wait(15)
    await t.click("Bo", "Other…")
    assert await t.phase() == "interference"
    await t.wait(6)
    assert await t.phase() == "turn"


async def test_typing_buys_time_too_and_a_command_for_a_closed_window_is_not_applied_to_the_next(t):
    await attacked(t)
    await t.wait(55)
    assert await t.suggest("Bo", "attack", "target") == ["Ash · Party, ❤️12/12"]
    await t.wait(10)
    assert await t.phase() == "interference"
    await t.do("GM", "gm resolve")
    await t.do("Ash", "attack", target="Bo")
    assert "has closed" in await t.refusal("Bo", "attack", target="Ash")
    await t.do("Bo", "attack", target="Ash · Party, ❤️12/12")
    assert await t.of("Bo", "used_actions") == 1
