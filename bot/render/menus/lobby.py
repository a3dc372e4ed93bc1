"""The private messages behind the lobby's buttons."""

from bot.controls.channel import StartButton
from bot.controls.characters import OpenBuilderButton
from bot.controls.friendly import CopyChoice
from bot.controls.general import TutorialButton
from bot.controls.menus import PageOf
from bot.controls.preparing import FoeChoice, HeroChoice, SideChoice, SideName, UseStrikeBackButton
from bot.fight.seat import Autoplay
from bot.fight.state import FOES, PARTY
from bot.fight.visible import View
from bot.files import ready_sheets
from bot.render.counters import side_points
from bot.render.menus.parts import paged_select
from bot.render.message import OPTION_LIMIT, Button, Card, Message, Option, Select, one_page
from bot.render.scope import this_fight
from bot.render.sheets import points_line, sheet_lines, speed
from bot.render.text import bold, escape, listing
from bot.store.characters import Character
from rules.points.prices import points

PLAYED_BY: dict[Autoplay, tuple[str, str]] = {
    "off": ("Played by the GM", "Autoplay is off"),
    "easy": ("Autoplay: easy", "The bot attacks and strikes back"),
    "hard": ("Autoplay: hard", "The bot picks targets, joins in, covers and uses the map"),
}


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


def foe_menu(
    view: View, foes: list[tuple[str, Character]], how_many: int, autoplay: Autoplay, page: PageOf | None
) -> Message:
    """The GM's menu for adding `how_many` copies of one of the `foes`. Ready-made heroes are not offered."""
    ready, here = ready_sheets.FOES, this_fight(view)

    def about(name: str, foe: Character) -> str:
        numbers = f"{points(foe.sheet)} points, health {foe.sheet.health}, speed {speed(foe.sheet)}"
        return numbers if foe.id or name not in ready else f"{ready[name].about} ({numbers})"

    counts = [Option(f"{n} at a time", str(n), chosen=n == how_many) for n in range(1, 13)]
    players = tuple(Option(label, level, detail, level == autoplay) for level, (label, detail) in PLAYED_BY.items())
    options = [Option(name, f"={name}", about(name, foe)) for name, foe in foes if foe.id or name in ready]
    present = [escape(fighter.name) for fighter in view.encounter if not view.fight.seats[fighter.id].user]
    rows = (
        *paged_select("How many", FoeChoice("count", how_many, autoplay, **here), counts, page),
        Select("Played by", FoeChoice("autoplay", how_many, autoplay, **here), players),
        *paged_select("Add a foe…", FoeChoice("add", how_many, autoplay, **here), options, page),
        (Button("Start the fight", StartButton(**here), "primary"),),
    )
    hint = "-# /encounter add can also name them, hide their numbers or catch them by surprise."
    return Message(f"So far: {listing(present) or 'none'}.\n{side_points(view)}\n{hint}", rows=rows)


def copy_menu(view: View, offers: list[tuple[str, str | None]], page: PageOf | None) -> Message:
    """Offers what a spar or duel can be entered with, given as names with a line about each hero."""
    options = [Option(name, f"={name}", about or "Your own character") for name, about in offers]
    select = Select("Choose a fighter…", CopyChoice(**this_fight(view)), one_page(options, page and page.number))
    return Message("Pick whom to fight with. It is only a copy.", rows=(select,))
