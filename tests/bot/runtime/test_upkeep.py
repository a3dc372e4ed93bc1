import pytest

from bot.store.schema import servers
from tests.support.table import sheet

pytestmark = pytest.mark.database


@pytest.mark.parametrize(("event", "days", "kept"), [("remove", 29, True), ("remove", 31, False), ("outage", 31, True)])
async def test_a_servers_data_goes_thirty_days_after_removal_and_never_in_an_outage(t, event, days, kept):
    await t.upload("Ash", sheet("Ash"))
    gone = {"id": str(t.guild.id)} | ({"unavailable": True} if event == "outage" else {})
    with t.env.time_context():
        t.env.bot._connection.parse_guild_delete(gone)
    await t.env.settle()
    await t.wait(3601)
    # Waiting the days out would take 700 sweeps, which on a busy machine is longer than simcord allows.
    async with t.env.bot.app.db.write() as conn:
        await conn.execute(servers.update().values(removed_at=servers.c.removed_at - days * 86400))
    await t.wait(3601)
    await t.restart()
    assert ("Ash" in await t.do("Ash", "character list")) == kept
