"""What an evening costs in taps and waiting: three rounds of 4 players against 7 NPCs, on simulated time.

Every action is a quick attack on a target drawn at random, made in the fewest taps that the channel offers. A window is
answered in 5 s: with Strike by whoever is called on, and by a bystander with Only if attacked, or else Pass. One player
never does anything, and the GM ends that player's turns by button.

With autoplayed foes the bot chooses their actions, and a turn limit ends the absent player's turns.

python -m benchmarks.pace
"""

import asyncio
import json
import random
import re
import sys
from collections import Counter
from typing import Any, NamedTuple

import discord
import simcord

from bot.demo.server import SimulatedServer, open_server

PLAYERS, ABSENT = ("Ash", "Bo", "Cy", "Di"), "Di"
ROUNDS, THINKING = 3, 5
EXCHANGES = 44
"""How many three rounds have without autoplay. The targets are for an evening of that length."""
# Sturdy enough that everyone lasts the three rounds.
_SHEET = {"health": 60, "weapons": [{"name": "Sword", "combat": 4, "power": 4, "sharpness": "sharp"}]}


class Evening(NamedTuple):
    exchanges: int
    taps: int
    seconds_waited: int
    not_on_last_message: int
    """How often the control that was needed next was anywhere else."""
    menus_left: int
    """The GM's private messages that still have controls at the end."""
    gms_taps: int


TARGETS: dict[tuple[str | None, str | None], dict[str, int]] = {
    (None, None): {"taps": 108, "seconds_waited": 240, "not_on_last_message": 0},
    ("strike-back", None): {"taps": 61, "seconds_waited": 0, "not_on_last_message": 0},
    (None, "easy"): {"taps": 51, "not_on_last_message": 0, "gms_taps": 0},
    (None, "hard"): {"taps": 43, "not_on_last_message": 0, "gms_taps": 0},
}
"""The most that each figure may be, by everyone's reaction mode and the foes' autoplay level."""


def _items(message: discord.Message) -> list[Any]:
    return [item for row in message.components for item in getattr(row, "children", ())]


def _labels(message: discord.Message) -> list[str]:
    return [item.label or "" for item in _items(message) if isinstance(item, discord.Button)]


def _starting(message: discord.Message, start: str) -> str | None:
    return next((label for label in _labels(message) if label.startswith(start)), None)


def _quick_attack(message: discord.Message, target: str) -> str | None:
    pattern = rf"⚔️ Sword \S+ {target} ● "
    return next((label for label in _labels(message) if re.match(pattern, label)), None)


class CountingTable(SimulatedServer):
    async def seat(self, mode: str | None, autoplay: str | None) -> None:
        self.counts: Counter[str] = Counter()
        self.onlooker = self.member("Onlooker")
        self.players = {name: self.member(name) for name in PLAYERS}
        await self.do(self.gm, "encounter new")
        await self.click(self.gm, "I am the GM")
        for name, who in (*self.players.items(), ("Raider", self.gm)):
            sheet = json.dumps(_SHEET | {"name": name, "speed": 2 if who is self.gm else 3}).encode()
            await self.do(who, "character import", file=("sheet.json", sheet), npc=who is self.gm)
            if mode:
                await self.do(who, "reactions", mode=mode, character=name)
            await (
                self.do(who, "encounter add", character=name, count=7) if who is self.gm else self.click(who, "Join")
            )
        if autoplay:
            await self.do(self.gm, "gm set", character="Raider (all)", autoplay=autoplay)
            await self.do(self.gm, "encounter settings", turn_limit="1m")
        await self.click(self.gm, "Start")
        self.counts.clear()

    async def click(self, who: simcord.MemberActor, label: str) -> simcord.InteractionResult:
        self.counts.update(taps=1, gm=who is self.gm)
        return await super().click(who, label)

    async def choose(self, who: simcord.MemberActor, placeholder: str, label: str) -> simcord.InteractionResult:
        self.counts.update(taps=2, gm=2 * (who is self.gm))
        return await super().choose(who, placeholder, label)

    @property
    def public(self) -> list[discord.Message]:
        return self.channel.history(viewer=self.onlooker)

    def private(self, who: simcord.MemberActor) -> list[discord.Message]:
        return [message for message in self.channel.history(viewer=who) if message.flags.ephemeral]

    def look_for(self, label: str) -> None:
        self.counts["elsewhere"] += not _starting(self.public[-1], label)

    @property
    def window(self) -> discord.Message | None:
        return next((message for message in reversed(self.public) if _starting(message, "Strike")), None)

    def round_and_holder(self) -> tuple[int, str]:
        tracker = next(message for message in reversed(self.public) if message.embeds)
        round, holder = str(tracker.embeds[0].title).split(" · ")
        return int(round.removeprefix("Round ")), holder.removesuffix("'s turn")

    async def exchanges(self) -> int:
        """How many there have been, those that the bot began included."""
        response = (await self.do(self.gm, "encounter export")).response
        assert response is not None
        steps = json.loads(await response.attachments[0].read())["steps"]
        return sum(event["kind"] == "closed" for step in steps for event in step["events"])

    async def sit_out_the_window(self) -> None:
        seconds = 0
        while window := self.window:
            await self.env.advance_time(1)
            seconds += 1
            if seconds == THINKING:
                await self._answer(window)
        self.counts["seconds"] += seconds

    async def _answer(self, window: discord.Message) -> None:
        waiting_for = "\n".join(line for line in window.content.splitlines() if " may " in line)
        called = waiting_for.split("**")[1] if "**" in waiting_for else ""
        decline = "Only if attacked" if "Only if attacked" in _labels(window) else "Pass"
        for name, who in (*self.players.items(), ("Raider", self.gm)):
            if name != ABSENT and name in waiting_for and (now := self.window):
                self.look_for("Strike")
                await self.click(who, _starting(now, "Strike") or "" if name in called else decline)

    async def end_the_absent_players_turn(self) -> None:
        self.look_for("End turn")
        await self.click(self.gm, "End turn")
        await self.click(self.gm, "Confirm")

    async def attack(self, who: simcord.MemberActor, target: str) -> None:
        self.counts["exchanges"] += 1
        self.look_for("More…")
        if not (label := _quick_attack(self.public[-1], target)):
            await self.click(who, "More…")
            label = _quick_attack(self.private(who)[-1], target)
        if label:
            await self.click(who, label)
        else:
            await self.choose(who, "Target", f"Target: {target}")
            await self.choose(who, "Attack", "Quick attack")


async def evening(mode: str | None, autoplay: str | None = None) -> Evening:
    chance, targets = random.Random(1), random.Random(2)
    async with open_server(CountingTable, lambda: chance.randint(1, 6)) as table:
        await table.seat(mode, autoplay)
        while (now := table.round_and_holder())[0] <= ROUNDS:
            holder = now[1]
            if autoplay and (holder == ABSENT or holder not in PLAYERS):
                await table.env.advance_time(1)
            elif holder == ABSENT:
                await table.end_the_absent_players_turn()
            elif holder in PLAYERS:
                await table.attack(table.players[holder], f"Raider {targets.randint(1, 7)}")
            else:
                await table.attack(table.gm, targets.choice(PLAYERS))
            await table.sit_out_the_window()
        counts = table.counts
        menus = sum(bool(message.components) for message in table.private(table.gm))
        exchanges = await table.exchanges() if autoplay else counts["exchanges"]
        return Evening(exchanges, counts["taps"], counts["seconds"], counts["elsewhere"], menus, counts["gm"])


def report(figures: Evening, targets: dict[str, int]) -> bool:
    """Prints each figure with its target, and returns whether all are met."""
    missed = {name for name, most in targets.items() if getattr(figures, name) > most}
    for name, value in figures._asdict().items():
        line = f"{name.replace('_', ' '):19} {value:5}"
        if name in targets:
            target = f"at most {targets[name]}" if targets[name] else "none"
            line += f"  {'MISSED' if name in missed else 'ok'}; target: {target}"
        print(line)
    return not missed


async def main() -> int:
    met = []
    for (mode, autoplay), targets in TARGETS.items():
        print(f"\nReactions: {mode or 'the defaults'}. Foes: {f'autoplayed at {autoplay}' if autoplay else 'the GM'}.")
        figures = await evening(mode, autoplay)
        met.append(report(figures, targets))
        if not autoplay and figures.exchanges != EXCHANGES:
            print(f"MISSED: the targets are for {EXCHANGES} exchanges")
            met.append(False)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
