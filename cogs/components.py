"""Routes every button press, select choice and form submission to the use case that `@handles` it."""

import importlib
import pkgutil
from typing import Any

from discord import Interaction, InteractionType
from discord.ext import commands

from bot import features
from bot.controls.base import Control, parse
from bot.core.handlers import HANDLERS
from bot.features.encounters.status import answer_unknown_control
from bot.interactions.answering import answer, answer_control
from bot.interactions.requests import submitted

# Import every feature module so that its `@handles` runs. No cog imports a module that has only buttons.
for module in pkgutil.walk_packages(features.__path__, f"{features.__name__}."):
    importlib.import_module(module.name)


class Components(commands.Cog):
    """Listens to raw interactions, because discord.py's own views and modals stop working after a restart."""

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        if interaction.type not in (InteractionType.component, InteractionType.modal_submit):
            return
        if control := _control_of(interaction):
            await answer_control(interaction, control, HANDLERS[type(control)])
        else:
            await answer(interaction, answer_unknown_control)


def _control_of(interaction: Interaction) -> Control | None:
    data: Any = interaction.data
    if interaction.type is InteractionType.modal_submit:
        return parse(data["custom_id"], filled=submitted(data))
    return parse(data["custom_id"], *data.get("values", ()))


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(Components())
