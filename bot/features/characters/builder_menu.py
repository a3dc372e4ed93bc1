"""The menus and controls of /character build. They show the bill, and what each choice does and costs.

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
from bot.render.counters import effect_terms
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
from bot.render.sheets import bill, facts
from bot.render.sheets.facts import Fact
from bot.render.text import bold, escape, length, listing, plural, shorten
from bot.store.characters import Character
from rules import Manoeuvre, Sheet, Skill, Weapon
from rules.model.sheet import MAX_GEAR, MAX_MANOEUVRES, MAX_NAME, MAX_SKILLS, Slot
from rules.points.budgets import NEW_CHARACTER, PointBalance
from rules.points.building import Part, owner_of, parts_of, stepped, with_items, without
from rules.points.prices import points

_HOW_TO_CARRY = "A second weapon gives an extra quick attack a round. A stowed one takes an action to draw."
_SLOTS: dict[Slot, str] = {"main": "Main hand", "second": "Second hand", "stowed": "Stow"}
_LONGEST_NAME = 20

BuildStep = Literal[
    "less", "more", "drop", "main", "second", "stowed", "save", "rename", "restart", "cancel", "manoeuvres", "back"
]


class DraftView(NamedTuple):
    """An unsaved character, as the builder displays it. `name` is empty until it has been named."""

    id: int
    name: str
    sheet: Sheet
    balance: PointBalance
    budget: int
    is_new: bool
    to_approve: list[Manoeuvre]
    """The manoeuvres that count only once a GM has agreed to them."""


class BuildButton(Control, verb="build-step"):
    """A builder button. `draft` is the unsaved character's id, and `part` is a hash that names the selected stat."""

    draft: int
    step: BuildStep
    part: int = 0


class BuildChoice(Control, verb="build-pick"):
    """A builder select. `draft` is the unsaved character's id, and `part` is a hash that names the selected stat."""

    draft: int
    select: Literal["start", "part", "weapon", "extra", "manoeuvre"]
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
    numbers = [Option(f"{_name(x)} {_value(sheet, x)}", str(part_key(x)), _detail(sheet, x), x == part) for x in parts]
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
    others.insert(0, ("Manoeuvres…", "manoeuvres"))
    save = Button("Save", BuildButton(view.id, "save", key), "success")
    rows.append((save, *(Button(label, BuildButton(view.id, step, key)) for label, step in others)))
    # The total goes last, near the buttons, so that a phone shows it without scrolling.
    heading = "The bill, in points." + " Of several weapons, you pay for the best." * (len(sheet.weapons) > 1)
    below = [_points_line(view), *_warnings(sheet), *_approval_line(view), "", *_about_the_part(sheet, part)]
    items = bill.bill_lines(sheet, CARD_LIMIT - length("\n".join([heading, "", *below])))
    text = "\n".join([heading, *items, *below])
    return Message(card=Card(text, escape(view.name or "A new character")), rows=tuple(rows))


def manoeuvre_menu(view: DraftView) -> Message:
    """Renders the page on which ready-made manoeuvres are added, and any is dropped."""
    sheet, has = view.sheet, {x.name.casefold() for x in view.sheet.manoeuvres}
    options = []
    for name, x in ready_sheets.MANOEUVRES.items() if len(has) < MAX_MANOEUVRES else ():
        if name.casefold() not in has:
            price = _price_change(sheet, with_items(sheet, "manoeuvres", (*sheet.manoeuvres, x)))
            options.append(Option(f"{name} ({price})", f"manoeuvre={name}", _manoeuvre_detail(x)))
    for x in sheet.manoeuvres:
        price = _price_change(sheet, without(sheet, "manoeuvres", x))
        options.append(Option(f"Drop {x.name} ({price})", f"drop={x.name}", _manoeuvre_detail(x)))
    lines = [
        "A manoeuvre is a special move. One that helps, such as First aid, also works between fights.",
        "",
        *(f"💫 {bold(x.name)}: {escape(_manoeuvre_detail(x))}" for x in sheet.manoeuvres),
        _points_line(view),
        *_approval_line(view),
    ]
    buttons = Button("Save", BuildButton(view.id, "save"), "success"), Button("Back", BuildButton(view.id, "back"))
    rows = Select("Add or drop a manoeuvre…", BuildChoice(view.id, "manoeuvre"), tuple(options)), buttons
    return Message(card=Card("\n".join(lines), escape(view.name or "A new character")), rows=rows)


def _manoeuvre_detail(x: Manoeuvre) -> str:
    """Says in a line what the manoeuvre does, as in "Heals 1 a turn for 3 rounds; full-turn, 1 use a fight"."""
    effect = ", ".join(effect_terms(x)) + (f" for {plural(x.rounds, 'round')}" if x.rounds else "")
    does = [*[f"power {x.power}"] * bool(x.power), *["knocks down"] * x.knock_down, *[effect] * bool(effect_terms(x))]
    terms = [
        x.cost,
        *[f"up to {x.targets} targets"] * (x.targets > 1),
        *[f"{plural(x.uses, 'use')} a fight"] * bool(x.uses),
    ]
    return "; ".join(", ".join(part) for part in (does, terms) if part).capitalize()


def _approval_line(view: DraftView) -> list[str]:
    asked = listing([bold(x.name) for x in view.to_approve])
    return [f"On **Save**, a GM is asked to approve {asked}."] * bool(asked)


def _points_line(view: DraftView) -> str:
    line = sheets.points_line(view.sheet, view.balance, view.budget)
    return line if view.budget else f"{line}\nA new hero has about {NEW_CHARACTER}."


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


def _fact(sheet: Sheet, part: Part) -> Fact:
    owner = owner_of(sheet, part)
    match part.group:
        case "weapons":
            return facts.of_weapon(owner)[part.field]
        case "armor":
            return facts.of_armor(sheet, owner)[part.field]
        case "skills":
            return facts.of_skill(owner)
    return facts.of_sheet(sheet)[part.field]


def _about_the_part(sheet: Sheet, part: Part) -> Iterator[str]:
    yield f"Changing **{escape(_name(part))} {_value(sheet, part)}**: {_fact(sheet, part).meaning}."
    if part.group == "weapons":
        yield _HOW_TO_CARRY


def _price_change(old: Sheet, new: Sheet) -> str:
    change = points(new) - points(old)
    return f"{'costs' if change > 0 else 'saves'} {plural(abs(change), 'point')}" if change else "free"


def _detail(sheet: Sheet, part: Part) -> str:
    """Says what the number does, and what raising it would cost."""
    higher = stepped(sheet, part, 1)
    cost = "At its highest" if higher == sheet else f"Raise to {_value(higher, part)}: {_price_change(sheet, higher)}"
    meaning = _fact(sheet, part).meaning
    return f"{meaning[0].upper()}{meaning[1:]}. {cost}"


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
        yield Option(f"{name} ({_price_change(sheet, armed)})", f"weapon={name}", facts.in_a_line(weapon))


def _armor_and_skill_options(sheet: Sheet) -> Iterator[Option]:
    for name, piece in ready_sheets.ARMOR.items() if len(sheet.armor) < MAX_GEAR else ():
        armored = with_items(sheet, "armor", (*sheet.armor, piece))
        yield Option(f"{name} ({_price_change(sheet, armored)})", f"armor={name}", facts.in_a_line(piece))
    for name, about in content.SKILLS.items() if len(sheet.skills) < MAX_SKILLS else ():
        if sheet.level_in(name) is None:
            skilled = with_items(sheet, "skills", (*sheet.skills, Skill(name, 1)))
            detail = f"Skill, +1 in a /check: {about.lower()}"
            yield Option(f"{name} ({_price_change(sheet, skilled)})", f"skill={name}", detail)


def name_form(name: str, control: BuildNameForm) -> Form:
    """Asks for the character's name."""
    return Form("Name your character", control, (FormField("name", "Name", name, required=True, longest=MAX_NAME),))
