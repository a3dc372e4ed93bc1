from tests.bot.features.characters.helpers import campaign, carried, stored
from tests.support.table import BLADE, sheet


async def test_gear_moves_between_players_under_a_free_name_and_is_audited(t):
    await campaign(t, "Ash", "Pip", budget=0)
    await t.do("Ash", "armor add", name="Helmet")
    assert "stowed" in await t.gift("Ash", "weapon", "bla", "Pip") and "Ash gives Blade to Pip" in t.shown()
    await t.do("Ash", "armor give", name="Helmet", to=t["Pip"].mention)
    await t.click("Pip", "Accept")
    assert (await carried(t, "Ash"), await carried(t, "Pip")) == ([], ["Blade", "Blade 2"])
    assert [len((await stored(t, name))["armor"]) for name in ("Ash", "Pip")] == [0, 1]
    assert "Ash gives Helmet to Pip" in await t.do("GM", "gm audit")


async def test_a_gm_gives_copies_from_npc_sheets_and_the_ready_made_lists_without_naming_them(t):
    await campaign(t, "Ash")
    await t.upload("GM", sheet("Lich", weapons=[{"name": "Scythe", "combat": 7}]), npc=True)
    for name, character in (("Scythe", "Lich"), ("Scythe", None), ("Halberd", "Town guard"), ("rapier", None)):
        await t.do("GM", "weapon give", name=name, to="Ash", **{"character": character} if character else {})
    assert await carried(t, "Ash") == ["Blade", "Scythe", "Scythe 2", "Halberd", "Rapier"]
    assert await carried(t, "Lich") == ["Scythe"] and "Lich" not in t.shown()


async def test_what_cannot_be_given_stays_where_it_is(t):
    await t.fight(["Ash"], ["Bo"])
    await t.upload("Pip", sheet("Pip", weapons=[BLADE, {"name": "Claws"}]))
    await t.upload("Cy", sheet("Cy", weapons=[{"name": f"Stick {n}"} for n in range(12)]))
    await t.upload("GM", sheet("Lich"), npc=True)
    for who, name, to, told in (
        ("Ash", "Blade", "Pip", "is in a fight"),
        ("Pip", "Claws", "Ash", "natural weapon"),
        ("Pip", "Blade", "Pip", "has that already"),
        ("Pip", "Blade", "Cy", "at most 12"),
        ("Pip", "Blade", "Lich", "no character"),
        ("Pip", "Rapier", "Ash", "no weapon"),
    ):
        assert told in await t.refusal(who, "weapon give", name=name, to=to)
    assert await carried(t, "Pip") == ["Blade", "Claws"]
    assert "keeps the old sheet" in await t.gift("Pip", "weapon", "Blade", "Ash")


async def test_a_gm_who_names_no_giver_takes_nothing_from_their_own_character(t):
    await campaign(t, "Ash")
    await t.upload("GM", sheet("Cora", weapons=["Longsword", {"name": "Heirloom", "slot": "stowed"}], armor=["Helmet"]))
    await t.do("GM", "weapon give", name="Longsword", to="Ash")
    await t.do("GM", "armor give", name="Helmet", to="Ash")
    assert "character:Cora" in await t.refusal("GM", "weapon give", name="Heirloom", to="Ash")
    assert (await carried(t, "Ash"), await carried(t, "Cora")) == (["Blade", "Longsword"], ["Longsword", "Heirloom"])
    assert len((await stored(t, "Cora"))["armor"]) == 1
    assert "Heirloom" not in " ".join(await t.suggest("GM", "weapon give", "name"))


async def test_a_gift_tells_a_player_nothing_of_a_hidden_characters_budget(t):
    await t.fight()
    await t.upload("Pip", sheet("Pip"))
    await t.do("GM", "campaign settings", budget=1)
    await t.do("GM", "gm set", character="Bo", hidden=True)
    assert "is hidden" in await t.refusal("Pip", "weapon give", name="Blade", to="Bo")
