from tests.support.table import words


async def test_a_simulation_gives_chances_and_a_chart_and_changes_nothing(t):
    await t.open()
    await t.do("Ash", "encounter join", character="Ironclad")
    await t.do("GM", "encounter add", character="Giant rat")
    result = await t.refusal("GM", "encounter simulate", fights=200)
    assert "200 fights" in result and "Party: 100% (98-100)" in words(result.messages[0])
    assert (await result.file()).startswith(b"\x89PNG")


async def test_it_shows_plain_and_good_play_by_the_party(t):
    await t.open()
    for who, hero in (("Ash", "Duelist"), ("Bo", "Archer")):
        await t.do(who, "encounter join", character=hero)
    await t.do("GM", "encounter add", character="Bandit", count=3, autoplay="hard")
    result = await t.do("GM", "encounter simulate", fights=5)
    assert "Plain play, 5 fights" in result and "Good play, 5 fights" in result
    assert "hard autoplay play well in both" in result and "time limit" not in result
    assert "The time limit came first" in await t.do("GM", "encounter simulate", seconds=1)


async def test_a_sheet_with_a_manoeuvre_is_simulated_after_it_has_fought_on_another_server(t):
    await t.do("Ash", "spar", foe="Minotaur")
    await t.wait(10)
    t.enter(t.env)
    await t.open()
    await t.do("Ash", "encounter join", character="Ironclad")
    await t.do("GM", "encounter add", character="Minotaur")
    assert "Plain play, 2 fights" in await t.do("GM", "encounter simulate", fights=2)
