"""Formats a fighter's health, actions and conditions. Symbols differ in shape, never only in colour."""

from collections.abc import Iterator

from bot.fight.visible import View, state_word
from bot.render.text import clip, escape, listing, plural
from rules import Fighter, Manoeuvre
from rules.commands import SetEffect
from rules.events import Tally
from rules.model.sheet import MAX_SPEED
from rules.model.state import Effect
from rules.points.prices import points

_ACTION_SIGNS = {"●": "action ready", "○": "spent", "✕": "lost to wounds"}
_OTHER_SIGNS = {"❤️": "health left", "🗡️": "free attack"}
SIDE_SHAPES = ("🔵", "🟥", "🔶", "🔺", "⭐", "➕")
"""Indexed by side colour, matching the shapes of the map's tokens."""
HOLD_WORDS = {"dominant": "holding", "inferior": "held by", "neutral": "grappling with"}


def key_to(text: str) -> str:
    """Returns a key to those signs that occur in the text, such as "● action ready ○ spent · ❤️ health left"."""

    def meanings(signs: dict[str, str]) -> list[str]:
        return [f"{sign} {meaning}".replace(" ", "\u00a0") for sign, meaning in signs.items() if sign in text]

    return " · ".join(filter(None, (" ".join(meanings(_ACTION_SIGNS)), *meanings(_OTHER_SIGNS))))


def shape(view: View, side: str) -> str:
    """Returns the side's emoji, which has the shape and colour of its tokens."""
    return SIDE_SHAPES[view.fight.colours[side] % len(SIDE_SHAPES)]


def side_points(view: View) -> str:
    """Returns a line with what each side's sheets cost in points, or "unknown" for a side with a hidden fighter."""
    totals = []
    for side in view.sides[: len(SIDE_SHAPES)]:
        members = [fighter for fighter in view.encounter if fighter.side == side]
        is_known = not any(fighter.id in view.secret for fighter in members)
        total = sum(points(fighter.own_sheet) for fighter in members) if is_known else "unknown"
        totals.append(f"{escape(clip(side, 20))} {total}")
    if view.fight.lurkers:
        totals.append(f"lurking {sum(points(npc.sheet) for npc in view.fight.lurkers)}")
    return f"Points: {' · '.join(totals)}" if totals else ""


def pools(view: View, tally: Tally, *, counted: bool = False) -> str:
    """Formats actions: ● ready, ○ spent, ✕ lost, or words if `view.plain`. `counted` turns ●●● into 3●."""
    if view.plain:
        spent = (f"{count} {word}" for count, word in ((tally.used, "spent"), (tally.penalty, "lost")) if count)
        second = {"none": [], "unused": ["second weapon ready"], "used": ["second weapon spent"]}[tally.second_weapon]
        return ", ".join([f"{plural(tally.unused, 'action')} ready", *spent, *second])
    amounts = ((tally.unused, "●"), (tally.used, "○"), (tally.penalty, "✕"))
    # Only a corrupt file has a count above the maximum speed, and that many symbols could exhaust memory.
    most = 2 if counted else MAX_SPEED
    marks = (f"{count}{mark}" if count > most else mark * count for count, mark in amounts)
    return "".join(marks) + "🗡️" * (tally.second_weapon == "unused")


def health_left(health: int, damage: int, stun: int) -> str:
    """Formats health 9, damage 2 and stun 1 as "❤️6/9"."""
    return f"❤️{max(0, health - damage - stun)}/{health}"


def health(view: View, tally: Tally) -> str:
    """Returns `health_left`, or the same in words if `view.plain`."""
    text = health_left(tally.health, tally.damage, tally.stun)
    return text.replace("❤️", "health ").replace("/", " of ") if view.plain else text


def summary(view: View, tally: Tally, *, counted: bool = False) -> str:
    """Formats health and actions, as "❤️6/9 ●○"."""
    return f"{health(view, tally)}{',' * view.plain} {pools(view, tally, counted=counted)}"


def harm(damage: int, stun: int) -> str:
    """Returns text such as "2 damage and 1 stun", leaving out an amount of 0."""
    return " and ".join(f"{amount} {word}" for word, amount in (("damage", damage), ("stun", stun)) if amount)


def wounds_in_brief(view: View, fighter: Fighter) -> str:
    """Returns the fighter's health, as "❤️6/9", or one word if its numbers are hidden from the viewer."""
    out = f", {fighter.out}" if fighter.out else ""
    if fighter.id in view.secret:
        return state_word(fighter) + out
    return health(view, Tally.of(fighter)) + ("" if fighter.awake else ", down") + out


def next_lost_action(fighter: Fighter) -> int | None:
    """Returns the health at which the fighter loses its next action, or None if it would be down by then."""
    left = fighter.sheet.health - (fighter.penalty + 1) * fighter.sheet.health_per_speed
    return left if left > 0 else None


def conditions(view: View, fighter: Fighter, *, briefly: bool = False) -> Iterator[str]:
    """Yields the fighter's conditions as Markdown: posture, hold, cover, effects and so on.

    `briefly` leaves out the `small_points`, and what the tracker already shows in another way.
    """
    encounter, fight = view.encounter, view.fight

    def names(ids: list[int]) -> str:
        return listing([escape(view.name(id)) for id in ids], 2)

    level = fight.seats[fighter.id].autoplay
    flags = {
        "down": not fighter.awake and fighter.id not in view.secret and not briefly,
        f"has {fighter.out}": fighter.out and not briefly,
        "surprised": fighter.surprised,
        "on the ground": fighter.on_ground and fighter.in_fight,
        "evading: +2 defence": fighter.evading != "no",
        "aiming": fighter.aiming,
        "bow drawn": fighter.drawn,
        "away": fight.user_of(fighter.id) in fight.away and not fight.autoplays(fighter.id),
        f"autoplayed at {level}": level != "off" and not briefly,
    }
    yield from (word for word, holds in flags.items() if holds)
    if fighter.hold:
        yield f"{HOLD_WORDS[fighter.hold.position]} {names([fighter.hold.partner])}"
    if fighter.covering is not None and (encounter[fighter.covering].in_fight or not briefly):
        yield f"covers {names([fighter.covering])}"
    if not briefly and (guards := [other.id for other in encounter if other.covering == fighter.id]):
        yield f"covered by {names(guards)}"
    if not briefly:
        yield from small_points(view, fighter)
    for weapon in fighter.sheet.weapons:
        if weapon.kind == "gun" and (weapon.slot != "stowed" or weapon.natural):
            yield f"{escape(weapon.name)}: {plural(weapon.loaded or 0, 'shot')} left"
    for effect in fighter.effects:
        details = effect_terms(effect) + ([f"ends in round {effect.ends_round}"] if effect.ends_round else [])
        yield escape(effect.name) + (f" ({', '.join(details)})" if details else "")


def small_points(view: View, fighter: Fighter) -> Iterator[str]:
    """Yields the conditions that the story or the chances on the buttons also reflect: formation, and +1 defence."""
    encounter = view.encounter
    if fighter.in_fight and fighter.id in encounter.formation:
        yield "in formation"
    elif fighter.in_fight and (leaders := [plan.leader for plan in fighter.plans if encounter[plan.leader].in_fight]):
        yield f"will join {listing([escape(view.name(id)) for id in leaders], 2)}"
    if fighter.evading == "no" and (fighter.cautious or fighter.outreaching):
        yield "+1 defence" if fighter.cautious else "+1 defence by reach"


def effect_terms(effect: Effect | Manoeuvre | SetEffect) -> list[str]:
    """Returns what an effect does as short phrases, such as "attack +1"."""
    terms = [f"{word} {n:+}" for word, n in (("attack", effect.attack), ("defence", effect.defence)) if n]
    terms += [f"{harm(effect.damage, effect.stun)} a turn"] if effect.damage or effect.stun else []
    terms += [f"heals {effect.heal} a turn"] if effect.heal else []
    return terms + ["secret"] * effect.secret
