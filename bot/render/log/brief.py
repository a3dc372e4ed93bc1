"""Log entries told briefly: a line for each blow, with the dice and the new counters apart."""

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
"""The changes that share the line of the blow that caused them."""
_MOVES_SOMEONE = ("followed", "dragged", "pushed", "brought-together")


class Brief(NamedTuple):
    """What happened, the dice of each roll, and how those involved stand afterwards. All are Markdown."""

    outcomes: list[str]
    dice: list[str]
    standings: list[str]


def in_brief(view: View, entries: Iterable[LogEntry]) -> Brief:
    """The entries, with what the viewer may not know taken out. Passes, allowances and sums are left out."""
    telling = _Telling(view)
    masked = view.mask(entries)
    for entry, following in zip(masked, [*masked[1:], None], strict=False):
        telling.add(entry, following)
    standings = [f"{escape(view.name(id))} {counters.summary(view, tally)}" for id, tally in telling.tallies.items()]
    return Brief(telling.lines, telling.dice, standings)


def goes_without_saying(entry: LogEntry) -> bool:
    """Whether it is the end of a turn in which nothing could be done, which the next tracker shows well enough."""
    return isinstance(entry, ev.TurnEnded) and entry.why in ("spent", "incapacitated") and not entry.recovered


class _Telling:
    def __init__(self, view: View) -> None:
        self.view = view
        self.lines: list[str] = []
        self.dice: list[str] = []
        self.tallies: dict[int, ev.Tally] = {}
        self._declared: dict[int, ev.Declared] = {}
        self._untold: set[int] = set()
        """Those who have moved before an action that is still to be told."""
        self._lines_before = 0
        """How many lines there were when the exchange opened."""
        self._after_a_blow = False

    def add(self, entry: LogEntry, following: LogEntry | None) -> None:
        """Tells the entry. The one `following` says whether a hit has a wound to go with it."""
        after_a_blow, self._after_a_blow = self._after_a_blow, False
        if isinstance(entry, ev.Lost) or (isinstance(entry, ev.Changed) and entry.what in _MOVES_SOMEONE):
            self._tell_move(entry.fighter, before_the_blow=after_a_blow and isinstance(entry, ev.Changed))
        match entry:
            case ev.Stage(stage="opened"):
                self._lines_before = len(self.lines)
            case ev.Declared():
                self._declared[entry.fighter] = entry
                if entry.deed in ("move", "evade"):
                    self.lines.append(self._at_once(entry))
                elif entry.square:
                    self._untold.add(entry.fighter)
            case ev.Did() if (declared := self._declared.get(entry.fighter)) and _place(declared):
                done = ACTION_TYPES[entry.deed].done.format(weapon=escape(entry.weapon or ""))
                self.lines.append(f"{self._who(entry.fighter)} moves{_place(declared)} and {done}.")
                self._untold.discard(entry.fighter)
            case ev.Rolled(deed=None):
                self.lines[-1] += f" {self._who(entry.fighter)} stays up." if entry.success else ""
                self._after_a_blow = True
            case ev.Rolled():
                self.lines.append(self._blow(entry, following if isinstance(following, ev.Wounded) else None))
                self.dice.append(self._dice(entry))
                self._untold.discard(entry.fighter)
                self._after_a_blow = True
            case ev.Wounded() if entry.by is not None:
                self._after_a_blow = True
            case ev.Changed(what="deed-done"):
                self.lines.append(f"{self._who(entry.fighter)}: {self._deed(entry.fighter, 'improvise')}.")
                self._after_a_blow = True
            case ev.Changed() if after_a_blow and entry.what in _FOLLOWS_A_BLOW:
                hurt = following if entry.what == "fell" and isinstance(following, ev.Wounded) else None
                told = narrate(self.view, [entry])[0]
                self.lines[-1] += f" {told.removesuffix('.')}{_harm(hurt)}."
                self._after_a_blow = True
            case ev.Closed():
                self.tallies |= {tally.fighter: tally for tally in entry.tallies}
                if len(self.lines) == self._lines_before:
                    self.lines += (
                        f"✗ {self._who(id)}'s {self._deed(id, x.deed)} is lost." for id, x in self._declared.items()
                    )
                for fighter in sorted(self._untold):
                    self._tell_move(fighter)
                self._declared.clear()
            case ev.TurnEnded() if entry.why != "skipped" and not entry.recovered:
                pass
            case ev.Stage() | ev.Changed(what="escaped") | ev.Passed() | ev.StakesSet() | Note(what="round"):
                pass
            case _:
                self.lines += narrate(self.view, [entry])

    def _who(self, fighter: int | None) -> str:
        return escape(self.view.name(fighter))

    def _tell_move(self, fighter: int, *, before_the_blow: bool = False) -> None:
        """Tells the move before an action by itself, since the action is not made from where that move led."""
        if fighter in self._untold:
            self._untold.remove(fighter)
            declared = self._declared[fighter]
            self.lines.insert(len(self.lines) - before_the_blow, f"{self._who(fighter)} moves{_place(declared)}.")
            self._declared[fighter] = declared.but(square=None)

    def _at_once(self, declared: ev.Declared) -> str:
        """An action that is over as soon as it is declared."""
        if declared.deed == "move":
            return f"{self._who(declared.fighter)} moves{_place(declared)}."
        return f"{self._who(declared.fighter)}{f' moves{_place(declared)} and' if _place(declared) else ''} evades."

    def _deed(self, fighter: int, key: str) -> str:
        declared = self._declared.get(fighter)
        if declared and declared.weapon and ACTION_TYPES[key].family == "manoeuvre":
            return escape(declared.weapon)
        return f"“{escape(declared.description)}”" if declared and declared.description else ACTION_TYPES[key].name

    def _blow(self, rolled: ev.Rolled, wound: ev.Wounded | None) -> str:
        assert rolled.deed is not None
        who, target = self._who(rolled.fighter), self._who(rolled.target)
        if ACTION_TYPES[rolled.deed].family == "attack":
            return f"{who} {'hits' if rolled.success else 'misses'} {target}{_harm(wound)}."
        if ACTION_TYPES[rolled.deed].family == "manoeuvre":
            verdict = "hits" if rolled.success else "misses"
            return f"{who}'s {self._deed(rolled.fighter, rolled.deed)} {verdict} {target}{_harm(wound)}."
        on = "" if rolled.target is None else f" {'from' if rolled.deed == 'escape' else 'on'} {target}"
        verdict = "succeeds" if rolled.success else "fails"
        return f"{who}'s {self._deed(rolled.fighter, rolled.deed)}{on} {verdict}{_harm(wound)}."

    def _dice(self, rolled: ev.Rolled) -> str:
        """The weapon, all that the player chose about the blow, and the two totals."""
        assert rolled.deed is not None
        action_type, declared = ACTION_TYPES[rolled.deed], self._declared.get(rolled.fighter)
        what, mark = action_type.name.capitalize(), ""
        if declared:
            mark = phrases.STEP_MARKS[declared.step]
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
    """Where the action's move led, to follow a verb. Nothing if it is not known."""
    if declared.square:
        return f" to {square_name(declared.square)}"
    return f" “{escape(declared.where)}”" if declared.where else ""


def _harm(wound: ev.Wounded | None) -> str:
    return "" if wound is None or wound.damage is None else f": **{amounts_of(wound)}**"


def _total(score: Score, unknown: str) -> str:
    return f"{score.die}{unknown}" if score.modifiers is None else str(score.total)


def _totals_agree(rolled: ev.Rolled) -> bool:
    """Whether the totals as shown would have given the same outcome."""
    known = None not in (rolled.attack.modifiers, rolled.defence.modifiers)
    return not known or (rolled.attack.total > rolled.defence.total) == rolled.success


def is_a_style(action_type: ActionType) -> bool:
    """Whether an attack needs more of a name than its weapon's: all but a quick one, and a bow's only way to shoot."""
    return action_type.word not in ("quick", "manoeuvre") and action_type.key != "draw-and-shoot"
