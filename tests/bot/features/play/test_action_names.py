import re

from rules.actions import ACTION_TYPES
from tests.support.table import BLADE, items, sheet


async def test_every_name_of_an_action_can_be_planned(t):
    sling = {"name": "Dart", "kind": "thrown", "range": 9, "slot": "second"}
    await t.fight(["Ash", sheet("Pip", weapons=[BLADE, sling])])
    await t.do("GM", "manoeuvre add", character="Pip", name="Kick")
    menu = await t.more("Pip", "Formation")
    offered = next(item for item in items(menu.messages[0]) if "Add an action" in (item.placeholder or "")).options
    labels = [
        *(option.label for option in offered if option.label != "More…"),
        *(d.name for d in ACTION_TYPES.values() if d.can_be_planned),
    ]
    for label in (*labels, *await t.suggest("Pip", "formation plan", "action"), "Improvise…"):
        plan = await t.do("Pip", "formation plan", leader="Ash", action=label, description="A stunt")
        assert "next turn" in plan and ("with Dart" in plan) == bool(re.search("· Dart|(quick|powerful) throw", label))
        await t.do("Pip", "formation cancel")
    for label in ("surrender", "step in"):
        assert "Nobody can plan to" in await t.refusal("Pip", "formation plan", leader="Ash", action=label)
