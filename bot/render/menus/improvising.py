"""The form for an improvised deed."""

from typing import get_args

from bot.controls.menus import ActionMenu, ImproviseForm
from bot.fight.visible import View
from bot.render.message import OPTION_LIMIT, Form, FormField, Option
from bot.render.scope import this_moment
from rules import legal_targets
from rules.actions.improvising import MAX_DESCRIPTION
from rules.combat.counters import price
from rules.model.state import Cost

IMPROVISED_COSTS: dict[str, Cost] = {cost: cost for cost in get_args(Cost) if cost != "free"}


def improvising_form(view: View, menu: ActionMenu) -> Form:
    """The form for describing an improvised deed."""
    fighter = view.encounter[menu.fighter]
    costs = [word for word, cost in IMPROVISED_COSTS.items() if price(fighter, cost)]
    others = sorted(
        legal_targets(view.encounter, fighter), key=lambda other: (other.id != menu.target, other.side == fighter.side)
    )
    targets = (Option("Nobody", "0"), *(Option(other.name, str(other.id)) for other in others[: OPTION_LIMIT - 1]))
    return Form(
        "Improvise",
        ImproviseForm(menu, **this_moment(view)),
        (
            FormField("description", "What do you do?", required=True, longest=MAX_DESCRIPTION, lines=True),
            FormField(
                "cost",
                "Cost",
                required=True,
                options=tuple(Option(c, c, chosen=c == "quick") for c in costs or ["quick"]),
            ),
            FormField("target", "Against whose agility?", options=targets),
            FormField("modifier", "Your modifier", longest=3),
            FormField("difficulty", "Or a difficulty: 0 easy, 5 hard, 10 extreme", longest=3),
        ),
    )
