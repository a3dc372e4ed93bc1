"""The character builder. Every drawing shows the points, and what each choice would add to them."""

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

CANCELLED = "Nothing was changed."
_WHAT_FOR = {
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


class Bench(NamedTuple):
    """A draft as it is shown: its id, its sheet, and what its character may spend. `name` is empty until it has one."""

    id: int
    name: str
    sheet: Sheet
    balance: PointBalance
    budget: int
    is_new: bool


class BuildButton(Control, verb="build-step"):
    """A press in the builder whose draft has this id. `part` is the `part_key` of the number that it was drawn for."""

    draft: int
    step: BuildStep
    part: int = 0


class BuildChoice(Control, verb="build-pick"):
    """A pick in the builder whose draft has this id."""

    draft: int
    select: Literal["start", "part", "weapon", "extra"]
    part: int = 0
    value: str = ""
    """What is started from or added, after a word for its kind and an equals sign; a `part_key`; or a `page_value`."""


class BuildNameForm(FormControl, verb="build-name"):
    """A name for the draft with this id. With `saves` at 1, it is then saved."""

    draft: int
    saves: int = 0


def part_key(part: Part) -> int:
    """A number for the part, whose name may not fit an id."""
    return name_key(f"{part.group}/{part.name}/{part.field}")


def start_menu(draft: int, name: str, budget: int, own: list[Character]) -> Message:
    """Offers what to start from: one of the caller's `own` characters to improve, nothing, or a hero."""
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


def builder(bench: Bench, key: int, page: PageOf | None = None) -> Message:
    """The builder, with buttons for the number whose `part_key` is given, or else for the first."""
    sheet, parts = bench.sheet, list(parts_of(bench.sheet))
    part = next((part for part in parts if part_key(part) == key), parts[0])
    key = part_key(part)
    numbers = [
        Option(f"{_name(x)} {_value(sheet, x)}", str(part_key(x)), _next_step(sheet, x), x == part) for x in parts
    ]
    # The placeholder says which one it is. The practice table would go on showing a pick after gear is added.
    shown = tuple(option._replace(chosen=False) for option in one_page(numbers, page.number if page else None))
    rows: list[Row] = [
        Select(
            f"Change: {_name(part)} {_value(sheet, part)}",
            BuildChoice(bench.id, "part", key),
            shown,
        ),
        tuple(_steps(bench, part)),
    ]
    if weapons := tuple(_weapons(sheet)):
        rows.append(Select("Add a weapon…", BuildChoice(bench.id, "weapon", key), weapons))
    if extras := tuple(_extras(sheet)):
        rows.append(Select("Add armor or a skill…", BuildChoice(bench.id, "extra", key), extras))
    ends: list[tuple[str, BuildStep]] = [("Rename" if bench.name else "Name it", "rename"), ("Cancel", "cancel")]
    ends[1:1] = [("Restart", "restart")] * bench.is_new
    save = Button("Save", BuildButton(bench.id, "save", key), "success")
    rows.append((save, *(Button(label, BuildButton(bench.id, step, key)) for label, step in ends)))
    what_for = _WHAT_FOR[f"{part.group} {part.field}" if part.group else part.field]
    # The points go last, next to the buttons, so that a phone shows them without scrolling.
    lines = [*_warnings(sheet), f"**{escape(_name(part))}**: {what_for}", _points(bench)]
    tail = "\n\n" + "\n".join(lines)
    text = clip("\n".join(sheets.sheet_lines(sheet)), CARD_LIMIT - 2 * len(tail)) + tail
    return Message(card=Card(text, escape(bench.name or "A new character")), rows=tuple(rows))


def _points(bench: Bench) -> str:
    line = sheets.points_line(bench.sheet, bench.balance, bench.budget)
    return line if bench.budget else f"{line} · a new hero has about {NEW_CHARACTER}"


def _warnings(sheet: Sheet) -> Iterator[str]:
    if not sheet.weapons:
        yield "⚠️ It has no weapon, so it fights with its own power and agility."
    elif not any(weapon.natural or weapon.slot != "stowed" for weapon in sheet.weapons):
        yield "⚠️ All its weapons are stowed, so it begins a fight with empty hands."


def _name(part: Part) -> str:
    field = part.field.replace("_", " ")
    return (
        field.capitalize() if part.group is None else part.name if part.group == "skills" else f"{part.name}: {field}"
    )


def _value(sheet: Sheet, part: Part) -> str:
    return f"{getattr(owner_of(sheet, part), part.field):g}" if part.group else sheets.numbers(sheet)[part.field]


def _more(old: Sheet, new: Sheet) -> str:
    """What the change adds to the points."""
    return f"{points(new) - points(old):+}".replace("-", "−")


def _next_step(sheet: Sheet, part: Part) -> str:
    higher = stepped(sheet, part, 1)
    return "at its highest" if higher == sheet else f"{_value(higher, part)} would cost {_more(sheet, higher)}"


def _steps(bench: Bench, part: Part) -> Iterator[Button]:
    """Less and more stay where they are at the end of the range, so that a quick tap cannot hit something else."""
    sheet, key = bench.sheet, part_key(part)
    ways: tuple[tuple[BuildStep, int, str, str], ...] = (
        ("less", -1, "Lower", "Lowest"),
        ("more", 1, "Raise", "Highest"),
    )
    for step, by, verb, end in ways:
        new = stepped(sheet, part, by)
        label = end if new == sheet else f"{verb} to {_value(new, part)} ({_more(sheet, new)})"
        yield Button(label, BuildButton(bench.id, step, key), "secondary" if new == sheet else "primary")
    if isinstance(owner := owner_of(sheet, part), Weapon):
        yield from (Button(label, BuildButton(bench.id, x, key)) for x, label in _SLOTS.items() if x != owner.slot)
    if part.group:
        yield Button(f"Drop {shorten(part.name, _LONGEST_NAME)}", BuildButton(bench.id, "drop", key), "danger")


def _weapons(sheet: Sheet) -> Iterator[Option]:
    for name, weapon in ready_sheets.WEAPONS.items() if len(sheet.weapons) < MAX_GEAR else ():
        armed = with_items(sheet, "weapons", (*sheet.weapons, weapon.but(slot="stowed")))
        yield Option(f"{name} ({_more(sheet, armed)})", f"weapon={name}", sheets.weapon(weapon))


def _extras(sheet: Sheet) -> Iterator[Option]:
    for name, piece in ready_sheets.ARMOR.items() if len(sheet.armor) < MAX_GEAR else ():
        armored = with_items(sheet, "armor", (*sheet.armor, piece))
        yield Option(f"{name} ({_more(sheet, armored)})", f"armor={name}", f"Armor: {sheets.armor(piece)}")
    for name, about in content.SKILLS.items() if len(sheet.skills) < MAX_SKILLS else ():
        if sheet.level_in(name) is None:
            skilled = with_items(sheet, "skills", (*sheet.skills, Skill(name, 1)))
            yield Option(f"{name} ({_more(sheet, skilled)})", f"skill={name}", f"Skill: {about.lower()}")


def name_form(name: str, control: BuildNameForm) -> Form:
    """Asks for the character's name."""
    return Form("Its name", control, (FormField("name", "Name", name, required=True, longest=MAX_NAME),))
