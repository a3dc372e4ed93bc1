"""The Discord client: starting, staying connected, and stopping."""

import asyncio
import hashlib
import importlib
import json
import logging
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands
from sqlalchemy.exc import SQLAlchemyError

from bot import clock
from bot.core.take_step import on_deadline
from bot.delivery.transport import early_ids
from bot.delivery.transport.channel import DISCORD_ERRORS
from bot.interactions.requests import NEEDED, server_has_role
from bot.interactions.tree import Tree
from bot.runtime import upkeep
from bot.runtime.app import App
from bot.store import meta
from bot.store.connection.database import Database
from bot.store.maintenance.backup import prepare
from rules.model.dice import Roll

log = logging.getLogger(__name__)
COGS = (
    "play", "formation", "encounter", "matches", "character", "gear", "abilities", "campaign", "gm", "map", "scene",
    "general", "components",
)  # fmt: skip
# Seconds allowed for each phase of a shutdown. Docker kills the process after 10.
_WAIT_FOR_TASKS, _WAIT_FOR_CALLS, _WAIT_FOR_LAST_ANSWERS = 5.5, 1.5, 1
_CALLS_TO_LOG_IN = 5
_SYNC_AGAIN_AFTER = 300
_COMPARED = (
    "name", "type", "description", "required", "autocomplete", "value", "min_value", "max_value", "min_length",
    "max_length", "channel_types", "contexts", "integration_types",
)  # fmt: skip


def system_die() -> int:
    """Rolls one six-sided die with the operating system's random generator."""
    return secrets.randbelow(6) + 1


def invite_link(application: int) -> str:
    """Returns the link that adds the bot to a server with the permissions that it needs."""
    return discord.utils.oauth_url(application, permissions=discord.Permissions(**dict.fromkeys(NEEDED, True)))


def comparable_commands(nodes: Iterable[Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Normalises command payloads, keyed by name, so that ours can be compared with those that Discord returns."""

    def outline(node: Mapping[str, Any]) -> dict[str, Any]:
        given = {
            key: value for key in _COMPARED if (value := node.get(key)) is not False and value not in (None, [], "")
        }
        below = [outline(each) for each in (*(node.get("options") or ()), *(node.get("choices") or ()))]
        return {key: sorted(x) if isinstance(x, list) else x for key, x in given.items()} | {"below": below}

    return {node["name"]: outline(node) for node in nodes}


def _clear_buckets_less_often(http: discord.http.HTTPClient) -> None:
    """Skips 255 of every 256 scans for expired rate-limit buckets.

    discord.py scans all its buckets for each new channel, which is slow with thousands of them.
    """
    clear, calls = getattr(http, "_try_clear_expired_ratelimits", None), count()
    if clear:
        http._try_clear_expired_ratelimits = lambda: None if next(calls) % 256 else clear()  # type: ignore[method-assign]


class Mano(commands.AutoShardedBot):
    """The bot's Discord client. It passes gateway events on to `self.app`."""

    def __init__(self, database_url: str, roll: Roll | None, shard_count: int, shard_ids: list[int] | None) -> None:
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            # With a user install the bot is not a member of the server, so it would purge that server's data.
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
            http_trace=early_ids.http_trace(),
            max_messages=None,
            max_ratelimit_timeout=30,
            shard_count=shard_count,
            shard_ids=shard_ids,  # type: ignore[arg-type]
        )
        db = Database(database_url)
        self.app = App(db, roll or system_die, self, on_deadline, shard_count, shard_ids)
        self._stopping: asyncio.Task[None] | None = None
        self._sweeping = False
        _clear_buckets_less_often(self.http)

    async def load_cogs(self) -> None:
        """Adds the slash commands. The cogs are imported by name, since `bot` may not import `cogs` directly.

        It avoids `load_extension`, which would execute each module again.
        """
        for name in COGS:
            await importlib.import_module(f"cogs.{name}").setup(self)

    async def setup_hook(self) -> None:
        """Migrates the database and registers the commands, before connecting."""
        await prepare(self.app.db.url)
        await self.load_cogs()
        if 0 in self.app.shards:
            await self._sync_commands()
        else:
            self.app.background.spawn(self._fetch_command_ids())
        if self.application_id:
            log.info("Invite the bot with %s", invite_link(self.application_id))

    def command_payloads(self) -> list[dict[str, Any]]:
        """Returns the slash commands as the JSON payloads that are sent to Discord."""
        return [command.to_dict(self.tree) for command in self.tree.get_commands()]

    async def _sync_commands(self, *, is_a_retry: bool = False) -> None:
        """Sends the commands to Discord if they changed. If rate limited, retries later; the old ones still work."""
        try:
            await self._send_changed_commands()
            return
        except discord.RateLimited as limited:
            seconds, why = limited.retry_after, "Discord asks for a pause"
        except (*DISCORD_ERRORS, SQLAlchemyError) as error:
            if not is_a_retry:
                raise
            seconds, why = _SYNC_AGAIN_AFTER, type(error).__name__
        log.warning("The commands could not be synced (%s), and will be in %.0f s.", why, seconds)
        background = self.app.background
        background.later(seconds, lambda: background.spawn(self._sync_commands(is_a_retry=True)))

    async def _send_changed_commands(self) -> None:
        tree = self.command_payloads()
        digest = hashlib.sha256(json.dumps(tree, sort_keys=True).encode()).hexdigest()
        key = f"commands/{self.application_id}"
        async with self.app.db.read() as conn:
            unchanged = await meta.get(conn, key) == digest
        if unchanged and await self._discord_has(tree):
            return
        self._note_command_ids({command.name: command.id for command in await self.tree.sync()})
        async with self.app.db.write() as conn:
            await meta.put(conn, key, digest)
        log.info("The commands had changed, and were sent to Discord.")

    async def _discord_has(self, tree: list[dict[str, Any]]) -> bool:
        """Checks that Discord still has these commands. Another program with the token may have replaced them."""
        registered = await self._fetch_commands()
        if registered is None:
            self._fetch_command_ids_later()
        return registered is None or comparable_commands(registered) == comparable_commands(tree)

    async def _fetch_commands(self) -> Sequence[Mapping[str, Any]] | None:
        """Returns the commands that Discord has, and notes their ids. Returns None if the call fails."""
        try:
            registered = await self.http.get_global_commands(self.application_id or 0)
        except DISCORD_ERRORS:
            return None
        self._note_command_ids({command["name"]: int(command["id"]) for command in registered})
        return registered

    async def _fetch_command_ids(self) -> None:
        """Asks Discord for the commands' ids until all are known. Another process may still have to sync them."""
        registered = {command["name"] for command in await self._fetch_commands() or ()}
        if not all(command.name in registered for command in self.tree.get_commands()):
            self._fetch_command_ids_later()

    def _fetch_command_ids_later(self) -> None:
        background = self.app.background
        background.later(_SYNC_AGAIN_AFTER, lambda: background.spawn(self._fetch_command_ids()))

    def _note_command_ids(self, top_level: Mapping[str, int]) -> None:
        """Stores the id of every command that can be run. A subcommand has the id of its top-level command."""
        runnable = (x.qualified_name for x in self.tree.walk_commands() if isinstance(x, app_commands.Command))
        self.app.command_ids = {name: id for name in runnable if (id := top_level.get(name.split()[0]))}

    async def on_shard_ready(self, shard: int) -> None:
        """Marks the shard as online, and resumes its fights."""
        self.app.online_since[shard] = clock.now()
        self.app.started_shards.add(shard)
        self.app.publishers.limiter.charge(_CALLS_TO_LOG_IN)
        self.app.background.spawn(upkeep.recover_fights(self.app, shard))

    async def on_shard_resumed(self, shard: int) -> None:
        """Treats a resumed shard like a newly ready one."""
        await self.on_shard_ready(shard)

    async def on_shard_disconnect(self, shard: int) -> None:
        """Marks the shard as offline, so that no deadline expires in its fights."""
        self.app.online_since.pop(shard, None)

    async def on_ready(self) -> None:
        """Starts the hourly cleanup, the first time that the bot is ready."""
        log.info("Ready, in %s servers.", len(self.guilds))
        if not self._sweeping:
            self._sweeping = True
            upkeep.keep_sweeping(self.app, lambda: {guild.id for guild in self.guilds}, self._has_role)

    def _has_role(self, server: int, role: int) -> bool:
        return server_has_role(self.get_guild(server), role)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        """Cancels the pending deletion of the server's data, if the bot had been removed from it."""
        self.app.background.spawn(upkeep.note_removal(self.app, guild.id, None))

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        """Starts the countdown to deleting the server's data."""
        self.app.background.spawn(upkeep.note_removal(self.app, guild.id, clock.now()))

    async def on_guild_role_delete(self, role: discord.Role) -> None:
        """Removes the role from every campaign's GMs."""
        self.app.background.spawn(upkeep.drop_role(self.app, role.guild.id, role.id))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        """Keeps the fights of the deleted channel and its threads, so that a GM can resume them in another channel."""
        self.app.publishers.progress.note_channel_gone(channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        """Keeps the deleted thread's fight, so that a GM can resume it in another channel."""
        self.app.publishers.progress.note_channel_gone(thread.thread_id)

    async def close(self) -> None:
        """Lets running work finish, then closes the connections to Discord and the database."""
        self._stopping = self._stopping or asyncio.create_task(self._stop())
        await asyncio.shield(self._stopping)

    async def _stop(self) -> None:
        """Shuts down in phases. Until the gateway closes, each new interaction is told to try again."""
        background, publishers = self.app.background, self.app.publishers
        try:
            await background.finish(_WAIT_FOR_TASKS)
            publishers.limiter.close()
            await background.finish(_WAIT_FOR_CALLS)
            await asyncio.gather(*(shard.disconnect() for shard in self.shards.values()))
            await background.drain(_WAIT_FOR_LAST_ANSWERS)
            await publishers.progress.save()
            if not isinstance(self.loop, asyncio.AbstractEventLoop):
                # discord.py cannot close a sharded client that it has not set up.
                await self.__aenter__()
            # Skip `commands.Bot.close`: it removes the commands, which a shard that is still connecting may need.
            await discord.AutoShardedClient.close(self)
        finally:
            await self.app.db.close()
