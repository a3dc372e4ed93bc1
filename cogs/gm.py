"""/gm"""

from typing import Literal

from discord import Interaction, User, app_commands
from discord.ext import commands

from bot.features.autocomplete import from_lists, in_a_fight
from bot.features.campaigns import members
from bot.features.encounters import lurkers, sheet_sync
from bot.features.encounters.tempers import Nature
from bot.features.moderation import adjusting, flow, rulings, undo_redo
from bot.features.scenes import editing
from bot.fight.seat import Autoplay
from bot.fight.state import UNDO_DEPTH
from bot.interactions.answering import answer
from bot.interactions.requests import roles_of
from cogs import bounds
from cogs.options import AUTOPLAY, EFFECT, IN_A_SCENE, TEMPER, suggest
from rules.commands import SetEffect
from rules.model.state import GivesUp, Temper

_ANYONE = "A fighter, or a group such as Wolf (all)"
_SEVERAL = "A fighter, a group, a side, or several with commas"
_WOUND = {
    "character": f"{_SEVERAL}. Between fights, player characters or Party",
    "damage": "How much damage",
    "stun": "How much stun",
}


class GmCommands(commands.GroupCog, name="gm", description="For GMs: put things right, and keep play moving"):
    @app_commands.command(description="Deal damage or stun, in a fight or between fights")
    @app_commands.describe(**_WOUND)
    @suggest(character=in_a_fight.several_fighters_or_sheets)
    async def damage(
        self, interaction: Interaction, character: bounds.Lookups, damage: bounds.Damage = 0, stun: bounds.Stun = 0
    ) -> None:
        await answer(interaction, rulings.wound, character, damage, stun, healing=False)

    @app_commands.command(description="Heal damage or stun, in a fight or between fights")
    @app_commands.describe(**_WOUND)
    @suggest(character=in_a_fight.several_fighters_or_sheets)
    async def heal(
        self, interaction: Interaction, character: bounds.Lookups, damage: bounds.Damage = 0, stun: bounds.Stun = 0
    ) -> None:
        await answer(interaction, rulings.wound, character, damage, stun, healing=True)

    @app_commands.command(description=f"Take back the latest exchange, turn end or change, up to {UNDO_DEPTH} in a row")
    @app_commands.describe(scene=IN_A_SCENE)
    @suggest(scene=from_lists.own_scenes)
    async def undo(self, interaction: Interaction, scene: bounds.Lookup | None = None) -> None:
        if scene is None:
            await answer(interaction, undo_redo.rewind, "undo")
        else:
            await answer(interaction, editing.undo, scene)

    @app_commands.command(description="Put back what undo took, with the same dice")
    async def redo(self, interaction: Interaction) -> None:
        await answer(interaction, undo_redo.rewind, "redo")

    @app_commands.command(description="Close the open window now")
    async def resolve(self, interaction: Interaction) -> None:
        await answer(interaction, flow.resolve)

    @app_commands.command(description="Stop play and the clock")
    async def pause(self, interaction: Interaction) -> None:
        await answer(interaction, flow.pause)

    @app_commands.command(description="Go on after a pause; an open window gets its full time")
    async def resume(self, interaction: Interaction) -> None:
        await answer(interaction, flow.resume)

    @app_commands.command(description="End the current turn")
    async def skip(self, interaction: Interaction) -> None:
        await answer(interaction, flow.skip)

    @app_commands.command(description="Move a fighter in the turn order")
    @app_commands.describe(character=_ANYONE, position="Its new place, from 1")
    @suggest(character=in_a_fight.fighters_or_groups)
    async def order(self, interaction: Interaction, character: bounds.Lookup, position: bounds.Position) -> None:
        await answer(interaction, flow.reorder, character, position)

    @app_commands.command(description="Add a bonus or a minus to a declared action, before it is rolled")
    @app_commands.describe(
        amount="Usually -2 to 2", character="Whose action (default: the one that opened the exchange)"
    )
    @suggest(character=in_a_fight.fighters)
    async def modifier(
        self, interaction: Interaction, amount: bounds.RuledCircumstances, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, flow.modifier, amount, character)

    @app_commands.command(description="Put a named condition on fighters, or take it off")
    @app_commands.describe(character=_SEVERAL, name="What to call it", remove="Take it off", **EFFECT)
    @suggest(character=in_a_fight.several_fighters, name=in_a_fight.effects)
    async def effect(
        self,
        interaction: Interaction,
        character: bounds.Lookups,
        name: bounds.Lookup,
        attack: bounds.EffectAttack = 0,
        defence: bounds.EffectDefence = 0,
        rounds: bounds.EffectRounds | None = None,
        remove: bool = False,
        damage: bounds.EffectDamage = 0,
        stun: bounds.EffectStun = 0,
        heal: bounds.EffectHealing = 0,
        secret: bool = False,
    ) -> None:
        if remove:
            await answer(interaction, rulings.end_effect, character, name)
        else:
            terms = SetEffect(0, name, attack, defence, rounds, damage, stun, heal, secret)
            await answer(interaction, rulings.set_effect, character, terms)

    @app_commands.command(
        name="set", description="Change a fighter's side, secrecy, player, actions, posture or temper"
    )
    @app_commands.describe(
        character=_ANYONE,
        side="Its new side",
        hidden="Keep its numbers from the players",
        surprised="It cannot react before its next turn",
        controller="Who plays it from now on",
        unused_actions="How many of its actions are ready",
        second_weapon="The second weapon's free attack: unused is ready, used is spent",
        on_ground="Lying down or standing",
        clinch="Put it in a hold with this fighter, with neither in control",
        autoplay=AUTOPLAY,
        lurking="An NPC leaves the fight and lurks; or a lurker comes in",
        in_round="The round in which a lurker comes in by itself; with 0 it waits for you",
        scene=IN_A_SCENE,
        out="It has fled or surrendered; or with no, it is back in the fight",
        **TEMPER,
    )
    @suggest(
        ward=in_a_fight.fighters_or_lurkers,
        character=in_a_fight.fighters_or_lurkers,
        side=in_a_fight.sides,
        clinch=in_a_fight.fighters,
        scene=from_lists.own_scenes,
    )
    async def adjust(
        self,
        interaction: Interaction,
        character: bounds.Lookup,
        side: bounds.Lookup | None = None,
        hidden: bool | None = None,
        surprised: bool | None = None,
        controller: User | None = None,
        unused_actions: bounds.Counters | None = None,
        second_weapon: Literal["unused", "used"] | None = None,
        on_ground: bool | None = None,
        clinch: bounds.Lookup | None = None,
        autoplay: Autoplay | None = None,
        lurking: bool | None = None,
        in_round: bounds.AmbushRoundOrNone | None = None,
        temper: Temper | None = None,
        ward: bounds.Lookup | None = None,
        gives_up: GivesUp | None = None,
        out: Literal["no", "fled", "surrendered"] | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        changes = adjusting.Changes(
            side, hidden, surprised, controller.id if controller else None, unused_actions, second_weapon, on_ground,
            clinch, autoplay, lurking, in_round, Nature(temper, ward, gives_up), out,
        )  # fmt: skip
        await answer(interaction, adjusting.adjust, character, changes, scene)

    @app_commands.command(description="Take a fighter or a lurker out of the fight")
    @app_commands.describe(character=_ANYONE, scene=IN_A_SCENE)
    @suggest(character=in_a_fight.fighters_or_lurkers, scene=from_lists.own_scenes)
    async def remove(
        self, interaction: Interaction, character: bounds.Lookup, scene: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, adjusting.remove, character, scene)

    @app_commands.command(description="Bring a lurker into the fight")
    @app_commands.describe(character="A lurker, or a group of them")
    @suggest(character=in_a_fight.lurkers)
    async def reveal(self, interaction: Interaction, character: bounds.Lookup) -> None:
        await answer(interaction, lurkers.reveal, character)

    @app_commands.command(name="sync-sheet", description="Update a fighter to its edited sheet, keeping its wounds")
    @app_commands.describe(character=_ANYONE)
    @suggest(character=in_a_fight.fighters_or_groups)
    async def sync_sheet(self, interaction: Interaction, character: bounds.Lookup) -> None:
        await answer(interaction, sheet_sync.sync_sheet, character)

    @app_commands.command(description="Bench a member: they cannot act in this campaign, and are not waited for")
    @app_commands.describe(user="Whom to bench")
    async def bench(self, interaction: Interaction, user: User) -> None:
        await answer(interaction, members.bench, user.id, roles_of(user), benched=True)

    @app_commands.command(description="Let a benched member play again")
    @app_commands.describe(user="Who may play again")
    async def unbench(self, interaction: Interaction, user: User) -> None:
        await answer(interaction, members.bench, user.id, roles_of(user), benched=False)

    @app_commands.command(description="Who changed what, and when")
    @app_commands.describe(user="Only this member's changes")
    async def audit(self, interaction: Interaction, user: User | None = None) -> None:
        await answer(interaction, members.show_audit, user.id if user else 0)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(GmCommands())
