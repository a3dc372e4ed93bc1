import json

import pytest

from tests.support.table import BLADE, HIT, labels, sheet, words

CHAMPION = sheet("Ash", weapons=[BLADE | {"combat": 9, "power": 40, "reach": 5}])


async def fighters(t):
    return {fighter["name"]: (fighter["side"], fighter["autoplay"]) for fighter in (await t.export())["fighters"]}


async def a_spar_won(t, **options):
    await t.upload("Ash", CHAMPION)
    await t.do("Ash", "spar", foe="Goblin", **options)
    await t.do("Ash", "attack", target="Goblin")
    assert (await t.export())["decided"]


async def test_one_command_starts_a_fight_that_buttons_play_to_its_end(t):
    t.load(*[(6, 2), (3, 4), (5, 5), (4, 1), (2, 3)] * 40)
    await t.do("Ash", "spar")
    assert (await fighters(t))["Duelist"] == ("Party", "off") and ("Foes", "hard") in (await fighters(t)).values()
    for _ in range(200):
        if "Rematch" in (offered := labels(t.last)):
            break
        press = next((label for label in offered if label.startswith(("⚔", "Strike"))), None)
        await (t.tap("Ash", press) if press else t.wait(2))
    assert (await t.export())["decided"] and "GM" not in t.shown()
    assert "Duelist" not in await t.do("Ash", "character list")
    assert "[I am the GM]" in await t.do("Ash", "encounter new")


async def test_the_options_choose_everyone_and_the_ground(t):
    await t.do("Ash", "spar", foe="wolf", count=2, level="easy", character="Archer", arena="Ruins", ally="Ironclad")
    assert await fighters(t) == {
        "Archer": ("Party", "off"),
        "Ironclad": ("Party", "hard"),
        "Wolf 1": ("Foes", "easy"),
        "Wolf 2": ("Foes", "easy"),
    }
    assert (await t.export())["map"] and t.tracker.attachments


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"foe": "Dragon"}, "Dragon"),
        ({"count": 0}, "from 1 to 59"),
        ({"count": 59, "ally": "Archer"}, "60"),
        ({"arena": "Moon"}, "Moon"),
        ({"character": "Bo"}, "someone else's"),
        ({"foe": "Secret"}, "Secret"),
    ],
)
async def test_a_bad_option_is_refused_and_the_last_spar_stays(t, options, cause):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Bo", sheet("Bo"))
    await t.upload("GM", sheet("Secret"), npc=True)
    await a_spar_won(t)
    assert cause in await t.refusal("Ash", "spar", **options) and "Rematch" in labels(t.last)


async def test_a_hurt_character_spars_unhurt_while_it_is_in_a_real_fight(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Ash", damage=5)
    real, t.channel = t.channel, t.guild.create_text_channel("yard")
    await t.do("Ash", "spar", foe="Ash")
    assert await t.of("Ash", "damage") == 0 and await t.of("Ash 2", "side") == "Foes"
    await t.do("GM", "gm damage", character="Ash 2", damage=3)
    await t.confirm("GM", "encounter end")
    t.channel = real
    assert await t.of("Ash", "damage") == 5
    await t.do("GM", "gm heal", character="Ash", damage=4)
    await t.confirm("GM", "encounter end")
    assert json.loads(await (await t.do("Ash", "character export")).file())["damage"] == 1


async def test_once_decided_it_only_offers_a_rematch_which_has_the_same_foe_and_the_newest_sheet(t):
    await a_spar_won(t, level="easy")
    assert labels(t.last) == ["Rematch", "Review", "Details"] and "Party won" in t.shown()
    assert "Rematch" in await t.refusal("Ash", "done")
    assert "not in this spar" in await t.tap("Bo", "Rematch")
    await t.do("Ash", "character edit", health=20)
    old = t.last
    await t.tap("Ash", "Rematch")
    assert await fighters(t) == {"Ash": ("Party", "off"), "Goblin": ("Foes", "easy")}
    assert await t.of("Ash", "health") == 20 and not t.public_with("Rematch") and "End turn" in labels(t.last)
    assert "no longer in this channel" in await t.press("Ash", old.components[0].children[0].custom_id)


async def test_yielding_loses_it_for_the_ally_too(t):
    await t.do("Ash", "spar", ally="Archer")
    assert "no fighter" in await t.click("Bo", "More…" if t.public_with("More…") else "Other…")
    await t.give_up("Ash")
    assert "Duelist yields" in t.shown() and "Foes won" in t.shown() and "leaves" not in t.shown()
    await t.tap("Ash", "Rematch")
    assert {"Duelist", "Archer"} < set(await fighters(t))


async def test_leaving_in_an_open_window_is_yielding(t):
    await t.do("Ash", "spar", foe="Ogre")
    await t.wait(2)
    assert await t.phase() == "interference"
    await t.do("Ash", "encounter leave")
    assert "Duelist yields" in t.shown() and "Rematch" in labels(t.last)


async def test_it_makes_way_when_decided_or_long_idle_and_not_before(t):
    await t.do("Ash", "spar", foe="Goblin")
    assert "15 min" in await t.refusal("GM", "encounter new")
    await t.wait(15 * 60)
    await t.do("Bo", "spar", character="Archer")
    assert "Archer" in await fighters(t) and len(t.public_with("More…") + t.public_with("Other…")) == 1
    await t.give_up("Bo")
    await t.open()
    assert await t.phase() == "setup" and not t.public_with("Rematch")
    assert "thread of its own" in await t.do("Bo", "spar")


async def test_a_decided_spar_stands_in_nobodys_way(t):
    await a_spar_won(t)
    assert "no fight" in await t.do("Ash", "fights")
    assert "Saga" in await t.do("Bo", "campaign create", name="Saga") and await t.export() is None


async def test_friends_join_a_lobby_and_the_foes_fit_them_all(t):
    await t.do("Ash", "spar", friends=True, foe="Bandit")
    await t.click("Bo", "Join")
    await t.click("Cy", "Join as…")
    await t.choose("Cy", "Choose a fighter", "Archer")
    assert "in already" in await t.click("Cy", "Join")
    await t.do("Cy", "encounter join", character="Ironclad")
    assert "whoever called" in await t.click("Bo", "Start")
    await t.click("Ash", "Start")
    party = [name for name, (side, _) in (await fighters(t)).items() if side == "Party"]
    assert sorted(party) == ["Duelist", "Ironclad", "Shieldbearer"] and len(await fighters(t)) > 5
    assert "already begun" in await t.refusal("Di", "encounter join")
    await t.give_up("Bo")
    assert not (await t.export())["decided"]


async def test_a_lobby_is_called_off_by_whoever_opened_it(t):
    await t.do("Ash", "spar", friends=True)
    assert "whoever called" in await t.click("Bo", "Call it off")
    await t.click("Ash", "Call it off")
    assert await t.export() is None and not t.public_with("Join")


async def test_a_gm_who_spars_plays_only_their_own_fighter(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "spar", foe="Goblin", count=2)
    assert "Which" not in await t.do("GM", "reactions", mode="pass")
    assert "no GM to play" in await t.refusal("GM", "gm set", character="Goblin 1", autoplay="off")
    await t.do("GM", "done")
    assert not any(label.startswith("Take over") for label in labels(t.last))


async def test_its_player_starts_autoplay_again_after_a_gms_undo(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "spar", foe="Ogre")
    await t.wait(2)
    await t.do("GM", "gm undo")
    assert "Only a GM" in await t.tap("Bo", "Resume")
    await t.tap("Ash", "Resume")
    await t.wait(2)
    assert await t.phase() == "interference"


async def test_an_improvised_answer_waits_for_no_gm(t):
    await t.do("Ash", "spar", foe="Ogre")
    await t.wait(2)
    t.load(HIT)
    await t.do("Ash", "improvise", description="Throws sand", cost="quick", target="Ogre")
    assert await t.phase() == "turn"


async def test_the_guided_fight_ends_by_offering_a_spar(t):
    answer = await t.do("Ash", "help", topic="Guided fight")
    while (label := labels(answer.messages[0])[0]) != "Spar":
        answer = await t.click("Ash", label)
    await t.click("Ash", "Spar")
    assert "Duelist" in words(t.tracker)


async def test_a_player_who_tries_to_end_it_or_open_another_is_told_the_way_out(t):
    await t.do("Ash", "spar")
    assert "/encounter leave" in await t.refusal("Ash", "encounter end")
    assert "Yield" in await t.refusal("Ash", "encounter new")


async def test_a_rematch_against_a_sheet_that_has_gone_gets_fitted_foes(t):
    await t.upload("Bo", sheet("Bo"))
    await t.do("Ash", "spar", foe="Bo", ally="Bo")
    await t.give_up("Ash")
    await t.confirm("Bo", "character delete", character="Bo")
    await t.tap("Ash", "Rematch")
    assert await t.phase() == "turn" and not any(name.startswith("Bo") for name in await fighters(t))


async def test_a_gm_can_simulate_it_in_mid_fight(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "spar", foe="Ogre", ally="Archer", arena="Ruins")
    await t.wait(2)
    assert "Good play, 3 fights" in await t.do("GM", "encounter simulate", fights=3)


async def test_a_gms_npc_sheet_never_stands_in_for_the_ready_made_foe_that_was_chosen(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "spar", friends=True, foe="Wolf", count=1)
    await t.upload("GM", sheet("Wolf", health=77), npc=True)
    await t.click("GM", "Start")
    assert await t.of("Wolf", "health") == 5 and "fight begins" in await t.do("GM", "gm audit")
    await t.give_up("Ash")
    await t.do("GM", "spar", foe="Wolf", friends=True, count=1)
    await t.click("Ash", "Join")
    await t.click("GM", "Start")
    assert await t.of("Wolf", "health") == 77
    for who in ("GM", "Ash"):
        await t.give_up(who)
    await t.tap("Ash", "Rematch")
    assert "whatever fits the party" in t.last.content


async def test_a_lobby_says_what_is_coming_and_a_rematch_asks_the_friends_back_as_they_were(t):
    await t.upload("Bo", sheet("Bo"))
    await t.do("Ash", "spar", friends=True, foe="Troll", count=59, level="easy", ally="Pikeman")
    assert "against 59 of Troll, at easy, beside Pikeman" in words(t.last)
    await t.click("Bo", "Join")
    await t.do("Bo", "character edit", health=30)
    await t.click("Ash", "Start")
    assert len(await fighters(t)) == 60 and await t.of("Bo", "health") == 30
    await t.give_up("Bo")
    assert "to act" not in t.shown().rpartition("yields")[2]
    await t.give_up("Ash")
    await t.do("Bo", "character edit", name="Robert")
    await t.do("Bo", "character create", name="Spare")
    await t.do("Bo", "character use", character="Spare")
    await t.tap("Ash", "Rematch")
    assert f"<@{t['Bo'].id}>: once more?" in t.last.content
    await t.click("Bo", "Join")
    assert "Robert" in await fighters(t)


async def test_a_lobby_whose_foe_is_deleted_gets_a_fitted_one(t):
    await t.upload("Bo", sheet("Ar"))
    await t.do("Ash", "spar", friends=True, foe="Ar")
    await t.confirm("Bo", "character delete", character="Ar")
    await t.click("Ash", "Start")
    assert await t.phase() == "turn" and not any(name.startswith("Ar") for name in await fighters(t))


async def test_the_plain_display_has_no_symbol_for_autoplay_or_yielding(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "campaign settings", display="plain")
    await t.do("Ash", "spar", foe="Ogre")
    assert "🤖" not in await t.do("Ash", "autoplay", level="easy")
    await t.give_up("Ash")
    assert "The bot plays" in t.shown() and not {"🤖", "🏳"} & set(t.shown())


async def test_an_attack_after_an_undo_is_answered_and_waits_for_nobody(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "spar", foe="Ironclad")
    await t.do("Ash", "attack", target="Ironclad")
    await t.do("GM", "gm undo")
    await t.do("Ash", "attack", target="Ironclad")
    assert await t.phase() == "turn" and await t.of("Ironclad", "used_actions") == 1


async def test_yield_asks_first(t):
    await t.do("Ash", "spar", foe="Giant rat")
    assert "counts as a loss" in await t.more("Ash", "Yield")
    await t.click("Ash", "Cancel")
    assert not (await t.export("Ash"))["decided"]


async def test_a_rematch_keeps_the_reactions_that_were_set(t):
    await t.do("Ash", "spar", foe="Giant rat")
    await t.do("Ash", "reactions", mode="strike-back", keep=1)
    await t.do("Ash", "encounter leave")
    await t.click("Ash", "Rematch")
    assert "gives cover for you, but keeps 1 action ready" in await t.do("Ash", "status", character="Duelist")


@pytest.mark.parametrize("who", ["Ash", "GM"])
async def test_nobody_spars_with_or_beside_anothers_hidden_character(t, who):
    await t.fight(foes=[sheet("Bo", health=837)])
    await t.do("GM", "gm set", character="Bo", hidden=True)
    t.channel = t.guild.create_text_channel("yard")
    for role in ("foe", "ally"):
        assert "hidden in another fight" in await t.do(who, "spar", **{role: "Bo"})
    assert "837" not in t.shown(who)


@pytest.mark.parametrize("button", ["Rematch", "Start"])
async def test_a_character_that_is_hidden_after_it_was_chosen_stays_out_of_the_spar(t, button):
    await t.fight(foes=[sheet("Bo", health=837)])
    arena, t.channel = t.channel, t.guild.create_text_channel("yard")
    await t.do("Cy", "spar", foe="Bo", friends=button == "Start")
    if button == "Rematch":
        await t.do("Cy", "encounter leave")
    yard, t.channel = t.channel, arena
    await t.do("GM", "gm set", character="Bo", hidden=True)
    t.channel = yard
    await t.click("Cy", button)
    assert [f["name"] for f in (await t.export("Cy"))["fighters"] if f["health"] == 837] == []
