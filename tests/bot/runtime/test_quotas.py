"""Someone who asks too often is told when to try again, and that time is right."""

import re

from bot import durations, limits
from tests.support.table import sheet


async def until_refused(ask, most):
    for asked in range(most + 1):
        if found := re.search(r"Try again in (.*)\.", (answer := await ask()).text):
            assert answer.private
            return asked, durations.parse(found[1])
    raise AssertionError("it was never refused")


async def test_campaign_files_are_rationed_by_member(t):
    await t.fight()
    await t.do("GM", "campaign gm", add=t["Ash"])
    asked, wait = await until_refused(lambda: t.do("GM", "campaign export"), 21)
    assert asked >= 10 and "whole campaign" in await t.do("Ash", "campaign export")
    assert "[Strike" in await t.do("Ash", "attack", target="Bo")
    await t.wait(wait)
    assert "whole campaign" in await t.do("GM", "campaign export")
    await t.do("GM", "privacy")
    await t.click("GM", "Delete my data")
    assert "is deleted" in await t.click("GM", "Confirm")


async def test_challenges_are_rationed_and_the_refused_one_mentions_nobody(t):
    await t.upload("Ash", sheet("Ash"))

    async def challenge():
        t.channel = t.guild.create_text_channel("yard")
        return await t.do("Ash", "duel", opponent=t["Bo"])

    asked, wait = await until_refused(challenge, 20)
    assert asked >= limits.CHALLENGES.capacity and not t.history()
    await t.wait(wait)
    assert "Try again" not in await challenge() and t.history()


async def test_spars_are_rationed(t):
    async def spar():
        t.channel = t.guild.create_text_channel("yard")
        return await t.do("Ash", "spar")

    asked, wait = await until_refused(spar, 40)
    await t.wait(wait)
    assert asked >= limits.SPARS.capacity and "Try again" not in await spar()
