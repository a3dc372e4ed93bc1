import pytest

from tests.support.table import sheet

pytestmark = pytest.mark.database


async def test_wounds_are_dealt_and_healed_between_fights(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", regeneration=1))
    await t.do("GM", "gm damage", character="Ash", damage=11)
    await t.do("GM", "gm heal", character="Ash", damage=1)
    t.load((5, 2), (2, 2))
    assert "Ash heals 6, and has ❤️8/12" in await t.do("GM", "campaign rest", weeks=2, days_rested=3, difficulty=5)
    assert "❤️10/12" in await t.do("GM", "campaign rest", weeks=1)


async def test_someone_who_waits_in_a_lobby_rests_and_undo_does_not_bring_the_wounds_back(t):
    await t.fight([sheet("Ash", damage=5)], start=False)
    await t.do("GM", "encounter add", character="Wolf")
    rested = await t.do("GM", "campaign rest", weeks=2)
    assert "Ash heals 2, and has ❤️9/12" in rested and "Still fighting" not in rested
    await t.do("GM", "gm undo")
    assert await t.of("Ash", "damage", "unused_actions") == (3, 3)
    await t.do("Ash", "encounter leave")
    assert "❤️9/12" in await t.do("Ash", "character list")


async def test_a_rest_does_not_tell_the_damage_of_someone_who_is_hidden_in_a_lobby(t):
    await t.fight([sheet("Ash", damage=5)], start=False)
    await t.do("GM", "gm set", character="Ash", hidden=True)
    rested = await t.do("GM", "campaign rest", weeks=2)
    assert "Ash rests." in rested and "→" not in rested and await t.of("Ash", "damage") == 3
