import pytest

from tests.table import HIT, MISS, sheet, words


async def attacked(t, *, foes=("Bo",), **options):
    await t.fight(foes=foes, **options)
    return await t.do("Ash", "attack", target="Bo")


async def test_an_exchange_is_one_message_from_the_window_to_the_result(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Pip", "cover", ally="Ash")
    (message,) = (await t.do("Ash", "attack", target="Bo")).messages
    assert "Bo may interfere" in words(message) and "1 min to react" in words(message)
    await t.click("Bo", "Strike")
    assert t.window.id == message.id and "Pip may give cover" in words(t.window)
    t.load(HIT, MISS, HIT)
    await t.click("Pip", "Strike")
    result = next(words(shown) for shown in t.history() if shown.id == message.id)
    assert "Bo takes 2 damage" in result and "Bo ●●✕ damage 4 of 12" in result and "[Strike]" not in result
    assert "Bo ●●✕ damage 4 of 12 · ✕ per 4" in words(t.tracker)


async def test_the_tracker_is_posted_anew_for_each_turn_and_mentions_whoever_is_up(t):
    await t.fight()
    first = t.tracker.id
    await t.click("Ash", "End turn")
    assert t.tracker.id > first and t.history()[-1].id == t.tracker.id
    assert [user.id for user in t.tracker.mentions] == [t["Bo"].id]


async def test_a_gm_is_not_called_up_by_their_own_move(t):
    await t.fight(foes=(), wolves=2)
    await t.do("Ash", "done")
    await t.do("GM", "done")
    assert not t.tracker.mentions


@pytest.mark.parametrize(("mode", "waited"), [("ask", 20), ("ask-if-attacked", 0), ("wait-for-me", 60), ("pass", 0)])
async def test_how_long_a_bystander_is_waited_for(t, mode, waited):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Cy", "reactions", mode=mode)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Pass")
    if waited:
        await t.wait(waited - 3)
        assert await t.phase() == "interference"
        await t.wait(4)
    assert await t.phase() == "turn"


async def test_someone_who_is_not_waited_for_may_still_act_while_it_is_open(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.do("Cy", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    await t.click("Cy", "Strike")
    assert await t.of("Cy", "used_actions") == 1


async def test_only_one_defender_steps_in_for_an_ally(t):
    await t.fight(foes=("Bo", "Cy", "Di"))
    for name in ("Bo", "Cy", "Di"):
        await t.do(name, "reactions", mode="defend-allies")
    await t.do("Ash", "attack", target="Di")
    assert [await t.of(name, "used_actions") for name in ("Bo", "Cy", "Di")] == [1, 0, 1]


async def test_reactions_stay_on_the_sheet_and_answer_a_window_that_is_already_open(t):
    await attacked(t)
    await t.do("Bo", "reactions", mode="strike-back", keep=1)
    assert (await t.phase(), await t.of("Bo", "used_actions")) == ("turn", 1)
    await t.confirm("GM", "encounter end")
    assert "reactions: strike-back, keeping 1" in await t.do("Bo", "character show")


async def test_a_late_or_repeated_click_is_told_so_and_changes_nothing(t):
    await t.fight(["Ash", "Pip"], ["Bo", "Cy"])
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert "already acted" in await t.click("Bo", "Strike")
    await t.click("Cy", "Other…")
    await t.wait(21)
    await t.do("Ash", "attack", target="Bo")
    late = await t.choose("Cy", "Attack Ash", "Quick")
    assert late.private and "Too late" in late and await t.of("Cy", "used_actions") == 0


async def test_opening_the_menu_buys_twenty_seconds_once(t):
    await attacked(t)
    await t.wait(55)
    await t.click("Bo", "Other…")
    await t.wait(15)
    await t.click("Bo", "Other…")
    assert await t.phase() == "interference"
    await t.wait(6)
    assert await t.phase() == "turn"


async def test_typing_buys_time_too_and_a_command_for_a_closed_window_is_not_applied_to_the_next(t):
    await attacked(t)
    await t.wait(55)
    assert await t.suggest("Bo", "attack", "target") == ["Ash · Party, unhurt, health 12"]
    await t.wait(10)
    assert await t.phase() == "interference"
    await t.do("GM", "gm resolve")
    await t.do("Ash", "attack", target="Bo")
    assert "has closed" in await t.refusal("Bo", "attack", target="Ash")
    await t.do("Bo", "attack", target="Ash · Party, unhurt, health 12")
    assert await t.of("Bo", "used_actions") == 1


async def test_passing_on_ones_own_turn_offers_to_end_it(t):
    await t.fight()
    offer = await t.refusal("Ash", "pass")
    await t.click("Ash", "End turn", offer.messages[0])
    assert await t.turn() == "Bo"


async def test_an_old_end_turn_button_does_not_end_a_later_turn(t):
    await t.fight()
    old = (await t.do("Ash", "status")).messages[0]
    for name in ("Ash", "Bo"):
        await t.do(name, "done")
    assert "already over" in await t.click("Ash", "End turn", old)


async def test_two_silences_make_one_away_until_one_does_anything(t):
    await t.fight([sheet("Ash", speed=9)])
    for _ in range(2):
        await t.do("Ash", "attack", target="Bo")
        await t.wait(61)
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "turn" and "away" in words(t.tracker)
    await t.do("Bo", "status")
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"


async def test_windows_that_the_gm_cut_short_or_that_one_only_watched_do_not_count(t):
    await t.fight([sheet("Ash", speed=9)], ["Bo", "Cy"])
    for _ in range(2):
        await t.do("Ash", "attack", target="Bo")
        await t.wait(30)
        await t.do("GM", "gm resolve")
    assert "away" not in words(t.tracker)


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


async def test_times_repeats_an_attack_until_the_target_falls(t):
    await t.fight([sheet("Ash", speed=6)], [sheet("Bo", health=4), "Cy"])
    await t.do("Cy", "pass", rest_of_turn=True)
    t.load(HIT, MISS, HIT)
    await t.do("Ash", "attack", target="Bo", times=5)
    await t.click("Bo", "Pass this turn")
    assert (await t.of("Bo", "incapacitated"), await t.of("Ash", "used_actions")) == (True, 3)


async def test_short_windows_ping_nobody_and_by_post_every_window_and_result_does(t):
    assert not (await attacked(t)).messages[0].mentions
    await t.do("GM", "encounter settings", window="12h")
    assert [user.id for user in t.window.mentions] == [t["Bo"].id]
    await t.wait(5 * 3600)
    before = t.history()[-1].id
    await t.click("Bo", "Pass", t.public_with("Strike")[-1])
    (result,) = [message for message in t.history() if message.id > before and "misses" in words(message)]
    assert [user.id for user in result.mentions] == [t["Ash"].id]


async def test_joining_by_post_offers_to_strike_back(t):
    await t.fight(window="10m")
    await t.click("Bo", "Use strike-back")
    await t.do("Ash", "attack", target="Bo")
    assert (await t.phase(), await t.of("Bo", "used_actions")) == ("turn", 1)


@pytest.mark.parametrize(("window", "left"), [("30", 30), ("10m", 60)])
async def test_no_deadline_falls_while_the_bot_is_down_and_then_there_is_time_to_answer(t, window, left):
    await attacked(t, window=window)
    await t.restart(downtime=1800)
    await t.wait(left - 3)
    assert await t.phase() == "interference"
    await t.wait(4)
    assert await t.phase() == "turn" and "Ash misses" in t.shown()


@pytest.mark.parametrize("window", ["4", "25h", "soon", "-5"])
async def test_a_window_is_five_seconds_to_a_day(t, window):
    assert (await t.do("GM", "encounter new", window=window)).private and await t.export() is None


async def test_sand_in_the_ogres_eyes_waits_for_the_gms_stakes(t):
    await attacked(t)
    await t.wait(50)
    await t.do("Bo", "improvise", description="Sand in the eyes", cost="quick", target="Ash")
    await t.wait(50)
    assert "Only a GM" in await t.click("Bo", "Stops it")
    t.load(HIT)
    await t.click("GM", "Stops it")
    assert "That stops Ash's action" in t.shown() and "Ash's quick attack is lost" in t.shown()


async def test_passing_for_the_turn_in_an_enemys_window_keeps_ones_cover_and_says_so(t):
    await t.fight([sheet("Ash", speed=6), "Pip"], [sheet("Bo", speed=6)])
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Ash", "attack", target="Bo")
    assert "still gives cover" in await t.click("Pip", "Pass this turn")
    await t.click("Bo", "Strike")
    assert await t.phase() == "cover"
    await t.click("Pip", "Pass this turn")
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert await t.phase() == "turn"


@pytest.mark.parametrize(
    ("square", "mode", "phase"), [("Z9", "ask", "turn"), ("C4", "ask", "cover"), ("Z9", "wait-for-me", "cover")]
)
async def test_a_cover_window_waits_only_for_someone_who_can_reach_or_has_asked(t, square, mode, phase):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "map create", width=30, height=10)
    for name, at in (("Ash", "C3"), ("Bo", "D3"), ("Pip", square)):
        await t.do("GM", "map place", character=name, square=at)
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Pip", "reactions", mode=mode)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Strike")
    assert await t.phase() == phase


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"modifier": 99, "target": "Ash"}, "against Ash's agility, with the player's own modifier of +99"),
        ({"difficulty": -5}, "against difficulty -5, with the player's own modifier of +0"),
        ({}, "There is no roll"),
    ],
)
async def test_the_gm_sees_the_roll_before_setting_the_stakes(t, options, told):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "improvise", description="Sand in the eyes", cost="quick", **options)
    assert told in words(t.window) and "[Stops it]" in words(t.window)


async def test_a_move_cannot_be_stopped_so_the_gm_is_not_asked(t):
    await t.fight()
    await t.do("Ash", "move", to="the door")
    await t.do("Bo", "improvise", description="Shout", cost="quick")
    assert await t.phase() == "turn" and "stops" not in t.shown().lower()


@pytest.mark.parametrize("what", ["Attack", "roll", "help", "status", "character show", "gm undo", "cover"])
async def test_any_command_or_press_brings_a_player_back_and_says_so(t, what):
    await t.fight(["Ash"], ["Bo", "Cy"])
    await t.do("Bo", "away")
    options = {"ally": "Cy"} if what == "cover" else {}
    answer = await (t.click("Bo", what) if what == "Attack" else t.do("Bo", what, **options))
    assert answer.private == (what not in ("roll", "cover")) and t.shown().count("is back, and is waited for") == 1
    await t.do("Cy", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"


async def test_a_hidden_players_modifier_is_shown_to_the_gm_alone_before_the_stakes_are_set(t):
    await t.fight()
    await t.do("GM", "gm set", character="Bo", hidden=True)
    await t.do("Ash", "attack", target="Bo")
    await t.do("Bo", "improvise", description="Sand", cost="quick", target="Ash", modifier=99)
    assert "+99" in await t.click("GM", "Stops it") and await t.phase() == "interference"
    await t.click("GM", "Confirm")
    assert "That stops Ash's action" in t.shown() and "+99" not in t.shown()


async def test_a_window_that_is_taken_back_does_not_count_as_missed(t):
    await attacked(t)
    await t.do("GM", "gm damage", character="Ash", damage=1)
    await t.wait(61)
    await t.do("GM", "gm undo")
    await t.wait(61)
    assert await t.phase() == "turn" and "let two windows run out" not in t.shown()
