"""A simulated server with a GM, two players and a fight."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import discord
import simcord

from bot import create_bot
from rules.model.dice import Roll

HEROES = ("Duelist", "Shieldbearer")


class SimulatedServer:
    """One server with one channel, where members type commands and press buttons."""

    def __init__(self, env: simcord.Env) -> None:
        self.env = env
        env.backend.bot_user.name = "Mano a Mano"
        self.guild = env.create_guild("Practice table")
        self.channel = self.guild.create_text_channel("arena")
        self.gm = self.member("GM")

    def member(self, name: str) -> simcord.MemberActor:
        """Adds a member to the server."""
        return self.guild.add_member(self.env.create_user(name))

    async def do(self, who: simcord.MemberActor, command: str, /, **options: Any) -> simcord.InteractionResult:
        """Sends a slash command as that member."""
        return await who.slash(self.channel, command, **options)

    def _components(self, who: simcord.MemberActor) -> Iterator[tuple[discord.Message, object]]:
        for message in reversed(self.channel.history(viewer=who)):
            yield from ((message, item) for row in message.components for item in getattr(row, "children", ()))

    def newest_with(self, who: simcord.MemberActor, label: str) -> discord.Message | None:
        """Returns the newest message in which the member sees a button with that label."""
        return next((message for message, item in self._components(who) if getattr(item, "label", None) == label), None)

    async def click(self, who: simcord.MemberActor, label: str) -> simcord.InteractionResult:
        """Presses the newest button with that label."""
        message = self.newest_with(who, label)
        assert message is not None, f"there is no button {label}"
        return await who.click(message, label=label)

    async def choose(self, who: simcord.MemberActor, placeholder: str, label: str) -> simcord.InteractionResult:
        """Picks the option `label` in the newest select named `placeholder`. Both are matched as prefixes."""
        for message, menu in self._components(who):
            if isinstance(menu, discord.SelectMenu) and (menu.placeholder or "").startswith(placeholder):
                values = [option.value for option in menu.options if option.label.startswith(label)]
                return await who.select(message, values[:1], custom_id=menu.custom_id)
        raise AssertionError(f"there is no menu {placeholder}")

    async def fill_a_lobby(self) -> list[simcord.MemberActor]:
        """Opens a lobby with two heroes and two bandits. Returns the players, in the order of `HEROES`."""
        players = [self.member(f"Player {n}") for n in (1, 2)]
        await self.do(self.gm, "encounter new", name="Ambush at the ford")
        await self.click(self.gm, "I am the GM")
        for player, hero in zip(players, HEROES, strict=True):
            await self.do(player, "encounter join", character=hero)
        await self.do(self.gm, "encounter add", character="Bandit", count=2)
        return players


AnyServer = TypeVar("AnyServer", bound=SimulatedServer)


@asynccontextmanager
async def open_server(
    kind: type[AnyServer], roll: Roll | None = None, env_kind: type[simcord.Env] = simcord.Env
) -> AsyncIterator[AnyServer]:
    """Starts the bot on a simulated server, with a temporary database."""
    with TemporaryDirectory() as folder:
        client = create_bot(f"sqlite:///{folder}/practice.db", roll=roll)
        env = env_kind(client)
        await env.start()
        try:
            with env.time_context():
                yield kind(env)
        finally:
            await client.close()
            await env.shutdown()
