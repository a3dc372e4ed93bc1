from collections import Counter

import pytest

from benchmarks.adventure import SPAR, button_for, misses, play_alone, share_won

TURN = ["🛡️ Cover Wren", "⚔️ Sabre → Hound ● 72%", "More…", "End turn"]
WINDOW = ["Strike → Hound ● 72%", "Other…", "Pass", "🛡️ Step in"]
OUT_OF_REACH = ["Strike", "Other…", "Pass", "🛡️ Step in"]


@pytest.mark.parametrize(
    ("player", "scene", "pressed"),
    [
        ("careless", 1, [TURN[1], "Pass", "Pass"]),
        ("careless", 2, [TURN[1], WINDOW[0], "Pass"]),
        ("passive", 2, [TURN[1], "Pass", "Pass"]),
        ("guided", 2, [TURN[0], WINDOW[0], "🛡️ Step in"]),
        ("hard", 2, [None, None, None]),
    ],
)
def test_each_player_presses_its_own_buttons(player, scene, pressed):
    assert [button_for(player, scene, offered) for offered in (TURN, WINDOW, OUT_OF_REACH)] == pressed


def test_wins_have_targets_only_in_the_first_three_scenes_and_the_rest_has_them_everywhere():
    at_the_limits = {"careless": Counter(won=8, windows=18), "guided": Counter(won=13), "hard": Counter(won=14)}
    beyond = {"careless": Counter(won=9, windows=17), "guided": Counter(won=12), "hard": Counter(won=13, unfinished=1)}
    assert not misses(3, at_the_limits, 20)
    assert [len(misses(scene, beyond, 20)) for scene in (SPAR, 1, 3, 4)] == [2, 5, 5, 2]


async def test_a_fight_is_played_to_its_end_through_the_bot():
    counts = await play_alone(1, "guided", 1)
    assert counts["windows"] == 1 and not counts["unfinished"]


def test_good_play_wins_the_second_scene_far_more_often_than_plain_play():
    good, plain = (share_won(2, 1, 44, well=well) for well in (True, False))
    assert good > 0.7 and plain < 0.4
