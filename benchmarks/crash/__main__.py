"""Runs every fault against one database, and exits non-zero if any check fails."""

import argparse
import asyncio
import sys
import traceback
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.crash import activity, faults, kills, plants, races, storage
from benchmarks.crash.hall import Hall
from benchmarks.crash.logs import LoggedProcess, check_logs
from benchmarks.crash.reckoning import reckon
from tests.support.stand_in.server import stand_in

Trial = Callable[[Hall], Awaitable[None]]
EVERYWHERE: tuple[Trial, ...] = (
    kills.second_process,
    races.two_clicks,
    races.against_the_deadline,
    races.two_new_encounters,
    races.one_character_in_two_channels,
    races.delivered_twice,
    faults.bad_answers,
    faults.dropped_gateway,
    faults.deleted_messages_and_archived_threads,
    faults.lost_permissions,
    faults.deleted_channel,
    kills.terminate_in_mid_play,
)
ON_SQLITE: tuple[Trial, ...] = (storage.slow_commit_and_locked_file, storage.full_disk)
PATIENCE, PATIENCE_IN_A_SHORT_RUN = 90, 40
"""In seconds. Both allow for a few retries of a call that has failed."""


def trials(args: argparse.Namespace) -> list[Trial]:
    on_postgresql = partial(storage.server_outages, restart=args.restart), kills.two_shards
    rest = () if args.short else (*EVERYWHERE, *(on_postgresql if args.postgres else ON_SQLITE))
    return [*rest, activity.every_kind_of_move, kills.in_automatic_play]


async def attempt(hall: Hall, trial: Trial) -> None:
    """Runs a trial. If it raises, it has failed, and the bot is restarted so that the other checks still run."""
    name = (trial.func if isinstance(trial, partial) else trial).__name__.replace("_", " ")
    print(name, flush=True)
    try:
        await trial(hall)
    except Exception:
        hall.expect(False, f"“{name}” broke off\n{traceback.format_exc()}")
        await hall.kill()
        await hall.bot.start()


async def run(folder: Path, args: argparse.Namespace) -> int:
    async with stand_in() as discord:
        settings = {"DATABASE_URL": args.postgres} if args.postgres else {}
        bot = LoggedProcess(discord, folder, partial(plants.run_with, args.plant), **settings)
        hall = Hall(discord, bot, Random(args.seed), PATIENCE_IN_A_SHORT_RUN if args.short else PATIENCE)
        try:
            await bot.start()
            for trial in trials(args):
                await attempt(hall, trial)
            await attempt(hall, partial(kills.kill_again_and_again, kills=args.kills))
            await reckon(hall)
            hall.expect(await bot.terminate() == 0, "the last process did not stop cleanly")
        finally:
            for process in hall.processes:
                await process.kill()
            await hall.db.close()
            if args.log:
                args.log.write_text("".join(process.log for process in hall.processes))
    activity.check_activity(hall)
    check_logs(hall.verdict, hall.processes)
    told = "injected", "refused", "resumes", "route 429"
    hall.totals.update({what: n for what, n in discord.counts.items() if what.startswith(told)})
    print(f"\n{hall.verdict}")
    return 1 if hall.verdict.failures else 0


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks.crash", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="it fixes the choices; the timing is the machine's")
    parser.add_argument("--postgres", metavar="URL", help="an empty database on loopback, in place of SQLite")
    parser.add_argument(
        "--restart",
        metavar="COMMAND",
        help="restarts that server and ends once it is back; it is run without a shell (default: end its sessions)",
    )
    parser.add_argument("--short", action="store_true", help="only play, kills and the reckoning")
    parser.add_argument("--plant", choices=plants.PLANTS, help="patch this fault into the bot, so that the run fails")
    parser.add_argument("--log", type=Path, help="keep the logs of the bot's processes in this file")
    args = parser.parse_args()
    if args.kills < 1:
        parser.error("--kills must be 1 or more")
    if args.restart and (args.short or not args.postgres):
        parser.error("--restart is only for a full run with --postgres")
    return args


if __name__ == "__main__":
    with TemporaryDirectory(dir=Path.cwd(), prefix=".bench-") as scratch:
        sys.exit(asyncio.run(run(Path(scratch), arguments())))
