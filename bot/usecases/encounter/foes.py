"""Adding NPCs to an encounter."""

from itertools import count

from bot import limits, names
from bot.controls.menus import PageOf, page_asked
from bot.controls.preparing import FoeChoice
from bot.fight.state import FOES, Seat
from bot.files import ready_sheets
from bot.refusals import refuse
from bot.render.menus import lobby
from bot.render.replies import gm as words
from bot.store.characters import Character
from bot.usecases.core.context import FightContext
from bot.usecases.core.permissions import require_gm
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import take_step
from bot.usecases.encounter.seating import new_seat, side_named
from rules.tactics import Mode


def foes_of(sheets: list[Character]) -> list[tuple[str, Character]]:
    """The campaign's NPC sheets, then the ready-made ones whose names those have not taken."""
    own = [(c.name, c) for c in sheets if c.npc]
    taken = {names.key(name) for name, _ in own}
    ready = {**ready_sheets.FOES, **ready_sheets.HEROES}
    return own + [(name, Character(foe.sheet, npc=True)) for name, foe in ready.items() if names.key(name) not in taken]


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
) -> Reply:
    """Adds copies of an NPC sheet or a ready-made foe to the fight."""
    async with take_step(request, gm=True) as step:
        limits.COPIES.check(how_many)
        foe = _foe_named(character, await step.sheets())
        base, team = foe.name if name is None else names.clean_name(name), side_named(step, side or FOES)
        seat = Seat(
            base, template=foe.id or None, ready_made=None if foe.id else foe.name, hidden=hidden,
            mode=reactions or foe.reactions or step.record.campaign.settings.npc_reactions, keep=foe.keep, group=base,
        )  # fmt: skip
        batch = max(step.fight.seats, default=0) + 1
        step.draft.apply_undoable(
            *[
                new_seat(
                    step, seat.but(name=each), foe.sheet, team, damage=foe.damage, batch=batch, surprised=surprised
                )
                for each in _names_for(step, base, how_many)
            ]
        )
    return Reply(words.open_secrets(step.view, [fighter for fighter in step.view.encounter if fighter.id >= batch]))


def _names_for(context: FightContext, base: str, how_many: int) -> list[str]:
    """Names for the copies. A lone one keeps the name, and once the fight is on no number is given out twice."""
    taken = {names.key(fighter.name) for fighter in context.encounter}
    kin = any(context.fight.seats[fighter.id].group == base for fighter in context.encounter)
    if how_many == 1 and not kin and names.key(base) not in taken:
        return [base]
    first = 2 if names.key(base) in taken else 1
    if context.encounter.phase != "setup":
        taken |= {names.key(fighter.name) for fighter in context.encounter.absent.values()}
    free = (name for n in count(first) if names.key(name := names.numbered(base, n)) not in taken)
    return [next(free) for _ in range(how_many)]


async def open_menu(request: Request, how_many: int = 1, page: PageOf | None = None) -> Reply:
    """Shows a GM the menu of foes."""
    async with take_step(request) as step:
        require_gm(request, step.record.campaign)
        foes = foes_of(await step.sheets())
    return Reply(lobby.foe_menu(step.view, foes, how_many, page))


async def choose(request: Request, choice: FoeChoice) -> Reply:
    """Answers a pick in the menu of foes, and shows the menu again."""
    if choice.select == "count":
        return await open_menu(request, int(choice.value))
    if (page := page_asked(choice.select, choice.value)) is None:
        await add(request, choice.value.removeprefix("="), choice.how_many)
    return await open_menu(request, choice.how_many, page)
