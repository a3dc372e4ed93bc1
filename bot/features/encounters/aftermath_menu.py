"""A GM's menu after a fight: awards, the weapons that were taken, and the deeds that might be kept."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.controls.base import Control, FormControl
from bot.controls.general import OpenBuilderButton
from bot.fight.spoils import ImprovisedDeed, Loot
from bot.fight.visible import View
from bot.files.sheets.sheet_fields import MANOEUVRE
from bot.render import sheets
from bot.render.message import (
    CONTENT_LIMIT,
    LABEL_LIMIT,
    OPTION_LIMIT,
    Button,
    Form,
    FormField,
    Message,
    Option,
    Row,
    Select,
)
from bot.render.text import bold, clip, escape, listing, plural
from bot.store.characters import Character
from rules import Manoeuvre, Sheet, Weapon
from rules.model.sheet import MAX_NAME
from rules.points.prices import points

AWARDS = (5, 10, 20, 30, 50)
_MAY_BE_PAID = "⚠️ This fight is from before awards were recorded, so it may have been paid already: see /gm audit."


class LootOffer(NamedTuple):
    """Loot, with its taker's character and the weapon as they are today. An `owner` has it on their sheet."""

    loot: Loot
    taker: Character
    weapon: Weapon
    owner: Character | None

    @property
    def value(self) -> str:
        """The value of the option that has it kept. It names the owner, since the GM agrees to who loses it."""
        return f"{self.loot.id}={self.owner.id if self.owner else 0}"


class AwardButton(Control, verb="award"):
    """Awards points to those who were in the fight with this id, if their awards still come to `so_far`."""

    fight: int
    points: int
    so_far: int


class LootChoice(Control, verb="loot"):
    """Lets a fighter keep a weapon that it took in the fight with this id."""

    fight: int
    value: str = ""
    """See `LootOffer.value`."""


class DeedChoice(Control, verb="deed"):
    """Opens the form that keeps an improvised deed of the fight with this id as a manoeuvre."""

    fight: int
    value: str = ""
    """The number of the deed's step and the id of its fighter, with an equals sign between."""


class DeedForm(FormControl, verb="deed-kept"):
    """A new manoeuvre for the sheet of that fighter, in the fight with this id."""

    fight: int
    fighter: int


def spoils_menu(
    view: View, party: Sequence[Character], loot: Sequence[LootOffer], deeds: Sequence[ImprovisedDeed], lead: str = ""
) -> Message:
    """The menu for the fight and the `party` that was in it. It offers an award until one has been paid."""
    fielded: Counter[str] = Counter()
    for fighter in (*view.encounter, *view.encounter.departed):
        fielded[fighter.side] += points(fighter.own_sheet)
    lines, rows = [lead, f"**After {escape(view.fight.name)}**"], list[Row]()
    if paid := view.fight.awarded:
        lines.append(f"This fight has been paid already: {plural(paid, 'point')} each. /campaign award gives more.")
    elif party:
        so_far = listing([f"{escape(c.name)} {c.balance.awarded}" for c in party])
        sides = listing([f"{escape(side)} {total}" for side, total in fielded.items()], 4)
        lines += [
            _MAY_BE_PAID * (view.fight.awarded is None),
            f"Award points to each? Awarded so far: {so_far}.",
            f"-# The sides' sheets were worth: {sides}. /campaign award gives any amount.",
        ]
        total = sum(c.balance.awarded for c in party)
        rows.append(tuple(Button(f"Award {n}", AwardButton(view.id, n, total)) for n in AWARDS))
    if loot:
        rows.append(Select("Let a weapon be kept…", LootChoice(view.id), tuple(map(_loot_option, loot[:OPTION_LIMIT]))))
    lines.append("-# /weapon give and /armor give, with a foe as `character`, hand out the rest.")
    return Message(clip("\n".join(filter(None, lines)), CONTENT_LIMIT), rows=(*rows, *deed_select(view, deeds)))


def _loot_option(offer: LootOffer) -> Option:
    loss = f"{offer.owner.name} loses {offer.weapon.name}: " if offer.owner else ""
    return Option(f"{offer.taker.name} keeps {offer.loot.weapon.name}", offer.value, loss + sheets.weapon(offer.weapon))


def deed_select(view: View, deeds: Sequence[ImprovisedDeed]) -> list[Row]:
    """A row that offers to keep one of the deeds, if there are any."""
    options = [
        Option(x.description, deed_value(x), f"{view.name(x.declared.fighter)}, {x.declared.cost}") for x in deeds
    ]
    select = Select("Keep a deed as a manoeuvre…", DeedChoice(view.id), tuple(options[:OPTION_LIMIT]))
    return [select] if options else []


def deed_value(deed: ImprovisedDeed) -> str:
    """The value of the option that has it kept."""
    return f"{deed.step}={deed.declared.fighter}"


def by_description(deeds: Iterable[ImprovisedDeed]) -> dict[str, ImprovisedDeed]:
    """The newest deed with each description, which is cut to what an option can hold."""
    found: dict[str, ImprovisedDeed] = {}
    for deed in deeds:
        found.setdefault(clip(deed.description, LABEL_LIMIT), deed)
    return found


def deed_form(sheet: Sheet, deed: ImprovisedDeed, drafted: Manoeuvre, control: DeedForm) -> Form:
    """The form for a manoeuvre, with a line for each of its fields."""
    shown = {field: getattr(drafted, field) for field in MANOEUVRE[1:]}
    in_words = {field: ("yes" if x else "no") if isinstance(x, bool) else x for field, x in shown.items()}
    lines = "\n".join(f"{field.replace('_', ' ')}: {x}" for field, x in in_words.items())
    fields = (
        FormField("name", "Name", deed.description[:MAX_NAME].strip(), required=True, longest=MAX_NAME),
        FormField("numbers", "Its terms. Uses or rounds of 0: no limit", lines, required=True, longest=600, lines=True),
    )
    return Form(f"A manoeuvre for {sheet.name}", control, fields)


def awarded(amount: int, party: Sequence[Character]) -> str:
    """Says who has got the points, or lost them. It is also the audit trail's line."""
    who = listing([bold(character.name) for character in party], 20)
    each = " each" * (len(party) > 1)
    if amount < 0:
        return f"Took back up to {plural(-amount, 'awarded point')}{each} from {who}."
    return f"Awarded {plural(amount, 'point')}{each} to {who}."


def award_announced(amount: int, party: Sequence[Character], *, players_build: bool) -> Message:
    """Tells the channel of an award, with a button to spend it unless only GMs write sheets."""
    spend = Button("Spend points", OpenBuilderButton(party[0].id if len(party) == 1 else -1), "primary")
    return Message(awarded(amount, party), rows=((spend,),) if amount > 0 and players_build else ())
