"""People see and take only what is theirs."""

import discord
import pytest

from tests.table import HIT, sheet, words


def secret_channel(t):
    return t.guild.create_text_channel(
        "behind-the-screen",
        overwrites={
            t.guild.default_role: discord.PermissionOverwrite(view_channel=False),
            **{who: discord.PermissionOverwrite(view_channel=True) for who in (t["GM"], t["Ash"], t["Bo"], t["Eve"])},
            t.env.bot.user: discord.PermissionOverwrite(view_channel=True),
        },
    )


async def a_thread(t, kind=discord.ChannelType.public_thread):
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).create_thread(name="aside", type=kind)
    await t.env.settle()
    return t.channel.threads[-1]


async def test_a_player_knows_of_fights_that_began_where_they_can_look_and_of_their_own(t):
    async def who_knows():
        here, t.channel = t.channel, hall
        seen = {who for who in ("GM", "Ash", "Eve", "Pip") if "Ash, Bo" in await t.do(who, "campaign history")}
        for who in ("Eve", "Pip"):
            assert ("Ash" in await t.press(who, "b:log:0:0:1:0")) == (who in seen)
            assert ("Ash" in await t.press(who, "b:report:0:0:1")) == (who in seen)
        t.channel = here
        return seen

    hall, t.channel = t.channel, secret_channel(t)
    await t.fight(start=False)
    assert await who_knows() == {"GM", "Ash"}
    await t.do("GM", "encounter start")
    assert await who_knows() == {"GM", "Ash", "Eve"}
    await t.confirm("GM", "encounter end")
    t.channel = hall
    assert "no such fight" in await t.do("Pip", "encounter log") and "Round 1" in await t.do("Eve", "encounter log")


async def test_a_fight_in_a_private_thread_is_not_shown_outside_it(t):
    hall, t.channel = t.channel, await a_thread(t, discord.ChannelType.private_thread)
    with t.env.time_context():
        await t.env.bot.get_channel(t.channel.id).add_user(discord.Object(t["GM"].id))
    await t.open(name="Hag")
    await t.do("GM", "encounter add", character="Wolf", count=2)
    await t.do("GM", "encounter start")
    t.channel = hall
    assert "Hag" not in await t.do("Pip", "campaign history") and "Hag" in await t.do("GM", "campaign history")


async def test_secret_lobbies_do_not_push_a_players_fights_off_the_page(t):
    await t.fight()
    hall = t.channel
    for n in range(12):
        t.channel = t.guild.create_text_channel(f"prep-{n}")
        await t.open(name="Secret")
    t.channel = hall
    history = await t.do("Pip", "campaign history")
    assert "Ash, Bo" in history and "Secret" not in history and "[Next]" not in history


async def test_only_a_gm_is_offered_the_names_of_fights_set_aside(t):
    await t.open(name="Hag")
    file = await (await t.do("GM", "campaign export")).file()
    t.enter(t.env)
    await t.do("GM", "campaign import", file=("saga.json", file))
    assert await t.suggest("GM", "encounter resume", "name") == ["Hag"]
    assert await t.suggest("Pip", "encounter resume", "name") == []


async def test_a_player_cannot_rebind_a_bound_channel_or_a_thread_of_it_by_any_route(t):
    hall, t.channel = t.channel, t.guild.create_text_channel("own")
    await t.do("Ash", "campaign create", name="Mine")
    file = await (await t.do("Ash", "campaign export")).file()
    t.channel = hall
    await t.do("GM", "campaign create", name="Dragons")
    for n, channel in enumerate((hall, await a_thread(t))):
        t.channel = channel
        assert "has been bound" in await t.do("Ash", "campaign create", name="Coup")
        assert "has been bound" in await t.do("Ash", "campaign use", name="Mine")
        await t.do("Ash", "campaign import", file=("mine.json", file), name=f"Copy {n}")
        assert "Dragons" in await t.do("GM", "campaign show")
    assert "now play Mine" in await t.do("GM", "campaign use", name="Mine")


async def forget(t, who):
    await t.do(who, "privacy")
    question = await t.click(who, "Delete my data")
    assert "is deleted" in await t.click(who, "Confirm")
    return question


async def all_that_is_kept(t):
    return (await (await t.do("GM", "campaign export")).file()).decode() + (await t.do("GM", "gm audit")).text


def telltale(name, word):
    return sheet(name, regeneration=777, armor=[{"name": word, "cover": 1, "absorption": 1}])


async def test_deleting_ones_data_erases_every_copy_of_ones_sheets_and_nobody_elses(t):
    await t.fight([telltale("A*sh", "Mithril")], [telltale("Bo", "Bronze") | {"regeneration": 0}])
    await t.confirm("GM", "encounter end")
    await t.do("GM", "character edit", character="A*sh", name="Ashe; the → 2nd", stride=33)
    await t.do("GM", "armor add", character="Ashe", name="Mithril cap", cover=1, absorption=1)
    await t.upload("A*sh", telltale("Old", "Mithril socks"))
    await t.confirm("A*sh", "character delete", character="Old")
    await t.upload("GM", telltale("Gift", "Mithril belt"))
    await t.do("GM", "character give", character="Gift", user=t["A*sh"])
    assert "Mithril" in await all_that_is_kept(t)
    await forget(t, "A*sh")
    kept = await all_that_is_kept(t)
    assert not any(word in kept for word in ("Mithril", "regeneration 777", ":777", "→ 33", str(t["A*sh"].id)))
    assert kept.count("Bronze") >= 3 and "A\\*sh" in await t.do("GM", "encounter log")


async def test_a_forgotten_sheet_goes_once_its_fight_can_spare_it(t):
    await t.fight([telltale("Ash", "Mithril"), telltale("Pip", "Adamant")])
    await t.do("GM", "gm damage", character="Bo", damage=1)
    await t.do("Pip", "encounter leave")
    for who in ("Pip", "Ash"):
        await forget(t, who)
    assert "Adamant" not in await all_that_is_kept(t)
    assert "Pip stays out" in await t.do("GM", "gm undo")
    await t.do("GM", "attack", target="Bo")
    t.load(HIT)
    await t.do("Bo", "pass")
    assert await t.of("Bo", "damage") == 3
    await t.confirm("GM", "encounter end")
    assert "Mithril" not in await all_that_is_kept(t)


async def test_the_only_gm_is_warned_before_leaving_a_fight_with_none(t):
    await t.fight()
    assert "only GM" not in await forget(t, "Ash")
    assert "only GM of Default, which would be left with no GM in the middle of Encounter" in await forget(t, "GM")
    assert "Manage Server appoints one" in await t.do("Bo", "gm skip")
    t.appoint("Admin", manage_guild=True)
    await t.do("Admin", "campaign gm", add=t["Bo"])
    assert "unfinished and with no GM" in await t.do("Admin", "campaign gm", remove=t["Bo"])
    assert "no longer a GM" in await t.click("Admin", "Confirm")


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


@pytest.mark.parametrize("how", ["create", "import"])
async def test_the_first_gm_makes_an_npc_sheet_with_nothing_public(t, how):
    options = {"name": "Hag"} if how == "create" else {"file": ("hag.csv", b"name,health\nHag,9\n")}
    assert "[I am the GM]" in await t.do("GM", f"character {how}", npc=True, **options)
    assert "Hag" in await t.click("GM", "I am the GM") and not t.history()
    assert "Only a GM" in await t.do("Ash", f"character {how}", npc=True, **options)


async def test_the_gm_is_warned_in_private_of_what_hiding_does_not_hide(t):
    def warned(answer):
        return "\n".join(words(message) for message in answer.messages if message.flags.ephemeral)

    await t.fight()
    assert "numbers of a ready-made sheet are public" in warned(
        await t.do("GM", "encounter add", character="Ogre", count=2, hidden=True)
    )
    assert not warned(await t.do("GM", "encounter add", character="Ogre", name="Shape", hidden=True))
    assert "players see Weak to fire" in warned(await t.do("GM", "gm effect", character="Shape", name="Weak to fire"))
    await t.do("GM", "encounter add", character="Wolf")
    assert not warned(await t.do("GM", "gm effect", character="Wolf", name="Rabid"))
    both = warned(await t.do("GM", "gm set", character="Wolf", hidden=True))
    assert "ready-made" in both and "Rabid" in both and "⚠" not in t.shown()


async def test_a_painted_map_is_not_replaced_or_put_away_unasked(t):
    await t.fight()
    await t.do("GM", "map create")
    assert "lays out a map" in await t.do("GM", "map create", width=9)
    await t.do("GM", "map paint", terrain="water", area="A1 to B2")
    for command in ("map off", "map create"):
        assert "[Confirm]" in await t.refusal("GM", command)
    await t.click("GM", "Confirm")
    assert (await t.export())["map"] == ["." * 12] * 8


@pytest.mark.parametrize("npc", ["renamed", "deleted"])
async def test_a_sheet_is_erased_though_an_npc_shared_its_name_or_a_gm_deleted_it(t, npc):
    await t.open()
    await t.do("Ash", "encounter join", character="Duelist")
    await t.do("Ash", "encounter leave")
    await t.do("GM", "character edit", character="Duelist", regeneration=777)
    await t.confirm("GM", "character delete", character="Duelist")
    await t.upload("Ash", telltale("Orc", "Mithril"))
    await t.do("GM", "character create", name="Orc", npc=True)
    if npc == "renamed":
        await t.do("GM", "character edit", character="Orc (NPC)", name="Brute")
    else:
        await t.confirm("GM", "character delete", character="Orc (NPC)")
    await forget(t, "Ash")
    kept = await all_that_is_kept(t)
    assert "Mithril" not in kept and "→ 777" not in kept


async def test_a_gm_is_warned_though_a_role_that_nobody_may_have_is_a_gm_too(t):
    await t.fight()
    await t.do("GM", "campaign gm", add=t.guild.create_role("Referees"))
    assert "would have no GM in the middle of Encounter" in await forget(t, "GM")


async def test_a_forgotten_players_weapon_can_still_be_picked_up(t):
    await t.fight([sheet("Ash", weapons=[{"name": "Dart", "kind": "thrown", "range": 9, "power": 7}]), "Pip"])
    await t.do("Bo", "reactions", mode="pass")
    await t.do("Ash", "attack", target="Bo")
    await t.do("Ash", "encounter leave")
    await forget(t, "Ash")
    await t.do("Pip", "act", action="pick-up")
    assert "Dart (second): combat 3, power 7" in await t.do("Pip", "status", character="Pip")


async def test_a_gm_who_deletes_their_data_does_not_erase_a_players_sheet_that_they_edited(t):
    await t.open()
    await t.upload("Ash", telltale("Ash", "Mithril"))
    await t.do("GM", "character edit", character="Ash", health=7)
    await t.confirm("Ash", "character delete")
    await t.do("GM", "campaign gm", add=t["Eve"])
    await forget(t, "GM")
    assert "Mithril" in await t.do("Eve", "gm audit")
