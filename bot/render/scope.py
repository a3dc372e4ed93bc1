"""Says how long a button or select stays valid: for a whole fight, one turn, or one chance to act."""

from typing import TypedDict

from bot.controls.base import Control
from bot.controls.channel import EndTurnButton, StartButton
from bot.fight.state import Fight
from bot.fight.visible import View


class Scope(TypedDict):
    """The arguments that tie a control to a fight, and to one turn or chance to act (`moment`, or 0 for any time)."""

    encounter_id: int
    moment: int


def this_fight(view: View) -> Scope:
    """Returns the scope of a control that works as long as the fight is in its channel."""
    return {"encounter_id": view.id, "moment": 0}


def this_turn(view: View) -> Scope:
    """Returns the scope of the End turn button, which works for the current turn."""
    return {"encounter_id": view.id, "moment": view.fight.public_turn}


def this_moment(view: View) -> Scope:
    """Returns the scope of a control that works only in the open window, or until the current fighter acts."""
    return {"encounter_id": view.id, "moment": view.fight.public_moment}


def is_spent(control: Control, fight: Fight) -> bool:
    """Whether the control is stale and can never work again in this fight."""
    if isinstance(control, StartButton):
        return fight.ended or fight.encounter.phase != "setup"
    now = fight.public_turn if isinstance(control, EndTurnButton) else fight.public_moment
    return fight.ended or control.moment not in (0, now)
