"""What is settled ahead of time: cover, formation plans, and reactions."""

import re
from functools import partial

from bot import names
from bot.call import Call, Reply, privately
from bot.refusals import refuse
from bot.render.intent_menus import FOLLOW
from bot.render.message import CARD_LIMIT, Card, Message
from bot.render.sheets import plan_lines
from bot.render.text import bold, clip, listing
from bot.store import characters, fights
from bot.usecases import actions, roster
from bot.usecases.asking import may_ask
from bot.usecases.rights import editing, within
from bot.usecases.stepping import Step, look, step
from bot.usecases.table import Ref, Table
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
    *((title, (d.word, d.kinds if d.contest and d.among else ())) for d in DEEDS.values() for title in (d.name, d.key)),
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


def allies_of(table: Table, character: Ref | None, friend: Fighter) -> list[Fighter]:
    chosen = table.choose(character, lambda f: f.awake and f.side == friend.side and f.id != friend.id)
    return [f for f in chosen if f.awake and f.id != friend.id] or chosen[:1]


def set_cover(s: Step, ally: Ref | None, character: Ref | None) -> None:
    if ally is None:
        chosen = s.choose(character, lambda fighter: fighter.covering is not None)
        s.d.change(*(Cover(f.id, None) for f in [f for f in chosen if f.covering is not None] or chosen[:1]))
    else:
        ward = s.find(ally)
        s.d.change(*(Cover(fighter.id, ward.id) for fighter in allies_of(s, character, ward)))


@may_ask("cover", "ally character")
async def cover(call: Call, ally: str | None, character: Ref | None) -> Reply:
    async with step(call) as s:
        set_cover(s, ally, character)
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
    call: Call,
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
    async with step(call) as s:
        head, victim = s.find(leader), None if target is None else s.find(target).id
        fighters = allies_of(s, character, head)
        if word == "improvise":
            planned = actions.improvised(description or "", cost, victim, modifier, difficulty)
            within("a description's length", len(planned.description or ""), 0, MAX_DESCRIPTION)
        else:
            within("a modifier", modifier, -2, 2)
            planned = (
                Action("move", victim, toward=head.id) if word == "follow" else Action(word, victim, None, modifier)
            )
        if word != "follow":
            planned = actions.going(s, planned, to)
        if word == "move" and s.e.grid and not planned.says_where:
            raise refuse("move-without-where")
        for fighter in fighters:
            armed = planned.but(
                weapon=actions.weapon_named(s, fighter, weapon, word) or _weapon_of_kind(fighter, kinds)
            )
            s.d.change(PlanAction(fighter.id, head.id, armed, repeat))
    return Reply(_plans(s, fighters))


def _plans(table: Table, fighters: list[Fighter]) -> Message:
    view = table.view
    lines = [line for fighter in fighters for line in plan_lines(view, view.e[fighter.id])]
    if not lines:
        return Message("There is no plan. Make one with /formation plan, or with the tracker's Formation button.")
    return Message(card=Card(clip("\n".join(lines), CARD_LIMIT), "Formation"))


async def show_plans(call: Call, character: Ref | None) -> Reply:
    table = await look(call)
    return Reply(_plans(table, table.mine_or_refuse() if character is None else table.choose(character)))


def drop_plans(s: Step, character: Ref | None) -> None:
    def has_one(fighter: Fighter) -> bool:
        return bool(fighter.plans or s.e.formation.get(fighter.id))

    chosen = s.choose(character, has_one)
    s.d.change(*(CancelPlans(fighter.id) for fighter in list(filter(has_one, chosen)) or chosen[:1]))


@may_ask("cancel-plans", "character")
async def cancel_plans(call: Call, character: Ref | None) -> Reply:
    async with step(call) as s:
        drop_plans(s, character)
    return privately("The plan is cancelled.")


def set_reactions(s: Step, fighters: list[Fighter], mode: Mode | None, keep: int | None) -> None:
    """None leaves it as it is. A player character keeps it on its sheet, unless it is only on loan."""
    for fighter in fighters:
        seat = s.fight.seats[fighter.id]
        seat = seat.but(mode=mode or seat.mode, keep=seat.keep if keep is None else keep)
        s.d.reseat(fighter.id, mode=seat.mode, keep=seat.keep)
        if seat.character and (s.is_gm or seat.owner in (None, s.call.user)):
            s.also_write.append(
                partial(characters.update, character=seat.character, reactions=seat.mode, keep=seat.keep)
            )


@may_ask("reactions", "mode keep character")
async def reactions(call: Call, mode: Mode, keep: int | None = None, character: Ref | None = None) -> Reply:
    within("keep", keep, 0, 12)
    if await _means_a_fighter(call, character):
        async with step(call) as s:
            fighters = s.choose(character)
            set_reactions(s, fighters, mode, keep)
        who, keep = [fighter.name for fighter in fighters], s.fight.seats[fighters[0].id].keep
    else:
        async with editing(call) as edit:
            sheet = await roster.theirs(call, edit, None if character is None else str(character))
            who, keep = [sheet.name], sheet.keep if keep is None else keep
            await characters.update(edit.conn, sheet.id, reactions=mode, keep=keep)
    kept = f" It never spends its last {keep} unasked." if keep else ""
    return privately(f"{listing(list(map(bold, who)))}: **{mode}**, {MODES[mode]}.{kept}")


async def _means_a_fighter(call: Call, character: Ref | None) -> bool:
    """As opposed to a sheet that is not in this channel's fight."""
    async with call.app.db.read() as conn:
        record = await fights.live_in(conn, call.channel)
        if record is None or isinstance(character, int):
            return isinstance(character, int)
        table = Table(call, record)
        if character is None:
            return bool(table.mine())
        sheets = [
            (c.name, False) for c in await characters.in_campaign(conn, record.campaign.id) if c.encounter != record.id
        ]
    found = names.matches(character, [*((name, True) for name, _ in table.named(groups=True)), *sheets])
    return not found or any(is_fighter for _, is_fighter in found)


async def strike_back_by_itself(call: Call, fighter: str) -> Reply:
    return await reactions(call, "strike-back", None, int(fighter))
