"""/encounter"""

from typing import Literal

from discord import Interaction, User, app_commands
from discord.ext import commands

from bot import limits
from bot.features.autocomplete import from_lists, in_a_fight, on_sheets
from bot.features.encounters import foes, history, joining, leaving, lifecycle, simulation, status
from bot.features.encounters.tempers import Nature
from bot.features.goals import events, goals
from bot.fight.seat import Autoplay
from bot.interactions.answering import answer
from cogs import bounds
from cogs.options import IN_A_SCENE, TEMPER, WINDOW, suggest
from rules.model.state import GivesUp, Temper
from rules.tactics.auto_actions import ReactionMode


class EncounterCommands(commands.GroupCog, name="encounter", description="Set up, join and look back on fights"):
    @app_commands.command(description="GM: open a lobby for a fight in this channel")
    @app_commands.describe(name="What to call the fight", window=WINDOW, scene="Open it with this scene in place")
    @suggest(scene=from_lists.all_scenes)
    async def new(
        self,
        interaction: Interaction,
        name: bounds.Words | None = None,
        window: bounds.Words | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, lifecycle.new, name, window, scene)

    @app_commands.command(description="Join this channel's fight")
    @app_commands.describe(
        character="Default: your active one; with none, you are offered a hero",
        side="Default: Party",
        player="GM: join on this member's behalf",
    )
    @suggest(character=on_sheets.joinable, side=in_a_fight.sides)
    async def join(
        self,
        interaction: Interaction,
        character: bounds.Lookup | None = None,
        side: bounds.Lookup | None = None,
        player: User | None = None,
    ) -> None:
        await answer(interaction, joining.join, character, side, player.id if player else None)

    @app_commands.command(description="GM: add foes or other NPCs")
    @app_commands.describe(
        character="An NPC sheet or a ready-made foe",
        count="How many copies",
        side="Default: Foes",
        name="What to call them in this fight",
        hidden="Keep their numbers from the players",
        surprised="They go last, and cannot react before their first turn",
        reactions="How windows treat them",
        autoplay="Have the bot play them (default: as the campaign is set)",
        at="Where on the map: a square like C4, or areas like C3, F1:F9",
        lurking="They wait outside the fight, unknown to the players, until /gm reveal",
        in_round="They lurk, and come in by themselves as this round begins",
        scene=IN_A_SCENE,
        **TEMPER,
    )
    @suggest(
        character=on_sheets.foes,
        side=in_a_fight.sides,
        ward=in_a_fight.fighters_or_lurkers,
        scene=from_lists.own_scenes,
    )
    async def add(
        self,
        interaction: Interaction,
        character: bounds.Lookup,
        count: bounds.Copies = 1,
        side: bounds.Lookup | None = None,
        name: bounds.Words | None = None,
        hidden: bool = False,
        surprised: bool = False,
        reactions: ReactionMode | None = None,
        autoplay: Autoplay | None = None,
        at: bounds.Areas | None = None,
        lurking: bool = False,
        in_round: bounds.AmbushRound | None = None,
        temper: Temper | None = None,
        ward: bounds.Lookup | None = None,
        gives_up: GivesUp | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer(
            interaction, foes.add, character, count, side, name, hidden, surprised, reactions, autoplay, at, lurking,
            in_round, scene, Nature(temper, ward, gives_up),
        )  # fmt: skip

    @app_commands.command(description="GM: set what a side fights for")
    @app_commands.describe(
        kind="survive some rounds, defeat or protect a fighter, or escape; none removes the side's goals",
        side="Whose goal it is (default: Party)",
        character="Whom to defeat or protect, or who must escape (default: all of the side)",
        rounds="The last round: survive until it ends, or defeat or escape before it does",
        scene=IN_A_SCENE,
    )
    @suggest(side=in_a_fight.sides, character=in_a_fight.fighters, scene=from_lists.own_scenes)
    async def goal(
        self,
        interaction: Interaction,
        kind: Literal["survive", "defeat", "escape", "protect", "none"],
        side: bounds.Lookup | None = None,
        character: bounds.Lookup | None = None,
        rounds: bounds.Round | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, goals.set_goal, None if kind == "none" else kind, side, character, rounds, scene)

    @app_commands.command(description="GM: prepare a secret event, such as a trap or a call for help. It happens once")
    @app_commands.describe(
        round="It happens when this round begins",
        hurt="Or when this fighter is at half health",
        down="Or when this fighter is down",
        area="Or when one of the party enters these squares, like C3, F1:F9",
        say="What the channel is told",
        reveal="A lurker, or a group of them, who then comes in",
        damage="With area: dealt to whoever entered",
        remove="Remove the events with this round, hurt, down or area",
        scene=IN_A_SCENE,
    )
    @suggest(
        hurt=in_a_fight.fighters_or_lurkers,
        down=in_a_fight.fighters_or_lurkers,
        reveal=in_a_fight.lurkers,
        scene=from_lists.own_scenes,
    )
    async def event(
        self,
        interaction: Interaction,
        round: bounds.Round | None = None,
        hurt: bounds.Lookup | None = None,
        down: bounds.Lookup | None = None,
        area: bounds.Areas | None = None,
        say: bounds.EventText | None = None,
        reveal: bounds.Lookup | None = None,
        damage: bounds.Damage = 0,
        remove: bool = False,
        scene: bounds.Lookup | None = None,
    ) -> None:
        typed = events.TypedEvent(round, hurt, down, area, say, reveal, damage)
        await answer(interaction, events.remove if remove else events.add, typed, scene)

    @app_commands.command(description="GM: change the pace, even in the middle of a fight")
    @app_commands.describe(window=WINDOW, turn_limit="End a turn after this much silence, like 2m, 12h or 7d; or off")
    async def settings(
        self, interaction: Interaction, window: bounds.Words | None = None, turn_limit: bounds.Words | None = None
    ) -> None:
        await answer(interaction, lifecycle.settings, window, turn_limit)

    @app_commands.command(description="GM: start the fight")
    async def start(self, interaction: Interaction) -> None:
        await answer(interaction, lifecycle.start)

    @app_commands.command(description="Take your character out of its fight, from any channel")
    @app_commands.describe(character="Who leaves, if you have several")
    @suggest(character=in_a_fight.own_fighters_or_sheets)
    async def leave(self, interaction: Interaction, character: bounds.Lookup | None = None) -> None:
        await answer(interaction, leaving.leave, character)

    @app_commands.command(description="GM: end the fight, and save the characters' wounds on their sheets")
    @app_commands.describe(winner="The side that has won, if the fight has not decided that or you rule otherwise")
    @suggest(winner=in_a_fight.sides)
    async def end(self, interaction: Interaction, winner: bounds.Lookup | None = None) -> None:
        await answer(interaction, lifecycle.end, winner)

    @app_commands.command(description="GM: take up a fight that was imported, or whose channel was deleted")
    @app_commands.describe(name="Which one (default: the newest)")
    @suggest(name=from_lists.fights_set_aside)
    async def resume(self, interaction: Interaction, name: bounds.Lookup | None = None) -> None:
        await answer(interaction, lifecycle.resume, name)

    @app_commands.command(description="This fight, or else the last one, blow by blow and as a Markdown file")
    async def log(self, interaction: Interaction) -> None:
        await answer(interaction, history.log)

    @app_commands.command(description="This fight as a JSON file")
    async def export(self, interaction: Interaction) -> None:
        await answer(interaction, status.export)

    @app_commands.command(description="GM: play this line-up many times, with plain and with good play by the party")
    @app_commands.describe(
        fights=f"How many times in each way (default: {limits.DEFAULT_SIMULATED_FIGHTS})",
        seconds=f"The time limit, up to {limits.SIMULATION_SECONDS.high} (default: {simulation.DEFAULT_SECONDS})",
        scene="Try this scene against the campaign's party, in place of this channel's fight",
    )
    @suggest(scene=from_lists.all_scenes)
    async def simulate(
        self,
        interaction: Interaction,
        fights: bounds.SimulatedFights | None = None,
        seconds: bounds.SimulationSeconds | None = None,
        scene: bounds.Lookup | None = None,
    ) -> None:
        await answer(interaction, simulation.simulate, fights, seconds, scene)


async def setup(bot: commands.Bot) -> None:
    await bot.add_cog(EncounterCommands())
