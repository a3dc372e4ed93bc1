import re

from bot.render.message import CARD_LIMIT, CONTENT_LIMIT
from bot.render.text import length
from tests.bot.features.characters.helpers import campaign
from tests.support.long_sheets import fullest_sheet
from tests.support.table import sheet


async def test_a_sheet_says_what_each_number_does(t):
    await t.do("Ash", "character create", name="Ash", like="Duelist")
    shown = await t.do("Ash", "character show")
    for told in (
        "❤️8/8 left",
        "Speed 2: 2 actions a round. A quick attack costs 1, a powerful one 2",
        "every 4 health lost takes an action away",
        "Stride 2 m: free move per action",
        "Agility 5: +5 to dodge missiles",
        "Combat 5: +5 to hit and to parry",
        "Power 5: a quick hit takes 3 health, a powerful one 5",
        "Parrying dagger (second weapon): one extra quick attack a round",
        "Combat 5 · Power 5 · Sharp · Reach 0.5 m",
        "Absorption 1: that hit takes 1 less",
    ):
        assert told in shown


async def test_armor_names_the_rolls_on_which_it_is_struck(t):
    pieces = (("Coat", 3, 1), ("Helmet", 1, 3), ("Hide", 6, 1), ("Shirt", 2, 0))
    await t.upload("Ash", sheet("Ash", armor=[{"name": n, "cover": c, "absorption": a} for n, c, a in pieces]))
    covers = re.findall(
        r"Cover \d: (?:a hit strikes it when your defence die shows )?(.*)", (await t.do("Ash", "character show")).text
    )
    assert covers == ["2 to 4", "1", "5 to 6", "no use, as other armor takes every hit"]


async def test_health_reads_as_what_is_left_during_a_fight_and_after_it(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Ash", damage=3, stun=2)
    for command in ("status", "character show"):
        assert "❤️7/12 left, after 3 damage and 2 stun" in await t.do("Bo", command, character="Ash")
    status = await t.do("Bo", "status", character="Ash")
    assert "2 ready, 1 lost to wounds" in status and "Losing 3 more health takes an action away" in status
    assert "Blade" not in status and "Blade" in await t.do("Ash", "status", character="Ash")
    await t.do("Ash", "character edit", health=4)
    assert "7/12 left" in (shown := await t.do("Ash", "character show")) and "changed to health 4" in shown
    await t.do("Ash", "character edit", health=12)
    await t.do("GM", "gm damage", character="Bo", damage=20)
    assert "❤️0/12 left, after 20 damage. Down." in await t.do("Ash", "status", character="Bo")
    await t.do("GM", "encounter end")
    assert "❤️9/12 left, after 3 damage." in await t.do("Ash", "character show")


async def test_the_fullest_sheet_fits_and_keeps_its_points_in_either_display(t):
    full = fullest_sheet()
    await campaign(t, budget=0)
    await t.upload("GM", full)
    await t.open()
    await t.do("GM", "encounter join", character="Ash")
    for display in ("brief", "plain"):
        await t.do("GM", "campaign settings", display=display)
        for command in ("character show", "status", "character build"):
            shown = await t.do("GM", command, character="Ash")
            assert re.search(r"Costs \d+ points", shown.text), command
            for message in shown.messages:
                assert length(message.content) <= CONTENT_LIMIT
                assert [length(x.description) <= CARD_LIMIT for x in message.embeds] == [True] * (display == "brief")


async def test_the_plain_display_has_the_explanations_and_no_marks(t):
    await t.fight()
    await t.do("GM", "campaign settings", display="plain")
    for command in ("character show", "status", "character build"):
        (message,) = (await t.do("Ash", command, character="Ash")).messages
        assert "3 actions a round" in message.content and not set("●○✕🗡🛡·") & set(message.content)
