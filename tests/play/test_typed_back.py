"""Whatever the bot prints for a person to choose is accepted when it is typed back."""

import re
import unicodedata

import pytest
from discord import app_commands

from bot import content, durations, refusals
from bot.content import manual
from bot.render.refusals import HINTS
from bot.render.text import escape
from rules import Refusal
from rules.deeds import DEEDS
from tests.table import BLADE, MISS, items, sheet, words

AWKWARD = ("Dr. Vex", "🔥 Imp", "זאב", "Al_*the*_Bold", "Ash · Elder", "C4", "Zoë", "Rat (all)")


def test_every_length_of_time_is_read_as_it_is_told():
    assert all(durations.parse(durations.tell(n)) == n for n in range(durations.SHORTEST, durations.LONGEST + 1))


@pytest.mark.parametrize("text", ["1h30m", "1h30", "1 Hour and 30 minutes", "1,5 h", "90 min", "1 h, 30 min.", "5400"])
def test_a_time_is_read_as_people_write_it(text):
    assert durations.parse(text) == 5400


@pytest.mark.parametrize("text", ["", "h", "30 min 1 h", "20 30", "1 h 1 h", "1 h and", "-20", "1:30", "1 d 1 s"])
def test_what_is_no_time_is_refused(text):
    with pytest.raises(Refusal):
        durations.parse(text)


async def test_every_topic_title_and_action_opens_a_page_in_either_book(t):
    for command, own in (("help", manual.help_pages()), ("rules", manual.rules())):
        for topic, page in {**manual.help_pages(), **manual.rules(), **own}.items():
            for typed in (topic, page.title):
                answer = await t.do("Ash", command, topic=typed)
                assert answer.messages[0].embeds[0].title == page.title, (command, typed)
        for label in await t.suggest("Ash", command, "topic"):
            assert (await t.do("Ash", command, topic=label)).messages[0].embeds[0].title in label
    for deed in DEEDS.values():
        assert (await t.do("Ash", "help", topic=deed.name)).messages[0].embeds, deed.name
    for typed, title in (("/gm undo", "Running the table"), ("Guided fight", "1 of 8"), ("choke", "Grappling")):
        assert title in await t.do("Ash", "help", topic=typed)


async def test_every_name_of_an_action_can_be_planned(t):
    sling = {"name": "Dart", "kind": "thrown", "range": 9, "slot": "second"}
    await t.fight(["Ash", sheet("Pip", weapons=[BLADE, sling])])
    menu = await t.click("Pip", "Formation")
    offered = next(item for item in items(menu.messages[0]) if "Add an action" in (item.placeholder or "")).options
    labels = [*(option.label for option in offered if option.label != "More…"), *(d.name for d in DEEDS.values())]
    for label in (*labels, *await t.suggest("Pip", "formation plan", "action"), "Improvise…"):
        plan = await t.do("Pip", "formation plan", leader="Ash", action=label, description="A stunt")
        assert "next turn" in plan and ("with Dart" in plan) == bool(re.search("· Dart|(quick|powerful) throw", label))
        await t.do("Pip", "formation cancel")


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


async def test_every_suggestion_is_understood_as_its_label(t):
    await t.fight([sheet("Ash", weapons=[BLADE | {"name": "Old · Blade"}]), "🔥 Imp"], wolves=2)
    await t.do("GM", "map create")
    needs = {
        ("attack", "target"): {}, ("attack", "weapon"): {"target": "Bo"}, ("move", "to"): {}, ("cover", "ally"): {},
        ("gm damage", "character"): {"stun": 1}, ("gm set", "side"): {"character": "Bo"}, ("map create", "arena"): {},
        ("encounter add", "character"): {}, ("character show", "character"): {}, ("campaign use", "name"): {},
        ("weapon add", "like"): {"name": "Old · Blade"}, ("weapon edit", "name"): {"power": 4},
    }  # fmt: skip
    before = await t.export()
    for (command, option), more in needs.items():
        who = "GM" if command.startswith(("gm", "map", "encounter")) else "Ash"
        labels = await t.suggest(who, command, option)
        assert labels, (command, option)
        for label in labels[:12]:
            answer = await t.do(who, command, **more, **{option: label})
            assert not re.search("There is no .* called|could be|say where", answer.text), (label, answer)
            if await t.state() != {key: value for key, value in before.items() if key not in ("steps", "names")}:
                await t.do("GM", "gm undo")


async def test_a_name_cut_short_on_a_crowded_tracker_is_found(t):
    await t.open()
    await t.do("GM", "encounter add", character="Wolf", name="_" * 12 + "Servant of the Outer Dark", count=60)
    await t.do("GM", "map create", width=20, height=20)
    await t.do("GM", "encounter start")
    for number in (1, 11):
        shown = re.search(rf"`{number}S` (\S+…\S* ?{number}) ", words(t.tracker))[1]
        assert f"Dark {number}\n" in await t.do("GM", "status", character=shown)


async def test_the_name_of_one_who_has_left_finds_nobody_else(t):
    await t.fight(["Al", "Alice"], wolves=10)
    await t.do("GM", "gm remove", character="Wolf 1")
    await t.do("Al", "encounter leave")
    for command, options in (("gm damage", {"damage": 1}), ("gm remove", {}), ("encounter leave", {}), ("status", {})):
        assert "no longer in this fight" in await t.refusal("GM", command, character="wolf 1", **options)
    assert "no longer in this fight" in await t.refusal("Alice", "cover", ally="Al")
    assert "Al's damage goes from 0 to 2" in await t.do("GM", "gm damage", character="al", damage=2)
    assert "Wolf 11 joins" in await t.do("GM", "encounter add", character="Wolf")


async def test_a_weapon_that_was_thrown_is_not_the_beginning_of_another_and_can_be_walked_to(t):
    spear = {"name": "Spear", "kind": "thrown", "range": 20, "combat": 3}
    await t.fight([sheet("Ash", speed=6, weapons=[spear, BLADE | {"name": "Spearhead", "slot": "second"}])])
    await t.do("GM", "map create")
    await t.do("Bo", "reactions", mode="pass")
    square = await t.of("Bo", "square")
    t.load(MISS)
    assert f"Spear lies on the ground at {square}" in await t.do("Ash", "attack", target="Bo")
    assert "does not have Spear at hand" in await t.refusal("Ash", "attack", target="Bo", weapon="Spear")
    assert f"Spear lies at {square}" in await t.do("Ash", "map show")
    assert await t.suggest("Ash", "act", "weapon", action="pick-up") == [f"Spear · at {square}"]
    assert f"Move toward {square} first" in await t.refusal("Ash", "act", action="pick-up")
    for to in (f"toward {square}", "toward Spear"):
        assert "moves to" in await t.do("Ash", "move", to=to)
    assert "picks up Spear" in await t.do("Ash", "act", action="pick-up")


async def test_a_new_side_is_not_taken_for_one_that_it_begins(t):
    await t.open()
    for typed, side in (("Wolves of Ur", "Wolves of Ur"), ("Wolves", "Wolves"), ("Foe", "Foe"), ("🟥 foes", "Foes")):
        assert f"joins {side}." in await t.do("GM", "encounter add", character="Wolf", side=typed)


async def test_a_right_to_left_name_is_set_apart_wherever_it_is_shown(t):
    await t.fight([sheet("זאב", weapons=[BLADE | {"name": "سيف قديم"}])], start=False)
    await t.do("GM", "encounter add", character="Wolf", name="ذئب", count=2)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm damage", character="ذئب 2", damage=1)
    await t.do("GM", "gm order", character="זאב", position=1)
    await t.do("GM", "attack", target="ذئب 9")
    await t.click("זאב", "Formation")
    shown = t.shown("GM") + t.shown("זאב") + "".join(await t.suggest("זאב", "attack", "target"))
    assert "\u2068ذئب 2\u2069" in shown
    assert not any(unicodedata.bidirectional(char) in ("R", "AL") for char in re.sub("\u2068.*?\u2069", "", shown))


def test_no_two_refusals_share_a_code_and_each_has_a_way_out():
    books = (refusals.engine, refusals.general, refusals.play, refusals.campaign)
    assert len(refusals.WORDINGS) == sum(len(book.WORDINGS) for book in books)
    assert not refusals.WORDINGS.keys() & refusals.WAYS_OUT.keys() and set(HINTS) <= {
        *refusals.WORDINGS,
        *refusals.WAYS_OUT,
    }
    assert {wording.rule for wording in refusals.WORDINGS.values()} <= {None, *manual.rules()}


async def test_every_command_that_advice_or_the_manual_names_exists_with_those_options(t):
    tree = {c.qualified_name: c for c in t.env.bot.tree.walk_commands()}
    texts = [*HINTS.values(), *refusals.WAYS_OUT.values(), *(wording.advice for wording in refusals.WORDINGS.values())]
    texts += [content.text(name) for name in ("help.md", "rules.md", "privacy.md")]
    named = re.findall(r"(?<![\w/])/([a-z]+)(?: ([a-z-]+)\b(?!:))?((?: \w+:[\w{}-]+)*)", "\n".join(texts))
    assert len(named) > 80
    for first, second, options in named:
        command = tree[first] if isinstance(tree[first], app_commands.Command) else tree[f"{first} {second}"]
        for option, value in re.findall(r"(\w+):(\S+)", options):
            choices = [choice.value for choice in command.get_parameter(option).choices]
            assert not choices or value in choices
