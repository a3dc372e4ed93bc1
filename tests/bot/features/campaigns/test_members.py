import pytest

pytestmark = pytest.mark.database


async def test_gms_are_members_or_roles_and_manage_server_appoints_without_seeing_secrets(t):
    await t.fight(wolves=1)
    role = t.appoint("Referee")
    t.appoint("Admin", manage_guild=True)
    assert "no character called" in await t.do("Admin", "character show", character="Wolf")
    await t.do("Admin", "campaign gm", add=role)
    assert "NPC sheet" in await t.do("Referee", "character show", character="Wolf")
    question = (await t.do("GM", "encounter end")).messages[0]
    await t.do("Referee", "campaign gm", remove=t["GM"])
    assert "Only a GM" in await t.click("GM", "Confirm", question)
    assert "no GM" in await t.do("Referee", "campaign gm", remove=role)


async def test_benching_closes_the_window_that_waited_and_skips_turns_until_it_is_lifted(t):
    await t.fight()
    await t.do("Ash", "attack", target="Bo")
    await t.do("GM", "gm bench", user=t["Bo"])
    await t.do("Ash", "done")
    assert ((await t.export())["round"], await t.turn()) == (2, "Ash")
    await t.do("GM", "gm unbench", user=t["Bo"])
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"
    assert "cannot be benched" in await t.refusal("GM", "gm bench", user=t["GM"])


async def test_a_benched_member_who_is_made_a_gm_acts_and_is_waited_for_until_that_is_taken_back(t):
    await t.fight()
    await t.do("GM", "gm bench", user=t["Bo"])
    await t.do("GM", "campaign gm", add=t["Bo"])
    await t.do("Ash", "attack", target="Bo")
    assert await t.phase() == "interference"
    await t.do("Bo", "pass")
    assert await t.phase() == "turn"
    await t.do("Ash", "done")
    assert await t.turn() == "Bo"
    await t.do("GM", "campaign gm", remove=t["Bo"])
    assert "benched you" in await t.refusal("Bo", "done")


@pytest.mark.parametrize("offline", [False, True])
async def test_a_deleted_role_is_no_longer_a_gm(t, offline):
    await t.open()
    role = t.guild.create_role("Referees")
    await t.do("GM", "campaign gm", add=role)
    assert "2 GMs" in await t.do("GM", "campaign list")
    if offline:
        await t.env.bot.close()
    t.env.backend.delete_role(t.guild.id, role.id)
    await (t.env.restart_bot(t.new_bot()) if offline else t.env.settle())
    assert "1 GM" in await t.do("GM", "campaign list") and str(role.id) not in await t.do("GM", "campaign show")
    assert "no GM" in await t.do("GM", "campaign gm", remove=t["GM"])
