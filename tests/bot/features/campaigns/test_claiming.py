"""What someone may do to other people's characters when they have only pressed I am the GM."""

import pytest

from tests.support.table import sheet

pytestmark = pytest.mark.database

TAKING = [
    ("character delete", {"character": "Ash"}),
    ("character edit", {"character": "Ash", "health": 1}),
    ("character edit", {"character": "Ash", "notes": "-"}),
    ("weapon remove", {"character": "Ash", "name": "Blade"}),
    ("weapon give", {"character": "Ash", "name": "Blade", "to": "Mine"}),
    ("character import", {"file": ("r.csv", b"name,health\nAsh,1\n")}),
    ("gm damage", {"character": "Ash", "damage": 50}),
    ("campaign delete", {}),
]


async def claimed(t):
    await t.upload("Ash", sheet("Ash", notes="A long story."))
    await t.upload("GM", sheet("Mine"))
    await t.open()


async def may_delete(t, who):
    return "[Confirm]" in await t.do(who, "character delete", character="Ash")


async def test_a_claim_gives_no_right_to_take_anything_from_a_stranger(t):
    await claimed(t)
    await t.do("GM", "encounter join", character="Ash")
    await t.do("Ash", "encounter leave")
    await t.do("GM", "encounter end")
    before = (await t.do("Ash", "character show")).text
    file = ("c.json", await (await t.do("GM", "campaign export")).file())
    for command, options in (
        *TAKING,
        ("character give", {"character": "Ash", "user": t["GM"]}),
        ("campaign import", {"file": file}),
    ):
        assert "never joined a fight of yours" in await t.do("GM", command, **options), command
    assert (await t.do("Ash", "character show")).text == before
    assert "gives Helmet" in await t.do("GM", "armor give", name="Helmet", to="Ash")


async def test_an_owner_agrees_by_joining_one_of_that_gms_fights(t):
    await claimed(t)
    await t.do("Ash", "encounter join")
    await t.confirm("GM", "encounter end")
    await t.do("GM", "campaign gm", add=t["Eve"])
    assert await may_delete(t, "GM") and not await may_delete(t, "Eve")


async def test_a_claim_is_not_made_good_by_naming_oneself_or_a_role_but_by_manage_server(t):
    role = t.appoint("GM")
    await claimed(t)
    for subject in (t["GM"], role):
        await t.do("GM", "campaign gm", add=subject)
    await t.do("GM", "campaign gm", remove=t["GM"])
    assert not await may_delete(t, "GM")
    t.appoint("Admin", manage_guild=True)
    await t.do("Admin", "campaign gm", add=t["GM"])
    await t.do("GM", "campaign gm", add=t["Eve"])
    assert await may_delete(t, "GM") and await may_delete(t, "Eve")


async def test_whoever_made_the_campaign_or_manages_the_server_needs_no_agreement(t):
    t.appoint("GM", manage_guild=True)
    await claimed(t)
    assert await may_delete(t, "GM")
    t.channel = t.guild.create_text_channel("elsewhere")
    await t.do("Eve", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash"))
    assert await may_delete(t, "Eve")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("encounter new", {}),
        ("character create", {"name": "Lich", "npc": True}),
        ("campaign award", {"points": 5}),
        ("campaign delete", {}),
    ],
)
async def test_a_claim_is_announced_once_whether_its_command_works_is_refused_or_asks_again(t, command, options):
    await t.do("GM", command, **options)
    await t.click("GM", "I am the GM")
    assert t.shown("Ash").count(f"{t['GM'].mention} is now this campaign's GM") == 1 and "Lich" not in t.shown("Ash")


async def test_a_claim_that_was_made_before_the_upgrade_is_still_only_a_claim(t, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    await claimed(t)
    await t.do("GM", "encounter end")
    t.appoint("Admin", manage_guild=True)
    await t.do("Admin", "campaign gm", add=t["Eve"])
    async with t.env.bot.app.db.write() as conn:
        for statement in (
            "DELETE FROM members WHERE standing = 'claimed'",
            "UPDATE audit SET text = 'They became the campaign''s first GM.' WHERE text LIKE '%is now this%'",
            "ALTER TABLE audit DROP COLUMN about",
            "ALTER TABLE characters DROP COLUMN helping",
            "ALTER TABLE campaigns DROP COLUMN season",
            *(f"DROP TABLE {table}" for table in ("explained", "public_questions", "stash", "ratings", "daily_tries")),
            "UPDATE alembic_version SET version_num = '0006'",
        ):
            await conn.exec_driver_sql(statement)
    await t.restart()
    assert await may_delete(t, "Eve") and not await may_delete(t, "GM")


async def test_passing_in_a_fight_that_one_was_put_into_is_no_agreement(t):
    await claimed(t)
    await t.do("GM", "encounter join", character="Ash")
    await t.upload("GM", sheet("Wolf", reach=3), npc=True)
    await t.do("GM", "encounter add", character="Wolf")
    await t.do("GM", "encounter start")
    await t.do("GM", "attack", character="Wolf", target="Ash", times=3)
    await t.do("Ash", "pass")
    await t.confirm("GM", "encounter end")
    assert not await may_delete(t, "GM")


async def test_the_channel_is_told_when_a_gm_deletes_someones_character(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash"))
    await t.confirm("GM", "character delete", character="Ash")
    assert "Ash is deleted" in t.shown("Ash")
