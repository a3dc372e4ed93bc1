"""A button tells the truth about what pressing it does."""

import re
from collections import Counter

from bot.controls.channel import OneTapButton, StrikeButton
from bot.features.play.one_tap import action_of
from bot.features.play.windows import strike_with
from bot.fight.draft import Draft
from bot.fight.visible import visible
from bot.render.live.turn_controls import other_target_buttons, turn_rows
from bot.render.text import percent
from rules import Action, Sheet, Weapon, apply
from rules import commands as c
from rules.events import Declared
from rules.flow.declaring import prepare
from rules.tactics.odds import odds
from tests.bot.fight.sitting import Sitting
from tests.bot.render.random_fights import buttons, steps
from tests.rules.game import BOW, harms_of_a_hit, sheet


def presses(step):
    """Yields the label of each button that declares an action, with the fighter and the action that it declares."""
    view, message = step.screen()
    e = view.encounter
    in_the_menu = other_target_buttons(view, e.holder) if e.phase == "turn" and e.holder.in_fight else []
    for button in (*buttons(message), *in_the_menu):
        if isinstance(button.control, OneTapButton):
            yield button.label, e[button.control.fighter], action_of(view, button.control)
        elif isinstance(button.control, StrikeButton) and button.label != "Strike":
            (fighter,) = (e[id] for id in view.fight.window.waits if id in e.fighters)
            strike_with(draft := Draft(step.fight, step.seq + 1, 1000, lambda: 3), [fighter], [fighter])
            yield button.label, fighter, draft.commands[0].action


def test_the_cost_chance_and_harm_on_a_button_are_those_of_the_action_that_it_declares():
    seen = Counter()
    for step in steps():
        e = visible(1, step.fight).encounter
        for label, fighter, action in presses(step):
            _, events = apply(step.fight.encounter, c.Declare(fighter.id, action), lambda: 3)
            paid = next(x.paid for x in events if isinstance(x, Declared) and x.fighter == fighter.id)
            assert re.search(r" (free|●+|\d+●)( |$)", label)[1] in (f"{paid}●", "●" * paid or "free"), label
            prepared = prepare(e, fighter, action)
            if not prepared.attempt.action_type.contest:
                assert "%" not in label
                continue
            assert re.search(r"\d+%", label)[0] == percent(odds(prepared).hit), label
            target, after = prepared.attempt.target, harms_of_a_hit(prepared)
            least, most = min(after), max(after)
            assert (" downs " in label.lower()) == (not after[least].awake), label
            assert (" slows " in label.lower()) == (after[least].awake and after[least].penalty > target.penalty), label
            if damage := re.search(r"(\d+)(?:-(\d+))? (dmg|stun|harm)", label):
                assert (int(damage[1]), int(damage[2] or damage[1])) == (least, most), label
            seen.update(re.findall(r"^Strike|downs|slows|free|\d-|\+", re.sub(r"\d", "0", label)))
            seen[prepared.attempt.action_type.contest] += 1
    assert seen.keys() >= {"Strike", "downs", "slows", "free", "0-", "+", "melee", "missile", "grapple"}


def test_a_repeated_shot_keeps_its_distance_when_the_bow_has_been_drawn_since():
    s = Sitting([sheet("Ash", BOW)])
    s.act("Ash", "draw-bow")
    s.rule(c.CloseWindow())
    s.set(last_attacks={1: Action("powerful", 2, "Bow", distance=60)})
    view = visible(1, s.fight)
    shot = turn_rows(view)[0][0]
    action = action_of(view, shot.control)
    assert action.distance == 60 and percent(odds(prepare(s.e, s["Ash"], action)).hit) in shot.label


def test_a_plain_label_gives_up_other_words_before_it_cuts_a_name():
    s = Sitting([sheet("Ash", Weapon("Sabre", 3, 4))], [Sheet("Bandit 2", health=12, speed=3)])
    quick, powerful = turn_rows(visible(1, s.fight, display="plain"))[0]
    assert all("Sabre" in x.label and "Bandit 2" in x.label and len(x.label) <= 34 for x in (quick, powerful))
