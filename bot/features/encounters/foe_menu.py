"""The GM's menu of foes, for a lobby or a scene."""

from dataclasses import replace
from typing import Literal, NamedTuple

from bot.controls.base import Control
from bot.controls.channel import AddFoesButton, StartButton
from bot.controls.paging import PageOf, page_asked, page_in
from bot.controls.scenes import SceneFoesButton, ShowSceneButton
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import require_gm
from bot.core.presence import read_fight
from bot.core.request import Reply, Request
from bot.core.scene_editing import open_scene
from bot.core.scene_lookup import find_own_scene
from bot.core.seating import foes_of
from bot.features.encounters import foes
from bot.fight.seat import Autoplay
from bot.files import ready_sheets
from bot.render.counters import side_points
from bot.render.message import Button, Message, Option, Select, one_page
from bot.render.sheets import speed
from bot.render.text import escape, listing
from bot.store.characters import Character
from rules.points.prices import points

_PLAYED_BY: dict[Autoplay, tuple[str, str]] = {
    "off": ("Played by the GM", "Autoplay is off"),
    "easy": ("Autoplay: easy", "The bot attacks and strikes back"),
    "hard": ("Autoplay: hard", "The bot picks targets, joins in, covers and uses the map"),
}


class _Arrival(NamedTuple):
    """How the foes that are added come into the fight."""

    label: str
    detail: str
    hidden: bool = False
    surprised: bool = False
    lurking: bool = False
    in_round: int | None = None


_ARRIVALS = {
    "open": _Arrival("In the open", "Players see them and their numbers"),
    "hidden": _Arrival("Hidden numbers", "Players see them, but not their health or chances", hidden=True),
    "surprised": _Arrival("Surprised", "They cannot react before their first turn", surprised=True),
    "lurking": _Arrival("Lurking until you reveal them", "An ambush: players see nothing of them", lurking=True),
    "lurking-hidden": _Arrival(
        "Lurking, with hidden numbers", "Once revealed, their numbers stay secret", True, lurking=True
    ),
    **{
        f"round-{n}": _Arrival(f"Lurking until round {n}", "An ambush that springs by itself", in_round=n)
        for n in range(2, 7)
    },
}


class FoeChoice(Control, verb="foe"):
    """A pick in the GM's menu of foes. The fields in the middle are the menu's settings."""

    select: Literal["count", "autoplay", "arrival", "add"]
    how_many: int
    autoplay: str | None = None
    """None means the campaign's default."""
    arrival: str = "open"
    scene: int = 0
    """The id of the scene to add them to, or 0 for the channel's fight."""
    value: str = ""
    """The new setting, "=" and a foe's name, or a `page_value`."""


@handles(AddFoesButton)
@handles(SceneFoesButton)
async def open_menu(request: Request, scene: int = 0) -> Reply:
    """Shows a GM the menu of foes."""
    return await _menu(request, FoeChoice("add", 1, scene=scene))


@handles(FoeChoice)
async def choose(request: Request, choice: FoeChoice) -> Reply:
    """Handles a pick in the menu of foes, and shows the menu again."""
    page, warning = page_asked(choice.select, choice.value), None
    if choice.select == "count":
        choice = replace(choice, how_many=int(choice.value))
    elif choice.select == "autoplay":
        choice = replace(choice, autoplay=choice.value)
    elif choice.select == "arrival":
        choice = replace(choice, arrival=choice.value)
    elif page is None:
        how = _ARRIVALS.get(choice.arrival, _ARRIVALS["open"])
        added = await foes.add(
            request, choice.value.removeprefix("="), choice.how_many, hidden=how.hidden, surprised=how.surprised,
            autoplay=_level(choice), lurking=how.lurking, in_round=how.in_round, scene=choice.scene or None,
        )  # fmt: skip
        warning = added.private if how.hidden and not how.lurking else None
    return await _menu(request, choice, page, warning.content if warning else "")


def _level(settings: FoeChoice) -> Autoplay | None:
    return next((level for level in _PLAYED_BY if level == settings.autoplay), None)


async def _menu(request: Request, settings: FoeChoice, page: PageOf | None = None, lead: str = "") -> Reply:
    if settings.scene:
        campaign = await campaign_of(request)
        scene = await find_own_scene(request, campaign, settings.scene)
        context = FightContext(request, await open_scene(request, campaign, scene))
        done = Button("Done", ShowSceneButton(scene.id), "primary")
    else:
        context = await read_fight(request)
        require_gm(request, context.campaign)
        done = Button("Start the fight", StartButton(encounter_id=context.fight_id), "primary")
    settings = replace(settings, autoplay=foes.autoplay_for(context, _level(settings)), encounter_id=context.fight_id)
    counts = (Option(f"{n} at a time", str(n), chosen=n == settings.how_many) for n in range(1, 13))
    players = (Option(label, x, detail, x == settings.autoplay) for x, (label, detail) in _PLAYED_BY.items())
    arrivals = (Option(x.label, key, x.detail, key == settings.arrival) for key, x in _ARRIVALS.items())
    on_offer = [
        _option(name, foe) for name, foe in foes_of(await context.sheets()) if foe.id or name in ready_sheets.FOES
    ]
    rows = (
        Select("How many", replace(settings, select="count"), tuple(counts)),
        Select("Played by", replace(settings, select="autoplay"), tuple(players)),
        Select("How they come", replace(settings, select="arrival"), tuple(arrivals)),
        Select("Add a foe…", replace(settings, select="add"), one_page(on_offer, page_in("add", page))),
        (done,),
    )
    view = context.view
    present = [escape(fighter.name) for fighter in view.encounter if not view.fight.seats[fighter.id].user]
    lurking = listing([escape(npc.name) for npc in view.fight.lurkers])
    lines = [lead, f"So far: {listing(present) or 'none'}.", lurking and f"Lurking: {lurking}.", side_points(view)]
    return Reply(
        Message("\n".join([*filter(None, lines), "-# Set the first three, then pick a foe to add it."]), rows=rows)
    )


def _option(name: str, foe: Character) -> Option:
    numbers = f"{points(foe.sheet)} points, health {foe.sheet.health}, speed {speed(foe.sheet)}"
    return Option(name, f"={name}", numbers if foe.id else f"{ready_sheets.FOES[name].about} ({numbers})")
