import json

import pytest

from bot import limits
from bot.controls.base import parse
from bot.features.loot import taking
from tests.bot.features.characters.helpers import PLAIN, carried, stored
from tests.support.table import items, labels, sheet, words

GLAIVE = {"name": "Glaive", "combat": 5, "power": 7, "sharpness": "sharp"}
ORC = sheet(
    "Orc", weapons=[GLAIVE, {"name": "Tusks", "hands": 0}], armor=[{"name": "Mail", "cover": 2, "absorption": 2}]
)


async def won(t, orcs=1, foe=ORC):
    await t.fight(["Ash", "Pip"], [], start=False)
    await t.do("GM", "campaign settings", budget=PLAIN)
    await t.upload("GM", foe, npc=True)
    await t.do("GM", "encounter add", character=foe["name"], count=orcs)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Foes", damage=99)
    return await t.click("GM", "End the fight")


def stash_of(t):
    return next(x for x in reversed(t.history()) if x.embeds and x.embeds[0].title == "The party's stash")


@pytest.mark.database
async def test_four_taps_lead_from_the_last_blow_to_a_looted_weapon_in_hand(t):
    assert "The fallen left: Glaive and Mail." in await won(t)
    await t.click("GM", "Share all the loot")
    await t.restart()
    assert "takes Glaive, and stows it" in await t.click("Ash", "Take Glaive")
    assert "Ash now holds Glaive. Stowed: Blade." in await t.click("Ash", "Equip")
    assert [(x["name"], x["slot"]) for x in (await stored(t, "Ash"))["weapons"]] == [
        ("Blade", "stowed"),
        ("Glaive", "main"),
    ]
    assert "granted free" in await t.do("Ash", "character show") and "over" not in await t.do("Ash", "character list")
    assert labels(stash_of(t)) == ["Take Mail"] and "Ash took Glaive" in words(stash_of(t))


async def test_the_gm_ticks_what_is_shared_and_nothing_is_shared_twice(t):
    await won(t, orcs=2)
    assert "The fallen left: Glaive ×2." in await t.tick("GM", "Tick what", "Mail")
    assert labels(stash_of(t)) == ["Take Mail"] and "Mail ×2" in words(stash_of(t))
    await t.click("GM", "Share all the loot")
    assert "Glaive ×2" in words(stash_of(t)) and "Mail ×2" in words(stash_of(t))
    assert "Share all" not in await t.click("GM", "Awards and loot")
    assert "shared already" in await t.press("GM", "b:share-all:0:0:1")


async def test_only_the_beaten_leave_loot_and_a_hide_is_none(t):
    await t.fight(["Ash"], ["Bo"], start=False)
    for foe in ("Ogre", "Bandit", "Town guard", "Goblin"):
        await t.do("GM", "encounter add", character=foe)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Ogre, Bo", damage=99)
    await t.do("GM", "gm set", character="Bandit", out="surrendered")
    await t.do("GM", "gm set", character="Goblin", out="fled")
    menu = await t.do("GM", "encounter end", winner="Party")
    left = menu.text.partition("The fallen left: ")[2].splitlines()[0]
    assert sorted(left.rstrip(".").replace(" and ", ", ").split(", ")) == ["Hatchet", "Leather jerkin", "Tree trunk"]


@pytest.mark.database
@pytest.mark.parametrize("orcs", [1, 2])
async def test_of_two_who_reach_for_one_thing_at_once_each_gets_at_most_one(t, orcs):
    await won(t, orcs)
    await t.click("GM", "Share all the loot")
    id = parse(items(stash_of(t))[0].custom_id).item
    replies = await t.at_once(taking.take, ("Ash", id), ("Pip", id), ("Ash", id), ("Pip", id))
    assert [await carried(t, who) for who in ("Ash", "Pip")] == [["Blade", "Glaive"], ["Blade", "Glaive"][:orcs]]
    assert ("got to **Glaive** first" in replies[1].private.content) == (orcs == 1)


async def test_a_second_tap_takes_no_second_one(t):
    await won(t, orcs=3)
    await t.click("GM", "Share all the loot")
    id = parse(items(stash_of(t))[0].custom_id).item
    await t.at_once(taking.take, ("Ash", id), ("Pip", id), ("Ash", id), ("Pip", id))
    assert await carried(t, "Ash") == await carried(t, "Pip") == ["Blade", "Glaive"]


@pytest.mark.database
async def test_a_mistake_is_put_back_with_its_free_points_and_a_gm_throws_things_away(t):
    await won(t)
    await t.click("GM", "Share all the loot")
    await t.click("Ash", "Take Mail")
    await t.click("Ash", "Put it back")
    assert not (await stored(t, "Ash")).get("armor") and "Take Mail" in labels(stash_of(t))
    assert "over the" in await t.do("Ash", "armor add", name="Mail", cover=2, absorption=2)
    await t.do("GM", "campaign show")
    await t.click("GM", "Stash")
    assert "It is empty" in await t.tick("GM", "Throw away", "Mail", "Glaive")
    assert "no longer in the stash" in await t.click("Pip", "Take Mail")


async def test_what_cannot_be_carried_stays_in_the_stash(t):
    await won(t)
    await t.click("GM", "Share all the loot")
    for n in range(11):
        await t.do("GM", "weapon add", name=f"Stick {n}", character="Ash")
    assert "12" in await t.click("Ash", "Take Glaive") and "no character" in await t.click("GM", "Take Glaive")
    assert "takes Glaive" in await t.click("Pip", "Take Glaive")


async def test_loot_goes_to_the_character_that_fought_even_where_only_gms_write_sheets(t):
    await won(t)
    await t.upload("Ash", sheet("Spare"))
    await t.do("GM", "campaign settings", sheet_editing="gm")
    await t.click("GM", "Share all the loot")
    assert "Ash takes Glaive" in await t.click("Ash", "Take Glaive")
    assert "now holds Blade and Glaive" in await t.click("Ash", "In the second hand")


async def test_a_large_stash_keeps_to_one_screen_and_has_a_limit(t):
    weapons = [GLAIVE | {"name": f"Glaive {n}", "slot": "stowed"} for n in range(11)]
    await won(t, orcs=10, foe=sheet("Orc", weapons=weapons))
    assert f"at most {limits.MAX_STASH} things" in await t.click("GM", "Share all the loot")
    await t.tick("GM", "Tick what", *(f"Glaive {n} " for n in range(10)))
    assert len(labels(stash_of(t))) == 6 and "and 40 more" in words(stash_of(t))
    assert "takes Glaive 9" in await t.choose("Ash", "Take something else", "Glaive 9")


@pytest.mark.database
async def test_the_stash_and_what_is_free_go_out_and_back_in_with_the_campaign(t):
    await won(t)
    await t.click("GM", "Share all the loot")
    await t.click("Ash", "Take Glaive")
    exported = await (await t.do("GM", "campaign export")).file()
    damaged = json.loads(exported) | {"stash": [{"name": "Mail", "cover": 77, "absorption": 2}]}
    assert "damaged" in await t.do("GM", "campaign import", file=("c.json", json.dumps(damaged).encode()), name="Bad")
    await t.do("GM", "campaign import", file=("c.json", exported), name="Copy")
    assert "no longer in the stash" in await t.click("Pip", "Take Mail")
    await t.do("Pip", "character show")
    await t.click("Pip", "Stash (1)")
    assert "takes Mail, and wears it" in await t.click("Pip", "Take Mail")
    assert "It costs you nothing" in await t.do("Ash", "weapon give", name="Glaive", to="Pip")


async def test_editing_loot_to_and_fro_does_not_leave_its_free_points_behind(t):
    await won(t)
    await t.click("GM", "Share all the loot")
    taken = (await t.click("Ash", "Take Glaive")).messages[-1]
    await t.do("Ash", "weapon edit", name="Glaive", power=6)
    assert "can no longer be put back" in await t.click("Ash", "Put it back")
    await t.click("Ash", "Take Mail")
    await t.do("Ash", "weapon edit", name="Glaive", power=7)
    await t.click("Ash", "Put it back", taken)
    assert await carried(t, "Ash") == ["Blade"] and "over the" in await t.do("Ash", "weapon add", **GLAIVE)


async def test_like_things_from_two_fights_can_both_be_taken_by_one_player(t):
    await won(t)
    await t.click("GM", "Share all the loot")
    await t.open()
    await t.click("GM", "Same party as last time")
    await t.do("GM", "encounter add", character="Orc")
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Orc", damage=99)
    await t.click("GM", "End the fight")
    await t.click("GM", "Share all the loot")
    for _ in range(2):
        await t.click("Ash", "Take Glaive")
    assert await carried(t, "Ash") == ["Blade", "Glaive", "Glaive 2"]


async def test_a_weapon_that_was_given_in_mid_fight_and_lost_again_is_not_loot_as_well(t):
    await t.fight([sheet("Ash", weapons=[], reach=3)], [], start=False)
    await t.upload("GM", sheet("Orc", weapons=[GLAIVE]), npc=True)
    await t.do("GM", "encounter add", character="Orc", count=2, reactions="pass")
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="Orc 1", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "weapon give", name="Glaive", to="Ash")
    await t.do("GM", "gm damage", character="Ash", damage=99)
    await t.do("GM", "gm skip")
    assert "takes Glaive from Ash" in await t.do("GM", "act", action="pick-up", character="Orc 2")
    await t.do("GM", "gm damage", character="Orc 2", damage=99)
    assert "The fallen left: Glaive." in await t.do("GM", "encounter end") and await carried(t, "Ash") == ["Glaive"]
