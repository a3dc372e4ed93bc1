"""The menu for choosing when windows wait for a fighter, and what it does unasked."""

from bot.controls.menus import PageOf, ReactionsChoice
from bot.fight.visible import View
from bot.fight.who import Who, fighter_id
from bot.render.menus.parts import Choices, name_among, paged_select, whose_select
from bot.render.message import Message, Option
from bot.render.scope import this_fight
from rules.tactics.auto_actions import Mode

MODES: dict[Mode, str] = {
    "ask": "waited for in full when attacked or covering, and briefly otherwise",
    "ask-if-attacked": "waited for only when attacked or covering",
    "wait-for-me": "always waited for, in full",
    "pass": "never waited for, and does nothing unasked",
    "strike-back": "never waited for; strikes when attacked, and gives cover",
    "defend-allies": "as strike-back, and also steps in when an ally is attacked",
}


def reactions_menu(view: View, choices: Choices, who: Who, page: PageOf | None) -> Message:
    """The menu for `who`, which is one of the `choices`."""
    id, here = fighter_id(who), this_fight(view)
    seat, speed = view.fight.seats[id], view.encounter[id].sheet.speed
    modes = [Option(mode, mode, meaning, mode == seat.mode) for mode, meaning in MODES.items()]
    keeps = [
        Option(f"Keep {n} back", str(n), "never spent unasked" if n else None, n == seat.keep) for n in range(speed + 1)
    ]
    rows = [
        *whose_select(ReactionsChoice("who", who, **here), choices, who, page),
        *paged_select("Reactions", ReactionsChoice("mode", who, **here), modes, page),
        *paged_select("Keep", ReactionsChoice("keep", who, **here), keeps, page),
    ]
    return Message(f"{name_among(choices, who)}: **{seat.mode}**, {MODES[seat.mode]}.", rows=tuple(rows))
