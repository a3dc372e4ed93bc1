"""/map"""

from discord import Attachment, Interaction, app_commands
from discord.ext import commands

from bot import limits
from bot.features.autocomplete import from_lists, in_a_fight
from bot.features.encounters import maps, status
from bot.interactions.answering import answer, answer_upload
from cogs import bounds
from cogs.options import IN_A_SCENE, suggest
from rules.model.grid import MAX_SIDE, Terrain


class MapCommands(commands.GroupCog, name="map", description="An optional map for this fight, or for a scene"):
    @app_commands.command(description="GM: lay out a map, and place everyone on it")
    @app_commands.describe(
        width=f"Squares of 1 m, up to {MAX_SIDE} (default: {maps.DEFAULT_WIDTH})",
        height=f"Up to {MAX_SIDE} (default: {maps.DEFAULT_HEIGHT})",
        arena="Or a ready-made arena",
        image="A battle map to lie under the grid: PNG, JPEG, WebP, GIF or AVIF. Alone, it keeps the present map",
        scene=IN_A_SCENE,
    )
    @suggest(arena=from_lists.arenas, scene=from_lists.own_scenes)
    async def create(
        self,
        interaction: Interaction,
        width: bounds.MapWidth | None = None,
        height: bounds.MapHeight | None = None,
        arena: bounds.Lookup | None = None,
        image: Attachment | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer_upload(
            interaction,
            maps.create,
            image,
            limits.MAX_PICTURE_FILE,
            width=width,
            height=height,
            arena=arena,
            scene=scene,
        )

    @app_commands.command(description="GM: paint walls, water, cliffs, exits, hazards or open ground")
    @app_commands.describe(terrain="What to paint", area="Squares and rectangles, like C3, D7, F1:F9", scene=IN_A_SCENE)
    @suggest(scene=from_lists.own_scenes)
    async def paint(
        self, interaction: Interaction, terrain: Terrain, area: bounds.Areas, scene: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, maps.paint, terrain, area, scene)

    @app_commands.command(description="GM: put fighters on the map, or mark where the party enters")
    @app_commands.describe(
        character="A fighter, a group such as Wolf (all), or Party",
        square="Like C4, or areas like C3, F1:F9",
        scene=IN_A_SCENE,
    )
    @suggest(character=in_a_fight.placeable, scene=from_lists.own_scenes)
    async def place(
        self,
        interaction: Interaction,
        character: bounds.Lookup,
        square: bounds.Areas,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, maps.place, character, square, scene)

    @app_commands.command(description="Show the whole map, in private")
    @app_commands.describe(scene="GM: the map of this scene")
    @suggest(scene=from_lists.all_scenes)
    async def show(self, interaction: Interaction, scene: bounds.Lookup | None = None) -> None:
        await answer(interaction, status.show_map, scene)

    @app_commands.command(description="GM: put the map away")
    @app_commands.describe(only_image="Take only the picture from under it", scene=IN_A_SCENE)
    @suggest(scene=from_lists.own_scenes)
    async def off(self, interaction: Interaction, only_image: bool = False, scene: bounds.Lookup | None = None) -> None:
        await answer(interaction, maps.remove_map, only_image, scene)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(MapCommands())
