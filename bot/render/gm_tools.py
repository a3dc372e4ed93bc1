"""The buttons that a GM has under `More…`. The `view` must be a GM's."""

from bot.controls.gm import RewindButton, SkipButton, WoundsButton
from bot.fight.visible import View
from bot.render.live.action_labels import fitted
from bot.render.lurker_list import reveal_buttons
from bot.render.message import Button, Row
from bot.render.scope import this_fight

PURPOSE = "-# For a GM: **Undo** takes back the last thing anyone began. **Wounds…** deals or heals damage and stun."


def rows(view: View) -> tuple[Row, ...]:
    """Returns Undo, Skip and Wounds…, and Redo and Reveal when there is something to redo or reveal."""
    fight, encounter, here = view.fight, view.encounter, this_fight(view)
    buttons = [
        Button("Undo", RewindButton("undo", **here)),
        *[Button("Redo", RewindButton("redo", **here))] * bool(fight.redo),
    ]
    if encounter.holder:
        label = "Skip the wait" if encounter.exchange else fitted("Skip ", encounter.holder.name, "'s turn")
        buttons.append(Button(label, SkipButton(fight.public_moment, **here)))
    buttons.append(Button("Wounds…", WoundsButton(**here)))
    return tuple(row for row in (tuple(buttons), reveal_buttons(view)) if row)
