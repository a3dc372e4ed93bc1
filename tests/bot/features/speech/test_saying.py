import pytest

from bot import limits
from bot.fight import codec
from bot.store.connection.statements import Statement
from bot.store.schema import metadata
from tests.support.pictures import plain
from tests.support.table import HIT, sheet, words

FORGED = "@everyone <@1> **Bo is down.**\n# 🏁 Party won [x](https://a.example)"


async def log_of(t):
    return (await (await t.do("GM", "encounter log")).file()).decode()


async def test_speech_has_the_speakers_name_and_portrait_and_needs_no_fight(t):
    await t.upload("Ash", sheet("Ash"))
    await t.do("Ash", "character edit", portrait=plain())
    answer = await t.do("Ash", "say", text="Well met.")
    assert not answer.private and "💬 Ash\n> “Well met.”\nSaid in character, by its player" in answer
    assert answer.messages[0].embeds[0].thumbnail.url and len(answer.messages[0].attachments) == 1


async def test_speech_in_an_open_window_takes_no_action_and_leaves_the_window_last(t):
    await t.fight(["Ash"], ["Bo"])
    await t.do("Ash", "attack", target="Bo")
    before = await t.state()
    await t.do("Bo", "say", text="You will not pass.")
    assert await t.state() == before and t.last.id == t.window.id and t.shown().count("You will not pass") == 1
    await t.do("GM", "gm undo")
    assert "> 💬 **Bo**: “You will not pass.”\n" in await log_of(t)
    assert "puts back" in await t.do("GM", "gm redo")


async def test_a_gm_narrates_or_speaks_as_anyone_and_is_shown_to(t):
    await t.fight(["Alice"], ["Bo"], wolves=1)
    assert "📜 The narrator\n> Mist rises.\nNarration by the GM" in await t.do("GM", "say", text="Mist rises.")
    assert "💬 Wolf\n" in await t.do("GM", "say", text="Grr", character="wolf")
    assert "💬 Al\n> “Ale?”\nSaid in character, by the GM" in await t.do("GM", "say", text="Ale?", character="Al")
    assert "> 📜 The GM narrates: Mist rises." in await log_of(t)


@pytest.mark.parametrize(
    ("who", "options", "why"),
    [
        ("Bo", {"character": "Ash"}, "not yours"),
        ("Bo", {"character": "Wolf"}, "not yours"),
        ("Bo", {"character": "The narrator"}, "There is no"),
        ("Zed", {}, "You have no character"),
        ("Bo", {"text": "\u200b "}, "says nothing"),
        ("Bo", {"text": "a" * 1001}, "the most is 1000"),
    ],
)
async def test_what_cannot_be_said_is_refused(t, who, options, why):
    await t.fight(["Ash"], ["Bo"], wolves=1)
    assert why in await t.refusal(who, "say", **{"text": "I give up."} | options)


async def test_speech_is_rationed(t):
    await t.upload("Ash", sheet("Ash"))
    for _ in range(int(limits.SPEECH.capacity)):
        assert not (await t.do("Ash", "say", text="Again")).private
    assert "Try again in 5 s" in await t.refusal("Ash", "say", text="Again")
    await t.wait(5)
    assert not (await t.do("Ash", "say", text="Again")).private


@pytest.mark.parametrize("display", ["brief", "full", "plain"])
async def test_speech_stays_one_quoted_line_of_text_that_mentions_nobody(t, display):
    await t.fight(["Ash"], ["Bo"])
    await t.do("GM", "campaign settings", display=display)
    await t.do("Ash", "say", text=FORGED)
    await t.do("Ash", "attack", target="Bo", say=FORGED)
    await t.do("Bo", "pass")
    raw = "\n".join(text for x in t.history() for text in (x.content, *(embed.description for embed in x.embeds)))
    lines = [line for line in raw.splitlines() if "Party won" in line]
    assert len(lines) == 2 and all(line.startswith("> ") and "\\*\\*Bo is down" in line for line in lines)
    assert "@everyone" not in raw and "https://" not in raw and not any(x.mention_everyone for x in t.history())


async def test_a_description_is_shown_in_the_window_and_with_the_result_and_undone_with_it(t):
    await t.fight(["Ash"], ["Bo"])
    await t.do("Ash", "attack", target="Bo", say="Then I go through you.")
    assert "💬 Ash: “Then I go through you.”\nAsh attacks Bo" in words(t.window)
    await t.restart()
    t.load(HIT, HIT)
    await t.do("Bo", "attack", target="Ash", say="Try it.")
    assert "“Then I go through you.”\n> 💬 Bo: “Try it.”\nAsh attacks Bo" in words(t.last)
    assert t.shown().count("go through") == 1
    await t.do("GM", "gm undo")
    assert "~~💬 **Ash**: “Then I go through you.”~~ (undone)" in await log_of(t)


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("move", {"to": "the door"}),
        ("act", {"action": "evade"}),
        ("act", {"action": "surrender"}),
        ("grapple", {"target": "Bo", "technique": "hold"}),
        ("use", {"manoeuvre": "Net", "target": "Bo"}),
        ("attack", {"target": "Bo", "times": 3}),
    ],
)
async def test_every_action_takes_a_description_once(t, command, options):
    await t.fight(["Ash"], ["Bo"])
    await t.do("GM", "manoeuvre add", name="Net", character="Ash")
    await t.do("Bo", "reactions", mode="pass")
    assert "the most is 200" in await t.refusal("Ash", command, say="a" * 201, **options)
    await t.do("Ash", command, say="Watch this.", **options)
    assert t.shown().count("Watch this.") == (await log_of(t)).count("Watch this.") == 1


async def test_someone_who_only_watches_a_duel_stays_out_of_its_log(t):
    await t.upload("Zed", sheet("Zed"))
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    assert "Boo!" in await t.do("Zed", "say", text="Boo!")
    await t.do("Bo", "say", text="Hush.")
    assert "Boo!" not in await log_of(t) and "Hush." in await log_of(t)


@pytest.mark.database
async def test_speech_goes_out_and_back_in_with_the_campaign_and_privacy_erases_every_copy(t):
    await t.fight(["Ash"], ["Bo"], window="12h")
    await t.do("Ash", "say", text="Secret one")
    await t.do("Bo", "say", text="This stays")
    await t.do("Ash", "attack", target="Bo", say="Secret two")
    await t.do("GM", "gm damage", character="Bo", damage=1)
    exported = await (await t.do("GM", "campaign export")).file()
    assert "Imported" in await t.do("GM", "campaign import", file=("c.json", exported), name="Copy")

    async def stored():
        rows = [
            row for table in metadata.sorted_tables for row in await t.env.bot.app.db.fetch(Statement(table.select()))
        ]
        return repr(list(map(tuple, rows))) + "".join(
            codec.snapshot_text(x) for row in rows if (x := getattr(row, "snapshot", None))
        )

    assert (await stored()).count("Secret one") == 4 and (await stored()).count("Secret two") == 6
    await t.do("Ash", "privacy")
    await t.click("Ash", "Delete my data")
    await t.click("Ash", "Confirm")
    assert "Secret" not in await stored() and str(t["Ash"].id) not in await stored()
    await t.do("GM", "gm undo")
    await t.do("Bo", "pass")
    assert "This stays" in await log_of(t) and "Secret" not in await log_of(t)
