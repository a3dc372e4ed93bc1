import random
from itertools import pairwise

import pytest

from bot.features.matches.daily import fight_of, share_won
from tests.support.table import labels, sheet

pytestmark = pytest.mark.database


async def line_up(t):
    encounter = await t.encounter()
    return sorted((f.name, f.side, f.sheet.health) for f in encounter), encounter.goals


async def daily_results(t):
    text = (await t.do("Onlooker", "ladder")).text.split("Today's daily fight")[1]
    return [line.split("` ")[1] for line in text.splitlines() if "<@" in line]


def test_every_day_has_a_goal_that_can_be_won_and_another_hero_than_the_day_before():
    fights = [fight_of(day) for day in range(20_800, 20_812)]
    assert all(line_up.goal for _, line_up in fights) and fight_of(20_800) == fights[0]
    assert all(one[0] != other[0] for one, other in pairwise(fights))
    assert min(share_won(*fight, random.Random(1)) for fight in fights) >= 0.25


async def test_everyone_gets_the_same_fight_whatever_their_character_until_the_day_ends(t):
    await t.upload("Bo", sheet("Bo"))
    await t.do("Ash", "spar", daily=True)
    first = await line_up(t)
    await t.do("Bo", "spar", daily=True)
    (t.channel,) = t.channel.threads
    assert await line_up(t) == first and first[1]
    await t.give_up("Bo")
    await t.wait(24 * 3600)
    assert await daily_results(t) == []
    await t.do("Bo", "spar", daily=True)
    assert await line_up(t) != first and len(await daily_results(t)) == 1


async def test_the_first_try_counts_from_its_start_and_later_ones_are_practice(t):
    await t.do("Ash", "spar", daily=True)
    assert "first try, so it counts" in t.shown() and await daily_results(t) == [f"<@{t['Ash'].id}> has not finished"]
    assert "will not play it for you" in await t.refusal("Ash", "autoplay", level="hard")
    assert f"still going on, in <#{t.channel.id}>" in await t.refusal("Ash", "spar", daily=True)
    await t.give_up("Ash")
    lost = await daily_results(t)
    await t.click("Ash", "Rematch")
    assert "for practice" in t.shown() and "error id" not in await t.do("Ash", "autoplay", level="hard")
    assert await daily_results(t) == lost == [f"<@{t['Ash'].id}> lost in round 1"]


async def test_a_win_stands_above_a_loss_with_the_health_that_was_left(t):
    await t.do("Ash", "spar", daily=True)
    await t.give_up("Ash")
    dice = random.Random(1)
    for n in range(12):
        await t.do(who := f"Player {n}", "spar", daily=True)
        while "Rematch" not in (offered := labels(t.last)):
            t.load([dice.randint(1, 6) for _ in range(20)])
            await (t.click(who, offered[0], t.last) if {"End turn", "Pass"} & set(offered) else t.wait(3))
        if (encounter := await t.encounter()).winner == "Party":
            break
    hero, round = encounter[1], (encounter.verdict or encounter).round
    health = max(0, hero.sheet.health - hero.total_damage)
    assert (await daily_results(t))[0] == f"<@{t[who].id}> won with {health} health left, in round {round}"


async def test_a_gm_cannot_help_their_own_first_try(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "spar", daily=True)
    assert "counts for the ladder" in await t.refusal("GM", "gm damage", character="Foes", damage=99)


@pytest.mark.parametrize("option", [{"character": "Archer"}, {"level": "easy"}, {"friends": True}, {"scene": "1"}])
async def test_it_takes_no_other_option(t, option):
    assert "same for everyone" in await t.refusal("Ash", "spar", daily=True, **option)
