"""Turns log entries into lines of Markdown, for channel messages, the log and the audit trail."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from bot.fight.entries import NOTE_TEXTS, LogEntry, Note, Rewound
from bot.fight.mode import DUEL
from bot.fight.visible import View
from bot.render import counters, goals
from bot.render.log import phrases
from bot.render.log.differences import difference_lines
from bot.render.text import BELOW, bold, escape, listing, mention, numbered, plural, quoted
from rules import events as ev
from rules.actions import ACTION_TYPES
from rules.model.dice import Score
from rules.model.grid import Allowance, square_name


def narrate(view: View, entries: Iterable[LogEntry], *, with_rounds: bool = False) -> list[str]:
    """Returns the entries as lines, hiding secrets from the viewer. An empty line separates paragraphs."""
    told: list[str] = []
    already_explained = None
    for kind, run in groupby(view.mask(entries), _line_key):
        together = list(run)
        if kind == "passed":
            who = listing([escape(view.name(x.fighter)) for x in together if isinstance(x, ev.Passed)])
            told.append(f"{who} {'passes' if len(together) == 1 else 'pass'}.")
        elif isinstance(first := together[0], Note) and kind:
            who = listing([bold(view.name(x.fighter)) for x in together if isinstance(x, Note)])
            told.append(NOTE_TEXTS[first.what].format(who=who, text=escape(first.text or "")))
        elif kind:
            who = listing([bold(view.name(x.fighter)) for x in together if isinstance(x, ev.Changed)])
            side = "the duel" if view.fight.mode is DUEL else escape(kind[1])
            told.append(f"{who} {'joins' if len(together) == 1 else 'join'} {side}.")
        else:
            for entry in together:
                if isinstance(entry, Note) and entry.what == "round":
                    told += [f"**Round {escape(entry.text or '')}**"] * with_rounds
                # A note has already said why this turn ended.
                elif not (isinstance(entry, ev.TurnEnded) and entry.fighter == already_explained):
                    told += _describe(view, entry)
                skipped = entry if isinstance(entry, Note) and entry.what in ("skipped", "out-of-time") else None
                already_explained = skipped.fighter if skipped else None
    return told


def is_public(entry: LogEntry) -> bool:
    """Whether the entry is announced in the channel. Formation plans are not, and /say posts its own message."""
    unannounced = ("planned", "plans-cancelled", "temper", "opened", "gave-way", "said")
    return not (isinstance(entry, ev.Changed | Note) and entry.what in unannounced)


def _line_key(entry: LogEntry) -> str | tuple[str, str] | None:
    """Returns a key shared by neighbouring entries that are told in one line, as in "Ash and Bo pass.", or None."""
    if isinstance(entry, Note) and entry.what in ("autoplay", "by-hand", "sprung"):
        return entry.what, entry.text or ""
    if isinstance(entry, ev.Changed) and entry.what == "joined":
        return "joined", entry.text or ""
    return "passed" if isinstance(entry, ev.Passed) else None


def _describe(view: View, entry: LogEntry) -> Iterator[str]:
    who = bold(view.name(getattr(entry, "fighter", None)))
    match entry:
        case ev.Declared():
            yield _declared(view, entry, who)
        case ev.Rolled():
            yield _rolled(view, entry)
        case ev.Wounded():
            yield _wounded(entry, who)
        case ev.Healed():
            amounts = counters.harm(entry.damage or 0, entry.stun or 0) or "there was nothing to heal"
            yield f"The GM heals {who}" + ("." if entry.damage is None else f": {amounts}.")
        case ev.Ticked():
            yield _ticked(entry, who)
        case ev.Did():
            yield f"{who} {ACTION_TYPES[entry.deed].done.format(weapon=escape(entry.weapon or ''))}."
        case ev.Lost():
            what, reason = ACTION_TYPES[entry.deed].name, f": {escape(entry.reason)}" if entry.reason else ""
            if entry.planned:
                yield f"{who}'s planned {what} is skipped, at no cost{reason}."
            elif entry.on is not None:
                missed = "one target" if reason else escape(view.name(entry.on))
                yield f"{who}'s {what} does not reach {missed}{reason}."
            else:
                yield f"{who}'s {what} never happens{reason}."
        case ev.Stage(stage="resolving"):
            yield ""
        case ev.Closed() if entry.tallies:
            yield ""
            yield from (f"{bold(view.name(x.fighter))} {counters.summary(view, x)}" for x in entry.tallies)
        case ev.StakesSet():
            yield f"The GM sets the stakes: if {who} succeeds, that {phrases.STAKES[entry.stakes]}."
        case ev.Started():
            dice = dict(entry.dice)
            order = [escape(view.name(id)) + (f" (🎲{dice[id]})" if id in dice else "") for id in entry.order]
            yield f"The fight begins. Turn order, longest reach first: {listing(order, 15)}."
        case ev.TurnEnded():
            yield turns_ended(view, [entry])
        case ev.TurnBegan() if entry.formation:
            allies = listing([escape(view.name(id)) for id in entry.formation])
            yield f"🤝 {allies} will act in formation with {who}."
        case ev.Changed():
            yield _changed(view, entry, who)
        case ev.Called():
            calls = phrases.CALLS if view.fight.mode.has_gm else phrases.CALLS | phrases.CALLS_WITH_NO_GM
            yield calls[entry.what].format(text=escape(entry.text or ""))
        case ev.GoalChanged():
            told = goals.in_full(entry.goal, view.name)
            yield f"The GM removes a goal: {told}" if entry.removed else f"🎯 {told}"
        case ev.Judged():
            plays_on = " The GM ends the fight or plays on." * (view.fight.mode.has_gm and entry.verdict.why != "named")
            yield f"🏁 {goals.result(entry.verdict, view.name)}{plays_on}"
        case ev.Triggered() | Note(what="read-aloud"):
            yield from quoted(entry.text or "")
        case Note(what="said" | "described"):
            yield from speech(entry)
        case Note(what="stalled"):
            what = (
                f"has waited {escape(entry.text or '')} for {who}" if entry.fighter else "has stopped: nobody is acting"
            )
            yield f"⏰ For {mention(entry.user) if entry.user else 'a GM'}: play {what}."
        case Note():
            user = "the GM" if entry.user is None else mention(entry.user)
            yield NOTE_TEXTS[entry.what].format(who=who, user=user, text=escape(entry.text or "")).rstrip()
        case Rewound():
            yield from _rewound(view, entry)


def speech(note: Note) -> list[str]:
    """Returns what a user said as a quotation. Each line names the speaker, so that none can pass for a ruling."""
    lines = [line.removeprefix("> ") for line in quoted(note.text or "")]
    if note.speaker is None:
        return [f"> 📜 The GM narrates: {line}" for line in lines]
    return [f"> 💬 {bold(note.speaker)}: “{line}”" for line in lines]


def turns_ended(view: View, ends: Sequence[ev.TurnEnded]) -> str:
    """Says why each of the turns ended, and what wore off, in one line."""
    sentences = []

    def add(those: Iterable[ev.TurnEnded], one: str, several: str) -> None:
        if who := numbered([view.name(id) for id in dict.fromkeys(end.fighter for end in those)]):
            sentences.append((one if len(who) == 1 else several).format(who=escape(listing(who))))

    for why in dict.fromkeys(end.why for end in ends):
        add((end for end in ends if end.why == why), *phrases.TURN_ENDS[why])
    add((end for end in ends if end.recovered), "{who} shakes off 1 stun.", "{who} each shake off 1 stun.")
    slow = (end for end in ends if end.refilled is False and end.why != "incapacitated")
    add(slow, "{who} is too slow to get an action back yet.", "{who} are too slow to get an action back yet.")
    return " ".join(sentences)


def _rewound(view: View, rewound: Rewound) -> Iterator[str]:
    lead = "⏪ The GM takes back" if rewound.what == "undo" else "⏩ The GM puts back"
    actions = [line.split(BELOW)[0] for line in narrate(view, rewound.taken)]
    actions += [f"… and {rewound.more} more, which /encounter log shows."] if rewound.more else []
    yield f"{lead}:" if actions else f"{lead} the last change."
    yield from (f"> {line}" for line in actions)
    if rewound.differences:
        yield "What is different now:"
        yield from (f"> {line}" for line in difference_lines(view, rewound.differences))


def _changed(view: View, change: ev.Changed, who: str) -> str:
    known = change.number is not None
    return phrases.CHANGES[change.what].format(
        who=who,
        other=escape(view.name(change.other)),
        text=escape(change.text or ""),
        raw=change.text,
        to=f" to {escape(change.text)}" if change.text else "",
        at=f" at {square_name(change.square)}" if change.square else "",
        number=f" to {change.number}" if known else "",
        signed=f" to {change.number:+}" if known else "",
    )


def _declared(view: View, declared: ev.Declared, who: str) -> str:
    action_type = ACTION_TYPES[declared.deed]
    lead = phrases.ROLES[declared.step].format(who=who)
    lead += ", in formation" if declared.in_formation else ""
    what = f"“{escape(declared.description)}”" if declared.description else action_type.name
    if declared.weapon and action_type.family == "manoeuvre":
        what = escape(declared.weapon)
    elif declared.weapon:
        what += f" with {escape(declared.weapon)}" if action_type.contest else f" ({escape(declared.weapon)})"
    if declared.target is not None or declared.others:
        targets = (declared.target or declared.fighter, *declared.others)
        what += f" {'for' if declared.deed == 'step-in' else 'on'} {listing([bold(view.name(id)) for id in targets])}"
    details = []
    if declared.paid is not None:
        details.append(plural(declared.paid, "action") if declared.paid else "free, with the second weapon")
    if declared.modifier:
        details.append(f"modifier {declared.modifier:+}")
    if declared.square:
        details.append(f"moves to {square_name(declared.square)}")
    elif declared.where:
        details.append(f"moves “{escape(declared.where)}”")
    if declared.second_weapon:
        details.append("no move before the second weapon")
    elif declared.allowance is not None:
        details.append(allowance(declared.allowance))
    return f"{lead}: {what}" + (BELOW + " · ".join(details) if details else "")


def allowance(metres: Allowance) -> str:
    """Describes how far a fighter may move, such as "may move 3 m, swim 1 m"."""
    ways = [f"{way} {far:g} m" for way, far in zip(("move", "swim", "fly", "climb"), metres, strict=True) if far]
    return f"may {', '.join(ways)}" if ways else "cannot move"


def spell_out(score: Score) -> str:
    """Formats a roll as the die, each modifier and the total."""
    if score.modifiers is None:
        return f"🎲{score.die} + ?"
    terms = "".join(f" {'−' if n < 0 else '+'} {abs(n)} {escape(label)}" for label, n in score.modifiers)
    return f"🎲{score.die}{terms} = **{score.total}**"


def natural(first: Score, second: Score) -> str:
    """Returns " (a 6 against a 1 always wins)" if those were the two dice, or else ""."""
    return " (a 6 against a 1 always wins)" if abs(first.die - second.die) == 5 else ""


def _rolled(view: View, rolled: ev.Rolled) -> str:
    if rolled.deed is None:
        verdict = "stays up" if rolled.success else "loses balance"
    elif ACTION_TYPES[rolled.deed].family in ("attack", "manoeuvre"):
        verdict = "hits" if rolled.success else "misses"
    else:
        verdict = "succeeds" if rolled.success else "fails"
    target = f"{escape(view.name(rolled.target))}'s " if rolled.target is not None else ""
    sums = f"{spell_out(rolled.attack)} against {target}{spell_out(rolled.defence)}"
    return f"{bold(f'{view.name(rolled.fighter)} {verdict}')}: {sums}{natural(rolled.attack, rolled.defence)}"


def amounts_of(wound: ev.Wounded | ev.Ticked) -> str:
    """Returns text such as "2 damage and 1 stun", or "no harm"."""
    return counters.harm(wound.damage or 0, wound.stun or 0) or "no harm"


def _wounded(wound: ev.Wounded, who: str) -> str:
    if wound.damage is None or wound.stun is None:
        return f"The GM wounds {who}." if wound.by is None else f"💥 {who} is struck."
    if wound.by is None:
        return f"The GM deals {who} {amounts_of(wound)}."
    steps = [f"power {wound.power}" + (f" + {wound.charge} charge" if wound.charge else "")] if wound.sharpness else []
    if wound.armor:
        steps.append(f"{escape(wound.armor)} absorbs {'some' if wound.absorbed is None else wound.absorbed}")
    steps += [wound.sharpness] if wound.sharpness else []
    return f"💥 {who} takes **{amounts_of(wound)}**" + (BELOW + " · ".join(steps) if steps else "")


def _ticked(tick: ev.Ticked, who: str) -> str:
    cause = "Something unseen" if tick.effect is None else escape(tick.effect)
    told = f"{cause} heals {who}" if tick.heals else f"💥 {cause} hurts {who}"
    return f"{told}." if tick.damage is None else f"{told}: **{amounts_of(tick)}**."
