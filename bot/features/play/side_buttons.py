"""The part of the `More…` menu that needs no turn: cover, formation, reactions, surrendering and yielding."""

from bot.controls.gm import GmMenuButton
from bot.controls.matches import YieldButton
from bot.features.play.controls import CoverButton, FormationButton, ReactionsButton, SurrenderButton
from bot.fight.visible import View
from bot.render import counters
from bot.render.live.turn_controls import slip_free_buttons, take_over_buttons
from bot.render.message import Button, Message
from bot.render.scope import this_fight
from bot.render.text import bold, escape
from rules import Fighter
from rules.events import Tally

_PURPOSES = {
    CoverButton: "hit whoever interferes with an ally",
    FormationButton: "act together with an ally, on their turn",
    ReactionsButton: "choose when you are asked to interfere",
    GmMenuButton: "undo, redo, reveal, skip and wounds",
    SurrenderButton: "stop fighting, for good",
    YieldButton: "give up this fight",
}
_MOST_FIGHTERS = 3


def teamwork_buttons(view: View, mine: list[Fighter]) -> list[Button]:
    """Returns Cover and Formation, if any of these fighters has an ally left to use them with."""
    standing, here = [fighter for fighter in view.encounter if fighter.in_fight], this_fight(view)
    has_an_ally = any(f.in_fight and x.side == f.side and x.id != f.id for f in mine for x in standing)
    return [Button("Cover", CoverButton(**here)), Button("Formation", FormationButton(**here))] * has_an_ally


def own_buttons(view: View) -> list[Button]:
    """Returns Reactions, and in a spar or duel also Yield."""
    here = this_fight(view)
    yielding = [] if view.fight.mode.has_gm else [Button("Yield", YieldButton(**here), "danger")]
    return [Button("Reactions", ReactionsButton(**here)), *yielding]


def purposes(buttons: list[Button]) -> list[str]:
    """Returns a line of small print for each of the buttons that needs one."""
    return [f"-# **{x.label}**: {_PURPOSES[type(x.control)]}." for x in buttons if type(x.control) in _PURPOSES]


def waiting_menu(view: View, mine: list[Fighter], why: str) -> Message:
    """Returns the `More…` menu for someone who cannot act now. `why` is the reason, as plain text."""
    buttons = [*teamwork_buttons(view, mine), *own_buttons(view)]
    is_autoplayed = any(view.fight.seats[f.id].user and view.fight.seats[f.id].autoplay != "off" for f in mine)
    encounter = view.encounter
    if view.fight.mode.has_gm and encounter.phase == "turn" and any(fighter.in_fight for fighter in mine):
        buttons.append(Button("Surrender", SurrenderButton(**this_fight(view)), "danger"))
    rare = [*slip_free_buttons(view, mine)[:_MOST_FIGHTERS], *(take_over_buttons(view) if is_autoplayed else ())]
    states = (f"{bold(f.name)} {_state(view, view.encounter[f.id])}" for f in mine[:_MOST_FIGHTERS])
    text = "\n".join([escape(why), *states, *purposes(buttons)])
    return Message(text, rows=tuple(tuple(row) for row in (buttons, rare) if row))


def _state(view: View, fighter: Fighter) -> str:
    return counters.wounds_in_brief(view, fighter) if fighter.out else counters.summary(view, Tally.of(fighter))
