"""The cards of /character show and of /status for one fighter."""

from collections.abc import Iterator

from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.log import narration
from bot.render.message import CARD_LIMIT, Card
from bot.render.sheets.bill import points_line
from bot.render.sheets.explained import health_line, sheet_lines
from bot.render.sheets.plans import plan_lines
from bot.render.text import clip, escape, length, plural, quoted
from bot.store.characters import Character
from rules import Fighter, Sheet
from rules.board.movement import allowance
from rules.events import Tally
from rules.model.grid import square_name
from rules.tactics.auto_actions import ReactionMode

_DICE = "In an attack, each side rolls a die and adds its bonus, such as +5. The attacker hits with a higher total."
_LEAST_ROOM_FOR_THE_SHEET = 1500
_REACTIONS: dict[ReactionMode, str] = {
    "ask": "you are asked whenever you can react",
    "ask-if-attacked": "you are asked only when attacked or covering",
    "wait-for-me": "every window waits its full time for you",
    "pass": "you never react",
    "strike-back": "the bot hits back and gives cover for you",
    "defend-allies": "the bot hits back, gives cover and defends allies for you",
}


def character_card(
    character: Character, budget: int, *, with_secrets: bool = True, fighter: Fighter | None = None
) -> Card:
    """Returns a card with the character's health, sheet, points and owner.

    If it is in a fight, its wounds are those of its `fighter` there. Notes and the secret effects of manoeuvres are
    included only if `with_secrets` is true.
    """
    sheet = character.sheet
    if fighter:
        health = health_line(fighter.sheet.health, fighter.damage, fighter.stun)
        health += f" The sheet has been changed to health {sheet.health}." * (sheet.health != fighter.sheet.health)
    elif character.encounter:
        health = f"**Health {sheet.health}** when unhurt. /status shows what is left in the fight."
    else:
        health = health_line(sheet.health, character.damage, 0)
    below = [
        points_line(sheet, character.balance, 0 if character.npc else budget),
        ("NPC sheet" if character.npc else f"Played by <@{character.owner}>")
        + " · in a fight" * bool(character.encounter),
        *([_reactions(character.reactions, character.keep)] if character.reactions else []),
        *(["", *quoted(character.notes)] if with_secrets and character.notes else []),
    ]
    return _card_around(sheet, character.name, [health], below, with_secrets=with_secrets)


def status_card(view: View, fighter: Fighter, *, own: bool) -> Card:
    """Returns one fighter's detailed status. The sheet, plans and reactions are included only if `own` is true."""
    state = [*([f"on {square_name(fighter.square)}"] if fighter.square else []), *counters.conditions(view, fighter)]
    if fighter.id in view.secret:
        lines = [" · ".join([state_word(fighter), *state]), "The GM keeps its numbers hidden."]
        return Card(clip("\n".join(lines), CARD_LIMIT), escape(fighter.name))
    now = [*_wounds_and_actions(view, fighter), *([" · ".join(state)] if state else [])]
    if not own:
        return Card(clip("\n".join(now), CARD_LIMIT), escape(fighter.name))
    seat = view.fight.seats[fighter.id]
    uses = [f"{escape(x.name)} {fighter.uses_left(x)}" for x in fighter.sheet.manoeuvres if x.uses]
    if not fighter.hold:
        now.append(f"Before an action it {narration.allowance(allowance(view.encounter, fighter))}.")
    now += [
        *([f"Uses left: {' · '.join(uses)}"] if uses else []),
        _reactions(seat.mode, seat.keep),
        *(["Until its next turn it is asked only if attacked."] * (fighter.id in view.fight.only_if_attacked)),
        *plan_lines(view, fighter),
        "",
    ]
    return _card_around(fighter.sheet, fighter.name, now, [points_line(fighter.own_sheet)], with_secrets=True)


def _card_around(sheet: Sheet, name: str, above: list[str], below: list[str], *, with_secrets: bool) -> Card:
    """Returns a card with the sheet between those lines. If it is too long, the sheet is shortened first."""
    room = max(CARD_LIMIT - length("\n".join([*above, "", "", *below])), _LEAST_ROOM_FOR_THE_SHEET)
    lines = [*above, *sheet_lines(sheet, room, with_health=False, with_secrets=with_secrets), "", *below]
    return Card(clip("\n".join(lines), CARD_LIMIT), escape(name), _DICE)


def _wounds_and_actions(view: View, fighter: Fighter) -> Iterator[str]:
    sheet = fighter.sheet
    yield health_line(sheet.health, fighter.damage, fighter.stun)
    if fighter.stun:
        yield "Stun wears off by 1 each time that actions come back."
    marks = "" if view.plain else f" {counters.pools(view, Tally.of(fighter))}"
    amounts = ((fighter.used, "spent"), (fighter.penalty, "lost to wounds"))
    actions = [f"{fighter.unused} ready", *(f"{count} {word}" for count, word in amounts if count)]
    if sheet.second:
        actions.append(f"the second weapon's is {'spent' if fighter.second_weapon == 'used' else 'ready'}")
    yield f"**Actions**{marks}: {', '.join(actions)}."
    if at := counters.next_lost_action(fighter):
        yield f"Losing {sheet.health - fighter.total_damage - at} more health takes an action away."


def _reactions(mode: ReactionMode, keep: int) -> str:
    kept = f", but keeps {plural(keep, 'action')} ready" if keep and mode in ("strike-back", "defend-allies") else ""
    return f"Reactions ({mode}): {_REACTIONS[mode]}{kept}."
