"""/encounter goal, for a fight or a scene."""

from bot import limits
from bot.core.request import Reply, Request
from bot.core.scene_editing import reply_to_gm, take_gm_step
from bot.core.seating import existing_side
from bot.fight.state import PARTY
from rules import Invalid
from rules.commands import ClearGoals, SetGoal
from rules.model.goals import Goal, GoalKind


async def set_goal(
    request: Request,
    kind: GoalKind | None,
    side: str | None,
    character: str | None,
    rounds: int | None,
    scene: str | None,
) -> Reply:
    """Gives the side a goal. With no `kind`, removes its goals, or only those about `character`."""
    async with take_gm_step(request, scene) as step:
        limits.ROUND.check(rounds)
        team = existing_side(step, side or PARTY)
        fighter = None if character is None else step.find(character)
        if fighter and fighter.side != team and side is None and kind in ("escape", "protect"):
            raise Invalid(
                f"{fighter.name} is on the side of {fighter.side}. Give side to say whose goal this is, "
                f"or move {fighter.name} to {PARTY} with /gm set.",
                "goals",
            )
        id = fighter.id if fighter else None
        await step.apply_undoable(SetGoal(Goal(team, kind, id, rounds)) if kind else ClearGoals(team, id))
    return await reply_to_gm(step)
