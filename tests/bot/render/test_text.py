import re
import unicodedata

from bot.render.plain import in_words
from bot.render.text import escape
from tests.support.table import BLADE, sheet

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
    assert {user.id for message in t.history() for user in message.mentions} <= {t[HOSTILE[0]].id, t["GM"].id}
    assert [fighter["name"] for fighter in (await t.export())["fighters"]][:5] == HOSTILE


async def test_a_right_to_left_name_is_set_apart_wherever_it_is_shown(t):
    await t.fight([sheet("זאב", weapons=[BLADE | {"name": "سيف قديم"}])], start=False)
    await t.do("GM", "encounter add", character="Wolf", name="ذئب", count=2)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="ذئب 2", damage=1)
    await t.do("GM", "gm order", character="זאב", position=1)
    await t.do("GM", "attack", target="ذئب 9")
    await t.do("GM", "encounter add", character="Wolf", name="كلب", side="Party")
    await t.more("זאב", "Formation")
    shown = t.shown("GM") + t.shown("זאב") + "".join(await t.suggest("זאב", "attack", "target"))
    assert "\u2068ذئب 2\u2069" in shown
    assert not any(unicodedata.bidirectional(char) in ("R", "AL") for char in re.sub("\u2068.*?\u2069", "", shown))


def test_a_name_stays_text_when_plain_mode_removes_a_symbol_from_it():
    assert not in_words(escape("⚔ # Big")).startswith("#") and "://" not in in_words(escape("https:⚔//a.example"))
