from tests.support.table import words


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
