"""The floor: the least that a bot can do and still lose nothing. One durable insert, and a reply.

It has the same event loop, collector settings and database settings as the real bot.
"""

import logging
import os

import discord
from discord import app_commands
from discord.ext import commands
from sqlalchemy import BigInteger, Column, MetaData, Table, Text

from bot.hosting.running import run_on_fast_loop
from bot.store.connection.database import Database

_tables = MetaData()
_blows = Table("blows", _tables, Column("interaction", BigInteger), Column("target", Text))


class Floor(commands.Cog):
    def __init__(self, db: Database) -> None:
        self._db = db

    @app_commands.command()
    async def attack(self, interaction: discord.Interaction, target: str) -> None:
        async with self._db.write() as conn:
            await conn.execute(_blows.insert(), {"interaction": interaction.id, "target": target})
        await interaction.response.send_message(f"You attack {target}.")

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        logging.info("Ready, in the floor.")


async def _run() -> None:
    db = Database(os.environ["DATABASE_URL"])
    async with db.write() as conn:
        await conn.run_sync(_tables.create_all)
    async with commands.AutoShardedBot(
        commands.when_mentioned, intents=discord.Intents(guilds=True), shard_count=1
    ) as bot:
        await bot.add_cog(Floor(db))
        await bot.start(os.environ["DISCORD_TOKEN"])


def main() -> int:
    logging.basicConfig(level=logging.INFO)
    run_on_fast_loop(_run())
    return 0
