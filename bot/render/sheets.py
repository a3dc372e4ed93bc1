"""Formats character sheets, and the detailed status of one fighter."""

from collections.abc import Iterator

from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.log import narration
from bot.render.message import CARD_LIMIT, Card
from bot.render.text import bold, clip, escape, listing, plural, quoted
from bot.store.characters import Character
from rules import Action, Armor, Fighter, Manoeuvre, Sheet, Weapon
from rules.actions import BY_WORD
from rules.actions.manoeuvres import is_helping
from rules.board.movement import allowance
from rules.events import Tally
from rules.model.grid import square_name
from rules.model.sheet import half
from rules.points.budgets import EMPTY_BALANCE, PointBalance
from rules.points.prices import points


def speed(sheet: Sheet) -> str:
    """Formats the speed as users type it: "3", or "1/2" for a slow fighter."""
    return f"1/{sheet.slow}" if sheet.slow > 1 else str(sheet.speed)


def weapon(w: Weapon) -> str:
    """Formats the weapon's numbers as plain text, without its name."""
    power = f"{half(w.power)}-{w.power}" if w.kind == "melee" else w.power
    parts = [f"combat {w.combat}", f"power {power}", w.sharpness]
    parts.append(f"reach {w.reach:g} m" if w.kind == "melee" else f"{w.kind}, range {w.range:g} m")
    parts += [f"{w.loaded} of {w.shots} shots"] if w.kind == "gun" else []
    parts += {0: ["natural"], 1: [], 2: ["two hands"]}[w.hands]
    return ", ".join(parts)


def armor(piece: Armor) -> str:
    """Formats the armor's numbers as plain text, without its name."""
    return f"cover {piece.cover}, absorbs {piece.absorption}"


def manoeuvre(x: Manoeuvre, *, with_secrets: bool = True) -> str:
    """Formats the manoeuvre's numbers and effect as plain text, without its name."""
    parts = [x.cost, "no roll" if x.helps else f"combat {x.combat}"]
    parts += [f"power {x.power}", x.sharpness] if x.power else []
    parts += [f"reach {x.reach:g} m", *([f"up to {x.targets} targets"] if x.targets > 1 else [])]
    parts += [f"{plural(x.uses, 'use')} a fight"] if x.uses else []
    parts += ["knocks down"] if x.knock_down else []
    if x.effect_name and (with_secrets or not x.secret):
        terms = [*counters.effect_terms(x), plural(x.rounds, "round") if x.rounds else "for the fight"]
        parts.append(f"leaves {x.effect_name} ({', '.join(terms)})")
    return ", ".join(parts)


def numbers(sheet: Sheet) -> dict[str, str]:
    """Returns the sheet's numbers as text, keyed by their field names in a sheet file."""
    other_fields = ("stride", "swimming", "flying", "reach", "swim_skill", "regeneration")
    return {
        "health": str(sheet.health),
        "speed": speed(sheet),
        **{field: f"{getattr(sheet, field):g}" for field in ("power", "agility")},
        "grappling": str(sheet.grapple),
        **{field: f"{getattr(sheet, field):g}" for field in other_fields},
    }


def sheet_lines(sheet: Sheet, *, with_secrets: bool = True) -> Iterator[str]:
    """Yields the sheet's numbers and gear as lines of Markdown."""
    yield f"Health **{sheet.health}** · speed **{speed(sheet)}** · health/speed **{sheet.health_per_speed}**"
    yield f"Power {half(sheet.power)}-{sheet.power} · agility {sheet.agility} · grappling {sheet.grapple}"
    metres = {"Stride": sheet.stride, "swimming": sheet.swimming, "flying": sheet.flying, "reach": sheet.reach}
    levels = {"swim skill": sheet.swim_skill, "regeneration": sheet.regeneration}
    distances = [f"{way} {far:g} m" for way, far in metres.items() if far or way == "Stride"]
    yield " · ".join(distances + [f"{name} {level}" for name, level in levels.items() if level])
    yield from (f"🗡️ {bold(w.name)} ({w.slot}): {weapon(w)}" for w in sheet.weapons)
    yield from (f"🛡️ {bold(piece.name)}: {armor(piece)}" for piece in sheet.armor)
    yield from (f"💫 {bold(x.name)}: {escape(manoeuvre(x, with_secrets=with_secrets))}" for x in sheet.manoeuvres)
    if sheet.skills:
        yield "Skills: " + " · ".join(f"{escape(skill.name)} {skill.level}" for skill in sheet.skills)


def points_line(sheet: Sheet, balance: PointBalance = EMPTY_BALANCE, budget: int = 0) -> str:
    """Returns a line with what the sheet costs in points and, if there is a `budget`, how many are left to spend."""
    has = [f"budget {budget}"] if budget else []
    has += [f"awarded {balance.awarded}"] if balance.awarded else []
    has += [f"given {given}"] if budget and (given := balance.given(sheet)) else []
    left = balance.left(sheet, budget)
    verdict = [f"**{left} left**" if left >= 0 else f"⚠️ **{-left} over budget**"] if budget else []
    return " · ".join([f"**{points(sheet)} points**", *verdict]) + (f" ({', '.join(has)})" if has else "")


def character_card(character: Character, budget: int, *, with_secrets: bool = True) -> Card:
    """Returns a card with the character's sheet, points, owner and damage.

    Notes and the secret effects of manoeuvres are included only if `with_secrets` is true.
    """
    notes = ["NPC sheet" if character.npc else f"Played by <@{character.owner}>"]
    notes += [f"damage {character.damage}"] if character.damage and not character.encounter else []
    notes += ["in a fight"] if character.encounter else []
    notes += [f"reactions: {character.reactions}, keeping {character.keep}"] if character.reactions else []
    price = points_line(character.sheet, character.balance, 0 if character.npc else budget)
    written = ["", *quoted(character.notes)] if with_secrets and character.notes else []
    text = "\n".join([price, *sheet_lines(character.sheet, with_secrets=with_secrets), "", " · ".join(notes), *written])
    return Card(clip(text, CARD_LIMIT), escape(character.name))


def differences(old: Sheet, new: Sheet) -> str:
    """Describes the changes between two sheets, as Markdown for the audit trail."""
    before, after = numbers(old), numbers(new)
    changes = [f"name {escape(old.name)} → {escape(new.name)}"] if old.name != new.name else []
    changes += [f"{escape(key)} {before[key]} → {value}" for key, value in after.items() if before[key] != value]
    for sign, one, other in (("−", old, new), ("+", new, old)):
        changes += [f"{sign} {escape(w.name)} ({w.slot}, {weapon(w)})" for w in one.weapons if w not in other.weapons]
        changes += [f"{sign} {escape(piece.name)} ({armor(piece)})" for piece in one.armor if piece not in other.armor]
        changes += [f"{sign} {escape(x.name)} (skill {x.level})" for x in one.skills if x not in other.skills]
        changes += [
            f"{sign} {escape(x.name)} ({escape(manoeuvre(x))})" for x in one.manoeuvres if x not in other.manoeuvres
        ]
    changes += [f"points {points(old)} → {points(new)}"] if points(old) != points(new) else []
    return "; ".join(changes) or "no change"


def planned(view: View, fighter: Fighter, action: Action) -> str:
    """Describes one action that the fighter has planned to take in formation, during an ally's turn."""
    action_type = BY_WORD[action.word][0]
    what = f"“{escape(action.description)}”" if action.description else action_type.name
    if action.weapon:
        what = escape(action.weapon) if action_type.family == "manoeuvre" else f"{what} with {escape(action.weapon)}"
    if action.target is not None:
        what += f" on {listing([escape(view.name(id)) for id in action.targets])}"
    elif action_type.contest and not is_helping(fighter.sheet, action):
        what += " on the leader's target"
    for words, place in (("toward", action.toward), ("away from", action.away_from)):
        what += "" if place is None else f", {words} {escape(view.name(place))}"
    if action.heading:
        what += f", toward {square_name(action.heading)}"
    if action.square or action.where:
        what += f", to {square_name(action.square) if action.square else escape(action.where or '')}"
    return what


def plan_lines(view: View, fighter: Fighter) -> Iterator[str]:
    """Yields the fighter's formation plans as numbered lists, starting with the plan in progress."""
    if left := view.encounter.formation.get(fighter.id):
        yield f"{bold(fighter.name)} still has, this turn:"
        yield from (f"{n}. {planned(view, fighter, action)}" for n, action in enumerate(left, 1))
    for plan in fighter.plans:
        when = "every turn" if plan.repeat else "next turn"
        yield f"{bold(fighter.name)}, on {escape(view.name(plan.leader))}'s {when}:"
        yield from (f"{n}. {planned(view, fighter, action)}" for n, action in enumerate(plan.actions, 1))


def status_card(view: View, fighter: Fighter, *, own: bool) -> Card:
    """Returns one fighter's detailed status. The sheet, plans and reactions are included only if `own` is true."""
    state = [*([f"on {square_name(fighter.square)}"] if fighter.square else []), *counters.conditions(view, fighter)]
    if fighter.id in view.secret:
        lines = [" · ".join([state_word(fighter), *state]), "The GM keeps its numbers hidden."]
        return Card(clip("\n".join(lines), CARD_LIMIT), escape(fighter.name))
    tally = Tally.of(fighter)
    lines = [
        counters.summary(view, tally),
        f"Unused {fighter.unused} · used {fighter.used} · damage penalty {fighter.penalty} · "
        f"health/speed {fighter.sheet.health_per_speed}",
        *([" · ".join(state)] if state else []),
    ]
    if own:
        seat = view.fight.seats[fighter.id]
        uses = [f"{escape(x.name)} {fighter.uses_left(x)}" for x in fighter.sheet.manoeuvres if x.uses]
        if not fighter.hold:
            lines.append(f"Before an action it {narration.allowance(allowance(view.encounter, fighter))}.")
        lines += [
            f"Reactions: {seat.mode}, keeping {seat.keep}",
            *(["Until its next turn it is asked only if attacked."] * (fighter.id in view.fight.only_if_attacked)),
            "",
            points_line(fighter.own_sheet),
            *sheet_lines(fighter.sheet),
            *([f"Uses left: {' · '.join(uses)}"] if uses else []),
            "",
            *plan_lines(view, fighter),
        ]
    footer = None if view.plain else counters.key_to(lines[0])
    return Card(clip("\n".join(lines).strip(), CARD_LIMIT), escape(fighter.name), footer)
