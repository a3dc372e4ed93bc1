"""What is settled ahead of time: cover, formation plans, and reactions."""

import re
from functools import partial

from bot import names
from bot.call import Reply, Request, privately
from bot.refusals import refuse
from bot.render.intent_menus import FOLLOW
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.sheets import plan_lines
from bot.render.text import bold, clip, listing
from bot.store import characters, fights
from bot.usecases import actions, roster
from bot.usecases.asking import may_ask
from bot.usecases.rights import edit_campaign, within
from bot.usecases.stepping import FightStep, read_fight, take_step
from bot.usecases.table import FightContext, Ref
from rules import Action, Fighter
from rules.commands import CancelPlans, Cover, PlanAction
from rules.deeds import BY_WORD, DEEDS
from rules.deeds.improvising import MAX_DESCRIPTION
from rules.sheet import Kind
from rules.state import Cost
from rules.tactics import Mode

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
MODES: dict[Mode, str] = {
    "ask": "waited for in full when attacked or covering, and briefly otherwise",
    "ask-if-attacked": "waited for only when attacked or covering",
    "wait-for-me": "always waited for, in full",
    "pass": "never waited for, and does nothing unasked",
    "strike-back": "never waited for; strikes when attacked, and gives cover",
    "defend-allies": "as strike-back, and also steps in when an ally is attacked",
}


def allies_of(context: FightContext, character: Ref | None, friend: Fighter) -> list[Fighter]:
    chosen = context.choose(character, lambda f: f.awake and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.awake and f.id != friend.id] or chosen[:1]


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
            planned = actions.improvised(description or "", cost, victim, modifier, difficulty)
            within("a description's length", len(planned.description or ""), 0, MAX_DESCRIPTION)
        else:
            within("a modifier", modifier, -2, 2)
            planned = (
                Action("move", victim, toward=head.id) if word == "follow" else Action(word, victim, None, modifier)
            )
        if word != "follow":
            planned = actions.going(step, planned, to)
        if word == "move" and step.encounter.grid and not planned.says_where:
            raise refuse("move-without-where")
        for fighter in fighters:
            armed = planned.but(
                weapon=actions.weapon_named(step, fighter, weapon, word) or _weapon_of_kind(fighter, kinds)
            )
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


def set_reactions(step: FightStep, fighters: list[Fighter], mode: Mode | None, keep: int | None) -> None:
    """None leaves it as it is. A player character keeps it on its sheet, unless it is only on loan."""
    for fighter in fighters:
        seat = step.fight.seats[fighter.id]
        seat = seat.but(mode=mode or seat.mode, keep=seat.keep if keep is None else keep)
        step.draft.update_seat(fighter.id, mode=seat.mode, keep=seat.keep)
        if seat.character and (step.is_gm or seat.owner in (None, step.request.user)):
            step.also_write.append(
                partial(characters.update, character=seat.character, reactions=seat.mode, keep=seat.keep)
            )


@may_ask("reactions", "mode keep character")
async def reactions(request: Request, mode: Mode, keep: int | None = None, character: Ref | None = None) -> Reply:
    within("keep", keep, 0, 12)
    if await _means_a_fighter(request, character):
        async with take_step(request) as step:
            fighters = step.choose(character)
            set_reactions(step, fighters, mode, keep)
        who, keep = [fighter.name for fighter in fighters], step.fight.seats[fighters[0].id].keep
    else:
        async with edit_campaign(request) as edit:
            sheet = await roster.theirs(request, edit, None if character is None else str(character))
            who, keep = [sheet.name], sheet.keep if keep is None else keep
            await characters.update(edit.conn, sheet.id, reactions=mode, keep=keep)
    kept = f" It never spends its last {keep} unasked." if keep else ""
    return privately(f"{listing(list(map(bold, who)))}: **{mode}**, {MODES[mode]}.{kept}")


async def _means_a_fighter(request: Request, character: Ref | None) -> bool:
    """As opposed to a sheet that is not in this channel's fight."""
    async with request.app.db.read() as conn:
        record = await fights.live_in(conn, request.channel)
        if record is None or isinstance(character, int):
            return isinstance(character, int)
        context = FightContext(request, record)
        if character is None:
            return bool(context.mine())
        sheets = [
            (c.name, False) for c in await characters.in_campaign(conn, record.campaign.id) if c.encounter != record.id
        ]
    found = names.matches(character, [*((name, True) for name, _ in context.named(groups=True)), *sheets])
    return not found or any(is_fighter for _, is_fighter in found)


async def strike_back_by_itself(request: Request, fighter: str) -> Reply:
    return await reactions(request, "strike-back", None, int(fighter))
