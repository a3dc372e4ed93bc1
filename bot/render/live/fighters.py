"""The tracker's list of fighters: a line for each, with smaller points indented below it."""

from collections import defaultdict
from collections.abc import Iterator

from bot.fight.visible import View, state_word
from bot.render import counters
from bot.render.text import BELOW, bold, clip, escape, length, listing, numbered, shorten
from rules import Fighter
from rules.events import Tally
from rules.model.grid import square_name

FOLD_ABOVE = 6
"""With more fighters standing than this, copies in the same state share a line."""
_PHONE_WIDTH, _INDENT = 268, 14
"""In pixels: a line of an embed on a phone, and the indent of a line of details."""
_WIDTHS = {**dict.fromkeys(" ·/,.:'ijlftI", 4), **dict.fromkeys("mwMW✕", 12), "●": 14, "○": 14, "*": 0, "\ufe0f": 0}
_LONGEST_NAME, _SHORTEST_NAME = 100, 11


def fighter_list(view: View, room: int, *, everything: bool) -> str:
    """Lists the fighters in turn order, in at most `room` characters. With `everything`, nobody is folded away."""
    has_begun = view.encounter.phase != "setup"
    fallen = [] if everything or not has_begun else [f for f in view.encounter if not f.awake]
    listed = [f for f in view.encounter if f.awake] if fallen else list(view.encounter)
    folds = has_begun and not everything and len(listed) > FOLD_ABOVE

    for has_details, longest_name in ((True, _LONGEST_NAME), (False, _LONGEST_NAME), (False, _SHORTEST_NAME)):
        alike: dict[object, list[Fighter]] = defaultdict(list)
        shortest, told = longest_name == _SHORTEST_NAME, {}
        for f in listed:
            group = view.fight.seats[f.id].group
            is_foldable = folds and group and not _is_up(view, f) and not (view.plain and f.square)
            details = tuple(_details(view, f, everything=everything)) if has_details else ()
            small = tuple(counters.small_points(view, f)) if has_details else ()
            told[f.id] = _state(view, f, shortest=shortest), details, small
            alike[(group, f.side, told[f.id]) if is_foldable else f.id].append(f)
        lines = []
        for each in alike.values():
            state, details, small = told[each[0].id]
            first = f"{_who(view, each, longest_name)} {state}"
            line = _packed(view, first, details + small)
            # A map leaves no room for a further line that has only small points.
            if small and view.encounter.grid and not everything:
                shorter = _packed(view, first, details)
                line = shorter if shorter.count(BELOW) < line.count(BELOW) else line
            lines.append(line)
        text = "\n".join([*lines, *_down(view, fallen)])
        if length(text) <= room:
            return text
    rest = "\n… /status has everyone."
    return clip(text, room - len(rest)).rpartition("\n")[0] + rest


def _is_up(view: View, fighter: Fighter) -> bool:
    """Whether the fighter has the turn, or the open window waits for it."""
    window = view.fight.window
    return _has_the_turn(view, fighter) or bool(window and fighter.id in window.waits)


def _has_the_turn(view: View, fighter: Fighter) -> bool:
    return fighter.id == view.encounter.turn and not view.fight.match_is_over


def _who(view: View, alike: list[Fighter], longest_name: int) -> str:
    """Returns the start of a line, such as "▶️🔵 Ash", or "🟥 Wolf 1, 2, 4" for copies in the same state."""
    first, *others = alike
    name = ", ".join(shorten(part, longest_name) for part in numbered([fighter.name for fighter in alike]))
    if view.plain:
        place = f", on {square_name(first.square)}" if first.square else ""
        return f"{bold(name)} ({escape(clip(first.side, longest_name))}{place}):"
    mark, label = "▶️" * _has_the_turn(view, first), view.label(first.id)
    needs_its_label = view.encounter.grid and not others and not _is_evident(label, first.name)
    shown = bold(name) if _is_up(view, first) else escape(name)
    return f"{mark}{counters.shape(view, first.side)} {shown}{f' `{label}`' if needs_its_label else ''}"


def _is_evident(label: str, name: str) -> bool:
    """Whether anyone would match the map's label to the name, as with "Du" for Duelist or "B1" for Bandit 1."""
    letters = label.rstrip("0123456789")
    return name.startswith(letters) and name.endswith(label.removeprefix(letters))


def _state(view: View, fighter: Fighter, *, shortest: bool = False) -> str:
    if fighter.id in view.secret:
        return state_word(fighter)
    tally = Tally.of(fighter)
    if not fighter.awake or (shortest and view.plain):
        return counters.wounds_in_brief(view, fighter)
    return counters.summary(view, tally, counted=shortest or fighter.sheet.speed > 5)


def _details(view: View, fighter: Fighter, *, everything: bool) -> Iterator[str]:
    if fighter.id not in view.secret:
        if fighter.stun:
            yield counters.harm(fighter.damage * everything, fighter.stun)
        if (fighter.total_damage or everything) and (at := counters.next_lost_action(fighter)):
            yield f"loses an action at health {at}" if view.plain else f"loses ● at ❤️{at}"
    yield from counters.conditions(view, fighter, briefly=True)


def _packed(view: View, first: str, details: tuple[str, ...]) -> str:
    """Adds the details to a fighter's line, and starts an indented line wherever a phone would wrap."""
    if view.plain:
        return ", ".join((first, *details))
    lines = [first]
    for detail in details:
        joined = f"{lines[-1]}{' ' if lines[-1] is first else ' · '}{detail}"
        if _width(joined) + _INDENT * (len(lines) > 1) <= _PHONE_WIDTH:
            lines[-1] = joined
        else:
            lines.append(detail)
    return BELOW.join(lines)


def _width(text: str) -> int:
    """Estimates how many pixels wide the text is in an embed. Emoji and Chinese characters are the widest."""
    return sum(_WIDTHS.get(letter, 18 if letter >= "\u2190" else 8) for letter in text)


def _down(view: View, fallen: list[Fighter]) -> list[str]:
    def name(fighter: Fighter) -> str:
        is_only_stunned = fighter.id not in view.secret and fighter.damage < fighter.sheet.health
        return escape(shorten(fighter.name, 24)) + (f" ({fighter.stun} stun)" if is_only_stunned else "")

    return [f"Down: {listing(list(map(name, fallen)))}"] if fallen else []
