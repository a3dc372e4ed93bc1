import json
import logging
import os
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from bot.hosting.logs import RedactingFormatter
from tests.support.mains import run_forked
from tests.support.released import FIXTURES
from tests.support.stand_in.process import BotProcess
from tests.support.stand_in.server import stand_in

CLEAN_ENVIRONMENT = os.environ | {"BROWSER": "true"}


@pytest.fixture
def mano(tmp_path):
    return lambda *arguments, **settings: run_forked(tmp_path, list(map(str, arguments)), settings)


def one_line(result):
    assert result.returncode == 1 and result.stderr.count("\n") == 1, result.stderr
    return result.stderr


@pytest.mark.parametrize(
    ("dotenv", "told"),
    [
        ("", "DISCORD_TOKEN is not set"),
        ("\ufeffSHARD_COUNT=many\r\n", "SHARD_COUNT is not usable"),
        ("SHARD_COUNT=2\nSHARD_IDS=1-2", "below SHARD_COUNT"),
        ("DISCORD_TOKEN=x\nDATABASE_URL=mysql://x", "DATABASE_URL must look like"),
    ],
)
def test_a_bad_setting_gives_one_clear_line(mano, tmp_path, dotenv, told):
    (tmp_path / ".env").write_text(dotenv)
    assert told in one_line(mano("run"))


async def test_a_rejected_token_gives_one_clear_line(tmp_path):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, DISCORD_TOKEN="wrong", LOG_LEVEL="warning")
        bot.launch()
        assert await bot.exit_status() == 1
    assert bot.log.startswith("Discord rejected DISCORD_TOKEN") and bot.log.count("\n") == 1


async def test_the_real_process_logs_its_invite_is_healthy_and_stops_cleanly(mano, tmp_path):
    async with stand_in() as discord:
        bot = BotProcess(discord, tmp_path, LOG_LEVEL="debug")
        await bot.start()
        try:
            await (await discord.slash(discord.add_channel(5, 6), 7, "roll")).wait()
            await discord.settle(1)
            assert mano("health", **bot.settings).returncode == 0
            assert mano("backup", "copy.db", **bot.settings).returncode == 0
            assert "Another process" in one_line(mano("restore", "copy.db", **bot.settings))
        finally:
            assert await bot.terminate() == 0
    assert "permissions=309237697536" in bot.log and "Stopped cleanly" in bot.log
    assert bot.settings["DISCORD_TOKEN"] not in bot.log and "token-" not in bot.log
    assert "Not healthy" in one_line(mano("health", **bot.settings))


def test_a_password_never_reaches_the_log():
    record = logging.LogRecord("x", logging.INFO, "", 0, "postgresql://mano:hunter2@db/mano", (), None)
    assert "mano:[secret]@db" in RedactingFormatter("").format(record)


def test_check_prints_what_it_understood_or_the_errors(mano, tmp_path):
    (tmp_path / "good.csv").write_text("Name;Speed;Agility\nZoë;0,5;6\n")
    (sheet,) = json.loads(mano("check", "good.csv").stdout)
    assert (sheet["name"], sheet["speed"], sheet["grappling"], sheet["health"]) == ("Zoë", "1/2", 6, 5)
    (tmp_path / "bad.csv").write_text("name,speed\nZoë,2-Jan\n")
    assert "is a date" in one_line(mano("check", "bad.csv"))
    assert "No such file" in one_line(mano("check", "missing.csv"))


def test_check_tells_on_standard_error_what_it_skipped_and_which_encoding_it_used(mano, tmp_path):
    (tmp_path / "own.csv").write_text("Name,Class,HP\nДобрыня,Bard,9\n", encoding="cp1251")
    assert "read as Windows-1252" in mano("check", "own.csv").stderr
    result = mano("check", "own.csv", "--encoding", "cp1251")
    assert [(sheet["name"], sheet["health"]) for sheet in json.loads(result.stdout)] == [("Добрыня", 9)]
    assert "Windows-1251" in result.stderr and "Skipped the column “Class”." in result.stderr
    assert "no text encoding called" in one_line(mano("check", "own.csv", "--encoding", "base64"))


def test_simulate_takes_a_workbook_and_says_what_it_skipped(mano, tmp_path):
    (tmp_path / "foes.csv").write_text("Name,XP,Health\nMaud,50,9\n")
    result = mano("simulate", FIXTURES / "roster.xlsx", "foes.csv", "--fights", 5)
    assert "Pip" in result.stdout and "Maud" in result.stdout
    assert result.stderr == "foes.csv: Skipped the column “XP”.\n"


def test_simulate_repeats_with_a_seed_and_draws_a_chart(mano, tmp_path):
    arguments = ("simulate", FIXTURES / "roster.csv", "Wolf*2, ogre", "--fights", 50, "--seed", 3, "--arena", "Ruins")
    first, second = mano(*arguments, "--chart", "chart.png"), mano(*arguments)
    assert first.stdout == second.stdout and first.stdout.startswith("50 fights") and "Wolf 2" in first.stdout
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_the_automatic_demo_plays_a_whole_fight(mano):
    result = mano("demo", "--auto")
    assert (result.returncode, result.stderr) == (0, "")
    for moment in (", in formation,", " interferes", "(edited)", "may give cover", "Nobody answers", "won after"):
        assert moment in result.stdout


def test_with_no_token_make_run_says_so_and_serves_the_practice_table(tmp_path):
    command = [sys.executable, "-m", "bot", "run", "--or-demo"]
    with subprocess.Popen(command, cwd=tmp_path, env=CLEAN_ENVIRONMENT, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert "no DISCORD_TOKEN" in process.stdout.readline()
            address = next(line.strip() for line in process.stdout if "http://127.0.0.1" in line)
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=30) as page:
                assert page.status == 200
        finally:
            process.terminate()
    assert process.returncode == 0


def test_simulate_takes_tactics_for_each_side_and_prints_json(mano):
    arguments = ("simulate", "Archer*3", "Archer*3", "--fights", 20, "--seed", 1, "--json", "--tactics")
    found = json.loads(mano(*arguments, "easy, hard").stdout)
    assert found["fights"] == sum(found["wins"].values()) + found["undecided"] == 20 and not found["timed_out"]
    assert found["wins"]["Side 2"] >= 15 and len(found["down"]) == 6
    for tactics in ("hard,easy,hard", "clever"):
        result = mano(*arguments, tactics)
        assert result.returncode == 1 and "each of the 2 sides" in result.stderr


def test_a_port_that_the_practice_table_cannot_have_gives_one_clear_line(mano):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert one_line(mano("demo", "--no-browser", "--port", port)).startswith(f"Port {port} could not be used")
    assert one_line(mano("demo", "--no-browser", "--port", 70000)).startswith("Port 70000 could not be used")


def test_the_practice_table_blames_no_port_for_another_failure(tmp_path):
    unread, output = os.pipe()
    os.close(unread)
    command = [sys.executable, "-u", "-m", "bot", "demo", "--no-browser"]
    with os.fdopen(output, "wb") as broken:
        result = subprocess.run(command, cwd=tmp_path, stdout=broken, stderr=subprocess.PIPE, text=True, timeout=120)
    assert one_line(result).startswith("The practice table stopped") and "port" not in result.stderr.lower()


def test_price_prints_each_sheets_points_and_names_a_mistake(mano, tmp_path):
    (file := tmp_path / "party.csv").write_text("name,health,skills\nAsh,5,\nPip,5,Lore 2\n")
    ash, pip = json.loads(mano("price", file).stdout)
    assert (ash["name"], pip) == ("Ash", {"name": "Pip", "points": ash["points"] + 10})
    file.write_text("name,health\nAsh,lots\n")
    refused = mano("price", file)
    assert refused.returncode == 1 and "Row 2" in refused.stderr


def test_a_backup_is_restored_from_standard_input(mano, tmp_path):
    command, backup = [sys.executable, "-m", "bot", "restore", "-"], (FIXTURES / "mid-window.db").read_bytes()
    done = subprocess.run(command, cwd=tmp_path, input=backup, capture_output=True, timeout=120)
    assert done.stdout == b"Restored the backup.\n", done.stderr
    assert "already holds data" in one_line(mano("restore", FIXTURES / "mid-window.db"))


def test_an_error_keeps_its_letters_where_the_system_writes_a_code_page(tmp_path):
    (tmp_path / "roster.csv").write_text("name,health\nAsh,много\n", encoding="utf-8")
    command, settings = [sys.executable, "-m", "bot", "check", "roster.csv"], {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | settings, capture_output=True, text=True, timeout=120
    )
    assert "много" in one_line(result)


def test_the_example_settings_quote_whatever_may_hold_a_password(mano, tmp_path):
    example = (Path(__file__).parents[2] / ".env.example").read_text(encoding="utf-8")
    secret = [line for line in example.splitlines() if any(x in line for x in ("TOKEN=", "URL=", "PASSWORD="))]
    assert secret and all("='" in line and line.endswith("'") for line in secret)
    (tmp_path / ".env").write_text(example, encoding="utf-8")
    assert "DISCORD_TOKEN is not set" in one_line(mano("run"))
