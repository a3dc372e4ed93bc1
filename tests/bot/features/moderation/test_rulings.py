import pytest

from tests.support.table import sheet, words


async def test_a_modifier_and_an_effect_show_in_the_sum_and_the_effect_on_the_tracker(t):
    await t.fight()
    await t.do("GM", "gm effect", character="Bo", name="Blinded", defence=-2, rounds=1)
    assert "No declared action" in await t.refusal("GM", "gm modifier", amount=1)
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm modifier", amount=1)
    await t.do("GM", "gm resolve")
    assert "+ 1 circumstances = 7 against Bo's 🎲3 + 3 Blade − 2 Blinded = 4" in await t.click("Ash", "Details")
    assert "Blinded (defence -2, ends in round 2)" in words(t.tracker)
    for _ in range(2):
        await t.do("GM", "gm skip")
    assert "Blinded ends for Bo" in t.shown() and "Blinded" not in t.tracker.embeds[0].description


async def test_a_fighter_can_be_handed_to_a_member_and_taken_back(t):
    await t.fight(foes=(), wolves=1)
    await t.do("GM", "gm set", character="Wolf", controller=t["Zed"])
    await t.do("Ash", "attack", target="Wolf")
    await t.click("Zed", "Strike")
    await t.do("GM", "gm set", character="Wolf", controller=t["GM"])
    await t.do("Ash", "attack", target="Wolf")
    assert "no fighter" in await t.click("Zed", "Strike") and await t.of("Wolf", "used_actions") == 1


async def test_the_gm_is_warned_in_private_of_what_hiding_does_not_hide(t):
    def warned(answer):
        return "\n".join(words(message) for message in answer.messages if message.flags.ephemeral)

    await t.fight()
    assert "numbers of a ready-made sheet are public" in warned(
        await t.do("GM", "encounter add", character="Ogre", count=2, hidden=True)
    )
    assert not warned(await t.do("GM", "encounter add", character="Ogre", name="Shape", hidden=True))
    assert "players see Weak to fire" in warned(await t.do("GM", "gm effect", character="Shape", name="Weak to fire"))
    await t.do("GM", "encounter add", character="Wolf")
    assert not warned(await t.do("GM", "gm effect", character="Wolf", name="Rabid"))
    both = warned(await t.do("GM", "gm set", character="Wolf", hidden=True))
    assert "ready-made" in both and "Rabid" in both and "⚠" not in t.shown()


@pytest.mark.parametrize("named", ["Party", "Ash, Pip", "ash,pip, Ash", "🔵 Party"])
async def test_several_are_wounded_at_once_and_one_undo_takes_it_back(t, named):
    await t.fight(["Ash", "Pip"], ["Bo"])
    await t.do("GM", "gm damage", character=named, damage=2)
    assert [fighter.damage for fighter in await t.encounter()] == [2, 2, 0]
    await t.do("GM", "gm undo")
    assert not any(fighter.damage for fighter in await t.encounter())


async def test_an_effect_goes_on_and_off_a_side_and_a_group(t):
    await t.fight(["Ash", "Pip"], ["Bo"], wolves=2)
    await t.do("GM", "gm effect", character="Party, Wolf (all)", name="Smoke", attack=-1)
    assert [bool(fighter.effects) for fighter in await t.encounter()] == [True, True, False, True, True]
    await t.do("GM", "gm effect", character="Foes, Ash", name="Smoke", remove=True)
    assert [fighter.name for fighter in await t.encounter() if fighter.effects] == ["Pip"]


async def test_one_wrong_name_wounds_nobody(t):
    await t.fight(["Ash", "Pip"], ["Bo"])
    assert "Nobody" in await t.refusal("GM", "gm damage", character="Ash, Nobody", damage=2)


async def test_a_trap_between_fights_wounds_each_players_active_character(t):
    await t.do("GM", "campaign create", name="Saga")
    for who, name in (("Ash", "Spare"), ("Ash", "Ash"), ("Pip", "Pip")):
        await t.upload(who, sheet(name))
    told = await t.do("GM", "gm damage", character="Party", damage=3)
    assert "Ash takes 3 damage" in told and "Pip takes 3 damage" in told and "Spare" not in told
    assert "Pip heals 3" in await t.do("GM", "gm heal", character="Ash, Pip", damage=9)


@pytest.mark.database
async def test_a_fighter_and_a_character_outside_the_fight_are_wounded_together(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.fight(["Ash"], ["Bo"])
    await t.upload("Cy", sheet("Cy"))
    told = await t.do("GM", "gm damage", character="Ash, Cy", damage=2)
    assert "Cy takes 2 damage" in told and "undo leaves it" in told and await t.of("Ash", "damage") == 2


async def test_a_name_that_is_made_of_other_names_and_commas_is_one_name(t):
    await t.fight(["Ash", "Ash,Bo,Ash,Bo,Ash"], ["Bo"])
    await t.do("GM", "gm damage", character="Ash,Bo,Ash,Bo,Ash", damage=2)
    assert [fighter.damage for fighter in await t.encounter()] == [0, 2, 0]
