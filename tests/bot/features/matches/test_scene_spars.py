import pytest

from benchmarks.adventure import share_won
from bot.fight import scenes
from bot.files import adventure
from rules.model.state import MAX_FIGHTERS
from tests.support.situations import a_scene
from tests.support.table import labels, sheet

CHAMPION = sheet("Ash", health=999, speed=12, agility=50, power=99, stride=20, weapons=[])


async def play_until_decided(t):
    await t.do("Ash", "autoplay", level="easy")
    for _ in range(100):
        if t.public_with("Rematch"):
            return
        await t.wait(3)
    raise AssertionError("it was never decided")


async def foes(t):
    return [x["name"] for x in (await t.export("Ash"))["fighters"] if x["side"] == "Foes"]


async def test_one_player_goes_through_the_whole_adventure_by_its_buttons(t):
    await t.upload("Ash", CHAMPION)
    await t.do("Ash", "help")
    await t.click("Ash", "Adventure")
    for chapter in adventure.CHAPTERS.values():
        assert (await t.export("Ash"))["name"] == chapter.name and "Out of hiding" not in t.shown()
        await play_until_decided(t)
        assert chapter.ending in t.shown()
        if adventure.after(chapter.id):
            assert labels(t.last)[0] == "Next scene"
            await t.click("Ash", "Next scene")
    assert "Out of hiding: Knife-hand" in t.shown() and labels(t.last)[0] == "Rematch"
    assert "spars: 5 won" in await t.do("Ash", "campaign history")


async def test_a_loss_offers_a_rematch_and_no_next_scene_even_with_an_ambush_to_come(t):
    await t.do("Ash", "spar", scene="5", level="easy")
    await t.give_up("Ash")
    assert labels(t.last) == ["Rematch"] and "Out of hiding" not in t.shown()
    assert "comes after a win" in await t.press("Ash", "b:next-scene:1:0")
    await t.click("Ash", "Rematch")
    assert await t.of("Captain Sallow", "autoplay", "damage") == ("easy", 0)


async def test_friends_meet_more_foes_and_need_no_companion(t):
    await t.do("Ash", "spar", scene="Hounds")
    alone = await foes(t)
    assert await t.of("Wren", "side") == "Party"
    await t.give_up("Ash")
    await t.do("Ash", "spar", scene="Hounds", friends=True, ally="Archer")
    assert "to spar in Hounds in the net loft" in t.shown()
    for who in ("Bo", "Cy"):
        await t.click(who, "Join")
    await t.click("Ash", "Start")
    assert len(await foes(t)) == len(adventure.fitted(-2, 4).setup.npcs) > len(alone)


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
    assert "New NPC sheets: Captain Sallow" in await t.click("GM", "Copy")
    await t.do("GM", "character edit", character="Captain Sallow", health=50)
    await t.do("GM", "gm remove", character="Brawler", scene="The lamp room (copy)")
    await t.do("GM", "encounter new", scene="The lamp room (copy)")
    assert await t.of("Captain Sallow", "health") == 50
    await t.confirm("GM", "encounter end")
    await t.do("Ash", "spar", scene="The lamp room")
    assert await t.of("Captain Sallow", "health") == 6


@pytest.mark.parametrize("id", adventure.CHAPTERS)
@pytest.mark.parametrize("party", [1, 2, 6, 7, 20, 40])
def test_every_scene_has_foes_and_room_for_any_party(id, party):
    scene = adventure.fitted(id, party)
    assert "Foes" in scenes.staged(scene).encounter.sides_in_fight and len(scene.setup.everyone) + party <= MAX_FIGHTERS


def test_good_play_wins_the_first_scene_more_often_than_plain_play():
    good, plain = (share_won(adventure.fitted(-1, 1), 1, 150, well=well) for well in (True, False))
    assert good > 0.7 and good - plain > 0.15
