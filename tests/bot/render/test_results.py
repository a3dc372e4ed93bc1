import re

import pytest

from tests.support.table import HIT, MISS, labels, sheet, words


async def with_cover(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"])
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Ash", "attack", target="Bo")
    await t.tap("Cy", "Pass")
    await t.tap("Bo", "Strike")
    t.load(HIT, HIT, MISS)
    await t.tap("Pip", "Strike")


async def test_a_result_tells_each_blow_as_it_lands_then_who_is_up_and_then_the_counters(t):
    await with_cover(t)
    lines = words(t.last).splitlines()
    assert lines[:5] == [
        "Ash attacks Bo. Bo interferes.",
        "Pip covers Ash and hits Bo first: 2 damage (🎲9 v 4).",
        "Then Bo, interfering, hits Ash: 2 damage (🎲9 v 4).",
        "After the interference, Ash misses Bo (🎲4 v 9).",
        f"<@{t['Ash'].id}>, your turn: 2 actions.",
    ]
    assert all(x in words(t.last) for x in ("Ash ❤️10/12 ●●○", "Pip ❤️12/12 ●●○", "Bo ❤️10/12 ●●○"))


async def test_details_has_every_sum_of_that_exchange_in_private_even_after_the_fight(t):
    await with_cover(t)
    result = t.last
    await t.do("Ash", "attack", target="Cy")
    await t.confirm("GM", "encounter end")
    details = await t.click("Zed", "Details", result)
    assert details.private and "on Cy" not in details
    for told in ("may move 2 m", "Cy passes", "🎲6 + 3 Blade = 9 against Bo's 🎲1 + 3 Blade = 4", "power 2 · sharp"):
        assert told in details


async def test_details_leave_out_an_answer_that_was_undone_and_keep_a_hidden_fighters_sums_for_the_gm(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("GM", "gm set", character="Bo", hidden=True)
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm damage", character="Cy", damage=1)
    await t.do("Cy", "move", to="off")
    await t.do("GM", "gm undo")
    await t.do("GM", "gm resolve")
    assert "🎲6 v 3+?" in words(t.last)
    theirs, gms = await t.tap("Ash", "Details"), await t.tap("GM", "Details")
    assert "quick attack" in theirs and "Cy" not in theirs and "Bo's 🎲3 + ?" in theirs and "Bo's 🎲3 + 3" in gms


@pytest.mark.parametrize(
    ("command", "options", "dice", "told"),
    [
        ("move", {"to": "behind the cart"}, (), "Ash moves “behind the cart”."),
        ("act", {"action": "stow", "to": "back"}, (), "Ash moves “back” and stows Blade."),
        ("act", {"action": "evade"}, (), "Ash evades."),
        ("improvise", {"description": "Shout", "cost": "quick"}, (), "Ash does it: “Shout”."),
        ("improvise", {"description": "Leap", "cost": "quick", "difficulty": 9}, HIT, "a 6 beats a 1"),
        ("attack", {"target": "Bo", "style": "heave"}, MISS, "misses (🎲1 v 9). Blade lies on the ground."),
        (
            "grapple",
            {"target": "Bo", "technique": "trip", "then": "let-go"},
            HIT + HIT,
            "succeeds (🎲9 v 4). Bo stays up.",
        ),
        (
            "grapple",
            {"target": "Bo", "technique": "throw"},
            HIT,
            "throw Bo and succeeds (🎲9 v 4). Bo falls: 1 damage and 2 stun. Ash holds Bo.",
        ),
    ],
)
async def test_every_kind_of_action_is_told_briefly(t, command, options, dice, told):
    await t.fight()
    await t.do("Bo", "reactions", mode="pass")
    t.load(dice)
    assert told in await t.do("Ash", command, **options)


async def test_the_full_display_has_every_sum_and_the_turns_controls(t):
    await t.fight()
    await t.do("GM", "campaign settings", display="full")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.tap("Bo", "Pass")
    assert "🎲6 + 3 Blade = 9" in words(t.last) and "Bo passes" in words(t.last) and "End turn" in labels(t.last)


SYMBOLS = re.compile("[^\x00-\x7f“”’…−\u2003]")


async def test_the_plain_display_takes_effect_at_once_everywhere_and_has_no_embed_or_symbol(t):
    await t.fight([sheet("Ash", speed=6)], wolves=1)
    await t.do("GM", "map create", arena="Bridge")
    arena, t.channel = t.channel, t.guild.create_text_channel("general")
    await t.do("GM", "campaign settings", display="plain")
    t.channel, mark = arena, arena.history()[-1].id
    assert "Ash (Party, on " in words(t.last) and "health 12 of 12, 6 actions ready" in words(t.last)
    await t.do("GM", "map off")
    await t.tap("Ash", "More…")
    await t.do("Ash", "attack", target="Bo")
    assert not t.window.embeds and not SYMBOLS.search(t.window.content)
    t.load(HIT, HIT)
    await t.tap("Bo", "Strike")
    assert "(9 against 4)" in t.last.content and "health 10 of 12, 5 actions ready, 1 lost" in t.last.content
    await t.tap("Ash", "Details")
    for command in ("status", "encounter log", "character show", "roll", "gm undo", "fights"):
        await t.do("GM" if command == "gm undo" else "Ash", command)
    await t.confirm("GM", "encounter end")
    for message in (message for message in t.history("Ash") if message.id >= mark):
        assert not message.embeds and not SYMBOLS.search(message.content), message.content


async def test_the_largest_fight_fits_the_plain_display_and_status_has_all_of_it(t):
    await t.fight(foes=(), wolves=1, start=False)
    await t.do("GM", "encounter add", character="Wolf", name="Wolf of the far northern forests", count=58)
    await t.do("GM", "campaign settings", display="plain")
    await t.do("GM", "encounter start")
    assert "End turn" in labels(t.last) and "health 12 of 12" in t.last.content
    await t.do("GM", "gm damage", character="Wolf", damage=12)
    assert "Down: Wolf" in t.last.content
    status = await t.do("Ash", "status")
    assert len(status.messages) > 1 and status.text.count("loses an action at") == 59


async def test_by_post_the_blow_that_decides_the_fight_calls_the_gm(t):
    await t.fight(foes=[sheet("Bo", health=2)], window="12h")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.tap("Bo", "Pass")
    assert [user.id for user in t.last.mentions] == [t["GM"].id] and labels(t.last)[0] == "End the fight"


async def test_a_move_is_told_before_the_push_that_undoes_it(t):
    await t.fight(start=False)
    await t.do("GM", "map create", width=8, height=3)
    for name, square in (("Ash", "B2"), ("Bo", "E2")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")
    await t.do("Ash", "act", action="stow", to="D2")
    t.load(HIT, HIT)
    await t.do("Bo", "grapple", target="Ash", technique="push", then="let-go")
    assert re.findall(r"[A-H]2", t.last.content) == ["D2", "C2"] and await t.of("Ash", "square") == "C2"


@pytest.mark.parametrize("display", ["brief", "plain", "full"])
@pytest.mark.parametrize("window", ["60", "1h"])
async def test_removing_the_attacker_in_an_open_window_posts_no_empty_message(t, display, window):
    await t.fight(["Ash", "Pip"], window=window)
    await t.do("GM", "campaign settings", display=display)
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm remove", character="Ash")
    assert all(message.content.strip() or message.embeds for message in t.history())
    assert "Ash leaves the fight" in t.shown() and re.search("but leaves the fight first|quick attack", t.shown())
