"""/help, /rules, /roll, /fights and /privacy, and the error reply to a command that could not be parsed."""

import logging

from discord import Interaction, app_commands
from discord.ext import commands

from bot import limits
from bot.core.request import Reply, Request
from bot.features.autocomplete import from_lists
from bot.features.dice import roll
from bot.features.encounters import my_fights
from bot.features.help import manual_pages
from bot.features.privacy import deletion
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import suggest
from rules import Invalid

log = logging.getLogger(__name__)


class GeneralCommands(commands.Cog):
    @app_commands.command(description="What you can do right now, help by topic, and a guided fight")
    @app_commands.describe(topic="What to read about")
    @suggest(topic=from_lists.help_topics)
    async def help(self, interaction: Interaction, topic: bounds.Lookup | None = None) -> None:
        await answer(interaction, manual_pages.help_with, topic)

    @app_commands.command(description="Look up a rule")
    @app_commands.describe(topic="Which rule")
    @suggest(topic=from_lists.rule_topics)
    async def rules(self, interaction: Interaction, topic: bounds.Lookup | None = None) -> None:
        await answer(interaction, manual_pages.rules, topic)

    @app_commands.command(description="The game's success roll, or plain dice")
    @app_commands.describe(
        modifier="Added to your die",
        difficulty="Added to the other die: 0 easy, 5 hard, 10 extreme",
        secret="Only you see it",
        count=f"Plain dice: how many, up to {limits.DICE.high}",
        sides="Plain dice: how many sides (default: 6)",
    )
    async def roll(
        self,
        interaction: Interaction,
        modifier: bounds.RollModifier | None = None,
        difficulty: bounds.RollDifficulty | None = None,
        secret: bool = False,
        count: bounds.Dice | None = None,
        sides: bounds.DieSides | None = None,
    ) -> None:
        await answer(interaction, roll.roll, modifier, difficulty, secret, count, sides)

    @app_commands.command(description="Your fights, those that await you first. In a direct message, on all servers")
    async def fights(self, interaction: Interaction) -> None:
        await answer(interaction, my_fights.list_mine)

    @app_commands.command(description="What the bot stores, and deleting your own data")
    async def privacy(self, interaction: Interaction) -> None:
        await answer(interaction, deletion.policy)


async def _unreadable(request: Request) -> Reply:
    raise Invalid(
        "The bot could not read that command, which may have just been updated. Reload Discord and try again."
    )


async def _on_error(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    log.error("Interaction %s failed outside a use case.", interaction.id, exc_info=error)
    await answer(interaction, _unreadable)


async def setup(bot: commands.Bot) -> None:
    bot.tree.error(_on_error)
    await bot.add_cog(GeneralCommands())
