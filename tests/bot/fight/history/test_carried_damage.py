import pytest

from bot.fight.history import carried_damage
from bot.fight.state import PARTY, Snapshot
from rules import commands as c
from rules.events import Changed
from tests.bot.fight.sitting import GM, Sitting


def wounded(damage=3):
    """Pip joined with 1 damage, and has since taken more."""
    s = Sitting()
    s.join("Pip", PARTY, damage=1)
    s.to("Pip", c.Damage, damage - 1)
    return s


def test_whoever_leaves_takes_its_damage_along_and_it_is_known_who_took_it_out():
    s = wounded()
    s.rule(c.Leave(s.ids["Pip"]), by=7)
    assert (s.seat("Pip").left_with, s.seat("Pip").taken_out_by) == (3, 7)
    assert (s.seat("Ash").left_with, s.seat("Ash").taken_out_by) == (None, None)


@pytest.mark.parametrize(("on_the_sheet", "after_undoing_the_wound"), [(3, 1), (8, 6), (2, 0), (0, 0)])
def test_what_happened_to_a_sheet_meanwhile_stays_on_top_of_what_undo_restores(on_the_sheet, after_undoing_the_wound):
    s = wounded()
    s.to("Pip", c.Leave)
    s.rewind("undo", sheets={"Pip": on_the_sheet})
    assert (s["Pip"].damage, s.seat("Pip").left_with) == (on_the_sheet, None)
    s.rewind("undo")
    assert s["Pip"].damage == after_undoing_the_wound
    s.rewind("redo")
    assert s["Pip"].damage == on_the_sheet


def test_changes_from_several_absences_add_up_and_are_not_counted_twice():
    s = wounded()
    for on_the_sheet in (5, 9):
        s.to("Pip", c.Leave)
        s.come_back("Pip", on_the_sheet)
    s.to("Pip", c.Damage, 1)
    s.rewind("undo")
    assert (s["Pip"].damage, s.seat("Pip").outside) == (9, 6)


def test_undoing_a_return_leaves_the_sheet_as_it_was_just_before():
    s = wounded()
    s.to("Pip", c.Leave)
    s.come_back("Pip", 8)
    with s.step(GM) as draft:
        draft.apply(c.Damage(s.ids["Pip"], 2))
    s.rewind("undo")
    assert s.ids["Pip"] not in s.e.fighters and s.seat("Pip").left_with == 8


def test_undoing_a_first_joining_gives_back_the_damage_that_was_brought():
    s = Sitting()
    s.join("Pip", PARTY, damage=1)
    with s.step(GM) as draft:
        draft.apply(c.Damage(s.ids["Pip"], 4))
    s.rewind("undo")
    assert s.seat("Pip").left_with == 1


def test_with_no_record_of_what_it_brought_a_character_leaves_with_the_damage_that_it_has():
    s = Sitting()
    s.join("Pip", PARTY, damage=4)
    s.set_seat("Pip", joined_with=None)
    s.rewind("undo")
    assert s.seat("Pip").left_with == 4


def test_with_no_record_of_what_it_left_with_a_character_is_taken_to_have_left_as_it_was_last_known():
    s = wounded()
    s.to("Pip", c.Leave)
    s.set_seat("Pip", left_with=None)
    assert s.ids["Pip"] not in carried_damage.own_damage(s.fight)
    s.come_back("Pip", 7)
    assert s.seat("Pip").outside == 4


def test_own_damage_is_kept_for_characters_even_deleted_ones_but_not_for_npcs():
    s = wounded()
    s.to("Bo", c.Damage, 5)
    s.set_seat("Pip", character=None, outside=2)
    assert carried_damage.own_damage(s.fight) == {s.ids["Ash"]: 0, s.ids["Pip"]: 1}


def test_a_snapshot_with_no_record_of_own_damage_goes_by_the_fighters():
    s = wounded()
    assert carried_damage.damage_at(s.fight, Snapshot(s.e), s.ids["Pip"]) == 3


def test_a_change_made_outside_is_counted_once_though_the_return_is_undone_and_made_again():
    s = wounded()
    s.to("Pip", c.Leave)
    s.come_back("Pip", 8)
    s.rewind("undo")
    s.come_back("Pip", 8)
    assert s.seat("Pip").outside == 5


def test_being_brought_back_incapacitated_by_outside_damage_is_told():
    s = wounded()
    s.to("Pip", c.Leave)
    s.rewind("undo", sheets={"Pip": 12})
    assert Changed("incapacitated", s.ids["Pip"]) in s.entries
