import pytest

from bot.controls.base import parse
from bot.features.dice import checks
from tests.support.table import HIT, MISS, items, labels, sheet, words


def check_of(t):
    return next(message for message in reversed(t.history()) if message.content.startswith("A check of"))


async def party(t, *sheets):
    await t.do("GM", "campaign create", name="Saga")
    for one in sheets:
        await t.upload(one["name"], one)


@pytest.mark.database
async def test_each_player_rolls_once_with_a_tap_and_the_results_gather_on_one_message(t):
    await party(t, sheet("Ash", skills={"Stealth": 4}), sheet("Pip"), sheet("Cy"))
    await t.do("GM", "check", skill="ste", character="Party", difficulty=3)
    assert "Stealth, difficulty 3" in words(check_of(t)) and "Ash (+4)" in words(check_of(t))
    assert {user.id for user in check_of(t).mentions} == {t[who].id for who in ("Ash", "Pip", "Cy")}
    await t.click("Ash", "Roll")
    assert "Ash: success, 🎲3+4 against 🎲3+3" in words(check_of(t))
    t.load(MISS)
    assert "You have rolled already" in await t.click("Ash", "Roll") and len(t.dice) == 2
    await t.restart()
    t.load(HIT)
    await t.click("GM", "Roll the rest (GM)")
    shown = words(check_of(t))
    assert "Pip: failure" in shown and "Cy: success" in shown and "2 of 3 succeeded" in shown
    assert labels(check_of(t)) == [] and t.shown().count("A check of") == 1


async def test_npcs_roll_at_once_and_keep_their_numbers_secret(t):
    await t.fight(["Ash"], ["Bo"], wolves=2)
    await t.do("GM", "check", skill="agility", character="Ash, Wolf (all)")
    shown = words(check_of(t))
    assert "Wolf 1: success, 🎲3+? against" in shown and "Wolf 2: success" in shown and "Ash (+3)" in shown
    assert "Bo" not in shown and t.last.id == t.tracker.id


async def test_a_side_leaves_out_those_who_are_down_and_nobody_rolls_twice(t):
    await t.fight(["Ash", "Pip", "Cy"], ["Bo"])
    await t.do("GM", "gm damage", character="Cy", damage=12)
    await t.do("GM", "check", skill="power", character="party, Ash,")
    assert words(check_of(t)).count("to roll") == 2 and "Down, and not rolling: Cy." in words(check_of(t))


async def test_a_secret_check_of_the_party_is_rolled_at_once_for_the_gm_alone(t):
    await party(t, sheet("Ash"), sheet("Pip"))
    answer = await t.do("GM", "check", skill="Awareness", character="Party", secret=True)
    assert answer.private and "0 of 2 succeeded" in answer and "(a tie fails)" in answer


async def test_the_party_can_roll_against_an_npc(t):
    await party(t, sheet("Ash", skills={"Stealth": 9}), sheet("Pip"))
    await t.do("GM", "check", skill="Stealth", character="Ash, Pip", against="Wolf", against_skill="agility")
    await t.click("Ash", "Roll")
    assert "against Wolf's agility" in words(check_of(t)) and "🎲3+9 against 🎲3+?" in words(check_of(t))


async def test_a_name_with_a_comma_in_it_is_one_name(t):
    await party(t, sheet("Hob, the Tall"), sheet("Pip"))
    assert "Hob, the Tall tries" in await t.do("GM", "check", skill="agility", character="Hob, the Tall")
    await t.do("GM", "check", skill="agility", character="Pip, hob, the tall")
    assert words(check_of(t)).count("to roll") == 2


@pytest.mark.parametrize(
    ("who", "character", "why"),
    [("Ash", "Party", "someone else's"), ("GM", "Ash, Nobody", "Nobody"), ("GM", "Ash," * 70, "more than 60 names")],
)
async def test_a_check_of_several_is_refused_whole(t, who, character, why):
    await party(t, sheet("Ash"), sheet("Pip"))
    assert why in await t.refusal(who, "check", skill="agility", character=character)


async def test_sixty_rollers_fit_one_message(t):
    await t.open()
    await t.do("GM", "encounter add", character="Wolf", name="W_" * 18, count=60)
    await t.do("GM", "check", skill="agility", character="Foes")
    assert "60 of 60 succeeded" in words(check_of(t))


async def test_two_who_roll_at_once_both_count_and_the_later_message_shows_both(t):
    await party(t, sheet("Ash"), sheet("Pip"))
    await t.do("GM", "check", skill="agility", character="Party")
    id = parse(items(check_of(t))[0].custom_id).check
    replies = await t.at_once(lambda request: checks.roll(request, id, for_all=False), ("Ash",), ("Pip",))
    latest = max((reply.update for reply in replies), key=lambda update: update.made_at)
    assert "2 of 2 succeeded" in latest.message.content


@pytest.mark.database
async def test_a_check_closes_after_thirty_days_or_when_a_roller_deletes_their_data(t):
    await party(t, sheet("Ash"), sheet("Pip"))
    await t.do("GM", "check", skill="agility", character="Party")
    await t.restart(downtime=31 * 24 * 3600)
    await t.wait(3600)
    assert "no longer open" in await t.click("Ash", "Roll")
    await t.do("GM", "check", skill="agility", character="Party")
    await t.do("Pip", "privacy")
    await t.click("Pip", "Delete my data")
    await t.click("Pip", "Confirm")
    assert "no longer open" in await t.click("Ash", "Roll")


async def test_autocomplete_offers_the_party_and_one_more_name(t):
    await party(t, sheet("Ash"), sheet("Pip"))
    assert (await t.suggest("GM", "check", "character"))[0].startswith("Party")
    assert await t.suggest("GM", "check", "character", "Ash, Pi") == ["Ash, Pip"]
    assert await t.suggest("GM", "gm damage", "character", "Ash, Pi") == ["Ash, Pip"]


async def test_a_fighter_that_is_named_and_mentioned_is_one_roller(t):
    await t.fight(["Ash"], ["Bo"])
    twice = f"Ash, {t['Ash'].mention}"
    assert "its own opponent" in await t.refusal("GM", "check", skill="agility", character=twice, against="Ash")
    await t.do("GM", "check", skill="agility", character=twice)
    assert words(check_of(t)).count("to roll") == 1
