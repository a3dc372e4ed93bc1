"""How much of an evening goes on waiting: three rounds of 4 players against 7 NPCs, on simulated time.

People press what the channel offers and answer a window in 5 s: Strike if they are called on, else Pass.
One player never does anything, and the GM ends that player's turns by button. It is played twice:
with the NPCs attacking anyone, which soon marks that player as away, and with them leaving that player alone.

python -m benchmarks.pace
"""

import asyncio
import json
import random
import sys
from typing import Any, NamedTuple

import discord
import simcord

from bot.demo.server import SimulatedServer, open_server

PLAYERS, ABSENT = ("Ash", "Bo", "Cy", "Di"), "Di"
ROUNDS, THINKING = 3, 5
# Sturdy enough that everyone lasts the three rounds.
_SHEET = {"health": 60, "weapons": [{"name": "Sword", "combat": 4, "power": 4, "sharpness": "sharp"}]}


class Evening(NamedTuple):
    typed: int
    clicks: int
    exchanges: int
    seconds_in_windows: int


class CountingStage(SimulatedServer):
    typed = clicks = 0

    async def do(self, who: simcord.MemberActor, command: str, /, **options: Any) -> simcord.InteractionResult:
        self.typed += 1
        return await super().do(who, command, **options)

    async def click(self, who: simcord.MemberActor, label: str) -> simcord.InteractionResult:
        self.clicks += 1
        return await super().click(who, label)

    async def choose(self, who: simcord.MemberActor, placeholder: str, label: str) -> simcord.InteractionResult:
        self.clicks += 1
        return await super().choose(who, placeholder, label)

    def public(self, label: str) -> discord.Message | None:
        return self.newest_with(self.onlooker, label)

    async def seat(self, mode: str | None) -> None:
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
        await self.click(self.gm, "Start")
        self.typed = self.clicks = 0

    async def sit_out_the_window(self) -> int:
        seconds = 0
        while window := self.public("Strike"):
            await self.env.advance_time(1)
            seconds += 1
            if seconds == THINKING:
                await self._answer(window.content)
        return seconds

    async def _answer(self, waiting_for: str) -> None:
        called = waiting_for.split("**")[1] if "**" in waiting_for else ""
        for name, who in (*self.players.items(), ("Raider", self.gm)):
            if name != ABSENT and name in waiting_for and self.public("Strike"):
                await self.click(who, "Strike" if name in called else "Pass")

    async def take_an_action(self, holder: str, target: str) -> None:
        who = self.players.get(holder, self.gm)
        if holder == ABSENT:
            await self.click(self.gm, "End turn")
            await self.click(self.gm, "Confirm")
            return
        await self.click(who, "Attack")
        await self.choose(who, "Target", f"Target: {target}")
        await self.choose(who, f"Attack {target}", "Quick attack")


async def evening(mode: str | None, victims: tuple[str, ...]) -> Evening:
    chance = random.Random(1)
    async with open_server(CountingStage, lambda: chance.randint(1, 6)) as stage:
        await stage.seat(mode)
        targets, waited, exchanges = random.Random(2), 0, 0
        while (board := stage.public("Attack")) and not str(board.embeds[0].title).startswith(f"Round {ROUNDS + 1}"):
            holder = str(board.embeds[0].title).split(" · ")[1].removesuffix("'s turn")
            await stage.take_an_action(
                holder, f"Raider {targets.randint(1, 7)}" if holder in PLAYERS else targets.choice(victims)
            )
            exchanges += holder != ABSENT
            waited += await stage.sit_out_the_window()
        return Evening(stage.typed, stage.clicks, exchanges, waited)


async def compare(victims: tuple[str, ...]) -> bool:
    evenings = {mode or "the defaults": await evening(mode, victims) for mode in ("wait-for-me", None, "strike-back")}
    print(f"\nThe absent player is {'attacked like anyone' if ABSENT in victims else 'left alone'}.")
    print(f"{'reactions':14}", *Evening._fields)
    for label, figures in evenings.items():
        print(f"{label:14}", *(f"{n:{len(field)}}" for field, n in figures._asdict().items()))
    everyone, default, nobody = (figures.seconds_in_windows for figures in evenings.values())
    met = 2 * default <= everyone and not nobody and not any(figures.typed for figures in evenings.values())
    print(f"{'ok' if met else 'MISSED'}: the defaults wait {default / everyone:.2f} times as long; target: at most 0.5")
    return met


async def main() -> int:
    met = [await compare(victims) for victims in (PLAYERS, tuple(name for name in PLAYERS if name != ABSENT))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
