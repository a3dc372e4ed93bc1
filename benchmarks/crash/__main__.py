"""Runs every fault against one database, and exits non-zero on any loss."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.crash import faults, kills, races
from benchmarks.crash.hall import Hall
from benchmarks.stand_in.process import BotProcess
from benchmarks.stand_in.server import TOKEN, stand_in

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
ON_SQLITE: tuple[Trial, ...] = (faults.slow_commit_and_locked_file, faults.full_disk)
ON_POSTGRESQL: tuple[Trial, ...] = (kills.two_shards,)


async def run(folder: Path, args: argparse.Namespace) -> int:
    async with stand_in() as discord:
        bot = BotProcess(discord, folder, **({"DATABASE_URL": args.postgres} if args.postgres else {}))
        hall = Hall(discord, bot, Random(args.seed))
        try:
            await bot.start()
            for trial in (*EVERYWHERE, *(ON_POSTGRESQL if args.postgres else ON_SQLITE)):
                print(trial.__name__.replace("_", " "), flush=True)
                await trial(hall)
            hall.expect(not discord.counts["global 429"], "the bot went over Discord's global limit")
            print(f"{args.kills} kills", flush=True)
            await kills.kill_again_and_again(hall, args.kills)
            await hall.reckon()
            hall.expect(await bot.terminate() == 0, "the last process did not stop cleanly")
            hall.expect(TOKEN not in bot.log and "/token-" not in bot.log, "a token reached the log")
        finally:
            await bot.kill()
            await hall.db.close()
            if args.log:
                args.log.write_text(bot.log)
    injected = {what: n for what, n in discord.counts.items() if what.startswith(("injected", "refused", "resumes"))}
    print(
        "\nTotals",
        *(f"  {what}: {n:,}" for what, n in sorted((hall.totals + type(hall.totals)(injected)).items())),
        sep="\n",
    )
    print(f"  losses: {len(hall.losses)}")
    return 1 if hall.losses else 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.crash", description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="it fixes the choices; the timing is the machine's")
    parser.add_argument("--postgres", metavar="URL", help="an empty database on loopback, in place of SQLite")
    parser.add_argument("--log", type=Path, help="keep the bot's log in this file")
    with TemporaryDirectory(dir=Path.cwd(), prefix=".bench-") as scratch:
        sys.exit(asyncio.run(run(Path(scratch), parser.parse_args())))
