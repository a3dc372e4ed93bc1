import pytest

from tests.support.table import HIT, labels, words

DAY = 24 * 3600


def call_to(t, who):
    return next(x for x in reversed(t.history()) if t[who].mention in x.content)


async def by_post(t, **options):
    await t.fight(["Ash", "Pip"], ["Bo"], window="12h", **options)
    for who in ("Ash", "Pip", "Bo"):
        await t.do(who, "reactions", mode="pass")


async def hit(t, who, target):
    t.load(HIT)
    await t.do(who, "attack", target=target)


@pytest.mark.parametrize("display", ["brief", "full", "plain"])
async def test_a_turns_mention_tells_what_happened_since_that_player_last_acted(t, display):
    await by_post(t)
    await t.do("GM", "campaign settings", display=display)
    await hit(t, "Ash", "Bo")
    await t.do("Ash", "done")
    await t.do("Pip", "say", text="Yield!")
    await t.restart()
    await t.do("Pip", "done")
    told = words(call_to(t, "Bo"))
    assert "Since you last acted:" in told and "> Ash attacks Bo with Blade and hits: 2 damage" in told
    assert "Pip: “Yield!”" in told and told.count("Pip ends") == 1
    await hit(t, "Bo", "Pip")
    assert "Since you last acted" not in t.shown()
    await t.do("Bo", "done")
    told = words(call_to(t, "Ash"))
    assert "Bo attacks Pip" in told and "Ash attacks Bo" not in told


async def test_a_windows_mention_does_too_and_keeps_secrets(t):
    await by_post(t, wolves=1)
    await t.do("GM", "gm set", character="Wolf", hidden=True)
    await t.do("GM", "reactions", mode="pass", character="Wolf")
    await t.do("Bo", "reactions", mode="ask")
    await hit(t, "Ash", "Wolf")
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("Ash", "attack", target="Bo")
    told = t.window.content
    assert t["Bo"].mention in told and "Ash attacks Wolf with Blade and hits (" in told and "Troll" not in told


async def test_a_long_absence_gets_its_end_with_the_mention_and_more_in_status(t):
    await by_post(t)
    await hit(t, "Ash", "Bo")
    for n in range(24):
        await t.do("GM", "say", text=f"Mark {n}")
        await t.wait(5)
    await t.do("Ash", "done")
    await t.do("Pip", "done")
    told = call_to(t, "Bo").content
    assert "/status has the earlier part" in told and "Mark 23" in told and "attacks Bo" not in told and len(told) < 900
    status = await t.do("Bo", "status")
    assert "Ash attacks Bo" in status and "Mark 23" in status and "[End turn]" in status


async def test_a_fight_that_is_played_live_has_no_recap_and_tells_no_gm(t):
    await t.fight(["Ash", "Pip"], ["Bo"])
    await t.do("GM", "gm damage", character="Bo", damage=1)
    await t.do("Ash", "done")
    await t.wait(3 * DAY)
    assert "Since you last acted" not in t.shown() and not t.public_with("Skip")


async def test_after_two_days_of_silence_the_gm_is_told_once_and_can_skip(t):
    await by_post(t)
    await t.wait(2 * DAY - 60)
    assert not t.public_with("Skip") and "It has waited 47 h for" in await t.do("GM", "fights")
    await t.restart()
    await t.wait(60)
    (told,) = t.public_with("Skip")
    assert "play has waited 2 days for Ash" in words(told) and labels(told) == ["Skip", "Autoplay"]
    assert [user.id for user in told.mentions] == [t["GM"].id] and t.last.id == t.tracker.id
    await t.wait(5 * DAY)
    assert t.shown().count("play has waited") == 1 and "It has waited 7 days" in await t.do("Ash", "fights")
    await t.click("GM", "Skip")
    assert await t.turn() == "Pip" and not t.public_with("Skip")


async def test_the_bot_plays_a_silent_fighter_until_its_player_acts(t):
    await by_post(t)
    await t.do("GM", "encounter settings", turn_limit="5 days")
    await t.wait(2 * DAY)
    await t.click("GM", "Autoplay")
    await t.wait(30)
    assert "The bot plays Ash, at hard" in t.shown() and await t.turn() == "Pip"


async def test_skip_does_nothing_once_the_player_is_back(t):
    await by_post(t)
    await t.wait(2 * DAY)
    await t.do("Ash", "done")
    assert "Too late" in await t.click("GM", "Skip") and await t.turn() == "Pip"


async def test_help_says_where_buried_buttons_are(t):
    await by_post(t)
    assert "If chat has buried the fight's buttons" in await t.do("Pip", "help")


async def test_the_gm_is_told_when_a_turn_limit_has_run_out_on_everyone(t):
    await by_post(t)
    await t.do("GM", "encounter settings", turn_limit="1h")
    await t.wait(4 * 3600)
    assert "play has stopped: nobody is acting" in call_to(t, "GM").content and t.last.id == t.tracker.id
    assert [user.id for user in call_to(t, "GM").mentions] == [t["GM"].id]


async def test_what_happened_before_a_fight_went_on_by_post_is_in_status(t):
    await t.fight(["Ash", "Pip"], ["Bo"])
    await t.do("GM", "gm damage", character="Pip", damage=3)
    await t.do("GM", "encounter settings", window="12h")
    await t.do("Ash", "done")
    assert "/status has the earlier part" in call_to(t, "Pip").content
    assert "The GM deals Pip 3 damage" in await t.do("Pip", "status")
