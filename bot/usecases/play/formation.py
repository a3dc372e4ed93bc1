"""What is settled ahead of time: cover, formation plans, and reactions."""

import re

from bot import limits, names
from bot.controls.base import read_who
from bot.controls.menus import FormationChoice, FormationMenu, PageOf, page_asked, read_action
from bot.refusals import refuse
from bot.render.menus.formation import FOLLOW, formation_menu
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.sheets import plan_lines
from bot.render.text import clip
from bot.usecases.core.context import FightContext, Ref
from bot.usecases.core.questions import may_ask
from bot.usecases.core.request import Reply, Request, privately
from bot.usecases.core.step import FightStep, read_fight, take_step
from bot.usecases.play.choosing import allies_of, whose_menu
from bot.usecases.play.declaring import going, improvised, weapon_named
from rules import Action, Fighter
from rules.commands import CancelPlans, PlanAction
from rules.deeds import BY_WORD, DEEDS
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
            limits.DESCRIPTION_LENGTH.check(len(planned.description or ""))
        else:
            limits.CIRCUMSTANCES.check(modifier)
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


async def open_menu(request: Request, menu: FormationMenu | None = None, page: PageOf | None = None) -> Reply:
    """Shows the formation menu."""
    return _menu(await read_fight(request), menu, page)


async def choose(request: Request, choice: FormationChoice) -> Reply:
    """Answers a pick or a press in the formation menu, and shows the menu again."""
    menu, value = choice.menu, choice.value
    if page := page_asked(choice.select, value):
        return await open_menu(request, menu, page)
    if choice.select == "who":
        return await open_menu(request, menu.but(who=read_who(value)))
    if choice.select == "repeat":
        return await open_menu(request, menu.but(repeat=value == "1"))
    if choice.select in ("leader", "target"):
        return await open_menu(request, menu.but(**{choice.select: int(value)}))
    async with take_step(request) as step:
        if choice.select == "cancel":
            drop_plans(step, menu.who)
        else:
            action = read_action(value, menu.target)
            planners = allies_of(step, menu.who, step.encounter[menu.leader])
            step.draft.apply_undoable(*(PlanAction(f.id, menu.leader, action, menu.repeat) for f in planners))
    return _menu(step, menu)


def _menu(context: FightContext, menu: FormationMenu | None, page: PageOf | None = None) -> Reply:
    choices, who = whose_menu(context, menu.who if menu else None)
    return Reply(formation_menu(context.view, choices, menu.but(who=who) if menu else FormationMenu(who), page))
