import json
import re
from random import Random

import pytest

from bot.controls.base import parse
from tests.support.table import items, words


async def event(t, **options):
    return await t.do("GM", "encounter event", **options)


async def happened(t):
    return [each["happened"] for each in (await t.export()).get("events", ())]


async def on_a_map(t):
    """Ash has the turn, and must step onto column B to reach Bo."""
    await t.fight(["Ash", "Pip"], start=False)
    await t.do("GM", "map create", width=6, height=4)
    for name, square in (("Ash", "A1"), ("Pip", "A4"), ("Bo", "D1")):
        await t.do("GM", "map place", character=name, square=square)
    await t.do("GM", "encounter start")


async def test_an_event_that_cannot_work_is_refused_in_private_with_a_way_out(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Pip", damage=6)
    for options, told in (
        ({"say": "Oh"}, "Give one of round, hurt, down and area"),
        ({"round": 2, "down": "Bo", "say": "Oh"}, "exactly one cause"),
        ({"round": 2}, "Give say, reveal or damage"),
        ({"round": 1, "say": "Oh"}, "from 2 to 99"),
        ({"round": 100, "say": "Oh"}, "to 99"),
        ({"round": 2, "say": "x" * 501}, "at most 500 characters"),
        ({"round": 2, "damage": 2}, "Make an area of the map its only cause"),
        ({"round": 2, "reveal": "Wolf"}, "/encounter add lurking:True"),
        ({"area": "A1", "damage": 2}, "/map create"),
        ({"hurt": "Pip", "say": "Oh"}, "at half health or less already"),
        ({"round": 2, "remove": True}, "/status lists them"),
    ):
        assert told in await t.refusal("GM", "encounter event", **options), options


async def test_twenty_long_events_can_be_listed_and_one_must_go_to_make_room(t):
    await t.fight()
    for round in range(2, 22):
        await event(t, round=round, say="*" * 500)
    assert (await t.do("GM", "status")).text.count("When round") == 20
    assert "remove:True" in await t.refusal("GM", "encounter event", round=30, say="Oh")
    await event(t, round=2, remove=True)
    assert "When round 30 begins" in await event(t, round=30, say="Oh")


async def all_that_players_see(t, *, events):
    """One fight on a new server, with the same dice and choices whether or not the GM prepares events."""
    t.enter(t.env)
    chance, meddling, seen = Random(1), Random(1), []
    t.dice.clear()
    t.dice.extend(chance.randint(1, 6) for _ in range(300))

    async def note(*messages):
        for message in messages:
            gm = str(t["GM"].id).encode()
            seen.append([(x.filename, x.description, (await x.read()).replace(gm, b"GM")) for x in message.attachments])
            seen.append(re.sub(r"<(@|t:)\d+", "<", words(message)))
            buttons = (vars(parse(x.custom_id)) for x in items(message) if x.custom_id[0] == "b")
            seen.append([{k: v for k, v in x.items() if k not in ("encounter_id", "fight")} for x in buttons])

    async def meddle(number):
        before = [(message.id, words(message), message.edited_at) for message in t.history()]
        cause = meddling.choice(({"round": 90}, {"area": "F4", "damage": 3}, {"down": "Troll"}, {"hurt": "Pip"}))
        answers = [await event(t, say=f"Secret {number}", **cause)]
        assert "Prepared" in answers[0]
        if number % 2:
            answers += [await t.do("GM", f"gm {what}") for what in ("undo", "redo")]
        if number % 3 == 0:
            answers.append(await event(t, remove=True, **cause))
        assert all(answer.private for answer in answers)
        assert [(message.id, words(message), message.edited_at) for message in t.history()] == before

    await on_a_map(t)
    if events:
        await t.do("GM", "encounter add", character="Troll", lurking=True)
    asked = [("status", {}), ("map show", {}), ("encounter export", {}), ("encounter log", {})]
    asked += [("odds", {"target": "Bo"}), ("attack", {"target": "Bo"}), ("encounter event", {"round": 90})]
    for number, (command, options) in enumerate(asked[::-1] + asked[:3]):
        if events:
            await meddle(number)
        await note(*(await t.do("Ash", command, **options)).messages)
        for command, option in (("move", "to"), ("encounter event", "down"), ("encounter event", "reveal")):
            seen.append(await t.suggest("Ash", command, option))
        await t.do("GM", "gm resolve" if t.public_with("Strike") else "gm skip")
        if number % 4 == 3:
            await t.do("GM", "gm undo")
        await note(t.tracker)
    await t.confirm("GM", "encounter end")
    await note(*t.history(), *(await t.do("Ash", "encounter log")).messages)
    return seen


async def test_all_that_players_see_is_the_same_with_events_waiting_and_without(t):
    without, with_them = [await all_that_players_see(t, events=events) for events in (False, True)]
    assert len(without) > 100 and with_them == without


async def test_an_event_happens_once_survives_a_restart_and_its_text_stays_text(t):
    await t.fight()
    await event(t, hurt="Bo", say="**Help** @everyone [me](https://example.org)")
    await t.restart()
    await t.do("GM", "gm damage", character="Bo", damage=6)
    assert "> \\*\\*Help\\*\\* @\u200beveryone \\[me\\]" in t.last.content and not t.last.mention_everyone
    for command in ("gm heal", "gm damage"):
        await t.do("GM", command, character="Bo", damage=6)
    assert t.shown().count("Help") == 1 and "has happened" in await t.do("GM", "status")
    assert "Prepared an event. When Bo is at half health" in await t.do("GM", "gm audit")


async def test_an_event_follows_a_lurker_that_is_renumbered_and_undo_tells_only_what_changed(t):
    await t.fight()
    await t.do("GM", "encounter add", character="Wolf", count=3, lurking=True)
    await t.do("GM", "encounter add", character="Bandit", lurking=True, ward="Wolf 3")
    await event(t, down="Bo", reveal="Wolf 3")
    await event(t, down="Wolf 3", reveal="Bandit", say="My dog!")
    assert "Out of hiding: Wolf 1" in await t.do("GM", "gm damage", character="Bo", damage=12)
    assert "won" not in t.shown()
    undone = await t.do("GM", "gm undo")
    assert "Event waiting again. When Bo is down: reveals Wolf 3" in undone and "Bandit" not in undone
    redone = await t.do("GM", "gm redo")
    assert "Event put back. When Bo is down" in redone and "Bandit" not in redone and "Bandit" not in t.shown()
    assert "My dog!" in await t.do("GM", "gm damage", character="Wolf 1", damage=12)
    assert "guards Wolf 1" in await t.do("GM", "status", character="Bandit")
    assert "guards" not in await t.do("Ash", "status", character="Bandit")


async def test_an_event_about_someone_who_has_left_can_be_removed(t):
    await t.fight(wolves=2)
    await event(t, down="Wolf 2", say="A yelp")
    await t.do("GM", "gm remove", character="Wolf 2")
    assert "No event is prepared now" in await event(t, down="Wolf 2", remove=True)


async def test_removing_a_lurker_removes_the_events_that_watch_it_and_undo_brings_both_back(t):
    await t.fight()
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await event(t, down="Troll", say="A crash")
    await t.do("GM", "gm remove", character="Troll")
    assert await happened(t) == []
    undone = await t.do("GM", "gm undo")
    assert undone.private and "When Troll is down" in undone and "Lurking:" in undone


@pytest.mark.parametrize("display", ["brief", "full", "plain"])
async def test_a_trap_shows_in_the_open_window_and_after_the_move_in_the_result(t, display):
    await on_a_map(t)
    await t.do("GM", "campaign settings", display=display)
    await event(t, area="B1:B2", say="Click", damage=3)
    await t.do("Ash", "attack", target="Bo")
    assert "Click" in t.window.content and "The trap hurts Ash: 3 damage" in words(t.window)
    await t.do("Bo", "pass")
    assert re.search("moves to B1.*Click.*The trap hurts Ash.*misses", t.shown(), re.DOTALL)
    await t.do("GM", "gm undo")
    assert await t.of("Ash", "damage") == 0 and await happened(t) == [False]


async def test_an_event_that_happens_in_an_answer_is_undone_with_its_damage_and_not_twice(t):
    await on_a_map(t)
    await t.do("GM", "map place", character="Bo", square="A3")
    await t.do("Ash", "done")
    await t.do("Pip", "done")
    await t.do("Bo", "attack", target="Pip")
    await event(t, area="A2", damage=3)
    await t.do("Ash", "attack", target="Bo", to="A2")
    assert await t.of("Ash", "damage") == 3
    await t.do("GM", "gm undo")
    assert await t.of("Ash", "damage") == 0 and await happened(t) == []
    await t.do("GM", "gm redo")
    assert await t.of("Ash", "damage") == 3 and await happened(t) == [True]


async def test_a_trap_that_drops_someone_who_had_to_be_protected_loses_the_fight(t):
    await on_a_map(t)
    await t.do("GM", "encounter goal", kind="protect", character="Ash")
    await event(t, area="B1:B2", damage=12)
    told = await t.do("Ash", "attack", target="Bo")
    assert re.search("Ash moves to B1.*Ash is down.*never lands.*Foes won", told.text, re.DOTALL)


async def test_a_gm_who_plays_in_a_spar_is_shown_none_of_its_events(t):
    await t.fight(start=False)
    await t.do("GM", "encounter add", character="Bandit")
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await event(t, hurt="Bandit", say="Thunder", reveal="Troll")
    await t.do("GM", "scene save", name="Den")
    await t.confirm("GM", "encounter end")
    await t.do("GM", "spar", scene="Den")
    assert "kept from you too" in await t.refusal("GM", "encounter event", hurt="Bandit", remove=True)
    seen = [(await t.do("GM", "status")).text, (await t.do("GM", "encounter simulate", fights=2)).text]
    seen += [json.dumps(await t.export()), *await t.suggest("GM", "encounter event", "reveal")]
    assert not re.search("Thunder|Troll", "".join(seen))


@pytest.mark.database
async def test_a_campaigns_file_keeps_goals_events_tempers_and_who_is_out(t):
    await on_a_map(t)
    await t.do("GM", "encounter add", character="Troll", lurking=True, ward="Bo", gives_up="flees")
    await t.do("GM", "encounter goal", kind="defeat", character="Bo", rounds=4)
    await event(t, hurt="Bo", reveal="Troll")
    await event(t, area="B1:B2", say="Click", damage=3)
    await t.do("GM", "scene save", name="Den")
    await t.do("GM", "gm set", character="Pip", out="fled")
    await t.do("Ash", "attack", target="Bo")
    before, file = await t.state(), await (await t.do("GM", "campaign export")).file()
    t.channel = t.guild.create_text_channel("elsewhere")
    await t.do("GM", "campaign import", file=("saga.json", file), name="Copy")
    await t.do("GM", "encounter resume")
    assert await t.state() == before and "Click" in await t.do("GM", "scene show", name="Den")
    await t.do("GM", "gm undo")
    assert await happened(t) == [False, False]
    assert "Out of hiding: Troll" in await t.do("GM", "gm damage", character="Bo", damage=6)


async def test_an_event_can_watch_an_npc_that_was_sent_into_hiding(t):
    await t.fight(wolves=2)
    await t.do("GM", "gm set", character="Wolf 1", lurking=True)
    assert "Prepared" in await t.do("GM", "encounter event", down="Wolf 1", say="A howl.")
    await t.do("GM", "gm set", character="Wolf 1", lurking=False)
    assert "A howl." in await t.do("GM", "gm damage", character="Wolf 1", damage=12)
