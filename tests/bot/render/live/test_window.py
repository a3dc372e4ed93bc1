import re

from tests.support.situations import attacked
from tests.support.table import BLADE, HIT, MISS, labels, sheet, words


async def test_an_exchange_is_one_message_from_the_window_to_the_result(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Pip", "cover", ally="Ash")
    (message,) = (await t.do("Ash", "attack", target="Bo")).messages
    assert "Ash attacks Bo: 42% to hit, 2 damage." in words(message) and re.search("Bo may .*: 1 min", words(message))
    assert labels(message) == ["Strike → Ash ● 42% 2 dmg", "Other…", "Pass"]
    await t.click("Bo", "Strike")
    assert t.window.id == message.id and "Pip may give cover" in words(t.window)
    t.load(HIT, MISS, HIT)
    await t.click("Pip", "Strike")
    result = next(words(shown) for shown in t.history() if shown.id == message.id)
    assert "hits Bo first: 2 damage" in result and "Bo loses an action" in result and "[Strike" not in result
    assert "Bo ❤️8/12 ●●✕" in words(t.tracker)


async def test_short_windows_ping_nobody_and_by_post_every_window_and_result_does(t):
    assert not (await attacked(t)).messages[0].mentions
    await t.do("GM", "encounter settings", window="12h")
    assert [user.id for user in t.window.mentions] == [t["Bo"].id]
    await t.wait(5 * 3600)
    before = t.history()[-1].id
    await t.click("Bo", "Pass", t.public_with("Strike")[-1])
    (result,) = [message for message in t.history() if message.id > before and "misses" in words(message)]
    assert [user.id for user in result.mentions] == [t["Ash"].id]


async def test_a_window_tells_each_how_long_they_have_and_invites_nobody_to_pass(t):
    await attacked(t, foes=("Bo", "Cy", "Di"))
    assert re.search("Bo may interfere.*: 1 min", words(t.window)) and "pass" not in t.window.content.lower()
    assert "Cy and Di may interfere, but need not: 20 s" in words(t.window)
    await t.wait(10)
    await t.click("Di", "Other…")
    assert "Di may interfere, but need not: 30 s" in words(t.window)


async def test_by_post_the_gm_has_the_full_time_for_stakes_and_is_reminded_at_a_quarter_of_that(t):
    await attacked(t, window="12h")
    await t.wait(8 * 3600)
    await t.do("Bo", "improvise", description="Sand", cost="quick", target="Ash")
    await t.wait(8 * 3600)
    assert "The GM has 12 h to set the stakes" in words(t.last) and "reminder" not in words(t.last)
    await t.wait(2 * 3600)
    assert "reminder" in words(t.last) and [user.id for user in t.last.mentions] == [t["GM"].id]


async def test_while_others_may_answer_the_gm_sets_the_stakes_in_private(t):
    await attacked(t, foes=("Bo", "Cy"))
    await t.do("Bo", "improvise", description="Sand", cost="quick", target="Ash")
    assert len(labels(t.window)) == 4 and "Only a GM" in await t.tap("Cy", "Set the stakes…")
    assert (await t.tap("GM", "Set the stakes…")).private
    await t.click("GM", "Stops it")
    assert "stops the action" in words(t.window) and "Set the stakes…" not in labels(t.window)
    t.load(HIT)
    await t.tap("Cy", "Pass")
    assert "Ash's attack never lands" in words(t.last)


async def test_a_blow_with_several_targets_is_forecast_for_the_one_who_must_decide(t):
    breath = {"name": "Breath", "combat": 3, "power": 3, "sharpness": "sharp", "targets": 2}
    await t.fight([sheet("Ash", health=3), "Pip"], (), start=False)
    await t.upload("GM", sheet("Drake", reach=3, manoeuvres=[breath]), npc=True)
    await t.do("GM", "encounter add", character="Drake")
    await t.do("GM", "encounter start")
    await t.do("GM", "use", manoeuvre="Breath", target="Ash, Pip")
    await t.click("Ash", "Pass")
    assert "Drake uses Breath on Ash and Pip. Against Pip: 42% to hit, 3 damage." in words(t.window)


async def test_a_blow_that_stuns_is_not_said_to_do_damage(t):
    await t.fight(["Ash"], [sheet("Bo", weapons=[BLADE | {"sharpness": "blunt"}])])
    await t.do("Ash", "grapple", target="Bo", technique="choke")
    assert "42% to hit, 4 stun" in words(t.window) and labels(t.window)[0].endswith("2 harm")


async def test_strike_acts_for_the_one_fighter_whose_chance_it_shows(t):
    await t.fight(wolves=2)
    await t.do("Bo", "reactions", mode="pass")
    await t.do("GM", "reactions", mode="ask", character="Wolf 1")
    await t.do("Ash", "attack", target="Bo")
    await t.tap("GM", "Strike → Ash")
    assert "Wolf 1 interferes" in words(t.last)


async def test_cover_names_the_ally_who_is_covered_even_if_only_the_formation_acts(t):
    await t.fight(["Ash", "Pip", "Quin"], start=False)
    await t.do("Quin", "cover", ally="Ash")
    await t.do("Pip", "formation plan", leader="Ash", action="quick", target="Bo")
    await t.do("GM", "encounter start")
    await t.click("Ash", "End turn")
    await t.click("Bo", "Strike")
    await t.click("Quin", "Strike")
    assert "Quin covers Ash and strikes first" in words(t.last)
