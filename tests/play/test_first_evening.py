import pytest

from bot.content import manual, ready_gear
from bot.content.lessons import LESSONS
from bot.files import ready_sheets
from tests.table import HIT, Answer, words

PLAYERS = {"Ash": "Pikeman", "Bo": "Ironclad", "Cy": "Archer", "Di": "Duelist"}


async def first_lobby(t):
    await t.do("GM", "encounter new")
    await t.click("GM", "I am the GM")
    for player, hero in PLAYERS.items():
        await t.click(player, "Join")
        await t.choose(player, "Choose a hero", hero)


async def test_one_typed_command_takes_four_new_players_to_the_first_blow(t):
    await first_lobby(t)
    await t.click("GM", "Add foes")
    await t.choose("GM", "How many", "3")
    await t.choose("GM", "Add a foe", "Wolf")
    await t.click("GM", "Start")
    await t.click("Ash", "Attack")
    await t.choose("Ash", "Target", "Target: Wolf 2")
    await t.choose("Ash", "Attack Wolf 2", "Quick attack")
    t.load(HIT)
    await t.click("GM", "Pass")
    assert await t.of("Wolf 2", "damage") == 3
    assert "Pikeman hits: 🎲6 + 5 Pike = 11 against Wolf 2's 🎲1 + 4 Bite = 5" in t.shown()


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
    await t.click("Ash", "Join")
    await t.choose("Ash", "Choose a hero", "Archer")
    assert "has been used" in await t.choose("Ash", "Choose a hero", "Duelist")
    await t.do("Bo", "encounter join", character="arch")
    assert [fighter["name"] for fighter in (await t.export())["fighters"]] == ["Archer", "Archer 2"]


async def test_the_first_to_press_i_am_the_gm_is_the_only_one(t):
    for who in ("GM", "Ash"):
        await t.do(who, "encounter new")
    await t.click("GM", "I am the GM")
    assert "Only a GM" in await t.click("Ash", "I am the GM")


async def test_everything_ready_made_can_be_used_through_like(t):
    for ready in ready_sheets.everyone():
        assert ready.sheet.name in await t.do("Ash", "character create", name=ready.sheet.name, like=ready.sheet.name)
    await t.do("Ash", "character create", name="Mule")
    for command, gear in (("weapon", ready_gear.WEAPONS), ("armor", ready_gear.ARMOR)):
        for name in gear:
            assert "Saved" in await t.do("Ash", f"{command} add", name=name, like=name)
            await t.do("Ash", f"{command} remove", name=name)
    assert len(ready_sheets.HEROES) >= 6 and len(ready_sheets.FOES) >= 10


async def test_help_says_what_one_can_do_right_now(t):
    assert "/encounter new" in await t.do("Ash", "help")
    await t.fight()
    assert "It is Ash's turn. Press Attack" in await t.do("Ash", "help")
    await t.do("Ash", "attack", target="Bo")
    assert "Bo may answer the open window" in await t.do("Bo", "help")
    assert "mentions whoever must act" in await t.choose("Bo", "Read about", "Playing by post")


async def test_the_guided_fight_teaches_by_playing_to_a_win(t):
    await t.do("Ash", "help")
    told = [(await t.click("Ash", "Guided fight")).text]
    for lesson in LESSONS[:-1]:
        told.append((await t.click("Ash", lesson.button)).text)
    story = "\n".join(told)
    for moment in (
        "Ash has nothing left",
        "Ash interferes",
        "Ash covers:",
        "Ash, in formation",
        "Bandit is incapacitated",
    ):
        assert moment in story
    assert not t.history()


async def test_a_refusal_names_a_rule_that_can_be_looked_up(t):
    await t.fight()
    assert "/rules topic:turns" in await t.refusal("Bo", "attack", target="Ash")
    for topic, page in manual.rules().items():
        assert page.title in await t.do("Bo", "rules", topic=topic)
    assert "strategic attack (powerful)" in await t.do("Bo", "rules", topic="Melee")


@pytest.mark.parametrize(
    ("options", "dice", "told"),
    [
        ({"modifier": 2, "difficulty": 5}, (5, 1), "Success: 🎲5 + 2 modifier = 7 against 🎲1 + 5 difficulty = 6"),
        ({}, (4, 4), "Failure"),
        ({"count": 3, "modifier": -1}, (1, 2, 6), "3d6: 1, 2, 6 − 1 = 8"),
    ],
)
async def test_rolls_are_spelled_out_in_public(t, options, dice, told):
    t.load(dice)
    await t.do("Ash", "roll", **options)
    assert told in t.shown()


async def test_a_secret_roll_is_private_and_dice_have_limits(t):
    assert (await t.do("Ash", "roll", secret=True, count=100, sides=20)).private
    assert "1 to 100" in await t.do("Ash", "roll", count=101)


async def test_a_direct_message_is_told_where_fights_happen(t):
    user = t.env.create_user("Someone")
    for command, options in (("attack", {"target": "Bo"}), ("character list", {}), ("encounter new", {})):
        assert "belong to a server" in Answer(await user.slash(command, **options))
    assert "Guided fight" in Answer(await user.slash("help"))


async def test_odds_list_every_attack_that_can_be_made(t):
    await t.fight()
    odds = await t.do("Ash", "odds", target="Bo")
    assert odds.private and "Powerful attack · Blade (2 actions)" in odds
    assert "42% to hit (15/36) · 1.67 damage · 0.00 stun · 0% to fell" in odds
    assert "Outreaching" not in odds


async def test_a_simulation_gives_chances_and_a_chart_and_changes_nothing(t):
    await t.open()
    await t.do("Ash", "encounter join", character="Ironclad")
    await t.do("GM", "encounter add", character="Giant rat")
    result = await t.refusal("GM", "encounter simulate", fights=200)
    assert "200 fights" in result and "Party: 100% ± 1.9" in words(result.messages[0])
    assert (await result.file()).startswith(b"\x89PNG")
