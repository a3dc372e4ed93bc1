"""Set-ups and readings of the table that tests in several files share."""

import discord


async def a_campaign_in_mid_window(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", resolution="in-order")
    await t.fight()
    await t.confirm("GM", "encounter end")
    await t.fight(wolves=2)
    await t.do("GM", "gm bench", user=t["Zed"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Ash", "attack", target="Bo")
    return await (await t.do("GM", "campaign export")).file()


async def attacked(t, *, foes=("Bo",), **options):
    await t.fight(foes=foes, **options)
    return await t.do("Ash", "attack", target="Bo")


async def a_thread(t, kind=discord.ChannelType.public_thread):
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).create_thread(name="aside", type=kind)
    await t.env.settle()
    return t.channel.threads[-1]
