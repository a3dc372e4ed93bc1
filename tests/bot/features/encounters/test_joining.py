import pytest

from tests.support.table import HIT, sheet

PLAYERS = {"Ash": "Pikeman", "Bo": "Ironclad", "Cy": "Archer", "Di": "Duelist"}


async def first_lobby(t):
    await t.do("GM", "encounter new")
    await t.click("GM", "I am the GM")
    for player, hero in PLAYERS.items():
        await t.click(player, "Join")
        await t.choose(player, "Choose a hero", hero)


@pytest.mark.parametrize("start", [True, False])
async def test_joining_again_cures_nothing_and_keeps_the_side(t, start):
    await t.fight(["Ash"], ["Bo", "Cy"], start=start)
    await t.do("GM", "gm damage", character="Bo", damage=1, stun=4)
    await t.do("GM", "gm set", character="Bo", unused_actions=1, hidden=True)
    await t.do("GM", "gm effect", character="Bo", name="Cursed", attack=-2)
    facts = ("id", "side", "damage", "stun", "unused_actions", "hidden", "effects")
    before = await t.of("Bo", *facts)
    await t.do("Bo", "encounter leave")
    assert "Bo comes back to Foes" in await t.do("Bo", "encounter join")
    assert await t.of("Bo", *facts) == before


async def test_a_gm_lends_a_sheet_and_the_player_can_see_it_leave_and_come_back(t):
    await t.fight(start=False)
    await t.upload("GM", sheet("Guest"))
    assert "/character give" in await t.do("GM", "encounter join", character="Guest", player=t["Pip"])
    assert "Guest" in await t.do("Pip", "character show")
    await t.do("Pip", "reactions", mode="pass")
    assert "reactions" not in await t.do("GM", "character show", character="Guest")
    assert "Guest leaves" in await t.do("Pip", "encounter leave")
    assert "Guest comes back" in await t.do("Pip", "encounter join")


async def test_the_wrong_command_for_a_sheet_names_the_right_one(t):
    await t.fight(wolves=1)
    assert "/encounter add" in await t.refusal("GM", "encounter join", character="Wolf")
    assert "/encounter join" in await t.refusal("GM", "encounter add", character="Ash")


async def test_leaving_and_joining_brings_in_a_new_name_but_no_new_numbers(t):
    await t.fight(["Al", "Alice"], wolves=2)
    await t.do("Al", "character edit", name="Zed", health=60)
    await t.do("Al", "encounter leave", character=f"<@{t['Al'].id}>")
    assert "until a GM uses /gm sync-sheet" in await t.do("Al", "encounter join", character=f"<@{t['Al'].id}>")
    assert await t.of("Zed", "health") == 12 and "deals Zed 1" in await t.do(
        "GM", "gm damage", character="al", damage=1
    )
    assert "/gm sync-sheet" in await t.do("GM", "character edit", character="Wolf", name="Warg")
    assert "Wolf 2 is now called Warg 2" in await t.do("GM", "gm sync-sheet", character="Warg")


async def test_one_typed_command_takes_four_new_players_to_the_first_blow(t):
    await first_lobby(t)
    await t.click("GM", "Add foes")
    await t.choose("GM", "How many", "3")
    await t.choose("GM", "Add a foe", "Wolf")
    await t.click("GM", "Start")
    await t.click("Ash", "More…")
    await t.choose("Ash", "Target", "Target: Wolf 2")
    await t.choose("Ash", "Attack Wolf 2", "Quick attack")
    t.load(HIT)
    await t.click("GM", "Pass")
    assert await t.of("Wolf 2", "damage") == 3
    assert "Pikeman hits: 🎲6 + 4 Pike = 10 against Wolf 2's 🎲1 + 4 Bite = 5" in await t.click("Bo", "Details")


async def test_the_same_party_comes_back_with_its_wounds(t):
    await first_lobby(t)
    await t.do("GM", "gm damage", character="Archer", damage=2, stun=1)
    await t.confirm("GM", "encounter end")
    await t.do("GM", "encounter new")
    await t.click("GM", "Same party as last time")
    assert [fighter["name"] for fighter in (await t.export())["fighters"]] == list(PLAYERS.values())
    assert await t.of("Archer", "damage", "stun") == (2, 0)


async def test_two_players_can_take_the_same_hero_and_nobody_takes_two_by_a_double_click(t):
    await t.open()
    await t.click("Ash", "Join")
    await t.restart()
    await t.click("Ash", "Join")
    await t.choose("Ash", "Choose a hero", "Archer")
    assert "has been used" in await t.choose("Ash", "Choose a hero", "Duelist")
    await t.do("Bo", "encounter join", character="arch")
    assert [fighter["name"] for fighter in (await t.export())["fighters"]] == ["Archer", "Archer 2"]


async def test_a_new_side_is_not_taken_for_one_that_it_begins(t):
    await t.open()
    for typed, side in (("Wolves of Ur", "Wolves of Ur"), ("Wolves", "Wolves"), ("Foe", "Foe"), ("🟥 foes", "Foes")):
        assert f"joins {side}." in await t.do("GM", "encounter add", character="Wolf", side=typed)
