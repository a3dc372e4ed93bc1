"""The command tree, which every command and autocomplete passes through."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.delivery.transport.channel import DISCORD_ERRORS
from bot.interactions.requests import app_of


class Tree(app_commands.CommandTree[discord.Client]):
    """Refuses autocompletes while the bot is starting or stopping. `Answer` refuses the other interactions."""

    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Makes shutdown wait for this interaction. During a restart, an autocomplete suggests only "Try again"."""
        app = app_of(interaction)
        app.background.track_this_task()
        if interaction.type is not discord.InteractionType.autocomplete or app.is_serving(interaction.guild_id):
            return True
        with suppress(*DISCORD_ERRORS):
            await interaction.response.autocomplete(
                [app_commands.Choice(name="The bot is restarting. Try again in a few seconds.", value="…")]
            )
        return False
