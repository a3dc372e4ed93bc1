"""The command tree, which every command and autocomplete passes through."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.delivery.transport.channel import DISCORD_ERRORS
from bot.interactions.requests import app_of


class Tree(app_commands.CommandTree[discord.Client]):
    """Does for an autocomplete what `Answer` does for the rest, while the bot is starting or stopping."""

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Makes a stop wait for the answer. An autocomplete cannot be refused, so it is told in its one choice."""
        app = app_of(interaction)
        app.background.track_this_task()
        if interaction.type is not discord.InteractionType.autocomplete or app.is_serving(interaction.guild_id):
            return True
        with suppress(*DISCORD_ERRORS):
            await interaction.response.autocomplete(
                [app_commands.Choice(name="The bot is restarting. Try again in a few seconds.", value="…")]
            )
        return False
