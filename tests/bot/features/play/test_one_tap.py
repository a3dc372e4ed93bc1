import re

from tests.support.table import BLADE, HIT, MISS, items, labels, sheet, words

KNIFE = BLADE | {"name": "Knife: left", "power": 2, "slot": "second"}
BOW = {"name": "Bow", "kind": "bow", "combat": 4, "power": 4, "range": 20, "hands": 2}


def one_taps(t):
    return [label for label in labels(t.last) if label.startswith("⚔")]


async def quiet(t, party=("Ash",), foes=("Bo", "Cy")):
    await t.fight(party, foes)
    for foe in foes:
        await t.do(foe, "reactions", mode="pass")


async def test_a_turn_is_played_from_the_last_message_and_a_button_repeats_the_last_attack(t):
    await quiet(t, [sheet("Ash", speed=5, weapons=[BLADE, KNIFE])])
    assert one_taps(t) == ["⚔️ Blade → Bo ● 42% 2 dmg", "⚔️ Knife: left → Bo free 42% 1 dmg", "⚔️ Blade → Cy ● 42% 2 dmg"]
    t.load(HIT, HIT, HIT)
    await t.tap("Ash", "⚔️ Knife")
    await t.tap("Ash", "⚔️ Blade → Cy")
    assert "Cy" in one_taps(t)[0]
    await t.do("Ash", "attack", target="Bo", style="strategic", modifier=2)
    await t.click("Ash", next(label for label in one_taps(t) if "Bo ●● 58%" in label))
    assert (await t.of("Bo", "damage"), await t.of("Cy", "damage"), await t.turn()) == (5, 2, "Bo")
    assert t.shown().count(" at +2") == 1


async def test_a_button_and_a_strike_have_the_chance_that_odds_gives(t):
    await t.fight([sheet("Ash", weapons=[BLADE | {"combat": 5}])])
    await t.do("GM", "gm set", character="Bo", on_ground=True)
    for who, target, label in (("Ash", "Bo", "⚔️ Blade"), ("Bo", "Ash", "Strike")):
        (chance,) = re.findall(
            r"Quick attack · Blade \(1 action\)\s+(\d+%)", (await t.do(who, "odds", target=target)).text
        )
        assert labels(t.last)[0].startswith(label) and f" ● {chance} " in labels(t.last)[0] and chance != "42%"
        await t.tap(who, label)
    assert [await t.of(name, "used_actions") for name in ("Ash", "Bo")] == [1, 1]


async def test_a_shot_that_is_repeated_keeps_its_distance(t):
    await quiet(t, [sheet("Ash", speed=4, weapons=[BOW])])
    await t.do("Ash", "attack", target="Bo", style="powerful", distance=10)
    await t.tap("Ash", "⚔️ Bow")
    assert t.shown().count("🎲2 v 6") == 2


async def test_only_its_player_may_use_a_fighters_buttons_and_the_menu_has_the_targets_that_they_leave_out(t):
    await quiet(t, foes=("Bo", "Cy", "Di"))
    before = await t.state()
    assert "/attack" in await t.tap("GM", "⚔") and (await t.tap("Bo", "⚔")).private and await t.state() == before
    (at_di,) = (label for label in labels((await t.tap("Ash", "More…")).messages[0]) if label.startswith("⚔"))
    await t.click("Ash", at_di)
    assert "Ash attacks Di" in t.last.content


async def test_a_second_tap_or_one_at_a_target_that_has_since_fallen_changes_nothing(t):
    await quiet(t)
    at_bo, _, at_cy = (item.custom_id for item in t.last.components[0].children)
    await t.do("GM", "gm damage", character="Cy", damage=12)
    assert "no longer an enemy" in await t.press("Ash", at_cy)
    await t.press("Ash", at_bo)
    assert "Too late" in await t.press("Ash", at_bo) and await t.of("Ash", "used_actions") == 1


async def test_a_whole_fight_on_a_map_is_played_by_the_first_button_to_its_end(t):
    await t.open()
    for who, hero in (("Ash", "Archer"), ("Pip", "Pistoleer")):
        await t.do(who, "encounter join", character=hero)
        await t.do(who, "reactions", mode="pass")
    await t.do("GM", "encounter add", character="Bandit", count=2, reactions="pass", hidden=True)
    await t.do("GM", "map create", arena="Tavern")
    await t.do("GM", "encounter start")
    t.load(*[HIT] * 60)
    while labels(t.last)[0] != "End the fight":
        who = {"Archer": "Ash", "Pistoleer": "Pip"}.get(await t.turn(), "GM")
        answer = await t.tap(who, "⚔" if one_taps(t) else "End turn")
        assert not answer.private, answer
    await t.tap("GM", "End the fight")
    assert "won after" in words(t.last) and {label for m in t.history() for label in labels(m)} == {
        "Details",
        "Awards and loot",
        "Review",
    }


async def test_a_hidden_fighters_buttons_name_only_targets_and_close_in_when_they_must(t):
    await quiet(t, [sheet("Ash", weapons=[BLADE, KNIFE])])
    await t.do("GM", "map create")
    await t.do("GM", "gm set", character="Ash", hidden=True)
    assert one_taps(t) == ["⚔️ Go for Bo", "⚔️ Go for Cy"]
    await t.tap("Ash", "⚔️ Go for Cy")
    assert "Ash moves to" in words(t.last)


async def test_the_free_escape_the_halt_and_the_resume_have_buttons(t):
    await t.fight([sheet("Ash", speed=6), "Pip"], start=False)
    for _ in range(4):
        await t.do("Pip", "formation plan", leader="Ash", action="move")
    await t.do("Bo", "reactions", mode="pass")
    await t.do("GM", "encounter start")
    t.load(HIT, MISS)
    for _ in range(2):
        await t.do("Ash", "grapple", target="Bo", technique="hold")
    await t.tap("Bo", "Slip free")
    await t.do("GM", "gm pause")
    assert labels(t.last)[0] == "Resume" and not one_taps(t)
    await t.tap("GM", "Resume")
    await t.tap("Ash", "More…")
    await t.choose("Ash", "Do something else", "End turn, and call off")
    assert (await t.of("Bo", "hold"), await t.turn(), await t.of("Pip", "unused_actions")) == (None, "Pip", 1)


async def test_an_archer_with_a_drawn_bow_has_one_button_for_the_shot_and_it_costs_one_action(t):
    bow = {"name": "Bow", "kind": "bow", "range": 50, "hands": 2, "combat": 4, "power": 5}
    await t.fight([sheet("Ash", speed=8, weapons=[bow])])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo", style="powerful")
    await t.do("Ash", "act", action="draw-bow")
    assert [label.count("●") for label in one_taps(t) if "Bow" in label] == [1]
    assert "Draw and shoot" not in (await t.do("Ash", "odds", target="Bo")).text + (await t.tap("Ash", "More…")).text
    await t.tap("Ash", "⚔️ Bow")
    assert await t.of("Ash", "used_actions") == 4
    await t.do("Ash", "act", action="draw-bow")
    await t.do("Ash", "attack", target="Bo", style="powerful")
    assert await t.of("Ash", "used_actions") == 6


async def test_a_manoeuvre_that_is_named_after_a_weapon_has_a_label_of_its_own(t):
    await t.fight(foes=(), start=False)
    await t.upload("GM", sheet("Ogre", manoeuvres=[{"name": "Blade", "combat": 3, "power": 3, "uses": 1}]), npc=True)
    await t.do("GM", "encounter add", character="Ogre")
    await t.do("GM", "encounter start")
    await t.do("Ash", "done")
    assert len(set(one_taps(t))) == 3
    await t.click("GM", next(label for label in one_taps(t) if "3 harm" in label))
    assert "Ogre uses Blade on Ash" in t.window.content


async def test_cover_and_then_a_formation_are_one_tap_each_for_their_player_and_come_back_after_an_undo(t):
    await quiet(t, ["Ash", "Pip"], ["Bo"])
    for label in ("🛡️ Cover Pip", "🤝 Attack with Pip ●"):
        before, (button,) = await t.encounter(), (x for x in items(t.last) if x.label == label)
        for who in ("Pip", "GM"):
            assert "not yours" in await t.tap(who, label) and await t.encounter() == before
        await t.tap("Ash", label)
        after = await t.encounter()
        assert after != before and label not in labels(t.last)
        await t.press("Ash", button.custom_id)
        assert await t.encounter() == after
        await t.do("GM", "gm undo")
        assert await t.encounter() == before
        await t.tap("Ash", label)
    assert len(one_taps(t)) == len(labels(t.last)) - 2
    await t.tap("Ash", "End turn")
    t.load(MISS, HIT)
    await t.tap("Pip", "⚔")
    assert await t.of("Ash", "covering", "used_actions") == ("Pip", 1) and await t.of("Bo", "damage") == 2


async def test_cover_and_formation_are_refused_once_the_ally_is_down_or_gone(t):
    await t.fight(["Ash", "Pip"])
    old = [items(t.last)[2].custom_id]
    await t.tap("Ash", "🛡️")
    old.append(items(t.last)[2].custom_id)
    await t.do("Ash", "cover")
    for command, options in (("gm damage", {"damage": 12}), ("gm remove", {})):
        await t.do("GM", command, character="Pip", **options)
        assert len(one_taps(t)) == len(labels(t.last)) - 2
        before = await t.encounter()
        for custom_id in old:
            assert (await t.press("Ash", custom_id)).private and await t.encounter() == before


async def test_if_the_cheap_attack_drops_the_target_a_dearer_one_is_offered_only_for_a_better_chance(t):
    await t.fight(["Ash"], [sheet("Bo", health=2)])
    assert one_taps(t) == ["⚔️ Blade downs Bo ● 42%", "⚔️ Strategic Blade downs Bo ●● 58%"]
