import re

import pytest
from sqlalchemy import select

from bot.store import schema
from bot.store.connection.database import Database
from tests.bot.features.characters.helpers import PLAIN, campaign, carried
from tests.support.table import BLADE, labels, sheet, words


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
    assert "Award 10" not in t.shown() and labels(t.last) == ["Awards and loot", "Review"]
    button = t.newest_with(t["GM"], "Award 10").components[0].children[1].custom_id
    await t.click("GM", "Award 10")
    assert "Awarded 10 points each to Ash and Pip" in words(t.last)
    assert "paid already" in await t.press("GM", button)
    assert "10 awarded" in await t.do("Ash", "character show") and "awarded" not in await t.do("Cy", "character show")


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
    assert "+6 to hit; a quick hit takes 3 health" in await t.do("GM", "weapon give", name="Longsword", to="Ash")
    assert "gives Plate" in await t.do("GM", "armor give", name="Plate", to="Ash", character="Grim")


@pytest.mark.database
async def test_a_menu_that_is_opened_again_says_that_the_fight_was_paid_and_pays_nothing(t):
    await won(t)
    await t.do("GM", "encounter end")
    await t.click("GM", "Award 10")
    await t.do("GM", "campaign award", points=-10)
    await t.restart()
    again = await t.click("GM", "Awards and loot")
    assert "paid already: 10 points each" in again and "[Award" not in again
    assert "paid already" in await t.press("GM", "b:award:0:0:1:10:0")
    assert "awarded" not in await t.do("Ash", "character show")


async def test_what_was_paid_and_kept_goes_out_and_back_in_with_the_campaign(t):
    await won(t)
    await t.do("GM", "encounter end")
    await t.click("GM", "Award 10")
    await t.choose("GM", "Let a weapon", "Ash keeps Axe")
    await t.gift("Ash", "weapon", "Axe", "Pip")
    file = await (await t.do("GM", "campaign export")).file()
    t.channel = t.guild.create_text_channel("elsewhere")
    await t.do("GM", "campaign import", file=("c.json", file), name="Copy")
    await t.do("GM", "campaign history")
    await t.choose("GM", "Open a report", "")
    again = await t.click("GM", "Awards and loot")
    assert "paid already" in again and "keeps" not in again


async def ash_takes_bos_glaive(t):
    await t.upload("Cy", sheet("Cy", weapons=[]))
    await t.fight([sheet("Ash", weapons=[], reach=2)], [sheet("Bo", weapons=[BLADE | {"name": "Glaive"}])])
    await t.do("GM", "gm damage", character="Bo", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "encounter end")


@pytest.mark.parametrize(
    ("command", "options"),
    [("weapon give", {"to": "Cy"}), ("weapon edit", {"rename": "Pike"}), ("weapon remove", {})],
)
async def test_loot_that_was_kept_is_not_offered_again_whatever_becomes_of_it(t, command, options):
    await ash_takes_bos_glaive(t)
    await t.choose("GM", "Let a weapon", "Ash keeps Glaive")
    if "[Accept]" in await t.do("Ash", command, name="Glaive", **options):
        await t.click("Cy", "Accept")
    assert "keeps" not in await t.click("GM", "Awards and loot")


async def test_loot_is_taken_from_whoever_has_it_by_now_and_the_menu_names_them_first(t):
    await ash_takes_bos_glaive(t)
    await t.do("Bo", "weapon edit", name="Glaive", rename="Stick", power=5)
    await t.gift("Bo", "weapon", "Stick", "Cy")
    assert "changed hands" in await t.choose("GM", "Let a weapon", "Ash keeps Glaive")
    assert "Cy loses Stick" in await t.click("GM", "Awards and loot")
    await t.choose("GM", "Let a weapon", "Ash keeps Glaive")
    assert [await carried(t, name) for name in ("Ash", "Bo", "Cy")] == [["Glaive"], [], []]


async def test_loot_that_a_gm_gives_by_name_is_not_offered_again(t):
    await won(t)
    await t.do("GM", "encounter end")
    await t.do("GM", "weapon give", name="Axe", to="Ash", character="Orc")
    await t.gift("Ash", "weapon", "Axe", "Pip")
    assert "keeps" not in await t.click("GM", "Awards and loot")


async def test_a_weapon_that_is_in_a_fight_does_not_come_into_it_a_second_time(t):
    await t.upload("Cy", sheet("Cy", weapons=[]))
    await t.fight([sheet("Ash", weapons=[], reach=2)], ["Bo"], wolves=1)
    await t.do("GM", "gm damage", character="Bo", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "gm resolve")
    await t.do("Bo", "encounter leave")
    await t.gift("Bo", "weapon", "Blade", "Cy")
    await t.do("Cy", "encounter join")
    assert "Blade" not in await t.do("Cy", "status", character="Cy")
    assert "Cy takes Blade from Ash" in await t.do("GM", "gm sync-sheet", character="Cy")
    assert "Blade" not in await t.do("Ash", "status", character="Ash")


@pytest.mark.parametrize("when", ["in the fight", "in the next lobby"])
async def test_loot_that_a_gm_gave_at_another_time_is_not_offered_again(t, when):
    await won(t)
    if when != "in the fight":
        await t.do("GM", "encounter end")
        await t.open()
    await t.do("GM", "weapon give", name="Axe", to="Ash")
    await t.do("GM", "encounter end")
    assert "keeps" not in await t.click("GM", "Awards and loot") and await carried(t, "Ash") == ["Blade", "Axe"]


async def test_a_loser_cannot_keep_a_weapon_by_removing_it_and_importing_it_again(t):
    await ash_takes_bos_glaive(t)
    file = await (await t.do("Bo", "character export")).file()
    await t.do("Bo", "weapon remove", name="Glaive")
    await t.confirm("Bo", "character import", file=("bo.json", file))
    assert "Bo loses Glaive" in await t.click("GM", "Awards and loot")
    await t.choose("GM", "Let a weapon", "Ash keeps Glaive")
    assert [await carried(t, name) for name in ("Ash", "Bo")] == [["Glaive"], []]


async def as_1_1_0_stored_it(t):
    await t.env.bot.close()
    db = Database(t.url)
    async with db.write() as conn:
        for column in (schema.characters.c.sheet, schema.encounters.c.state):
            for id, text in await conn.execute(select(column.table.c.id, column)):
                old = re.sub(r',"id":"[^"]*"|,"awarded":\d+', "", text)
                await conn.execute(column.table.update().filter_by(id=id).values({column: old}))
    await db.close()
    await t.env.restart_bot(t.new_bot())


@pytest.mark.parametrize("upgraded", ["in the fight", "after it"])
async def test_a_weapon_from_before_ids_is_followed_to_its_new_name_and_owner(t, upgraded):
    await t.upload("Cy", sheet("Cy", weapons=[]))
    await t.fight([sheet("Ash", weapons=[], reach=2)], ["Bo"])
    if upgraded == "in the fight":
        await as_1_1_0_stored_it(t)
        await t.do("Bo", "weapon edit", name="Blade", rename="Zed")
        await t.do("GM", "gm sync-sheet", character="Bo")
    await t.do("GM", "gm damage", character="Bo", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "encounter end")
    if upgraded == "after it":
        await as_1_1_0_stored_it(t)
    await t.gift("Bo", "weapon", (await carried(t, "Bo"))[0], "Cy")
    assert ("may have been paid" in await t.click("GM", "Awards and loot")) == (upgraded == "after it")
    await t.choose("GM", "Let a weapon", "Ash keeps")
    assert [len(await carried(t, name)) for name in ("Ash", "Bo", "Cy")] == [1, 0, 0]
