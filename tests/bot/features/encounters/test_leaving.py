import pytest


async def test_a_character_is_in_one_fight_and_can_leave_it_from_any_channel(t):
    await t.fight()
    first, t.channel = t.channel, t.guild.create_text_channel("other")
    await t.open()
    assert "another fight" in await t.refusal("Ash", "encounter join")
    await t.do("Ash", "encounter leave")
    await t.do("Ash", "encounter join")
    assert await t.of("Ash", "side") == "Party"
    t.channel = first
    assert "Ash leaves the fight" in t.shown() and await t.turn() == "Bo"


@pytest.mark.parametrize("fighter", ["Bo", "Wolf"])
async def test_a_player_who_was_handed_a_fighter_can_take_it_out_from_any_channel(t, fighter):
    await t.fight(wolves=1)
    await t.do("GM", "gm set", character=fighter, controller=t["Pip"])
    t.channel = t.guild.create_text_channel("chat")
    assert f"{fighter} leaves" in await t.do("Pip", "encounter leave")


async def test_a_player_with_two_fighters_takes_out_only_the_one_named(t):
    await t.fight()
    for name in ("Orc", "Orc Chief"):
        await t.do("GM", "encounter add", character="Wolf", name=name)
        await t.do("GM", "gm set", character=name, controller=t["Pip"])
    assert "Orc leaves" in await t.do("Pip", "encounter leave", character="Orc")
    assert "no longer in this fight" in await t.refusal("Pip", "encounter leave", character="Orc")
    assert "not yours" in await t.refusal("Pip", "encounter leave", character="Ash")


async def test_a_loan_ends_when_the_owner_takes_the_character_out(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm set", character="Pip", controller=t["Ash"])
    await t.do("Pip", "encounter leave")
    await t.do("Ash", "encounter leave")
    assert "someone else's" in await t.refusal("Ash", "encounter join", character="Pip")
    assert "Ash comes back" in await t.do("Ash", "encounter join")
