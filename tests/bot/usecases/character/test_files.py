import pytest

from tests.table import sheet


@pytest.mark.parametrize("format", ["json", "csv"])
async def test_an_export_imports_as_the_same_sheets(t, format):
    for name, like in (("=Zoë", "Pistoleer"), ("Slow", "Zombie")):
        await t.do("Ash", "character create", name=name, like=like)
    file = await (await t.do("Ash", "character export", format=format, all=True)).file()
    before = await (await t.do("Ash", "character export", all=True)).file()
    t.enter(t.env)
    assert "2 characters" in await t.do("Ash", "character import", file=("x", file))
    assert await (await t.do("Ash", "character export", all=True)).file() == before


async def test_an_import_is_whole_or_nothing_and_asks_before_replacing(t):
    assert "Sheet 2, health" in await t.upload("Ash", [sheet("Ash"), sheet("Pip", health=0)])
    assert "no characters" in await t.do("Ash", "character list")
    await t.upload("Ash", sheet("Ash"))
    assert "Someone else's" in await t.upload("Bo", [sheet("Bo"), sheet("ASH")])
    assert "[Confirm]" in await t.upload("Ash", sheet("Ash", health=7))
    assert "Health 7" in await t.click("Ash", "Confirm")
    assert "Bo" not in await t.do("Ash", "character list")


async def test_an_import_says_what_it_skipped_and_keeps_its_encoding_through_a_question(t):
    def roster(health):
        return "roster.csv", f"Name,@everyone,HP\nДобрыня,x,{health}\n".encode("cp1251")

    guessed = await t.do("Pip", "character import", file=roster(9))
    assert "read as Windows-1252" in guessed and "encoding option" in guessed and "Skipped the column" in guessed
    assert "Добрыня" in await t.do("Ash", "character import", file=roster(9), encoding="windows-1251")
    question = await t.do("Ash", "character import", file=roster(7), encoding="windows-1251")
    assert "[Confirm]" in question and "Skipped the column" in question
    done = await t.click("Ash", "Confirm")
    assert "Добрыня" in done and "Health 7" in done and "Windows-1251" in done
