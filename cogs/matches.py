"""/spar and /duel"""

from discord import Interaction, Member, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, on_sheets
from bot.features.matches import opening
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import WINDOW, suggest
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
    ) -> None:
        await answer(interaction, opening.spar, foe, count, level, character, arena, friends, ally, scene)

    @app_commands.command(description="Challenge a member to a fight. It needs no GM, and no wound is kept")
    @app_commands.describe(opponent="Whom you challenge", character=_COPY, arena=_ARENA, window=WINDOW)
    @suggest(character=on_sheets.match_characters, arena=from_lists.arenas)
    async def duel(
        self,
        interaction: Interaction,
        opponent: Member,
        character: bounds.Lookup | None = None,
        arena: bounds.Lookup | None = None,
        window: bounds.Words | None = None,
    ) -> None:
        await answer(interaction, opening.duel, opponent.id, opponent.bot, character, arena, window)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MatchCommands())
