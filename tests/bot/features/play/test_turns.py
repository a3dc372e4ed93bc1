async def test_an_old_end_turn_button_does_not_end_a_later_turn(t):
    await t.fight()
    old = (await t.do("Ash", "status")).messages[0]
    await t.restart()
    for name in ("Ash", "Bo"):
        await t.do(name, "done")
    assert "already over" in await t.click("Ash", "End turn", old)


async def test_stepping_away_skips_turns_and_an_empty_table_pauses(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Pip", "away")
    await t.do("Ash", "done")
    assert await t.turn() == "Bo"
    await t.do("Ash", "away")
    await t.do("Bo", "away")
    assert (await t.export())["paused"] and "play is paused" in t.shown()


async def test_a_turn_limit_ends_silent_turns_for_one_round_and_any_action_resumes(t):
    await t.fight()
    await t.do("GM", "encounter settings", turn_limit="2m")
    await t.wait(121)
    assert await t.turn() == "Bo" and "Ash ran out of time" in t.shown()
    await t.wait(3600)
    state = await t.export()
    assert (state["paused"], state["round"], state["turn"]) == (True, 2, "Ash") and "stand-off" in t.shown()
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"


async def test_a_gm_ends_an_absent_players_turn_by_button_after_being_asked(t):
    await t.fight()
    for _ in range(2):
        await t.restart()
        assert "End it for them?" in await t.click("GM", "End turn")
    await t.click("GM", "Confirm")
    assert "already over" in await t.click("GM", "Confirm") and await t.turn() == "Bo"
