import pytest

from tests.bot.features.characters.helpers import numbers_of
from tests.support.table import sheet

pytestmark = pytest.mark.database


async def test_a_character_is_made_equipped_and_edited(t):
    assert "Speed 1/2: 1 action every 2 rounds" in await t.do(
        "Ash", "character create", name="  Old   Ash ", speed=0.5, agility=4
    )
    stick = await t.do("Ash", "weapon add", name="Stick")
    assert numbers_of(stick, "Stick (main hand)") == {"Combat 4", "Power 3", "Blunt", "Reach 1 m"}
    thorn = await t.do("Ash", "weapon add", name="Thorn", like="dagger", combat=7)
    assert numbers_of(thorn, "Thorn (stowed)") == {"Combat 7", "Power 3", "Sharp", "Reach 0.5 m"}
    assert "Thorn (second weapon)" in await t.do("Ash", "weapon edit", name="tho", slot="second")
    assert "more than two hands" in await t.do("Ash", "weapon edit", name="Stick", hands=2)
    assert "give its cover and absorption" in await t.do("Ash", "armor add", name="Hat")
    await t.do("Ash", "armor add", name="Hat", like="Helmet")
    assert numbers_of(await t.do("Ash", "armor edit", name="Hat", cover=2), "Hat") == {"Cover 2", "Absorption 2"}
    assert "Stick" not in await t.do("Ash", "weapon remove", name="stick")


async def test_the_newest_character_is_active_until_another_is_chosen(t):
    for name in ("First", "Second"):
        await t.do("Ash", "character create", name=name)
    assert "Second" in await t.do("Ash", "character show")
    await t.do("Ash", "character use", character="first")
    await t.open()
    assert "First joins" in await t.do("Ash", "encounter join")


async def test_giving_and_deleting_ask_first_and_wait_for_the_fight_to_end(t):
    await t.fight()
    assert "in a fight" in await t.refusal("Ash", "character delete")
    await t.do("Ash", "encounter leave")
    await t.confirm("Ash", "character give", user=t["Pip"])
    assert "someone else's" in await t.do("Ash", "character delete", character="Ash")
    await t.confirm("Pip", "character delete")
    assert "Ash" not in await t.do("Pip", "character list")


async def test_npc_sheets_do_not_show_even_by_a_clash_of_names(t):
    await t.open()
    await t.upload("GM", sheet("Villain", health=77), npc=True)
    assert not await t.suggest("Ash", "character show", "character")
    assert "❤️5/5" in await t.do("Ash", "character create", name="Villain")
    assert "❤️77/77" in await t.do("GM", "character show", character="Villain (NPC)")


@pytest.mark.parametrize("how", ["create", "import"])
async def test_the_first_gm_makes_an_npc_sheet_that_is_not_shown(t, how):
    options = {"name": "Hag"} if how == "create" else {"file": ("hag.csv", b"name,health\nHag,9\n")}
    assert "[I am the GM]" in await t.do("GM", f"character {how}", npc=True, **options)
    assert "Hag" in await t.click("GM", "I am the GM") and "Hag" not in t.shown()
    assert "Only a GM" in await t.do("Ash", f"character {how}", npc=True, **options)


async def test_the_list_shows_a_hidden_characters_points_only_to_its_owner_and_the_gms(t):
    await t.fight()
    await t.do("GM", "gm set", character="Bo", hidden=True)
    for who, sheets_priced in (("Ash", 1), ("Bo", 2), ("GM", 2)):
        assert (await t.do(who, "character list")).text.count("points") == sheets_priced


async def test_one_player_cannot_take_up_the_campaigns_places(t):
    await t.open()
    assert "at most 50" in await t.upload("Ash", [{"name": f"Ash {n}"} for n in range(51)])
    await t.upload("Ash", [{"name": f"Ash {n}"} for n in range(50)])
    await t.do("Bo", "character create", name="Bo")
    for who, command, options in (
        ("Ash", "character create", {"name": "More"}),
        ("Ash", "encounter join", {"character": "Duelist"}),
    ):
        assert "at most 50" in await t.refusal(who, command, **options)
    assert "many characters already" in await t.refusal("Bo", "character give", user=t["Ash"])
    assert "Imported 60" in await t.upload("GM", [{"name": f"Pupil {n}"} for n in range(60)])
