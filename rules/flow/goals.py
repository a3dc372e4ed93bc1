"""Setting goals, and judging whether one has been won or lost."""

from collections.abc import Iterator

from rules.board.exits import has_a_way_out, leads_out
from rules.combat.draft import EncounterDraft
from rules.commands import ClearGoals, NameWinner, SetGoal
from rules.events import GoalChanged
from rules.model.goals import LAST_ROUND, MAX_GOALS, Goal, Verdict
from rules.model.grid import squares_in
from rules.model.sheet import check_name
from rules.model.state import Encounter
from rules.refusals import refuse


def set_goal(draft: EncounterDraft, command: SetGoal) -> None:
    """Adds the goal, in place of the side's other goal to win by. Such a goal opens a decided fight again."""
    goal = command.goal
    kept = tuple(old for old in draft.e.goals if not _replaces(goal, old))
    if len(kept) >= MAX_GOALS:
        raise refuse("too-many-goals", most=MAX_GOALS)
    draft.set(goals=(*kept, goal))
    check_goal(draft.e, goal)
    if goal.kind != "protect":
        _reopen(draft)
    draft.emit(GoalChanged(goal))


def _replaces(new: Goal, old: Goal) -> bool:
    return old == new or (old.side == new.side and "protect" not in (old.kind, new.kind))


def clear_goals(draft: EncounterDraft, command: ClearGoals) -> None:
    e = draft.e
    gone = [goal for goal in e.goals if goal.side == command.side and command.fighter in (None, goal.fighter)]
    if not gone:
        about = f" about {e[command.fighter].name}" if command.fighter else ""
        raise refuse("no-such-goal", side=command.side, about=about)
    draft.set(goals=tuple(goal for goal in e.goals if goal not in gone))
    if e.verdict and e.verdict.goal in gone:
        _reopen(draft)
    for goal in gone:
        draft.emit(GoalChanged(goal, removed=True))


def name_winner(draft: EncounterDraft, command: NameWinner) -> None:
    if draft.e.phase == "setup":
        raise refuse("not-started")
    check_name(command.side)
    if draft.e.winner != command.side:
        draft.set(verdict=Verdict("named", command.side, draft.e.round))


def check_goal(e: Encounter, goal: Goal) -> None:
    """Refuses a goal that is incomplete, is over already, or can never be met."""
    check_name(goal.side)
    if goal.kind == "survive" and goal.rounds is None:
        raise refuse("goal-needs-rounds")
    if goal.kind == "protect" and goal.rounds is not None:
        raise refuse("goal-takes-no-rounds")
    if goal.rounds is not None and not max(1, e.round) <= goal.rounds <= LAST_ROUND:
        raise refuse("no-such-round", first=max(1, e.round), last=LAST_ROUND)
    if goal.fighter is None and goal.kind in ("defeat", "protect"):
        raise refuse("goal-needs-a-fighter", kind=goal.kind)
    if goal.fighter is not None and goal.kind == "survive":
        raise refuse("goal-takes-no-fighter")
    if goal.fighter is not None and goal.fighter < 0:
        # Nothing is known of a fighter who has yet to join.
        return
    if goal.fighter is not None:
        fighter = e[goal.fighter]
        if not fighter.in_fight:
            raise refuse("goal-is-over", fighter=fighter.name, state=fighter.why_not_in_fight)
        if goal.kind == "defeat" and fighter.side == goal.side:
            raise refuse("defeating-an-ally", fighter=fighter.name, side=goal.side)
        if {"defeat", "protect"} <= {x.kind for x in e.goals if (x.side, x.fighter) == (goal.side, goal.fighter)}:
            raise refuse("goals-clash", fighter=fighter.name, side=goal.side)
    check_way_out(e, goal)


def check_way_out(e: Encounter, goal: Goal) -> None:
    """Refuses an escape that the map does not allow. If the side has yet to arrive, its entrance is checked."""
    if goal.kind != "escape" or e.grid is None:
        return
    runners = [e[goal.fighter]] if goal.fighter else [f for f in e if f.side == goal.side and f.in_fight]
    if runners:
        is_possible = any(has_a_way_out(e, fighter) for fighter in runners)
    else:
        starts = squares_in(e.entrances.get(goal.side, ())) or e.grid.squares()
        is_possible = any(leads_out(e.grid, square) for square in starts)
    if not is_possible:
        raise refuse("no-way-to-escape", who=runners[0].name if goal.fighter else goal.side)


def judge(draft: EncounterDraft, *, round_is_over: bool = False) -> bool:
    """Records the verdict if a goal has just been won or lost. Returns whether one has."""
    e = draft.e
    # The first result stands, also if that was being the last side in the fight.
    was_over, draft.one_side_was_left = draft.one_side_was_left, e.one_side_is_left
    if e.verdict:
        return False
    verdicts = list(_verdicts(e, round_is_over))
    if was_over and e.one_side_is_left:
        # The last side may still escape, which would otherwise leave the fight with no winner.
        escapes = [x for x in verdicts if x.why == "met" and x.goal and x.goal.kind == "escape"]
        verdicts = [] if e.sides_in_fight else escapes
    if verdicts:
        draft.set(verdict=_deciding(verdicts), formation=dict.fromkeys(e.formation, ()))
    return bool(verdicts)


def _deciding(verdicts: list[Verdict]) -> Verdict:
    """Returns the one that counts, of verdicts that came at the same moment.

    A side that loses cannot also win: an escape is not won by the fall of someone who had to be protected. But one
    side's loss does not keep another from winning.
    """
    losers = {x.goal.side for x in verdicts if x.goal and x.why != "met"}
    possible = (x for x in verdicts if x.why != "met" or x.winner not in losers)
    return min(possible, key=lambda x: (x.winner is None, x.why == "met"))


def _verdicts(e: Encounter, round_is_over: bool) -> Iterator[Verdict]:
    for goal in e.goals_in_play:
        fighter = None if goal.fighter is None else e[goal.fighter]
        # The last round may be long past, if the goal's fighter was away when it ended.
        time_is_up = round_is_over and goal.rounds is not None and goal.rounds <= e.round
        if _is_met(e, goal, time_is_up):
            yield Verdict("met", goal.side, e.round, goal)
        elif goal.kind == "protect" and fighter and not fighter.awake:
            yield Verdict("down", _only_other_side(e, goal.side), e.round, goal)
        elif goal.kind == "defeat" and fighter and fighter.out == "fled":
            yield Verdict("fled", _only_other_side(e, goal.side), e.round, goal)
        elif time_is_up and goal.kind != "survive":
            yield Verdict("late", _only_other_side(e, goal.side), e.round, goal)


def _is_met(e: Encounter, goal: Goal, time_is_up: bool) -> bool:
    match goal.kind, goal.fighter:
        case "survive", _:
            return time_is_up and goal.rounds == e.round and goal.side in e.sides_in_fight
        case "defeat", int(id):
            return not e[id].in_fight and e[id].out != "fled"
        case "escape", int(id):
            return e[id].out == "fled"
        case "escape", None:
            return goal.side not in e.sides_in_fight and any(f.side == goal.side and f.out == "fled" for f in e)
    return False


def _only_other_side(e: Encounter, side: str) -> str | None:
    others = {fighter.side for fighter in e} - {side} or set(e.reserves) - {side}
    return others.pop() if len(others) == 1 else None


def reconsider(draft: EncounterDraft, fighter: int) -> None:
    """Withdraws a verdict that rested on this fighter, after the GM has healed it or brought it back."""
    verdict = draft.e.verdict
    if verdict and verdict.goal and verdict.goal.kind != "survive" and verdict.why != "late":
        is_one_of_them = verdict.goal.fighter is None and draft.e[fighter].side == verdict.goal.side
        is_back = draft.e[fighter].awake if verdict.why == "down" else draft.e[fighter].in_fight
        if is_back and (verdict.goal.fighter == fighter or is_one_of_them):
            _reopen(draft)


def _reopen(draft: EncounterDraft) -> None:
    """Withdraws the result, so that the goals are judged afresh. Those whose last round has passed are dropped."""
    e = draft.e
    expired = [goal for goal in e.goals if e.verdict and goal.rounds and goal.rounds < e.round]
    draft.set(verdict=None, goals=tuple(goal for goal in e.goals if goal not in expired))
    draft.events += (GoalChanged(goal, removed=True) for goal in expired)
    draft.one_side_was_left = False
