"""Warns a GM of what players can still find out about a hidden fighter."""

from collections.abc import Iterable
from dataclasses import replace

from bot import names
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import bold, clip, listing
from rules import Fighter


def hidden_fighter_warning(view: View, fighters: Iterable[Fighter]) -> Message | None:
    """Returns a warning if a name or an effect gives a hidden fighter away. `view` must be a GM's."""
    hidden = [fighter for fighter in fighters if view.fight.seats[fighter.id].hidden]
    lines = []
    if known := [bold(fighter.name) for fighter in hidden if _can_be_looked_up(fighter)]:
        lines.append(
            f"⚠️ {listing(known, 3)}: the numbers of a ready-made sheet are public, and this name gives them away. "
            "To keep a secret, add it under another `name`, or change a copy: /character create with `like` and `npc`."
        )
    if effects := dict.fromkeys(effect.name for fighter in hidden for effect in fighter.effects if not effect.secret):
        lines.append(effect_is_public(effects).content)
    return Message(clip("\n".join(lines), CONTENT_LIMIT)) if lines else None


def effect_is_public(effects: Iterable[str]) -> Message:
    """Returns a warning that players can see the names of these effects."""
    return Message(
        f"⚠️ An effect's name is public, even on a hidden fighter: players see {listing(list(map(bold, effects)))}, "
        "though not the numbers. If that says too much, `remove` it and make it `secret`."
    )


def _can_be_looked_up(fighter: Fighter) -> bool:
    """Whether players could look the fighter's numbers up, because it has a ready-made sheet's name and numbers."""
    return any(
        names.fold(sheet.name) in names.fold(fighter.name) and replace(fighter.own_sheet, name=sheet.name) == sheet
        for sheet, *_ in ready_sheets.everyone()
    )
