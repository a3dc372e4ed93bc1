import io
import re

import pytest
from PIL import Image

from bot import limits
from tests.support.released import FIXTURES
from tests.support.table import HIT, MISS, labels, sheet

AXE = {"name": "Axe", "combat": 3, "power": 8, "sharpness": "sharp"}


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr("bot.features.review.reviewing._SECONDS", 1.5)


async def blow(t, who, target, dice):
    await t.do(who, "attack", target=target)
    t.load(dice)
    await t.do(target, "pass")


async def a_duel_won(t):
    """Ash misses, and then drops Bo with two hits."""
    await t.upload("Ash", sheet("Ash", health=4))
    await t.upload("Bo", sheet("Bo", health=4))
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    for dice in (MISS, HIT, HIT):
        await blow(t, "Ash", "Bo", dice)


def chances(answer):
    return [int(x) for x in re.findall(r"(\d+)%", answer.messages[0].attachments[0].description)]


async def test_each_duellist_gets_their_own_chart_turning_points_and_luck_in_private(t):
    await a_duel_won(t)
    won, lost = await t.click("Ash", "Review"), await t.click("Bo", "Review")
    assert won.private and len(chances(won)) == 4 and (chances(won)[-1], chances(lost)[-1]) == (100, 0)
    assert "→ 100%. Ash hit Bo for 2. Bo went down." in won and "→ 0%. Ash hit Bo for 2." in lost
    assert "You hit with 2 of 3 attacks. Average dice give 1.2." in won and "favoured Ash" in lost
    assert Image.open(io.BytesIO(await won.file())).size == (640, 440)
    onlooker = await t.click("Cy", "Review")
    assert "a win for Ash" in onlooker and "choices" not in onlooker


async def test_throwing_a_turn_away_is_pointed_out(t):
    for who in ("Ash", "Bo"):
        await t.upload(who, sheet(who, health=2, speed=1, weapons=[AXE | {"combat": 12}]))
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    await t.do("Ash", "done")
    await blow(t, "Bo", "Ash", HIT)
    review = await t.click("Ash", "Review")
    assert re.search(r"on Bo's turn: you chose to pass \(\d+%\)\. Better: \w+ attack on Bo, with Axe", review.text)
    assert "You ended 1 turn when you could still attack" in review
    assert "Ash ended the turn without using all its actions" in review and len(chances(review)) == 3


async def test_it_stays_on_the_result_when_the_next_fight_takes_the_channel_and_is_in_the_history(t):
    await a_duel_won(t)
    await t.do("Cy", "spar", friends=True)
    await t.restart()
    assert "Review of Duel: Ash v Bo" in await t.click("Ash", "Review")
    await t.do("Bo", "campaign history")
    assert "[Review]" in await t.choose("Bo", "Open a report", "Duel")


async def test_a_gms_fight_has_one_when_decided_and_under_its_report_but_not_after_an_undo(t):
    await t.fight(["Ash"], [sheet("Bo", health=2)])
    await blow(t, "Ash", "Bo", HIT)
    review = next(x.custom_id for row in t.last.components for x in row.children if x.label == "Review")
    await t.do("GM", "gm undo")
    assert "not over" in await t.press("Ash", review)
    await blow(t, "Ash", "Bo", MISS)
    await blow(t, "Ash", "Bo", HIT)
    await t.do("GM", "encounter end")
    assert "Review" in labels(t.last)
    answer = await t.click("Ash", "Review")
    assert "You hit with 1 of 2 attacks" in answer and len(chances(answer)) == 3


async def test_a_player_learns_nothing_of_a_hidden_foe_or_a_lurker(t):
    await t.fight(["Ash"], (), start=False)
    await t.upload("GM", sheet("Boss", health=777, weapons=[AXE | {"name": "Doom", "combat": 30}]), npc=True)
    await t.do("GM", "encounter add", character="Boss", hidden=True)
    await t.do("GM", "encounter add", character="Giant spider", lurking=True)
    await t.do("GM", "encounter start")
    for _ in range(2):
        await t.do("Ash", "attack", target="Boss")
        t.load(HIT)
        await t.do("GM", "pass")
    await t.do("GM", "encounter end", winner="Foes")
    theirs, the_gms = await t.click("Ash", "Review"), await t.click("GM", "Review")
    assert chances(the_gms)[0] == 1 and chances(theirs)[0] > 20 and "are a guess" in theirs
    assert not re.search("777|Doom|spider|Average dice|Boss for 2", theirs.text) and "You rolled 6.0" in theirs
    assert "guess" not in the_gms and "Average dice" in the_gms


async def test_a_hidden_foe_who_never_fought_makes_no_difference_and_an_undecided_fight_has_a_chart(t):
    await t.fight(start=False)
    await t.do("GM", "encounter add", character="Ogre", hidden=True)
    await t.do("GM", "gm undo")
    await t.do("GM", "encounter start")
    await blow(t, "Ash", "Bo", HIT)
    await t.confirm("GM", "encounter end")
    review = await t.click("Ash", "Review")
    assert "guess" not in review and "Better choices" in review and len(chances(review)) == 2


async def test_a_fight_given_up_at_once_has_little_to_say(t):
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    await t.give_up("Bo")
    assert "No attack was rolled" in await t.click("Ash", "Review")


async def test_it_comes_out_of_the_members_ration(t):
    await a_duel_won(t)
    with t.env.time_context():
        t.env.bot.app.long_work.quota.spend(t["Ash"].id, limits.SECONDS_OF_LONG_WORK.capacity - 1.1)
    assert "Turning points" in await t.click("Ash", "Review")
    assert "Try again in" in await t.click("Ash", "Review") and "Turning points" in await t.click("Bo", "Review")


@pytest.mark.database
async def test_only_the_latest_fights_keep_what_a_chart_needs(t, monkeypatch):
    monkeypatch.setattr(limits, "FIGHTS_TO_REVIEW", 1)
    await a_duel_won(t)
    await t.do("Cy", "spar", friends=True)
    review = await t.click("Ash", "Review")
    assert "too old for a chart" in review and "You hit with 2 of 3" in review


async def test_a_fight_from_an_export_can_be_reviewed_and_so_can_one_of_an_earlier_release(t):
    await t.do("GM", "campaign create", name="Saga")
    await a_duel_won(t)
    for name, saved, found in (
        ("Copy", await (await t.do("GM", "campaign export")).file(), "Turning points"),
        ("Old", (FIXTURES / "1.1.0" / "campaign.json").read_bytes(), "Luck"),
    ):
        t.channel = t.guild.create_text_channel(name.lower())
        await t.do("GM", "campaign import", file=("saga.json", saved), name=name)
        await t.do("GM", "campaign history")
        await t.choose("GM", "Open a report", "Duel" if name == "Copy" else "Encounter")
        assert found in await t.click("GM", "Review")


async def test_a_deleted_players_sheet_is_not_kept_for_a_review(t):
    await t.fight([sheet("Ash", weapons=[AXE | {"name": "Heirloom"}])], ["Bo"])
    await t.do("Ash", "done")
    await t.do("Ash", "privacy")
    await t.click("Ash", "Delete my data")
    await t.click("Ash", "Confirm")
    await t.do("GM", "encounter end", winner="Foes")
    assert b"Heirloom" not in await (await t.do("GM", "campaign export")).file()
    assert "deleted their data" in await t.click("Bo", "Review")


async def test_nor_is_a_weapon_that_they_threw_in_a_fight_that_had_ended(t):
    await t.fight([sheet("Ash", weapons=[AXE | {"name": "Dart", "kind": "thrown", "range": 77}])], ["Bo"])
    await blow(t, "Ash", "Bo", MISS)
    await t.do("Ash", "done")
    await t.do("GM", "encounter end", winner="Foes")
    await t.do("Ash", "privacy")
    await t.click("Ash", "Delete my data")
    await t.click("Ash", "Confirm")
    assert b'"range":77' not in await (await t.do("GM", "campaign export")).file()


async def test_plain_mode_has_it_all_in_words(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", display="plain")
    await a_duel_won(t)
    review = await t.click("Ash", "Review")
    assert not review.messages[0].embeds and "% to 100%" in review and "🏆" not in t.shown()
