"""A busy club, on the stand-in: 50 spars in one channel's threads, and the review of a fight of 4 against 7.

python -m benchmarks.speed threads review
"""

import asyncio
import re
import time
from contextlib import suppress

from benchmarks.adventure import button_for
from benchmarks.measuring import Figure, Running, answer_times, failed_commands, percentile, running
from benchmarks.neighbours import LONGEST_HOLD, TABLES, WITHIN, attack_meanwhile
from benchmarks.watching import longest_hold, run_watched
from bot.fight import matches
from bot.store import bulk
from tests.support import campaigns as made
from tests.support.seeding import a_fight, player, seed
from tests.support.stand_in import payloads
from tests.support.stand_in.server import StandIn
from tests.support.stand_in.world import Channel

SPARS, SECONDS_TO_THINK, LONGEST_SPAR = 50, 2, 240
REVIEW_WITHIN = 10
_ARCHIVE_AFTER = 5


def run_with_quick_archiving() -> int:
    """The real bot, but for how long a finished thread stays open, which would be five minutes of doing nothing."""
    matches.ARCHIVE_AFTER = _ARCHIVE_AFTER
    return run_watched()


async def _spar(discord: StandIn, channel: Channel, user: int, all_are_open: asyncio.Barrier) -> Channel:
    """Starts a spar and, once everyone has one, plays it to its end. Returns its thread."""
    asked = await (await discord.slash(channel, user, "spar")).wait_until_filled(LONGEST_SPAR)
    async with asyncio.timeout(LONGEST_SPAR):
        while not (link := re.search(r"<#(\d+)>", asked.text)):
            assert "Opening a thread" in asked.text, asked.text
            await asyncio.sleep(0.1)
    thread = discord.channels[int(link[1])]
    await all_are_open.wait()
    with suppress(TimeoutError):
        async with asyncio.timeout(LONGEST_SPAR):
            while not thread.archived:
                await asyncio.sleep(SECONDS_TO_THINK)
                last = thread.public[-1] if thread.public else None
                if last and (label := button_for("guided", 0, list(payloads.buttons_of(last)))):
                    await (await discord.click(thread, user, last, label)).wait()
    return thread


async def threads() -> list[Figure]:
    """Fifty members type /spar at once, in a channel that has a fight. Other servers attack throughout."""
    async with running([a_fight(10)] * TABLES, main=run_with_quick_archiving) as run:
        await run.attackers[0].attack()
        discord, everyone, began = run.discord, asyncio.Barrier(SPARS), time.monotonic()
        (channel,) = await seed(discord, run.bot.url, [a_fight(2)])
        spars = asyncio.gather(*(_spar(discord, channel, player(100 + n), everyone) for n in range(SPARS)))
        times = await answer_times(await attack_meanwhile(run, spars))
        opened, lasted, hold = await spars, time.monotonic() - began, 1000 * longest_hold(run.bot, began)
        answers = [1000 * asked.took for asked in discord.asked.values() if asked.channel.server == channel.server]
    counts, what, slow = discord.counts, f"{SPARS} spars in one channel's threads", percentile(times, 99)
    archived = sum(thread.archived and bool(thread.newest_with("Review")) for thread in opened)
    limited = f"{counts['global 429']} global, {counts['route 429']} by route (at most {counts['busiest second']}/s)"
    others = f"99% of {len(times)} within {slow:.0f} ms; longest hold {hold:.0f} ms"
    return [
        Figure(f"{what}: finished and archived", f"{archived}, in {lasted:.0f} s", str(SPARS), archived == SPARS),
        Figure(f"{what}: 429s", limited, "none", not (counts["global 429"] or counts["route 429"])),
        Figure(f"{what}: slowest of {len(answers)} answers", f"{max(answers):.0f} ms", "3 s", max(answers) < 3000),
        Figure(f"{what}: other servers", others, f"{WITHIN} ms", slow <= WITHIN, is_a_time=True),
        failed_commands(f"{what}: other servers", times),
    ]


async def _review(run: Running, fight: bulk.NewFight, id: int, what: str) -> Figure:
    (channel, *_), discord = run.discord.channels.values(), run.discord
    await made.store(run.bot.url, channel, [fight])
    button = {"type": 2, "style": 2, "label": "Review", "custom_id": f"b:review:0:0:{id}"}
    message = channel.post({"components": [{"type": 1, "components": [button]}]})
    began, progress = time.monotonic(), set[str]()
    asked = await discord.click(channel, player(1), message, "Review")
    async with asyncio.timeout(3 * REVIEW_WITHIN):
        while not (asked.reply and asked.reply["attachments"]):
            progress.add(asked.text)
            await asyncio.sleep(0.02)
    took, hold = time.monotonic() - began, 1000 * longest_hold(run.bot, began)
    shown, simulated = len(progress - {""}), asked.reply["embeds"][0]["footer"]["text"].split()[1]
    measured = f"{took:.1f} s, with {shown} progress lines and {simulated} fights; longest hold {hold:.0f} ms"
    is_met = took <= REVIEW_WITHIN and hold < LONGEST_HOLD and shown > 0
    return Figure(f"a review of {what}", measured, f"{REVIEW_WITHIN} s; {LONGEST_HOLD} ms", is_met, is_a_time=True)


async def review() -> list[Figure]:
    """One of the four players presses Review, after a fight with no map and after one on an arena."""
    async with running([a_fight(2)], main=run_watched) as run:
        await run.attackers[0].attack()
        return [
            await _review(run, made.ordinary_fight(1, arena, for_review=True), id, f"4 against 7, {where}")
            for id, (arena, where) in enumerate([(None, "with no map"), ("Ruins", "on a map")], 2)
        ]
