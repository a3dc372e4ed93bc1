"""A hall full of tables that play at once, and the reckoning of whether anything was lost."""

import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from itertools import count
from random import Random

from sqlalchemy import select

from benchmarks.seeding import GM, a_fight, name, player, rival, seed
from benchmarks.stand_in.payloads import buttons_of, text_of
from benchmarks.stand_in.process import BotProcess
from benchmarks.stand_in.server import StandIn
from benchmarks.stand_in.world import Asked, Channel
from bot.controls.channel import OneTapButton
from bot.fight.entries import Log
from bot.fight.retelling import LOOK_BACK, grouped_step
from bot.fight.undo import events_in_force
from bot.fight.visible import View
from bot.render.brief import in_brief
from bot.render.narration import narrate
from bot.render.tracker import tracker
from bot.store import fight_log, fights
from bot.store.database import Database
from bot.store.schema import steps
from rules.events import Closed, Healed, Wounded
from rules.soundness import flaws

WINDOW, FIGHTERS = 5, 4


class Hall:
    def __init__(self, discord: StandIn, bot: BotProcess, chance: Random) -> None:
        self.discord, self.bot, self.chance = discord, bot, chance
        self.db = Database(bot.url)
        self.tables: list[Channel] = []
        self.losses: list[str] = []
        self.totals: Counter[str] = Counter()
        self._markers = count(1)

    def expect(self, holds: object, what: str) -> None:
        self.totals["checks"] += 1
        if not holds:
            self.losses.append(what)
            print(f"LOSS: {what}", flush=True)

    async def set_tables(self, how_many: int, *, empty: bool = False, shard: int = 0) -> list[Channel]:
        """They share one campaign."""
        states = [None if empty else a_fight(FIGHTERS, "ask-if-attacked", WINDOW)] * how_many
        channels = await seed(self.discord, self.bot.url, states, per_server=how_many, shard=shard)
        self.tables += channels
        return channels

    async def do(self, channel: Channel, who: int, command: str, /, **options: object) -> Asked:
        return await (await self.discord.slash(channel, who, command, **options)).wait()

    async def record(self, channel: Channel) -> fights.FightRecord:
        async with self.db.read() as conn:
            record = await fights.live_in(conn, channel.id)
        assert record is not None
        return record

    async def steps_by(self, *asked: Asked) -> int:
        async with self.db.read() as conn:
            return len(
                (await conn.execute(select(steps.c.seq).where(steps.c.interaction_id.in_([a.id for a in asked])))).all()
            )

    async def _make_a_move(self, channel: Channel) -> Asked:
        """As people do: going by what the channel shows, which may be out of date. Unique words mark some moves."""
        send, luck, marker = self.discord.slash, self.chance.random(), next(self._markers)
        board, window = channel.newest_with("Formation"), channel.newest_with("Strike")
        holder = next((n for n in range(1, FIGHTERS + 1) if board and f"{name(n)}'s turn" in text_of(board)), 1)
        if luck < 0.04:
            return await send(channel, GM, "gm undo")
        if luck < 0.12:
            command = "gm damage" if luck < 0.08 else "gm heal"
            return await send(channel, GM, command, character=name(holder), damage=1 + marker % 3)
        if window and luck < 0.85:
            return await self.discord.click(
                channel, player(rival(holder)), window, self.chance.choice(("Strike", "Pass"))
            )
        turn = channel.newest_with("End turn")
        if turn and luck < 0.3 and (one_tap := [label for label in buttons_of(turn) if label.startswith("⚔")]):
            return await self.discord.click(channel, player(holder), turn, one_tap[0])
        if luck < 0.5:
            return await send(channel, player(holder), "attack", target=name(rival(holder)))
        if luck < 0.8:
            deed = {"description": f"deed {marker}", "cost": "quick", "target": name(rival(holder))}
            return await send(channel, player(holder), "improvise", **deed)
        return await (send(channel, player(holder), "done") if luck < 0.95 else send(channel, GM, "gm resolve"))

    @asynccontextmanager
    async def playing(self, channels: list[Channel], pause: float) -> AsyncIterator[None]:
        async def play(channel: Channel) -> None:
            while not over:
                await asyncio.sleep(self.chance.uniform(0, 2 * pause))
                if self.discord.is_connected():
                    with suppress(TimeoutError):
                        await (await self._make_a_move(channel)).wait(3 * pause)

        over = False
        tasks = [asyncio.create_task(play(channel)) for channel in channels]
        try:
            yield
        finally:
            over = True
            await asyncio.gather(*tasks)

    async def come_to_rest(self, patience: float = 90, *, trackers_too: bool = False) -> None:
        """Until every window has closed and every step is marked as shown, and if asked no tracker lags."""
        give_up = time.monotonic() + patience
        while True:
            await self.discord.settle()
            async with self.db.read() as conn:
                busy = [row for row in await fights.waiting(conn) if row.deadline or row.behind or trackers_too]
            if not busy or time.monotonic() > give_up:
                break
        self.expect(not busy, f"windows still open, or steps never shown: {busy[:5]}")

    async def reckon(self) -> None:
        await self.come_to_rest(trackers_too=True)
        async with self.db.read() as conn:
            stored = Counter(
                await conn.scalars(select(steps.c.interaction_id).where(steps.c.interaction_id.is_not(None)))
            )
            records = [(channel, await fights.live_in(conn, channel.id)) for channel in self.tables]
            logs = [
                (channel, record, await fight_log.entries(conn, record.id)) for channel, record in records if record
            ]
        for asked in self.discord.asked.values():
            if asked.succeeded or asked.refused:
                self.expect(
                    stored[asked.id] == asked.succeeded, f"{stored[asked.id]} steps for the answer “{asked.text[:80]}”"
                )
        answers = self.discord.asked.values()
        self.totals |= Counter(
            {
                "interactions sent": len(answers),
                "steps acknowledged": sum(asked.succeeded for asked in answers),
                "steps committed and never acknowledged": sum(
                    stored[asked.id] and asked.kind is None for asked in answers
                ),
                "steps in the log": sum(len(log) for *_, log in logs),
            }
        )
        for channel, record, log in logs:
            self._check_state(record, log)
            self._check_shown(channel, record, log)
        if self.db.file:
            with closing(sqlite3.connect(self.db.file)) as file:
                self.expect(
                    file.execute("PRAGMA integrity_check").fetchall() == [("ok",)], "the integrity check failed"
                )
                self.expect(not file.execute("PRAGMA foreign_key_check").fetchall(), "a row has lost its parent")

    def _check_state(self, record: fights.FightRecord, log: Log) -> None:
        e, numbers = record.fight.encounter, [seq for seq, _ in log]
        self.expect(
            not list(flaws(e)) and e.exchange is None, f"encounter {record.id} is unsound or has an open window"
        )
        self.expect(
            numbers == list(range(record.seq - len(log) + 1, record.seq + 1)),
            f"encounter {record.id} has a gap in its log",
        )
        damage: Counter[int] = Counter()
        for event in events_in_force(log):
            if isinstance(event, Wounded | Healed):
                damage[event.fighter] += (event.damage or 0) * (1 if isinstance(event, Wounded) else -1)
        self.expect(all(damage[f.id] == f.damage for f in e), f"encounter {record.id}'s state does not match its log")

    def _check_shown(self, channel: Channel, record: fights.FightRecord, log: Log) -> None:
        view, due = record.view, Counter[str]()
        for n, (seq, entries) in enumerate(log):
            due.update(narrate(view, [x for x in entries if isinstance(x, Healed | Wounded) and not _is_a_blow(x)]))
            if any(isinstance(entry, Closed) for entry in entries):
                grouped = grouped_step(log[max(0, n - LOOK_BACK) : n + 1], seq)
                due.update(in_brief(view, grouped.finished + grouped.later).outcomes)
        shown = Counter(line for message in channel.public for line in text_of(message).splitlines())
        self.expect(not due - shown, f"encounter {record.id} never showed {list(due - shown)[:3]}")
        self.totals["lines shown twice"] += sum(
            n - due[line] for line, n in shown.items() if "“deed " in line and n > due[line] > 0
        )
        if log and record.fight.encounter.holder:
            self._check_last_messages(channel, view)

    def _check_last_messages(self, channel: Channel, view: View) -> None:
        """The last message has the turn's controls, and the tracker is current."""
        expected = tracker(view)
        offered = [button.custom_id("b") for button in expected.controls if isinstance(button, OneTapButton)]
        buttons = buttons_of(channel.public[-1])
        has_the_turn = "End turn" in buttons and set(offered) <= set(buttons.values())
        self.expect(has_the_turn, f"encounter {view.id}'s last message lacks the turn's controls")
        board, card = channel.newest_with("Formation"), expected.card
        embed = board["embeds"][0] if board else {}
        is_current = card and (embed.get("title"), embed.get("description")) == (card.title, card.text)
        self.expect(is_current, f"encounter {view.id}'s tracker is out of date")


def _is_a_blow(entry: Healed | Wounded) -> bool:
    return isinstance(entry, Wounded) and entry.by is not None
