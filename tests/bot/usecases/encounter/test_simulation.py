from tests.table import words


async def test_a_simulation_gives_chances_and_a_chart_and_changes_nothing(t):
    await t.open()
    await t.do("Ash", "encounter join", character="Ironclad")
    await t.do("GM", "encounter add", character="Giant rat")
    result = await t.refusal("GM", "encounter simulate", fights=200)
    assert "200 fights" in result and "Party: 100% ± 1.9" in words(result.messages[0])
    assert (await result.file()).startswith(b"\x89PNG")
