"""/encounter goal, for a fight or a scene."""

from bot import limits, names
from bot.core.request import Reply, Request
from bot.core.scene_editing import SceneBeingEdited, reply_to_gm, take_gm_step
from bot.core.scene_lookup import SceneRef
from bot.core.seating import existing_side
from bot.core.step import FightStep
from bot.fight.state import PARTY
from bot.render.goals import in_full
from bot.render.message import Message
from rules import Fighter, Illegal, Invalid
from rules.commands import ClearGoals, SetGoal
from rules.model.goals import Goal, GoalKind


async def set_goal(
    request: Request,
    kind: GoalKind | None,
    side: str | None,
    character: str | None,
    rounds: int | None,
    scene: SceneRef | None,
) -> Reply:
    """Gives the side a goal. With no `kind`, removes its goals, or only those about `character`."""
    async with take_gm_step(request, scene) as step:
        limits.ROUND.check(rounds)
        team = existing_side(step, side or PARTY)
        fighter = None if character is None else (not kind and _gone(step, character)) or _fighter(step, character)
        if fighter and fighter.side != team and side is None and kind in ("escape", "protect"):
            raise Invalid(
                f"{fighter.name} is on the side of {fighter.side}. Give side to say whose goal this is, "
                f"or move {fighter.name} to {PARTY} with /gm set.",
                "goals",
            )
        id = fighter.id if fighter else None
        await step.apply_undoable(SetGoal(Goal(team, kind, id, rounds)) if kind else ClearGoals(team, id))
    own = (goal for goal in step.draft.before.encounter.goals if goal.side == team)
    replaced = [goal for goal in own if kind and goal not in step.encounter.goals]
    told = (f"A side has one goal to win by, so this one is gone: {in_full(x, step.view.name)}" for x in replaced)
    return await reply_to_gm(step, next(map(Message, told), None))


def _gone(step: FightStep, typed: str) -> Fighter | None:
    """Finds someone whom a goal names, and who has left the fight since."""
    ids = {goal.fighter for goal in step.encounter.goals}
    named = [fighter for id, fighter in step.encounter.absent.items() if id in ids]
    return next((found for _, found in names.whole_matches(typed, [(x.name, x) for x in named])), None)


def _fighter(step: FightStep, typed: str) -> Fighter:
    if isinstance(step.destination, SceneBeingEdited):
        step.if_nobody = "Add it first, with /encounter add and the same scene."
    if found := step.find_lurkers(typed):
        raise Illegal(
            f"{found[0].name} is lurking, and players can read the goals. "
            "Set the goal once it is revealed, or put it in the open with /gm set lurking:False.",
            "goals",
        )
    return step.find(typed)
