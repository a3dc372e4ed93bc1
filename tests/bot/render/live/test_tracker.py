import json
import re

import pytest

from bot.render.counters import SIDE_SHAPES
from bot.store import fights
from tests.support.table import BLADE, sheet, words


async def marks(t):
    """Each fighter's shape, as /status has it, and the label on its token."""
    shapes = re.findall(rf"([{''.join(SIDE_SHAPES)}]) ([\w ]+?)(?: `\w+`)? ❤", (await t.do("GM", "status")).text)
    async with t.env.bot.app.db.read() as conn:
        fight = (await fights.live_in(conn, t.channel.id)).fight
    labels = {fighter.name: fight.seats[fighter.id].label for fighter in fight.encounter}
    return {name: (shape, labels[name]) for shape, name in shapes}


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
    assert "57, 58, 59" in words(t.tracker)
    assert re.search("57, 58, 59.*\n.*111 damage and 222 stun", (await t.do("Ash", "status")).text)
    await t.do("GM", "map off")
    assert "error id" not in await t.more("Ash", "Reactions")
    for label in ("Formation", "Cover"):
        assert "error id" not in await t.more("GM", label)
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


async def test_the_tracker_is_posted_anew_for_each_turn_and_mentions_whoever_is_up(t):
    await t.fight()
    first = t.tracker.id
    await t.click("Ash", "End turn")
    assert t.tracker.id > first and t.history()[-1].id == t.tracker.id
    assert [user.id for user in t.tracker.mentions] == [t["Bo"].id]


async def test_a_gm_is_not_called_up_by_their_own_move(t):
    await t.fight(foes=(), wolves=2)
    await t.do("Ash", "done")
    await t.do("GM", "done")
    # simcord ignores `allowed_mentions` in the answer to a command, so this reads what the bot sent.
    *_, answer = (call.json["data"] for call in t.env.http_requests if call.path.endswith("/callback"))
    assert "Wolf 2" in answer["content"] and answer["allowed_mentions"] == {"parse": []}


async def test_labels_and_colours_stay_through_leaving_returning_reordering_and_renaming(t):
    await t.fight(["Bandit"], ["Barb"], wolves=2, start=False)
    await t.do("GM", "encounter add", character="Wolf", name="Wight", count=3, side="Dead")
    await t.do("GM", "map create")
    await t.do("GM", "encounter start")
    before = await marks(t)
    assert [before[f"Wight {n}"][1] for n in (1, 2, 3)] == ["Wi1", "Wi2", "Wi3"] and before["Wolf 2"][1] == "W2"
    await t.do("GM", "gm remove", character="Wolf 1")
    await t.do("Bandit", "encounter leave")
    await t.do("GM", "encounter add", character="Bandit", name="Baron")
    await t.do("GM", "encounter add", character="Wolf")
    await t.do("GM", "gm order", character="Wight (all)", position=1)
    await t.do("Bandit", "character edit", name="Zed")
    await t.do("Bandit", "encounter join")
    await t.restart()
    await t.do("GM", "gm skip")
    after = await marks(t)
    assert after.pop("Zed") == before.pop("Bandit") and after.pop("Wolf 3") == ("🟥", "W3")
    assert after.pop("Baron")[1] not in ("Ba", before["Barb"][1]) and after == {
        k: v for k, v in before.items() if k != "Wolf 1"
    }


@pytest.mark.parametrize("sides", [("Foes", "Party", "Wild"), ("Wild", "Party", "Foes")])
async def test_a_sides_colour_does_not_depend_on_who_joined_first(t, sides):
    await t.open()
    for side in sides:
        await t.do("GM", "encounter add", character="Wolf", side=side)
    assert "Sides: 🔵 Party · 🟥 Foes · 🔶 Wild" in t.shown()


async def test_a_side_that_was_empty_for_a_while_does_not_come_to_share_its_colour(t):
    await t.fight(["Ash", "Pip"])
    for fighter, side in (("Bo", "Wild"), ("Bo", "Foes"), ("Pip", "Cult"), ("Bo", "Wild")):
        await t.do("GM", "gm set", character=fighter, side=side)
    assert "Sides: 🔵 Party · 🔶 Wild · 🔺 Cult" in words(t.tracker)


async def test_a_fighter_has_all_its_counters_and_the_key_stays_after_the_first_round(t):
    knife = BLADE | {"name": "Knife", "slot": "second"}
    await t.fight([sheet("Ash", weapons=[BLADE, knife])], [sheet("Bo", health=10, speed=2)])
    await t.do("GM", "gm damage", character="Ash", damage=3, stun=2)
    assert re.search(r"Ash ❤️7/12 ●●✕🗡️\W+2 stun\W+loses ● at ❤️4\n🟥 Bo ❤️10/10 ●●\n", words(t.tracker))
    for name in ("Ash", "Bo"):
        await t.do(name, "done")
    assert "Round 2" in words(t.tracker) and "✕ lost to wounds" in words(t.tracker)


async def test_folding_keeps_the_turn_order(t):
    await t.fight(["Ash"], (), wolves=7)
    await t.do("GM", "gm damage", character="Wolf 3", damage=1)
    assert re.findall(r"Wolf [\d, ]*\d", t.tracker.embeds[0].description) == ["Wolf 1, 2", "Wolf 3", "Wolf 4, 5, 6, 7"]


async def test_undo_and_redo_bring_back_the_last_blow_of_their_moment(t):
    await t.fight()
    await t.do("Bo", "reactions", mode="pass")
    t.load((6, 1))
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm undo")
    assert "Last blow" not in words(t.tracker)
    await t.do("GM", "gm redo")
    assert "Last blow: Ash hit Bo for 2." in words(t.tracker)


async def test_beside_a_map_a_long_story_ends_by_repeating_its_last_blow(t):
    await t.fight([sheet("Ash", speed=1, health=2)], ["Bo", "Cy"])
    await t.do("GM", "map create", width=6, height=4)
    for name, square in (("Ash", "B2"), ("Bo", "C2"), ("Cy", "C3")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "gm set", character="Bo", unused_actions=1)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Cy", "Pass")
    t.load((6, 1))
    await t.click("Bo", "Strike")
    assert re.search(r"(?s)Ash is down.*Last blow: Bo hit Ash for 2", t.last.content)


async def test_an_empty_second_weapon_promises_no_attack(t):
    pistol = {"name": "Pistol", "kind": "gun", "range": 20, "shots": 1, "slot": "second"}
    await t.fight([sheet("Ash", weapons=[BLADE, pistol])])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo", weapon="Pistol")
    await t.do("Ash", "done")
    await t.do("Bo", "done")
    assert "3 actions, and a free Pistol load" in words(t.last)
