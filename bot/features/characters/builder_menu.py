"""The menus and controls of /character build. They show the sheet's points, and what each choice would cost.

A `Part` is one adjustable number on the sheet, such as its health or a weapon's power.
"""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from bot import content
from bot.controls.base import Control, FormControl
from bot.controls.channel import name_key
from bot.controls.paging import PageOf
from bot.files import ready_sheets
from bot.render import sheets
from bot.render.message import (
    CARD_LIMIT,
    OPTION_LIMIT,
    Button,
    Card,
    Form,
    FormField,
    Message,
    Option,
    Row,
    Select,
    one_page,
)
from bot.render.text import clip, escape, shorten
from bot.store.characters import Character
from rules import Sheet, Skill, Weapon
from rules.model.sheet import MAX_GEAR, MAX_NAME, MAX_SKILLS, Slot
from rules.points.budgets import NEW_CHARACTER, PointBalance
from rules.points.building import Part, owner_of, parts_of, stepped, with_items
from rules.points.prices import points

_EXPLANATIONS = {
    "health": "The wounds that it takes to bring you down.",
    "speed": "Your actions in a round. At speed 1 a powerful blow costs only that one.",
    "power": "Your unarmed blows and holds. A weapon has its own power.",
    "agility": "Dodging missiles, keeping your feet, and fighting unarmed.",
    "grappling": "Holds, throws and disarming, and resisting them.",
    "stride": "The metres that you move before each action.",
    "swimming": "The metres that you swim before each action.",
    "flying": "The metres that you fly before each action.",
    "reach": "How far your unarmed blows reach, and how far you climb.",
    "swim_skill": "Each level takes 1 off the -4 for fighting in water.",
    "regeneration": "Extra damage healed in each week of rest.",
    "weapons combat": "Added to your die when you attack or parry with it. Nothing counts for more.",
    "weapons power": "The harm of a powerful blow or a shot. A quick blow does half.",
    "armor cover": "How many of the die's six faces it covers.",
    "armor absorption": "How much it takes off a blow that it covers.",
    "skills level": "Added to your die in a /check. It never counts in a fight.",
}
_SLOTS: dict[Slot, str] = {"main": "Main hand", "second": "Second hand", "stowed": "Stow"}
_LONGEST_NAME = 20

BuildStep = Literal["less", "more", "drop", "main", "second", "stowed", "save", "rename", "restart", "cancel"]


class DraftView(NamedTuple):
    """An unsaved character, as the builder displays it. `name` is empty until it has been named."""

    id: int
    name: str
    sheet: Sheet
    balance: PointBalance
    budget: int
    is_new: bool


class BuildButton(Control, verb="build-step"):
    """A builder button. `draft` is the unsaved character's id, and `part` is a hash that names the selected stat."""

    draft: int
    step: BuildStep
    part: int = 0


class BuildChoice(Control, verb="build-pick"):
    """A builder select. `draft` is the unsaved character's id, and `part` is a hash that names the selected stat."""

    draft: int
    select: Literal["start", "part", "weapon", "extra"]
    part: int = 0
    value: str = ""
    """Either "kind=name" (such as "hero=Duelist" or "skill=Stealth"), a `part_key` or a `page_value`."""


class BuildNameForm(FormControl, verb="build-name"):
    """The form that names a draft. If `saves` is 1, submitting it also saves the character."""

    draft: int
    saves: int = 0


def part_key(part: Part) -> int:
    """Hashes a `Part` (one number on a sheet, such as health), since its name may be too long for a custom id."""
    return name_key(f"{part.group}/{part.name}/{part.field}")


def start_menu(draft: int, name: str, budget: int, own: list[Character]) -> Message:
    """Asks what to start from: one of the caller's `own` characters, a blank sheet or a ready-made hero."""
    new = [Option("From nothing", "blank=", f"Unarmed, with low numbers ({points(Sheet(''))} points)")]
    new += [
        Option(x, f"hero={x}", f"{points(hero.sheet)} points: {hero.about}") for x, hero in ready_sheets.HEROES.items()
    ]
    improving = [Option(f"Improve {c.name}", f"own={c.id}", f"{points(c.sheet)} points now") for c in own]
    options = (*improving[: OPTION_LIMIT - len(new)], *new)
    limit = f"The budget is **{budget} points**." if budget else f"A new hero has about {NEW_CHARACTER} points."
    told = (
        f"What does {f'**{escape(name)}**' if name else 'your character'} start from? All of it can be changed. {limit}"
    )
    cancel = Button("Cancel", BuildButton(draft, "cancel"))
    return Message(told, rows=(Select("Start from…", BuildChoice(draft, "start"), options), (cancel,)))


def builder(view: DraftView, key: int, page: PageOf | None = None) -> Message:
    """Renders the builder, with buttons for the part whose `part_key` is `key`, or else for the first part."""
    sheet, parts = view.sheet, list(parts_of(view.sheet))
    part = next((part for part in parts if part_key(part) == key), parts[0])
    key = part_key(part)
    numbers = [
        Option(f"{_name(x)} {_value(sheet, x)}", str(part_key(x)), _cost_to_raise(sheet, x), x == part) for x in parts
    ]
    # The placeholder names the selected part. `mano demo` would keep showing a `chosen` option after gear is added.
    shown = tuple(option._replace(chosen=False) for option in one_page(numbers, page.number if page else None))
    rows: list[Row] = [
        Select(f"Change: {_name(part)} {_value(sheet, part)}", BuildChoice(view.id, "part", key), shown),
        tuple(_part_buttons(view, part)),
    ]
    if weapons := tuple(_weapon_options(sheet)):
        rows.append(Select("Add a weapon…", BuildChoice(view.id, "weapon", key), weapons))
    if extras := tuple(_armor_and_skill_options(sheet)):
        rows.append(Select("Add armor or a skill…", BuildChoice(view.id, "extra", key), extras))
    others: list[tuple[str, BuildStep]] = [("Rename" if view.name else "Name it", "rename"), ("Cancel", "cancel")]
    others[1:1] = [("Restart", "restart")] * view.is_new
    save = Button("Save", BuildButton(view.id, "save", key), "success")
    rows.append((save, *(Button(label, BuildButton(view.id, step, key)) for label, step in others)))
    explanation = _EXPLANATIONS[f"{part.group} {part.field}" if part.group else part.field]
    # The points go last, next to the buttons, so that a phone shows them without scrolling.
    lines = [*_warnings(sheet), f"**{escape(_name(part))}**: {explanation}", _points_line(view)]
    tail = "\n\n" + "\n".join(lines)
    text = clip("\n".join(sheets.sheet_lines(sheet)), CARD_LIMIT - 2 * len(tail)) + tail
    return Message(card=Card(text, escape(view.name or "A new character")), rows=tuple(rows))


def _points_line(view: DraftView) -> str:
    line = sheets.points_line(view.sheet, view.balance, view.budget)
    return line if view.budget else f"{line} · a new hero has about {NEW_CHARACTER}"


def _warnings(sheet: Sheet) -> Iterator[str]:
    if not sheet.weapons:
        yield "⚠️ It has no weapon, so it fights with its own power and agility."
    elif not any(weapon.natural or weapon.slot != "stowed" for weapon in sheet.weapons):
        yield "⚠️ All its weapons are stowed, so it begins a fight with empty hands."


def _name(part: Part) -> str:
    field = part.field.replace("_", " ")
    if part.group is None:
        return field.capitalize()
    return part.name if part.group == "skills" else f"{part.name}: {field}"


def _value(sheet: Sheet, part: Part) -> str:
    return f"{getattr(owner_of(sheet, part), part.field):g}" if part.group else sheets.numbers(sheet)[part.field]


def _price_change(old: Sheet, new: Sheet) -> str:
    return f"{points(new) - points(old):+}".replace("-", "−")


def _cost_to_raise(sheet: Sheet, part: Part) -> str:
    higher = stepped(sheet, part, 1)
    return "at its highest" if higher == sheet else f"{_value(higher, part)} would cost {_price_change(sheet, higher)}"


def _part_buttons(view: DraftView, part: Part) -> Iterator[Button]:
    """Yields the selected number's buttons. Lower and Raise are kept at its limits, so that the others don't move."""
    sheet, key = view.sheet, part_key(part)
    ways: tuple[tuple[BuildStep, int, str, str], ...] = (
        ("less", -1, "Lower", "Lowest"),
        ("more", 1, "Raise", "Highest"),
    )
    for step, by, verb, end in ways:
        new = stepped(sheet, part, by)
        label = end if new == sheet else f"{verb} to {_value(new, part)} ({_price_change(sheet, new)})"
        yield Button(label, BuildButton(view.id, step, key), "secondary" if new == sheet else "primary")
    if isinstance(owner := owner_of(sheet, part), Weapon):
        yield from (Button(label, BuildButton(view.id, x, key)) for x, label in _SLOTS.items() if x != owner.slot)
    if part.group:
        yield Button(f"Drop {shorten(part.name, _LONGEST_NAME)}", BuildButton(view.id, "drop", key), "danger")


def _weapon_options(sheet: Sheet) -> Iterator[Option]:
    for name, weapon in ready_sheets.WEAPONS.items() if len(sheet.weapons) < MAX_GEAR else ():
        armed = with_items(sheet, "weapons", (*sheet.weapons, weapon.but(slot="stowed")))
        yield Option(f"{name} ({_price_change(sheet, armed)})", f"weapon={name}", sheets.weapon(weapon))


def _armor_and_skill_options(sheet: Sheet) -> Iterator[Option]:
    for name, piece in ready_sheets.ARMOR.items() if len(sheet.armor) < MAX_GEAR else ():
        armored = with_items(sheet, "armor", (*sheet.armor, piece))
        yield Option(f"{name} ({_price_change(sheet, armored)})", f"armor={name}", f"Armor: {sheets.armor(piece)}")
    for name, about in content.SKILLS.items() if len(sheet.skills) < MAX_SKILLS else ():
        if sheet.level_in(name) is None:
            skilled = with_items(sheet, "skills", (*sheet.skills, Skill(name, 1)))
            yield Option(f"{name} ({_price_change(sheet, skilled)})", f"skill={name}", f"Skill: {about.lower()}")


def name_form(name: str, control: BuildNameForm) -> Form:
    """Asks for the character's name."""
    return Form("Its name", control, (FormField("name", "Name", name, required=True, longest=MAX_NAME),))
