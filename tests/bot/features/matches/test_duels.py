import pytest

from tests.support.table import HIT, labels, sheet, words

pytestmark = pytest.mark.database


async def a_duel(t, **options):
    await t.upload("Ash", sheet("Ash"))
    await t.upload("Bo", sheet("Bo", health=2))
    await t.do("Ash", "duel", opponent=t["Bo"], **options)
    await t.click("Bo", "Accept")


async def a_duel_won(t):
    await a_duel(t)
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")


async def test_the_challenge_is_one_message_that_calls_on_the_opponent(t):
    await t.do("Ash", "duel", opponent=t["Bo"], arena="Bridge")
    (challenge,) = t.history()
    assert labels(challenge) == ["Accept", "Fight as…", "Decline"] and challenge.attachments
    assert challenge.content.startswith(f"<@{t['Bo'].id}>, <@{t['Ash'].id}> challenges you")
    assert "you are challenged" in await t.do("Bo", "fights")
    assert "when it is accepted" in await t.refusal("Ash", "encounter start")


async def test_two_who_have_no_character_get_different_heroes_or_choose(t):
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    assert [fighter["name"] for fighter in (await t.export())["fighters"]] == ["Duelist", "Shieldbearer"]
    await t.give_up("Ash")
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Fight as…")
    await t.choose("Bo", "Choose a fighter", "Duelist")
    assert await t.of("Duelist 2", "side") == "Duelist 2" and await t.phase() == "turn"


async def test_declining_or_taking_it_back_frees_the_channel(t):
    for who, told in (("Bo", "declines the duel"), ("Ash", "calls it off")):
        await t.do("Ash", "duel", opponent=t["Bo"])
        await t.click(who, "Decline")
        assert told in words(t.last) and await t.export() is None and not t.public_with("Accept")


async def test_nobody_duels_themselves_a_bot_or_the_benched(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "gm bench", user=t["Cy"])
    robot = t.guild.add_member(t.env.create_user("Robot", bot=True))
    for opponent, cause in ((t["Ash"], "yourself"), (robot, "/spar"), (t["Cy"], "benched")):
        assert cause in await t.refusal("Ash", "duel", opponent=opponent)


async def test_a_benched_member_who_is_made_a_gm_can_be_challenged(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "gm bench", user=t["Bo"])
    await t.do("GM", "campaign gm", add=t["Bo"])
    assert "challenges you" in await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    assert await t.phase() == "turn"


async def test_a_rematch_is_a_new_challenge_with_the_same_fighters(t):
    await a_duel_won(t)
    await t.do("Ash", "character create", name="Spare")
    await t.tap("Bo", "Rematch")
    assert await t.phase() == "setup" and t.last.content.startswith(f"<@{t['Ash'].id}>")
    await t.restart()
    await t.tap("Ash", "Accept")
    assert await t.of("Bo", "damage") == 0 and await t.of("Ash", "damage") == 0


async def test_a_turn_passes_when_its_player_has_walked_off_but_not_by_post(t):
    await a_duel(t)
    await t.wait(180)
    assert await t.turn() == "Bo"
    await t.give_up("Bo")
    await t.do("Ash", "duel", opponent=t["Bo"], window="12h")
    await t.click("Bo", "Accept")
    await t.wait(3600)
    assert await t.turn() == "Ash" and "thread of its own" in await t.do("Cy", "spar")


async def record_of(t, who):
    lines = (await t.do("Cy", "campaign history")).text.splitlines()
    return next((line.partition(" ")[2] for line in lines if line.startswith(f"<@{t[who].id}>")), None)


async def test_history_keeps_each_members_record_through_undo_and_an_export(t):
    await t.do("GM", "campaign create", name="Saga")
    await a_duel_won(t)
    assert (await record_of(t, "Ash"), await record_of(t, "Bo")) == ("duels: 1 won, 0 lost", "duels: 0 won, 1 lost")
    await t.do("GM", "gm undo")
    assert await record_of(t, "Ash") is None
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "pass")
    await t.give_up("Ash")
    await t.do("Ash", "spar")
    await t.give_up("Ash")
    record = "duels: 0 won, 1 lost · spars: 0 won, 1 lost"
    assert await record_of(t, "Ash") == record
    saved = await (await t.do("GM", "campaign export")).file()
    await t.do("GM", "campaign import", file=("saga.json", saved), name="Copy")
    assert "Copy" in await t.do("Cy", "campaign show") and await record_of(t, "Ash") == record


async def test_deleting_ones_data_yields_and_leaves_no_record_or_sheet(t):
    await t.do("GM", "campaign create", name="Saga")
    await a_duel_won(t)
    await t.do("Bo", "weapon add", name="Heirloom", combat=3, power=4)
    await t.tap("Ash", "Rematch")
    await t.tap("Bo", "Accept")
    assert "Heirloom" in await t.do("Bo", "status", character="Bo")
    await t.do("Bo", "privacy")
    await t.click("Bo", "Delete my data")
    await t.click("Bo", "Confirm")
    assert await record_of(t, "Bo") is None and await record_of(t, "Ash") == "duels: 1 won, 0 lost"
    saved = await (await t.do("GM", "campaign export")).file()
    assert b"Heirloom" not in saved and str(t["Bo"].id).encode() not in saved
    assert "has gone" in await t.tap("Ash", "Rematch")


async def test_a_duel_is_not_the_last_party(t):
    await t.fight(["Pip"], ["Di"])
    await t.confirm("GM", "encounter end")
    await a_duel_won(t)
    await t.open()
    await t.click("GM", "Same party as last time")
    assert [fighter["name"] for fighter in (await t.export())["fighters"]] == ["Pip", "Di"]


@pytest.mark.parametrize("command", ["gm remove", "gm bench"])
async def test_a_challenge_from_someone_who_has_gone_cannot_be_accepted(t, command):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.do("GM", command, **{"character": "Duelist"} if command == "gm remove" else {"user": t["Ash"]})
    assert (await t.click("Bo", "Accept")).private and await t.phase() == "setup"
    await t.do("Bo", "encounter leave")
    assert await t.export() is None


async def test_a_gm_has_no_power_over_their_own_duel(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "duel", opponent=t["GM"])
    await t.click("GM", "Accept")
    assert "not yours" in await t.refusal("GM", "done", character="Duelist")
    assert "not in this duel" in await t.refusal("GM", "gm damage", character="Duelist", damage=9)
    assert "/encounter leave" in await t.refusal("GM", "encounter end")


async def test_a_challenge_that_nobody_takes_up_soon_makes_way_even_by_post(t):
    await t.do("Ash", "duel", opponent=t["Bo"], window="24h")
    assert "thread of its own" in await t.do("Di", "spar")
    assert "Press Accept" in await t.refusal("Bo", "done")
    await t.wait(15 * 60)
    await t.do("Cy", "spar")
    assert "Watch, or" in await t.refusal("Bo", "done")
