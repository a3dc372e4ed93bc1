"""Turns typed or picked options into an `Action`, and declares it for a fighter or a group."""

import re
from collections.abc import Callable, Container

from bot import limits, names, refusals
from bot.core.context import FightContext
from bot.core.several import listed_names
from bot.core.step import FightStep
from bot.fight.draft import Draft
from bot.fight.state import StandingOrder
from rules import Action, Fighter, Illegal, Invalid, Manoeuvre, Refusal, may_answer
from rules.actions.handling import within_grasp
from rules.actions.manoeuvres import is_helping
from rules.commands import Declare
from rules.events import Declared
from rules.flow.options import role_for
from rules.model.grid import parse_square
from rules.model.sheet import Square
from rules.model.state import Cost
from rules.refusals import refuse

_DIRECTION = re.compile(r"(towards?|to|away(?: from)?|from)\s+(.+)", re.IGNORECASE)
_THE_WORD_SQUARE = re.compile(r"^square\s+", re.IGNORECASE)

DECLARED = "Declared."
PASSED = "Passed."


def weapon_named(context: FightContext, fighter: Fighter, typed: str | None, word: str) -> str | None:
    """Returns the full name of the weapon that `typed` means. `word` is the action, such as "quick" or "pick-up"."""
    if typed is None:
        return None
    if word == "manoeuvre":
        return manoeuvre_named(fighter, typed).name
    # Match lost weapons too, so that the engine refuses them and the text is not taken as a prefix of another name.
    lost = [] if word == "pick-up" else [weapon.name for weapon in fighter.own_sheet.weapons]
    known = dict.fromkeys((*weapon_names(context, fighter, word), *lost))
    return names.find(typed, ((name, name) for name in known), "weapon", "None lies here. Choose another action.")


def weapon_names(context: FightContext, fighter: Fighter, word: str | None) -> list[str]:
    """Returns the valid `weapon` names for the action `word`: carried weapons, weapons to pick up, or manoeuvres."""
    if word == "pick-up":
        return [item.weapon.name for item in within_grasp(context.view.encounter, fighter)]
    if word == "manoeuvre":
        return [manoeuvre.name for manoeuvre in fighter.sheet.manoeuvres]
    return list(dict.fromkeys(weapon.name for weapon in (*fighter.sheet.at_hand, *fighter.sheet.weapons)))


def has_manoeuvre(fighter: Fighter, typed: str) -> bool:
    """Whether the text could mean one of the fighter's manoeuvres."""
    return bool(names.matches(typed, [(x.name, x) for x in fighter.sheet.manoeuvres]))


def manoeuvre_named(fighter: Fighter, typed: str) -> Manoeuvre:
    """Returns the fighter's manoeuvre that the text names."""
    if not fighter.sheet.manoeuvres:
        raise refusals.no_manoeuvres(fighter.name)
    return names.find(typed, ((x.name, x) for x in fighter.sheet.manoeuvres), "manoeuvre")


def aimed_at(context: FightContext, action: Action, typed: str, among: Container[Fighter]) -> Action:
    """Returns the manoeuvre's action, aimed at the typed targets: fighters or groups, separated by commas.

    A group stands for its members that are still in the fight and are in `among`, the legal targets.
    """
    found: list[Fighter] = []
    for part in listed_names(typed, [name for name, _ in context.named(groups=True)]):
        group = context.find_all(part)
        found += [f for f in group if f.in_fight and f in among] or group[:1]
    first, *others = dict.fromkeys(fighter.id for fighter in found)
    return action.but(target=first, others=tuple(others))


def with_move(context: FightContext, action: Action, to: str | None) -> Action:
    """Adds the typed move to the action: a square, toward or away from something, or free text if there is no map.

    "B1" can name both a square and a token. "B1", "to B1" and "toward square B1" mean the square, and "toward B1" and
    "away from B1" mean the fighter. If there is only one of the two, that one is meant.
    """
    if to is None or not (text := names.clean(to)):
        return action
    if context.encounter.grid is None:
        if len(text) > limits.MAX_MOVE_DESCRIPTION:
            raise Invalid(
                f"That is too long for a move. Say where in at most {limits.MAX_MOVE_DESCRIPTION} characters.",
                "movement",
            )
        return action.but(where=text)
    direction = _DIRECTION.fullmatch(text)
    way, place = (direction[1].lower(), direction[2]) if direction else ("", text)
    if way.startswith(("away", "from")):
        return action.but(away_from=context.find(place).id)
    square, is_destination = _square_named(place), way in ("", "to")
    if square and is_destination and square in context.encounter.grid:
        return action.but(square=square)
    if not context.names_a_fighter(place):
        if square:
            return action.but(square=square) if is_destination else action.but(heading=square)
        if lying := names.matches(place, [(x.weapon.name, x.square) for x in context.encounter.dropped if x.square]):
            return action.but(heading=lying[0][1])
        if not direction:
            raise refuse("words-on-a-map")
    return action.but(toward=context.find(place).id)


def _square_named(text: str) -> Square | None:
    return parse_square(_THE_WORD_SQUARE.sub("", text.split(names.DETAIL_SEPARATOR)[0]))


def improvised(description: str, cost: Cost, target: int | None, modifier: int, difficulty: int | None) -> Action:
    """Returns an improvised action. Refuses a modifier or difficulty that is out of range."""
    limits.IMPROVISED_MODIFIER.check(modifier)
    limits.DIFFICULTY.check(difficulty)
    return Action(
        "improvise", target, None, modifier, description=names.clean(description), cost=cost, difficulty=difficulty
    )


def declare(step: FightStep, fighters: list[Fighter], action_for: Callable[[Fighter], Action], times: int = 1) -> None:
    """Declares an action for a fighter or a group, on its turn or in the open window.

    In a window, every member of a group answers at once. On their own turns, the members attack one after another.
    """
    step.require_play()
    if step.encounter.exchange is None:
        fighter = next((fighter for fighter in fighters if fighter.id == step.encounter.turn), fighters[0])
        act_on_turn(step.draft, fighter, fighters, action_for(fighter), times)
        return
    if times > 1:
        raise Illegal("In a window each fighter has one action. Leave times out.", "exchange")
    window, refusals = (step.encounter.exchanges, step.encounter.phase), []
    for fighter in fighters:
        try:
            if (step.encounter.exchanges, step.encounter.phase) == window:
                step.draft.apply(Declare(fighter.id, action := action_for(step.encounter[fighter.id])))
                if action.word == "improvise" and step.fight.window:
                    step.draft.set(window=step.fight.window.but(stakes_asked=step.draft.now), clock_mark=step.draft.seq)
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(fighters):
        raise refusals[0]


def act_on_turn(draft: Draft, fighter: Fighter, group: list[Fighter], action: Action, times: int = 1) -> None:
    """Declares an action on the fighter's turn. Queues it for the rest of its group, or to be done `times` in all."""
    turns, begun = draft.encounter.turns, draft.encounter.turns_begun
    logged = len(draft.entries)
    draft.apply_undoable(Declare(fighter.id, action))
    draft.set(order=None)
    if action.target is None or is_helping(fighter.sheet, action):
        return
    draft.set(last_targets={**draft.fight.last_targets, **{member.id: action.target for member in group}})
    again = action.but(square=None, toward=None, away_from=None, heading=None, where=None, charge=0, others=None)
    if action.word != "improvise":
        used = next(entry.weapon for entry in draft.entries[logged:] if isinstance(entry, Declared))
        repeatable = again.but(modifier=0, weapon=used)
        draft.set(last_attacks={**draft.fight.last_attacks, **{member.id: repeatable for member in group}})
    if len(group) > 1 and action.word != "improvise":
        following = (f.id for f in group if f.id not in begun and f.id != action.target)
        draft.set(order=StandingOrder((fighter.id, *following), again, turns))
    elif times > 1:
        draft.set(order=StandingOrder((fighter.id,), again, turns, times - 1))


def require_able_to_answer(step: FightStep, fighters: list[Fighter]) -> list[Fighter]:
    """Returns the fighters that may answer the open window. If none may, refuses with the reason."""
    step.require_play()
    if able := may_answer(step.encounter, [fighter.id for fighter in fighters]):
        return able
    if step.encounter.exchange is None:
        raise refuse("no-window", verb="answer")
    role_for(step.encounter, max(fighters, key=lambda fighter: fighter.in_fight))
    raise Illegal("You have no action left to answer with. They come back at the end of your own turn.", "counters")
