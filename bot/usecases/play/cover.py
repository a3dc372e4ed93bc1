"""Announcing whom a fighter covers."""

from bot.render import intent_menus as layout
from bot.usecases.core.context import Ref
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request
from bot.usecases.core.step import FightStep, read_fight, take_step
from bot.usecases.play.choosing import allies_of, navigation, whose_menu
from rules.commands import Cover


def set_cover(step: FightStep, ally: Ref | None, character: Ref | None) -> None:
    if ally is None:
        chosen = step.choose(character, lambda fighter: fighter.covering is not None)
        step.draft.apply_undoable(
            *(Cover(f.id, None) for f in [f for f in chosen if f.covering is not None] or chosen[:1])
        )
    else:
        ward = step.find(ally)
        step.draft.apply_undoable(*(Cover(fighter.id, ward.id) for fighter in allies_of(step, character, ward)))


@may_ask("cover", "ally character")
async def cover(request: Request, ally: str | None, character: Ref | None) -> Reply:
    async with take_step(request) as step:
        set_cover(step, ally, character)
    return Reply()


async def cover_menu(request: Request, which: str = "who", who: str = "0", value: str = "0") -> Reply:
    looking, paged = navigation(which, value)
    if looking:
        context = await read_fight(request)
    else:
        async with take_step(request) as context:
            set_cover(context, int(value) or None, int(who))
    choices, chosen = whose_menu(context, int(value if which == "who" and not paged else who))
    return Reply(layout.cover_menu(context.view, choices, chosen, paged))
