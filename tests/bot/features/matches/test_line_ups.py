import json

import pytest

from bot.features.matches import line_ups
from bot.files import adventure, ready_sheets
from bot.store.schema import encounters
from rules.model.state import MAX_FIGHTERS
from tests.support.released import fixture
from tests.support.table import labels, words

DUELIST, GOBLIN = ready_sheets.HEROES["Duelist"].sheet, ready_sheets.FOES["Goblin"].sheet


async def line_up(t):
    encounter = await t.encounter()
    return sorted((f.name, f.side, f.temper, f.gives_up) for f in encounter), encounter.goals


async def spar_for(t, goal):
    """Starts and yields default spars until one has that goal."""
    for _ in range(20):
        await t.do("Ash", "spar")
        if [x.kind for x in (await t.encounter()).goals] == [goal]:
            return
        await t.do("Ash", "encounter leave")
    raise AssertionError(f"no spar had the goal {goal}")


async def test_the_first_spar_has_no_goal_and_foes_who_take_their_own_turns(t):
    await t.do("Ash", "spar")
    fighters, goals = await line_up(t)
    assert not goals and {"bold", "pack"} & {temper for _, _, temper, _ in fighters}


@pytest.mark.parametrize(("goal", "shown"), [("protect", "Protect Traveller"), ("defeat", "within 4 rounds")])
async def test_a_later_spar_shows_its_goal_and_its_rematch_has_the_same_foes_and_goal(t, goal, shown):
    await spar_for(t, goal)
    first = await line_up(t)
    for _ in range(2):
        await t.do("Ash", "encounter leave")
        assert "Foes won" in words(t.last)
        await t.tap("Ash", "Rematch")
        assert await line_up(t) == first and shown in words(t.tracker)


async def test_outlasting_foes_who_are_still_standing_is_a_win_in_the_history(t):
    await spar_for(t, "survive")
    t.load(*[(1, 6)] * 200)
    while "Rematch" not in (offered := labels(t.last)):
        press = next((label for label in offered if label in ("Pass", "End turn")), None)
        await (t.tap("Ash", press) if press else t.wait(3))
    assert (await t.encounter()).sides_in_fight == {"Party", "Foes"} and "Party won" in t.shown()
    assert "spars: 1 won" in await t.do("Ash", "campaign history")


async def rematch_of_an_old_spar(t, kind):
    """Presses Rematch on a spar whose stored state is as release 1.1.0 wrote it, when its player had yielded."""
    old = fixture("spars-1.1.0.json")
    await t.do("Ash", "spar", foe="Ogre")
    await t.do("Ash", "encounter leave")
    async with t.env.bot.app.db.write() as conn:
        state = json.dumps(old[kind]).replace(str(old["user"]), str(t["Ash"].id))
        await conn.execute(encounters.update().values(state=state))
    await t.restart()
    await t.click("Ash", "Rematch")
    return sorted(fighter["name"] for fighter in old[kind]["encounter"]["fighters"].values())


async def test_a_spar_of_release_1_1_0_has_a_rematch_against_the_same_foes(t):
    foes = await rematch_of_an_old_spar(t, "plain")
    assert sorted(fighter.name for fighter in await t.encounter() if fighter.side == "Foes") == foes


async def test_a_scene_of_release_1_1_0_has_a_rematch_in_todays_scene_of_that_number(t):
    await rematch_of_an_old_spar(t, "scene")
    assert "Scene 2 of 5" in words(t.last) and "Archer" in words(t.last)
    await t.click("Ash", "Ready")
    await t.do("Ash", "encounter leave")
    assert "The hounds bite on Wren's own turn" in t.shown()


def test_a_larger_party_gets_more_to_fight_and_a_count_is_kept():
    assert len(line_ups.against([DUELIST], GOBLIN).sheets) < len(line_ups.against([DUELIST] * 3, GOBLIN).sheets)
    assert len(line_ups.of_a_size([DUELIST], 3, 0).sheets) == 3


def test_default_spars_vary_in_foes_and_goal():
    drawn = {line_ups.varied([DUELIST], variety) for variety in range(30)}
    assert len(drawn) > 10 and {each.goal for each in drawn} == {None, "defeat", "survive", "protect"}


@pytest.mark.parametrize("size", [1, 2, 6, 20, 40, 57, 58, 59])
def test_any_party_gets_foes_and_there_is_room_for_them_and_a_traveller(size):
    for variety in range(8):
        drawn = line_ups.varied(adventure.stand_ins(size), variety)
        assert 0 < len(drawn.sheets) <= MAX_FIGHTERS - size - (drawn.goal == "protect")
