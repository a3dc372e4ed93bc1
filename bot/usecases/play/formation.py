"""What is settled ahead of time: cover, formation plans, and reactions."""

import re

from bot import names
from bot.limits import within
from bot.refusals import refuse
from bot.render import intent_menus as layout
from bot.render.action_menu import Menu, chosen_action
from bot.render.intent_menus import FOLLOW, Planning
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.sheets import plan_lines
from bot.render.text import clip
from bot.usecases.core.context import FightContext, Ref
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.step import FightStep, read_fight, take_step
from bot.usecases.play.choosing import allies_of, navigation, whose_menu
from bot.usecases.play.declaring import going, improvised, weapon_named
from rules import Action, Fighter
from rules.commands import CancelPlans, PlanAction
from rules.deeds import BY_WORD, DEEDS
from rules.deeds.improvising import MAX_DESCRIPTION
from rules.sheet import Kind
from rules.state import Cost

PLANNABLE = (*BY_WORD, "follow")
_Meaning = tuple[str, tuple[Kind, ...]]
"""An action's word, and the kinds of weapon that a name for it implies."""
_WORDS: list[tuple[str, _Meaning]] = [(word, (word, ())) for word in PLANNABLE]
_TITLES: list[tuple[str, _Meaning]] = [
    *(
        (title, (deed.word, deed.kinds if deed.contest and deed.among else ()))
        for deed in DEEDS.values()
        for title in (deed.name, deed.key)
    ),
    (FOLLOW, ("follow", ())),
    ("Attack", ("quick", ())),
    ("Strike", ("quick", ())),
]


def _action_named(typed: str, weapon: str | None) -> tuple[str, tuple[Kind, ...], str | None]:
    """Takes an action's word, or its name as menus and results give it: `Quick attack · Sabre`, `Grapple: trip`.

    Returns the word, the kinds of weapon that the name implies, and the weapon that is named in either place.
    """
    text, _, detail = re.sub(r"(?i)^\s*grapple:?\s+", "", typed).partition(names.DETAIL)
    text = text.strip().removesuffix("…")
    found = names.whole_matches(text, _WORDS) or names.whole_matches(text, _TITLES)
    word, kinds = found[0][1] if found else names.find(text, _WORDS, "action")
    # After the bare word comes autocomplete's summary, which has a colon, and not a weapon.
    names_a_weapon = detail and word in BY_WORD and BY_WORD[word][0].among and ": " not in detail
    return word, kinds, weapon or (detail if names_a_weapon else None)


def _weapon_of_kind(fighter: Fighter, kinds: tuple[Kind, ...]) -> str | None:
    """None if the usual weapon will do, or there is no other."""
    fitting = [weapon for weapon in fighter.sheet.at_hand if weapon.kind in kinds]
    return fitting[0].name if fitting and fitting[0] is not fighter.sheet.at_hand[0] else None


@may_ask("plan", "leader action target weapon to description repeat character cost modifier difficulty")
async def plan(
    request: Request,
    leader: str,
    action: str,
    target: str | None,
    weapon: str | None,
    to: str | None,
    description: str | None,
    repeat: bool | None,
    character: Ref | None,
    cost: Cost,
    modifier: int,
    difficulty: int | None,
) -> Reply:
    word, kinds, weapon = _action_named(action, weapon)
    async with take_step(request) as step:
        head, victim = step.find(leader), None if target is None else step.find(target).id
        fighters = allies_of(step, character, head)
        if word == "improvise":
            planned = improvised(description or "", cost, victim, modifier, difficulty)
            within("a description's length", len(planned.description or ""), 0, MAX_DESCRIPTION)
        else:
            within("a modifier", modifier, -2, 2)
            planned = (
                Action("move", victim, toward=head.id) if word == "follow" else Action(word, victim, None, modifier)
            )
        if word != "follow":
            planned = going(step, planned, to)
        if word == "move" and step.encounter.grid and not planned.says_where:
            raise refuse("move-without-where")
        for fighter in fighters:
            armed = planned.but(weapon=weapon_named(step, fighter, weapon, word) or _weapon_of_kind(fighter, kinds))
            step.draft.apply_undoable(PlanAction(fighter.id, head.id, armed, repeat))
    return Reply(_plans(step, fighters))


def _plans(context: FightContext, fighters: list[Fighter]) -> Message:
    view = context.view
    lines = [line for fighter in fighters for line in plan_lines(view, view.encounter[fighter.id])]
    if not lines:
        return Message("There is no plan. Make one with /formation plan, or with the tracker's Formation button.")
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "Formation"))


async def show_plans(request: Request, character: Ref | None) -> Reply:
    context = await read_fight(request)
    return Reply(_plans(context, context.mine_or_refuse() if character is None else context.choose(character)))


def drop_plans(step: FightStep, character: Ref | None) -> None:
    def has_one(fighter: Fighter) -> bool:
        return bool(fighter.plans or step.encounter.formation.get(fighter.id))

    chosen = step.choose(character, has_one)
    step.draft.apply_undoable(*(CancelPlans(fighter.id) for fighter in list(filter(has_one, chosen)) or chosen[:1]))


@may_ask("cancel-plans", "character")
async def cancel_plans(request: Request, character: Ref | None) -> Reply:
    async with take_step(request) as step:
        drop_plans(step, character)
    return privately("The plan is cancelled.")


async def plan_menu(
    request: Request,
    which: str = "who",
    who: str = "0",
    leader: str = "0",
    target: str = "0",
    repeat: str = "0",
    value: str = "0",
) -> Reply:
    state = Planning(int(who), int(leader), int(target), int(repeat))
    looking, paged = navigation(which, value)
    if looking:
        context = await read_fight(request)
        state = state if paged else state._replace(**{which: int(value)})
    else:
        async with take_step(request) as context:
            if which == "cancel":
                drop_plans(context, state.who)
            else:
                action = chosen_action(Menu(target=state.target), value)
                planners = allies_of(context, state.who, context.encounter[state.leader])
                context.draft.apply_undoable(
                    *(PlanAction(f.id, state.leader, action, bool(state.repeat)) for f in planners)
                )
    choices, chosen = whose_menu(context, state.who)
    return Reply(layout.plan_menu(context.view, choices, state._replace(who=chosen), paged))
