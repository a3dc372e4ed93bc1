import re
from random import Random

import pytest

from bot.controls.base import parse
from tests.support.situations import delete_data
from tests.support.table import BLADE, HIT, items, labels, sheet, words

LURKERS = (
    {"character": "Bandit", "count": 2, "at": "F4:F5"},
    {"character": "Troll", "name": "Ash", "side": "Wild", "at": "E4"},
    {"character": "Goblin", "count": 40, "hidden": True, "autoplay": "hard"},
)


async def a_lurking_troll(t, **options):
    await t.fight(start=False)
    await t.do("GM", "map create")
    await t.do("GM", "encounter add", character="Troll", at="K7", lurking=True, **options)
    await t.do("GM", "encounter start")


async def names_in(t, who="GM"):
    return [fighter["name"] for fighter in (await t.export(who))["fighters"]]


def without_the_fight(button):
    return {name: value for name, value in vars(button).items() if name not in ("encounter_id", "fight")}


async def all_that_players_see(t, seed, *, lurkers):
    """One evening on a new server, with the same dice and choices whether or not the GM meddles with lurkers."""
    t.enter(t.env)
    chance, meddling, seen = Random(seed), Random(seed), []
    t.dice.clear()
    t.dice.extend(chance.randint(1, 6) for _ in range(500))

    async def note(*messages):
        for message in messages:
            gm = str(t["GM"].id).encode()
            files = [(x.filename, x.description, (await x.read()).replace(gm, b"GM")) for x in message.attachments]
            seen.append((re.sub(r"<(@|t:)\d+", "<", words(message)), files))
            seen.append([without_the_fight(parse(x.custom_id)) for x in items(message) if x.custom_id[0] == "b"])

    async def meddle():
        before = [(message.id, words(message), message.edited_at) for message in t.history()]
        command, options = meddling.choice(
            (
                ("map place", {"character": "Goblin (all)", "square": "A1:L8"}),
                ("gm set", {"character": "Goblin 3", "side": "Odd", "surprised": True}),
                ("gm remove", {"character": "Goblin 9"}),
                ("encounter add", {"character": "Wolf", "lurking": True}),
            )
        )
        answers = [await t.do("GM", command, **options)]
        if "Lurking:" in answers[0] and meddling.random() < 0.5:
            answers += [await t.do("GM", f"gm {what}") for what in ("undo", "redo", "undo")]
        assert all(answer.private for answer in answers)
        assert [(message.id, words(message), message.edited_at) for message in t.history()] == before

    await t.open(window="600" if seed % 2 else "60")
    await t.do("GM", "map create")
    for options in LURKERS if lurkers else ():
        assert (await t.do("GM", "encounter add", lurking=True, **options)).private
    await t.do("GM", "encounter add", character="Bandit", count=3)
    for who, hero in (("Ash", "Ironclad"), ("Pip", "Archer")):
        await t.do(who, "character create", name=who, like=hero, health=200)
        await note(*(await t.do(who, "encounter join")).messages)
    await t.do("GM", "character create", name="Stone", npc=True, health=999)
    await t.do("GM", "encounter add", character="Stone", side="Tame", at="A8")
    await t.do("GM", "encounter start")
    for _ in range(30):
        if lurkers:
            await meddle()
        who, square = chance.choice(("Ash", "Pip")), chance.choice(("E4", "F4", "F5", "G4"))
        command, options = chance.choice(
            (
                ("move", {"to": square}),
                ("attack", {"target": chance.choice(("Bandit 1", "Bandit 4", "Goblin 1", "Ash 2", "Gob"))}),
                ("status", {"character": chance.choice(("Goblin 1", "Bandit 2"))}),
                ("gm reveal", {"character": "Goblin 1"}),
                *((command, {}) for command in ("status", "map show", "encounter export", "encounter log", "done")),
            )
        )
        await note(*(await t.do(who, command, **options)).messages)
        for command, option in (("attack", "target"), ("move", "to"), ("gm reveal", "character"), ("gm set", "side")):
            seen.append(await t.suggest(who, command, option))
        await t.do("GM", "gm resolve" if t.public_with("Strike") else "gm skip")
        if chance.random() < 0.2:
            await t.do("GM", "gm undo")
        await note(t.tracker)
    await t.confirm("GM", "encounter end")
    await note(*t.history(), *(await t.do("Ash", "encounter log")).messages)
    return seen


@pytest.mark.parametrize("seed", range(2))
async def test_all_that_players_see_is_the_same_with_lurkers_and_without(t, seed):
    without, with_them = [await all_that_players_see(t, seed, lurkers=lurkers) for lurkers in (False, True)]
    assert len(without) > 200 and with_them == without


async def test_a_lurker_joins_last_on_its_square_or_the_nearest_and_undo_hides_it_again(t):
    await a_lurking_troll(t, hidden=True)
    await t.do("GM", "map place", character="Ash", square="K7")
    await t.restart()
    assert "Out of hiding: Troll" in await t.do("GM", "gm reveal", character="troll")
    assert await names_in(t) == ["Ash", "Bo", "Troll"] and await t.of("Troll", "square", "hidden") == ("K6", True)
    await t.do("GM", "gm undo")
    assert await names_in(t) == ["Ash", "Bo"] and (await t.export())["lurkers"][0]["square"] == "K7"


async def test_the_fight_is_not_decided_while_one_waits_and_the_gm_is_offered_it_in_private(t):
    await a_lurking_troll(t)
    await t.do("GM", "map place", character="Bo", square="D4")
    await t.do("GM", "gm damage", character="Bo", damage=11)
    await t.do("Bo", "reactions", mode="pass")
    t.load(HIT)
    await t.do("Ash", "attack", target="Bo")
    assert "won" not in t.shown("Ash") and not (await t.export("Ash"))["decided"]
    assert labels(t.last) == ["More…", "End turn", "Details"]
    assert labels(t.history("GM")[-1]) == ["Reveal Troll", "Finish without them"]
    assert "awaits you" in await t.do("GM", "fights")
    assert "the fight is not over: a lurker is still waiting" in t.shown("GM")
    await t.click("GM", "Reveal Troll")
    await t.do("GM", "gm damage", character="Troll", damage=99)
    assert "Party won" in t.shown()


async def test_a_gm_who_has_long_been_silent_is_offered_it_by_direct_message(t):
    await a_lurking_troll(t)
    await t.wait(3600)
    await t.do("Bo", "encounter leave")
    (direct,) = t["GM"].user.dm_channel.history()
    assert "/gm reveal" in direct.content and "Troll" in direct.content and "Troll" not in t.shown()


async def test_removing_the_last_lurker_decides_the_fight_and_adding_one_does_not_undecide_it(t):
    await a_lurking_troll(t)
    await t.do("GM", "gm damage", character="Bo", damage=99)
    await t.do("GM", "gm remove", character="Troll")
    shown = t.shown()
    await t.do("GM", "encounter add", character="Wolf", lurking=True)
    assert "Party won" in shown == t.shown() and "Troll" not in shown
    await t.click("GM", "Reveal Wolf")
    assert not (await t.export())["decided"]


async def test_a_lurker_of_the_winning_side_holds_nothing_up(t):
    await a_lurking_troll(t)
    await t.do("GM", "gm damage", character="Ash", damage=99)
    assert (await t.export("Ash"))["decided"]


async def test_with_the_gm_gone_it_comes_in_by_itself(t):
    await a_lurking_troll(t)
    await delete_data(t, "GM")
    await t.do("Bo", "encounter leave")
    assert await names_in(t, "Ash") == ["Ash", "Troll"]


async def test_one_with_a_round_comes_as_that_begins(t):
    await a_lurking_troll(t, in_round=2)
    await t.do("Ash", "done")
    assert "Troll" not in t.shown()
    await t.do("Bo", "done")
    assert await t.of("Troll", "square") == "K7"


async def test_a_party_can_start_with_every_foe_lurking_and_the_bot_plays_on(t):
    await t.fight(foes=(), start=False)
    await t.do("GM", "encounter add", character="Archer", side="Party", autoplay="hard")
    await t.do("GM", "encounter add", character="Wolf", count=2, lurking=True)
    await t.do("GM", "encounter start")
    await t.do("Ash", "autoplay", level="easy")
    await t.wait(30)
    assert "stand-off" in t.shown() and "won" not in t.shown()
    await t.do("GM", "gm reveal", character="Wolf")
    await t.wait(3)
    assert t.public_with("Strike")


async def test_revealing_one_of_a_group_leaves_no_gap_in_the_numbers(t):
    await t.fight(wolves=1)
    await t.do("GM", "encounter add", character="Wolf", count=3, lurking=True)
    assert (await t.suggest("GM", "gm reveal", "character"))[0] == "Wolf (lurking) · lurking"
    assert "Wolf 4 as Wolf 2" in await t.do("GM", "gm reveal", character="Wolf 4")
    await t.do("GM", "gm reveal", character="Wolf (all)")
    assert await names_in(t) == ["Ash", "Bo", "Wolf", "Wolf 2", "Wolf 3", "Wolf 4"]


async def test_undoing_a_change_to_lurkers_leaves_what_was_played_since(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    t.load(HIT, HIT)
    await t.click("Bo", "Strike")
    assert "Nobody is lurking" in await t.do("GM", "gm undo")
    assert await t.of("Ash", "damage") == 2 and "undone" not in await t.do("Ash", "encounter log")
    await t.do("GM", "gm undo")
    assert await t.of("Ash", "damage") == 0 and "Troll" in await t.do("GM", "gm audit")


async def test_undoing_a_change_to_lurkers_leaves_the_last_blow_as_players_saw_it(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "pass")
    before = await t.do("Ash", "status")
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("GM", "gm undo")
    assert "Last blow" in before and (await t.do("Ash", "status")).text == before.text


async def test_a_secret_change_to_a_lurkers_square_shows_the_gm_the_map_at_once(t):
    await a_lurking_troll(t)
    for command, options, shown in (
        ("map place", {"character": "Troll", "square": "B2"}, "Troll lurks on B2"),
        ("gm undo", {}, "Troll lurks on K7"),
        ("encounter add", {"character": "Wolf", "at": "C3", "lurking": True}, "Wolf lurks on C3"),
    ):
        answer = await t.do("GM", command, **options)
        assert answer.private and shown in answer.messages[0].attachments[0].description
    assert not (await t.do("GM", "gm set", character="Wolf", surprised=True)).messages[0].attachments


async def test_an_npc_goes_into_hiding_and_comes_out_on_its_edited_sheet(t):
    await t.fight(foes=(), wolves=1, start=False)
    await t.do("GM", "gm set", character="Wolf", lurking=True, on_ground=True, unused_actions=1)
    await t.do("GM", "encounter start")
    await t.do("GM", "character edit", character="Wolf", name="Warg", health=30)
    await t.do("GM", "gm set", character="Wolf", lurking=False)
    assert await t.of("Warg", "health", "on_ground", "unused_actions") == (30, True, 1)


@pytest.mark.parametrize(
    ("command", "options", "told"),
    [
        ("gm damage", {"character": "Troll", "damage": 1}, "Troll is lurking"),
        ("attack", {"target": "Troll", "character": "Ash"}, "/gm reveal brings it in"),
        ("gm reveal", {"character": "Bo"}, "Bo is in the fight already"),
        ("gm set", {"character": "Ash", "lurking": True}, "only NPCs lurk"),
        ("gm set", {"character": "Troll", "clinch": "Ash"}, "Leave controller and clinch out"),
        ("encounter add", {"character": "Wolf", "count": 58}, "lurkers included"),
        ("encounter add", {"character": "Wolf", "at": "Z99", "lurking": True}, "off the map"),
    ],
)
async def test_what_cannot_be_done_with_a_lurker_is_refused_with_a_way_out(t, command, options, told):
    await a_lurking_troll(t)
    assert told in await t.refusal("GM", command, **options)


async def test_a_simulation_counts_the_lurkers(t):
    await t.fight(foes=(), start=False)
    await t.do("GM", "encounter add", character="Troll", count=3, lurking=True)
    told = (await t.do("GM", "encounter simulate", fights=5, seconds=30)).text
    assert "Foes: 100%" in told and "Troll 3" in told


async def test_undoing_a_change_to_a_lurker_that_has_come_in_since_puts_it_back_once(t):
    await t.fight()
    await t.do("GM", "encounter add", character="Troll", in_round=2)
    await t.do("Ash", "done")
    for attack in range(3):
        await t.do("Bo", "attack", target="Ash")
        if attack == 2:
            await t.do("GM", "gm set", character="Troll", hidden=True)
        await t.click("Ash", "Pass")
    assert await names_in(t) == ["Ash", "Bo", "Troll"]
    await t.do("GM", "gm undo")
    assert await names_in(t) == ["Ash", "Bo"] and len((await t.export())["lurkers"]) == 1
    await t.do("GM", "gm redo")
    assert await names_in(t) == ["Ash", "Bo", "Troll"] and not (await t.export()).get("lurkers")


async def test_a_change_that_brings_a_lurker_in_at_once_is_undone_in_the_open(t):
    await a_lurking_troll(t)
    answer = await t.do("GM", "gm set", character="Troll", in_round=1)
    assert answer.private and "can see nothing" not in answer and "Out of hiding: Troll" in t.shown()
    await t.do("GM", "gm undo")
    assert await names_in(t) == ["Ash", "Bo"] and len((await t.export())["lurkers"]) == 1


async def test_an_undo_that_brings_an_overdue_lurker_in_cannot_be_redone_into_a_second(t):
    await a_lurking_troll(t, in_round=2)
    await t.do("GM", "encounter settings", turn_limit="60")
    await t.do("GM", "gm set", character="Troll", in_round=9)
    await t.wait(61)
    await t.do("Bo", "reactions", mode="pass")
    await t.wait(61)
    await t.do("GM", "gm undo")
    assert await names_in(t) == ["Ash", "Bo", "Troll"]
    assert "nothing to redo" in (await t.refusal("GM", "gm redo")).text.lower()


@pytest.mark.parametrize("who", ["GM", "Co"])
async def test_a_change_to_lurkers_tells_nobody_that_a_gm_is_back_or_has_taken_over(t, who):
    await t.fight(foes=(), wolves=1)
    await t.do("GM", "campaign gm", add=t["Co"])
    await t.do("Ash", "done")
    if who == "GM":
        await t.do("GM", "away")
    before = t.shown("Ash")
    for command, options in (("encounter add", {"character": "Troll", "lurking": True}), ("gm undo", {})):
        assert (await t.do(who, command, **options)).private and t.shown("Ash") == before


async def test_removing_all_lurkers_is_answered_in_private_and_undo_has_the_fight_wait_again(t):
    await a_lurking_troll(t)
    await t.do("GM", "encounter add", character="Wolf", count=2, lurking=True)
    await t.do("GM", "gm damage", character="Bo", damage=99)
    assert "Finish without them" in labels(t.history("GM")[-1])
    assert (await t.do("GM", "gm remove", character="all lurkers")).private and "Party won" in t.shown()
    await t.do("GM", "gm undo")
    assert not (await t.export())["decided"] and len((await t.export())["lurkers"]) == 3


async def test_a_removed_gm_is_told_of_no_lurker_and_the_one_who_is_left_is(t):
    await a_lurking_troll(t)
    t.appoint("Boss", manage_guild=True)
    await t.do("Boss", "campaign gm", add=t["Boss"], remove=t["GM"])
    told = t.shown("GM").count("Troll")
    await t.do("Bo", "encounter leave")
    assert t.shown("GM").count("Troll") == told and "lurker" not in await t.do("GM", "fights")
    assert "Troll" in t["Boss"].user.dm_channel.history()[-1].content and "lurker" in await t.do("Boss", "fights")


async def test_a_gm_whose_foes_all_lurk_can_go_away_and_leave_them_to_come_in(t):
    await t.fight(foes=(), start=False)
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("GM", "encounter start")
    await t.do("GM", "away")
    assert await names_in(t, "Ash") == ["Ash", "Troll"]


async def test_a_gm_cannot_hide_a_lurker_from_themselves_in_a_spar(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "spar", character="Duelist", foe="Wolf")
    assert "kept from you too" in await t.refusal("GM", "encounter add", character="Troll", lurking=True)


@pytest.mark.parametrize("by_itself", [False, True])
async def test_a_fighter_that_lurks_again_comes_back_no_fresher_than_it_left(t, by_itself):
    await t.fight(wolves=2)
    await t.do("GM", "gm set", character="Wolf 1", unused_actions=1)
    await t.do("GM", "gm damage", character="Wolf 1", damage=1, stun=3)
    await t.do("GM", "gm effect", character="Wolf 1", name="Dazed", attack=-1)
    fields = ("id", "damage", "stun", "unused_actions", "used_actions", "effects")
    before = await t.of("Wolf 1", *fields)
    await t.do("GM", "gm set", character="Wolf 1", lurking=True, **{"in_round": 2} if by_itself else {})
    assert "%" in await t.do("GM", "encounter simulate", fights=2)
    await t.restart()
    for _ in range(3) if by_itself else ():
        await t.do("GM", "gm skip")
    if not by_itself:
        await t.do("GM", "gm reveal", character="Wolf 1")
    assert await t.of("Wolf 1", *fields) == before


async def test_a_fighter_that_left_to_lurk_is_fresh_in_a_saved_scene(t):
    await t.fight(wolves=2)
    await t.do("GM", "gm damage", character="Wolf 1", damage=3, stun=3)
    await t.do("GM", "gm set", character="Wolf 1", lurking=True)
    saved = await t.do("GM", "scene save", name="Den")
    assert "Wolf" in saved and "damage" not in saved


async def test_lurkers_keep_their_places_among_the_sixty(t):
    await t.fight(start=False)
    await t.do("Ash", "encounter leave")
    await t.do("GM", "encounter add", character="Goblin", count=59, lurking=True)
    for who, options in (("Ash", {}), ("Cy", {"character": "Duelist"})):
        told = await t.refusal(who, "encounter join", **options)
        assert "60" in told and "lurk" not in told.text.lower()


async def test_a_lurker_whose_round_comes_on_a_full_map_waits_for_room(t):
    await t.fight(start=False)
    await t.do("GM", "map create", width=2, height=2)
    await t.do("GM", "encounter add", character="Goblin", count=3, in_round=1)
    await t.do("GM", "encounter start")
    assert len(await names_in(t)) == 4
    await t.do("GM", "gm remove", character="Goblin 1")
    assert "Goblin 3" in await names_in(t)


@pytest.mark.parametrize("role_is", ["kept", "lost", "deleted"])
async def test_the_offer_goes_only_to_someone_who_is_a_gm_now(t, role_is):
    await t.do("GM", "campaign create", name="Saga")
    role = t.appoint("Ex")
    await t.do("GM", "campaign gm", add=role)
    await t.do("Ex", "encounter new")
    await t.upload("Ash", sheet("Ash", weapons=[BLADE | {"power": 40, "reach": 3}]))
    await t.do("Ash", "encounter join")
    await t.do("Ex", "encounter add", character="Giant rat", reactions="pass")
    await t.do("Ex", "encounter add", character="Troll", lurking=True)
    await t.do("Ex", "encounter start")
    with t.env.time_context():
        guild = t.env.bot.get_guild(t.guild.id)
        if role_is == "deleted":
            await guild.get_role(role.id).delete()
        elif role_is == "lost":
            await (await guild.fetch_member(t["Ex"].id)).remove_roles(guild.get_role(role.id))
    await t.env.settle()
    before = t.shown("Ex").count("Troll")
    t.load(HIT)
    await t.do("Ash", "attack", target="Giant rat")
    told_the_real_gm = any("Troll" in message.content for message in t["GM"].user.dm_channel.history())
    assert (t.shown("Ex").count("Troll") > before, told_the_real_gm) == (role_is == "kept", role_is != "kept")
    assert ("lurker" in await t.do("Ex", "fights")) == (role_is == "kept")


async def test_the_gm_is_told_what_players_see_when_a_fighter_hides_and_comes_out_in_one_step(t):
    await t.fight(start=False)
    await t.do("GM", "encounter add", character="Wolf", count=2)
    await t.do("GM", "encounter start")
    await t.do("GM", "gm set", character="Wolf 1", in_round=1)
    assert "Players see only what the channel shows" in words(t.history("GM")[-1]) + words(t.history("GM")[-2])
    assert not any("Players see only" in words(message) for message in t.history())
