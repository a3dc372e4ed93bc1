import pytest

from bot import create_bot
from tests.support.table import open_table

pytestmark = pytest.mark.database


async def test_commands_are_synced_only_when_they_changed(t):
    await t.restart()
    assert [request.method for request in t.env.http_requests if request.path.endswith("/commands")] == ["PUT", "GET"]


async def test_commands_that_discord_no_longer_has_are_synced_again(database_url):
    for _ in range(2):
        async with open_table(database_url) as t:
            assert "Guided fight" in await t.do("Ash", "help")


async def test_a_bot_that_never_connected_can_be_closed(database_url):
    client = create_bot(database_url)
    await client.close()
    assert client.is_closed()


async def test_a_process_that_does_not_sync_fetches_the_ids_of_the_commands(t):
    synced, second = t.env.bot.app.command_ids, t.new_bot()
    second.app.shards = frozenset({1})
    await t.env.bot.close()
    await t.env.restart_bot(second)
    await t.wait(1)
    assert second.app.command_ids == synced and synced["encounter new"] == synced["encounter end"] != synced["spar"]
    assert [request.method for request in t.env.http_requests if request.path.endswith("/commands")] == ["PUT", "GET"]
