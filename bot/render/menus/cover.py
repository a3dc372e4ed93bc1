"""The menu for choosing whom a fighter covers."""

from bot.controls.menus import CoverChoice, PageOf
from bot.fight.visible import View
from bot.fight.who import Who, fighter_id
from bot.render import counters
from bot.render.menus.parts import Choices, allies, name_among, paged_select, whose_select
from bot.render.message import Message, Option
from bot.render.scope import this_fight
from bot.render.text import escape


def cover_menu(view: View, choices: Choices, who: Who, page: PageOf | None) -> Message:
    """The menu for `who`, which is one of the `choices`."""
    covering, here = view.encounter[fighter_id(who)].covering, this_fight(view)
    options = [
        Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f.id == covering) for f in allies(view, who)
    ]
    options += [Option("Nobody", "0", "Stop covering")] if covering else []
    now = f"covers {escape(view.name(covering))}" if covering else "covers nobody"
    hint = (
        "Cover lets you hit back at anyone who interferes with that ally's actions."
        if options
        else "It has no ally to cover."
    )
    rows = [
        *whose_select(CoverChoice("who", who, **here), choices, who, page),
        *paged_select("Cover…", CoverChoice("ally", who, **here), options, page),
    ]
    return Message(f"{name_among(choices, who)} {now}. {hint}", rows=tuple(rows))
