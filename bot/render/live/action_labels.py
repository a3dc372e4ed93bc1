"""Labels for the buttons that act in one tap, such as "⚔️ Sabre → Bandit 2 ● 72% 2 dmg"."""

from itertools import product
from typing import Literal

from bot.fight.visible import View
from bot.render.message import Row
from bot.render.text import clip, last_word, length, percent, plural, shorten
from rules import Fighter
from rules.board.ground import is_a_hazard
from rules.combat.counters import Price
from rules.flow.declaring import Prepared
from rules.tactics.objectives import must_escape, vital_to
from rules.tactics.odds import Forecast, forecast

LONGEST_LABEL = 34
"""Discord's guideline for a button with an emoji. A longer label is cut off on a phone."""
ATTACK_MARK = "⚔️"
_SHORTEST_NAME, _SHORTEST_TARGET, _LONG_NAME = 8, 4, 12


def attack_label(view: View, prepared: Prepared) -> str:
    """Returns the label of a one-tap action on a turn."""
    _, actor, _, weapon, action_type, action = prepared.attempt
    if action_type.family == "move":
        return fitted(
            f"{ATTACK_MARK} Move toward ", short_name(view, action.toward or 0), cost_of(view, prepared.price)
        )
    if not action_type.contest:
        name = "Draw" if action_type.key == "draw-bow" else action_type.name.capitalize()
        return fitted(f"{ATTACK_MARK} {name} ", weapon.name if action_type.among else "", cost_of(view, prepared.price))
    if action_type.family == "grapple":
        return label(view, prepared, ATTACK_MARK, [action_type.name.capitalize()])
    short = last_word(weapon.name, (other.name for other in actor.sheet.at_hand))
    names = (
        [f"Throw {weapon.name}", f"Throw {short}", "Throw"] if action_type.parts_with_weapon else [weapon.name, short]
    )
    if action_type.key in ("cautious", "strategic"):
        # These cost two actions and hit no harder, so the numbers alone would not say why to choose one.
        style = action_type.key.capitalize()
        names = [f"{style} {short}", style]
    return label(view, prepared, ATTACK_MARK, names)


def advice_label(view: View, prepared: Prepared) -> str:
    """Returns the label of an action that the goal or the ground calls for."""
    encounter, actor, target, _, action_type, _ = prepared.attempt
    cost = cost_of(view, prepared.price)
    if is_a_hazard(encounter, actor, actor.square) and prepared.route and not must_escape(encounter, actor):
        return f"⚠️ {'Step off and attack' if action_type.contest else 'Step off the hazard'}{cost}"
    if action_type.key == "push":
        terms = "" if view.plain else f"{cost} {percent(forecast(prepared).hit)}"
        return fitted("⚠️ Push ", short_name(view, target.id), f" on hazard{terms}")
    if action_type.key == "move" and not must_escape(encounter, actor):
        ally = next(other for other in vital_to(encounter, actor.side) if other.id != actor.id)
        return fitted("🛡️ Stay by ", short_name(view, ally.id), cost)
    running = f"Run for the {'exit' if encounter.grid and encounter.grid.has('exit') else 'edge'}"
    running = "Run onto the hazard" if prepared.ends_on_a_hazard else running
    words = {"evade": "💨 Evade: +2 defence", "move": f"🏃 {running}", "escape": "🏃 Break free"}
    return words.get(action_type.key, f"🏃 {action_type.name.capitalize()}") + cost


def label(view: View, prepared: Prepared, mark: str, names: list[str]) -> str:
    """Returns the fullest label for an attack that fits. `names` are ways to name the attack, the longest first.

    The cost and the chance are always kept. The damage is left out before a name is cut in the middle of a word.
    So, in plain mode, whose words are longer, are the word "actions" and then what a hit is sure to do.
    """
    target = prepared.attempt.target
    known = None if target.id in view.secret else forecast(prepared)
    result = result_of(target, known) if known else None
    gap, joint = (", ", "at") if view.plain else (" ", "→")
    more = f" +{len(others)}" if (others := prepared.further_targets) else ""
    chance = gap + percent(known.hit) if known else ""
    has_damage = known and result != "downs" and prepared.attempt.action_type.power != "none"
    damage = f"{gap}{harm_of(known, briefly=True)}" if known and has_damage else ""
    short = short_name(view, target.id)
    links, costs = [result or joint], [cost_of(view, prepared.price)]
    if view.plain and prepared.price.actions:
        costs.append(f", cost {prepared.price.actions}")
    if view.plain and result:
        links.append(joint)
    # Without its damage, a two-action blow needs a word to tell it from the quick one.
    is_heavy = prepared.attempt.action_type.key in ("powerful", "outreaching") and prepared.price.actions > 1
    bare = [f"Heavy {names[-1]}", "Big blow", names[-1]] if is_heavy else names
    ways = [*product([damage] * bool(damage), (target.name, short), names), *product([""], (target.name, short), bare)]
    for link, cost, (end, whom, name) in product(links, costs, ways):
        text = f"{mark} {name} {link} {whom}{more}{cost}{chance}{end}".strip()
        if length(text) <= LONGEST_LABEL:
            return text
    terms = more + costs[-1] + chance
    # Whom it drops matters more than with what.
    if mark and result and length(text := f"{mark} {result.capitalize()} {short}{terms}") <= LONGEST_LABEL:
        return text
    room = LONGEST_LABEL - length(f"{mark}  {links[-1]} {terms}")
    name = clip(names[-1], max(min(_SHORTEST_NAME, room - _SHORTEST_TARGET), room - length(short)))
    return fitted(f"{mark} {name} {links[-1]} ".lstrip(), short, terms)


def short_name(view: View, fighter: int) -> str:
    """Returns the fighter's name, cut to its last word if it is long: "Hound 2" for "Wreckers' hound 2"."""
    name = view.name(fighter)
    return name if len(name) <= _LONG_NAME else last_word(name, (other.name for other in view.encounter))


def fitted(start: str, name: str, end: str = "") -> str:
    """Joins the three parts of a label, cutting the name in the middle of them as far as needed."""
    room = max(_SHORTEST_TARGET, LONGEST_LABEL - length(start + end))
    # The end of the name, which `shorten` keeps, may be too wide by itself.
    return (start + clip(shorten(name, room), room)).rstrip() + end


def result_of(target: Fighter, known: Forecast) -> Literal["downs", "slows"] | None:
    """Says what any hit is sure to do to the target, whichever armor it strikes: drop it, or take an action from it."""
    after = target.but(damage=target.damage + known.least)
    if target.awake and not after.awake:
        return "downs"
    return "slows" if after.penalty > target.penalty else None


def harm_of(known: Forecast, *, briefly: bool = False) -> str:
    """Returns what a hit takes off the target's health, such as "3 stun", or "1-3 damage" if armor decides."""
    amount = str(known.most) if known.least == known.most else f"{known.least}-{known.most}"
    if known.stuns and known.wounds:
        return f"{amount} {'harm' if briefly else 'in damage and stun'}"
    return f"{amount} {'stun' if known.stuns else 'dmg' if briefly else 'damage'}"


def cost_of(view: View, due: Price) -> str:
    """Returns the end of a label that gives this price, such as " ●●"."""
    if view.plain:
        return f", {plural(due.actions, 'action')}" if due.actions else ", free"
    return f" {due.actions}●" if due.actions > 3 else f" {'●' * due.actions or 'free'}"


def key_to_buttons(rows: tuple[Row, ...]) -> str:
    """Returns a line that explains the signs on these buttons, or "" if they have none."""
    labels = " ".join(button.label for row in rows if isinstance(row, tuple) for button in row)
    meanings = {"●": "● cost", "%": "% to hit", " slows ": "slows: they lose an action"}
    used = [meaning.replace(" ", "\u00a0") for sign, meaning in meanings.items() if sign in labels.lower()]
    return f"Buttons: {', '.join(used)}" if used else ""
