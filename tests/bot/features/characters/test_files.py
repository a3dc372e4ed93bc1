import json

import pytest

from tests.support.table import sheet

pytestmark = pytest.mark.database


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
    assert "❤️7/7" in await t.click("Ash", "Confirm")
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
    assert "Добрыня" in done and "❤️7/7" in done and "Windows-1251" in done


async def stored(t, who="Ash"):
    return json.loads(await (await t.do("GM", "character export", character=who)).file())


async def a_veteran(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", armor=["Helmet"], skills={"Lore": 2}, notes="Owes the ferryman"))
    await t.do("GM", "campaign settings", budget=300)
    await t.do("GM", "manoeuvre add", character="Ash", name="Cleave")
    await t.do("GM", "weapon give", name="Longbow", to="Ash")


async def test_a_short_roster_changes_only_its_own_columns(t):
    await a_veteran(t)
    before = await stored(t)
    question = await t.do("GM", "character import", file=("party.csv", b"name,health,speed\nAsh,13,3\n"))
    assert "Ash: health 12 → 13\n" in question
    await t.click("GM", "Confirm")
    assert await stored(t) == before | {"health": 13} and "granted free" in await t.do("Ash", "character show")


async def test_the_question_names_all_that_goes_and_is_asked_again_if_the_sheet_changes(t):
    await a_veteran(t)
    lists = {"weapons": [{"name": "Blade", "power": 2}], "armor": [], "skills": {}, "manoeuvres": []}
    question = await t.upload("GM", {"name": "Ash", "notes": "Paid"} | lists)
    for lost in ("Blade: power 4 → 2", "weapon Longbow", "armor Helmet", "skill Lore", "manoeuvre Cleave", "ferryman"):
        assert lost in question
    assert "what a GM gave it" in question
    await t.do("GM", "weapon give", name="Mace", to="Ash")
    assert "loses the weapon Mace" in await t.click("GM", "Confirm")
    assert "Imported" in await t.click("GM", "Confirm")
    assert [weapon["name"] for weapon in (await stored(t))["weapons"]] == ["Blade"]


async def test_a_list_of_changes_that_is_too_long_for_a_message_is_attached_whole(t):
    await t.do("Ash", "campaign create", name="Saga")
    await t.upload("Ash", [sheet(f"Guard {n}") for n in range(90)])
    question = await t.upload("Ash", [sheet(f"Guard {n}", weapons=[]) for n in range(90)])
    assert (await question.file()).decode().count("loses the weapon Blade") == 90
    assert "90 characters" in await t.click("Ash", "Confirm")


async def test_an_import_keeps_damage_and_reactions_and_says_so_if_the_file_has_others(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", damage=4, reactions="pass"))
    assert "stay as they are" not in await t.upload("GM", sheet("Ash"))
    assert "damage and reactions of Ash stay" in await t.upload("GM", sheet("Ash", damage=0, reactions="ask"))
    assert [(await stored(t))[key] for key in ("damage", "reactions")] == [4, "pass"]


async def test_a_weapon_that_is_like_another_takes_nothing_from_its_own_ready_made_name(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.upload("Ash", sheet("Ash", weapons=[]))
    await t.do("Ash", "weapon add", name="Longbow", like="Club")
    assert (await stored(t))["weapons"][0]["kind"] == "melee"
