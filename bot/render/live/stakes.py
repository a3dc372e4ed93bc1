"""Asks the GM what an improvised action does to the action that it answers."""

from bot.controls.channel import StakesButton
from bot.fight.visible import View
from bot.render.message import Button, Row
from bot.render.scope import this_moment
from bot.render.text import escape
from rules.combat.stakes import has_a_roll, possible_stakes, stakes_fall_on
from rules.model.state import Declaration

_STAKES = {"stop": "Stops it", "-2": "At -2", "-1": "At -1", "nothing": "No effect"}


def stakes_question(view: View, deed: Declaration) -> list[str]:
    """Asks the GM what an improvised deed does if it succeeds, and says what it is rolled against."""
    victim = escape(view.name(stakes_fall_on(view.encounter, deed)))
    question = f"GM: what does {escape(view.name(deed.actor))}'s deed do to {victim}'s action, if it succeeds?"
    return [question, _roll_for(view, deed)]


def stakes_buttons(view: View, deed: Declaration) -> Row:
    """Returns a button for each answer that the GM can give to `stakes_question`."""
    offered, now = possible_stakes(view.encounter, deed), this_moment(view)
    return tuple(Button(_STAKES[stakes], StakesButton(deed.actor, stakes, **now)) for stakes in offered)


def _roll_for(view: View, deed: Declaration) -> str:
    action = deed.action
    if not has_a_roll(action):
        return "There is **no roll**: it has no target and no difficulty, so it succeeds."
    against = f"{escape(view.name(action.target))}'s agility"
    against = against if action.difficulty is None else f"difficulty {action.difficulty}"
    if deed.actor in view.secret:
        return f"It is rolled against {against}."
    ruled = f", and {deed.circumstances:+} from the GM" if deed.circumstances else ""
    return f"It is rolled against {against}, with the player's own modifier of **{action.modifier:+}**{ruled}."
