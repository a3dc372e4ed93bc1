from tests.support.situations import attacked
from tests.support.table import Answer, selects, words


def open_menus(t, who):
    return [message for message in t.history(who) if message.flags.ephemeral and message.components]


def select_ids(t, who):
    """With the values of the selects that show no pick, by which the practice table remembers one."""
    drawn = [select for menu in open_menus(t, who) for select in selects(menu)]
    unpicked = [select for select in drawn if not any(option.default for option in select.options)]
    return {select.custom_id for select in drawn} | {option.value for select in unpicked for option in select.options}


async def test_a_menu_goes_when_it_is_used_or_its_moment_passes_or_another_takes_its_place(t):
    await t.fight()
    for _ in range(3):
        await t.click("Ash", "More…", t.last)
    assert len(open_menus(t, "Ash")) == 1
    await t.choose("Ash", "Attack Bo", "Quick")
    await t.click("Bo", "Other…")
    await t.click("Bo", "Reactions")
    await t.wait(61)
    assert not open_menus(t, "Ash") and len(open_menus(t, "Bo")) == 1
    await t.confirm("GM", "encounter end")
    assert not open_menus(t, "Bo")


async def test_the_menu_of_foes_goes_when_the_fight_starts(t):
    await t.fight(start=False)
    await t.click("GM", "Add foes")
    await t.choose("GM", "Add a foe", "Wolf")
    await t.tap("GM", "Start")
    assert not open_menus(t, "GM")


async def test_a_menu_that_a_restart_has_forgotten_goes_when_it_is_next_used(t):
    await attacked(t)
    await t.click("Bo", "Other…")
    await t.restart()
    await t.wait(121)
    assert "Too late" in await t.choose("Bo", "Attack Ash", "Quick") and not open_menus(t, "Bo")


async def test_a_gms_menu_goes_on_to_the_next_fighter_that_the_window_waits_for(t):
    await t.fight(foes=(), wolves=2)
    await t.do("GM", "reactions", mode="ask", character="Wolf (all)")
    await t.do("Ash", "attack", target="Wolf 1")
    await t.click("GM", "Other…")
    assert "Wolf 2 may interfere" in await t.choose("GM", "Attack Ash", "Quick")
    await t.click("GM", "Pass", open_menus(t, "GM")[0])
    assert not open_menus(t, "GM")


async def test_every_select_is_drawn_again_after_a_pick_a_refusal_and_a_form(t):
    await t.fight(foes=("Bo", "Cy"))
    await t.click("Ash", "More…")
    seen = select_ids(t, "Ash")

    async def pick(placeholder, label):
        answer = await t.choose("Ash", placeholder, label)
        assert select_ids(t, "Ash") and not select_ids(t, "Ash") & seen
        seen.update(select_ids(t, "Ash"))
        return answer

    await pick("Target", "Target: Bo")
    await t.do("GM", "gm pause")
    assert "paused" in await pick("Attack Bo", "Quick")
    await t.do("GM", "gm resume")
    await pick("Do something else", "Improvise")
    form = await pick("Do something else", "Improvise")
    Answer(await t["Ash"].submit_modal(form.result, {"description": "Shout", "cost": ["quick"]}))
    assert "“Shout”" in words(t.window) and not open_menus(t, "Ash")
