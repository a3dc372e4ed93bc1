"""Messages that Discord refuses for good with a 400, as AutoMod does."""

from tests.support.channel_checks import live_message, told
from tests.support.table import labels, words

AUTOMOD = {"status": 400, "code": 200000}


async def test_a_refused_window_is_posted_with_its_buttons_and_mentions_and_no_names(t):
    await t.fight(window="12h")
    t.env.inject_error("POST", "/channels/*/messages", **AUTOMOD, times=1)
    await t.tap("Ash", "⚔")
    assert t.last == t.window and t["Bo"].mention in t.last.content and "Ash" not in words(t.last)
    await t.click("Bo", "Pass")
    assert told(t, "Ash", "misses") and not t.public_with("Strike")


async def test_a_refused_tracker_is_posted_with_the_turns_buttons_and_no_names(t):
    await t.fight()
    # The first three are "Ash ends the turn" with the tracker, the same without it, and the notice in its place.
    t.env.inject_error("POST", "/channels/*/messages", **AUTOMOD, times=4)
    await t.click("Ash", "End turn")
    assert t.public_with("End turn") == [t.last]
    assert not any(name in words(t.last) for name in ("Ash", "Bo", "Blade"))
    await t.click("Bo", "End turn")
    assert "Ash's turn" in words(live_message(t))


async def test_a_result_that_is_refused_with_the_tracker_is_posted_without_it(t):
    await t.fight()
    await t.do("Bo", "reactions", mode="pass")
    t.env.inject_error("POST", "/channels/*/messages", **AUTOMOD, times=1)
    await t.tap("Ash", "⚔")
    assert told(t, "Ash", "misses") == [t.history()[-2]] and "End turn" in labels(live_message(t))


async def test_a_window_that_was_refused_gets_its_map_with_its_next_edit(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("GM", "map create", width=3, height=3)
    t.env.inject_error("POST", "/channels/*/messages", **AUTOMOD, times=1)
    await t.tap("Ash", "⚔")
    assert not t.window.embeds
    window = t.window
    await t.click("Cy", "Pass")
    assert live_message(t, with_map=True).id == window.id


async def test_the_clock_runs_for_a_window_of_which_discord_takes_nothing(t):
    await t.fight(window="60")
    for path in ("/channels/*/messages", "/webhooks/*"):
        t.env.inject_error("POST", path, **AUTOMOD, times=None)
    await t.tap("Ash", "⚔")
    await t.wait(70)
    t.env.backend.faults.clear()
    assert await t.phase() == "turn"
    await t.do("Ash", "roll")
    assert "End turn" in labels(live_message(t))


async def test_a_window_whose_edit_is_refused_is_posted_anew(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Ash", "attack", target="Bo")
    for path in ("/channels/*", "/webhooks/*"):
        t.env.inject_error("PATCH", path, **AUTOMOD, times=None)
    await t.do("Cy", "attack", target="Ash")
    assert "Cy interferes" in words(t.window)
    await t.wait(70)
    t.env.backend.faults.clear()
    assert not t.public_with("Strike")


async def test_whoever_has_an_answer_refused_is_told_in_private(t):
    await t.fight()
    t.env.inject_error("POST", "/interactions/*", **AUTOMOD, times=1)
    answer = await t.do("Ash", "attack", target="Bo")
    assert answer.private and "Discord refused" in answer and t.last == t.window
