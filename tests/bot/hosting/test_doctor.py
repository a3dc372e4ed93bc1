"""`mano doctor` as a real process, against the stand-in."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import make_url, text

from bot import create_bot
from bot.store.connection.urls import parse_url
from bot.store.maintenance.migrate import plain_connection, revisions, upgrade
from tests.support import mains
from tests.support.proxy import proxy_before
from tests.support.stand_in.payloads import ALL_THAT_IS_NEEDED
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.responses import error, too_many_requests
from tests.support.stand_in.server import TOKEN, stand_in

ATTACH_FILES, ADMINISTRATOR, MESSAGE_CONTENT = 1 << 15, 1 << 3, 1 << 19


@pytest.fixture
async def discord():
    async with stand_in() as discord, create_bot("sqlite:///unused.db") as bot:
        await bot.load_cogs()
        discord.account.register(bot.command_payloads())
        discord.add_channel(5, 6)
        yield discord


@pytest.fixture
def file(tmp_path, migrated_file):
    return shutil.copy(migrated_file, tmp_path / "mano.db")


@pytest.fixture
def doctor(discord, tmp_path):
    """Gives the report, having checked that nothing changed, and that the status agrees with it."""

    def state():
        files = {
            # The -shm file is where SQLite's readers sign in.
            path: path.is_file() and not path.name.endswith("-shm") and path.read_bytes()
            for path in tmp_path.rglob("*")
            if path.suffix != ".log"
        }
        return files, [discord.counts[kind] for kind in ("logins", "POST", "PUT", "PATCH", "DELETE")]

    async def run(main=mains.doctor, **settings):
        process, before = BotProcess(discord, tmp_path, main, **settings), state()
        earlier = len(process.log)
        process.launch()
        status, report = await process.exit_status(), process.log[earlier:]
        assert "Traceback" not in report and TOKEN not in report, report
        assert status == bool(lines(report, "MEND")), report
        assert state() == before
        return report

    return run


def lines(report, verdict):
    return re.findall(rf"^{verdict} +(.*)", report, re.MULTILINE)


def subjects(report, verdict):
    return [line.split(":")[0] for line in lines(report, verdict)]


@pytest.mark.database
async def test_a_healthy_bot_passes_while_it_runs_after_a_kill_and_after_a_stop(
    discord, doctor, tmp_path, database_url
):
    bot = BotProcess(discord, tmp_path, DATABASE_URL=database_url)
    for stop in (bot.kill, bot.terminate):
        await bot.start()
        try:
            await discord.settle(1)
            running = await doctor(DATABASE_URL=database_url)
        finally:
            await stop()
        stopped = await doctor(DATABASE_URL=database_url)
        assert re.search(r"lock: Held (by a running bot|for shards 0\.)", running) and "lock: Free." in stopped
        for report in (running, stopped):
            assert report.endswith("Nothing to mend.\n") and not lines(report, "note")
            assert "commits are synced." in report and "is current" in report
    expected = {"settings", "login", "intents", "install", "logins", "shards", "commands", "servers", "folder"}
    assert expected < set(subjects(stopped, "ok"))


async def test_before_the_first_start_no_database_is_made(discord, doctor, tmp_path):
    discord.account.commands, discord.channels = [], {}
    report = await doctor(DATABASE_URL=f"sqlite:///{tmp_path}/data/new.db")
    assert subjects(report, "note") == ["servers", "schema"] and subjects(report, "MEND") == ["commands"]


def link(scopes, permissions):
    return {"0": {"oauth2_install_params": {"scopes": scopes, "permissions": str(permissions)}}}


@pytest.mark.parametrize(
    ("change", "verdict", "told"),
    [
        ({"flags": MESSAGE_CONTENT}, "note", "not needed: Message Content."),
        ({"interactions_endpoint_url": "http://127.0.0.1/hook"}, "MEND", "Interactions Endpoint URL"),
        ({"bot_require_code_grant": True}, "MEND", "Code Grant"),
        ({"integration_types_config": {"1": {}}}, "MEND", "Guild Install is off"),
        ({"integration_types_config": {"0": {}, "1": {}}}, "note", "User Install is on"),
        ({"integration_types_config": link(["applications.commands"], ALL_THAT_IS_NEEDED)}, "MEND", "scope bot"),
        ({"integration_types_config": link(["bot"], ALL_THAT_IS_NEEDED ^ ATTACH_FILES)}, "MEND", "lacks Attach Files."),
        ({"approximate_guild_count": 2600}, "MEND", "SHARD_COUNT is 1"),
    ],
)
async def test_each_setting_on_the_portal_is_checked(discord, doctor, file, change, verdict, told):
    discord.account.application |= change
    (line,) = lines(await doctor(), verdict)
    assert told in line


async def test_few_logins_and_few_shards_are_told(discord, doctor, file):
    discord.account.logins |= {"remaining": 9, "reset_after": 1_000_000}
    discord.account.recommended_shards = 2
    report = await doctor()
    assert "9 of 1000 are left today. A start would wait 100 s." in lines(report, "MEND")[0]
    assert "Discord recommends 2" in lines(report, "note")[0]


async def test_commands_are_compared_with_this_releases(discord, doctor, file):
    commands = {command["name"]: command for command in discord.account.commands}
    commands["roll"]["name"] = "dice"
    commands["gm"]["options"][0]["description"] = "As it once was"
    commands["help"]["integration_types"] = [0, 1]
    assert [line.split(".")[0].removeprefix("commands: ") for line in lines(await doctor(), "MEND")] == [
        "Missing: /roll",
        "Not from this release: /dice",
        "Different: /gm",
        "Open to user installs: /help",
    ]


async def test_a_server_that_lacks_a_permission_is_named_on_whichever_page_it_is(discord, doctor, file):
    for server in range(1, 451):
        discord.add_channel(server + 1000, server)
    discord.account.permissions = {7: ADMINISTRATOR, 449: ALL_THAT_IS_NEEDED ^ ATTACH_FILES}
    report = await doctor()
    (line,) = lines(report, "MEND")
    assert "“Server 449” (449) the bot lacks Attach Files." in line and f"permissions={ALL_THAT_IS_NEEDED}" in line
    assert "on 449 of 450" in report


async def test_a_failing_check_stops_no_other(discord, doctor, file):
    discord.mischief = lambda route: {"gateway": too_many_requests(3000), "applications": error(503)}.get(route)
    report = await doctor(SHARD_IDS="some")
    assert subjects(report, "MEND") == ["settings", "logins", "commands"]
    assert {"servers", "schema", "integrity"} < set(subjects(report, "ok"))


@pytest.mark.parametrize(("token", "told"), [("", "is not set"), ("not-the-token", "Discord rejected")])
async def test_the_database_is_checked_without_a_good_token(doctor, file, token, told):
    report = await doctor(DISCORD_TOKEN=token)
    assert told in lines(report, "MEND")[0] and "schema" in subjects(report, "ok") and "not-the-token" not in report


async def test_a_newer_schema_is_a_fault(doctor, file):
    with closing(sqlite3.connect(file)) as conn, conn:
        conn.execute("UPDATE alembic_version SET version_num = '9999'")
    report = await doctor()
    assert "newer release" in lines(report, "MEND")[0] and "integrity" in subjects(report, "ok")


@pytest.mark.database
async def test_an_older_schema_is_not_migrated(doctor, database_url):
    async with plain_connection(parse_url(database_url)) as conn:
        await upgrade(conn, revisions()[-1])
        await conn.commit()
    for _ in range(2):
        assert "will be backed up and migrated" in await doctor(DATABASE_URL=database_url)


@pytest.mark.parametrize("place", [0, -4096])
async def test_a_damaged_file_is_found(doctor, file, place):
    data = bytearray(file.read_bytes())
    data[place : place + 100] = b"\xff" * 100
    file.write_bytes(data)
    assert "is damaged" in lines(await doctor(), "MEND")[-1]


async def test_a_folder_that_cannot_be_written_is_a_fault(doctor, file, tmp_path):
    (tmp_path / "data").mkdir(0o555)
    report = await doctor(mains.doctor_without_privileges, DATABASE_URL=f"sqlite:///{tmp_path}/data/mano.db")
    assert subjects(report, "MEND") == ["folder"]


async def test_a_bad_address_is_told_without_its_password(doctor):
    report = await doctor(DATABASE_URL="postgresql://mano:hunter2@127.0.0.1/mano?pgbouncer=true")
    assert "'pgbouncer'" in lines(report, "MEND")[0] and "hunter2" not in report


async def test_a_password_that_the_server_repeats_is_blanked(doctor, postgres_url):
    url = make_url(postgres_url)
    password = url.password or "hunter2"
    report = await doctor(DATABASE_URL=url.set(password=password, database=f"no-{password}").render_as_string(False))
    assert '"no-[secret]" does not exist' in lines(report, "MEND")[0]


async def test_postgresql_that_is_unsynced_and_read_only_is_told_and_left_empty(doctor, postgres_url):
    options = "-c%20synchronous_commit%3Doff%20-c%20default_transaction_read_only%3Don"
    report = await doctor(DATABASE_URL=f"{postgres_url}?channel_binding=require&options={options}")
    assert subjects(report, "MEND") == ["database", "rights"] and "channel_binding" in lines(report, "note")[0]
    assert "no data yet" in await doctor(DATABASE_URL=postgres_url)
    async with plain_connection(parse_url(postgres_url)) as conn:
        assert not await conn.scalar(text("SELECT count(*) FROM pg_tables WHERE schemaname = 'public'"))


async def test_discord_is_checked_although_postgresql_is_silent(doctor, postgres_url):
    async with proxy_before(postgres_url) as proxy:
        proxy.newcomers = "silence"
        report = await doctor(DATABASE_URL=f"{proxy.url}?connect_timeout=0.2")
    (line,) = lines(report, "MEND")
    assert "did not answer" in line and "servers" in subjects(report, "ok")
