"""/weapon and /armor"""

from typing import Any

from discord import Interaction, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, on_sheets
from bot.features.characters import gear, giving
from bot.features.characters.saving import Numbers
from bot.files.sheets.sheet_fields import WEAPON
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import SHEET, suggest
from rules.model.abilities import Sharpness
from rules.model.sheet import Kind, Slot

_WEAPON = {
    "character": SHEET,
    "kind": "Default: melee",
    "combat": "Its combat modifier (default: the sheet's agility)",
    "power": "Full power (default: the sheet's)",
    "sharpness": "Default: blunt",
    "reach": "Metres, in melee (default: 1)",
    "range": "Metres, for a missile",
    "hands": "1 or 2, or 0 for a natural weapon",
    "shots": "How many a gun holds (default: 1)",
    "slot": "Default: main if that is free, else stowed",
}
_ARMOR = {
    "character": SHEET,
    "cover": "How many faces of the die it covers, 1 to 6",
    "absorption": "How much power it takes off a blow",
}
_GIVING = {
    "name": "Which one. A GM can also name a ready-made one",
    "to": "Who gets it",
    "character": "Who gives it (default: your active character). From an NPC sheet, a GM gives a copy",
}


def _fields(options: dict[str, Any]) -> Numbers:
    return {field: options[field] for field in WEAPON if field != "name"}


class WeaponCommands(commands.GroupCog, name="weapon", description="The weapons on a sheet"):
    @app_commands.command(description="Add a weapon to a sheet")
    @app_commands.describe(
        name="What to call it. A ready-made name gives that weapon", like="A ready-made weapon to start from"
    )
    @app_commands.describe(**_WEAPON)
    @suggest(like=from_lists.ready_made_weapons, character=on_sheets.own_sheets)
    async def add(
        self,
        interaction: Interaction,
        name: bounds.Words,
        like: bounds.Lookup | None = None,
        character: bounds.Lookup | None = None,
        kind: Kind | None = None,
        combat: bounds.Combat | None = None,
        power: bounds.Power | None = None,
        sharpness: Sharpness | None = None,
        reach: bounds.Reach | None = None,
        range: bounds.MissileRange | None = None,
        hands: bounds.Hands | None = None,
        shots: bounds.Shots | None = None,
        slot: Slot | None = None,
    ) -> None:
        await answer(interaction, gear.add, "weapons", name, like, character, _fields(locals()))

    @app_commands.command(description="Change a weapon")
    @app_commands.describe(name="Which weapon", rename="A new name")
    @app_commands.describe(**_WEAPON)
    @suggest(name=on_sheets.carried_weapons, character=on_sheets.own_sheets)
    async def edit(
        self,
        interaction: Interaction,
        name: bounds.Lookup,
        character: bounds.Lookup | None = None,
        rename: bounds.Words | None = None,
        kind: Kind | None = None,
        combat: bounds.Combat | None = None,
        power: bounds.Power | None = None,
        sharpness: Sharpness | None = None,
        reach: bounds.Reach | None = None,
        range: bounds.MissileRange | None = None,
        hands: bounds.Hands | None = None,
        shots: bounds.Shots | None = None,
        slot: Slot | None = None,
    ) -> None:
        await answer(interaction, gear.edit, "weapons", name, character, _fields(locals()) | {"name": rename})

    @app_commands.command(description="Offer a weapon to another character. A GM hands it over at once")
    @app_commands.describe(**_GIVING)
    @suggest(name=on_sheets.weapons_to_give, to=on_sheets.visible_sheets, character=on_sheets.sheets_or_foes)
    async def give(
        self, interaction: Interaction, name: bounds.Lookup, to: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, giving.give, "weapons", name, to, character)

    @app_commands.command(description="Take a weapon off a sheet")
    @app_commands.describe(name="Which weapon", character=SHEET)
    @suggest(name=on_sheets.carried_weapons, character=on_sheets.own_sheets)
    async def remove(
        self, interaction: Interaction, name: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, gear.remove, "weapons", name, character)


class ArmorCommands(commands.GroupCog, name="armor", description="The armor on a sheet"):
    @app_commands.command(description="Add a piece of armor to a sheet")
    @app_commands.describe(
        name="What to call it. A ready-made name gives that armor", like="Ready-made armor to start from"
    )
    @app_commands.describe(**_ARMOR)
    @suggest(like=from_lists.ready_made_armor, character=on_sheets.own_sheets)
    async def add(
        self,
        interaction: Interaction,
        name: bounds.Words,
        like: bounds.Lookup | None = None,
        character: bounds.Lookup | None = None,
        cover: bounds.Cover | None = None,
        absorption: bounds.Absorption | None = None,
    ) -> None:
        await answer(interaction, gear.add, "armor", name, like, character, {"cover": cover, "absorption": absorption})

    @app_commands.command(description="Change a piece of armor")
    @app_commands.describe(name="Which piece", rename="A new name")
    @app_commands.describe(**_ARMOR)
    @suggest(name=on_sheets.worn_armor, character=on_sheets.own_sheets)
    async def edit(
        self,
        interaction: Interaction,
        name: bounds.Lookup,
        character: bounds.Lookup | None = None,
        rename: bounds.Words | None = None,
        cover: bounds.Cover | None = None,
        absorption: bounds.Absorption | None = None,
    ) -> None:
        fields: Numbers = {"name": rename, "cover": cover, "absorption": absorption}
        await answer(interaction, gear.edit, "armor", name, character, fields)

    @app_commands.command(description="Offer a piece of armor to another character. A GM hands it over at once")
    @app_commands.describe(**_GIVING)
    @suggest(name=on_sheets.armor_to_give, to=on_sheets.visible_sheets, character=on_sheets.sheets_or_foes)
    async def give(
        self, interaction: Interaction, name: bounds.Lookup, to: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, giving.give, "armor", name, to, character)

    @app_commands.command(description="Take a piece of armor off a sheet")
    @app_commands.describe(name="Which piece", character=SHEET)
    @suggest(name=on_sheets.worn_armor, character=on_sheets.own_sheets)
    async def remove(
        self, interaction: Interaction, name: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, gear.remove, "armor", name, character)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(WeaponCommands())
    await bot.add_cog(ArmorCommands())
