"""The ephemeral menus and messages for someone who is joining a fight."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import deque
from dataclasses import dataclass

from bot.controls.base import Control
from bot.controls.general import OpenBuilderButton, TutorialButton
from bot.fight.state import FOES, PARTY
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.render.message import OPTION_LIMIT, Button, Card, Message, Option, Select, one_page
from bot.render.scope import this_fight
from bot.render.sheets import points_line, sheet_lines
from bot.render.text import bold, escape, listing
from rules.points.prices import points

_MAX_SIDE_BYTES = 42


@dataclass(frozen=True)
class SideName:
    """A side's name in a custom id. It is truncated to fit, and base64-encoded because it may contain colons."""

    name: str

    def __str__(self) -> str:
        return urlsafe_b64encode(self.name.encode()[:_MAX_SIDE_BYTES]).decode()

    @classmethod
    def read(cls, parts: deque[str]) -> "SideName":
        """Parses the part that `__str__` wrote, removing it from the front of `parts`."""
        return cls(urlsafe_b64decode(parts.popleft()).decode(errors="ignore"))


class HeroChoice(Control, verb="hero"):
    """Gives `user` the picked ready-made hero as their own character, and adds it to the fight on `side`."""

    user: int
    side: SideName
    hero: str = ""


class UseStrikeBackButton(Control, verb="strike-back"):
    """Makes the fighter hit back automatically when attacked, so that windows never wait for its player."""

    fighter: int


class SideChoice(Control, verb="side"):
    """Joins on the picked side, or in a lobby switches to it."""

    value: str = ""
    """"=" and the side's name."""


def hero_menu(view: View, user: int, side: str, budget: int) -> Message:
    """Builds the menu of ready-made heroes within the `budget`. Those that are not in the fight yet come first."""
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
    """Builds the menu of sides: Party, Foes, and any other side that has a fighter."""
    sides = list(dict.fromkeys((PARTY, FOES, *view.sides)))[:OPTION_LIMIT]
    on_it = {side: [fighter.name for fighter in view.encounter if fighter.side == side] for side in sides}
    options = tuple(Option(side, f"={side}", listing(on_it[side], 4) or "Nobody yet") for side in sides)
    hint = "Pick the side to fight on.\n-# /encounter join with `side` begins a new one."
    return Message(hint, rows=(Select("Choose a side…", SideChoice(**this_fight(view)), options),))


def welcome(view: View, fighter: int) -> Message:
    """Shows a new player their hero's sheet, and offers the tutorial."""
    sheet = view.encounter[fighter].sheet
    card = Card("\n".join([points_line(sheet), *sheet_lines(sheet)]), escape(view.name(fighter)))
    tour = Button("Learn it in two minutes", TutorialButton())
    return Message("You are in. Once the GM starts, the last message's buttons play your turns.", card, ((tour,),))


def offer_to_strike_back(view: View, fighter: int) -> Message:
    """Suggests automatic reactions to someone who has joined a slow fight, in which a window can last hours."""
    return Message(
        f"{bold(view.name(fighter))} is in. This fight is played by post, so each window can wait hours for you. "
        "With **strike-back** it never does: you hit back by yourself when attacked. /reactions changes it again.",
        rows=((Button("Use strike-back", UseStrikeBackButton(fighter, **this_fight(view)), "primary"),),),
    )
