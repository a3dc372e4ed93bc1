"""Nobody learns a hidden fighter's reach without paying for an attack."""

import pytest

from tests.support.table import BLADE, sheet

PIKE = BLADE | {"name": "Pike", "reach": 2}
EITHER_REACH = pytest.mark.parametrize("reach", [1, 3])


async def against_a_hidden_foe(t, reach):
    await t.fight([sheet("Ash", weapons=[PIKE], speed=6), sheet("Pip", weapons=[PIKE])], foes=(), start=False)
    await t.upload("GM", sheet("Shade", health=99, weapons=[BLADE | {"reach": reach}]), npc=True)
    await t.do("GM", "encounter add", character="Shade", hidden=True, reactions="pass")
    await t.do("GM", "encounter start")
    if await t.turn() == "Shade":
        await t.do("GM", "done")


@EITHER_REACH
async def test_a_typed_outreaching_attack_is_paid_for_and_lost_if_the_foe_reaches_as_far(t, reach):
    await against_a_hidden_foe(t, reach)
    assert "hidden" in await t.refusal("Ash", "odds", target="Shade")
    await t.do("Ash", "attack", target="Shade", style="outreaching")
    assert await t.of("Ash", "used_actions") == 2
    assert ("never lands: Pike does not outreach Shade" in t.shown()) == (reach == 3)


@EITHER_REACH
@pytest.mark.parametrize("target", [{}, {"target": "Shade"}])
async def test_a_planned_one_is_paid_for_too(t, reach, target):
    await against_a_hidden_foe(t, reach)
    await t.do("Ash", "done")
    await t.do("Pip", "formation plan", leader="Ash", action="outreaching", **target)
    await t.do("Pip", "done")
    await t.do("GM", "done")
    await t.do("Ash", "attack", target="Shade")
    assert await t.of("Pip", "used_actions") == 2


async def test_a_standing_order_stops_after_the_first_one_is_lost(t):
    await against_a_hidden_foe(t, 3)
    await t.do("Ash", "attack", target="Shade", style="outreaching", times=3)
    assert await t.of("Ash", "used_actions") == 2 and "cannot repeat" in t.shown()


async def test_once_the_foe_is_in_the_open_it_is_refused_for_free(t):
    await against_a_hidden_foe(t, 3)
    await t.do("GM", "gm set", character="Shade", hidden=False)
    assert "does not outreach" in await t.refusal("Ash", "attack", target="Shade", style="outreaching")
