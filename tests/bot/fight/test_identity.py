import pytest

from bot.fight.identity import with_labels_and_colours
from bot.fight.state import FOES, PARTY
from rules import commands as c
from tests.bot.fight.sitting import Sitting
from tests.rules.game import sheet


def labels(s):
    return [s.fight.seats[fighter.id].label for fighter in s.e]


def lobby(*foes, party=()):
    return Sitting(party, foes, start=False)


def sides(*names):
    s = lobby()
    for n, side in enumerate(names):
        s.join(f"Rat {n}", side)
    return s


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Dunstan", "ash"], ["Du", "As"]),
        (["Ash", "Astrid", "Asta"], ["As", "At", "Aa"]),
        (["Dr. Vex", "O'Neil"], ["Dr", "On"]),
        (["Éowyn", "Жук"], ["Eo", "Zh"]),
        (["🔥 Imp", "🐺"], ["Im", "Wo"]),
        (["Q", "???"], ["Qa", "Xa"]),
    ],
)
def test_a_label_is_two_latin_letters_of_the_name_that_no_other_has(names, expected):
    assert labels(lobby(*names)) == expected


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Wolf 1", "Wolf 2", "Wolf 12"], ["W1", "W2", "W12"]),
        (["Wolf 1", "Wight 2", "Wight 1", "Wolf 2"], ["W1", "Wi2", "Wi1", "W2"]),
        (["Wolf 1", "Wight 1", "Witch 2", "Wolf"], ["W1", "Wi1", "Wt2", "Wo"]),
        (["Wolf 1", "Wight", "Wight 2"], ["W1", "Wi", "Wi2"]),
    ],
)
def test_copies_have_letters_that_only_they_share_and_then_their_number(names, expected):
    assert labels(lobby(*names)) == expected


def test_a_label_from_an_earlier_release_stays_and_keeps_its_letter_for_its_kind():
    s = lobby("Wolf 1")
    s.set_seat("Wolf 1", label="1W")
    s.join("Wight 1")
    s.join("Wolf 2")
    assert labels(s) == ["1W", "Wi1", "W2"]


def test_a_copy_is_not_labelled_with_another_fighters_name():
    assert labels(lobby("R2", "Rat 2")) == ["Ra", "Ra2"]


def test_no_label_is_another_fighters_whole_name():
    s = lobby("Boris", "Bo")
    unmarked = s.fight.but(seats={id: seat.but(label=None) for id, seat in s.fight.seats.items()}, colours={})
    marked = with_labels_and_colours(unmarked)
    assert ([seat.label for seat in marked.seats.values()], marked.colours) == (["Br", "Bo"], {FOES: 1})


def test_a_label_outlasts_a_new_name():
    s = lobby("Ash")
    s.to("Ash", c.SyncSheet, sheet("Zed"), "Zed")
    assert labels(s) == ["As"]


@pytest.mark.parametrize(
    ("party", "foes", "newcomer", "label"),
    [([], ["Ash"], "Astrid", "At"), (["Ash"], [], "Ash", "Ah"), ([], ["Ash"], "Ash", "As")],
)
def test_the_label_of_one_who_left_goes_only_to_an_npc_that_takes_its_place(party, foes, newcomer, label):
    s = lobby(*foes, party=party)
    s.to("Ash", c.Leave)
    s.join(newcomer)
    assert labels(s) == [label]


def test_party_and_foes_have_their_own_colours_whoever_comes_first():
    assert sides(FOES, PARTY).fight.colours == {PARTY: 0, FOES: 1}


def test_a_side_has_the_same_colour_in_every_fight_however_its_name_is_typed():
    colours = {
        name: sides(name).fight.colours[name] for name in ("Wolves", "WOLVES", "Guards", "Rats", "Bandits", "Cult")
    }
    assert colours["Wolves"] == colours["WOLVES"] and {2, 3, 4, 5} >= set(colours.values()) != {colours["Wolves"]}


def test_other_sides_share_out_the_four_spare_colours_before_any_other():
    colours = list(sides(*"ABCDEF").fight.colours.values())
    assert (sorted(colours[:4]), colours[4:]) == ([2, 3, 4, 5], [0, 1])


def test_with_every_colour_taken_they_are_shared_evenly():
    colours = list(sides(PARTY, FOES, *"ABCDEFGHIJ").fight.colours.values())
    assert [colours.count(colour) for colour in range(6)] == [2] * 6


def test_the_colour_of_a_side_whose_fighters_have_left_stays_taken():
    s = sides(*"ABCD")
    s.to("Rat 0", c.Leave)
    s.join("Cat", "E")
    assert s.fight.colours["E"] == 0


def test_the_colour_of_a_side_with_nobody_on_it_is_the_last_of_the_spare_ones_to_go():
    s = sides("Wolves")
    s.to("Rat 0", c.Adjust, side=FOES)
    for side in ("WOLVES", "B", "C", "D"):
        s.join(f"Cat of {side}", side)
    assert [side for side, colour in s.fight.colours.items() if colour == s.fight.colours["Wolves"]] == ["Wolves", "D"]
