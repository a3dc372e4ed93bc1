import re

import pytest

from tests.support.table import BLADE, sheet

pytestmark = pytest.mark.database


async def test_only_a_gm_is_offered_the_names_of_fights_set_aside(t):
    await t.open(name="Hag")
    file = await (await t.do("GM", "campaign export")).file()
    t.enter(t.env)
    await t.do("GM", "campaign import", file=("saga.json", file))
    assert await t.suggest("GM", "encounter resume", "name") == ["Hag"]
    assert await t.suggest("Pip", "encounter resume", "name") == []


async def test_every_suggestion_is_understood_as_its_label(t):
    await t.fight([sheet("Ash", weapons=[BLADE | {"name": "Old · Blade"}]), "🔥 Imp"], wolves=2)
    await t.do("GM", "map create")
    needs = {
        ("attack", "target"): {}, ("attack", "weapon"): {"target": "Bo"}, ("move", "to"): {}, ("cover", "ally"): {},
        ("gm damage", "character"): {"stun": 1}, ("gm set", "side"): {"character": "Bo"}, ("map create", "arena"): {},
        ("encounter add", "character"): {}, ("character show", "character"): {}, ("campaign use", "name"): {},
        ("weapon add", "like"): {"name": "Old · Blade"}, ("weapon edit", "name"): {"power": 4},
    }  # fmt: skip
    before = await t.export()
    for (command, option), more in needs.items():
        who = "GM" if command.startswith(("gm", "map", "encounter")) else "Ash"
        labels = await t.suggest(who, command, option)
        assert labels, (command, option)
        for label in labels[:12]:
            answer = await t.do(who, command, **more, **{option: label})
            assert not re.search("There is no .* called|could be|say where", answer.text), (label, answer)
            if await t.state() != {key: value for key, value in before.items() if key not in ("steps", "names")}:
                await t.do("GM", "gm undo")
