"""The private menus and replies for someone who is joining a fight."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from bot.controls.base import Control
from bot.controls.general import OpenBuilderButton, TutorialButton
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.render.message import OPTION_LIMIT, Button, Card, Message, Option, Select, one_page
from bot.render.scope import this_fight
from bot.render.sheets import points_line, sheet_lines
from bot.render.text import bold, escape, listing, mention
from bot.store.characters import Character
from rules.points.prices import points

_ROOM_FOR_A_SIDE = 42


@dataclass(frozen=True)
class SideName:
    """A side's name in an id, which has room for only so many bytes of it, and cannot hold its colons."""

    name: str

    def __str__(self) -> str:
        return urlsafe_b64encode(self.name.encode()[:_ROOM_FOR_A_SIDE]).decode()

    @classmethod
    def read(cls, parts: deque[str]) -> "SideName":
        """Takes the part that `__str__` wrote off the front of an id."""
        return cls(urlsafe_b64decode(parts.popleft()).decode(errors="ignore"))


class HeroChoice(Control, verb="hero"):
    """Makes the ready-made hero a character of that user, and brings it in on that side."""

    user: int
    side: SideName
    hero: str = ""


class UseStrikeBackButton(Control, verb="strike-back"):
    """Sets the fighter's reactions to strike-back."""

    fighter: int


class SideChoice(Control, verb="side"):
    """Joins on that side, or in a lobby goes over to it."""

    value: str = ""
    """Its name after an equals sign."""


def hero_menu(view: View, user: int, side: str, budget: int) -> Message:
    """Offers the heroes within the `budget` to someone who has no character, those not yet in the fight first."""
    playing = {fighter.name for fighter in view.encounter}
    options = [
        Option(name, name, f"{hero.about} ({points(hero.sheet)} points)")
        for name, hero in sorted(ready_sheets.HEROES.items(), key=lambda pair: pair[0] in playing)
        if not budget or points(hero.sheet) <= budget
    ]
    build = (Button("Build my own", OpenBuilderButton()),)
    if not options:
        return Message(
            f"No ready-made hero is within the budget of {budget}. Build one, then press **Join**.", rows=(build,)
        )
    choice = HeroChoice(user, SideName(side), **this_fight(view))
    return Message(
        "Pick a hero. It becomes your own character, to keep and to change.\n"
        "-# These are the bot's own, not the game's. /character create and /character import make others.",
        rows=(Select("Choose a hero…", choice, one_page(options)), build),
    )


def side_menu(view: View) -> Message:
    """Offers the two usual sides, and any other that has someone on it."""
    sides = list(dict.fromkeys((PARTY, FOES, *view.sides)))[:OPTION_LIMIT]
    on_it = {side: [fighter.name for fighter in view.encounter if fighter.side == side] for side in sides}
    options = tuple(Option(side, f"={side}", listing(on_it[side], 4) or "Nobody yet") for side in sides)
    hint = "Pick the side to fight on.\n-# /encounter join with `side` begins a new one."
    return Message(hint, rows=(Select("Choose a side…", SideChoice(**this_fight(view)), options),))


def welcome(view: View, fighter: int) -> Message:
    """Shows a new player their hero's sheet, and offers the guided fight."""
    sheet = view.encounter[fighter].sheet
    card = Card("\n".join([points_line(sheet), *sheet_lines(sheet)]), escape(view.name(fighter)))
    tour = Button("Learn it in two minutes", TutorialButton())
    return Message("You are in. Once the GM starts, the last message's buttons play your turns.", card, ((tour,),))


def offer_to_strike_back(view: View, fighter: int) -> Message:
    """Suggests automatic reactions to someone who has joined a fight by post."""
    return Message(
        f"{bold(view.name(fighter))} is in. This fight is played by post, so each window can wait hours for you. "
        "With **strike-back** it never does: you hit back by yourself when attacked. /reactions changes it again.",
        rows=((Button("Use strike-back", UseStrikeBackButton(fighter, **this_fight(view)), "primary"),),),
    )


def joined(seat: Seat) -> str:
    """Confirms that the caller is in the fight."""
    return f"You are in, as {bold(seat.name)}. /character show has your sheet."


def on_the_side(side: str) -> str:
    """Confirms which side the caller is on."""
    return f"You are on the side of {bold(side)}."


def back_on_the_old_sheet(seat: Seat) -> str:
    """For a character whose sheet was edited while it was out of the fight."""
    return f"{bold(seat.name)} comes back on the sheet that it left with, until a GM uses /gm sync-sheet."


def on_loan(seat: Seat) -> str:
    """For a GM who has brought in one member's character for another to play."""
    return (
        f"{mention(seat.user)} plays {bold(seat.name)} in this fight, and it stays {mention(seat.owner)}'s character. "
        "After the fight, /character give hands it over for good."
    )


def left_out(missing: Iterable[Character]) -> str:
    """Names those of the last party who could not be brought in."""
    return f"Left out, being in another fight or benched: {listing([escape(each.name) for each in missing])}."
