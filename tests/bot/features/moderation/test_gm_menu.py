from tests.support.table import labels


async def test_a_gm_wounds_undoes_redoes_skips_and_reveals_without_typing(t):
    await t.fight(["Ash", "Pip"], ["Bo"], wolves=1)
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.click("GM", "More…")
    await t.fill("GM", "Wounds…", who=["Party", "Ash", "Wolf"], kind=["stun"], amount=["2"])
    assert [fighter.stun for fighter in await t.encounter()] == [2, 2, 0, 2]
    await t.click("GM", "Undo")
    assert not any(fighter.stun for fighter in await t.encounter())
    await t.click("GM", "Redo")
    await t.fill("GM", "Wounds…", who=["Pip"], kind=["heal-stun"], amount=["1"])
    assert [fighter.stun for fighter in await t.encounter()] == [2, 1, 0, 2]
    assert "[Skip Pip's turn]" in await t.click("GM", "Skip Ash's turn")
    await t.click("GM", "Reveal Troll")
    assert "Out of hiding: Troll" in t.shown()


async def test_skip_closes_a_window_and_never_skips_a_later_turn(t):
    await t.fight(["Ash", "Pip"], ["Bo"])
    await t.click("GM", "More…")
    await t.do("Ash", "done")
    assert "nothing was skipped" in await t.click("GM", "Skip Ash's turn") and await t.turn() == "Pip"
    await t.do("Pip", "attack", target="Bo")
    await t.more("GM", "Skip the wait")
    assert await t.phase() == "turn"


async def test_on_an_npcs_turn_the_tools_are_one_button_away_and_players_have_none(t):
    await t.fight(["Ash", "Pip"], [], wolves=3)
    await t.do("Ash", "done")
    await t.do("Pip", "done")
    await t.more("GM", "GM…")
    assert labels(t.history("GM")[-1]) == ["Undo", "Skip Wolf 1's turn", "Wounds…"]
    assert "Undo" not in await t.click("Ash", "More…")


async def test_a_fight_that_only_a_lurker_keeps_going_is_finished_with_a_tap(t):
    await t.fight(["Ash"], [], wolves=1)
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("GM", "gm damage", character="Foes", damage=99)
    await t.click("GM", "Finish without them")
    assert "End the fight" in labels(t.last) and "Troll" not in t.shown()
