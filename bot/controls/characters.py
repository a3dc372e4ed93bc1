"""The controls of the character builder, and of a GM's menu of awards, loot and deeds."""

from typing import Literal

from bot.controls.base import Control, FormControl

BuildStep = Literal["less", "more", "drop", "main", "second", "stowed", "save", "rename", "restart", "cancel"]


class OpenBuilderButton(Control, verb="build"):
    """Opens the builder on the character with this id. With 0 it offers a new one, and with -1 the caller's own."""

    character: int = 0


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


class SpoilsButton(Control, verb="spoils"):
    """Opens the GM's menu of awards, loot and deeds for the fight with this id."""

    fight: int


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
