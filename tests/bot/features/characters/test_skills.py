from tests.bot.features.characters.helpers import campaign, stored
from tests.support.table import sheet


async def scouts(t):
    await campaign(t, budget=0)
    await t.upload("Ash", sheet("Ash", skills={"Stealth": 4, "Awareness": 1}))
    await t.upload("Pip", sheet("Pip", skills={"Stealth": 2, "Awareness": 5}))
    await t.upload("GM", sheet("Guard", skills={"Awareness": 7}), npc=True)


async def check(t, who, *dice, **options):
    t.load(dice)
    return await t.do(who, "check", **options)


async def test_a_check_adds_the_level_and_the_modifier_and_must_beat_the_other_die(t):
    await scouts(t)
    told = await check(t, "Ash", 3, 3, skill="stea", difficulty=5, modifier=1)
    assert told.text == "Ash tries Stealth: failure\n🎲3 + 4 Stealth + 1 modifier = 8 against 🎲3 + 5 difficulty = 8"
    assert "4 power = 7" in await check(t, "Ash", 3, 3, skill="Power")
    assert "0 Juggling" in await check(t, "Ash", 3, 3, skill="Juggling")
    assert "Did you mean Stealth" in await t.refusal("Ash", "check", skill="Stelth")


async def test_an_opposed_check_is_of_the_same_skill_unless_another_is_named(t):
    await scouts(t)
    assert "against Pip's Stealth: success" in await check(t, "Ash", 3, 3, skill="Stealth", against="Pip")
    told = await check(t, "Ash", 3, 3, skill="Stealth", against="Pip", against_skill="aware")
    assert "against Pip's Awareness: failure" in told
    assert "not both" in await t.refusal("Ash", "check", skill="Stealth", against="Pip", difficulty=0)
    assert "own opponent" in await t.refusal("Ash", "check", skill="Stealth", against="Ash")


async def test_an_npcs_level_is_shown_only_in_a_gms_secret_check(t):
    await scouts(t)
    assert "no character" in await t.refusal("Ash", "check", skill="Stealth", against="Guard")
    assert "🎲3 + ? against" in await check(t, "GM", 3, 3, skill="Awareness", character="Guard")
    await t.open()
    await t.do("GM", "encounter add", character="Guard", count=2)
    told = await check(t, "Ash", 3, 3, skill="Awareness", against="Guard 2", secret=True)
    assert told.private and "against 🎲3 + ?" in told
    told = await check(t, "GM", 3, 3, skill="Awareness", character="Pip", against="Guard 1", secret=True)
    assert told.private and "7 Awareness" in told and "7 Awareness" not in t.shown("Ash")
    assert "someone else's" in await t.refusal("Ash", "check", skill="Awareness", character="Guard 1")
    assert not any("+7" in x for x in await t.suggest("Ash", "check", "skill", character="Guard 1"))


async def test_a_skill_is_set_again_under_any_case_and_is_never_a_number_of_the_sheet(t):
    await scouts(t)
    await t.do("Ash", "skill set", name="STEALTH", level=6)
    await t.do("Ash", "skill set", name="Stealthy cooking", level=0)
    await t.do("Ash", "skill remove", name="aware")
    assert (await stored(t, "Ash"))["skills"] == {"Stealth": 6, "Stealthy cooking": 0}
    assert "own numbers" in await t.refusal("Ash", "skill set", name="Agility", level=1)


async def test_notes_are_text_for_the_owner_and_the_gms(t):
    await scouts(t)
    await t.do("GM", "campaign settings", sheet_editing="gm")
    assert "\\# \\*Heir\\*" in await t.do("Ash", "character edit", notes="# *Heir* to @everyone")
    assert "Heir" in await t.do("GM", "character show", character="Ash")
    assert "Heir" not in await t.do("Pip", "character show", character="Ash") and "Heir" not in await t.do(
        "GM", "gm audit"
    )
    assert "out of range" in await t.refusal("Ash", "character edit", notes="x" * 1001)
    form = await t.do("GM", "character edit", character="Ash")
    await t["GM"].submit_modal(form.result, {"name": "Ash", "numbers": "health: 9", "notes": "One\nTwo"})
    assert (await stored(t, "Ash"))["notes"] == "One\nTwo"
    await t.do("Ash", "character edit", notes="-")
    assert "notes" not in await stored(t, "Ash")


async def test_grappling_and_swim_skill_are_checked_with_the_sheets_numbers(t):
    await scouts(t)
    await t.upload("Bo", sheet("Bo", grappling=6, swim_skill=2))
    told = await check(t, "Bo", 3, 3, skill="grappling", against="Pip")
    assert "6 grappling = 9" in told and "3 grappling = 6" in told
    for typed in ("Swim skill", "swim_skill", "swimming"):
        assert "2 swim skill = 5" in await check(t, "Bo", 3, 3, skill=typed)
    assert any("grappling" in x and "+6" in x for x in await t.suggest("Bo", "check", "skill", "gra"))
    assert "speed is not added to a die" in await t.refusal("Bo", "check", skill="Speed")


async def test_a_skill_named_after_a_number_is_imported_and_the_higher_of_the_two_counts(t):
    await scouts(t)
    await t.upload("Bo", sheet("Bo", grappling=4, skills={"Grappling": 7, "Flying": 2}))
    assert "7 Grappling" in await check(t, "Bo", 3, 3, skill="grappling")
    assert "2 Flying" in await check(t, "Bo", 3, 3, skill="flying")
    await t.do("Bo", "skill set", name="Grappling", level=1)
    assert "4 Grappling" in await check(t, "Bo", 3, 3, skill="grappling")
