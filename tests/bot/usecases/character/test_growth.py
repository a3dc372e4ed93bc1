from tests.bot.usecases.character.helpers import PLAIN, campaign, carried
from tests.table import labels, sheet, words


async def won(t):
    """Ash fells Bo and a wolf, and takes the wolf's axe. Pip is there too."""
    await t.fight(["Ash", "Pip"], (), start=False)
    await t.upload("GM", sheet("Orc", weapons=[{"name": "Axe", "combat": 4, "power": 6}]), npc=True)
    await t.do("GM", "encounter add", character="Orc")
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Orc", damage=99)
    assert await t.suggest("Ash", "act", "weapon", action="pick-up") == ["Axe · Orc's"]
    assert "Ash takes Axe from Orc" in await t.do("Ash", "act", action="pick-up")


async def test_an_award_is_for_one_or_for_all_and_can_be_taken_back(t):
    await campaign(t, "Ash", "Pip")
    assert "Awarded 10 points each to Ash and Pip" in await t.do("GM", "campaign award", points=10)
    assert "10 left" in await t.click("Pip", "Spend points")
    await t.do("GM", "campaign award", points=-25, character="Ash")
    assert "0 left" in await t.do("Ash", "character show") and "10 left" in await t.do("Pip", "character show")
    assert "change nothing" in await t.refusal("GM", "campaign award", points=-1, character="Ash")


async def test_the_end_of_a_fight_offers_an_award_to_those_who_fought_and_gives_it_once(t):
    await t.upload("Cy", sheet("Cy"))
    await won(t)
    await t.do("Pip", "encounter leave")
    if "[Confirm]" in t.shown("Pip"):
        await t.click("Pip", "Confirm")
    await t.do("GM", "encounter end")
    assert "Award 10" not in t.shown() and labels(t.last) == ["Awards and loot"]
    button = t.newest_with(t["GM"], "Award 10").components[0].children[1].custom_id
    await t.click("GM", "Award 10")
    assert "Awarded 10 points each to Ash and Pip" in words(t.last)
    assert "have been awarded since" in await t.press("GM", button)
    assert "awarded 10" in await t.do("Ash", "character show") and "awarded" not in await t.do("Cy", "character show")


async def test_a_weapon_that_was_taken_is_kept_only_if_the_gm_says_so_and_is_free(t):
    await won(t)
    await t.do("GM", "campaign settings", budget=PLAIN)
    await t.do("GM", "encounter end")
    assert await carried(t, "Ash") == ["Blade"]
    await t.do("GM", "campaign history")
    await t.choose("GM", "Open a report", "")
    await t.click("GM", "Awards and loot")
    assert "Ash keeps Axe" not in await t.choose("GM", "Let a weapon", "Ash keeps Axe")
    assert (await carried(t, "Ash"), await carried(t, "Orc")) == (["Blade", "Axe"], ["Axe"])
    assert "0 left" in await t.do("Ash", "character show")
    assert "kept already" in await t.choose("GM", "Let a weapon", "Ash keeps Axe")


async def test_a_weapon_that_is_kept_from_a_player_character_leaves_its_sheet(t):
    await t.fight(["Ash"], ["Bo"])
    await t.do("GM", "gm damage", character="Bo", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "encounter end")
    await t.choose("GM", "Let a weapon", "Ash keeps Blade 2")
    assert (await carried(t, "Ash"), await carried(t, "Bo")) == (["Blade", "Blade 2"], [])


async def test_a_taking_that_was_undone_is_no_loot(t):
    await won(t)
    await t.do("GM", "gm undo")
    assert "keeps" not in await t.do("GM", "encounter end")


async def test_keeping_loot_does_not_offer_the_award_again(t):
    await won(t)
    await t.do("GM", "encounter end")
    await t.click("GM", "Award 10")
    assert "[Award" not in await t.choose("GM", "Let a weapon", "Ash keeps Axe")


async def test_giving_a_weapon_by_name_after_the_fight_gives_the_one_that_was_taken(t):
    await t.fight(["Ash"], (), start=False)
    await t.do("GM", "encounter add", character="Black knight", name="Grim")
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Grim", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "encounter end")
    assert "Combat 6, power 3-6" in await t.do("GM", "weapon give", name="Longsword", to="Ash")
    assert "gives Plate" in await t.do("GM", "armor give", name="Plate", to="Ash", character="Grim")
