"""/spar, /duel, /ladder, and Challenge to a duel in a member's menu"""

from discord import Interaction, Member, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, on_sheets
from bot.features.matches import opening, standings
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import WINDOW, suggest
from rules.points.budgets import NEW_CHARACTER
from rules.policy import Level

_COPY = "One of your own or a ready-made hero (default: your active character, or else a hero)"
_ARENA = "Fight on this ready-made map"


class MatchCommands(commands.Cog):
    @app_commands.command(description="Fight the bot, right now. It needs no GM, and no wound is kept")
    @app_commands.describe(
        foe="A ready-made foe or hero, or anyone's character (default: one that fits you)",
        count="How many of them",
        level="easy only attacks and strikes back; hard, the default, plays well",
        character=_COPY,
        arena=_ARENA,
        friends="Open a lobby first, so that others can join your side",
        ally="Someone for the bot to play on your side",
        scene="Play a scene of the ready-made adventure, fitted to your party. A GM may name one of their own",
        daily="Today's fight, the same for everyone. Your first try goes on the /ladder",
    )
    @suggest(
        foe=on_sheets.sparring_partners,
        character=on_sheets.match_characters,
        arena=from_lists.arenas,
        ally=on_sheets.sparring_partners,
        scene=from_lists.all_scenes,
    )
    async def spar(
        self,
        interaction: Interaction,
        foe: bounds.Lookup | None = None,
        count: bounds.SparringFoes | None = None,
        level: Level = "hard",
        character: bounds.Lookup | None = None,
        arena: bounds.Lookup | None = None,
        friends: bool = False,
        ally: bounds.Lookup | None = None,
        scene: bounds.Lookup | None = None,
        daily: bool = False,
    ) -> None:
        await answer(interaction, opening.spar, foe, count, level, character, arena, friends, ally, scene, daily)

    @app_commands.command(description="Challenge a member, or anyone, to a fight. It needs no GM, and no wound is kept")
    @app_commands.describe(
        opponent="Whom you challenge (default: whoever accepts first)",
        character=_COPY,
        arena=_ARENA,
        window=WINDOW,
        ranked=f"Play for a rating on the /ladder, with sheets of up to {NEW_CHARACTER} points",
    )
    @suggest(character=on_sheets.match_characters, arena=from_lists.arenas)
    async def duel(
        self,
        interaction: Interaction,
        opponent: Member | None = None,
        character: bounds.Lookup | None = None,
        arena: bounds.Lookup | None = None,
        window: bounds.Words | None = None,
        ranked: bool = False,
    ) -> None:
        id, is_a_bot = (opponent.id, opponent.bot) if opponent else (None, False)
        await answer(interaction, opening.duel, id, is_a_bot, character, arena, window, ranked)

    @app_commands.command(description="Post the ratings from ranked duels, and today's results in the daily fight")
    @app_commands.describe(new_season="End the season, so that everyone starts again. For a GM or Manage Server")
    async def ladder(self, interaction: Interaction, new_season: bool = False) -> None:
        await answer(interaction, standings.new_season if new_season else standings.show)


async def _challenge(interaction: Interaction, member: Member) -> None:
    await answer(interaction, opening.duel, member.id, member.bot)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MatchCommands())
    in_servers = app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False)
    bot.tree.add_command(
        app_commands.ContextMenu(name="Challenge to a duel", callback=_challenge, allowed_contexts=in_servers)
    )
