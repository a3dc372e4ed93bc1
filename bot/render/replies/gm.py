"""Replies to a GM's rulings, with warnings of what players can still tell about a hidden fighter."""

from collections.abc import Iterable
from dataclasses import replace

from bot import names
from bot.fight.seat import Seat
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.render.log.narration import narrate
from bot.render.message import CONTENT_LIMIT, Message
from bot.render.text import bold, clip, listing
from bot.store.characters import Character
from rules import Fighter
from rules.commands import SetEffect
from rules.events import Event, Rolled


def hidden_modifier_question(seat: Seat, modifier: int) -> str:
    """Shows a GM what a hidden fighter's player adds to an improvised deed, which the window has not shown."""
    return f"{bold(seat.name)}'s player adds **{modifier:+}** to the roll. Set these stakes?"


def damage_changed(character: Character, damage: int) -> str:
    """Tells of a change to the damage of a character that is in no fight."""
    health = character.sheet.health
    return f"{bold(character.name)}'s damage goes from {character.damage} to {damage}, of health {health}."


def with_stun_ignored(told: str) -> str:
    """Adds why the stun that was given has done nothing."""
    return f"{told} Stun is not kept between fights."


def effect_audit(x: SetEffect) -> str:
    """An effect's numbers, which only the audit trail has."""
    each_turn = "".join(f", {word} {n}" for word, n in (("damage", x.damage), ("stun", x.stun), ("heal", x.heal)) if n)
    return f"(attack {x.attack:+}, defence {x.defence:+}{each_turn}, rounds: {x.rounds or 'no end'})"


def secret_effect(name: str, bearers: Iterable[Fighter], *, is_on: bool) -> str:
    """Says that a secret effect has begun or ended, which the channel is not told."""
    return f"In secret, {bold(name)} {'is on' if is_on else 'ends for'} {listing([bold(f.name) for f in bearers])}."


def rolls_audit(view: View, events: Iterable[Event]) -> list[str]:
    """The dice that an undo or a redo concerns, for the audit trail."""
    return [f"> {line}" for line in narrate(view, (event for event in events if isinstance(event, Rolled)))]


def open_secrets(view: View, fighters: Iterable[Fighter]) -> Message | None:
    """Warns of what gives away those of the fighters that are hidden, if anything does. `view` is a GM's."""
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
    """Warns that players see the names of these effects."""
    return Message(
        f"⚠️ An effect's name is public, even on a hidden fighter: players see {listing(list(map(bold, effects)))}, "
        "though not the numbers. If that says too much, `remove` it and make it `secret`."
    )


def _can_be_looked_up(fighter: Fighter) -> bool:
    """It has the numbers of a ready-made sheet, and that sheet's name in its own."""
    return any(
        names.fold(sheet.name) in names.fold(fighter.name) and replace(fighter.own_sheet, name=sheet.name) == sheet
        for sheet, _ in ready_sheets.everyone()
    )
