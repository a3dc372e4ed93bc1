import pytest

from bot.fight.visible import visible
from bot.render.live.turn_controls import turn_rows
from bot.render.text import length
from rules import commands as c
from tests.bot.fight.sitting import Sitting
from tests.bot.render.random_fights import buttons, steps


@pytest.mark.parametrize("display", ["brief", "plain"])
def test_a_turn_has_at_most_six_controls_and_a_window_four_with_short_labels_that_all_differ(display):
    for step in steps():
        _, message = step.screen(display)
        labels = [button.label for button in buttons(message)]
        assert len(labels) == len(set(labels)) == len(message.controls) <= (4 if step.fight.window else 6), labels
        assert max(map(length, labels)) <= 34, labels


def test_two_fighters_whose_names_are_cut_to_the_same_do_not_get_the_same_button():
    names = [f"The warden of the great {way} gate" for way in ("north", "south")]
    s = Sitting(["Ash", "Pip"], names)
    s.to("Ash", c.Adjust, clinch=3)
    s.to("Pip", c.Adjust, clinch=4)
    loose = {id: s.e[id].but(hold=s.e[id].hold.but(may_let_go=True)) for id in (3, 4)}
    rows = turn_rows(visible(1, s.fight.but(encounter=s.e.but(fighters=s.e.fighters | loose))))
    labels = [button.label for row in rows for button in row]
    assert len(labels) == len(set(labels)) and any(label.startswith("Slip free") for label in labels)
