import json

import pytest

from bot.render.counters import SIDE_SHAPES
from tests.table import Answer, sheet, words


async def test_a_character_is_made_equipped_and_edited(t):
    assert "speed 1/2" in await t.do("Ash", "character create", name="  Old   Ash ", speed=0.5, agility=4)
    assert "Stick (main): combat 4, power 2-3, blunt, reach 1 m" in await t.do("Ash", "weapon add", name="Stick")
    assert "Thorn (stowed): combat 7, power 2-3, sharp" in await t.do(
        "Ash", "weapon add", name="Thorn", like="dagger", combat=7
    )
    assert "Thorn (second)" in await t.do("Ash", "weapon edit", name="tho", slot="second")
    assert "more than two hands" in await t.do("Ash", "weapon edit", name="Stick", hands=2)
    assert "give its cover and absorption" in await t.do("Ash", "armor add", name="Hat")
    await t.do("Ash", "armor add", name="Hat", like="Helmet")
    assert "Hat: cover 2, absorbs 2" in await t.do("Ash", "armor edit", name="Hat", cover=2)
    assert "Stick" not in await t.do("Ash", "weapon remove", name="stick")


async def test_editing_with_no_numbers_opens_a_form(t):
    await t.do("Ash", "character create", name="Ash")
    form = await t.do("Ash", "character edit")
    saved = Answer(
        await t["Ash"].submit_modal(
            form.result, {"name": "Ashe", "numbers": "Health: 9\nspeed = ½\nagility 5\ngrappling: 3"}
        )
    )
    assert "Ashe" in saved and "Health 9 · speed 1/2" in saved and "agility 5 · grappling 5" in saved
    form = await t.do("Ash", "character edit")
    assert "Did you mean health" in Answer(
        await t["Ash"].submit_modal(form.result, {"name": "Ashe", "numbers": "helth: 2"})
    )


async def test_the_newest_character_is_active_until_another_is_chosen(t):
    for name in ("First", "Second"):
        await t.do("Ash", "character create", name=name)
    assert "Second" in await t.do("Ash", "character show")
    await t.do("Ash", "character use", character="first")
    await t.open()
    assert "First joins" in await t.do("Ash", "encounter join")


async def test_giving_and_deleting_ask_first_and_wait_for_the_fight_to_end(t):
    await t.fight()
    assert "in a fight" in await t.refusal("Ash", "character delete")
    await t.do("Ash", "encounter leave")
    await t.confirm("Ash", "character give", user=t["Pip"])
    assert "someone else's" in await t.do("Ash", "character delete", character="Ash")
    await t.confirm("Pip", "character delete")
    assert "Ash" not in await t.do("Pip", "character list")


@pytest.mark.parametrize("format", ["json", "csv"])
async def test_an_export_imports_as_the_same_sheets(t, format):
    for name, like in (("=Zoë", "Pistoleer"), ("Slow", "Zombie")):
        await t.do("Ash", "character create", name=name, like=like)
    file = await (await t.do("Ash", "character export", format=format, all=True)).file()
    before = await (await t.do("Ash", "character export", all=True)).file()
    t.enter(t.env)
    assert "2 characters" in await t.do("Ash", "character import", file=("x", file))
    assert await (await t.do("Ash", "character export", all=True)).file() == before


async def test_an_import_is_whole_or_nothing_and_asks_before_replacing(t):
    assert "Sheet 2, health" in await t.upload("Ash", [sheet("Ash"), sheet("Pip", health=0)])
    assert "no characters" in await t.do("Ash", "character list")
    await t.upload("Ash", sheet("Ash"))
    assert "Someone else's" in await t.upload("Bo", [sheet("Bo"), sheet("ASH")])
    assert "[Confirm]" in await t.upload("Ash", sheet("Ash", health=7))
    assert "Health 7" in await t.click("Ash", "Confirm")
    assert "Bo" not in await t.do("Ash", "character list")


async def test_an_import_says_what_it_skipped_and_keeps_its_encoding_through_a_question(t):
    def roster(health):
        return "roster.csv", f"Name,@everyone,HP\nДобрыня,x,{health}\n".encode("cp1251")

    guessed = await t.do("Pip", "character import", file=roster(9))
    assert "read as Windows-1252" in guessed and "encoding option" in guessed and "Skipped the column" in guessed
    assert "Добрыня" in await t.do("Ash", "character import", file=roster(9), encoding="windows-1251")
    question = await t.do("Ash", "character import", file=roster(7), encoding="windows-1251")
    assert "[Confirm]" in question and "Skipped the column" in question
    done = await t.click("Ash", "Confirm")
    assert "Добрыня" in done and "Health 7" in done and "Windows-1251" in done


async def test_npc_sheets_do_not_show_even_by_a_clash_of_names(t):
    await t.open()
    await t.upload("GM", sheet("Villain", health=77), npc=True)
    assert not await t.suggest("Ash", "character show", "character")
    assert "Health 5" in await t.do("Ash", "character create", name="Villain")
    assert "Health 77" in await t.do("GM", "character show", character="Villain (NPC)")


HOSTILE = [
    "@everyone **x** `y`",
    "<@1234567890123456789> <#1> <t:1:R>",
    "[a](https://b.example) ||c||",
    "# 1. > _d_ \\",
    "'); DROP TABLE x;--",
]


async def test_names_stay_text_and_ping_no_one(t):
    await t.fight([sheet(name, weapons=[{"name": name}]) for name in HOSTILE])
    await t.do(HOSTILE[0], "attack", target=HOSTILE[1])
    await t.do("GM", "gm resolve")
    shown = "\n".join(f"{m.content} {[embed.to_dict() for embed in m.embeds]}" for m in t.history())
    for live in ("@everyone", "**x**", "<@1234", " <#1>", "](https://", "||c||"):
        assert live not in shown
    assert {user.id for message in t.history() for user in message.mentions} <= {t[HOSTILE[0]].id}
    assert [fighter["name"] for fighter in (await t.export())["fighters"]][:5] == HOSTILE


async def test_an_unknown_or_ambiguous_name_says_what_would_work(t):
    await t.fight(foes=("Boris", "Bora"))
    assert "could be Boris, Bora" in await t.refusal("Ash", "attack", target="bo")
    assert "Did you mean Boris?" in await t.refusal("Ash", "attack", target="Borsi")
    assert "Choose from: Blade, Unarmed" in await t.refusal("Ash", "attack", target="Bora", weapon="Cannon")


async def test_every_limit_has_a_refusal_that_names_it(t):
    await t.fight(["Ash", "Pip"], start=False)
    assert "at most 60 fighters" in await t.refusal("GM", "encounter add", character="Wolf", count=58)
    assert "1 to 40 characters" in await t.refusal("Ash", "character create", name="x" * 41)
    assert "at most 40 characters" in await t.refusal("GM", "encounter add", character="Wolf", name="x" * 41)
    assert "limit is 2 MiB" in await t.refusal("Ash", "character import", file=("x.json", b" " * (2**21 + 1)))
    assert "limit is 8 MiB" in await t.refusal("GM", "campaign import", file=("x.json", b" " * (2**23 + 1)))
    for n in range(12):
        await t.do("Pip", "formation plan", leader="Ash", action="follow")
        await t.do("Bo", "weapon add", name=f"Stick {n}")
        await t.do("Bo", "armor add", name=f"Hat {n}", like="Helmet")
    assert "at most 12 actions" in await t.refusal("Pip", "formation plan", leader="Ash", action="quick")
    assert "at most 12 weapons" in await t.refusal("Bo", "weapon add", name="One more")
    assert "12 pieces of armor" in await t.refusal("Bo", "armor add", name="One more", like="Helmet")
    await t.upload("GM", [{"name": f"Extra {n}"} for n in range(497)], npc=True)
    assert "at most 500 characters" in await t.refusal("Ash", "character create", name="One more")
    assert "[Next]" in await t.do("GM", "character list")
    t.channel = t.guild.create_text_channel("elsewhere")
    t.appoint("Admin", manage_guild=True)
    for n in range(24):
        await t.do("Ash" if n < 3 else "Admin", "campaign create", name=f"Saga {n}")
        if n == 2:
            assert "at most 3 campaigns" in await t.do("Ash", "campaign create", name="Fourth")
    assert "at most 25 campaigns" in await t.do("Admin", "campaign create", name="One more")


@pytest.mark.parametrize("letter", ["*", "𝕎"])
async def test_the_largest_fight_with_the_longest_names_fits_every_message(t, letter):
    """simcord refuses a message that Discord would, and the publisher would then show nothing."""

    def name(n):
        return f"{n}".rjust(40, letter)

    weapons = [{"name": name(n), "slot": {0: "main", 1: "second"}.get(n, "stowed"), "hands": 0} for n in range(12)]
    armor = [{"name": name(n), "cover": 1, "absorption": 1} for n in range(12)]
    big = sheet(name(0), health=999, speed=12, weapons=weapons, armor=armor)
    await t.open(name=name(1))
    await t.upload("Ash", big)
    await t.do("Ash", "encounter join", side=name(2))
    await t.upload("GM", big | {"name": "Foe"}, npc=True)
    await t.do("GM", "encounter add", character="Foe", name=name(3), count=59, side=name(4))
    await t.do("GM", "encounter start")
    group = f"{name(3)} (all)"
    await t.do("GM", "gm damage", character=group, damage=111, stun=222)
    for n in range(10):
        await t.do("GM", "gm effect", character=name(0), name=name(n), attack=-20, defence=20, rounds=999)
    await t.do("GM", "map create", width=52, height=52)
    target = (await t.export())["fighters"][1]["name"]
    assert max(map(words(t.tracker).count, SIDE_SHAPES)) == 60
    await t.do("GM", "map off")
    for label in ("Attack", "Act", "Formation", "Cover", "Reactions"):
        assert "error id" not in await t.click("Ash", label, t.tracker)
    for command, options in (("odds", {"target": target}), ("status", {"character": name(0)}), ("character show", {})):
        assert (await t.do("Ash", command, **options)).messages[0].embeds
    await t.do("Ash", "attack", target=target)
    await t.do("Ash", "formation show")
    assert "More…" in await t.click("GM", "Other…")
    await t.do("GM", "attack", target=name(0), character=group)
    assert t.shown().count(" misses") + t.shown().count(" hits") == 60 and not t.public_with("Strike")
    for command in ("gm undo", "gm audit", "encounter log", "campaign show", "campaign history"):
        assert (await t.do("GM", command)).text
    await t.confirm("GM", "encounter end")
    assert t.shown().count("attacks hit") == 60
    assert json.loads(await (await t.do("GM", "campaign export")).file())["encounters"][0]["fight"]["ended"]
