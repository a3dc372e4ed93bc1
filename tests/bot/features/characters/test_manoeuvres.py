from tests.bot.features.characters.helpers import PLAIN, campaign, numbers_of, stored
from tests.support.table import Answer


async def improvised(t):
    await t.fight(["Bo"], ["Ash"])
    await t.do("Bo", "attack", target="Ash")
    await t.do("Ash", "improvise", description="Kick the table over", cost="powerful", target="Bo", modifier=4)
    await t.click("GM", "At -2")


async def test_a_manoeuvre_is_granted_changed_and_given_up(t):
    await campaign(t, "Ash")
    await t.do("GM", "manoeuvre add", character="Ash", name="Dragon's gift", like="fire", uses=1)
    assert "already has" in await t.refusal("GM", "manoeuvre add", character="Ash", name="dragon's gift")
    await t.do("GM", "manoeuvre edit", character="Ash", name="drag", rename="Flame", effect="none", knock_down=True)
    assert (await stored(t, "Ash"))["manoeuvres"] == [
        {"name": "Flame", "cost": "powerful", "combat": 5, "power": 4, "sharpness": "sharp", "reach": 4, "targets": 3,
         "uses": 1, "knock_down": True, "effect": "", "attack": 0, "defence": 0, "damage": 0, "stun": 0, "heal": 0,
         "rounds": 0, "secret": False}
    ]  # fmt: skip
    edited = await t.do("GM", "manoeuvre edit", character="Ash", name="Flame", like="Rally")
    assert {"Quick", "No roll"} < numbers_of(edited, "Flame")
    assert f"{PLAIN} points · 0 left" in await t.do("Ash", "manoeuvre remove", name="Flame")


async def test_a_grant_counts_in_this_fight_at_once_and_brings_no_other_edit_with_it(t):
    await t.fight()
    await t.do("Ash", "character edit", health=99)
    assert "at once" in await t.do("GM", "manoeuvre add", character="Ash", name="Kick")
    assert "Kick on Bo" in await t.do("Ash", "use", manoeuvre="Kick") and await t.of("Ash", "health") == 12


async def test_granting_to_a_ready_made_foe_makes_it_the_campaigns_own(t):
    await t.fight(["Ash"], (), start=False)
    await t.do("GM", "encounter add", character="Goblin", count=2)
    await t.do("GM", "encounter start")
    assert "NPC sheet of your own" in await t.do("GM", "manoeuvre add", character="Goblin 2", name="Net")
    assert "Net" in await t.do("GM", "status", character="Goblin 1") and "Net" not in t.shown("Ash")


async def test_a_deed_is_kept_by_like_with_its_cost_modifier_and_stakes(t):
    await improvised(t)
    assert (await t.suggest("GM", "manoeuvre add", "like"))[0] == "Kick the table over · by Ash"
    assert "Kick the table" not in "".join(await t.suggest("Bo", "manoeuvre add", "like"))
    kept = await t.do("GM", "manoeuvre add", name="Table flip", like="kick the")
    assert numbers_of(kept, "Table flip") == {"Powerful", "Combat 4", "Reach 1 m", "Leaves Hindered"}
    assert "Leaves Hindered: attack -2, for 1 round" in kept
    assert len((await stored(t, "Ash"))["manoeuvres"]) == 1


async def test_a_deed_is_kept_from_its_details_on_a_form_and_not_once_it_is_undone(t):
    await improvised(t)
    assert "Kick the table over:" not in await t.click("Ash", "Details")
    await t.click("GM", "Details")
    form = await t.choose("GM", "Keep a deed", "Kick")
    bad = Answer(await t["GM"].submit_modal(form.result, {"name": "Flip", "numbers": "knock down: perhaps"}))
    assert "not yes or no" in bad
    form = await t.choose("GM", "Keep a deed", "Kick")
    lines = form.result.modal["components"][1]["component"]["value"].replace("knock down: no", "knock down: yes")
    kept = Answer(await t["GM"].submit_modal(form.result, {"name": "Flip", "numbers": lines}))
    assert numbers_of(kept, "Flip") == {"Powerful", "Combat 4", "Reach 1 m", "Knocks down", "Leaves Hindered"}
    for _ in range(2):
        await t.do("GM", "gm undo")
    assert "taken back" in await t.choose("GM", "Keep a deed", "Kick")


async def test_the_end_of_a_fight_offers_its_deeds(t):
    await improvised(t)
    assert "<Kick the table over: Ash, powerful>" in await t.confirm("GM", "encounter end")


async def test_other_players_do_not_see_a_secret_effect_on_a_sheet(t):
    await campaign(t, "Ash")
    await t.do("GM", "manoeuvre add", character="Ash", name="Kiss", effect="Doom", damage=1, secret=True)
    assert "Doom" in await t.do("Ash", "character show")
    assert "Doom" not in await t.do("Pip", "character show", character="Ash")
