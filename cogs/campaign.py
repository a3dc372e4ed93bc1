"""/campaign"""

from discord import Attachment, Interaction, Member, Role, User, app_commands
from discord.ext import commands

from bot import limits
from bot.campaign_settings import Resolution, SheetEditing
from bot.features.autocomplete import from_lists, on_sheets
from bot.features.campaigns import exporting, importing, lifecycle, members, settings
from bot.features.characters import awards
from bot.features.encounters import history
from bot.features.healing import rest
from bot.fight.seat import Autoplay
from bot.fight.visible import Display
from bot.files.campaigns import campaign_file
from bot.interactions.answering import answer, answer_upload
from bot.limits import MIB
from cogs import bounds
from cogs.options import NAME_LENGTH, suggest
from rules.combat.wounds import REST_DIFFICULTY
from rules.points.budgets import NEW_CHARACTER
from rules.tactics.auto_actions import ReactionMode


def _member_or_role(who: Member | User | Role | None) -> members.Appointee | None:
    return None if who is None else ("gm-role" if isinstance(who, Role) else "gm", who.id)


class CampaignCommands(
    commands.GroupCog, name="campaign", description="Campaigns: their channels, GMs, settings and files"
):
    @app_commands.command(description="Make a campaign for this channel and its threads, with you as GM")
    @app_commands.describe(name=NAME_LENGTH)
    async def create(self, interaction: Interaction, name: bounds.Words) -> None:
        await answer(interaction, lifecycle.create, name)

    @app_commands.command(description="Play an existing campaign in this channel and its threads")
    @app_commands.describe(name="Which campaign")
    @suggest(name=from_lists.server_campaigns)
    async def use(self, interaction: Interaction, name: bounds.Lookup) -> None:
        await answer(interaction, lifecycle.use, name)

    @app_commands.command(description="GM: change the campaign's settings")
    @app_commands.describe(
        window="Time to react in new fights, like 20, 30s, 10m or 12h",
        resolution="interrupt: answers land first. in-order: the first action does",
        npc_reactions="How windows treat new NPCs",
        sheet_editing="Who may write player characters' sheets",
        display="brief: short results. full: every sum. plain: no embeds or symbols, for screen readers",
        autoplay="Whether the bot plays new NPCs, and how well",
        budget=f"The most points that a player may spend on a character: {NEW_CHARACTER} is usual, and 0 is no limit",
    )
    async def settings(
        self,
        interaction: Interaction,
        window: bounds.Words | None = None,
        resolution: Resolution | None = None,
        npc_reactions: ReactionMode | None = None,
        sheet_editing: SheetEditing | None = None,
        display: Display | None = None,
        autoplay: Autoplay | None = None,
        budget: bounds.Budget | None = None,
    ) -> None:
        options = {
            "window_seconds": window,
            "resolution": resolution,
            "npc_reactions": npc_reactions,
            "sheet_editing": sheet_editing,
            "display": display,
            "autoplay": autoplay,
            "budget": budget,
        }
        await answer(interaction, settings.change, options)

    @app_commands.command(description="GM or Manage Server: appoint or remove a GM")
    @app_commands.describe(add="A member or role", remove="A member or role")
    async def gm(
        self,
        interaction: Interaction,
        add: Member | User | Role | None = None,
        remove: Member | User | Role | None = None,
    ) -> None:
        await answer(interaction, members.set_gms, _member_or_role(add), _member_or_role(remove))

    @app_commands.command(description="GM: award points, to be spent in /character build")
    @app_commands.describe(
        points="How many for each. Below 0 takes some back", character="Default: every player character"
    )
    @suggest(character=on_sheets.visible_sheets)
    async def award(
        self, interaction: Interaction, points: bounds.Award, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, awards.award, points, character)

    @app_commands.command(description="GM: let weeks pass, and wounds heal")
    @app_commands.describe(
        weeks=f"How many, up to {limits.WEEKS_OF_REST.high}",
        days_rested="Days of rest in each week, 0 to 7: each adds 1 to the roll",
        difficulty=f"For the roll that doubles a week's healing (with days_rested, default: {REST_DIFFICULTY})",
        character="Default: every player character",
    )
    @suggest(character=on_sheets.visible_sheets)
    async def rest(
        self,
        interaction: Interaction,
        weeks: bounds.Weeks,
        days_rested: bounds.DaysRested | None = None,
        difficulty: bounds.Difficulty | None = None,
        character: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, rest.rest, weeks, days_rested, difficulty, character)

    @app_commands.command(name="list", description="List this server's campaigns")
    async def list_all(self, interaction: Interaction) -> None:
        await answer(interaction, lifecycle.list_all)

    @app_commands.command(description="Show this channel's campaign")
    async def show(self, interaction: Interaction) -> None:
        await answer(interaction, lifecycle.show)

    @app_commands.command(description="The campaign's fights, each with its report and log")
    async def history(self, interaction: Interaction) -> None:
        await answer(interaction, history.history)

    @app_commands.command(description="GM: get the whole campaign as a file, or several if it is long")
    async def export(self, interaction: Interaction) -> None:
        await answer(interaction, exporting.export)

    @app_commands.command(name="import", description="Bring a campaign here from its file, with you as a GM")
    @app_commands.describe(
        file=f"What /campaign export wrote, or one of its parts, up to {campaign_file.MAX_BYTES // MIB} MiB",
        name="Another name for it",
    )
    async def import_file(self, interaction: Interaction, file: Attachment, name: bounds.Words | None = None) -> None:
        await answer_upload(interaction, importing.import_file, file, campaign_file.MAX_BYTES, name=name)

    @app_commands.command(description="GM: delete this channel's campaign for good")
    async def delete(self, interaction: Interaction) -> None:
        await answer(interaction, lifecycle.delete)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CampaignCommands())
