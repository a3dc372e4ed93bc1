"""A whole sheet, with what each number does written beside it."""

from collections.abc import Collection, Iterator

from bot.render import counters
from bot.render.message import CARD_LIMIT
from bot.render.sheets import facts
from bot.render.sheets.facts import Fact
from bot.render.text import bold, clip, escape, length
from rules import Sheet

_ROOM_FOR_POINTS = 200
_ONLY_IF_SET = ("swimming", "flying", "swim_skill", "regeneration")


def health_line(health: int, damage: int, stun: int) -> str:
    """Returns the health that is left, with the damage and stun in words."""
    wounds = f", after {counters.harm(damage, stun)}" if damage or stun else ""
    verdict = "Down" if damage + stun >= health else "Down at 0 health"
    return f"**{counters.health_left(health, damage, stun)}** left{wounds}. {verdict}."


def sheet_lines(
    sheet: Sheet, room: int = CARD_LIMIT - _ROOM_FOR_POINTS, *, with_health: bool = True, with_secrets: bool = True
) -> list[str]:
    """Returns the sheet as lines of Markdown that fit in `room` characters.

    A sheet that is too long first loses the explanations of its gear, and only then its end.
    """
    health = [health_line(sheet.health, 0, 0)] if with_health else []
    for explain_gear in (True, False):
        text = "\n".join([*health, *_own_numbers(sheet), *_gear(sheet, explain_gear, with_secrets)])
        if length(text) <= room:
            break
    return clip(text, room).splitlines()


def _line(fact: Fact) -> str:
    return f"{bold(fact.label)}: {fact.meaning}"


def _own_numbers(sheet: Sheet) -> Iterator[str]:
    own = facts.of_sheet(sheet)
    del own["health"]
    yield f"{_line(own.pop('speed'))}. {_attack_costs(sheet)}"
    if sheet.health_per_speed < sheet.health:
        yield f"**Wounds**: every {sheet.health_per_speed} health lost takes an action away"
    yield from (_line(fact) for field, fact in own.items() if field not in _ONLY_IF_SET or getattr(sheet, field))


def _attack_costs(sheet: Sheet) -> str:
    if sheet.speed > 1:
        return "A quick attack costs 1, a powerful one 2"
    return "It pays for a quick attack, or a powerful one while you have over half your health"


def _gear(sheet: Sheet, explain: bool, with_secrets: bool) -> Iterator[str]:
    explained: set[str] = set()

    def item(title: str, numbers: Collection[Fact]) -> list[str]:
        """Numbers whose explanation has been given higher up share the last line."""
        if not explain:
            return [f"{title}: {escape(', '.join(fact.label for fact in numbers))}"]
        new = [fact for fact in numbers if fact.meaning not in explained]
        explained.update(fact.meaning for fact in new)
        known = " · ".join(bold(fact.label) for fact in numbers if fact not in new)
        return ["", title, *(f"> {line}" for line in (*map(_line, new), known) if line)]

    for weapon in sheet.weapons:
        slot = facts.of_slot(sheet, weapon)
        hands = ", needs both hands" if weapon.hands == 2 and weapon.slot == "stowed" else ""
        meaning = f": {slot.meaning}" if explain and slot.meaning else ""
        yield from item(f"⚔️ {bold(weapon.name)} ({slot.label}{hands}){meaning}", facts.of_weapon(weapon).values())
    for piece in sheet.armor:
        yield from item(f"🪖 {bold(piece.name)} (armor)", facts.of_armor(sheet, piece).values())
    for x in sheet.manoeuvres:
        yield from item(f"💫 {bold(x.name)} (manoeuvre)", facts.of_manoeuvre(x, with_secrets=with_secrets))
    if sheet.skills:
        levels = " · ".join(escape(facts.of_skill(skill).label) for skill in sheet.skills)
        yield from ("", f"**Skills**, added to your die in a /check: {levels}")
