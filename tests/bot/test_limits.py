async def test_every_limit_has_a_refusal_that_names_it(t):
    await t.fight(["Ash", "Pip"], start=False)
    assert "at most 60 fighters" in await t.refusal("GM", "encounter add", character="Wolf", count=58)
    assert "1 to 40 characters" in await t.refusal("Ash", "character create", name="x" * 41)
    assert "at most 40 characters" in await t.refusal("GM", "encounter add", character="Wolf", name="x" * 41)
    assert "limit is 2 MiB" in await t.refusal("Ash", "character import", file=("x.json", b" " * (2**21 + 1)))
    assert "limit is 8 MiB" in await t.refusal("GM", "campaign import", file=("x.json", b" " * (2**23 + 1)))
    for n in range(12):
        await t.do("Pip", "formation plan", leader="Ash", action="follow")
        await t.do("Bo", "weapon add", name=f"Stick {n}")
        await t.do("Bo", "armor add", name=f"Hat {n}", like="Helmet")
    assert "at most 12 actions" in await t.refusal("Pip", "formation plan", leader="Ash", action="quick")
    assert "at most 12 weapons" in await t.refusal("Bo", "weapon add", name="One more")
    assert "12 pieces of armor" in await t.refusal("Bo", "armor add", name="One more", like="Helmet")
    await t.upload("GM", [{"name": f"Extra {n}"} for n in range(497)], npc=True)
    assert "at most 500 characters" in await t.refusal("Ash", "character create", name="One more")
    assert "[Next]" in await t.do("GM", "character list")
    t.channel = t.guild.create_text_channel("elsewhere")
    t.appoint("Admin", manage_guild=True)
    for n in range(24):
        await t.do("Ash" if n < 3 else "Admin", "campaign create", name=f"Saga {n}")
        if n == 2:
            assert "at most 3 campaigns" in await t.do("Ash", "campaign create", name="Fourth")
    assert "at most 25 campaigns" in await t.do("Admin", "campaign create", name="One more")
