"""Tying a control to the fight, or to the moment, that its message shows."""

from typing import TypedDict

from bot.controls.base import Control
from bot.controls.channel import EndTurnButton, StartButton
from bot.fight.state import Fight
from bot.fight.visible import View


class Scope(TypedDict):
    """The keyword arguments that every control takes."""

    encounter_id: int
    moment: int


def this_fight(view: View) -> Scope:
    """For a control that works for as long as the fight is in its channel."""
    return {"encounter_id": view.id, "moment": 0}


def this_turn(view: View) -> Scope:
    """For the button that ends the present turn."""
    return {"encounter_id": view.id, "moment": view.fight.public_turn}


def this_moment(view: View) -> Scope:
    """For a control that works only in the open window, or until the fighter whose turn it is has acted."""
    return {"encounter_id": view.id, "moment": view.fight.public_moment}


def is_spent(control: Control, fight: Fight) -> bool:
    """Whether the control can never work again in that fight."""
    if isinstance(control, StartButton):
        return fight.ended or fight.encounter.phase != "setup"
    now = fight.public_turn if isinstance(control, EndTurnButton) else fight.public_moment
    return fight.ended or control.moment not in (0, now)
