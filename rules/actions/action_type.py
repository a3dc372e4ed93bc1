"""`ActionType`, which defines a kind of action, and the checks and the attack roll that several action types share."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rules.board.movement import Zone, where_is
from rules.combat.draft import EncounterDraft
from rules.combat.modifiers import Contest, circumstances, conditions, in_water, position, stance
from rules.events import Rolled
from rules.model.abilities import Manoeuvre
from rules.model.dice import Modifier, Score, success_roll
from rules.model.sheet import Kind, Weapon, half
from rules.model.state import Action, Cost, Declaration, Encounter, Fighter
from rules.refusals import refuse

Family = Literal["attack", "grapple", "act", "move", "improvise", "manoeuvre"]


class Attempt(NamedTuple):
    """An `Action` with its ids and names resolved to objects, but not yet checked. Once checked it is `Prepared`.

    `e` is the encounter. `weapon` is Unarmed if the action needs none, and `target` is the actor if it has none.
    """

    e: Encounter
    actor: Fighter
    target: Fighter
    weapon: Weapon
    action_type: "ActionType"
    action: Action

    @property
    def on_partner(self) -> bool:
        """Whether the target is in a hold with the actor."""
        return self.actor.hold is not None and self.actor.hold.partner == self.target.id

    @property
    def with_second_weapon(self) -> bool:
        """Whether it uses the second weapon, which has an extra action of its own but allows no move first."""
        return self.action_type.uses_weapon and self.actor.sheet.is_second(self.weapon)

    @property
    def may_charge(self) -> bool:
        """Whether a charge adds power: true of a melee attack, unless the target is the actor's partner in a hold."""
        return self.action_type.contest == "melee" and self.action_type.family == "attack" and not self.on_partner

    @property
    def in_water(self) -> bool:
        """Whether the actor or the target is in water, which halves a strike's stun."""
        return in_water(self.e, self.actor) or in_water(self.e, self.target)

    @property
    def manoeuvre(self) -> Manoeuvre | None:
        """The manoeuvre being used, or None for any other action."""
        return self.actor.sheet.manoeuvre(self.weapon.name) if self.action_type.family == "manoeuvre" else None

    @property
    def helps(self) -> bool:
        """Whether this is a manoeuvre that helps allies instead of attacking."""
        return self.action_type.family == "manoeuvre" and not self.action_type.contest


Need = Callable[[Attempt], None]
"""A check that raises a `Refusal` if it fails. It runs when the action is declared, and again when it resolves."""


@dataclass(frozen=True, eq=False)
class ActionType:
    """One kind of action, such as a quick attack or reloading: its cost, its checks and how it resolves."""

    key: str
    """Stored in events, so it must never change."""
    word: str
    """The name that a player picks, such as "quick". If several types share it, the kind of weapon decides."""
    name: str
    family: Family
    cost: Cost
    summary: str
    resolve: Callable[[EncounterDraft, Attempt, Declaration], None] | None = None
    """None if the whole action takes effect when it is declared."""
    on_declare: Callable[[Fighter, Attempt], Fighter] | None = None
    needs: tuple[Need, ...] = ()
    needs_of_target: tuple[Need, ...] = ()
    """Checks that use the target's stats. If those are secret, the checks wait until the action resolves."""
    when: Need | None = None
    """Checks that this is a moment for the action. It runs only on declaration."""
    can_be_planned: bool = True
    among: Callable[[Encounter, Fighter], Sequence[Weapon]] | None = None
    """Returns the weapons that the action can use, the default first. None if it uses no weapon."""
    lacking: str = ""
    """The refusal's text for when `among` returns no weapons, such as "has no bow at hand"."""
    kinds: tuple[Kind, ...] = ("melee", "thrown", "bow", "gun")
    zone: Callable[[Attempt], Zone] | None = None
    """Returns what the actor must get near, on a map."""
    follows: bool = True
    """Whether the actor must still be in its `zone` when the action lands, and so goes after a target that moved."""
    contest: Contest | None = None
    power: Literal["none", "half", "full"] = "none"
    bonus: int = 0
    uses_weapon: bool = False
    """Whether it counts as using its weapon, so that the rules for a second weapon apply."""
    keeps_bow_drawn: bool = False
    parts_with_weapon: bool = False
    done: str = ""
    """The text that reports an action with no roll, such as "wields {weapon}"."""

    def strength(self, weapon: Weapon) -> int:
        """Returns the power that this action has with the weapon: full, half or 0."""
        return weapon.power if self.power == "full" else half(weapon.power) if self.power == "half" else 0


def weapons_at_hand(e: Encounter, fighter: Fighter) -> Sequence[Weapon]:
    """Returns the usable weapons, with the second weapon first if its extra action is all the fighter has left."""
    sheet = fighter.sheet
    if not fighter.unused and sheet.second and not fighter.second_counter_used:
        return (sheet.second, *(weapon for weapon in sheet.at_hand if weapon is not sheet.second))
    return sheet.at_hand


def within_reach(attempt: Attempt) -> Zone:
    return within(attempt, attempt.weapon.reach + 1)


def within(attempt: Attempt, metres: float) -> Zone:
    """Returns the squares within `metres` of the target. Any distance does for oneself or a hold partner."""
    comes_along = attempt.on_partner or attempt.target.id == attempt.actor.id
    return Zone(attempt.target.name, where_is(attempt.target), math.inf if comes_along else metres)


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
    """Adds the common modifiers and rolls an attack. Returns the defender's score on a hit, or None on a miss."""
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
