"""The short form of a result: a line for each hit or miss, with the dice and action counters listed separately."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.fight.entries import LogEntry, Note
from bot.fight.visible import View
from bot.render import counters
from bot.render.log import phrases
from bot.render.log.narration import amounts_of, narrate
from bot.render.text import escape
from rules import events as ev
from rules.actions import ACTION_TYPES
from rules.actions.action_type import ActionType
from rules.model.dice import Score
from rules.model.grid import square_name

_FOLLOWS_A_BLOW = (
    "incapacitated", "fell", "went-down-with", "pushed", "push-blocked", "already-down", "holds",
    "took-weapon", "dropped-weapon", "stopped", "spoiled", "brought-together", "hold-broken", "effect-set",
)  # fmt: skip
"""Kinds of `Changed` event that are told on the same line as the attack that caused them."""
_MOVES_SOMEONE = ("followed", "dragged", "pushed", "brought-together")


class Brief(NamedTuple):
    """Lines of Markdown for what happened, the dice of each roll, and the fighters' counters afterwards."""

    outcomes: list[str]
    dice: list[str]
    counter_lines: list[str]


def in_brief(view: View, entries: Iterable[LogEntry]) -> Brief:
    """Summarizes the entries for the viewer. Leaves out who passed, how far fighters may move, and how rolls add up."""
    builder = _BriefBuilder(view)
    masked = view.mask(entries)
    for entry, following in zip(masked, [*masked[1:], None], strict=False):
        builder.add(entry, following)
    tallies = [f"{escape(view.name(id))} {counters.summary(view, tally)}" for id, tally in builder.tallies.items()]
    return Brief(builder.lines, builder.dice, tallies)


def is_routine_turn_end(entry: LogEntry) -> bool:
    """Whether the entry is the automatic end of a turn with nothing left to do, which the tracker already shows."""
    return isinstance(entry, ev.TurnEnded) and entry.why in ("spent", "incapacitated") and not entry.recovered


class _BriefBuilder:
    def __init__(self, view: View) -> None:
        self.view = view
        self.lines: list[str] = []
        self.dice: list[str] = []
        self.tallies: dict[int, ev.Tally] = {}
        self._declared: dict[int, ev.Declared] = {}
        self._pending_moves: set[int] = set()
        """Fighters who moved before acting, and whose move is not in the text yet."""
        self._lines_before = 0
        self._after_a_blow = False

    def add(self, entry: LogEntry, following: LogEntry | None) -> None:
        """Adds the entry's text. `following` is the next entry, which may hold the wound from a hit."""
        after_a_blow, self._after_a_blow = self._after_a_blow, False
        if isinstance(entry, ev.Lost) or (isinstance(entry, ev.Changed) and entry.what in _MOVES_SOMEONE):
            self._add_move(entry.fighter, before_the_blow=after_a_blow and isinstance(entry, ev.Changed))
        match entry:
            case ev.Stage(stage="opened"):
                self._lines_before = len(self.lines)
            case ev.Declared():
                self._declared[entry.fighter] = entry
                if entry.deed in ("move", "evade"):
                    self.lines.append(self._move_or_evade(entry))
                elif entry.square:
                    self._pending_moves.add(entry.fighter)
            case ev.Did() if (declared := self._declared.get(entry.fighter)) and _place(declared):
                done = ACTION_TYPES[entry.deed].done.format(weapon=escape(entry.weapon or ""))
                self.lines.append(f"{self._who(entry.fighter)} moves{_place(declared)} and {done}.")
                self._pending_moves.discard(entry.fighter)
            case ev.Rolled(deed=None):
                self.lines[-1] += f" {self._who(entry.fighter)} stays up." if entry.success else ""
                self._after_a_blow = True
            case ev.Rolled():
                self.lines.append(self._blow(entry, following if isinstance(following, ev.Wounded) else None))
                self.dice.append(self._dice(entry))
                self._pending_moves.discard(entry.fighter)
                self._after_a_blow = True
            case ev.Wounded() if entry.by is not None:
                self._after_a_blow = True
            case ev.Changed(what="deed-done"):
                self.lines.append(f"{self._who(entry.fighter)}: {self._action_name(entry.fighter, 'improvise')}.")
                self._after_a_blow = True
            case ev.Changed() if after_a_blow and entry.what in _FOLLOWS_A_BLOW:
                hurt = following if entry.what == "fell" and isinstance(following, ev.Wounded) else None
                told = narrate(self.view, [entry])[0]
                self.lines[-1] += f" {told.removesuffix('.')}{_harm(hurt)}."
                self._after_a_blow = True
            case ev.Closed():
                self.tallies |= {tally.fighter: tally for tally in entry.tallies}
                if len(self.lines) == self._lines_before:
                    for id, lost in self._declared.items():
                        self.lines.append(f"✗ {self._who(id)}'s {self._action_name(id, lost.deed)} is lost.")
                for fighter in sorted(self._pending_moves):
                    self._add_move(fighter)
                self._declared.clear()
            case ev.TurnEnded() if entry.why != "skipped" and not entry.recovered:
                pass
            case ev.Stage() | ev.Changed(what="escaped") | ev.Passed() | ev.StakesSet() | Note(what="round"):
                pass
            case _:
                self.lines += narrate(self.view, [entry])

    def _who(self, fighter: int | None) -> str:
        return escape(self.view.name(fighter))

    def _add_move(self, fighter: int, *, before_the_blow: bool = False) -> None:
        """Adds "Ash moves to C4." if no line has said so yet. Needed if, say, Ash's action is lost or Ash is pushed."""
        if fighter in self._pending_moves:
            self._pending_moves.remove(fighter)
            declared = self._declared[fighter]
            self.lines.insert(len(self.lines) - before_the_blow, f"{self._who(fighter)} moves{_place(declared)}.")
            self._declared[fighter] = declared.but(square=None)

    def _move_or_evade(self, declared: ev.Declared) -> str:
        if declared.deed == "move":
            return f"{self._who(declared.fighter)} moves{_place(declared)}."
        return f"{self._who(declared.fighter)}{f' moves{_place(declared)} and' if _place(declared) else ''} evades."

    def _action_name(self, fighter: int, key: str) -> str:
        declared = self._declared.get(fighter)
        if declared and declared.weapon and ACTION_TYPES[key].family == "manoeuvre":
            return escape(declared.weapon)
        return f"“{escape(declared.description)}”" if declared and declared.description else ACTION_TYPES[key].name

    def _blow(self, rolled: ev.Rolled, wound: ev.Wounded | None) -> str:
        assert rolled.deed is not None
        who, target = self._who(rolled.fighter), self._who(rolled.target)
        if (family := ACTION_TYPES[rolled.deed].family) in ("attack", "manoeuvre"):
            subject = who if family == "attack" else f"{who}'s {self._action_name(rolled.fighter, rolled.deed)}"
            return f"{subject} {'hits' if rolled.success else 'misses'} {target}{_harm(wound)}."
        on = "" if rolled.target is None else f" {'from' if rolled.deed == 'escape' else 'on'} {target}"
        verdict = "succeeds" if rolled.success else "fails"
        return f"{who}'s {self._action_name(rolled.fighter, rolled.deed)}{on} {verdict}{_harm(wound)}."

    def _dice(self, rolled: ev.Rolled) -> str:
        """Describes a roll, such as "Sabre +1 from C4 🎲7 v 5"."""
        assert rolled.deed is not None
        action_type, declared = ACTION_TYPES[rolled.deed], self._declared.get(rolled.fighter)
        what, mark = action_type.name.capitalize(), ""
        if declared:
            mark = phrases.ROLE_MARKS[declared.step]
            what = escape(declared.weapon) if declared.weapon else what
            what += f", {action_type.word}" if declared.weapon and is_a_style(action_type) else ""
            what += f" {declared.modifier:+}" if declared.modifier else ""
            what += f" from {square_name(declared.square)}" if declared.square else _place(declared)
        own, theirs = rolled.attack, rolled.defence
        by_the_dice = " (6 beats 1)" if abs(own.die - theirs.die) == 5 and not _totals_agree(rolled) else ""
        if self.view.plain:
            return f"{what}: {_total(own, ' plus unknown')} against {_total(theirs, ' plus unknown')}{by_the_dice}"
        return f"{mark} {what} 🎲{_total(own, '+?')} v {_total(theirs, '+?')}{by_the_dice}".strip()


def _place(declared: ev.Declared) -> str:
    """Returns the move's destination, such as " to C4", or "" if there is none."""
    if declared.square:
        return f" to {square_name(declared.square)}"
    return f" “{escape(declared.where)}”" if declared.where else ""


def _harm(wound: ev.Wounded | None) -> str:
    return "" if wound is None or wound.damage is None else f": **{amounts_of(wound)}**"


def _total(score: Score, unknown: str) -> str:
    return f"{score.die}{unknown}" if score.modifiers is None else str(score.total)


def _totals_agree(rolled: ev.Rolled) -> bool:
    """Whether the totals match the outcome, or one is hidden. A lower total can win, since a 6 always beats a 1."""
    known = None not in (rolled.attack.modifiers, rolled.defence.modifiers)
    return not known or (rolled.attack.total > rolled.defence.total) == rolled.success


def is_a_style(action_type: ActionType) -> bool:
    """Whether the attack's type is named after the weapon in a result, like "cautious" in "Sabre, cautious"."""
    return action_type.word not in ("quick", "manoeuvre") and action_type.key != "draw-and-shoot"
