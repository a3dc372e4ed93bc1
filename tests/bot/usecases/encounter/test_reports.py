async def test_odds_list_every_attack_that_can_be_made(t):
    await t.fight()
    odds = await t.do("Ash", "odds", target="Bo")
    assert odds.private and "Powerful attack · Blade (2 actions)" in odds
    assert "42% to hit (15/36) · 1.67 damage · 0.00 stun · 0% to fell" in odds
    assert "Outreaching" not in odds
