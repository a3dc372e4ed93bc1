"""Builds audit lines about sheets and fights, and works out which characters each line is about."""

from collections.abc import Iterable

from bot import limits
from bot.fight.entries import LogEntry
from bot.fight.state import Fight
from bot.fight.subjects import Subject
from bot.fight.visible import View
from bot.render import sheets
from bot.render.audit.erasing import without_names
from bot.render.log.narration import narrate
from bot.render.text import bold, clip, escape, mention
from bot.store.audit import Line
from bot.store.characters import Character
from rules import Sheet
from rules.points.prices import points


def made(sheet: Sheet) -> str:
    """Returns the audit line for a new sheet."""
    return f"Made {bold(sheet.name)}: {clip('; '.join(sheets.brief_lines(sheet)), 600)}; points {points(sheet)}"


def edited(old: Sheet, new: Sheet) -> str:
    """Returns the audit line for an edited sheet."""
    return clip(f"Edited {bold(old.name)}: {sheets.differences(old, new)}", limits.MAX_AUDIT_LINE)


def given(name: str, user: int) -> str:
    """Returns the audit line for a character's change of owner."""
    return f"{bold(name)} now belongs to {mention(user)}."


def deleted(name: str) -> str:
    """Returns the audit line for a deleted character."""
    return f"Deleted {bold(name)}."


def about(*characters: Character | None, sheet: bool = False) -> tuple[Subject, ...]:
    """Returns tags that let /privacy find an audit line about these characters. Set `sheet` if it shows their stats."""
    return tuple(Subject(c.id, c.name, c.owner, sheet) for c in characters if c and c.owner)


def about_a_fight(at: float, user: int, text: str, fight: Fight) -> Line:
    """Builds an audit line, tagged with the player characters named in `text`. Erases names that /privacy deleted."""
    seats = fight.seats.values()
    named = [(seat, name) for seat in seats for name in (seat.name, *seat.formerly) if escape(name) in text]
    subjects = tuple(
        Subject(id, name, seat.owner or 0)
        for seat, name in named
        if (id := seat.character or (seat.owner and seat.template)) and not seat.forgotten
    )
    erased = {escape(name) for seat, name in named if seat.forgotten}
    return Line(at, user, without_names(text, erased, {escape(name) for _, name in named} - erased), subjects)


def step_audit(view: View, entries: Iterable[LogEntry], more: Iterable[str], kind: str = "") -> str:
    """Returns a step's audit line, "In <kind><fight's name>: <events>". `kind` is "" or, say, "the scene "."""
    lines = [*filter(None, narrate(view, entries)), *more]
    return clip(f"In {kind}{escape(view.fight.name)}: " + "\n".join(lines), limits.MAX_AUDIT_LINE)
