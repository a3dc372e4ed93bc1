"""/formation"""

from discord import Interaction, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, in_a_fight
from bot.features.play import formation
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import CIRCUMSTANCES, WHERE, WHO, suggest
from rules.model.abilities import PaidCost


class FormationCommands(
    commands.GroupCog, name="formation", description="Act together with an ally, on that ally's turn"
):
    @app_commands.command(description="Add one action to your plan for an ally's next turn")
    @app_commands.describe(
        leader="On whose turn",
        action="Any style, technique or other action; a manoeuvre's name; move, follow or improvise",
        target="Default: the leader's target",
        weapon="With which weapon",
        to=WHERE,
        description="For improvise: what you do",
        repeat="Use the plan every round",
        character=WHO,
        cost="For improvise: what it costs (default: quick)",
        modifier=f"{CIRCUMSTANCES}; for improvise, all that you add",
        difficulty="For improvise: 0 easy, 5 hard, 10 extreme",
    )
    @suggest(
        leader=in_a_fight.allies,
        action=from_lists.plannable,
        target=in_a_fight.targets,
        weapon=in_a_fight.weapons,
        to=in_a_fight.destinations,
        character=in_a_fight.own_fighters,
    )
    async def plan(
        self,
        interaction: Interaction,
        leader: bounds.Lookup,
        action: bounds.Lookup,
        target: bounds.Lookup | None = None,
        weapon: bounds.Lookup | None = None,
        to: bounds.Where | None = None,
        description: bounds.Description | None = None,
        repeat: bool | None = None,
        character: bounds.Lookup | None = None,
        cost: PaidCost = "quick",
        modifier: bounds.ImprovisedModifier = 0,
        difficulty: bounds.Difficulty | None = None,
    ) -> None:
        await answer(
            interaction, formation.plan, leader, action, target, weapon, to, description, repeat, character, cost,
            modifier, difficulty,
        )  # fmt: skip

    @app_commands.command(description="Show your plans")
    @app_commands.describe(character="Default: all your fighters")
    @suggest(character=in_a_fight.own_fighters)
    async def show(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, formation.show_plans, character)

    @app_commands.command(description="Cancel your plans")
    @app_commands.describe(character=WHO)
    @suggest(character=in_a_fight.own_fighters)
    async def cancel(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, formation.cancel_plans, character)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(FormationCommands())
