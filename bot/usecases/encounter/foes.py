"""Adding NPCs to an encounter."""

from bot import limits, names
from bot.controls.menus import PageOf, page_asked
from bot.controls.preparing import FoeChoice
from bot.fight.seat import Autoplay, Seat
from bot.fight.state import FOES
from bot.refusals import refuse
from bot.render.menus import lobby
from bot.render.replies import gm as words
from bot.store.characters import Character
from bot.usecases.core.context import FightContext
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.seating import foes_of, names_for, new_seat, side_named
from bot.usecases.core.step import take_step
from rules.tactics import Mode


def _foe_named(typed: str, sheets: list[Character]) -> Character:
    foes, heroes = foes_of(sheets), [(c.name, c) for c in sheets if not c.npc]
    if not names.whole_matches(typed, foes) and (found := names.whole_matches(typed, heroes)):
        raise refuse("adding-a-player-character", character=found[0][0])
    return names.find(typed, foes, "NPC sheet or ready-made foe")


async def add(
    request: Request,
    character: str,
    how_many: int = 1,
    side: str | None = None,
    name: str | None = None,
    hidden: bool = False,
    surprised: bool = False,
    reactions: Mode | None = None,
    autoplay: Autoplay | None = None,
) -> Reply:
    """Adds copies of an NPC sheet or a ready-made foe to the fight."""
    async with take_step(request, gm=True) as step:
        limits.COPIES.check(how_many)
        foe = _foe_named(character, await step.sheets())
        base, team = foe.name if name is None else names.clean_name(name), side_named(step, side or FOES)
        seat = Seat(
            base, template=foe.id or None, ready_made=None if foe.id else foe.name, hidden=hidden,
            mode=reactions or foe.reactions or step.record.campaign.settings.npc_reactions, keep=foe.keep, group=base,
            autoplay=_autoplay_for(step, autoplay),
        )  # fmt: skip
        batch = max(step.fight.seats, default=0) + 1
        await step.apply_undoable(
            *[
                new_seat(
                    step, seat.but(name=each), foe.sheet, team, damage=foe.damage, batch=batch, surprised=surprised
                )
                for each in names_for(step, base, how_many)
            ]
        )
    return Reply(words.open_secrets(step.view, [fighter for fighter in step.view.encounter if fighter.id >= batch]))


def _autoplay_for(context: FightContext, asked: Autoplay | None) -> Autoplay:
    """As asked, or else as the campaign is set. A spar or duel has nobody but the bot to play an NPC."""
    if friendly := context.fight.friendly:
        return friendly.level if asked in (None, "off") else asked
    return asked or context.record.campaign.settings.autoplay


async def open_menu(
    request: Request, how_many: int = 1, autoplay: Autoplay | None = None, page: PageOf | None = None
) -> Reply:
    """Shows a GM the menu of foes."""
    async with take_step(request) as step:
        require_gm(request, step.record.campaign)
        foes = foes_of(await step.sheets())
    return Reply(lobby.foe_menu(step.view, foes, how_many, _autoplay_for(step, autoplay), page))


async def choose(request: Request, choice: FoeChoice) -> Reply:
    """Answers a pick in the menu of foes, and shows the menu again."""
    picked = choice.value if choice.select == "autoplay" else choice.autoplay
    autoplay = next((level for level in lobby.PLAYED_BY if level == picked), None)
    if choice.select != "add":
        return await open_menu(request, int(choice.value) if choice.select == "count" else choice.how_many, autoplay)
    if (page := page_asked(choice.select, choice.value)) is None:
        await add(request, choice.value.removeprefix("="), choice.how_many, autoplay=autoplay)
    return await open_menu(request, choice.how_many, autoplay, page)
