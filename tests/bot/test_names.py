async def test_an_unknown_or_ambiguous_name_says_what_would_work(t):
    await t.fight(foes=("Boris", "Bora"))
    assert "could be Boris, Bora" in await t.refusal("Ash", "attack", target="bo")
    assert "Did you mean Boris?" in await t.refusal("Ash", "attack", target="Borsi")
    assert "Choose from: Blade, Unarmed" in await t.refusal("Ash", "attack", target="Bora", weapon="Cannon")
