import re
from random import Random

import discord
import pytest

from tests.bot.features.characters.helpers import PLAIN, campaign, price, stored
from tests.support.long_sheets import fullest_sheet
from tests.support.table import Answer, items, labels, selects


async def step(t, who, start):
    """The newest builder's button whose label begins so."""
    message = t.newest_with(t[who], "Save")
    return await t.click(who, next(label for label in labels(message) if label.startswith(start)), message)


async def name_it(t, who, form, name):
    return Answer(await t[who].submit_modal(form.result, {"name": name}))


def points_in(answer):
    return int(re.search(r"^Costs (\d+) points", answer.text, re.MULTILINE)[1])


async def test_a_character_is_built_from_nothing_with_only_its_name_typed(t):
    await campaign(t, budget=350)
    await t.do("Ash", "character build")
    blank = await t.choose("Ash", "Start from", "From nothing")
    assert "It has no weapon" in blank and f"{350 - points_in(blank)} left" in blank
    await t.choose("Ash", "Add a weapon", "Sabre")
    await step(t, "Ash", "Raise to 6")
    await t.choose("Ash", "Add a weapon", "Dagger")
    await t.choose("Ash", "Add armor", "Helmet")
    await t.choose("Ash", "Add armor", "Stealth")
    await t.restart()
    await step(t, "Ash", "Raise to 2")
    await t.choose("Ash", "Change", "Speed")
    last = await step(t, "Ash", "Raise to 2")
    assert "no characters yet" in await t.do("Ash", "character list")
    assert "active character" in await name_it(t, "Ash", await t.click("Ash", "Save"), "Ash")
    ash = await stored(t, "Ash")
    assert [(x["name"], x["combat"], x["slot"]) for x in ash["weapons"]] == [
        ("Sabre", 6, "main"),
        ("Dagger", 5, "second"),
    ]
    assert (ash["speed"], ash["skills"], price(ash)) == (2, {"Stealth": 2}, points_in(last))


async def test_a_draft_may_go_over_the_budget_and_is_kept_when_saving_is_refused(t):
    await campaign(t, "Ash")
    await t.do("Ash", "character build", name="ash")
    assert "over budget" in await step(t, "Ash", "Raise to 13")
    assert "over the" in await t.click("Ash", "Save")
    await t.do("GM", "campaign award", points=20)
    assert "❤️13/13" in await t.click("Ash", "Save")
    trail = await t.do("GM", "gm audit")
    assert "Awarded 20 points to Ash" in trail and f"health 12 → 13; points {PLAIN} → " in trail


async def test_a_gm_who_builds_spends_the_characters_own_points_first(t):
    await campaign(t, "Ash")
    await t.do("GM", "campaign award", points=7)
    await t.do("GM", "character build", character="Ash")
    await t.choose("GM", "Add armor", "Lore")
    await step(t, "GM", "Raise to 2")
    assert f"0 left (budget {PLAIN} + 7 awarded + 3 granted free)" in await t.click("GM", "Save")


async def test_saving_keeps_what_was_given_while_the_builder_was_open(t):
    await campaign(t, "Ash", budget=0)
    await t.do("Ash", "character build", character="Ash")
    await step(t, "Ash", "Raise to 13")
    await t.do("GM", "weapon give", name="Pike", to="Ash")
    await t.do("GM", "manoeuvre add", character="Ash", name="Net")
    saved = await t.click("Ash", "Save")
    assert all(part in saved for part in ("❤️13/13", "Pike", "Net"))


async def test_every_quick_tap_counts_and_a_second_drop_takes_nothing_else(t):
    await t.do("Ash", "character build", name="Ash")
    opened = await t.choose("Ash", "Start from", "Duelist")
    more = next(x.custom_id for x in items(opened.messages[0]) if (getattr(x, "label", None) or "").startswith("Raise"))
    for _ in range(2):
        await t.press("Ash", more)
    drawn = await t.choose("Ash", "Change", "Sabre: combat")
    drop = next(x.custom_id for x in items(drawn.messages[0]) if getattr(x, "label", None) == "Drop Sabre")
    for _ in range(2):
        shown = await t.press("Ash", drop)
    assert "Health 10" in shown and "Parrying dagger (second hand)" in shown and "Sabre (main hand)" not in shown


async def test_a_taken_name_a_deleted_character_and_an_old_draft_are_each_explained(t):
    await campaign(t, "Ash", "Pip", budget=0)
    assert "already has a Pip" in await t.refusal("Ash", "character build", name="Pip")
    await t.do("Ash", "character build", character="Ash")
    assert "Pip" in await name_it(t, "Ash", await t.click("Ash", "Rename"), "Pip")
    await t.confirm("Ash", "character delete")
    gone = await t.click("Ash", "Save")
    assert gone.private and "Saved" not in gone
    await t.do("Pip", "character build", character="Pip")
    await t.wait(3700)
    assert "This builder is closed" in await t.click("Pip", "Save")


async def test_cancelling_changes_nothing_and_a_bare_character_is_offered_the_builder(t):
    assert "unarmed" in await t.do("Ash", "character create", name="Ash")
    await t.click("Ash", "Build")
    await t.choose("Ash", "Add a weapon", "Club")
    assert "Nothing was changed" in await t.click("Ash", "Cancel")
    assert "Club" not in await t.do("Ash", "character show")


async def test_the_fullest_sheet_fits_the_builder_and_its_last_number_can_be_reached(t):
    full = fullest_sheet()
    await campaign(t, budget=0)
    await t.upload("GM", full)
    assert "points" in await t.do("GM", "character build", character="Ash")
    for _ in range(3):
        await t.choose("GM", "Change", "More")
    assert "[Raise to 1" in await t.choose("GM", "Change", "Regeneration")


@pytest.mark.parametrize("seed", range(3))
async def test_every_drawing_shows_the_points_that_the_saved_sheet_then_has(t, seed):
    chance = Random(seed)
    await t.do("Ash", "character build", name="Ash")
    shown = await t.choose("Ash", "Start from", chance.choice(("From nothing", "Archer", "Ironclad")))
    for _ in range(40):
        message = shown.messages[0]
        item = chance.choice([item for row in message.components[:-1] for item in row.children])
        if isinstance(item, discord.Button):
            shown = await t.click("Ash", item.label, message)
        else:
            shown = Answer(
                await t["Ash"].select(message, [chance.choice(item.options).value], custom_id=item.custom_id)
            )
        points = points_in(shown)
        assert sum(map(int, re.findall(r"^` *(\d+)`", shown.text, re.MULTILINE))) == points
    assert points_in(await t.click("Ash", "Save")) == points


async def test_each_choice_says_what_it_does_and_costs_what_it_says(t):
    await campaign(t, budget=300)
    await t.do("Ash", "character build")
    blank = await t.choose("Ash", "Start from", "From nothing")
    assert "<Speed 1: 1 action a round. Raise to 2: costs 3 points>" in blank
    assert "<Helmet (costs 20 points): Armor: a hit takes 2 less health, on 1 of your 6 defence rolls>" in blank
    sabre = re.search(r"<Sabre \(costs (\d+) points\): \+5 to hit; a quick hit takes 2 health", blank.text)
    assert points_in(await t.choose("Ash", "Add a weapon", "Sabre")) == points_in(blank) + int(sabre[1])
    options = [option for select in selects(blank.messages[0]) for option in select.options]
    assert not [option for option in options if option.description.endswith("…")]
