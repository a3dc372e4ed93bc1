from tests.support.table import HIT, items, labels, words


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


async def test_a_player_hands_over_and_takes_back_by_command_or_button(t):
    await t.fight()
    assert "The bot plays Ash, at hard" in await t.do("Ash", "autoplay", level="hard")
    assert labels(t.last) == ["Take over Ash", "More…"] and "The bot plays Ash" in words(t.tracker)
    assert "not yours" in await t.tap("Bo", "Take over")
    await t.tap("Ash", "Take over")
    await t.wait(10)
    assert await t.of("Ash", "autoplay", "unused_actions") == ("off", 3) and "End turn" in labels(t.last)
    await t.do("Ash", "autoplay", level="easy")
    await t.wait(2)
    assert await t.phase() == "interference"
    assert "no longer plays Ash" in await t.do("Ash", "autoplay", level="off")


async def test_a_players_action_takes_the_fighter_back(t):
    await t.fight()
    await t.do("Ash", "autoplay", level="hard")
    await t.do("Ash", "attack", target="Bo")
    assert await t.of("Ash", "autoplay") == "off"


async def test_new_npcs_follow_the_campaign_unless_told_otherwise(t):
    await t.open()
    await t.do("GM", "encounter add", character="Wolf")
    await t.do("GM", "campaign settings", autoplay="easy")
    await t.do("GM", "encounter add", character="Ogre")
    await t.do("GM", "encounter add", character="Troll", autoplay="off")
    await t.click("GM", "Add foes")
    await t.choose("GM", "Played by", "Autoplay: hard")
    await t.choose("GM", "How many", "2")
    await t.choose("GM", "Add a foe", "Goblin")
    levels = {fighter["name"]: fighter["autoplay"] for fighter in (await t.export())["fighters"]}
    assert levels == {"Wolf": "off", "Ogre": "easy", "Troll": "off", "Goblin 1": "hard", "Goblin 2": "hard"}


async def wolves_turn(t, **options):
    await t.fight(foes=(), wolves=2, **options)
    assert "The bot plays Wolf 1 and Wolf 2" in await t.do("GM", "gm set", character="Wolf (all)", autoplay="easy")
    await t.do("Ash", "reactions", mode="pass")
    await t.do("Ash", "done")


async def test_the_gm_is_not_called_up_may_act_for_it_and_may_take_it_back(t):
    await wolves_turn(t, window="1h")
    assert "<@" not in t.last.content and "Wolf 1" in t.last.content
    assert "awaits you" not in await t.do("GM", "fights")
    await t.do("GM", "attack", target="Ash")
    assert await t.of("Wolf 1", "autoplay", "used_actions") == ("easy", 1)
    await t.tap("GM", "Take over")
    await t.wait(60)
    assert await t.of("Wolf 1", "autoplay", "used_actions") == ("off", 1)


async def test_undo_stops_it_until_the_gm_resumes_even_across_a_restart(t):
    await wolves_turn(t)
    t.load(HIT)
    await t.wait(2)
    assert await t.of("Ash", "damage") == 4
    await t.do("GM", "gm undo")
    await t.restart()
    await t.wait(60)
    assert await t.of("Ash", "damage") == 0 and "Autoplay has stopped after an undo" in words(t.tracker)
    assert "Only a GM" in await t.tap("Ash", "Resume")
    await t.tap("GM", "Resume")
    await t.wait(2)
    assert await t.turn() == "Wolf 2"


async def test_a_pause_holds_it_and_a_restart_does_not(t):
    await wolves_turn(t)
    await t.do("GM", "gm pause")
    await t.wait(60)
    assert await t.of("Wolf 1", "used_actions") == 0
    await t.do("GM", "gm resume")
    await t.restart(downtime=600)
    await t.wait(8)
    assert await t.turn() == "Ash" and "End turn" in labels(t.last)


async def test_a_gms_strike_is_for_the_foes_that_they_play_themselves(t):
    await t.fight(foes=(), wolves=3)
    await t.do("GM", "gm set", character="Wolf (all)", autoplay="easy")
    await t.do("GM", "gm set", character="Wolf 3", autoplay="off")
    await t.do("GM", "reactions", mode="ask", character="Wolf 3")
    await t.do("Ash", "attack", target="Wolf 1")
    await t.tap("GM", "Strike")
    assert [await t.of(f"Wolf {n}", "used_actions") for n in (1, 2, 3)] == [1, 0, 1]


async def test_giving_a_fighter_to_a_player_ends_its_autoplay(t):
    await wolves_turn(t)
    await t.do("GM", "gm set", character="Wolf 1", controller=t["Bo"])
    assert await t.of("Wolf 1", "autoplay") == "off"


async def test_take_over_stays_in_the_menu_while_a_players_fighter_is_autoplayed(t):
    await t.fight(["Ash", "Pip", "Zed"])
    await t.do("Pip", "autoplay", level="hard")
    await t.wait(60)
    assert "[Take over Pip]" in await t.tap("Pip", "More…") and await t.of("Pip", "covering") is None
    await t.do("Zed", "autoplay", level="hard")
    assert await t.of("Zed", "covering") == "Ash"
    (menu,) = (await t.tap("Zed", "More…")).messages
    for who in ("Ash", "GM"):
        assert "plays nobody of yours" in await t.press(who, items(menu)[-1].custom_id)
    await t.do("Ash", "attack", target="Bo")
    await t.click("Zed", "Take over my fighter", menu)
    assert await t.of("Zed", "autoplay", "covering") == ("off", None) and await t.of("Pip", "autoplay") == "hard"
    await t.click("Pip", "Take over Pip")
    assert "Take over" not in await t.click("Pip", "Other…")
