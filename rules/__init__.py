"""The rules of *Mano a Mano: Blow by Blow*, with no Discord, database, clock or dice of their own.

>>> from rules import Action, Encounter, Sheet, Weapon, apply, commands
>>> roll = iter([2, 5, 6, 2]).__next__
>>> sabre = Weapon("Sabre", combat=5, power=6, sharpness="sharp", reach=1.5)
>>> fight = Encounter()
>>> for command in (
...     commands.Join(1, Sheet("Ash", speed=2, weapons=(sabre,)), "Party"),
...     commands.Join(2, Sheet("Bandit"), "Foes"),
...     commands.Start(),
...     commands.Declare(1, Action("quick", target=2)),
... ):
...     fight, events = apply(fight, command, roll)
>>> fight.phase, [fighter.name for fighter in may_answer(fight)]
('interference', ['Bandit'])

The bandit's punch is rolled first and misses; then the sabre lands, at half power.

>>> fight, events = apply(fight, commands.Declare(2, Action("quick", target=1)), roll)
>>> fight[1].damage, fight[2].damage, fight[1].unused
(0, 3, 1)
>>> apply(fight, commands.Declare(1, Action("powerful", target=2)), roll)
Traceback (most recent call last):
rules.errors.Illegal: A powerful action costs 2 actions and Ash has 1. Use a quick action.
"""

from rules import commands, events
from rules.engine import apply
from rules.errors import Ambiguous, Illegal, Invalid, Refusal
from rules.flow.options import attacks, may_act, may_answer, other_actions
from rules.flow.targets import legal_targets
from rules.model.abilities import Manoeuvre, Skill
from rules.model.sheet import Armor, Sheet, Weapon
from rules.model.state import Action, Encounter, Fighter

__all__ = [
    "Action",
    "Ambiguous",
    "Armor",
    "Encounter",
    "Fighter",
    "Illegal",
    "Invalid",
    "Manoeuvre",
    "Refusal",
    "Sheet",
    "Skill",
    "Weapon",
    "apply",
    "attacks",
    "commands",
    "events",
    "legal_targets",
    "may_act",
    "may_answer",
    "other_actions",
]
