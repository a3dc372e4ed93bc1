import asyncio
import json

import pytest

from bot.core.request import Request
from bot.features.play import windows
from tests.support.table import HIT, MISS, Answer, labels, sheet, words

pytestmark = pytest.mark.database


async def enter(t):
    """Ash and Cy go first, and their first hit drops Bo or Di."""
    for who in ("Ash", "Cy"):
        await t.upload(who, sheet(who, reach=2))
    for who in ("Bo", "Di"):
        await t.upload(who, sheet(who, health=2))


async def begin(t, winner="Ash", loser="Bo", **options):
    await t.do(winner, "duel", opponent=t[loser], ranked=True, **options)
    await t.click(loser, "Accept")


async def win(t, winner="Ash", loser="Bo"):
    await begin(t, winner, loser)
    await t.do(winner, "attack", target=loser)
    t.load(HIT)
    await t.do(loser, "pass")


async def ladder(t):
    """The ratings' lines by name, in order."""
    answer, names = await t.do("Onlooker", "ladder"), {f"<@{one.id}>": name for name, one in t.people.items()}
    assert not answer.private and not answer.messages[0].mention_everyone
    lines = (line.split("` ")[1].split(" ", 1) for line in answer.text.split("Today's")[0].splitlines() if "<@" in line)
    return {names[who]: text for who, text in lines}


async def test_anyone_but_the_challenger_may_accept_an_open_challenge(t):
    await enter(t)
    await t.do("Ash", "duel")
    assert "challenges anyone" in words(t.last) and labels(t.last) == ["Accept", "Fight as…", "Call it off"]
    assert "your own challenge" in await t.click("Ash", "Accept")
    assert "Only whoever called" in await t.click("Bo", "Call it off")
    accept = t.last.components[0].children[0].custom_id
    await t.click("Bo", "Accept")
    assert "already begun" in await t.press("Cy", accept)
    assert [fighter.name for fighter in await t.encounter()] == ["Ash", "Bo"]


async def test_a_gm_who_accepts_an_open_challenge_has_no_power_over_it(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "duel")
    await t.click("GM", "Accept")
    assert "not in this duel" in await t.refusal("GM", "gm damage", character="Duelist", damage=9)


async def test_a_members_menu_challenges_them(t):
    await t["Ash"].context_menu(t.channel, "Challenge to a duel", t["Bo"])
    assert t.last.content.startswith(f"<@{t['Bo'].id}>, <@{t['Ash'].id}> challenges you")
    assert "yourself" in Answer(await t["Cy"].context_menu(t.channel, "Challenge to a duel", t["Cy"]))


async def price_of(t, who):
    return int((await t.do(who, "character show")).text.split("Costs ")[1].split()[0].replace(",", ""))


async def test_a_challenge_shows_what_both_fighters_cost(t):
    await enter(t)
    await t.do("Bo", "character edit", health=900)
    ours, theirs = await price_of(t, "Ash"), await price_of(t, "Bo")
    await t.do("Ash", "duel", opponent=t["Bo"])
    assert f"Ash costs {ours} points, and your fighter {theirs:,}" in words(t.last) and theirs > 1000
    await t.click("Bo", "Accept")
    assert f"<@{t['Bo'].id}> fights as Bo, at {theirs:,} points" in t.shown()


async def test_a_challenge_does_not_give_away_a_hidden_characters_points(t):
    await t.fight(["Ash"], ["Bo"])
    await t.do("GM", "gm set", character="Bo", hidden=True)
    t.channel = t.guild.create_text_channel("yard")
    await t.do("Ash", "duel", opponent=t["Bo"])
    assert "your fighter" not in words(t.last)


async def test_a_ranked_duel_counts_gifts_and_checks_both_sheets_when_it_begins(t):
    await t.do("GM", "campaign create", name="Saga")
    await enter(t)
    await t.do("GM", "campaign settings", budget=300)
    await t.do("GM", "character edit", character="Bo", health=200)
    assert "300" in await t.refusal("Bo", "duel", ranked=True)
    await t.do("Ash", "duel", opponent=t["Bo"], ranked=True)
    assert "over 300" in words(t.last) and "Fight as…" in await t.click("Bo", "Accept")
    assert "<Bo:" not in await t.click("Bo", "Fight as…")
    await t.do("GM", "character edit", character="Ash", health=200)
    assert "changed since the challenge" in await t.choose("Bo", "Choose a fighter", "Archer")
    assert await t.phase() == "setup"


async def test_a_ranked_win_is_announced_by_name_and_rated_once(t):
    await enter(t)
    await win(t)
    assert f"<@{t['Ash'].id}> wins, as Ash. Rating 1550 (+50)." in words(t.last)
    assert f"<@{t['Bo'].id}> loses, as Bo. Rating 1450 (-50)." in words(t.last)
    await t.restart()
    for command in ("pass", "done", "encounter leave"):
        await t.refusal("Bo", command)
    await t.do("Cy", "spar")
    assert await ladder(t) == {"Ash": "1550? · won 1 of 1", "Bo": "1450? · won 0 of 1"}
    assert f"<@{t['Ash'].id}> beat <@{t['Bo'].id}>" in await t.do("Cy", "campaign history")


async def test_an_unranked_duel_changes_no_rating(t):
    await enter(t)
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    assert "wins, as Ash." in words(t.last) and "Rating" not in words(t.last) and await ladder(t) == {}


async def test_two_duels_of_one_member_that_end_at_once_both_count(t):
    await enter(t)
    channels = [t.channel, t.guild.create_text_channel("yard")]
    for t.channel, loser in zip(channels, ("Bo", "Di"), strict=True):
        await begin(t, "Ash", loser)
        await t.do("Ash", "attack", target=loser)
    t.load(HIT, HIT)
    with t.env.time_context():
        requests = (
            Request(t.env.bot.app, t.env.backend.snowflake(), t.guild.id, channel.id, None, t[who].id)
            for channel, who in zip(channels, ("Bo", "Di"), strict=True)
        )
        await asyncio.gather(*(windows.pass_window(request, None) for request in requests))
    assert (await ladder(t))["Ash"].endswith("won 2 of 2")


async def test_a_yield_counts_only_once_a_blow_has_been_struck(t):
    await enter(t)
    await begin(t)
    await t.give_up("Bo")
    assert "neither a win nor a loss" in words(t.last) and await ladder(t) == {}
    assert "won" not in words(t.last)
    assert "duels:" not in await t.do("Cy", "campaign history")
    await begin(t)
    await t.do("Ash", "attack", target="Bo")
    t.load(MISS)
    await t.do("Bo", "pass")
    await t.give_up("Bo")
    assert list(await ladder(t)) == ["Ash", "Bo"]


async def test_a_surrender_before_any_blow_is_a_yield_too(t):
    await enter(t)
    await begin(t)
    await t.do("Ash", "act", action="surrender")
    assert (await t.encounter()).decided and await ladder(t) == {}


async def test_a_pairs_fourth_duel_in_a_day_is_not_rated_and_they_are_told_first(t):
    await enter(t)
    for _ in range(3):
        await win(t)
    await t.tap("Bo", "Rematch")
    assert "not rated: these two have already had 3" in t.shown()
    await t.click("Ash", "Decline")
    await win(t)
    await win(t, "Ash", "Di")
    assert (await ladder(t))["Ash"].endswith("won 4 of 4")
    await t.wait(24 * 3600)
    await win(t)
    assert (await ladder(t))["Ash"].endswith("won 5 of 5") and "?" not in (await ladder(t))["Ash"]


async def test_nobody_can_tilt_a_ranked_duel(t):
    await t.do("GM", "campaign create", name="Saga")
    await enter(t)
    await begin(t)
    assert "Leave modifier out" in await t.refusal("Ash", "attack", target="Bo", modifier=2)
    assert "will not play it for you" in await t.refusal("Ash", "autoplay", level="hard")
    assert "not yours" in await t.refusal("GM", "done", character="Ash")
    for command, options in (
        ("gm damage", {"character": "Bo", "damage": 9}),
        ("encounter leave", {"character": "Bo"}),
        ("encounter end", {"winner": "Ash"}),
    ):
        assert "counts for the ladder" in await t.refusal("GM", command, **options)
    await t.confirm("GM", "encounter end")
    assert await t.export() is None and await ladder(t) == {}
    await win(t)
    assert "counts for the ladder" in await t.refusal("GM", "gm undo")


async def test_someone_who_is_benched_may_finish_a_ranked_duel_but_not_talk_or_start_another(t):
    await t.do("GM", "campaign create", name="Saga")
    await enter(t)
    await begin(t)
    await t.do("GM", "gm bench", user=t["Bo"])
    await t.do("Ash", "attack", target="Bo")
    assert "benched" in await t.refusal("Bo", "say", text="Boo") and "benched" not in await t.click("Bo", "Other…")
    t.load(HIT)
    await t.do("Bo", "pass")
    assert list(await ladder(t)) == ["Ash", "Bo"] and "benched" in await t.click("Bo", "Rematch")


async def test_an_undone_yield_no_longer_says_that_no_blow_was_struck(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "duel")
    await t.click("Bo", "Accept")
    await t.give_up("Bo")
    await t.do("GM", "gm undo")
    await t.confirm("GM", "encounter end")
    assert "undecided" in await t.do("Ash", "campaign history")


async def test_by_post_a_loser_cannot_keep_a_rating_by_never_moving(t):
    await enter(t)
    await begin(t, window="1h")
    await t.wait(24 * 3600)
    assert await t.turn() == "Bo"


async def test_a_new_season_takes_a_gm_or_manage_server_and_starts_everyone_again(t):
    await enter(t)
    t.appoint("Admin", manage_guild=True)
    assert "Nobody has a rating" in await t.refusal("Admin", "ladder", new_season=True)
    await win(t)
    assert "Only a GM or" in await t.refusal("Ash", "ladder", new_season=True)
    await t.confirm("Admin", "ladder", new_season=True)
    assert "Season 1 is over" in t.shown() and "1550?" in t.shown() and await ladder(t) == {}
    await win(t, "Cy", "Bo")
    assert await ladder(t) == {"Cy": "1550? · won 1 of 1", "Bo": "1450? · won 0 of 1"}


async def test_an_export_keeps_the_ladder_and_its_season(t):
    await t.do("GM", "campaign create", name="Saga")
    await enter(t)
    await win(t, "Cy", "Di")
    await t.confirm("GM", "ladder", new_season=True)
    await win(t)
    await win(t, "Ash", "Di")
    before, saved = await ladder(t), await (await t.do("GM", "campaign export")).file()
    damaged = json.loads(saved)
    damaged["encounters"][0]["fight"]["friendly"]["rated"]["after"].pop("1")
    assert "damaged" in await t.do("GM", "campaign import", file=("x.json", json.dumps(damaged).encode()), name="Bad")
    await t.do("GM", "campaign import", file=("saga.json", saved), name="Copy")
    assert "Copy" in await t.do("Cy", "campaign show") and "season 2" in await t.do("Cy", "ladder")
    assert await ladder(t) == before and list(before) == ["Ash", "Di", "Bo"]


async def test_deleting_ones_data_leaves_the_ladder_and_changes_nobody_elses_rating(t):
    await t.do("GM", "campaign create", name="Saga")
    await enter(t)
    await win(t)
    await t.do("Bo", "spar", daily=True)
    await t.do("Bo", "privacy")
    await t.click("Bo", "Delete my data")
    await t.click("Bo", "Confirm")
    assert await ladder(t) == {"Ash": "1550? · won 1 of 1"} and str(t["Bo"].id) not in await t.do("Ash", "ladder")
    saved = await (await t.do("GM", "campaign export")).file()
    await t.do("GM", "campaign import", file=("saga.json", saved), name="Copy")
    assert str(t["Bo"].id).encode() not in saved and await ladder(t) == {"Ash": "1550? · won 1 of 1"}


async def test_the_ladders_buttons_start_a_ranked_duel_and_the_daily_fight(t):
    await t.do("Ash", "ladder")
    await t.click("Ash", "Open a ranked duel")
    assert "(rated 1500) challenges anyone to a ranked duel" in words(t.last)
    assert "thread of its own" in await t.click("Bo", "Daily fight")
