"""Plays a line-up to its end with a simple policy.

On its turn a fighter stands up if it is down, then attacks until it has nothing left: the nearest enemy on a
map, else one picked at random for the turn, with whichever legal attack or technique promises most per action. If it
has none it readies a weapon or closes in. Whoever is attacked or covering strikes back.
Nobody evades, aims or retreats.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rules.bout import Bout
from rules.commands import Start
from rules.declaring import Prepared
from rules.deeds import Deed
from rules.dice import Roll
from rules.exchange import act, answer, close_window
from rules.movement import where_is
from rules.options import allowed, attack_rows, attempt_on, has_an_action, may_answer
from rules.sheet import Weapon
from rules.state import Action, Encounter, Fighter
from rules.tactics import if_legal, press_attack, strike
from rules.turns import finish_turn, start

MAX_ROUNDS = 50
Pick = Callable[[Sequence[Fighter]], Fighter]


class Outcome(NamedTuple):
    winner: str | None
    """None if nobody is left awake or the rounds run out."""
    rounds: int
    exchanges: int
    fallen: frozenset[int]
    """Incapacitated at the end."""


def play_out(encounter: Encounter, roll: Roll, pick: Pick) -> Outcome:
    bout = Bout(encounter, roll)
    if encounter.phase == "setup":
        start(bout, Start())
    first_round = bout.e.round
    _finish_exchange(bout)
    while len(bout.e.sides_awake) > 1 and bout.e.round < first_round + MAX_ROUNDS:
        _take_turn(bout, pick)
        bout.events.clear()
    e, left = bout.e, bout.e.sides_awake
    fallen = frozenset(fighter.id for fighter in e if not fighter.awake)
    rounds = min(e.round - first_round + 1, MAX_ROUNDS)
    return Outcome(left.pop() if len(left) == 1 else None, rounds, e.exchanges - encounter.exchanges, fallen)


def _take_turn(bout: Bout, pick: Pick) -> None:
    target = None
    while (holder := bout.e.holder) and has_an_action(bout.e, holder):
        e = bout.e
        if target is None or not e.fighters[target].awake:
            enemies = [other for other in e.fighters.values() if other.side != holder.side and other.awake]
            if not enemies:
                return
            target = (_nearest(holder, enemies) if e.grid else pick(enemies)).id
        enemy = e.fighters[target]
        choice = press_attack(e, holder, enemy, _ways_to_attack(e, holder, enemy))
        if choice is None:
            break
        act(bout, choice)
        _finish_exchange(bout)
    while bout.e.formation and bout.e.holder and bout.e.holder.awake and act(bout, None):
        _finish_exchange(bout)
    if len(bout.e.sides_awake) > 1:
        finish_turn(bout, "done")


def _nearest(fighter: Fighter, enemies: list[Fighter]) -> Fighter:
    return min(enemies, key=lambda enemy: math.dist(where_is(fighter), where_is(enemy)))


def _finish_exchange(bout: Bout) -> None:
    while exchange := bout.e.exchange:
        covering = bout.e.phase == "cover"
        for fighter in may_answer(bout.e, None if covering else exchange.attacked):
            if prepared := strike(bout.e, fighter):
                answer(bout, prepared, "cover" if covering else "interfere")
        close_window(bout)


def _ways_to_attack(e: Encounter, fighter: Fighter, target: Fighter) -> Iterator[Prepared | None]:
    """Loading an empty gun; each attack, the most promising first; drawing a bow."""
    main = fighter.sheet.main
    if main and main.kind == "gun" and not main.loaded:
        yield if_legal(e, fighter, Action("load"))
    for deed, weapon in _most_promising_first(fighter):
        yield allowed(attempt_on(e, fighter, target, deed, weapon))
    if main and main.kind == "bow":
        yield if_legal(e, fighter, Action("draw-bow"))


def _most_promising_first(fighter: Fighter) -> list[tuple[Deed, Weapon]]:
    sheet = fighter.sheet

    def promise(row: tuple[Deed, Weapon]) -> tuple[float, int]:
        deed, weapon = row
        skill = sheet.grapple if deed.contest == "grapple" else weapon.combat
        actions = 2 if deed.cost == "powerful" and sheet.speed > 1 else 1
        # Of equals the heavier blow, which armor takes less off.
        return -deed.strength(weapon) * max(1, skill + deed.bonus) / actions, -deed.strength(weapon)

    if "promising" not in sheet.memo:
        rows = [row for row in attack_rows(fighter) if row[0].strength(row[1]) and row[0].key != "heave"]
        sheet.memo["promising"] = sorted(rows, key=promise)
    ranked: list[tuple[Deed, Weapon]] = sheet.memo["promising"]
    return ranked
