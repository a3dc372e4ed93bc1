"""The one sentence that explains an idea to a member who meets it for the first time."""

import json

import pytest

from bot.render.live import tips
from bot.store.connection.statements import Statement
from bot.store.schema import explained
from tests.support.situations import delete_data
from tests.support.table import HIT, labels, sheet, words

STURDY_BO = sheet("Bo", health=99)
"""Too strong to drop in a round, so that neither cover nor a formation is offered against it."""


def tip(t):
    """The topic that the channel's last message explains, or None."""
    said = [topic for topic, sentence in tips._TIPS.items() if sentence in words(t.last)]
    assert words(t.last).count("💡") == len(said) <= 1
    return next(iter(said), None)


async def stored(t):
    rows = await t.env.bot.app.db.fetch(Statement(explained.select()))
    names = {member.id: name for name, member in t.people.items()}
    return sorted((names[row.user_id], row.topic) for row in rows)


async def attacks(t, who, target):
    """Returns the topic that the attack's window explains, and closes the window."""
    await t.do(who, "attack", target=target)
    topic = tip(t)
    await t.do(target, "pass")
    return topic


@pytest.mark.database
async def test_a_window_is_explained_once_to_each_member_of_a_server(t):
    await t.fight()
    assert tip(t) is None
    assert [await attacks(t, "Ash", "Bo") for _ in range(2)] == ["window", None]
    await t.do("Ash", "done")
    assert await attacks(t, "Bo", "Ash") == "window"
    await t.confirm("GM", "encounter end")
    await t.open()
    for who, side in (("Ash", "Party"), ("Bo", "Foes")):
        await t.do(who, "encounter join", side=side)
    await t.do("GM", "encounter start")
    assert await attacks(t, "Ash", "Bo") is None
    await t.restart()
    t.channel = t.guild.create_text_channel("elsewhere")
    await t.do("GM", "campaign create", name="Another")
    await t.fight()
    assert await attacks(t, "Ash", "Bo") is None
    assert await stored(t) == [("Ash", "window"), ("Bo", "window")]


@pytest.mark.parametrize(("wound", "topic"), [({"stun": 3}, "stun"), ({"damage": 4}, "lost-action")])
async def test_a_wound_is_explained_once_and_never_a_hidden_fighters(t, wound, topic):
    await t.fight([sheet("Ash", speed=4)], ["Bo", "Cy"])
    for who in ("Bo", "Cy"):
        await t.do(who, "reactions", mode="pass")
    await t.do("GM", "gm set", character="Cy", hidden=True)
    seen = []
    for hurt in ("Cy", "Bo", None):
        if hurt:
            await t.do("GM", "gm damage", character=hurt, **wound)
        await t.do("Ash", "attack", target="Bo")
        seen.append(tip(t))
    assert seen == [None, topic, None]


async def test_cover_and_a_plan_are_explained_with_the_buttons_that_offer_them(t):
    await t.fight(["Ash", "Pip"])
    assert "🛡️ Cover Pip" in labels(t.last) and tip(t) == "cover"
    await t.tap("Ash", "🛡️")
    assert "🤝 Attack with Pip ●" in labels(t.last) and tip(t) == "plan"
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    assert "🤝 Attack with Pip ●" in labels(t.last) and tip(t) is None


async def test_cover_and_a_plan_are_explained_to_whoever_sees_an_ally_use_them(t):
    await t.fight(["Ash", "Pip"], [STURDY_BO])
    await t.do("Bo", "reactions", mode="pass")
    seen = [tip(t)]
    for command, options in (("cover", {"ally": "Ash"}), ("formation plan", {"leader": "Ash", "action": "quick"})):
        await t.do("Pip", command, **options)
        await t.do("Ash", "attack", target="Bo")
        seen.append(tip(t))
    assert seen == [None, "cover", "plan"]


@pytest.mark.database
async def test_what_was_explained_goes_with_a_members_data_and_with_the_campaign(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.fight()
    await attacks(t, "Ash", "Bo")
    await t.do("Ash", "done")
    await attacks(t, "Bo", "Ash")
    assert "explained" in await t.do("Bo", "privacy")
    await delete_data(t, "Bo")
    assert [row for row in await stored(t) if row[0] != "GM"] == [("Ash", "window")]
    await t.confirm("GM", "encounter end")
    await t.confirm("GM", "campaign delete")
    assert await stored(t) == []


async def test_a_campaigns_file_keeps_the_last_blow_and_nonsense_in_it_or_the_tip_does_no_harm(t):
    await t.fight()
    await t.do("GM", "map create")
    await t.do("GM", "map place", character="Ash", square="A1")
    await t.do("GM", "map place", character="Bo", square="B1")
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    await t.do("Ash", "done")
    await t.do("Bo", "attack", target="Ash")
    saved = json.loads(await (await t.do("GM", "campaign export")).file())
    (fight,) = (each["fight"] for each in saved["encounters"])
    blow = fight["last_blow"]

    async def imported(name, **changes):
        fight.update({"last_blow": blow, "tip": "window"} | changes)
        t.channel = t.guild.create_text_channel(name)
        answer = await t.do("GM", "campaign import", file=("saga.json", json.dumps(saved).encode()), name=name)
        if "damaged" not in answer:
            await t.do("GM", "encounter resume")
        return answer

    assert fight["tip"] == "window"
    await imported("whole")
    assert "Ash hit Bo for 2" in words(t.window)
    for n, nonsense in enumerate((blow | {"damage": -1}, blow | {"stun": 10**400}, blow | {"hit": []}, "Ash")):
        assert "damaged" in await imported(f"blow-{n}", last_blow=nonsense)
    assert "damaged" in await imported("tip", tip="juggling")
    await imported("strangers", last_blow=blow | {"attacker": 99, "target": -1, "deed": "fireball"})
    assert "someone hit someone" in words(t.window) and t.window.attachments
