import pytest

from tests.support.table import sheet


async def hurt_party(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "character create", name="Ash", like="Healer")
    await t.upload("Pip", sheet("Pip"))
    await t.do("GM", "gm damage", character="Pip", damage=8)


async def first_aid(t, **options):
    return await t.do("Ash", "use", manoeuvre="first", **{"target": "Pip"} | options)


@pytest.mark.database
async def test_first_aid_heals_at_once_between_fights_and_comes_back_after_a_rest(t):
    await hurt_party(t)
    assert (await t.suggest("Ash", "use", "manoeuvre"))[0].startswith("First aid")
    assert (await t.suggest("Ash", "use", "target"))[0].startswith("Pip")
    told = await first_aid(t, say="Hold still.")
    assert not told.private and "Pip heals 3, and has ❤️7/12" in told and "“Hold still.”" in told
    exported = await (await t.do("GM", "campaign export")).file()
    await t.do("GM", "campaign import", file=("c.json", exported), name="Copy")
    assert "no use of First aid left" in await first_aid(t)
    await t.do("GM", "campaign rest", weeks=1)
    assert "Pip heals 3" in await first_aid(t)


@pytest.mark.database
async def test_it_works_in_a_lobby_and_only_a_real_fight_brings_it_back(t):
    await hurt_party(t)
    await t.open()
    for who, side in (("Ash", "Party"), ("Pip", "Foes")):
        await t.do(who, "encounter join", side=side)
    await first_aid(t)
    assert await t.of("Pip", "damage") == 5
    await t.do("Ash", "encounter leave")
    await t.do("Ash", "encounter join")
    assert "no use of First aid left" in await first_aid(t)
    await t.do("GM", "encounter start")
    await t.do("Pip", "reactions", mode="pass")
    assert "uses First aid" in await first_aid(t, target="Ash")
    await t.confirm("GM", "encounter end")
    assert "Pip heals 3" in await first_aid(t)


async def test_a_bonus_is_given_in_a_lobby_and_refused_with_no_fight_in_sight(t):
    await hurt_party(t)
    await t.do("GM", "manoeuvre add", name="Rally", character="Ash")
    assert "Use it in the lobby" in await t.do("Ash", "use", manoeuvre="Rally", target="Party")
    await t.open()
    for who in ("Ash", "Pip"):
        await t.do(who, "encounter join")
    await t.do("Ash", "use", manoeuvre="Rally", target="Party")
    assert [[x.name for x in fighter.effects] for fighter in await t.encounter()] == [["Rallied"], ["Rallied"]]
    await t.do("GM", "gm undo")
    assert not any(fighter.effects for fighter in await t.encounter())
    assert "uses Rally on Ash and Pip" in await t.do("Ash", "use", manoeuvre="Rally", target="Party")


@pytest.mark.parametrize(
    ("who", "options", "why"),
    [
        ("Ash", {}, "nothing to heal on Ash"),
        ("Ash", {"target": "Ash, Pip"}, "First aid"),
        ("Ash", {"target": "Nobody"}, "There is no"),
        ("Ash", {"manoeuvre": "Net", "target": "Pip"}, "is an attack"),
        ("Pip", {}, "Pip has no manoeuvre"),
        ("Pip", {"character": "Ash", "target": "Pip"}, "someone else's"),
    ],
)
async def test_a_use_that_cannot_work_spends_nothing(t, who, options, why):
    await hurt_party(t)
    await t.do("GM", "manoeuvre add", name="Net", character="Ash")
    assert why in await t.refusal(who, "use", **{"manoeuvre": "First aid"} | options)
    assert "Pip heals 3" in await first_aid(t)


async def test_a_healer_who_is_down_or_a_patient_in_a_fight_cannot(t):
    await hurt_party(t)
    await t.do("GM", "gm damage", character="Ash", damage=10)
    assert "Ash is down" in await first_aid(t)
    await t.do("GM", "gm heal", character="Ash", damage=10)
    await t.open()
    await t.do("Pip", "encounter join")
    await t.do("GM", "encounter add", character="Wolf")
    await t.do("GM", "encounter start")
    assert "Pip is in a fight" in await first_aid(t)


async def test_the_partys_best_healing_is_added_to_everyones_roll_of_a_rest(t):
    await hurt_party(t)
    await t.upload("Cy", sheet("Cy", skills={"healing": 6}))
    told = await t.do("GM", "campaign rest", weeks=1, character="Pip")
    assert "Cy tends the wounded: +6" in told and "+ 6 Healing = 9 against" in told and "Pip heals 2" in told
    await t.do("GM", "gm damage", character="Cy", damage=12)
    assert "Ash tends the wounded: +3" in await t.do("GM", "campaign rest", weeks=1, days_rested=2)


async def test_a_new_healer_cannot_bind_the_same_wound_again_and_a_spare_one_helps_no_rest(t):
    await hurt_party(t)
    await first_aid(t)
    await t.do("Ash", "character create", name="Second", like="Healer")
    assert "Pip has had First aid already" in await first_aid(t)
    await t.upload("Ash", sheet("Third"))
    assert "tends" not in await t.do("GM", "campaign rest", weeks=1)
