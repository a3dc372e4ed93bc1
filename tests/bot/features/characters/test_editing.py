from tests.support.table import Answer


async def test_editing_with_no_numbers_opens_a_form(t):
    await t.do("Ash", "character create", name="Ash")
    form = await t.do("Ash", "character edit")
    saved = Answer(
        await t["Ash"].submit_modal(
            form.result, {"name": "Ashe", "numbers": "Health: 9\nspeed = ½\nagility 5\ngrappling: 3"}
        )
    )
    assert all(part in saved for part in ("Ashe", "❤️9/9", "Speed 1/2", "Agility 5", "Grappling 5"))
    form = await t.do("Ash", "character edit")
    assert "Did you mean health" in Answer(
        await t["Ash"].submit_modal(form.result, {"name": "Ashe", "numbers": "helth: 2"})
    )


async def test_the_edit_form_writes_back_only_what_was_changed_on_it(t):
    await t.fight(start=False)
    form = await t.do("Ash", "character edit")
    await t.do("GM", "character edit", character="Ash", name="Ashe", health=7, agility=5)
    await t.restart()
    filled = {"name": "Ash", "numbers": "health: 12\nspeed: 2\nagility: 3\ngrappling: 3"}
    saved = Answer(await t["Ash"].submit_modal(form.result, filled))
    assert all(part in saved for part in ("Ashe", "Health 7", "Speed 2", "Agility 5", "Grappling 5"))
