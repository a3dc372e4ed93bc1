"""The menu for choosing whom a fighter covers."""

from bot.controls.menus import CoverChoice, PageOf
from bot.fight.visible import View
from bot.fight.who import Who
from bot.render import counters
from bot.render.menus.parts import Choices, allies, members_of, name_among, paged_select, whose_select
from bot.render.message import Message, Option
from bot.render.scope import this_fight
from bot.render.text import bold, escape


def cover_menu(view: View, choices: Choices, who: Who, page: PageOf | None) -> Message:
    """The menu for `who`, which is one of the `choices`."""
    covering, here = next(filter(None, (member.covering for member in members_of(view, who))), None), this_fight(view)
    options = [
        Option(f.name, str(f.id), counters.wounds_in_brief(view, f), f.id == covering) for f in allies(view, who)
    ]
    options += [Option("Nobody", "0", "Stop covering")] if covering else []
    hint = (
        "Cover lets you hit back at anyone who interferes with that ally's actions."
        if options
        else "It has no ally to cover."
    )
    rows = [
        *whose_select(CoverChoice("who", who, **here), choices, who, page),
        *paged_select("Cover…", CoverChoice("ally", who, **here), options, page),
    ]
    return Message(f"{name_among(choices, who)} {_covers(view, covering)}. {hint}", rows=tuple(rows))


def cover_chosen(view: View, fighter: int) -> Message:
    """Takes the menu's place once someone with one fighter has chosen."""
    return Message(f"{bold(view.name(fighter))} {_covers(view, view.encounter[fighter].covering)}.")


def _covers(view: View, ally: int | None) -> str:
    return f"covers {escape(view.name(ally))}" if ally else "covers nobody"
