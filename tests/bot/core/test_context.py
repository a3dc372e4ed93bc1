import re

from bot.render.text import escape, shorten

AWKWARD = ("Dr. Vex", "🔥 Imp", "זאב", "Al_*the*_Bold", "Ash · Elder", "C4", "Zoë", "Rat (all)")


async def test_every_fighter_is_found_by_each_way_that_it_is_shown(t):
    await t.fight(AWKWARD[:4], AWKWARD[4:], wolves=2)
    await t.do("GM", "map create")
    labels = re.findall(r"`(\w+)`", (await t.do("GM", "map show")).text)
    for name, label in zip((*AWKWARD, "Wolf 1", "Wolf 2"), labels, strict=True):
        (suggested, *_) = await t.suggest("GM", "status", "character", name.split(" · ")[0])
        mention = [f"<@{t[name].id}>"] if name in AWKWARD else []
        for typed in (name, name.upper(), suggested, f"**{escape(name)}**", label, *mention):
            found = await t.do("GM", "status", character=typed)
            assert [embed.title for embed in found.messages[0].embeds] == [escape(name)], typed
    assert "🔥 Imp" in await t.do("GM", "gm damage", character="imp", damage=1)
    assert "Dr. Vex" in await t.do("GM", "character show", character=f"<@{t['Dr. Vex'].id}>")


async def test_a_name_cut_as_a_crowded_tracker_or_a_button_cuts_it_is_found(t):
    await t.open()
    await t.do("GM", "encounter add", character="Wolf", name="_" * 12 + "Servant of the Outer Dark", count=60)
    for number in (1, 11):
        shown = shorten(f"{'_' * 12}Servant of the Outer Dark {number}", 11)
        assert f"Dark {number}\n" in await t.do("GM", "status", character=shown)


async def test_the_name_of_one_who_has_left_finds_nobody_else(t):
    await t.fight(["Al", "Alice"], wolves=10)
    await t.do("GM", "gm remove", character="Wolf 1")
    await t.do("Al", "encounter leave")
    for command, options in (("gm damage", {"damage": 1}), ("gm remove", {}), ("encounter leave", {}), ("status", {})):
        assert "no longer in this fight" in await t.refusal("GM", command, character="wolf 1", **options)
    assert "no longer in this fight" in await t.refusal("Alice", "cover", ally="Al")
    assert "Al takes 2 damage" in await t.do("GM", "gm damage", character="al", damage=2)
    assert "Wolf 11 joins" in await t.do("GM", "encounter add", character="Wolf")
