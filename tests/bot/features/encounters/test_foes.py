from tests.support.table import sheet


async def test_the_menu_of_foes_turns_its_page_though_someone_has_joined_since_it_was_drawn(t):
    await t.open()
    await t.upload("GM", [sheet(f"Goon {n}") for n in range(30)], npc=True)
    assert "<More…: to page 2 of 2>" in await t.click("GM", "Add foes")
    await t.do("Ash", "encounter join", character="Duelist")
    assert "<Back…: to page 1 of 2>" in await t.choose("GM", "Add a foe", "More")
