"""Option types with bounds, which Discord's client checks before it sends a command.

The bounds are only a convenience. A client with an outdated command list can send anything, so the bot checks too.
"""

from typing import Annotated, Any

from discord import app_commands

from bot import limits
from bot.render.message import LABEL_LIMIT
from rules.model.sheet import BOUNDS, MAX_NAME, MAX_SPEED
from rules.model.state import MAX_FIGHTERS


def _between(kind: type, low: float | None, high: float | None) -> Any:
    bounded: Any = app_commands.Range
    return bounded[kind, low, high]


def _within(allowed: limits.Range) -> Any:
    return _between(int, allowed.low, allowed.high)


def _as_on_a_sheet(field: str, kind: type = int) -> Any:
    return _between(kind, *BOUNDS[field])


def _up_to(characters: int) -> Any:
    return _between(str, None, characters)


# Text limits here are looser than the bot's, which cleans text before measuring it and gives a better error message.
Words = Annotated[str, _up_to(LABEL_LIMIT)]
"""Short text, such as a new name, a length of time or a square."""
Lookup = Annotated[str, _up_to(2 * LABEL_LIMIT)]
"""A name to look up. It may arrive as a whole autocomplete label, or with markup copied from a message."""
Lookups = Annotated[str, _up_to(BOUNDS["targets"][1] * (MAX_NAME + 2))]
"""Several names, separated by commas."""
Where = Annotated[str, _up_to(2 * max(LABEL_LIMIT, limits.MAX_MOVE_DESCRIPTION))]
Areas = Annotated[str, _up_to(12 * limits.MAX_AREAS)]
SceneText = Annotated[str, _up_to(2 * limits.MAX_SCENE_TEXT)]
EventText = Annotated[str, _up_to(2 * limits.MAX_EVENT_TEXT)]
Speech = Annotated[str, _up_to(limits.MAX_SPEECH)]
SaidWithAnAction = Annotated[str, _up_to(limits.MAX_SAID_WITH_AN_ACTION)]
Description = Annotated[str, _up_to(2 * limits.DESCRIPTION_LENGTH.high)]

# A sheet and its gear
Health = Annotated[int, _as_on_a_sheet("health")]
Speed = Annotated[float, _between(float, 1 / BOUNDS["slow"][1], float(MAX_SPEED))]
Power = Annotated[int, _as_on_a_sheet("power")]
Agility = Annotated[int, _as_on_a_sheet("agility")]
Grappling = Annotated[int, _as_on_a_sheet("grappling")]
Stride = Annotated[float, _as_on_a_sheet("stride", float)]
Swimming = Annotated[float, _as_on_a_sheet("swimming", float)]
Flying = Annotated[float, _as_on_a_sheet("flying", float)]
Reach = Annotated[float, _as_on_a_sheet("reach", float)]
SwimSkill = Annotated[int, _as_on_a_sheet("swim_skill")]
Regeneration = Annotated[int, _as_on_a_sheet("regeneration")]
Combat = Annotated[int, _as_on_a_sheet("combat")]
MissileRange = Annotated[float, _as_on_a_sheet("range", float)]
Hands = Annotated[int, _as_on_a_sheet("hands")]
Shots = Annotated[int, _as_on_a_sheet("shots")]
Cover = Annotated[int, _as_on_a_sheet("cover")]
Absorption = Annotated[int, _as_on_a_sheet("absorption")]
Level = Annotated[int, _within(limits.LEVEL)]
Targets = Annotated[int, _as_on_a_sheet("targets")]
Uses = Annotated[int, _as_on_a_sheet("uses")]
Rounds = Annotated[int, _as_on_a_sheet("rounds")]
Notes = Annotated[str, _up_to(2 * limits.NOTES_LENGTH.high)]
Keep = Annotated[int, _within(limits.KEEP)]

# Actions
Times = Annotated[int, _within(limits.TIMES)]
Circumstances = Annotated[int, _within(limits.CIRCUMSTANCES)]
ImprovisedModifier = Annotated[int, _within(limits.IMPROVISED_MODIFIER)]
Difficulty = Annotated[int, _within(limits.DIFFICULTY)]
Metres = Annotated[float, _between(float, 0, None)]
"""A distance. It has no upper bound here, since that depends on the weapon or the fighter."""

# A GM's commands
Budget = Annotated[int, _within(limits.BUDGET)]
Award = Annotated[int, _within(limits.AWARD)]
Weeks = Annotated[int, _within(limits.WEEKS_OF_REST)]
DaysRested = Annotated[int, _within(limits.DAYS_RESTED)]
Copies = Annotated[int, _within(limits.COPIES)]
Damage = Annotated[int, _within(limits.DAMAGE_DEALT)]
Stun = Annotated[int, _within(limits.STUN_DEALT)]
Position = Annotated[int, _between(int, 1, MAX_FIGHTERS)]
Counters = Annotated[int, _between(int, 0, MAX_SPEED)]
RuledCircumstances = Annotated[int, _within(limits.RULED_CIRCUMSTANCES)]
EffectAttack = Annotated[int, _within(limits.EFFECT_ATTACK)]
EffectDefence = Annotated[int, _within(limits.EFFECT_DEFENCE)]
EffectRounds = Annotated[int, _within(limits.EFFECT_ROUNDS)]
EffectDamage = Annotated[int, _within(limits.EFFECT_DAMAGE)]
EffectStun = Annotated[int, _within(limits.EFFECT_STUN)]
EffectHealing = Annotated[int, _within(limits.EFFECT_HEALING)]
Round = Annotated[int, _within(limits.ROUND)]
AmbushRound = Annotated[int, _within(limits.AMBUSH_ROUND)]
AmbushRoundOrNone = Annotated[int, _within(limits.AMBUSH_ROUND_OR_NONE)]
PartySize = Annotated[int, _within(limits.PARTY_SIZE)]
MapWidth = Annotated[int, _within(limits.MAP_WIDTH)]
MapHeight = Annotated[int, _within(limits.MAP_HEIGHT)]
SimulatedFights = Annotated[int, _within(limits.SIMULATED_FIGHTS)]
SimulationSeconds = Annotated[int, _within(limits.SIMULATION_SECONDS)]

# /spar and /roll
SparringFoes = Annotated[int, _within(limits.SPARRING_FOES)]
RollModifier = Annotated[int, _within(limits.ROLL_MODIFIER)]
RollDifficulty = Annotated[int, _within(limits.ROLL_DIFFICULTY)]
Dice = Annotated[int, _within(limits.DICE)]
DieSides = Annotated[int, _within(limits.DIE_SIDES)]
