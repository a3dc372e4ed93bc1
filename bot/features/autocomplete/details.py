"""Builds the plain-text detail that autocomplete shows beside each value."""

from collections.abc import Iterable, Mapping
from typing import Any

from bot.fight.npc import Npc
from bot.fight.state import PARTY
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.files.adventure import CHAPTERS
from bot.render import counters, sheets
from bot.render.scene_card import chapter_detail
from bot.store.characters import Character
from rules import Encounter, Fighter
from rules.actions import BY_WORD
from rules.actions.handling import within_grasp
from rules.model.grid import Grid, Route, square_name
from rules.model.sheet import Square
from rules.model.state import Dropped

Suggestions = list[tuple[str, str]]
"""Pairs of a value and the detail to show beside it."""

PARTY_ENTERS = PARTY, "where the party enters"
_DIRECTIONS_BEFORE_SQUARES = 6


def fighters(view: View, offered: Iterable[Fighter], groups: Iterable[str] = ()) -> Suggestions:
    """Lists the names in `groups`, then each fighter with its side and wounds."""
    each = [(f.name, f"{f.side}, {counters.wounds_in_brief(view, view.encounter[f.id])}") for f in offered]
    return [(name, "the whole group") for name in groups] + each


def lurkers(named: Iterable[tuple[str, list[Npc]]]) -> Suggestions:
    """Lists lurkers and groups of lurkers. A single lurker is shown with its square."""
    return [
        (name, "lurking" + (f" on {square_name(first.square)}" if first.square and not more else ""))
        for name, (first, *more) in named
    ]


def in_a_scene(scene: str, offered: Suggestions) -> Suggestions:
    """Replaces each suggestion's detail with the name of the scene."""
    return [(name, f"in {scene}") for name, _ in offered]


def between_fights(characters: Iterable[Character]) -> Suggestions:
    """Lists characters that are not in a fight, with the health that they have left."""
    return [(x.name, f"between fights, {counters.health_left(x.sheet.health, x.damage, 0)}") for x in characters]


def sheet(name: str, character: Character) -> tuple[str, str]:
    """Returns the suggestion for one sheet, marked if it is an NPC's."""
    return name, "NPC" if character.npc else ""


def foes(offered: Iterable[tuple[str, Character]]) -> Suggestions:
    """Lists foes with a detail: "your NPC sheet", "a copy of this character", or a ready-made foe's description."""
    about = {ready.sheet.name: ready.about for ready in ready_sheets.everyone()}
    own = {True: "your NPC sheet", False: "a copy of this character"}
    return [(name, own[foe.npc] if foe.id else about[name]) for name, foe in offered]


def weapons_carried(fighter: Fighter) -> dict[str, str]:
    """Maps the name of each of the fighter's weapons to its slot and numbers."""
    return {
        weapon.name: f"{weapon.slot if weapon in fighter.sheet.weapons else 'always at hand'}, {sheets.weapon(weapon)}"
        for weapon in (*fighter.sheet.at_hand, *fighter.sheet.weapons)
    }


def weapons_lying(view: View, fighter: Fighter) -> dict[str, str]:
    """Maps the name of each weapon that the fighter could pick up to where it is."""

    def place(item: Dropped) -> str:
        if item not in view.encounter.dropped:
            return f"{view.name(item.owner)}'s"
        return f"at {square_name(item.square)}" if item.square else "on the ground"

    return {item.weapon.name: place(item) for item in within_grasp(view.encounter, fighter)}


def manoeuvres(fighter: Fighter) -> Suggestions:
    """Lists the fighter's manoeuvres, with their numbers and remaining uses."""
    return [
        (x.name, (f"{fighter.uses_left(x)} left, " if x.uses else "") + sheets.manoeuvre(x))
        for x in fighter.sheet.manoeuvres
    ]


def destinations(encounter: Encounter, others: Iterable[Fighter], routes: Mapping[Square, Route] | None) -> Suggestions:
    """Lists "toward" and "away from" each of `others`. Given a map's `routes`, adds dropped weapons and squares."""
    directions = [(f"{way} {other.name}", "") for other in others for way in ("toward", "away from")]
    if routes is None or (grid := encounter.grid) is None:
        return directions
    moves = ((square, route) for square, route in sorted(routes.items()) if route.length)
    squares = [(square_name(square), f"{route.length:.1f} m, {grid.terrain(square)}") for square, route in moves]
    # "Toward B1" would mean the fighter with that label, if there is one.
    weapons = ((square_name(x.square), x.weapon.name) for x in encounter.dropped if x.square)
    lying = [(f"toward square {square}", f"where {weapon} lies") for square, weapon in weapons]
    return directions[:_DIRECTIONS_BEFORE_SQUARES] + lying + squares + directions[_DIRECTIONS_BEFORE_SQUARES:]


def gear(ready: Mapping[str, Mapping[str, Any]]) -> Suggestions:
    """Lists ready-made weapons, armor or manoeuvres, with their fields."""
    return [(name, ", ".join(f"{k} {v}" for k, v in fields.items() if k != "name")) for name, fields in ready.items()]


def arenas(ready: Mapping[str, Grid]) -> Suggestions:
    """Lists ready-made arenas, with their sizes."""
    return [(name, f"{grid.width} by {grid.height}") for name, grid in ready.items()]


def scenes(offered: Iterable[tuple[str, int]]) -> Suggestions:
    """Lists scenes, given as (name, id). Those of the ready-made adventure are marked."""
    return [(name, chapter_detail(CHAPTERS[id]) if id in CHAPTERS else "") for name, id in offered]


def actions(offered: Iterable[str]) -> Suggestions:
    """Lists the actions with these names, each with its cost and summary."""
    about = {word: f"{types[0].cost}: {types[0].summary}" for word, types in BY_WORD.items()}
    return [(word, about.get(word, "quick: move with the leader")) for word in offered]
