"""The shape of one row in the table of actions, and the needs that several families share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules.board.movement import Goal, where_is
from rules.combat.draft import EncounterDraft
from rules.combat.modifiers import Contest, circumstances, conditions, position, stance
from rules.events import Rolled
from rules.model.abilities import Manoeuvre
from rules.model.dice import Modifier, Score, success_roll
from rules.model.sheet import Kind, Weapon, half
from rules.model.state import Action, Cost, Declaration, Encounter, Fighter
from rules.refusals import refuse

Family = Literal["attack", "grapple", "act", "move", "improvise", "manoeuvre"]


class Attempt(NamedTuple):
    """An action with its names looked up. One that takes no weapon has Unarmed; one with no target, its own actor."""

    e: Encounter
    actor: Fighter
    target: Fighter
    weapon: Weapon
    action_type: "ActionType"
    action: Action

    @property
    def on_partner(self) -> bool:
        """The target is in a hold with the actor."""
        return self.actor.hold is not None and self.actor.hold.partner == self.target.id

    @property
    def with_second_weapon(self) -> bool:
        """The second weapon's counter may pay for it, and no move comes before it."""
        return self.action_type.uses_weapon and self.actor.sheet.is_second(self.weapon)

    @property
    def may_charge(self) -> bool:
        """Whether a run-up adds to the blow: in melee, and not on the one whom the actor is in a hold with."""
        return self.action_type.contest == "melee" and self.action_type.family == "attack" and not self.on_partner

    @property
    def manoeuvre(self) -> Manoeuvre | None:
        """The manoeuvre that is being used, if it is one."""
        return self.actor.sheet.manoeuvre(self.weapon.name) if self.action_type.family == "manoeuvre" else None

    @property
    def helps(self) -> bool:
        """It is a manoeuvre that does its targets good."""
        return self.action_type.family == "manoeuvre" and not self.action_type.contest


Need = Callable[[Attempt], None]
"""Raises a refusal unless it is met. Asked when the action is declared and again when its moment comes."""


@dataclass(frozen=True, eq=False)
class ActionType:
    key: str
    """Stored in events, so it never changes."""
    word: str
    """What a player picks. Rows that share a word differ in `kinds`."""
    name: str
    family: Family
    cost: Cost
    summary: str
    resolve: Callable[[EncounterDraft, Attempt, Declaration], None] | None = None
    """None if all of it takes effect on declaring."""
    on_declare: Callable[[Fighter, Attempt], Fighter] | None = None
    needs: tuple[Need, ...] = ()
    needs_of_target: tuple[Need, ...] = ()
    """Those that depend on the target's numbers. An action on a hidden fighter can be declared without meeting them."""
    among: Callable[[Encounter, Fighter], Sequence[Weapon]] | None = None
    """The weapons it could be done with, the obvious one first."""
    lacking: str = ""
    """The refusal when there is none."""
    kinds: tuple[Kind, ...] = ("melee", "thrown", "bow", "gun")
    goal: Callable[[Attempt], Goal] | None = None
    """What it must get near, on a map."""
    contest: Contest | None = None
    power: Literal["none", "half", "full"] = "none"
    bonus: int = 0
    uses_weapon: bool = False
    """So the second weapon's counter may pay, and its limits apply."""
    keeps_string: bool = False
    parts_with_weapon: bool = False
    done: str = ""
    """How it is told when it needs no roll; `{weapon}` is filled in."""

    def strength(self, weapon: Weapon) -> int:
        return weapon.power if self.power == "full" else half(weapon.power) if self.power == "half" else 0


def weapons_at_hand(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    sheet = fighter.sheet
    if not fighter.unused and sheet.second and not fighter.second_counter_used:
        return (sheet.second, *(weapon for weapon in sheet.at_hand if weapon is not sheet.second))
    return sheet.at_hand


def within_reach(attempt: Attempt) -> Goal:
    return within(attempt, attempt.weapon.reach + 1)


def within(attempt: Attempt, metres: float) -> Goal:
    """A partner in a hold is always within reach, however short the weapon and wherever the pair moves."""
    comes_along = attempt.on_partner or attempt.target.id == attempt.actor.id
    return Goal(attempt.target.name, where_is(attempt.target), math.inf if comes_along else metres)


def standing(attempt: Attempt) -> None:
    if attempt.actor.on_ground:
        raise refuse("on-the-ground", fighter=attempt.actor.name)


def not_grappling(attempt: Attempt) -> None:
    if hold := attempt.actor.hold:
        raise refuse("in-a-hold", hold.way_out, fighter=attempt.actor.name)


def contest(
    draft: EncounterDraft,
    attempt: Attempt,
    declaration: Declaration,
    attack: list[Modifier],
    defence: list[Modifier],
    *,
    positions: bool = True,
) -> Score | None:
    """Rolls an attack of any family, adding what is common to all. Gives the defender's score if it hit."""
    e, actor, target, weapon, action_type, _ = attempt
    assert action_type.contest is not None
    if action_type.bonus:
        attack.append((action_type.word, action_type.bonus))
    if positions:
        attack += position(actor, target, action_type.contest, defending=False)
        defence += position(target, actor, action_type.contest, defending=True)
    attack += conditions(e, actor, defending=False) + circumstances(declaration)
    defence += stance(target, None if action_type.contest == "missile" else weapon.reach)
    defence += conditions(e, target, defending=True)
    first, second, hit = success_roll(draft.roll, tuple(attack), tuple(defence) if target.awake else ())
    draft.emit(Rolled(actor.id, action_type.key, target.id, first, second, hit))
    if hit and target.aiming:
        draft.change(target.id, aiming=False)
    return second if hit else None
