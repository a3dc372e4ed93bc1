import discord
import pytest

from tests.support.table import labels, words


def is_archived(t, thread):
    return t.env.backend.channels[thread.id].thread_metadata.archived


async def a_spar_in_a_thread(t, **options):
    await t.do("Ash", "spar", foe="Goblin")
    answer = await t.do("Bo", "spar", character="Archer", foe="Goblin", **options)
    parent, t.channel = t.channel, t.channel.threads[-1]
    return answer, parent


async def test_a_spar_in_a_channel_that_is_in_use_gets_a_thread_and_the_first_keeps_its_controls(t):
    answer, parent = await a_spar_in_a_thread(t)
    assert (
        answer.private
        and f"<#{t.channel.id}>" in answer
        and t.channel.name == f"Spar: Archer v Goblin ({t['Bo'].name})"
    )
    assert await t.of("Archer", "damage") == 0 and t.last == t.tracker
    assert t["Bo"].id in t.env.backend.channels[t.channel.id].thread_members
    t.channel = parent
    assert await t.of("Duelist", "damage") == 0 and t.last == t.tracker


async def test_a_challenge_in_a_thread_is_announced_in_the_channel_and_notifies_once(t):
    await t.fight()
    answer = await t.do("Cy", "duel", opponent=t["Di"])
    (thread,) = t.channel.threads
    assert not answer.private and f"challenges you to a duel, in <#{thread.id}>" in answer and t.last == t.tracker
    t.channel = thread
    assert f"<@{t['Di'].id}>, " in t.last.content
    await t.click("Di", "Accept")
    assert await t.phase() == "turn"


async def test_a_spar_from_a_busy_thread_gets_another_beside_it(t):
    _, parent = await a_spar_in_a_thread(t)
    await t.do("Cy", "spar")
    assert len(parent.threads) == 2


async def test_a_thread_plays_in_the_campaign_of_its_channel(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Bo", "character create", name="Bolt")
    await t.do("Ash", "spar")
    await t.do("Bo", "spar")
    (t.channel,) = t.channel.threads
    assert await t.of("Bolt", "damage") == 0 and "Saga" in await t.do("Bo", "campaign show")


@pytest.mark.parametrize("options", [{"foe": "Nobody"}, {"character": "Nobody"}, {"daily": True, "count": 2}])
async def test_a_refused_spar_opens_no_thread(t, options):
    await t.do("Ash", "spar")
    await t.refusal("Bo", "spar", **options)
    assert not t.channel.threads


async def test_without_the_permission_the_refusal_names_it_and_a_free_channel_still_works(t):
    denied = {t.guild.default_role: discord.PermissionOverwrite(create_public_threads=False)}
    t.channel = t.guild.create_text_channel("strict", overwrites=denied)
    await t.do("Ash", "spar")
    assert "Create Public Threads" in await t.refusal("Bo", "spar") and not t.channel.threads


async def test_a_finished_thread_is_archived_after_five_minutes_even_across_a_restart(t):
    await a_spar_in_a_thread(t)
    await t.give_up("Bo")
    assert "closes after 5 min" in words(t.last)
    await t.wait(240)
    await t.restart()
    assert not is_archived(t, t.channel)
    await t.wait(61)
    assert is_archived(t, t.channel) and labels(t.last) == ["Review"] and await t.export() is None


@pytest.mark.parametrize("command, options, days", [("spar", {}, 1), ("duel", {}, 1), ("duel", {"window": "1h"}, 7)])
async def test_a_match_that_is_abandoned_in_a_thread_ends_with_no_result(t, command, options, days):
    await t.fight()
    await t.do("Cy", command, **options)
    (t.channel,) = t.channel.threads
    await t.wait(days * 24 * 3600 - 60)
    assert await t.export() and not is_archived(t, t.channel)
    await t.wait(600)
    assert "ends with no result" in words(t.last) and is_archived(t, t.channel)
    assert "no fight" in await t.do("Cy", "fights") and "spars:" not in await t.do("Cy", "campaign history")


async def test_a_rematch_keeps_the_thread_open_until_it_too_is_over(t):
    await a_spar_in_a_thread(t)
    await t.give_up("Bo")
    await t.wait(200)
    await t.tap("Bo", "Rematch")
    await t.wait(110)
    assert not is_archived(t, t.channel)
    await t.give_up("Bo")
    await t.wait(301)
    assert is_archived(t, t.channel)


async def test_an_undone_ending_keeps_the_thread_open(t):
    await t.do("GM", "campaign create", name="Saga")
    await a_spar_in_a_thread(t)
    await t.give_up("Bo")
    await t.do("GM", "gm undo")
    await t.wait(400)
    assert not is_archived(t, t.channel)


async def test_a_declined_challenge_archives_its_thread_at_once(t):
    await t.do("Ash", "spar")
    await t.do("Bo", "duel", opponent=t["Cy"])
    (t.channel,) = t.channel.threads
    await t.click("Cy", "Decline")
    assert is_archived(t, t.channel)


async def test_one_member_cannot_fill_a_channel_with_threads(t):
    for _ in range(11):
        await t.do("Ash", "spar", friends=True)
    assert "Try again in" in await t.refusal("Ash", "spar") and len(t.channel.threads) == 10
