import pytest

from bot.fight import scenes
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.files import adventure
from bot.store import fights
from rules.model.state import MAX_FIGHTERS
from tests.support.situations import a_scene
from tests.support.table import items, labels, sheet, words

CHAMPION = sheet("Ash", health=999, speed=12, agility=50, power=99, stride=20, weapons=[])
NUMBERS = [str(-id) for id in adventure.CHAPTERS]


async def play_until_decided(t):
    await t.do("Ash", "autoplay", level="hard")
    for _ in range(100):
        if t.public_with("Rematch"):
            return
        await t.wait(3)
    raise AssertionError("it was never decided")


async def side(t, name):
    return [fighter.name for fighter in await t.encounter() if fighter.side == name]


async def turn_limit(t):
    async with t.env.bot.app.db.read() as conn:
        return (await fights.live_in(conn, t.channel.id)).fight.turn_limit


async def fight_as(t, who, hero):
    await t.click(who, "Fight as…")
    return await t.choose(who, "Choose a fighter", hero)


async def set_for_friends(t, *friends, **options):
    await t.do("Ash", "spar", friends=True, **options)
    for who in friends:
        await t.click(who, "Join")
    await t.click("Ash", "Start")


async def test_one_player_goes_through_the_whole_adventure_by_its_buttons_and_each_goal_met_is_a_win(t):
    await t.upload("Ash", CHAMPION)
    await t.do("Ash", "help")
    await t.click("Ash", "Adventure")
    verdicts = []
    for chapter in adventure.CHAPTERS.values():
        assert t.last.embeds[0].title == chapter.name and f"Scene {-chapter.id} of 5" in words(t.last)
        await t.click("Ash", "Ready")
        await play_until_decided(t)
        assert chapter.ending in t.shown() and chapter.advice not in t.shown()
        verdicts.append((await t.encounter()).verdict)
        if adventure.after(chapter.id):
            assert labels(t.last)[0] == "Next scene"
            await t.click("Ash", "Next scene")
    assert any(verdict and verdict.goal.kind == "escape" for verdict in verdicts)
    assert labels(t.last)[0] == "Rematch" and "spars: 5 won" in await t.do("Ash", "campaign history")


async def test_a_scene_shows_its_intro_and_lesson_and_waits_for_ready_even_through_a_restart(t):
    await t.do("Ash", "spar", scene="1")
    intro, card = t.history()
    assert "has been dark for three nights" in intro.content and "The lesson: interfering" in words(card)
    assert "Protect Wren" in words(card) and labels(card) == ["Ready", "Fight as…", "Call it off"]
    await t.restart(downtime=600)
    assert await t.phase() == "setup" and len(t.history()) == 2
    await t.click("Ash", "Ready")
    await t.wait(2)
    assert labels(t.last)[0].startswith("Strike downs Wrecker") and not t.public_with("Ready")
    assert t.shown().count("has been dark") == 1
    await t.wait(50)
    assert await t.phase() == "interference"


async def test_a_second_press_of_ready_changes_nothing(t):
    await t.do("Ash", "spar", scene="2")
    ready = items(t.last)[0].custom_id
    await t.click("Ash", "Ready")
    assert "already begun" in await t.press("Ash", ready) and t.shown().count("The fight begins") == 1


async def test_a_stranger_neither_begins_a_scene_nor_enters_it_nor_calls_it_off(t):
    await t.do("Ash", "spar", scene="1")
    for answer in [await t.click("Bo", "Ready"), await t.click("Bo", "Fight as…"), await t.do("Bo", "encounter join")]:
        assert answer.private and "for those who are in it" in answer
    assert "whoever called" in await t.click("Bo", "Call it off")
    assert "press Fight as…" in await t.refusal("Ash", "encounter join") and await t.phase() == "setup"


async def test_a_scene_that_is_called_off_frees_the_channel_and_counts_as_no_loss(t):
    await t.do("Ash", "spar", scene="1")
    await t.click("Ash", "Call it off")
    assert await t.export() is None and not t.public_with("Ready") and "💡" not in t.shown()
    assert "lost" not in await t.do("Ash", "campaign history")


@pytest.mark.parametrize("ally", ["Pikeman", "Bo"])
async def test_each_change_of_hero_fits_the_scene_again_and_keeps_the_one_ally(t, ally):
    await t.upload("Bo", sheet("Bo"))
    await t.upload("Ash", CHAMPION)
    await t.do("Ash", "spar", scene="3", character="Duelist", ally=ally)
    health = [await t.of("Door-breaker", "health")]
    for hero in ("Ash", "Duelist"):
        await fight_as(t, "Ash", hero)
        assert sorted(await side(t, "Party")) == sorted([hero, ally, "Wren"])
        health.append(await t.of("Door-breaker", "health"))
    assert health[0] == health[2] < health[1] and len(t.history()) == 2
    assert words(t.last).index(f"🔵 {ally}") < words(t.last).index("🟥")
    await t.click("Ash", "Ready")
    assert await t.of(ally, "autoplay") == "hard" and "Defeat Door-breaker" in words(t.tracker)


async def test_a_change_of_hero_does_not_bring_in_an_ally_who_was_left_out_for_being_hidden(t):
    await t.fight(foes=[sheet("Bo", health=837)])
    arena, t.channel = t.channel, t.guild.create_text_channel("yard")
    await t.do("Cy", "spar", scene="1", ally="Bo", friends=True)
    yard, t.channel = t.channel, arena
    await t.do("GM", "gm set", character="Bo", hidden=True)
    t.channel = yard
    await t.click("Cy", "Start")
    await fight_as(t, "Cy", "Archer")
    assert await side(t, "Party") == ["Archer", "Wren"] and "837" not in t.shown("Cy")


async def test_a_scene_whose_only_player_a_gm_removed_waits_for_a_new_hero(t):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("Ash", "spar", scene="3")
    await t.do("GM", "gm remove", character="Duelist")
    assert "Nobody is left" in await t.click("Ash", "Ready")
    await fight_as(t, "Ash", "Archer")
    await t.click("Ash", "Ready")
    assert await t.phase() == "turn"


async def test_a_character_called_wren_is_not_the_one_to_protect(t):
    await t.upload("Ash", sheet("Wren"))
    await t.do("Ash", "spar", scene="1")
    assert "Protect Wren 2" in words(t.last) and await t.of("Wren 2", "autoplay") == "hard"


async def test_a_loss_says_what_would_have_helped_and_the_rematch_waits_for_ready_with_the_same_hero(t):
    await t.do("Ash", "spar", scene="1")
    await fight_as(t, "Ash", "Ironclad")
    await t.click("Ash", "Ready")
    await t.wait(2)
    await t.tap("Ash", "Pass")
    assert "Wren is down" in t.shown() and t.shown().count(adventure.CHAPTERS[-1].advice) == 1
    assert "Next scene" not in labels(t.last) and "1 lost" in await t.do("Ash", "campaign history")
    await t.click("Ash", "Rematch")
    assert labels(t.last)[0] == "Ready" and await side(t, "Party") == ["Ironclad", "Wren"]


async def test_a_loss_offers_a_rematch_and_no_next_scene_even_with_an_ambush_to_come(t):
    await t.do("Ash", "spar", scene="5", level="easy")
    await t.click("Ash", "Ready")
    await t.give_up("Ash")
    assert labels(t.last) == ["Rematch", "Review"] and "Out of hiding" not in t.shown()
    assert "comes after a win" in await t.press("Ash", "b:next-scene:1:0")
    await t.click("Ash", "Rematch")
    assert await t.of("Captain Sallow", "autoplay", "damage") == ("easy", 0)


async def test_friends_meet_more_foes_and_any_of_them_presses_ready(t):
    await t.do("Ash", "spar", scene="Boat hooks", friends=True, ally="Archer")
    assert "to spar in Boat hooks at the inn" in t.shown()
    for who in ("Bo", "Cy"):
        await t.click(who, "Join")
    await t.click("Ash", "Start")
    assert await side(t, "Foes") == ["Wrecker 1", "Wrecker 2", "Wrecker 3", "Brawler"] and not t.public_with("Join")
    assert "for those who are in it" in await t.refusal("Di", "encounter join")
    await t.click("Bo", "Ready")
    assert await t.phase() == "turn" and await turn_limit(t) == 180


async def test_when_a_friend_leaves_before_ready_the_scene_is_fitted_to_whoever_stays(t):
    await t.do("Ash", "spar", scene="1")
    alone = words(t.last)
    await t.click("Ash", "Call it off")
    await set_for_friends(t, "Bo", scene="1")
    assert words(t.last) != alone
    await t.do("Bo", "encounter leave")
    assert words(t.last) == alone
    await t.click("Ash", "Ready")
    assert await turn_limit(t) is None


async def test_a_scene_is_called_off_when_its_host_leaves_before_ready(t):
    await set_for_friends(t, "Bo", scene="4")
    await t.do("Ash", "encounter leave")
    assert await t.export() is None and not t.public_with("Ready")


async def test_the_next_scene_asks_the_friends_back_before_it_is_set(t):
    await t.do("GM", "campaign create", name="Saga")
    await set_for_friends(t, "Bo", scene="3")
    await t.click("Ash", "Ready")
    await t.do("GM", "gm damage", character="Door-breaker", damage=99)
    await t.click("Bo", "Next scene")
    assert f"<@{t['Ash'].id}>: once more?" in t.last.content
    await t.click("Ash", "Join")
    await t.click("Bo", "Start")
    assert "Scene 4 of 5" in words(t.last) and len(await side(t, "Party")) == 3 and t.last.attachments


@pytest.mark.parametrize("scene", ["4", "5"])
async def test_forty_friends_find_room_on_a_scenes_map(t, scene):
    await set_for_friends(t, *(f"Friend {n}" for n in range(39)), scene=scene)
    await t.click("Friend 7", "Ready")
    assert await t.phase() == "turn" and len(await side(t, "Party")) == 41 and await side(t, "Foes")


async def test_only_a_gm_spars_in_a_scene_of_the_campaigns_and_its_lurker_comes_by_itself(t):
    await a_scene(t)
    refused = await t.do("Ash", "spar", scene="The frod")
    assert refused.private and "ford" not in refused and "its own foes" in await t.do("Ash", "spar", scene="1", count=2)
    await t.do("GM", "spar", scene="The ford", friends=True)
    await t.click("Ash", "Join")
    await t.click("GM", "Start")
    await t.do("GM", "gm damage", character="Bandit (all)", damage=99)
    assert await t.of("Hag", "autoplay") == "hard" and "won" not in t.shown()
    await t.do("GM", "gm damage", character="Hag", damage=99)
    assert "Only a GM calls" in await t.click("Ash", "Rematch") and "mayor" not in t.shown("Ash")


async def test_a_gm_copies_a_scene_and_changes_the_copy_alone(t):
    await t.do("GM", "campaign create", name="Saga")
    assert "the bot's own" in await t.do("GM", "scene show", name="The lamp room")
    assert "New NPC sheets: Wren, Captain Sallow" in await t.click("GM", "Copy")
    await t.do("GM", "character edit", character="Captain Sallow", health=50)
    await t.do("GM", "gm remove", character="Bosun (all)", scene="The lamp room (copy)")
    await t.do("GM", "encounter new", scene="The lamp room (copy)")
    assert await t.of("Captain Sallow", "health") == 50
    await t.confirm("GM", "encounter end")
    await t.do("Ash", "spar", scene="The lamp room")
    assert await t.of("Captain Sallow", "health") < 20


@pytest.mark.parametrize("number", NUMBERS)
async def test_a_gm_runs_each_scene_with_no_ready_step_and_a_copy_has_the_same_foes_and_goals(t, number):
    await t.do("GM", "campaign create", name="Saga")
    await t.do("GM", "scene show", name=number)
    await t.click("GM", "Copy")
    cards = []
    for scene in (number, f"{adventure.CHAPTERS[-int(number)].name} (copy)"):
        await t.do("GM", "encounter new", scene=scene)
        await t.do("Ash", "encounter join", character="Duelist")
        cards.append(t.last.embeds[0].description)
        await t.click("GM", "Start")
        assert await t.phase() != "setup" and "🎯" in words(t.tracker)
        await t.confirm("GM", "encounter end")
    assert cards[0] == cards[1]


@pytest.mark.parametrize("id", adventure.CHAPTERS)
def test_every_scene_has_foes_and_room_for_any_party(id):
    for size in range(1, 41):
        party = adventure.stand_ins(size)
        scene = adventure.fitted(id, party)
        heroes = tuple(Npc(Seat(f"Hero {n}"), hero, "Party") for n, hero in enumerate(party))
        encounter = scenes.staged(scene.but(setup=scene.setup.but(npcs=(*heroes, *scene.setup.npcs)))).encounter
        assert "Foes" in encounter.sides_in_fight and len(scene.setup.everyone) + size <= MAX_FIGHTERS
