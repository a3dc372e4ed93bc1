"""Describes what an undo or a redo changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bot.fight.entries import Aspect, Difference, Fact
from bot.fight.visible import View
from bot.render.counters import HOLD_WORDS
from bot.render.text import bold, escape, listing, pages, plural
from rules.actions import ACTION_TYPES

_NAMES_TO_A_LINE, _ROOM_FOR_CHANGES = 10, 900
_VALUE_LABELS: dict[Aspect, str] = {
    "name": "name",
    "side": "side",
    "damage": "damage",
    "stun": "stun",
    "unused": "ready actions",
    "second-weapon": "second weapon",
    "square": "square",
    "circumstances": "circumstances",
    "stakes": "stakes",
    "map": "The map:",
    "entrance": "Where the party enters:",
}
_NO_AND_YES: dict[Aspect, tuple[str, str]] = {
    "present": ("out of the fight", "back in the fight"),
    "awake": ("down", "no longer down"),
    "on-ground": ("standing", "on the ground"),
    "surprised": ("not surprised", "surprised"),
    "evading": ("not evading", "evading"),
    "cautious": ("no +1 defence", "+1 defence"),
    "outreaching": ("no +1 defence by reach", "+1 defence by reach"),
    "aiming": ("not aiming", "aiming"),
    "drawn": ("bow not drawn", "bow drawn"),
    "may-let-go": ("no free escape", "may let go"),
    "passed": ("has not passed", "has passed"),
    "only-if-attacked": ("asked in every window again", "asked only if attacked"),
    "standing-order": ("No attack is being repeated", "The attack is being repeated again"),
}
_WITHOUT_VALUES: dict[Aspect, str] = {
    "plans": "formation plan as it was",
    "effect-terms": "effects' numbers as they were",
    "sheet": "fights on its earlier sheet",
    "uses": "manoeuvres' uses as they were",
    "temper": "autoplayed as it was",
    "goals": "The goals are as they were",
    "numbers": "numbers changed back, and still hidden",
    "picture": "The map's picture is as it was",
}
_GAINED_AND_LOST: dict[Aspect, tuple[str, str]] = {
    "effects": ("affected by", "free of"),
    "weapons": ("has", "no longer has"),
    "lying": ("On the ground:", "No longer on the ground:"),
}


def difference_lines(view: View, differences: Iterable[Difference]) -> Iterator[str]:
    """Yields a line per fighter, merging fighters with identical changes, then a line per change to the fight."""
    by_fighter: dict[int | None, dict[Aspect, str]] = defaultdict(dict)
    for difference in differences:
        by_fighter[difference.fighter][difference.aspect] = _describe(view, difference)
    of_the_fight = by_fighter.pop(None, {})
    sharing: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for fighter, told in by_fighter.items():
        if "effects" in told:
            told.pop("effect-terms", None)
        sharing[tuple(filter(None, told.values()))].append(bold(view.name(fighter)))
    for changes, who in sharing.items():
        for start in range(0, len(who), _NAMES_TO_A_LINE):
            some = listing(who[start : start + _NAMES_TO_A_LINE], _NAMES_TO_A_LINE)
            yield from (f"{some}: {' · '.join(page.splitlines())}" for page in pages(changes, _ROOM_FOR_CHANGES))
    yield from (f"{told}." for told in of_the_fight.values() if told)


def _describe(view: View, difference: Difference) -> str:
    aspect, old, new = difference.aspect, difference.old, difference.new
    if aspect in _VALUE_LABELS:
        return f"{_VALUE_LABELS[aspect]} {_amount(old)} → {_amount(new)}"
    if aspect in _NO_AND_YES:
        return _NO_AND_YES[aspect][bool(new)]
    if aspect in _GAINED_AND_LOST:
        return _gained_and_lost(_GAINED_AND_LOST[aspect], old, new)
    return _WITHOUT_VALUES.get(aspect) or _with_names(view, aspect, old, new)


def _amount(fact: Fact) -> str:
    return "none" if fact is None else escape(fact) if isinstance(fact, str) else str(fact)


def _gained_and_lost(words: tuple[str, str], old: Fact, new: Fact) -> str:
    assert isinstance(old, tuple) and isinstance(new, tuple)
    changes = zip(words, (Counter(new) - Counter(old), Counter(old) - Counter(new)), strict=True)
    return " · ".join(f"{word} {listing(list(map(_amount, items.elements())), 12)}" for word, items in changes if items)


def _with_names(view: View, aspect: Aspect, old: Fact, new: Fact) -> str:
    def name(fighter: object) -> str:
        return escape(view.name(fighter if isinstance(fighter, int) else None))

    match aspect, new:
        case "hold", (str(position), partner):
            return f"{HOLD_WORDS[position]} {name(partner)}"
        case "hold", _:
            return "in no hold"
        case "out", _:
            return f"has {new}" if new else f"has not {old}"
        case "winner", _:
            return f"{_amount(new)} won" if new else "Nobody has won"
        case "covering", _:
            return f"covering {name(new) if new else 'nobody'}"
        case "declared", (str(key), *targets):
            on = listing([name(target) for target in targets if target])
            return f"{ACTION_TYPES[key].name}{f' on {on}' if on else ''} still to land"
        case "declared", _:
            return "action taken back"
        case "turn", (round, holder):
            return f"It is {name(holder)}'s turn, in round {_amount(round)}"
        case "turn", _:
            return "Nobody has the turn"
        case "phase", _:
            return f"The window for {_amount(new)} is open again" if new else "No window is open"
        case "order", tuple(order) if old is not None:
            return f"The turn order: {listing(list(map(name, order)), 20)}"
        case "terrain", int(squares):
            return f"The terrain is as it was on {plural(squares, 'square')}"
    return ""
