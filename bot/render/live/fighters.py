"""The tracker's list of fighters: a line for each, with smaller points indented below it."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from string import digits
from typing import NamedTuple

from bot.fight.visible import View
from bot.render import counters
from bot.render.text import BELOW, bold, clip, escape, length, listing, numbered, shorten
from rules import Fighter
from rules.events import Tally
from rules.model.grid import square_name

FOLD_ABOVE = 6
"""With more fighters standing than this, copies in the same state, one after another, share a line."""
_PHONE_WIDTH, _INDENT = 268, 14
"""In pixels: a line of an embed on a phone, and the indent of a line of details."""
_WIDTHS = {**dict.fromkeys(" ·/,.:'ijlftI", 4), **dict.fromkeys("mwMW✕", 12), "●": 14, "○": 14, "*": 0, "\ufe0f": 0}
_LONGEST_NAME, _SHORTEST_NAME = 100, 11


class _Entry(NamedTuple):
    """All that the list says of a fighter but its name. Neighbours with equal entries can share a line."""

    kind: object
    """The fighter's group and side if it may share a line, and else its id."""
    is_bold: bool
    state: str
    details: tuple[str, ...]
    small_points: tuple[str, ...]


def fighter_list(view: View, room: int, *, everything: bool) -> str:
    """Lists the fighters in turn order, leaving out more and more until the text fits in `room` characters.

    With `everything`, the fallen keep their lines, and copies share a line only if they would not fit otherwise.
    """
    has_begun = view.encounter.phase != "setup"
    fallen = [] if everything or not has_begun else [f for f in view.encounter if not f.in_fight]
    listed = [f for f in view.encounter if f.in_fight] if fallen else list(view.encounter)
    labels = _labels_to_show(view) if view.encounter.grid else {}
    folds = len(listed) > FOLD_ABOVE and has_begun and not everything
    for may_fold, has_details, longest_name in (
        (folds, True, _LONGEST_NAME),
        (True, True, _LONGEST_NAME),
        (True, False, _LONGEST_NAME),
        (True, False, _SHORTEST_NAME),
    ):
        entries = [
            _Entry(
                _kind(view, f) if may_fold else f.id,
                _is_called_to_act(view, f),
                _state(view, f, shortest=longest_name == _SHORTEST_NAME),
                tuple(_details(view, f, everything=everything)) if has_details else (),
                tuple(counters.small_points(view, f)) if has_details else (),
            )
            for f in listed
        ]
        lines = []
        for entry, alike in groupby(zip(entries, listed, strict=True), itemgetter(0)):
            first = f"{_who(view, [f for _, f in alike], entry, labels, longest_name)} {entry.state}"
            line = _packed(view, first, entry.details + entry.small_points)
            # A map leaves no room for a further line that has only small points.
            if entry.small_points and view.encounter.grid and not everything:
                shorter = _packed(view, first, entry.details)
                line = shorter if shorter.count(BELOW) < line.count(BELOW) else line
            lines.append(line)
        text = "\n".join([*lines, *_no_longer_fighting(view, fallen)])
        if length(text) <= room:
            return text
    rest = "\n… and more. /status with character shows any of them."
    return clip(text, room - len(rest)).rpartition("\n")[0] + rest


def _kind(view: View, fighter: Fighter) -> object:
    group = view.fight.seats[fighter.id].group
    stands_alone = not group or _has_the_turn(view, fighter) or (view.plain and fighter.square)
    return fighter.id if stands_alone else (group, fighter.side)


def _is_called_to_act(view: View, fighter: Fighter) -> bool:
    """Whether the fighter has the turn, or the open window waits for it."""
    window = view.fight.window
    return _has_the_turn(view, fighter) or bool(window and fighter.id in window.waits)


def _has_the_turn(view: View, fighter: Fighter) -> bool:
    return fighter.id == view.encounter.turn and not view.fight.match_is_over


def _who(view: View, alike: list[Fighter], entry: _Entry, labels: dict[int, str], longest_name: int) -> str:
    """Returns the start of a line, such as "▶️🔵 Ash", or "🟥 Wolf 1, 2, 3" for copies in the same state."""
    first = alike[0]
    name = ", ".join(shorten(part, longest_name) for part in numbered([fighter.name for fighter in alike]))
    if view.plain:
        place = f", on {square_name(first.square)}" if first.square else ""
        return f"{bold(name)} ({escape(clip(first.side, longest_name))}{place}):"
    label = f" `{labels[first.id]}{'…' * (len(alike) > 1)}`" if first.id in labels else ""
    marks = "▶️" * _has_the_turn(view, first) + counters.shape(view, first.side)
    return f"{marks} {bold(name) if entry.is_bold else escape(name)}{label}"


def _labels_to_show(view: View) -> dict[int, str]:
    """Returns the tokens' labels that fit no name or several. "Du" for Duelist or "B1" for Bandit 1 need no help."""

    def fitting(name: str) -> set[str]:
        number = name[len(name.rstrip(digits)) :]
        return {name[:1] + number, name[:2] + number}

    own = {fighter.id: fitting(fighter.name) for fighter in view.encounter}
    names_fitting = Counter(label for labels in own.values() for label in labels)
    return {id: label for id in own if (label := view.label(id)) not in own[id] or names_fitting[label] > 1}


def _state(view: View, fighter: Fighter, *, shortest: bool = False) -> str:
    if fighter.id in view.secret or not fighter.in_fight or (shortest and view.plain):
        return counters.wounds_in_brief(view, fighter)
    return counters.summary(view, Tally.of(fighter), counted=shortest or fighter.sheet.speed > 5)


def _details(view: View, fighter: Fighter, *, everything: bool) -> Iterator[str]:
    if fighter.id not in view.secret:
        if fighter.stun:
            yield counters.harm(fighter.damage * everything, fighter.stun)
        if (fighter.total_damage or everything) and not fighter.out and (at := counters.next_lost_action(fighter)):
            yield f"loses an action at health {at}" if view.plain else f"loses ● at ❤️{at}"
    yield from counters.conditions(view, fighter, briefly=True)


def _packed(view: View, first: str, details: tuple[str, ...]) -> str:
    """Adds the details to a fighter's line, and starts an indented line wherever a phone would wrap."""
    if view.plain:
        return ", ".join((first, *details))
    lines = [first]
    for detail in details:
        joined = f"{lines[-1]} · {detail}"
        if _width(joined) + _INDENT * (len(lines) > 1) <= _PHONE_WIDTH:
            lines[-1] = joined
        else:
            lines.append(detail)
    return BELOW.join(lines)


def _width(text: str) -> int:
    """Estimates how many pixels wide the text is in an embed. Emoji and Chinese characters are the widest."""
    return sum(_WIDTHS.get(letter, 18 if letter >= "\u2190" else 8) for letter in text)


def _no_longer_fighting(view: View, fighters: list[Fighter]) -> list[str]:
    """Returns the line for those who are down or out. Players' fighters come first, lest a long list cut them off."""
    fighters, parts = sorted(fighters, key=lambda fighter: not view.fight.seats[fighter.id].user), []
    for out, heading in ((None, "Down"), ("fled", "Fled"), ("surrendered", "Surrendered")):
        those = [fighter for fighter in fighters if fighter.out == out]
        names = [
            escape(shorten(name, 24))
            + (f" ({f.stun} stun)" if not out and f.id not in view.secret and f.damage < f.sheet.health else "")
            for name, f in zip(numbered([fighter.name for fighter in those]), those, strict=True)
        ]
        parts += [f"{heading}: {listing(names, 12)}"] if those else []
    return [" · ".join(parts)] if parts else []
