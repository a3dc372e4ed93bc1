"""Refusals are data, and their advice leads somewhere."""

import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

import rules
from rules import Action, Refusal, Weapon, apply, may_act
from rules import commands as c
from rules.model.grid import parse_square
from rules.policy.suggestions import suggest
from rules.refusals import WAYS_OUT, WORDINGS
from tests.rules.game import BLADE, KNIFE, MISS, Game, refusal_of, sheet
from tests.support import random_play


def plainly(action):
    return Action(action.word, action.target, action.weapon, then=action.then)


def to_the_nearest(action, values):
    return [action.but(square=parse_square(values["nearest"]), toward=None, away_from=None, heading=None)]


def toward(action, values):
    square = parse_square(values["heading"]) if action.word == "pick-up" else None
    return [Action("move", heading=square) if square else Action("move", toward=action.target), plainly(action)]


FOLLOWING = {
    "move-toward": toward,
    "nearest-square": to_the_nearest,
    "out-of-reach-from": to_the_nearest,
    "close-in": lambda action, values: [Action("move", toward=action.target), action],
    "quick-action": lambda action, values: [Action("quick", action.target, action.weapon)],
    "second-weapon": lambda action, values: [Action("quick", action.target, values["spare"])],
    "does-not-outreach": lambda action, values: [action.but(word="powerful")],
    "throw-harder": lambda action, values: [action.but(word="powerful")],
    "draw-and-shoot": lambda action, values: [action.but(word="powerful")],
    "bow-not-drawn": lambda action, values: [Action("draw-bow", weapon=values["weapon"]), action],
    "gun-empty": lambda action, values: [Action("load", weapon=values["weapon"]), action],
    "weapon-stowed": lambda action, values: [Action("wield", weapon=values["weapon"]), action],
    "no-free-hand": lambda action, values: [Action("stow"), action],
    "on-the-ground": lambda action, values: [Action("stand"), action],
    "let-go": lambda action, values: [Action("let-go"), action],
    "in-another-hold": lambda action, values: [Action("quick", action.target)],
}
"""By way out: the actions that a player who takes the advice tries next."""


def follow(e, fighter, action, followed):
    """Takes each piece of advice in turn. Fails if one leads back to something that was already refused here."""
    pending, refused_here = [action], []
    while pending and fighter in [able.id for able in may_act(e)]:
        action = pending.pop(0)
        try:
            e, _ = apply(e, c.Declare(fighter, action), lambda: 3)
        except Refusal as refused:
            assert action not in refused_here, f"{refused} is where the advice began: {refused_here}"
            refused_here.append(action)
            if refused.way_out not in FOLLOWING:
                return
            followed[refused.way_out] += 1
            pending = FOLLOWING[refused.way_out](action, refused.values)
        else:
            refused_here = []
            while e.exchange:
                e, _ = apply(e, c.CloseWindow(), lambda: 3)


def test_the_engine_names_no_slash_command():
    for file in Path(rules.__file__).parent.rglob("*.py"):
        assert not re.search(r'"[^"\n]*(?<![\w}])/[a-z]{2,}', file.read_text(encoding="utf-8")), file


def test_following_advice_never_leads_to_a_refusal_that_points_back():
    chance, followed = Random(1), Counter()
    for fight in range(80):
        e = random_play.fresh_fight(chance, with_map=fight % 3 > 0)
        for _ in range(40):
            with suppress(Refusal):
                command = random_play.legal_command(e, chance) if chance.random() < 0.7 else None
                e, _ = apply(e, command or random_play.wild_command(e, chance), random_play.dice(chance))
            for fighter in may_act(e)[:1]:
                for _ in range(6):
                    action = random_play.wild_action(e, chance)
                    own = action.but(weapon=chance.choice((*fighter.sheet.weapons, fighter.sheet.unarmed)).name)
                    follow(e, fighter.id, chance.choice((action, plainly(own), plainly(own))), followed)
    assert set(FOLLOWING) <= {*WORDINGS, *WAYS_OUT}
    assert set(FOLLOWING) - set(followed) <= {"throw-harder", "gun-empty"}, followed


@pytest.mark.parametrize(
    ("row", "numbers", "way_out"),
    [
        ("....~~~..", {}, "cannot-swim"),
        ("....^^^..", {"reach": 0}, "cannot-climb"),
        ("~~~~.....", {"stride": 0, "swimming": 2}, "cannot-walk"),
        (".....#...", {}, "walled-off"),
    ],
)
def test_nobody_is_advised_to_move_toward_a_foe_that_no_move_brings_within_reach(row, numbers, way_out):
    g = Game([sheet("Ash", BLADE, KNIFE, speed=6, **numbers)], ["Bo"], rows=[row] * 3, Ash="A2", Bo="H2")
    assert not suggest(g.e, g["Ash"]).actions
    for weapon in ("Blade", "Knife"):
        assert refusal_of(g.e, 1, Action("quick", 2, weapon)).way_out == way_out
    for _ in range(2):
        g.alone("Ash", "move", toward="Bo")
    assert refusal_of(g.e, 1, Action("move", toward=2)).way_out == way_out


def test_moving_toward_a_foe_is_advised_if_the_weapon_reaches_it_from_the_bank():
    g = Game([sheet("Ash", BLADE.but(reach=3))], ["Bo"], rows=["....~~~.."] * 3, Ash="A2", Bo="H2")
    assert "Move toward Bo first" in g.refusal("Ash", "quick", "Bo")
    g.alone("Ash", "move", toward="Bo")
    g.alone("Ash", "quick", "Bo", MISS)
    assert g.square("Ash") == "D2"


def test_a_wall_next_door_is_answered_with_a_square_that_works():
    g = Game(["Ash"], ["Bo"], rows=["..#..."] * 3, Ash="B2", Bo="F2")
    refused = refusal_of(g.e, 1, Action("move", square=parse_square("C2")))
    g.alone("Ash", "move", square=refused.values["nearest"])
    assert refused.reason == f"C2 is a wall. The nearest square that works is {g.square('Ash')}."


def test_a_weapon_out_of_reach_is_given_with_its_square():
    g = Game([sheet("Ash", Weapon("Javelin", 3, 4, "thrown", range=20))], ["Bo"], rows=["." * 9] * 3, Ash="A2", Bo="G2")
    g.alone("Ash", "quick", "Bo", MISS)
    told = g.refusal("Ash", "pick-up")
    assert told.startswith("Javelin on G2 is out of reach") and told.endswith("Move toward square G2 first.")


@pytest.mark.parametrize("word", ["quick", "load"])
def test_a_gun_of_no_shots_is_neither_to_be_loaded_nor_shot(word):
    g = Game([sheet("Ash", Weapon("Prop", 3, 4, "gun", range=9))], ["Bo"])
    assert "holds no shots" in g.refusal("Ash", word, "Bo" if word == "quick" else None)
