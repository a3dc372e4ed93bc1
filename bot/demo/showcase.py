"""`mano demo --auto`: plays a whole fight through the real slash commands, and prints the channel's messages."""

import json
import random
import re
import textwrap
from typing import Any

import discord
import simcord

from bot.demo.server import HEROES, SimulatedServer, open_server
from bot.errors import HostError
from bot.fight.state import DEFAULT_WINDOW

_MOST_MOVES = 300


class Showcase:
    """Plays both sides of a fight, and prints each command and what the channel shows."""

    def __init__(self, server: SimulatedServer, players: list[simcord.MemberActor]) -> None:
        self.server, self.players = server, dict(zip(HEROES, players, strict=True))
        self._printed: dict[int, str] = {}

    async def do(self, fighter: str, command: str, /, **options: Any) -> None:
        """Sends a command as the fighter's player, and prints what follows."""
        who = self.players.get(fighter, self.server.gm)
        print(f"\n> {who.name}: /{command}", *(f"{name}:{value}" for name, value in options.items()))
        result = await self.server.do(who, command, **options)
        self.show(*([result.response.message] if result.response else []))

    def show(self, *private: discord.Message) -> None:
        """Prints the `private` replies, any new public messages, and any window that has been edited."""
        for message in (*private, *self.server.channel.history(viewer=self.server.gm)):
            text = _plain(message)
            was_a_window = "[Strike" in self._printed.get(message.id, "")
            if message.id in self._printed and not was_a_window:
                continue
            if (message in private or not message.flags.ephemeral) and self._printed.get(message.id) != text:
                edited = " (edited)" if message.id in self._printed else ""
                note = " (in private)" if message.flags.ephemeral else edited
                self._printed[message.id] = text
                print(f"\n  Mano a Mano{note}\n{textwrap.indent(text, '  | ', lambda line: True)}")

    async def state(self) -> dict[str, Any]:
        """Returns the fight's state, from the GM's /encounter export."""
        result = await self.server.do(self.server.gm, "encounter export")
        assert result.response is not None
        state: dict[str, Any] = json.loads(await result.response.attachments[0].read())
        return state

    async def play_opening(self) -> None:
        """Plays the scripted first turn, which shows formation, interfering, cover and a window running out."""
        leader, guard = HEROES
        self.show()
        await self.do(guard, "cover", ally=leader)
        await self.do(guard, "formation plan", leader=leader, action="quick")
        await self.do("GM", "encounter start")
        await self.do(leader, "attack", target="Bandit 2")
        await self.do("Bandit 2", "pass")
        await self.do(leader, "attack", target="Bandit 1")
        await self.do("Bandit 1", "attack", target=leader)
        await self.do(guard, "attack", target="Bandit 1")
        await self.do(leader, "attack", target="Bandit 1")
        print(f"\n> Nobody answers for {DEFAULT_WINDOW} s.")
        await self.server.env.advance_time(DEFAULT_WINDOW + 1)
        self.show()
        await self.do("GM", "reactions", mode="strike-back", keep=1, character="Bandit (all)")
        for hero in HEROES:
            await self.do(hero, "reactions", mode="strike-back", keep=1)

    async def play_to_the_end(self) -> None:
        """Makes each fighter attack until the fight is decided, then ends the fight."""
        for _ in range(_MOST_MOVES):
            state = await self.state()
            if state["decided"]:
                await self.do("GM", "encounter end")
                return
            holder = next(fighter for fighter in state["fighters"] if fighter["name"] == state["turn"])
            foe = next(f for f in state["fighters"] if f["side"] != holder["side"] and not f["incapacitated"])
            await self.do(holder["name"], "attack", target=foe["name"])
        raise HostError("The fight did not come to an end.")


def _plain(message: discord.Message) -> str:
    parts = [message.content, *(part for embed in message.embeds for part in (embed.title, embed.description))]
    items = (item for row in message.components for item in getattr(row, "children", ()))
    labels = [f"[{item.label if isinstance(item, discord.Button) else item.placeholder}]" for item in items]
    text = "\n".join(filter(None, (*parts, " ".join(labels))))
    text = re.sub(r", ending <t:\d+:R>|\*\*|\\(?=\W)", "", text)
    return re.sub(r"<@\d+>", "@player", text)


async def play() -> None:
    """Plays and prints the whole fight, with the same dice each time."""
    dice = random.Random(1)
    async with open_server(SimulatedServer, lambda: dice.randint(1, 6)) as server:
        showcase = Showcase(server, await server.fill_a_lobby())
        await showcase.play_opening()
        await showcase.play_to_the_end()
        server.env.raise_errors()
