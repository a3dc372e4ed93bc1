"""Set-ups and readings of the table that tests in several files share."""

import discord

from tests.support.pictures import LIME, plain
from tests.support.table import sheet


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


async def delete_data(t, who):
    await t.do(who, "privacy")
    await t.click(who, "Delete my data")
    await t.click(who, "Confirm")


async def a_scene(t, name="The ford", *, pictures=False):
    """Makes a scene with water, an entrance, two bandits, and a lurking hag whose sheet is the GM's own.

    With `pictures` the hag has a portrait and the map an image. Each takes a worker process to read, which is slow.
    """
    await t.do("GM", "campaign create", name="Marsh")
    await t.upload("GM", sheet("Hag", health=20), npc=True)
    if pictures:
        await t.do("GM", "character edit", character="Hag", portrait=plain(LIME))
    await t.do("GM", "scene new", name=name, intro="Mist lies on the water.", notes="The hag is the mayor.")
    for command, options in (
        ("map create", {"width": 12, "height": 8} | ({"image": plain()} if pictures else {})),
        ("map paint", {"terrain": "water", "area": "F1:F3, F6:F8"}),
        ("map place", {"character": "Party", "square": "A1:A2"}),
        ("encounter add", {"character": "Bandit", "count": 2, "at": "H4, H5", "autoplay": "easy"}),
        ("encounter add", {"character": "Hag", "at": "K7", "lurking": True, "hidden": True}),
        ("gm set", {"character": "Bandit 2", "on_ground": True, "surprised": True, "unused_actions": 1}),
    ):
        answer = await t.do("GM", command, scene=name, **options)
        assert answer.private and "[Undo]" in answer, answer


async def as_played(t, name="The ford"):
    """Opens a lobby with the scene, reveals its lurkers, ends it, and returns the state and map that it had."""
    await t.do("GM", "encounter new", scene=name)
    await t.do("GM", "gm reveal", character="all")
    played = await t.state(), await (await t.do("GM", "map show")).file()
    await t.confirm("GM", "encounter end")
    return played


def without_character_ids(audit_lines):
    """Blanks the character ids in audit lines, since an import gives characters new ones."""
    return [line | {"about": [x | {"character": 0} for x in line["about"]]} for line in audit_lines]
