from bot.features.play.action_menu_layout import action_menu
from bot.features.play.controls import ActionMenu
from bot.fight.visible import visible
from rules import may_act
from tests.bot.render.random_fights import GM, steps


def test_the_menu_never_has_more_than_five_rows_of_five():
    most_rows = most_buttons = 0
    for step in steps()[::7]:
        grouped = {id: seat.but(group="Wolf") for id, seat in step.fight.seats.items()}
        view = visible(1, step.fight.but(seats=grouped), GM, gm=True)
        if able := [fighter.id for fighter in may_act(view.encounter)]:
            rows = action_menu(view, able, ActionMenu(), None).rows
            assert all(row and (isinstance(row, tuple) or 0 < len(row.options) <= 25) for row in rows)
            most_rows = max(most_rows, len(rows))
            most_buttons = max(most_buttons, *(len(row) for row in rows if isinstance(row, tuple)))
    assert (most_rows, most_buttons) == (5, 5)
