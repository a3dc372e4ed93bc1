import json

import pytest

from bot import limits
from tests.bot.features.privacy.test_deletion import forget
from tests.bot.files.sheets.test_sheet_workbook import workbook
from tests.support.table import sheet

pytestmark = pytest.mark.database
STRANGER = 123456789012345678


@pytest.fixture
async def t(t):
    await t.do("GM", "campaign create", name="Saga")
    return t


def member(t, username, *, nick=None, **user):
    t.people[username] = t.guild.add_member(t.env.create_user(username, **user), nick=nick)
    return t[username]


async def roster(t, who="GM", npc=False, **players):
    text = "Name,Health,Player\n" + "".join(f'{name},12,"{player}"\n' for name, player in players.items())
    return await t.do(who, "character import", file=("party.csv", text.encode()), npc=npc)


async def owns(t, who, name):
    return f"{name} · {t[who].mention}" in await t.do("GM", "character list")


async def is_empty(t):
    return "no characters" in await t.do("GM", "character list")


def fetches(t):
    return [call for call in t.env.backend.http_requests if "/members/" in call.path]


async def test_a_cell_holds_a_mention_an_id_or_any_of_a_members_names(t):
    id = member(t, "ann.b", nick="Queen Änn", global_name="Ann").id
    member(t, "annabel")
    cells = [f"<@{id}>", f"<@!{id}>", id, f"'{id}", f"Ann <@{id}>", "ANN.B", "@ann.b", "queen änn", "@Ann"]
    await roster(t, **{f"Hero {n}": cell for n, cell in enumerate(cells)})
    assert (await t.do("GM", "character list")).text.count(f"<@{id}>") == len(cells)
    assert len(fetches(t)) == 1
    assert t.env.bot.get_guild(t.guild.id).get_member(id) is None


async def test_the_first_that_a_member_gets_is_active_and_the_reply_says_who_got_what(t):
    await t.upload("Ash", sheet("Old"))
    answer = await roster(t, Maud=t["Ash"].mention, Pip=t["Ash"].id, Spare="-", Bo=t["Bo"].mention, Mine="gm")
    assert answer.private and "Mine is your active character" in answer
    assert f"{t['Ash'].mention} gets Maud and Pip, with Maud active" in answer
    assert f"{t['Bo'].mention} gets Bo" in answer and "Skipped" not in answer
    assert "Maud" in await t.do("Ash", "character show") and await owns(t, "GM", "Spare")


async def test_importing_again_leaves_owners_and_their_choice_of_active_character(t):
    await roster(t, Maud=t["Ash"].mention, Pip=t["Ash"].mention)
    await t.do("Ash", "character use", character="Pip")
    for cell in (t["Ash"].mention, "", "Nobody Here"):
        assert "Imported" in await roster(t, Maud=cell)
        assert await owns(t, "Ash", "Maud") and "Pip" in await t.do("Ash", "character show")


async def test_json_and_workbooks_hand_out_too_and_an_export_names_no_player(t):
    await t.upload("GM", sheet("Maud", player=t["Ash"].id))
    book = workbook(Party=[["Name", "HP", "Player"], ["Pip", 7, str(t["Bo"].id)]])
    await t.do("GM", "character import", file=("party.xlsx", book))
    assert await owns(t, "Ash", "Maud") and await owns(t, "Bo", "Pip")
    assert "player" not in json.loads(await (await t.do("Ash", "character export")).file())


async def test_an_id_in_a_workbooks_number_cell_is_refused(t):
    book = workbook(Party=[["Name", "HP", "Player"], ["Pip", 7, t["Bo"].id]])
    answer = await t.do("GM", "character import", file=("party.xlsx", book))
    assert "row 2, column C" in answer and "make the column text" in answer and await is_empty(t)


@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("1.23457E+17", "turned into a number"),
        ("1,23457E+17", "turned into a number"),
        ("123,456,789,012,346,000", "turned into a number"),
        ("123456789012346000", "may have rounded"),
        (STRANGER, "nobody on this server"),
        ("9" * 20, "nobody on this server"),
        (f"<@{STRANGER}>", "nobody on this server"),
        (f"<@&{STRANGER}>", "not a mention of one member"),
        ("<@1> <@2>", "not a mention of one member"),
        ("<@{bot}>", "is a bot"),
    ],
)
async def test_a_wrong_id_is_refused_with_its_row(t, cell, told):
    answer = await roster(t, Maud=t["Ash"].mention, Pip=str(cell).format(bot=member(t, "dicebot", bot=True).id))
    assert answer.private and "Row 3, column C (Player)" in answer and told in answer and await is_empty(t)


@pytest.mark.parametrize(
    ("cell", "told"),
    [("Ann Smith", "no member"), ("anna", "no member"), ("2", "no member"), ("Sam", "several"), ("dicebot", "a bot")],
)
async def test_a_name_that_fits_no_single_member_stays_with_the_importer_until_the_cell_is_fixed(t, cell, told):
    for username, options in {"annabel": {}, "sam": {}, "other": {"nick": "Sam"}, "dicebot": {"bot": True}}.items():
        member(t, username, **options)
    answer = await roster(t, Maud=cell, Pip="annabel")
    assert "Maud, at row 2" in answer and told in answer and "/character give" in answer
    assert await owns(t, "GM", "Maud") and await owns(t, "annabel", "Pip")
    await roster(t, Maud=t["sam"].id, Pip="annabel")
    await t.click("GM", "Confirm")
    assert "Maud" in await t.do("sam", "character show")


async def test_a_name_is_not_trusted_when_the_search_was_cut_short(t):
    for username in ("al", *(f"al{n}" for n in range(100))):
        member(t, username)
    assert "several members" in await roster(t, Maud="al")


async def test_a_change_of_owner_is_asked_about_audited_and_erased_with_its_owner(t):
    await t.upload("Ash", sheet("Maud"))
    await t.upload("Bo", sheet("Old"))
    question = await roster(t, Maud=t["Bo"].mention, Pip=t["Bo"].mention)
    assert f"Maud: gets another owner: {t['Ash'].mention} → {t['Bo'].mention}" in question
    assert await owns(t, "Ash", "Maud")
    await t.restart()
    await t.click("GM", "Confirm")
    assert "Maud" in await t.do("Bo", "character show") and "no character" in await t.do("Ash", "character show")
    trail = await t.do("GM", "gm audit")
    assert all(f"{name} now belongs to {t['Bo'].mention}" in trail for name in ("Maud", "Pip"))
    await forget(t, "Bo")
    trail = await t.do("GM", "gm audit")
    assert "Maud" not in trail and "Pip" not in trail


async def test_a_character_in_a_fight_keeps_its_owner(t):
    await t.fight(["Ash"], ["Bo"])
    answer = await roster(t, Ash=t["Bo"].mention)
    assert "Row 2" in answer and "is in a fight" in answer and await owns(t, "Ash", "Ash")
    assert "Imported" in await roster(t, Ash=t["Ash"].mention)


async def test_a_gm_who_claimed_the_role_cannot_move_a_strangers_character(t):
    t.enter(t.env)
    await t.upload("Ash", sheet("Maud"))
    await t.open()
    assert "never joined a fight of yours" in await roster(t, Maud=t["GM"].mention)


@pytest.mark.parametrize(("who", "npc", "told"), [("Ash", False, "Only a GM"), ("GM", True, "An NPC sheet")])
async def test_the_column_is_ignored_for_a_player_and_for_npcs(t, who, npc, told):
    answer = await roster(t, who, npc, Maud=t["Bo"].mention, Pip="1.23457E+17")
    assert "Imported 2" in answer and told in answer and not fetches(t)
    assert "no character" in await t.do("Bo", "character show")


async def test_a_player_gets_no_more_than_the_limit(t):
    full = {f"Hero {n}": t["Ash"].id for n in range(limits.MAX_CHARACTERS_OF_A_PLAYER)}
    assert "Imported" in await roster(t, **full)
    assert "would have 51 characters" in await roster(t, Maud=t["Ash"].id)
    assert "Imported" in await roster(t, **full)


async def test_too_many_players_are_not_looked_up(t):
    many = range(limits.MAX_PLAYERS_IN_A_FILE + 1)
    assert "Split it" in await roster(t, **{f"Hero {n}": STRANGER + n for n in many})
    assert not fetches(t) and await is_empty(t)
    answer = await roster(t, **{f"Hero {n}": f"Real Name {n}" for n in many})
    assert "Imported 51" in answer and "none was handed out" in answer


async def test_a_long_reply_leaves_nobody_out(t):
    players = {f"Hero of the long march {n}": t[f"P{n}"].mention for n in range(limits.MAX_PLAYERS_IN_A_FILE)}
    answer = await roster(t, **players)
    assert answer.private and all(f"{player} gets {name}," in answer for name, player in players.items())


async def test_nothing_is_imported_if_discord_does_not_answer(t):
    t.env.inject_error("GET", "/guilds/*/members/*", status=503)
    assert "Try again" in await roster(t, Maud=t["Ash"].mention) and await is_empty(t)
