import pytest

from tests.support.table import HIT, MISS, sheet, words


async def test_undo_goes_past_a_fighter_whose_character_has_been_deleted(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Pip", "encounter leave")
    await t.confirm("Pip", "character delete")
    assert "Pip's sheet has been deleted" in await t.do("GM", "gm undo")
    await t.do("GM", "gm undo")
    assert (await t.of("Bo", "damage"), await t.of("Pip", "damage")) == (0, 0)
    await t.confirm("GM", "encounter end")
    assert "Pip" not in await t.do("GM", "character list")


async def test_undo_goes_past_a_character_that_is_in_another_fight_and_leaves_it_there(t):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Pip", "encounter leave")
    arena, t.channel = t.channel, t.guild.create_text_channel("cellar")
    await t.open()
    await t.do("Pip", "encounter join")
    cellar, t.channel = t.channel, arena
    for _ in range(2):
        assert "Pip stays out" in await t.do("GM", "gm undo")
    assert [(f["name"], f["damage"]) for f in (await t.export())["fighters"]] == [("Ash", 0), ("Bo", 0)]
    t.channel = cellar
    assert await t.of("Pip", "damage") == 0


@pytest.mark.parametrize(("command", "after"), [("gm damage", [7, 4, 7]), ("gm heal", [0, 0, 0])])
async def test_what_was_done_to_a_sheet_outside_the_fight_survives_every_undo_and_redo(t, command, after):
    await t.fight(["Ash", "Pip"])
    await t.do("GM", "gm damage", character="Pip", damage=3)
    await t.do("Pip", "encounter leave")
    await t.do("GM", command, character="Pip", damage=4)
    for rewind, damage in zip(("gm undo", "gm undo", "gm redo"), after, strict=True):
        await t.do("GM", rewind)
        assert await t.of("Pip", "damage") == damage
    await t.do("GM", "gm redo")
    assert f"❤️{12 - after[0]}/12" in await t.do("Pip", "character show")


async def test_undoing_a_join_takes_back_the_wounds_that_came_with_it(t):
    await t.fight(["Ash", "Pip"])
    await t.do("Pip", "cover", ally="Ash")
    await t.do("Ash", "attack", target="Bo")
    await t.upload("Cy", sheet("Cy", damage=1))
    await t.do("Cy", "encounter join", side="Foes")
    await t.do("Cy", "attack", target="Ash")
    await t.do("Bo", "pass")
    t.load(HIT)
    await t.do("Pip", "attack", target="Cy")
    assert await t.of("Cy", "damage") == 3
    await t.do("GM", "gm undo")
    assert "❤️11/12" in await t.do("Cy", "character show")


async def test_undo_gives_a_renamed_fighter_and_its_group_their_old_names(t):
    await t.fight(wolves=2)
    await t.do("GM", "character edit", character="Wolf", name="Warg")
    assert "Wolf 2 is now called Warg 2" in await t.do("GM", "gm sync-sheet", character="Wolf (all)")
    assert "Warg 2" in await t.do("GM", "gm damage", character="Warg (all)", damage=1)
    await t.do("GM", "gm undo")
    assert "name Warg 1 → Wolf 1" in await t.do("GM", "gm undo")
    assert "Wolf 2" in await t.do("GM", "gm damage", character="Wolf (all)", damage=1)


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
    await t.restart()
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
    assert "Reactions (ask-if-attacked)" in await t.do("Zed", "status", character="Wolf")


async def test_undoing_a_join_or_a_leave_frees_or_claims_the_character(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=3)
    await t.do("Bo", "encounter leave")
    assert "❤️9/12" in await t.do("Bo", "character show")
    await t.do("GM", "gm undo")
    assert "in a fight" in await t.do("Bo", "character show")
    await t.do("GM", "gm remove", character="Bo")
    await t.confirm("Bo", "character delete")
    assert "sheet has been deleted" in await t.do("GM", "gm undo") and await t.of("Bo", "damage") == 3


@pytest.mark.parametrize(
    ("command", "options", "named"),
    [
        ("gm set", {"hidden": True}, "hiding"),
        ("gm set", {"autoplay": "easy"}, "autoplay"),
        ("reactions", {"mode": "pass"}, "reactions"),
    ],
)
async def test_the_gm_is_told_what_went_in_place_of_a_change_that_undo_passes_over(t, command, options, named):
    await t.fight(wolves=1)
    await t.do("GM", "gm damage", character="Wolf", damage=7)
    await t.do("GM", command, character="Wolf", **options)
    await t.do("GM", "gm undo")
    told = words(next(m for m in reversed(t.history("GM")) if m.flags.ephemeral))
    assert f"does not change {named}" in told and "Wolf: damage 7 → 0" in told and "/gm redo" in told
    assert ("7 → 0" in t.shown("Ash")) == (named != "hiding")


async def test_only_the_gm_is_told_of_an_undone_secret_effect_and_of_who_lurks_again(t):
    await t.fight()
    await t.do("GM", "encounter add", character="Troll", lurking=True)
    await t.do("GM", "gm reveal", character="Troll")
    await t.do("GM", "gm effect", character="Bo", name="Hexed", attack=-1, secret=True)
    assert "Bo: free of Hexed" in await t.do("GM", "gm undo")
    assert "Lurking again: Troll" in await t.do("GM", "gm undo")
    assert "Hexed" not in t.shown("Bo") and "Lurking" not in t.shown("Bo")


async def test_an_undo_that_hides_nothing_is_told_once(t):
    await t.fight()
    await t.do("GM", "gm damage", character="Bo", damage=7)
    assert not any(message.flags.ephemeral for message in (await t.do("GM", "gm undo")).messages)


@pytest.mark.parametrize("who", ["Ash", "Ogre"])
async def test_undoing_a_granted_manoeuvre_takes_it_off_the_sheet_and_redo_puts_it_back(t, who):
    async def on_the_sheet():
        return "Cleave" in await t.do("GM", "character show", character=who)

    await t.fight(start=False)
    await t.do("GM", "encounter add", character="Ogre")
    await t.do("GM", "encounter start")
    await t.do("GM", "manoeuvre add", character=who, name="Cleave")
    await t.do("GM", "armor add", character=who, name="Helmet")
    assert f"The sheet of {who} no longer has Cleave" in await t.do("GM", "gm undo")
    assert not await on_the_sheet() and "Helmet" in await t.do("GM", "character show", character=who)
    await t.restart()
    await t.do("GM", "gm redo")
    assert await on_the_sheet() and "Cleave" in await t.do("GM", "status", character=who)
    await t.do("GM", "gm undo")
    await t.do("GM", "gm sync-sheet", character=who)
    assert "Cleave" not in await t.do("GM", "status", character=who)
