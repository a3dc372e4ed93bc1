"""The forms behind a scene's Map, Paint, Place, Goal and Remove buttons."""

from collections.abc import Callable, Iterable

from bot import content, limits
from bot.controls.base import FormControl
from bot.controls.scenes import SceneTool
from bot.core.context import FightContext
from bot.fight.state import PARTY
from bot.render.message import OPTION_LIMIT, Form, FormField, Option
from rules.model.goals import GoalKind
from rules.model.grid import Terrain

NO_MAP, NO_GOAL = "none", "none"
USUAL_ROUNDS = 3
_BLANK_MAPS = ((8, 6), (12, 8), (16, 12), (24, 16))
_TERRAINS: dict[Terrain, str] = {
    "wall": "Blocks moves and shots",
    "water": "Must be swum or flown over, and fighting in it is hard",
    "cliff": "Must be climbed or flown over",
    "hazard": "Deals 2 damage to whoever stops there",
    "exit": "Where fighters can flee",
    "open": "Rubs the terrain out",
}
_GOALS: dict[GoalKind, tuple[str, str]] = {
    "survive": ("Survive", f"Hold out for {USUAL_ROUNDS} rounds, or for as many as you pick"),
    "defeat": ("Defeat someone", "Bring down the NPC that you pick"),
    "escape": ("Escape", "Everyone must flee, or only the NPC that you pick"),
    "protect": ("Protect someone", "The side loses if that NPC falls"),
}


class SceneForm(FormControl, verb="scene-form"):
    """The form that changes one part of a scene."""

    scene: int
    tool: SceneTool


def form_for(context: FightContext, control: SceneForm, *, has_a_map: bool) -> Form:
    """Builds the tool's form. `context` has the scene's NPCs and goals."""
    if control.tool == "map":
        return Form("Choose a map", control, tuple(_map(has_a_map)))
    title, fields = _FORMS[control.tool]
    return Form(title, control, tuple(fields(context)))


def _map(has_one: bool) -> Iterable[FormField]:
    options = [Option(name, f"={name}", f"Ready-made, {x.width} by {x.height}") for name, x in content.ARENAS.items()]
    options += [Option(f"Blank, {w} by {h}", f"{w}x{h}", "To paint yourself") for w, h in _BLANK_MAPS]
    options += [Option("No map", NO_MAP, "Everyone can reach everyone")] * has_one
    yield FormField("map", "Map (for a picture, use /map create)", required=True, options=tuple(options))


def _squares() -> FormField:
    return FormField("squares", "Squares, like C4 or C4:F9, with commas", required=True, longest=12 * limits.MAX_AREAS)


def _paint(context: FightContext) -> Iterable[FormField]:
    options = tuple(Option(terrain.capitalize(), terrain, about) for terrain, about in _TERRAINS.items())
    return FormField("terrain", "Terrain", required=True, options=options), _squares()


def _npcs(context: FightContext) -> list[Option]:
    """Returns the groups and then the single NPCs, lurkers included. A value is a name that commands would take."""
    in_the_open = [Option(name, name) for name, _ in context.named(groups=True)]
    lurking = [Option(name, name, "Lurking") for name, _ in context.lurkers_by_name()]
    singles = {*(fighter.name for fighter in context.encounter), *(npc.name for npc in context.fight.lurkers)}
    unique = {option.value: option for option in (*in_the_open, *lurking)}
    return sorted(unique.values(), key=lambda option: option.value in singles)


def _place(context: FightContext) -> Iterable[FormField]:
    party = Option(PARTY, PARTY, "Where the players enter")
    options = (party, *(x for x in _npcs(context) if x.value != PARTY))[:OPTION_LIMIT]
    return FormField("who", "Who", required=True, options=options), _squares()


def _remove(context: FightContext) -> Iterable[FormField]:
    yield FormField("who", "Who leaves the scene", required=True, options=tuple(_npcs(context)[:OPTION_LIMIT]))


def _goal(context: FightContext) -> Iterable[FormField]:
    encounter = context.encounter
    kinds = [Option(label, kind, about) for kind, (label, about) in _GOALS.items()]
    kinds += [Option("No goal", NO_GOAL, "Removes the side's goals")] * bool(encounter.goals)
    yield FormField("kind", "Goal", required=True, options=tuple(kinds))
    if npcs := tuple(Option(fighter.name, fighter.name, fighter.side) for fighter in encounter)[:OPTION_LIMIT]:
        yield FormField("who", "Whom (an NPC that is not lurking)", options=npcs)
    rounds = tuple(Option(f"Until the end of round {n}", str(n)) for n in range(1, 13))
    yield FormField("rounds", "How long to survive, or a time limit", options=rounds)
    sides = dict.fromkeys((PARTY, *(fighter.side for fighter in encounter)))
    whose = tuple(Option(side, side, chosen=side == PARTY) for side in sides)[:OPTION_LIMIT]
    yield FormField("side", "Whose goal it is", options=whose)


_FORMS: dict[SceneTool, tuple[str, Callable[[FightContext], Iterable[FormField]]]] = {
    "paint": ("Paint the map", _paint),
    "place": ("Place on the map", _place),
    "goal": ("Set a goal", _goal),
    "remove": ("Remove from the scene", _remove),
}
