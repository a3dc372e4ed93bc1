import discord
import pytest


async def test_missing_permissions_are_named_before_anything_starts(t):
    denied = {t.guild.default_role: discord.PermissionOverwrite(embed_links=False, attach_files=False)}
    for role in t.guild.roles.values():
        t.env.backend.get_guild(t.guild.id).roles[role.id].permissions &= ~discord.Permissions(administrator=True).value
    t.channel = t.guild.create_text_channel("bare", overwrites=denied)
    refusal = await t.do("GM", "encounter new")
    assert refusal.private and "lacks Embed Links and Attach Files" in refusal


async def test_a_failing_database_tells_the_truth_with_an_id_that_is_in_the_log(t, caplog):
    t.expects_errors = True
    await t.fight()
    before = await t.export()
    async with t.env.bot.app.db.write() as conn:
        await conn.exec_driver_sql("ALTER TABLE audit RENAME TO elsewhere")
    answer = await t.do("GM", "gm damage", character="Bo", damage=5)
    assert answer.private and "database" in answer and await t.export() == before
    assert answer.text.split("`")[1] in caplog.text


async def test_a_file_that_is_too_large_for_discord_is_explained(t):
    await t.fight()
    t.env.inject_error("PATCH", "/webhooks/*", status=413, code=40005, times=1)
    assert "too large" in await t.do("GM", "encounter log")


@pytest.mark.parametrize(
    "command", ["encounter log", "encounter export", "campaign export", "character export", "map show"]
)
async def test_no_file_is_uploaded_inside_the_first_response(t, command):
    await t.fight()
    await t.do("GM", "map create", width=6, height=6)
    await t.do("GM", "campaign gm", add=t["Ash"])
    since = len(t.env.http_requests)
    answer = await t.do("Ash", command)
    first = next(request for request in t.env.http_requests[since:] if request.path.startswith("/interactions/"))
    assert first.json["type"] == discord.InteractionResponseType.deferred_channel_message.value
    assert answer.private and await answer.file()
