"""Tells exchanges as a short story, a line for each blow in the order that they land. For example:

    Bandit 1 attacks Duelist.
    Duelist interferes and hits Bandit 1 first: 3 damage (🎲11 v 8). Bandit 1 is down.
    So Bandit 1's attack never lands.

It leaves out who passed, how far fighters may move, and how rolls add up. `narration` has all of that.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.fight.entries import LogEntry, Note, is_note
from bot.fight.visible import View
from bot.render.log.narration import amounts_of, narrate, turns_ended
from bot.render.text import escape, listing, numbered, plural
from rules import events as ev
from rules.actions import ACTION_TYPES
from rules.model.dice import Score
from rules.model.grid import square_name

_FOLLOWS_A_BLOW = (
    "incapacitated", "fell", "went-down-with", "pushed", "push-blocked", "already-down", "holds",
    "took-weapon", "dropped-weapon", "stopped", "spoiled", "brought-together", "hold-broken", "effect-set",
)  # fmt: skip
"""Kinds of `Changed` event that are told on the same line as the attack that caused them."""
_DONE_WHEN_DECLARED = ("move", "evade", "step-in")
_GRAPPLES = {"reversal": "tries a reversal on", "escape": "tries to escape from"}


def story(view: View, entries: Iterable[LogEntry]) -> list[str]:
    """Returns the entries as lines of Markdown, with the viewer's secrets hidden."""
    lines: list[str] = []
    outside: list[LogEntry] = []
    exchange: list[LogEntry] = []
    for entry in view.mask(entries):
        if isinstance(entry, ev.Stage) and entry.stage == "opened":
            lines += _between_exchanges(view, outside)
            outside, exchange = [], [entry]
        elif exchange and isinstance(entry, ev.Closed):
            lines += narrate(view, (x for x in exchange if is_note(x, "described")))
            lines += _Exchange(view, [x for x in exchange if not is_note(x, "described")], entry).lines
            exchange = []
        else:
            (exchange or outside).append(entry)
    return lines + _between_exchanges(view, outside + exchange)


def _between_exchanges(view: View, entries: list[LogEntry]) -> list[str]:
    """Tells what happens outside exchanges. Turns that end one after another share a line."""
    endings = ("decided", "nobody-awake")
    is_over = any(isinstance(x, ev.Judged) or (isinstance(x, ev.Called) and x.what in endings) for x in entries)
    lines: list[str] = []
    for kind, run in groupby((x for x in entries if not _is_left_to_the_tracker(view, x)), _kind_of_line):
        if kind is None:
            lines += filter(None, narrate(view, run))
        elif kind == "plan":
            lines += (f"-# {line.replace('**', '')}" for line in narrate(view, run))
        elif kind == "round":
            rounds = (x.text or "" for x in run if isinstance(x, Note) and not is_over)
            lines += (f"**Round {escape(number)}**" for number in rounds if number != "1")
        elif not is_over:
            lines.append(f"-# {turns_ended(view, [x for x in run if isinstance(x, ev.TurnEnded)])}")
    return lines


def _is_left_to_the_tracker(view: View, entry: LogEntry) -> bool:
    """Whether the entry begins a turn, or says whom the bot has chosen to cover, which it does nearly every turn."""
    if isinstance(entry, ev.Changed) and entry.what == "covers":
        return view.fight.seats[entry.fighter].autoplay != "off"
    return isinstance(entry, ev.TurnBegan)


def _kind_of_line(entry: LogEntry) -> str | None:
    if isinstance(entry, Note) and entry.what == "round":
        return "round"
    if isinstance(entry, ev.Lost) or (isinstance(entry, ev.Changed) and entry.what == "plan-dropped"):
        return "plan"
    return "turn" if isinstance(entry, ev.TurnEnded) and entry.why in ("spent", "incapacitated") else None


def same_attacks(view: View, declared: Iterable[ev.Declared]) -> list[list[ev.Declared]]:
    """Groups plain attacks of one step on one target, which a single sentence can state. Others stand alone."""
    groups: dict[object, list[ev.Declared]] = {}
    for x in declared:
        action_type = ACTION_TYPES[x.deed]
        is_plain = action_type.family == "attack" and not (action_type.parts_with_weapon or _move_and_modifier(view, x))
        groups.setdefault((x.step, x.target) if is_plain else x.fighter, []).append(x)
    return list(groups.values())


def announced(view: View, alike: Sequence[ev.Declared]) -> str:
    """States a group from `same_attacks`, as in "Bo interferes and attacks Ash", with no full stop."""
    first = alike[0]
    if len(alike) == 1:
        return _joined(_role(view, first), first, _doing(view, first, with_weapon=False))
    who, target = _names(view, (x.fighter for x in alike)), escape(view.name(first.target))
    verbs = {"act": "attack {} in formation", "interfere": "interfere and attack {}", "cover": "cover and attack {}"}
    return f"{who} {verbs[first.step].format(target)}"


def _joined(role: str, declared: ev.Declared, deed: str) -> str:
    """Returns "Ash evades", "Bo interferes and evades" or "Bo interferes, moves to C4 and evades"."""
    joint = "" if declared.step == "act" else "," if deed.startswith("moves") and " and " in deed else " and"
    return f"{role}{joint} {deed}"


def _names(view: View, ids: Iterable[int]) -> str:
    return escape(listing(numbered([view.name(id) for id in ids])))


def _role(view: View, declared: ev.Declared) -> str:
    """Returns "Ash", "Pip, in formation,", "Bo interferes" or "Pip covers Ash"."""
    who = escape(view.name(declared.fighter))
    if declared.step == "act":
        return f"{who}, in formation," if declared.in_formation else who
    if declared.step == "interfere":
        return f"{who} interferes"
    return f"{who} covers {escape(view.name(declared.ward)) if declared.ward else 'an ally'}"


def _doing(view: View, declared: ev.Declared, *, with_weapon: bool = True) -> str:
    """Returns the declared action as a phrase, such as "attacks Bo with Sword" or "tries to trip Bo"."""
    action_type, weapon = ACTION_TYPES[declared.deed], escape(declared.weapon or "")
    targets = listing([escape(view.name(id)) for id in (declared.target, *declared.others) if id])
    on, how = f" on {targets}" if targets else "", _move_and_modifier(view, declared)
    match action_type.family:
        case "attack" if action_type.parts_with_weapon:
            return f"throws {weapon} at {targets}{how}"
        case "attack" if declared.square and declared.step == "act" and not view.plain:
            return f"attacks {targets} from {square_name(declared.square)}{how}"
        case "attack":
            return f"attacks {targets}{f' with {weapon}' if with_weapon and weapon != 'Unarmed' else ''}{how}"
        case "manoeuvre":
            return f"uses {weapon}{on}{how}"
        case "grapple":
            return f"{_GRAPPLES.get(declared.deed, f'tries to {action_type.name}')} {targets}{how}"
        case "improvise":
            return f"tries “{escape(declared.description or '')}”{on}{how}"
        case "move":
            return f"moves{_to(declared)}"
    if declared.deed == "evade":
        return f"{_moves_and(declared)}evades"
    if declared.deed == "step-in":
        return f"{_moves_and(declared)}steps in for {targets}"
    if declared.deed == "flee":
        return f"{_moves_and(declared)}tries to flee"
    return f"{_moves_and(declared)}starts to {action_type.name}{weapon and f' ({weapon})'}"


def _to(declared: ev.Declared) -> str:
    """Returns the move's destination, such as " to C4", or "" if there is none."""
    if declared.square:
        return f" to {square_name(declared.square)}"
    return f" “{escape(declared.where)}”" if declared.where else ""


def _move_and_modifier(view: View, declared: ev.Declared) -> str:
    """Returns a move that no map shows, and any modifier that the player claims, such as " from C4 at +1"."""
    place = f" from {square_name(declared.square)}" if declared.square and view.plain else ""
    place = f" (moving{_to(declared)})" if declared.where else place
    return place + (f" at {declared.modifier:+}" if declared.modifier else "")


def _moves_and(declared: ev.Declared) -> str:
    return f"moves{_to(declared)} and " if _to(declared) else ""


class _Exchange:
    """Tells one finished exchange, in `lines`."""

    def __init__(self, view: View, entries: list[LogEntry], closed: ev.Closed) -> None:
        self._view = view
        self.lines: list[str] = []
        self._declared = {x.fighter: x for x in entries if isinstance(x, ev.Declared)}
        self._introduced: set[int] = set()
        """The fighters whose part in the exchange has been stated."""
        self._landed: set[int] = set()
        """The fighters whose action has been carried out or lost."""
        self._fallen: set[int] = set()
        self._wounds = {tally.fighter: _wounds_before(tally, entries) for tally in closed.tallies}
        self._tallies = {tally.fighter: tally for tally in closed.tallies}
        self._after_a_blow = False
        # The engine reports on every action but that of a fighter who left before it could land.
        reported = {x.fighter for x in entries if isinstance(x, ev.Rolled | ev.Did | ev.Lost | ev.Changed)}
        gone = [x for x in self._declared.values() if x.fighter not in reported and x.deed not in _DONE_WHEN_DECLARED]
        self._declared = {id: x for id, x in self._declared.items() if x not in gone}
        self.lines += (f"{announced(view, [x])}, but leaves the fight first." for x in gone)
        self._open()
        for entry, following in zip(entries, [*entries[1:], None], strict=True):
            if isinstance(entry, ev.Declared) and isinstance(following, ev.Ticked | ev.Triggered):
                self._tell_the_move(entry)
            self._add(entry, following if isinstance(following, ev.Wounded) else None)

    def _open(self) -> None:
        """Says what the answers are answering, since they land first, and tells the moves and evades."""
        steps = {declared.step for declared in self._declared.values()}
        answered = set() if self._view.encounter.in_order else steps - {"act"}
        stated = (x for x in self._declared.values() if x.deed in _DONE_WHEN_DECLARED or (answered and x.step == "act"))
        for alike in same_attacks(self._view, stated):
            self.lines.append(f"{announced(self._view, alike)}.")
            self._introduced.update(x.fighter for x in alike)
        waiting = [x for x in self._declared.values() if x.step == "interfere" and x.fighter not in self._introduced]
        if "cover" in answered and waiting and self.lines:
            who = listing([self._name(x.fighter) + _move_and_modifier(self._view, x) for x in waiting])
            self.lines[-1] += f" {who} interfere{'s' * (len(waiting) == 1)}."
            self._introduced.update(x.fighter for x in waiting)

    def _tell_the_move(self, declared: ev.Declared) -> None:
        """Tells a move that runs into a trap or a hazard, which would otherwise strike before anyone had moved."""
        if declared.square and declared.fighter in self._declared.keys() - self._introduced:
            self.lines.append(f"{self._name(declared.fighter)} moves{_to(declared)}.")
            self._declared[declared.fighter] = declared.but(square=None)

    def _add(self, entry: LogEntry, wound: ev.Wounded | None) -> None:
        """Tells one entry. `wound` is the entry after it, if that is a wound."""
        after_a_blow, self._after_a_blow = self._after_a_blow, True
        match entry:
            case ev.Rolled(deed=None):
                self.lines[-1] += f" {self._name(entry.fighter)} stays up." if entry.success else ""
            case ev.Rolled():
                self.lines.append(f"{self._blow(entry)}{_harm(wound)} ({self._dice(entry)}).")
            case ev.Wounded() if entry.by is not None:
                self.lines[-1] += self._lost_actions(entry)
            case ev.Changed(what="deed-done"):
                self._carry_out(entry.fighter, f"does it: {self._action_name(entry.fighter, 'improvise')}")
            case ev.Changed() if after_a_blow and entry.what in _FOLLOWS_A_BLOW:
                told = narrate(self._view, [entry])[0].removesuffix(".").replace("**", "")
                told = f"**{told}**" if entry.what == "incapacitated" else told
                self.lines[-1] += f" {told}{_harm(wound) if entry.what == 'fell' else ''}."
                self._fallen.update([entry.fighter] * (entry.what == "incapacitated"))
            case ev.Did() if entry.fighter in self._declared and entry.deed == self._declared[entry.fighter].deed:
                done = ACTION_TYPES[entry.deed].done.format(weapon=escape(entry.weapon or ""))
                helped = self._declared[entry.fighter].target
                self._carry_out(entry.fighter, f"{done} on {self._name(helped)}" if helped else done)
            case ev.Ticked():
                self.lines += narrate(self._view, [entry])
            case ev.Lost(planned=False, on=None):
                self._lose(entry)
            case ev.Lost(planned=False):
                self._miss_one_target(entry)
            case ev.Stage() | ev.Declared() | ev.Changed(what="escaped") | ev.Passed() | ev.StakesSet():
                self._after_a_blow = after_a_blow
            case _:
                self.lines += narrate(self._view, [entry])
                self._after_a_blow = False

    def _name(self, fighter: int | None) -> str:
        return escape(self._view.name(fighter))

    def _begin(self, fighter: int) -> tuple[ev.Declared | None, str, str]:
        """Notes that the fighter's action lands now, and returns what a line about it starts with.

        That is its declaration (None if the story has stated it already), the sentence's subject, and " first" or "".
        """
        declared = None if fighter in self._introduced else self._declared.get(fighter)
        is_first = not self._landed
        # The start of a long story can be off the screen, so the line itself says why the action comes so late.
        was_delayed = self._step(fighter) == "act" and all(self._step(id) != "act" for id in self._landed)
        lead = "" if is_first else "After the interference, " if was_delayed else "Then "
        self._introduced.add(fighter)
        self._landed.add(fighter)
        if declared is None:
            return None, f"{lead}{self._name(fighter)}", ""
        beats_the_act = declared.step != "act" and not self._view.encounter.in_order
        return declared, _role(self._view, declared), " first" * (is_first and beats_the_act)

    def _step(self, fighter: int) -> str | None:
        return declared.step if (declared := self._declared.get(fighter)) else None

    def _blow(self, rolled: ev.Rolled) -> str:
        assert rolled.deed is not None
        family, target = ACTION_TYPES[rolled.deed].family, self._name(rolled.target)
        verbs = ("misses", "hits") if family in ("attack", "manoeuvre") else ("fails", "succeeds")
        (declared, subject, first), verb = self._begin(rolled.fighter), verbs[rolled.success]
        if declared is None and family == "attack":
            stated = self._declared.get(rolled.fighter)
            role = ", in formation," if stated and stated.in_formation else ""
            return f"{subject}{', interfering,' if self._step(rolled.fighter) == 'interfere' else role} {verb} {target}"
        if declared is None:
            name = self._action_name(rolled.fighter, rolled.deed)
            return f"{subject}'s {name} {verb} {target}" if family == "manoeuvre" else f"{subject}'s {name} {verb}"
        whom = f" {target}" if declared.others or rolled.target not in (None, declared.target) else ""
        if declared.step == "act":
            return f"{subject} {_doing(self._view, declared)} and {verb}{whom}"
        if family != "attack":
            return f"{subject}{first}, {_doing(self._view, declared)} and {verb}{whom}"
        subject += _move_and_modifier(self._view, declared)
        if first and not rolled.success:
            return f"{subject} and strikes first, but misses {target}"
        return f"{subject} and {verb} {target}{first}"

    def _carry_out(self, fighter: int, done: str) -> None:
        declared, subject, _ = self._begin(fighter)
        told = _joined(subject, declared, _moves_and(declared) + done) if declared else f"{subject} {done}"
        self.lines.append(f"{told}.")

    def _lose(self, lost: ev.Lost) -> None:
        self._after_a_blow, who = False, self._name(lost.fighter)
        declared, _, _ = self._begin(lost.fighter)
        declared = declared if declared and declared.step != "act" else None
        if declared:
            self.lines.append(f"{announced(self._view, [declared])}, but")
        family = ACTION_TYPES[lost.deed].family
        what = "attack" if family == "attack" else self._action_name(lost.fighter, lost.deed)
        fate = "never lands" if ACTION_TYPES[lost.deed].contest else "never happens"
        reason = f": {escape(lost.reason)}" if lost.reason else ""
        if declared:
            self.lines[-1] += f" it {fate}{reason}."
        elif lost.fighter in self._fallen:
            self.lines.append(f"So {who}'s {what} {fate}.")
        else:
            self.lines.append(f"{who}'s {what} {fate}{reason}.")

    def _miss_one_target(self, lost: ev.Lost) -> None:
        self._after_a_blow = False
        declared, _, _ = self._begin(lost.fighter)
        what = f"{self._name(lost.fighter)}'s {self._action_name(lost.fighter, lost.deed)}"
        subject = f"{announced(self._view, [declared])}, but it" if declared else what
        reason = f": {escape(lost.reason)}" if lost.reason else ""
        self.lines.append(f"{subject} does not reach {'one target' if reason else self._name(lost.on)}{reason}.")

    def _action_name(self, fighter: int, key: str) -> str:
        declared = self._declared.get(fighter)
        if declared and declared.weapon and ACTION_TYPES[key].family == "manoeuvre":
            return escape(declared.weapon)
        return f"“{escape(declared.description)}”" if declared and declared.description else ACTION_TYPES[key].name

    def _lost_actions(self, wound: ev.Wounded) -> str:
        """Returns " Bo loses an action." if this wound took any from a fighter who is still standing."""
        if (tally := self._tallies.get(wound.fighter)) is None:
            return ""
        before = self._wounds[wound.fighter]
        after = self._wounds[wound.fighter] = before + (wound.damage or 0) + (wound.stun or 0)
        each = -(-tally.health // max(1, tally.unused + tally.used + tally.penalty))
        lost = after // each - before // each if after < tally.health else 0
        return f" {self._name(wound.fighter)} loses {'an action' if lost == 1 else plural(lost, 'action')}." * (
            lost > 0
        )

    def _dice(self, rolled: ev.Rolled) -> str:
        """Returns the two totals, as "🎲11 v 8". A total that includes a hidden modifier is shown as "4+?"."""
        own, theirs = rolled.attack, rolled.defence
        is_known = None not in (own.modifiers, theirs.modifiers)
        why = ""
        if is_known and (own.total > theirs.total) != rolled.success:
            why = ", but a 6 beats a 1"
        elif is_known and own.total == theirs.total:
            why = ", and a tie fails"
        if self._view.plain:
            return f"{_total(own, ' plus unknown')} against {_total(theirs, ' plus unknown')}{why}"
        return f"🎲{_total(own, '+?')}\u00a0v\u00a0{_total(theirs, '+?')}{why}"


def _wounds_before(tally: ev.Tally, entries: list[LogEntry]) -> int:
    """Returns the damage plus stun that the fighter had before the exchange's blows."""
    wounds = (x for x in entries if isinstance(x, ev.Wounded) and x.fighter == tally.fighter)
    return tally.damage + tally.stun - sum((x.damage or 0) + (x.stun or 0) for x in wounds)


def _harm(wound: ev.Wounded | None) -> str:
    if wound is None or wound.damage is None:
        return ""
    if wound.armor and not (wound.damage or wound.stun):
        return f", but {escape(wound.armor)} stops it"
    return f": **{amounts_of(wound)}**"


def _total(score: Score, unknown: str) -> str:
    return f"{score.die}{unknown}" if score.modifiers is None else str(score.total)
