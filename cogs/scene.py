"""/scene"""

from discord import Attachment, Interaction, app_commands
from discord.ext import commands

from bot import limits
from bot.features.autocomplete import from_lists
from bot.features.scenes import editing, sharing, showing
from bot.features.scenes.showing import SceneChoice
from bot.interactions.answering import answer, answer_upload
from cogs import bounds
from cogs.options import NAME_LENGTH, suggest

_WHICH = "Which scene"
_TEXTS = {"intro": "Text to read aloud, which the players are shown", "notes": "Your own notes, which only GMs see"}


class SceneCommands(commands.GroupCog, name="scene", description="For GMs: encounters that are prepared ahead"):
    @app_commands.command(description="GM: begin a scene, and fill it with buttons: foes, a map and a goal")
    @app_commands.describe(name=NAME_LENGTH, **_TEXTS)
    async def new(
        self,
        interaction: Interaction,
        name: bounds.Words,
        intro: bounds.SceneText | None = None,
        notes: bounds.SceneText | None = None,
    ) -> None:
        await answer(interaction, editing.new, name, intro, notes)

    @app_commands.command(description="GM: change a scene's intro, notes or name. Leave them out to get a form")
    @app_commands.describe(name=_WHICH, new_name="A new name", **_TEXTS)
    @suggest(name=from_lists.own_scenes)
    async def edit(
        self,
        interaction: Interaction,
        name: bounds.Lookup,
        intro: bounds.SceneText | None = None,
        notes: bounds.SceneText | None = None,
        new_name: bounds.Words | None = None,
    ) -> None:
        await answer(interaction, editing.edit, name, intro, notes, new_name)

    @app_commands.command(description="GM: keep the NPCs and map of this channel's encounter as a scene")
    @app_commands.describe(name="A new name, or a scene to replace")
    async def save(self, interaction: Interaction, name: bounds.Words) -> None:
        await answer(interaction, editing.save, name)

    @app_commands.command(description="GM: copy a scene, or one of the ready-made adventure, to change it")
    @app_commands.describe(
        name=_WHICH,
        new_name="What to call the copy",
        party="For a ready-made scene: how many it is for (default: this campaign's players)",
    )
    @suggest(name=from_lists.all_scenes)
    async def copy(
        self,
        interaction: Interaction,
        name: bounds.Lookup,
        new_name: bounds.Words | None = None,
        party: bounds.PartySize | None = None,
    ) -> None:
        await answer(interaction, sharing.copy, name, new_name, party)

    @app_commands.command(name="list", description="GM: list this campaign's scenes")
    async def list_all(self, interaction: Interaction) -> None:
        await answer(interaction, showing.list_scenes, SceneChoice("show"))

    @app_commands.command(description="GM: show a scene, with a button to play it here")
    @app_commands.describe(name=_WHICH)
    @suggest(name=from_lists.all_scenes)
    async def show(self, interaction: Interaction, name: bounds.Lookup) -> None:
        await answer(interaction, showing.show, name)

    @app_commands.command(description="GM: delete a scene for good")
    @app_commands.describe(name=_WHICH)
    @suggest(name=from_lists.own_scenes)
    async def delete(self, interaction: Interaction, name: bounds.Lookup) -> None:
        await answer(interaction, editing.delete, name)

    @app_commands.command(description="GM: get a scene as a file, with its sheets and pictures")
    @app_commands.describe(name=_WHICH)
    @suggest(name=from_lists.all_scenes)
    async def export(self, interaction: Interaction, name: bounds.Lookup) -> None:
        await answer(interaction, sharing.export, name)

    @app_commands.command(name="import", description="GM: read a scene from a file")
    @app_commands.describe(file="What /scene export wrote", name="Another name for it")
    async def import_file(self, interaction: Interaction, file: Attachment, name: bounds.Words | None = None) -> None:
        await answer_upload(interaction, sharing.import_file, file, limits.MAX_SCENE_FILE, name=name)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SceneCommands())
