"""Builds the GM's menu after a fight: points, loot, and deeds (improvised actions) to make manoeuvres."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import field
from typing import NamedTuple

from bot.controls.base import Control, FormControl, Ticked
from bot.controls.general import OpenBuilderButton, StashButton
from bot.controls.scenes import PlaySceneButton
from bot.fight.spoils import Find, ImprovisedDeed, Loot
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
from bot.render.sheets.facts import in_a_line
from bot.render.text import bold, clip, counted, escape, listing, plural
from bot.store.characters import Character
from rules import Manoeuvre, Sheet, Weapon
from rules.model.sheet import MAX_NAME
from rules.points.prices import points

AWARDS = (5, 10, 20, 30, 50)
_MAY_BE_PAID = "⚠️ This fight is from before awards were recorded, so it may have been paid already: see /gm audit."


class LootOffer(NamedTuple):
    """A captured weapon that a GM may let `taker` keep. `owner` is the character whose sheet has it now, if any."""

    loot: Loot
    taker: Character
    weapon: Weapon
    owner: Character | None

    @property
    def value(self) -> str:
        """The select option's value. It includes the owner, so the GM's pick also confirms who loses the weapon."""
        return f"{self.loot.id}={self.owner.id if self.owner else 0}"


class AwardButton(Control, verb="award"):
    """Awards points to a fight's party. Refuses if the sum of their past awards is no longer `so_far`."""

    fight: int
    points: int
    so_far: int


class LootChoice(Control, verb="loot"):
    """Lets a fighter keep a weapon that it captured in the fight with this id."""

    fight: int
    value: str = ""
    """See `LootOffer.value`."""


class ShareLootChoice(Control, verb="share"):
    """Puts the ticked things that the fallen carried into the stash. Each value is the key of a `Find`."""

    fight: int
    keys: Ticked = field(default_factory=Ticked)


class ShareAllLootButton(Control, verb="share-all"):
    """Puts all that the fallen carried into the stash."""

    fight: int


class DeedChoice(Control, verb="deed"):
    """Opens the form that turns one of a fight's improvised deeds into a manoeuvre."""

    fight: int
    value: str = ""
    """See `deed_value`."""


class DeedForm(FormControl, verb="deed-kept"):
    """Adds the manoeuvre that the form describes to the fighter's stored sheet."""

    fight: int
    fighter: int


def spoils_menu(
    view: View,
    party: Sequence[Character],
    loot: Sequence[LootOffer],
    finds: Sequence[list[Find]],
    deeds: Sequence[ImprovisedDeed],
    lead: str = "",
) -> Message:
    """Builds the menu for a fight and its `party`. The award buttons are shown until an award has been paid."""
    fielded: Counter[str] = Counter()
    for fighter in (*view.encounter, *view.encounter.departed):
        fielded[fighter.side] += points(fighter.own_sheet)
    lines, rows = [lead, f"**After the fight:** {escape(view.fight.name)}"], list[Row]()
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
    buttons = [Button("Stash", StashButton())]
    if finds:
        lines.append(f"The fallen left: {listing([escape(counted(x[0].piece.name, len(x))) for x in finds])}.")
        options = tuple(map(_find_option, finds[:OPTION_LIMIT]))
        rows.append(Select("Tick what the party may take…", ShareLootChoice(view.id), options, several=True))
        buttons.insert(0, Button("Share all the loot", ShareAllLootButton(view.id), "primary"))
    if view.fight.from_scene:
        buttons.append(Button("Play it again", PlaySceneButton(view.fight.from_scene)))
    rows += [*deed_select(view, deeds), tuple(buttons)]
    return Message(clip("\n".join(filter(None, lines)), CONTENT_LIMIT), rows=tuple(rows))


def _find_option(alike: list[Find]) -> Option:
    key, piece, owner = alike[0]
    return Option(counted(piece.name, len(alike)), key, f"{in_a_line(piece)} ({owner.name})")


def _loot_option(offer: LootOffer) -> Option:
    loss = f"{offer.owner.name} loses {offer.weapon.name}: " if offer.owner else ""
    return Option(f"{offer.taker.name} keeps {offer.loot.weapon.name}", offer.value, loss + sheets.weapon(offer.weapon))


def deed_select(view: View, deeds: Sequence[ImprovisedDeed]) -> list[Row]:
    """Returns a select of improvised actions that a GM can turn into manoeuvres, or no row if there are none."""
    options = [
        Option(x.description, deed_value(x), f"{view.name(x.declared.fighter)}, {x.declared.cost}") for x in deeds
    ]
    select = Select("Keep a deed as a manoeuvre…", DeedChoice(view.id), tuple(options[:OPTION_LIMIT]))
    return [select] if options else []


def deed_value(deed: ImprovisedDeed) -> str:
    """Returns the deed's value in a select: "12=3" is the deed that fighter 3 declared in step 12."""
    return f"{deed.step}={deed.declared.fighter}"


def by_description(deeds: Iterable[ImprovisedDeed]) -> dict[str, ImprovisedDeed]:
    """Maps each description, clipped to fit an option's label, to the newest deed that has it."""
    found: dict[str, ImprovisedDeed] = {}
    for deed in deeds:
        found.setdefault(clip(deed.description, LABEL_LIMIT), deed)
    return found


def deed_form(sheet: Sheet, deed: ImprovisedDeed, drafted: Manoeuvre, control: DeedForm) -> Form:
    """Builds the form for a new manoeuvre. Its text box is prefilled from `drafted`, as "key: value" lines."""
    shown = {name: getattr(drafted, name) for name in MANOEUVRE[1:]}
    in_words = {name: ("yes" if x else "no") if isinstance(x, bool) else x for name, x in shown.items()}
    lines = "\n".join(f"{name.replace('_', ' ')}: {x}" for name, x in in_words.items())
    fields = (
        FormField("name", "Name", deed.description[:MAX_NAME].strip(), required=True, longest=MAX_NAME),
        FormField("numbers", "Its terms. Uses or rounds of 0: no limit", lines, required=True, longest=600, lines=True),
    )
    return Form(f"A manoeuvre for {sheet.name}", control, fields)


def awarded(amount: int, party: Sequence[Character]) -> str:
    """Returns a line that says who gained or lost the points. The audit trail uses it too."""
    who = listing([bold(character.name) for character in party], 20)
    each = " each" * (len(party) > 1)
    if amount < 0:
        return f"Took back up to {plural(-amount, 'awarded point')}{each} from {who}."
    return f"Awarded {plural(amount, 'point')}{each} to {who}."


def award_announcement(amount: int, party: Sequence[Character], *, players_build: bool) -> Message:
    """Builds the public award message, with a Spend points button unless only GMs may edit sheets."""
    spend = Button("Spend points", OpenBuilderButton(party[0].id if len(party) == 1 else -1), "primary")
    return Message(awarded(amount, party), rows=((spend,),) if amount > 0 and players_build else ())
