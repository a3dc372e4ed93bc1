from tests.support.table import BLADE, items, labels, selects, sheet


async def offered(t, who):
    """What `More…` says to someone who cannot act, and its buttons."""
    answer = await t.tap(who, "More…")
    (menu,) = answer.messages
    assert answer.private and not selects(menu)
    return menu.content.splitlines()[0], labels(menu)


async def test_more_tells_someone_who_cannot_act_why_and_has_what_they_can_still_do(t):
    await t.fight(["Ash", "Pip"], ["Bo"])
    everything = ["Cover", "Formation", "Reactions", "Surrender"]
    why, buttons = await offered(t, "Pip")
    assert "Ash's turn" in why and buttons == everything
    assert (await offered(t, "Bo"))[1] == ["Reactions", "Surrender"]
    why, buttons = await offered(t, "Zed")
    assert "no fighter" in why and not buttons
    await t.do("GM", "gm pause")
    why, buttons = await offered(t, "Ash")
    assert "paused" in why and buttons == everything
    await t.do("GM", "gm resume")
    await t.do("GM", "gm damage", character="Pip", damage=12)
    why, buttons = await offered(t, "Pip")
    assert "Pip is down" in why and buttons == ["Reactions"]


async def test_a_duel_has_no_cover_or_formation_and_the_one_who_waits_yields_from_the_menu(t):
    for name in ("Ash", "Bo"):
        await t.upload(name, sheet(name))
    await t.do("Ash", "duel", opponent=t["Bo"])
    await t.click("Bo", "Accept")
    assert [label for label in labels(t.last) if not label.startswith("⚔")] == ["More…", "End turn"]
    for name in ("Ash", "Bo"):
        assert labels((await t.tap(name, "More…")).messages[0]) == ["Reactions", "Yield"]
    await t.give_up("Bo")
    assert "Given up before any blow" in t.shown()


async def test_a_finished_spar_has_no_more_button_and_an_old_one_points_to_the_rematch(t):
    await t.upload("Ash", sheet("Ash", weapons=[BLADE | {"combat": 9, "power": 40, "reach": 5}]))
    await t.do("Ash", "spar", foe="Goblin")
    (more,) = (item for item in items(t.last) if item.label == "More…")
    await t.tap("Ash", "⚔")
    assert "More…" not in labels(t.last)
    late = await t.press("Ash", more.custom_id)
    assert late.private and "Rematch" in late and not selects(late.messages[0])
