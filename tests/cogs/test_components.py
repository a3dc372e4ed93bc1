from random import Random

import discord
import pytest

from bot.files import ready_sheets
from tests.support.table import Answer, items, labels

PEOPLE = ("GM", "GM", "Ash", "Bo", "Cy")
DECISIONS = ("End turn", "Strike")
NOT_THESE = ("End the fight", "Confirm")


def assert_the_next_decision_is_last(t):
    shown = t.history()
    deciding = [x.id for x in shown if any(label.startswith(DECISIONS) for label in labels(x))]
    assert deciding == [shown[-1].id] == [t.tracker.id]


@pytest.mark.parametrize("seed", range(2))
async def test_whatever_is_pressed_in_whatever_order_is_answered_and_the_channel_keeps_up(t, seed):
    chance = Random(seed)
    t.dice.extend(chance.randint(1, 6) for _ in range(2000))
    await t.open(window=chance.choice(("60", "10m")))
    for who, hero in zip(PEOPLE[2:], chance.sample(sorted(ready_sheets.HEROES), 3), strict=True):
        await t.do(who, "encounter join", character=hero)
    for foe in chance.sample(sorted(ready_sheets.FOES), 2):
        await t.do("GM", "encounter add", character=foe, count=2, hidden=chance.random() < 0.5)
    if seed % 2:
        await t.do("GM", "map create", width=9, height=6)
    await t.do("GM", "encounter start")
    who = "GM"
    for _ in range(120):
        who = who if chance.random() < 0.6 else chance.choice(PEOPLE)
        luck = chance.random()
        if luck < 0.04:
            await t.wait(601)
        elif luck < 0.06:
            await t.do(who, "roll")
        elif luck < 0.12:
            assert "error id" not in await t.do("GM", chance.choice(("gm undo", "gm redo", "gm skip", "gm resolve")))
            if await t.phase() == "setup":
                await t.do("GM", "encounter start")
        else:
            message = chance.choice([shown for shown in t.history(who) if shown.components][-2:])
            item = chance.choice([item for item in items(message) if getattr(item, "label", "") not in NOT_THESE])
            if isinstance(item, discord.Button):
                result = await t[who].click(message, custom_id=item.custom_id)
            else:
                result = await t[who].select(message, [chance.choice(item.options).value], custom_id=item.custom_id)
            assert "error id" not in Answer(result)
        assert_the_next_decision_is_last(t)
    state = await t.export()
    assert t.tracker.embeds[0].title == f"Round {state['round']} · {state['turn']}'s turn"
    assert state["phase"] == "turn" or t.public_with("Strike")
