"""/character"""

from typing import Any, Literal

from discord import Attachment, Interaction, User, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, on_sheets
from bot.features.characters import building, editing, files, sheets
from bot.features.characters.saving import Numbers
from bot.files.sheets import sheet_files
from bot.files.sheets.sheet_fields import NUMBERS
from bot.interactions.answering import answer, answer_upload
from bot.limits import MAX_PICTURE_FILE, MIB
from cogs import bounds
from cogs.options import NAME_LENGTH, SHEET, suggest
from rules.model.sheet import BOUNDS, MAX_SPEED

_NPC = "GM: an NPC sheet, which only GMs see"
_NOTES = "Free text, which only its owner and the GMs see"
_NUMBERS = {
    "health": "{} to {}".format(*BOUNDS["health"]),
    "speed": f"Actions in a round: 1 to {MAX_SPEED}, or 0.5, 0.33 or 0.25",
    "power": "Full power of an unarmed blow",
    "agility": "For fighting unarmed, dodging missiles and balance",
    "grappling": "For grappling (default: agility)",
    "stride": "Metres moved before an action",
    "swimming": "Metres swum before an action",
    "flying": "Metres flown before an action",
    "reach": "Metres that an unarmed blow reaches, and metres climbed",
    "swim_skill": "Each level takes 1 off the -4 for fighting in water",
    "regeneration": "Extra damage healed each week",
}


def _numbers(options: dict[str, Any]) -> Numbers:
    return {name: options[name] for name in NUMBERS}


class CharacterCommands(commands.GroupCog, name="character", description="Make and keep character sheets"):
    @app_commands.command(description="Make or improve a character by buttons, and see what each part costs")
    @app_commands.describe(name="For a new character. You can also give it later", character="One to improve")
    @suggest(character=on_sheets.own_sheets)
    async def build(
        self, interaction: Interaction, name: bounds.Words | None = None, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, building.open_builder, name, character)

    @app_commands.command(description="Make a character, from nothing or like a ready-made one")
    @app_commands.describe(name=NAME_LENGTH, like="A ready-made sheet to start from", npc=_NPC, notes=_NOTES)
    @app_commands.describe(**_NUMBERS)
    @suggest(like=from_lists.ready_made_sheets)
    async def create(
        self,
        interaction: Interaction,
        name: bounds.Words,
        like: bounds.Lookup | None = None,
        npc: bool = False,
        health: bounds.Health | None = None,
        speed: bounds.Speed | None = None,
        power: bounds.Power | None = None,
        agility: bounds.Agility | None = None,
        grappling: bounds.Grappling | None = None,
        stride: bounds.Stride | None = None,
        swimming: bounds.Swimming | None = None,
        flying: bounds.Flying | None = None,
        reach: bounds.Reach | None = None,
        swim_skill: bounds.SwimSkill | None = None,
        regeneration: bounds.Regeneration | None = None,
        notes: bounds.Notes | None = None,
    ) -> None:
        await answer(interaction, sheets.create, name, like, npc, _numbers(locals()), notes or "")

    @app_commands.command(name="import", description="Read sheets from a workbook, or a CSV or JSON file")
    @app_commands.describe(file=f"One sheet or a whole roster, up to {sheet_files.MAX_BYTES // MIB} MiB", npc=_NPC)
    @app_commands.describe(encoding="If names come out garbled: the file's encoding, such as windows-1251")
    async def import_file(
        self, interaction: Interaction, file: Attachment, npc: bool = False, encoding: bounds.Words | None = None
    ) -> None:
        await answer_upload(interaction, files.import_file, file, sheet_files.MAX_BYTES, npc=npc, encoding=encoding)

    @app_commands.command(description="Change a sheet's numbers, notes or portrait. With no options, it opens a form")
    @app_commands.describe(character=SHEET, name="A new name", remove_portrait="Go back to a plain token")
    @app_commands.describe(
        portrait="A picture for its token and its sheet: PNG, JPEG, WebP, GIF or AVIF",
        notes=f"{_NOTES}. A dash clears them",
    )
    @app_commands.describe(**_NUMBERS)
    @suggest(character=on_sheets.own_sheets)
    async def edit(
        self,
        interaction: Interaction,
        character: bounds.Lookup | None = None,
        name: bounds.Words | None = None,
        health: bounds.Health | None = None,
        speed: bounds.Speed | None = None,
        power: bounds.Power | None = None,
        agility: bounds.Agility | None = None,
        grappling: bounds.Grappling | None = None,
        stride: bounds.Stride | None = None,
        swimming: bounds.Swimming | None = None,
        flying: bounds.Flying | None = None,
        reach: bounds.Reach | None = None,
        swim_skill: bounds.SwimSkill | None = None,
        regeneration: bounds.Regeneration | None = None,
        portrait: Attachment | None = None,
        remove_portrait: bool = False,
        notes: bounds.Notes | None = None,
    ) -> None:
        numbers = _numbers(locals()) | {"name": name}
        await answer_upload(
            interaction, editing.edit, portrait, MAX_PICTURE_FILE, character=character, numbers=numbers,
            remove_portrait=remove_portrait, notes=notes,
        )  # fmt: skip

    @app_commands.command(description="Show a sheet")
    @app_commands.describe(character=SHEET)
    @suggest(character=on_sheets.visible_sheets)
    async def show(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, sheets.show, character)

    @app_commands.command(name="list", description="List this campaign's characters")
    async def list_all(self, interaction: Interaction) -> None:
        await answer(interaction, sheets.list_all)

    @app_commands.command(description="Choose your active character")
    @app_commands.describe(character="One of your own")
    @suggest(character=on_sheets.own_sheets)
    async def use(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, sheets.use, character)

    @app_commands.command(description="Get a sheet as a file")
    @app_commands.describe(
        character=SHEET, format="Default: json", all="Every sheet that is yours; for a GM, all of them"
    )
    @suggest(character=on_sheets.own_sheets)
    async def export(
        self,
        interaction: Interaction,
        character: bounds.Lookup | None = None,
        format: Literal["json", "csv"] = "json",
        all: bool = False,
    ) -> None:
        await answer(interaction, files.export, character, format, all)

    @app_commands.command(description="Give a character to another member")
    @app_commands.describe(user="Its new owner", character=SHEET)
    @suggest(character=on_sheets.own_sheets)
    async def give(self, interaction: Interaction, user: User, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, sheets.give, user.id, character)

    @app_commands.command(description="Delete a character for good")
    @app_commands.describe(character=SHEET)
    @suggest(character=on_sheets.own_sheets)
    async def delete(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, sheets.delete, character)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(CharacterCommands())
