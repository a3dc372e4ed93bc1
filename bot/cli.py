"""The `mano` command line. Each command imports its own dependencies, so that the small ones start quickly."""

import argparse
import asyncio
import io
import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from bot import limits
from bot.errors import HostError, in_one_line
from rules import Refusal

if TYPE_CHECKING:
    from bot.files.sheets.player_cells import PlayerCell
    from bot.files.sheets.sheet_fields import SheetEntry


def _run(args: argparse.Namespace) -> None:
    from bot import settings
    from bot.hosting import logs

    chosen = settings.load()
    if not chosen.token and args.or_demo:
        print("There is no DISCORD_TOKEN in .env, so this opens the practice table instead of Discord.", flush=True)
        _demo(argparse.Namespace(auto=False, port=0, no_browser=False))
        return
    if not chosen.token:
        raise HostError("DISCORD_TOKEN is not set. Put it in .env, or try `mano demo`, which needs none.")
    from bot.hosting.running import run, run_on_fast_loop

    logs.set_up(chosen.log_level, chosen.token)
    run_on_fast_loop(run(chosen))


def _demo(args: argparse.Namespace) -> None:
    if find_spec("simcord") is None:
        raise HostError("The practice table needs simcord. Install this package with the extra [demo].")
    from bot.demo import practice, showcase
    from bot.hosting import logs

    logs.set_up("ERROR")
    try:
        asyncio.run(showcase.play() if args.auto else practice.serve(args.port, open_browser=not args.no_browser))
    except OSError as error:
        raise HostError(
            f"The practice table stopped: {' '.join(str(error).split()) or type(error).__name__}"
        ) from error


def _sheets_in(args: argparse.Namespace) -> "list[tuple[SheetEntry, PlayerCell | None]]":
    from bot.files.sheets import sheet_files

    file = sheet_files.scan_path(args.file, args.encoding)
    entries, notes = file.read()
    for note in notes:
        print(note, file=sys.stderr)
    return list(zip(entries, file.players, strict=True))


def _check(args: argparse.Namespace) -> None:
    from bot.files.sheets import sheet_fields

    fields = []
    for entry, player in _sheets_in(args):
        fields.append(sheet_fields.to_fields(entry, spelled_out=True) | ({"player": player.text} if player else {}))
        if player and player.who is None:
            print(f"A GM's import will refuse {player.where}: {player.damage}", file=sys.stderr)
    print(json.dumps(fields, ensure_ascii=False, indent=2))


def _price(args: argparse.Namespace) -> None:
    from rules.points.prices import points

    priced = [{"name": entry.sheet.name, "points": points(entry.sheet)} for entry, _ in _sheets_in(args)]
    print(json.dumps(priced, ensure_ascii=False))


def _simulate(args: argparse.Namespace) -> None:
    from bot.files.sheets import sheet_files
    from bot.render.chart import TIME_RAN_OUT, draw_chart
    from bot.render.simulated import Run, Simulated, summary
    from bot.simulating.line_up import hard_fighters, line_up
    from bot.simulating.running import simulate
    from bot.simulating.totals import Totals
    from bot.simulating.worker import Simulation

    def progress(totals: list[Totals]) -> None:
        if sys.stderr.isatty():
            print(f"{totals[0].fights:,} fights", end="\r", file=sys.stderr)

    def read(path: Path) -> "list[SheetEntry]":
        entries, notes = sheet_files.read_path(path, args.encoding)
        for note in notes:
            print(f"{path}: {note}", file=sys.stderr)
        return entries

    if len(args.sides) < 2 or args.fights < 1 or not args.seconds > 0:
        raise HostError('Give two sides or more, as in: mano simulate "Duelist, Archer" "Wolf*3". Limits are above 0.')
    encounter = line_up(args.sides, read(args.sheets) if args.sheets else [], args.arena, read)
    ways = (hard_fighters(encounter, args.tactics),)
    (totals,) = asyncio.run(simulate(Simulation(encounter, args.fights, args.seconds, args.seed, ways), progress))
    if not totals.fights:
        raise HostError("Not one fight ended within the time limit. Raise --seconds.")
    result = Simulated(encounter, [Run("", totals)], timed_out=totals.fights < args.fights)
    if args.json:
        print(json.dumps(result.as_json(), ensure_ascii=False))
    else:
        print("\n".join([*summary(result), *[TIME_RAN_OUT] * result.timed_out]))
    if args.chart:
        args.chart.write_bytes(draw_chart(result).data)


def _backup(args: argparse.Namespace) -> None:
    from bot import settings
    from bot.store.connection.urls import parse_url
    from bot.store.maintenance.backup import back_up, default_backup_path

    url = parse_url(settings.load().database_url)
    path = args.file or default_backup_path(url, "mano")
    asyncio.run(back_up(url, path))
    print(f"Backed up to {path}")


@contextmanager
def _as_a_file(path: Path) -> Iterator[Path]:
    """Yields `path`, or a temporary copy of standard input if `path` is `-`.

    `-` is for a bot in a container, which may lack permission to open the host's backup file itself.
    """
    if path != Path("-"):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with (copy := Path(folder) / "standard-input").open("wb") as file:
            shutil.copyfileobj(sys.stdin.buffer, file)
        yield copy


def _restore(args: argparse.Namespace) -> None:
    from bot import settings
    from bot.hosting.sole_use import sole_use
    from bot.store.connection.urls import parse_url
    from bot.store.maintenance.backup import restore

    async def restore_exclusively(file: Path) -> Path | None:
        url = parse_url(settings.load().database_url)
        async with sole_use(url, None):
            return await restore(url, file, replace=args.replace)

    with _as_a_file(args.file) as file:
        old_data = asyncio.run(restore_exclusively(file))
    print(
        f"Restored {args.file if file == args.file else 'the backup'}."
        + (f" What was there before is in {old_data}" if old_data else "")
    )


def _health(args: argparse.Namespace) -> None:
    from bot import settings
    from bot.hosting import health

    health.check(settings.load())
    print("Healthy.")


def _doctor(args: argparse.Namespace) -> None:
    from bot.hosting import logs
    from bot.hosting.doctor.examining import examine

    # Silence the libraries' warnings: the doctor's report covers the same problems.
    logs.set_up("CRITICAL")
    asyncio.run(examine())


def parser() -> argparse.ArgumentParser:
    """Builds the parser for all of `mano`'s commands."""
    top = argparse.ArgumentParser("mano", description="A Discord bot that referees Mano a Mano: Blow by Blow.")
    top.add_argument("--version", action="version", version=version("mano-a-mano"))
    commands = top.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, function: object, about: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=about, description=about)
        sub.set_defaults(function=function)
        return sub

    run = command("run", _run, "Connect to Discord and referee.")
    run.add_argument("--or-demo", action="store_true", help="with no token, open the practice table")
    demo = command("demo", _demo, "Open the practice table: the real bot, in a simulated Discord, in your browser.")
    demo.add_argument("--auto", action="store_true", help="play a whole fight and print it, with no browser")
    demo.add_argument("--port", type=int, default=0, help="the port on 127.0.0.1 (default: any free one)")
    demo.add_argument("--no-browser", action="store_true", help="only print the address")
    check = command("check", _check, "Print the sheets in a workbook, CSV or JSON file as understood, or its errors.")
    check.add_argument("file", type=Path)
    price = command("price", _price, "Print the points of each sheet in a workbook, CSV or JSON file.")
    price.add_argument("file", type=Path)
    simulate = command("simulate", _simulate, "Play a line-up many times, and print who tends to win.")
    simulate.add_argument(
        "sides", nargs="+", metavar="SIDE", help='names or sheet files, like "Wolf*3, Ogre" or party.csv'
    )
    simulate.add_argument("--sheets", type=Path, help="a file with more sheets to name")
    simulate.add_argument("--arena", help="fight on this ready-made map")
    simulate.add_argument(
        "--fights", type=int, default=limits.DEFAULT_SIMULATED_FIGHTS, help="how many times (default: %(default)s)"
    )
    simulate.add_argument("--seconds", type=float, default=30, help="the time limit (default: 30)")
    simulate.add_argument("--seed", type=int, help="for the same dice each time")
    simulate.add_argument(
        "--tactics",
        default="easy",
        help="easy or hard: one for all, or one for each side like hard,easy (default: easy)",
    )
    simulate.add_argument("--json", action="store_true", help="print the result as JSON")
    simulate.add_argument("--chart", type=Path, help="write a chart to this PNG file")
    for reader in (check, price, simulate):
        reader.add_argument(
            "--encoding", help="of a text file, such as windows-1251 (default: Unicode or Windows-1252)"
        )
    backup = command("backup", _backup, "Copy the database to a file. It is safe while the bot runs.")
    backup.add_argument("file", type=Path, nargs="?", help="default: a dated file under backups/")
    restore = command(
        "restore", _restore, "Fill DATABASE_URL, SQLite or PostgreSQL, from a backup. Stop the bot first."
    )
    restore.add_argument("file", type=Path, help="the backup, or - to read it from standard input")
    restore.add_argument("--replace", action="store_true", help="back up and replace data that is already there")
    command("health", _health, "Exit with 0 if the bot is running and connected.")
    command("doctor", _doctor, "Check the token, the application, its servers and the database. It changes nothing.")
    return top


def main(arguments: list[str] | None = None) -> int:
    """Runs one command and returns the exit status. An error that the host can fix is printed as one line."""
    args = parser().parse_args(arguments)
    # On Windows, output to a file or pipe defaults to a code page that cannot encode many names.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        args.function(args)
    except KeyboardInterrupt:
        return 130
    except (HostError, Refusal) as error:
        print(error, file=sys.stderr)
        return 1
    except Exception as error:
        # Database errors are recognised by module name, since importing their classes would slow every command.
        if not isinstance(error, OSError) and not type(error).__module__.startswith(("sqlalchemy", "asyncpg")):
            raise
        what = "A file" if getattr(error, "filename", None) else "The database"
        print(f"{what} could not be used: {in_one_line(error)}", file=sys.stderr)
        return 1
    return 0
