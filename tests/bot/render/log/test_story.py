"""What must hold of the story of any fight. `test_results` has the wording."""

import re
from collections import Counter
from functools import cache

from bot.fight.visible import visible
from bot.render.log.story import story
from bot.render.text import escape
from rules import commands as c
from rules import events as ev
from tests.bot.fight.sitting import Sitting
from tests.bot.render.random_fights import steps
from tests.rules.game import HIT, sheet


@cache
def stories():
    """The view, the entries and their story, for each step that has something to tell."""
    told = []
    for step in steps():
        view, grouped = visible(1, step.fight), step.grouped
        if entries := grouped.announcements + grouped.finished + grouped.later:
            told.append((view, entries, "\n".join(story(view, entries)).replace("**", "")))
    return told


def of_kind(kind, entries):
    return [entry for entry in entries if isinstance(entry, kind)]


def is_named(view, fighter, text):
    """Whether the text names the fighter. "Bandit 1 and 2" names Bandit 2."""
    name = view.name(fighter)
    base, _, number = name.rpartition(" ")
    return escape(name) in text or bool(number.isdecimal() and re.search(rf"{base} \d+(, | and ){number}", text))


def test_the_random_fights_have_every_kind_of_exchange():
    seen = Counter()
    for view, entries, _ in stories():
        for x in of_kind(ev.Declared, entries):
            seen.update([(x.step, view.encounter.in_order), x.deed, "formation" * x.in_formation])
            seen["several targets"] += len(x.others)
        seen["left"] += any(x.what == "left" for x in of_kind(ev.Changed, entries) if of_kind(ev.Closed, entries))
    roles = {(step, in_order) for step in ("interfere", "cover") for in_order in (False, True)}
    assert (+seen).keys() >= {*roles, "improvise", "formation", "left", "several targets"}


def test_every_blow_has_a_line_of_its_own_with_its_fighter_dice_and_harm():
    for view, entries, text in stories():
        blows = [x for x in of_kind(ev.Rolled, entries) if x.deed]
        lines = [line for line in text.splitlines() if "(🎲" in line and "\u00a0v\u00a0" in line]
        for blow, line in zip(blows, lines, strict=True):
            assert (
                is_named(view, blow.fighter, line) and f"🎲{blow.attack.total}\u00a0v\u00a0{blow.defence.total}" in line
            )
        for wound in of_kind(ev.Wounded, entries):
            assert all(f"{n} {word}" in text for n, word in ((wound.damage, "damage"), (wound.stun, "stun")) if n), text


def test_whoever_interferes_or_covers_is_said_to():
    for view, entries, text in stories():
        for declared in of_kind(ev.Declared, entries):
            lines = [line for line in text.splitlines() if is_named(view, declared.fighter, line)]
            assert any(declared.step.removesuffix("act") in line for line in lines), text


def test_nobodys_turn_vanishes_without_a_line_while_the_fight_goes_on():
    for view, entries, text in stories():
        about_turns = "\n".join(line for line in text.splitlines() if "turn" in line.lower())
        for ended in of_kind(ev.TurnEnded, entries):
            assert view.encounter.decided or is_named(view, ended.fighter, about_turns), text


def test_with_no_map_there_are_no_metres():
    assert [text for view, _, text in stories() if not view.encounter.grid and re.search(r"\d m\b", text)] == []


def test_a_fighter_is_said_to_lose_an_action_exactly_when_it_does():
    for numbers, loses in (({}, 1), ({"speed": 6}, 2), ({"speed": 2}, 0), ({"speed": 1, "slow": 2}, 0)):
        s = Sitting(foes=[sheet("Bo", **numbers)])
        s.act("Ash", "powerful", "Bo")
        s.rule(c.CloseWindow(), dice=HIT)
        told = " ".join(story(visible(1, s.fight), s.grouped.finished))
        assert s["Bo"].penalty == loses
        assert re.findall(r"Bo loses (\w+) action", told) == [[], ["an"], ["2"]][loses]
