import re

from tests.support.table import HIT, words


async def test_odds_list_every_attack_that_can_be_made(t):
    await t.fight()
    odds = await t.do("Ash", "odds", target="Bo")
    assert odds.private and "Powerful attack · Blade (2 actions)" in odds
    assert "42% to hit (15/36) · 1.67 damage · 0.00 stun · 0% to fell" in odds
    assert "Outreaching" not in odds


async def test_the_report_has_those_who_left_and_what_they_did(t):
    await t.fight(["Ash", "Pip", "Zed"], start=False, wolves=1)
    await t.do("Zed", "encounter leave")
    await t.do("GM", "gm set", character="Wolf", hidden=True)
    await t.do("GM", "encounter start")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("GM", "gm resolve")
    await t.do("Ash", "encounter leave")
    await t.do("GM", "gm remove", character="Wolf")
    await t.confirm("GM", "encounter end")
    report = next(words(message) for message in t.history() if "🏁 Encounter" in words(message))
    assert re.search(r"Ash .*left in round 1\s+1 of 1 attack hit · dealt 2", report), report
    assert "Wolf unhurt, left in round 1" in report and "Zed" not in report


async def test_the_tracker_promises_no_formation_with_someone_who_is_down(t):
    await t.fight(["Ash", "Pip", "Zed"])
    await t.do("Zed", "formation plan", leader="Pip", action="quick")
    assert "will join Pip" in await t.do("Zed", "status")
    await t.do("GM", "gm damage", character="Pip", damage=12)
    assert "will join" not in await t.do("Zed", "status")
