"""Small edits to a sheet: raising or lowering a number, adding or removing gear, and changing a weapon's slot."""

from collections.abc import Iterator
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple

from rules.model.sheet import BOUNDS, MAX_SPEED, Sheet, Slot, Weapon, check_sheet

Group = Literal["weapons", "armor", "skills", "manoeuvres"]
_GROUPS: tuple[Group, ...] = ("weapons", "armor", "skills", "manoeuvres")
_FIGHTING = ("health", "speed", "power", "agility", "grappling")
_OTHERS = ("stride", "swimming", "flying", "reach", "swim_skill", "regeneration")
_STEPPED: dict[Group, tuple[str, ...]] = {
    "weapons": ("combat", "power"),
    "armor": ("cover", "absorption"),
    "skills": ("level",),
}
_SPEEDS = [(1, slow) for slow in (4, 3, 2)] + [(speed, 1) for speed in range(1, MAX_SPEED + 1)]
_STEPS = {"stride": 0.5, "reach": 0.5}


class Part(NamedTuple):
    """Names one editable stat. For a sword's power, `field` is "power", `group` is "weapons" and `name` is "Sword"."""

    field: str
    group: Group | None = None
    name: str = ""


def parts_of(sheet: Sheet) -> Iterator[Part]:
    """Yields the numbers that the builder can raise or lower, the most important in a fight first."""
    yield from map(Part, _FIGHTING)
    for group, stepped_fields in _STEPPED.items():
        names = dict.fromkeys(item.name for item in getattr(sheet, group))
        yield from (Part(field, group, name) for name in names for field in stepped_fields)
    yield from map(Part, _OTHERS)


def owner_of(sheet: Sheet, part: Part) -> Any:
    """Returns the object that has the part's field: the sheet, or its first weapon, armor or skill of that name."""
    return next(item for item in getattr(sheet, part.group) if item.name == part.name) if part.group else sheet


def stepped(sheet: Sheet, part: Part, by: int) -> Sheet:
    """Returns the sheet with the number changed by `by` increments, within its bounds. Never lowers it below 0."""
    if part.field == "speed":
        at = _SPEEDS.index((sheet.speed, sheet.slow)) + by
        speed, slow = _SPEEDS[min(max(at, 0), len(_SPEEDS) - 1)]
        return replace(sheet, speed=speed, slow=slow)
    owner, (low, high) = owner_of(sheet, part), BOUNDS[part.field]
    old = sheet.grapple if part.field == "grappling" else getattr(owner, part.field)
    new = min(max(round(old + by * _STEPS.get(part.field, 1), 2), low, min(0, old)), high)
    if new == old:
        return sheet
    changes: dict[str, Any] = {part.field: None if part.field == "grappling" and new == sheet.agility else new}
    if part.group is None:
        return replace(sheet, **changes)
    items = list(getattr(sheet, part.group))
    items[items.index(owner)] = replace(owner, **changes)
    return with_items(sheet, part.group, items)


def with_items(sheet: Sheet, group: Group, items: Any) -> Sheet:
    """Returns the sheet with `items` in place of its weapons, armor, skills or manoeuvres."""
    changes: dict[str, Any] = {group: tuple(items)}
    return replace(sheet, **changes)


def without(sheet: Sheet, group: Group, item: object) -> Sheet:
    """Returns the sheet with `item` removed from its weapons, armor, skills or manoeuvres."""
    items = list(getattr(sheet, group))
    items.remove(item)
    return with_items(sheet, group, items)


def with_weapon(sheet: Sheet, weapon: Weapon, slots: tuple[Slot, ...] = ("main",)) -> Sheet:
    """Returns the sheet with the weapon added: in the first free one of `slots` if hands allow, or else stowed."""
    taken = {other.slot for other in sheet.weapons}
    slot = next((slot for slot in slots if slot not in taken and weapon.hands <= sheet.free_hands), "stowed")
    return check_sheet(replace(sheet, weapons=(*sheet.weapons, weapon.but(slot=slot, fired=0))))


def wielding(sheet: Sheet, name: str, slot: Slot) -> Sheet:
    """Returns the sheet with the named weapon in the slot. Stows any weapon that used the slot or a needed hand."""
    moved = next(weapon for weapon in sheet.weapons if weapon.name == name)

    def placed(weapon: Weapon) -> Weapon:
        if weapon is moved:
            return weapon.but(slot=slot)
        in_the_way = slot != "stowed" and (weapon.slot == slot or weapon.hands + moved.hands > 2)
        return weapon.but(slot="stowed") if in_the_way else weapon

    return replace(sheet, weapons=tuple(map(placed, sheet.weapons)))


def only_adds(old: Sheet, new: Sheet) -> bool:
    """Returns whether `new` differs from `old` only by added gear, skills or manoeuvres."""
    for group in _GROUPS:
        new = with_items(new, group, getattr(new, group)[: len(getattr(old, group))])
    return new == old


def rebased(draft: Sheet, old: Sheet, new: Sheet) -> Sheet:
    """Applies the edits that turned `old` into `draft` to `new`, the current sheet. In a conflict, `draft` wins."""
    if new == old:
        return draft
    own = (each.name for each in fields(Sheet) if each.name not in _GROUPS)
    changes = {name: getattr(draft, name) for name in own if getattr(draft, name) != getattr(old, name)}
    if changes.keys() & {"speed", "slow"}:
        changes |= {"speed": draft.speed, "slow": draft.slow}
    merged = replace(new, **changes)
    for group in _GROUPS:
        before, drafted, now = (_by_name(getattr(sheet, group)) for sheet in (old, draft, new))
        edited = {key: x for key, x in drafted.items() if x != before.get(key)}
        kept = [edited.pop(key, x) for key, x in now.items() if key in drafted or key not in before]
        merged = with_items(merged, group, [*kept, *(x for key, x in edited.items() if key not in before)])
    for weapon in merged.weapons:
        merged = wielding(merged, weapon.name, weapon.slot)
    return merged


def _by_name(items: tuple[Any, ...]) -> dict[tuple[str, int], Any]:
    """Keys each item by (name, how many later items have that name), since armor pieces may share a name."""
    return {(x.name, sum(other.name == x.name for other in items[n + 1 :])): x for n, x in enumerate(items)}
