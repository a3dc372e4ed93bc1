"""The commands for playing a fight: /attack, /move, /act, /grapple, /pass, /done and so on."""

from typing import Literal

from discord import Interaction, app_commands
from discord.ext import commands

from bot import limits
from bot.features.autocomplete import abilities, in_a_fight
from bot.features.encounters import status
from bot.features.healing import helping
from bot.features.play import actions, cover, odds, reactions, turns, windows
from bot.features.speech import saying
from bot.fight.seat import Autoplay
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import CIRCUMSTANCES, SAY, WHERE, WHO, choices_of, suggest
from rules.model.abilities import PaidCost
from rules.tactics.auto_actions import ReactionMode


class PlayCommands(commands.Cog):
    @app_commands.command(description="Attack: on your turn, to interfere, or to give cover")
    @app_commands.describe(
        target="Whom to attack",
        style="Quick by default. Bows, guns and thrown weapons use quick and powerful",
        weapon="Default: the main one, or the second when only its free attack is left",
        character=WHO,
        modifier=CIRCUMSTANCES,
        times=f"Repeat the attack this often, or until one of you is down (up to {limits.TIMES.high})",
        distance="With no map: how far a missile flies, in metres",
        charge="With no map: metres run straight at the target",
        to=WHERE,
        say=SAY,
    )
    @app_commands.choices(style=choices_of("attack"))
    @suggest(
        for_an_action=True,
        target=in_a_fight.targets,
        weapon=in_a_fight.weapons,
        character=in_a_fight.own_fighters,
        to=in_a_fight.destinations,
    )
    async def attack(
        self,
        interaction: Interaction,
        target: bounds.Lookup,
        style: str | None = None,
        weapon: bounds.Lookup | None = None,
        character: bounds.Lookup | None = None,
        modifier: bounds.Circumstances = 0,
        times: bounds.Times = 1,
        distance: bounds.Metres | None = None,
        charge: bounds.Metres = 0.0,
        to: bounds.Where | None = None,
        say: bounds.SaidWithAnAction | None = None,
    ) -> None:
        await answer(
            interaction, actions.attack, target, style, weapon, character, modifier, times, distance, charge, to, say
        )

    @app_commands.command(description="Move and do nothing else: a quick action")
    @app_commands.describe(
        to="A square, toward or away from a fighter, or with no map any words", character=WHO, say=SAY
    )
    @suggest(for_an_action=True, to=in_a_fight.destinations, character=in_a_fight.own_fighters)
    async def move(
        self,
        interaction: Interaction,
        to: bounds.Where,
        character: bounds.Lookup | None = None,
        say: bounds.SaidWithAnAction | None = None,
    ) -> None:
        await answer(interaction, actions.move, to, character, say)

    @app_commands.command(description="Evade, step in, flee, surrender, aim, load, change weapons, lie down or stand")
    @app_commands.describe(
        action="What to do",
        weapon="With which weapon",
        slot="Where to wield it",
        to=WHERE,
        character=WHO,
        target="For step-in: the ally whose place you take (default: the one under attack)",
        say=SAY,
    )
    @app_commands.choices(action=choices_of("act"))
    @suggest(
        for_an_action=True,
        weapon=in_a_fight.weapons,
        to=in_a_fight.destinations,
        character=in_a_fight.own_fighters,
        target=in_a_fight.allies,
    )
    async def act(
        self,
        interaction: Interaction,
        action: str,
        weapon: bounds.Lookup | None = None,
        slot: Literal["main", "second"] | None = None,
        to: bounds.Where | None = None,
        character: bounds.Lookup | None = None,
        target: bounds.Lookup | None = None,
        say: bounds.SaidWithAnAction | None = None,
    ) -> None:
        await answer(interaction, actions.act, action, weapon, slot, to, character, target, say)

    @app_commands.command(description="Hold, choke, throw or disarm someone, or get out of a hold")
    @app_commands.describe(
        target="Whom to grapple",
        technique="What to try",
        then="If it succeeds: keep the hold (default), or let go",
        character=WHO,
        modifier=CIRCUMSTANCES,
        to=WHERE,
        say=SAY,
    )
    @app_commands.choices(technique=choices_of("grapple"))
    @suggest(
        for_an_action=True, target=in_a_fight.targets, character=in_a_fight.own_fighters, to=in_a_fight.destinations
    )
    async def grapple(
        self,
        interaction: Interaction,
        target: bounds.Lookup,
        technique: str,
        then: Literal["hold", "let-go"] = "hold",
        character: bounds.Lookup | None = None,
        modifier: bounds.Circumstances = 0,
        to: bounds.Where | None = None,
        say: bounds.SaidWithAnAction | None = None,
    ) -> None:
        await answer(interaction, actions.grapple, target, technique, then, character, modifier, to, say)

    @app_commands.command(description="Do anything that you can describe")
    @app_commands.describe(
        description="What you do",
        cost="What it costs in actions",
        target="Whom it is aimed at; with no difficulty, you roll against their agility",
        modifier="All that you add to the roll",
        difficulty="0 easy, 5 hard, 10 extreme",
        character=WHO,
        to=WHERE,
    )
    @suggest(
        for_an_action=True, target=in_a_fight.targets, character=in_a_fight.own_fighters, to=in_a_fight.destinations
    )
    async def improvise(
        self,
        interaction: Interaction,
        description: bounds.Description,
        cost: PaidCost,
        target: bounds.Lookup | None = None,
        modifier: bounds.ImprovisedModifier = 0,
        difficulty: bounds.Difficulty | None = None,
        character: bounds.Lookup | None = None,
        to: bounds.Where | None = None,
    ) -> None:
        await answer(interaction, actions.improvise, description, cost, target, modifier, difficulty, character, to)

    @app_commands.command(
        description="Use one of your manoeuvres. One that helps, such as First aid, works between fights too"
    )
    @app_commands.describe(
        manoeuvre="Which one",
        target="One fighter, several with commas, or a group. Default: everyone it can affect",
        character=WHO,
        to=WHERE,
        say=SAY,
    )
    @suggest(
        for_an_action=True,
        manoeuvre=abilities.manoeuvres_to_use,
        target=abilities.targets_of_a_manoeuvre,
        character=in_a_fight.own_fighters_or_sheets,
        to=in_a_fight.destinations,
    )
    async def use(
        self,
        interaction: Interaction,
        manoeuvre: bounds.Lookup,
        target: bounds.Lookups | None = None,
        character: bounds.Lookup | None = None,
        to: bounds.Where | None = None,
        say: bounds.SaidWithAnAction | None = None,
    ) -> None:
        await answer(interaction, helping.use, manoeuvre, target, character, to, say)

    @app_commands.command(description="Speak as your character, or as a GM narrate. It takes no action")
    @app_commands.describe(
        text=f"What is said. Up to {limits.MAX_SPEECH:,} characters",
        character="Who speaks (default: you, or for a GM the narrator). A GM can give any name",
    )
    @suggest(character=abilities.speakers)
    async def say(self, interaction: Interaction, text: bounds.Speech, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, saying.say, text, character)

    @app_commands.command(description="Hit back at anyone who interferes with this ally's actions")
    @app_commands.describe(ally="Whom to cover; leave it out to stop covering", character=WHO)
    @suggest(ally=in_a_fight.allies, character=in_a_fight.own_fighters)
    async def cover(
        self, interaction: Interaction, ally: bounds.Lookup | None = None, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, cover.cover, ally, character)

    @app_commands.command(name="pass", description="Decline the open window. It never ends a turn")
    @app_commands.describe(character="Default: all your fighters", rest_of_turn="Decline this turn's other windows too")
    @suggest(character=in_a_fight.own_fighters)
    async def pass_window(
        self, interaction: Interaction, character: bounds.Lookup | None = None, rest_of_turn: bool = False
    ) -> None:
        await answer(interaction, windows.pass_window, character, rest_of_turn)

    @app_commands.command(description="End your turn")
    @app_commands.describe(
        halt="Also call off the actions that allies had planned for this turn", character="A group ends all its turns"
    )
    @suggest(character=in_a_fight.own_fighters)
    async def done(self, interaction: Interaction, halt: bool = False, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, turns.done, halt, character)

    @app_commands.command(description="Choose when windows wait for you, or have them answered for you")
    @app_commands.describe(
        mode="/rules window explains each", keep="How many actions automatic reactions must leave ready", character=WHO
    )
    @suggest(character=in_a_fight.own_fighters_or_sheets)
    async def reactions(
        self,
        interaction: Interaction,
        mode: ReactionMode,
        keep: bounds.Keep | None = None,
        character: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, reactions.reactions, mode, keep, character)

    @app_commands.command(description="Step out: nobody waits for you, and your turns pass, until you do anything")
    async def away(self, interaction: Interaction) -> None:
        await answer(interaction, turns.away)

    @app_commands.command(description="Have the bot play your fighter, until you turn it off or act yourself")
    @app_commands.describe(level="easy only attacks and strikes back; hard plays well", character="Default: all yours")
    @suggest(character=in_a_fight.own_fighters)
    async def autoplay(self, interaction: Interaction, level: Autoplay, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, turns.set_autoplay, level, character)

    @app_commands.command(description="Show the fight, or one fighter, in private")
    @app_commands.describe(character="One fighter, in detail")
    @suggest(character=in_a_fight.fighters)
    async def status(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, status.status, character)

    @app_commands.command(description="The exact chances of every attack that you could make now")
    @app_commands.describe(target="Against whom", character=WHO)
    @suggest(target=in_a_fight.targets, character=in_a_fight.own_fighters)
    async def odds(
        self, interaction: Interaction, target: bounds.Lookup, character: bounds.Lookup | None = None
    ) -> None:
        await answer(interaction, odds.odds, target, character)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(PlayCommands())
