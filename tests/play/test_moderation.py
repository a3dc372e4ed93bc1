import pytest

from tests.table import HIT, MISS, sheet, words


async def test_undo_goes_twenty_deep_across_a_restart_and_redo_comes_all_the_way_back(t):
    await t.fight(foes=[sheet("Bo", health=999)])
    for _ in range(60):
        await t.do("GM", "gm damage", character="Bo", damage=1)
    await t.restart()
    for _ in range(20):
        await t.do("GM", "gm undo")
    assert await t.of("Bo", "damage") == 40 and "nothing left to undo" in await t.refusal("GM", "gm undo")
    for _ in range(20):
        await t.do("GM", "gm redo")
    assert await t.of("Bo", "damage") == 60 and "nothing to redo" in await t.refusal("GM", "gm redo")


async def test_undo_takes_back_all_that_followed_lists_it_and_a_new_step_clears_redo(t):
    await t.fight([sheet("Ash", speed=1)])
    before = await t.state()
    await t.do("Ash", "attack", target="Bo")
    t.load(MISS, HIT)
    await t.click("Bo", "Strike")
    undone = await t.do("GM", "gm undo")
    assert await t.state() == before and not undone.private
    assert all(part in undone for part in ("Ash: quick attack", "Bo interferes", "Bo: damage 2 → 0", "Ash's turn"))
    assert "Ash hits: 🎲6" in await t.do("GM", "gm audit")
    assert "~~Ash hits" in await t.do("Bo", "encounter log")
    await t.do("Ash", "done")
    assert "nothing to redo" in await t.refusal("GM", "gm redo")


async def test_undo_never_revives_an_old_button_or_timer(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.click("Bo", "Other…")
    await t.wait(50)
    await t.do("GM", "gm undo")
    assert not t.public_with("Strike")
    await t.do("GM", "gm redo")
    assert "Too late" in await t.choose("Bo", "Attack Ash", "Quick")
    await t.wait(50)
    await t.click("Bo", "Strike")
    assert await t.of("Bo", "used_actions") == 1


async def test_undo_keeps_hiding_control_and_reactions(t):
    await t.fight(wolves=1)
    await t.do("Ash", "done")
    await t.do("GM", "gm set", character="Wolf", hidden=True, controller=t["Zed"])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("GM", "gm undo")
    await t.do("Ash", "attack", target="Bo")
    assert (await t.phase(), await t.of("Wolf", "hidden")) == ("turn", True)
    assert "Reactions: ask-if-attacked" in await t.do("Zed", "status", character="Wolf")


async def test_undoing_a_join_or_a_leave_frees_or_claims_the_character(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Bo", "encounter leave")
    assert "damage 3" in await t.do("Bo", "character show")
    await t.do("GM", "gm undo")
    assert "in a fight" in await t.do("Bo", "character show")
    await t.do("GM", "gm remove", character="Bo")
    await t.confirm("Bo", "character delete")
    assert "sheet has been deleted" in await t.do("GM", "gm undo") and await t.of("Bo", "damage") == 3


MODERATION = [
    ("gm damage", {"character": "Bo", "stun": 2}, "deals Bo 2 stun"),
    ("gm heal", {"character": "Bo", "damage": 2}, "heals Bo"),
    ("gm pause", {}, "pauses play"),
    ("gm effect", {"character": "Wolf (all)", "name": "Dazed"}, "Wolf 2 is affected: Dazed"),
    ("gm set", {"character": "Bo", "side": "Party", "unused_actions": 1, "on_ground": True}, "side of Party"),
    ("gm set", {"character": "Bo", "surprised": True}, "Bo is surprised"),
    ("gm sync-sheet", {"character": "Wolf 1"}, "takes over the edited sheet"),
    ("gm remove", {"character": "Ash"}, "Ash leaves"),
    ("gm undo", {}, "takes back"),
]


@pytest.mark.parametrize("phase", ["setup", "turn", "interference", "cover"])
async def test_moderation_is_announced_and_works_in_every_phase(t, phase):
    await t.fight(["Ash", "Pip"], wolves=2, start=phase != "setup")
    await t.do("Pip", "cover", ally="Ash")
    if phase in ("interference", "cover"):
        await t.do("Ash", "attack", target="Bo")
    if phase == "cover":
        await t.click("Bo", "Strike")
    before = await t.state()
    assert before["phase"] == phase
    for command, options, announced in MODERATION:
        answer = await t.do("GM", command, **options)
        assert announced in answer and not answer.messages[0].flags.ephemeral
        await t.do("GM", {"gm pause": "gm resume", "gm undo": "gm redo"}.get(command, "gm undo"))
        assert await t.state() == before
    assert len(t.public_with("Strike")) == (phase in ("interference", "cover"))


async def test_a_pause_stops_play_and_the_window_resumes_with_its_full_time(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.wait(50)
    await t.do("GM", "gm pause")
    assert "paused" in await t.click("Bo", "Strike") and "Paused" in words(t.window)
    await t.wait(600)
    await t.do("GM", "gm resume")
    await t.wait(55)
    assert await t.phase() == "interference"


async def test_a_modifier_and_an_effect_show_in_the_sum_and_the_effect_on_the_tracker(t):
    await t.fight()
    await t.do("GM", "gm effect", character="Bo", name="Blinded", defence=-2, rounds=1)
    assert "No declared action" in await t.refusal("GM", "gm modifier", amount=1)
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm modifier", amount=1)
    await t.do("GM", "gm resolve")
    assert "+ 1 circumstances = 7 against Bo's 🎲3 + 3 Blade − 2 Blinded = 4" in t.shown()
    assert "Blinded (defence -2, ends in round 2)" in words(t.tracker)
    for _ in range(2):
        await t.do("GM", "gm skip")
    assert "Blinded ends for Bo" in t.shown() and "Blinded" not in words(t.tracker)


async def test_a_group_is_reordered_together(t):
    await t.fight(["Ash", "Pip"], wolves=2)
    await t.do("GM", "gm order", character="Wolf (all)", position=2)
    assert [f["name"] for f in (await t.export())["fighters"]] == ["Ash", "Wolf 1", "Wolf 2", "Pip", "Bo"]


async def test_an_edited_sheet_reaches_the_fight_only_by_sync_and_keeps_wounds(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=4)
    await t.do("Bo", "character edit", health=30)
    assert await t.of("Bo", "health", "damage_penalty") == (12, 1)
    await t.do("GM", "gm sync-sheet", character="Bo")
    assert await t.of("Bo", "health", "damage", "damage_penalty") == (30, 4, 0)
    audit = await t.do("GM", "gm audit", user=t["Bo"])
    assert "Edited Bo: health 12 → 30" in audit and "deals" not in audit


async def test_benching_closes_the_window_that_waited_and_skips_turns_until_it_is_lifted(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm bench", user=t["Bo"])
    await t.do("Ash", "done")
    assert ((await t.export())["round"], await t.turn()) == (2, "Ash")
    await t.do("GM", "gm unbench", user=t["Bo"])
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"
    assert "cannot be benched" in await t.refusal("GM", "gm bench", user=t["GM"])


async def test_a_fighter_can_be_handed_to_a_member_and_taken_back(t):
    await t.fight(foes=(), wolves=1)
    await t.do("GM", "gm set", character="Wolf", controller=t["Zed"])
    await t.do("Ash", "attack", target="Wolf")
    await t.click("Zed", "Strike")
    await t.do("GM", "gm set", character="Wolf", controller=t["GM"])
    await t.do("Ash", "attack", target="Wolf")
    assert "no fighter" in await t.click("Zed", "Strike") and await t.of("Wolf", "used_actions") == 1


async def test_an_ended_fight_leaves_a_report_a_log_and_a_line_in_the_history(t):
    await t.fight(foes=[sheet("Bo", health=2)])
    await t.do("Ash", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    await t.click("GM", "End the fight")
    assert (
        "Party won after 1 round and 1 exchange" in t.shown() and "1 of 1 attack hit · dealt 2 · felled 1" in t.shown()
    )
    assert not t.public_with("Attack")
    assert "Party won" in await t.do("Bo", "campaign history")
    await t.choose("Bo", "Open a report", "Encounter")
    log = (await (await t.click("Bo", "Blow by blow")).file()).decode()
    assert log.startswith("# Encounter") and "## Round 1" in log and "**Bo** is incapacitated" in log


async def test_a_long_log_is_paged(t):
    await t.fight([sheet("Ash", speed=12)])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo", times=12)
    assert "Page 1 of 2" in await t.do("Bo", "encounter log")
    assert "Bo's turn" in await t.click("Bo", "Next")


async def test_a_confirmation_does_not_end_a_later_fight(t):
    await t.fight()
    old = (await t.do("GM", "encounter end")).messages[0]
    await t.confirm("GM", "encounter end")
    await t.fight()
    assert "End it?" in await t.click("GM", "Confirm", old) and await t.phase() == "turn"


async def test_a_group_attacks_with_all_who_have_yet_to_have_their_turn_wherever_they_have_been_moved(t):
    await t.fight(wolves=2)
    await t.do("Ash", "reactions", mode="pass")
    for _ in range(2):
        await t.do("GM", "gm skip")
    await t.do("GM", "gm order", character="Wolf 2", position=1)
    await t.do("GM", "attack", character="Wolf (all)", target="Ash")
    assert [t.shown().count(f"Wolf {n} misses") for n in (1, 2)] == [2, 2] and (await t.export())["round"] == 2
