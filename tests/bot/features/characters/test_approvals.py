from tests.bot.features.characters.helpers import PLAIN, campaign, stored
from tests.support.table import labels, words

FIRST_AID = 8


async def ask_for(t, who, *manoeuvres):
    await t.do(who, "character build", character="Ash")
    await t.click(who, "Manoeuvres…")
    for name in manoeuvres:
        await t.choose(who, "Add or drop", name)
    return await t.click(who, "Save")


async def known(t, name="Ash"):
    return [x["name"] for x in (await stored(t, name)).get("manoeuvres", [])]


async def test_a_manoeuvre_counts_and_is_paid_for_once_a_gm_approves(t):
    await campaign(t, "Ash", budget=PLAIN + FIRST_AID)
    saved = await ask_for(t, "Ash", "First aid")
    assert "A GM has been asked to approve First aid" in saved and await known(t) == []
    assert f"may Ash learn this, for {FIRST_AID} points?" in words(t.last) and t.last.mentions[0].id == t["GM"].id
    assert "Only a GM" in await t.click("Ash", "Approve")
    await t.restart()
    await t.click("GM", "Approve")
    assert await known(t) == ["First aid"] and "Ash learns First aid" in words(t.last) and labels(t.last) == []
    assert "over the" in await t.do("Ash", "character edit", health=13)


async def test_what_cannot_be_paid_for_is_not_asked_and_the_draft_stays(t):
    await campaign(t, "Ash")
    assert f"would be {FIRST_AID} over its budget" in await ask_for(t, "Ash", "First aid")
    await t.choose("Ash", "Add or drop", "Drop First aid")
    assert "Saved" in await t.click("Ash", "Save") and not t.public_with("Approve")


async def test_points_that_were_spent_meanwhile_do_not_make_it_free(t):
    await campaign(t, "Ash", budget=PLAIN + FIRST_AID)
    await ask_for(t, "Ash", "First aid")
    await t.do("Ash", "character edit", health=13)
    assert "7 points short" in await t.click("GM", "Approve") and await known(t) == []
    await t.do("GM", "campaign award", points=7)
    await t.click("GM", "Approve")
    assert await known(t) == ["First aid"]


async def test_a_request_can_be_declined_and_one_asked_twice_is_learnt_once(t):
    await campaign(t, "Ash", budget=0)
    for _ in range(3):
        await ask_for(t, "Ash", "Rally", "Net")
    await t.click("GM", "Decline")
    assert await known(t) == []
    await t.click("GM", "Approve")
    await t.click("GM", "Approve")
    assert await known(t) == ["Rally", "Net"]


async def test_a_gm_in_the_builder_and_a_player_who_drops_one_need_nobodys_yes(t):
    await campaign(t, "Ash", budget=0)
    await ask_for(t, "GM", "Cleave")
    assert await known(t) == ["Cleave"]
    await ask_for(t, "Ash", "Drop Cleave")
    assert await known(t) == [] and not t.public_with("Approve")


async def test_the_ready_made_healer_comes_with_first_aid(t):
    await campaign(t, budget=300)
    await t.do("Ash", "character create", name="Ash", like="Healer", health=9)
    await t.open()
    await t.do("Pip", "encounter join", character="Healer")
    assert await known(t) == await known(t, "Healer") == ["First aid"]
