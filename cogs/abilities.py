"""/skill, /check and /manoeuvre"""

from typing import Any

from discord import Interaction, app_commands
from discord.ext import commands

from bot.features.autocomplete import abilities, on_sheets
from bot.features.characters import manoeuvres, skills
from bot.features.characters.saving import Numbers
from bot.features.dice import checks
from bot.files.sheets.sheet_fields import MANOEUVRE
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import EFFECT, SHEET, suggest
from rules.model.abilities import PaidCost, Sharpness

_MANOEUVRE = {
    "character": SHEET,
    "cost": "Default: quick",
    "combat": "Added to its die, against the target's parry (default: the sheet's agility)",
    "power": "As dealt, never halved (default: the sheet's, or 0 if it does something else)",
    "sharpness": "Default: blunt",
    "reach": "Metres (default: 1)",
    "targets": "How many at most (default: 1)",
    "uses": "How many in a fight (default: 0, no limit)",
    "knock_down": "A hit puts the target on the ground",
    "effect": "The name of an effect that a hit leaves. The options after this are its terms",
    **EFFECT,
    "rounds": "How many rounds the effect lasts (default: 0, the whole fight)",
}


def _fields(options: dict[str, Any]) -> Numbers:
    return {field: options[field] for field in MANOEUVRE if field != "name"}


class SkillCommands(commands.GroupCog, name="skill", description="The skills on a sheet"):
    @app_commands.command(name="set", description="Give a sheet a skill, or change its level")
    @app_commands.describe(name="Any name will do", level="Added to a /check. Each costs 5 points", character=SHEET)
    @suggest(name=abilities.skills_to_learn, character=on_sheets.own_sheets)
    async def set_level(
        self, interaction: Interaction, name: bounds.Lookup, level: bounds.Level, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, skills.set_level, name, level, character)

    @app_commands.command(description="Take a skill off a sheet")
    @app_commands.describe(name="Which skill", character=SHEET)
    @suggest(name=abilities.known_skills, character=on_sheets.own_sheets)
    async def remove(
        self, interaction: Interaction, name: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, skills.remove, name, character)


class CheckCommand(commands.Cog):
    @app_commands.command(description="Roll a skill, agility or power, or as a GM ask the party to")
    @app_commands.describe(
        skill="A skill, agility or power. A skill that the character lacks adds 0",
        difficulty="0 easy (the default), 5 hard, 10 extreme",
        against="An opponent, who rolls the same skill. A tie goes to them",
        modifier="Added to your die",
        secret="Only you see it",
        character="Who tries (default: you). A GM can name Party, a group, or several with commas",
        against_skill="What the opponent rolls, if not the same",
    )
    @suggest(
        skill=abilities.skills_to_check,
        against=abilities.opponents,
        character=abilities.rollers,
        against_skill=abilities.common_skills,
    )
    async def check(
        self,
        interaction: Interaction,
        skill: bounds.Lookup,
        difficulty: bounds.RollDifficulty | None = None,
        against: bounds.Lookup | None = None,
        modifier: bounds.RollModifier = 0,
        secret: bool = False,
        character: bounds.Lookups | None = None,
        against_skill: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, checks.check, skill, difficulty, against, modifier, secret, character, against_skill)


class ManoeuvreCommands(commands.GroupCog, name="manoeuvre", description="The manoeuvres on a sheet, which /use uses"):
    @app_commands.command(description="GM: grant a manoeuvre")
    @app_commands.describe(
        name="What to call it. A ready-made name gives that manoeuvre",
        like="A ready-made one to start from, or a deed that was improvised in this fight or the last",
        **_MANOEUVRE,
    )
    @suggest(like=abilities.manoeuvre_templates, character=on_sheets.sheets_or_foes)
    async def add(
        self,
        interaction: Interaction,
        name: bounds.Words,
        character: bounds.Lookup | None = None,
        like: bounds.Lookup | None = None,
        cost: PaidCost | None = None,
        combat: bounds.Combat | None = None,
        power: bounds.Power | None = None,
        sharpness: Sharpness | None = None,
        reach: bounds.Reach | None = None,
        targets: bounds.Targets | None = None,
        uses: bounds.Uses | None = None,
        knock_down: bool | None = None,
        effect: bounds.Words | None = None,
        attack: bounds.EffectAttack | None = None,
        defence: bounds.EffectDefence | None = None,
        damage: bounds.EffectDamage | None = None,
        stun: bounds.EffectStun | None = None,
        heal: bounds.EffectHealing | None = None,
        rounds: bounds.Rounds | None = None,
        secret: bool | None = None,
    ) -> None:
        await answer(interaction, manoeuvres.add, name, like, character, _fields(locals()))

    @app_commands.command(description="GM: change a manoeuvre")
    @app_commands.describe(name="Which manoeuvre", like="A ready-made one to start again from", rename="A new name")
    @app_commands.describe(**_MANOEUVRE | {"effect": "The name of the effect that a hit leaves, or none"})
    @suggest(name=abilities.known_manoeuvres, like=abilities.ready_made_manoeuvres, character=on_sheets.sheets_or_foes)
    async def edit(
        self,
        interaction: Interaction,
        name: bounds.Lookup,
        character: bounds.Lookup | None = None,
        like: bounds.Lookup | None = None,
        rename: bounds.Words | None = None,
        cost: PaidCost | None = None,
        combat: bounds.Combat | None = None,
        power: bounds.Power | None = None,
        sharpness: Sharpness | None = None,
        reach: bounds.Reach | None = None,
        targets: bounds.Targets | None = None,
        uses: bounds.Uses | None = None,
        knock_down: bool | None = None,
        effect: bounds.Words | None = None,
        attack: bounds.EffectAttack | None = None,
        defence: bounds.EffectDefence | None = None,
        damage: bounds.EffectDamage | None = None,
        stun: bounds.EffectStun | None = None,
        heal: bounds.EffectHealing | None = None,
        rounds: bounds.Rounds | None = None,
        secret: bool | None = None,
    ) -> None:
        await answer(interaction, manoeuvres.edit, name, like, character, _fields(locals()) | {"name": rename})

    @app_commands.command(description="Take a manoeuvre off a sheet")
    @app_commands.describe(name="Which manoeuvre", character=SHEET)
    @suggest(name=abilities.known_manoeuvres, character=on_sheets.own_sheets)
    async def remove(
        self, interaction: Interaction, name: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, manoeuvres.remove, name, character)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(SkillCommands())
    await bot.add_cog(CheckCommand())
    await bot.add_cog(ManoeuvreCommands())
