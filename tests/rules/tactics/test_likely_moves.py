from rules import attacks, other_actions
from rules.model.grid import parse_square, square_name
from rules.tactics.likely_moves import sensible_squares
from tests.rules.game import BLADE, BOW, FIELD, KNIFE, Game, sheet


def spots(g, **more):
    found = sensible_squares(g.e, g["Ash"], **more)
    return [(spot.purpose, spot.other and spot.other.name, square_name(spot.square)) for spot in found]


def test_back_out_of_reach_comes_first_then_toward_enemies_then_beside_allies():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"], rows=FIELD, Ash="C3", Pip="C1", Bo="D3", Cy="J5")
    assert spots(g) == [
        ("out-of-reach", None, "A3"),
        ("at-length", "Bo", "B3"),
        ("toward", "Cy", "D4"),
        ("beside", "Pip", "C2"),
    ]


def test_a_step_back_is_not_called_out_of_reach_when_it_is_not_or_when_the_reach_is_unknown():
    place = {"rows": FIELD, "Ash": "C3", "Bo": "D3"}
    assert spots(Game(["Ash"], [sheet("Bo", BLADE.but(reach=3))], **place))[0] == ("away-from", "Bo", "A3")
    assert spots(Game(["Ash"], ["Bo"], **place), unknown={2})[0] == ("away-from", "Bo", "A3")


def test_an_archer_backs_off_to_where_it_can_still_shoot_and_nobody_backs_into_water():
    rows = ["..#...", "......"]
    g = Game([sheet("Ash", BOW, stride=4)], ["Bo"], rows=rows, Ash="D1", Bo="E1")
    ((_, _, back),) = spots(g)
    assert g.e.grid.in_sight(parse_square(back), g["Bo"].square) and back != "A1"
    g = Game([sheet("Ash", swimming=3, stride=3)], ["Bo"], rows=["~~....", "######"], Ash="D1", Bo="E1")
    assert spots(g) == [("away-from", "Bo", "C1")]


def test_from_a_chosen_square_only_what_reaches_from_there_is_offered_and_never_the_second_weapon():
    g = Game([sheet("Ash", BLADE.but(reach=2), KNIFE)], ["Bo"], rows=FIELD, Ash="C3", Bo="D3")
    back = parse_square("A3")
    from_there = list(attacks(g.e, g["Ash"], g["Bo"], square=back))
    assert {(x.attempt.weapon.name, x.route.path[-1]) for x in from_there} == {("Blade", back)}
    assert {x.attempt.action.square for x in other_actions(g.e, g["Ash"], square=back)} == {back}


def test_a_flier_who_shoots_backs_off_no_further_than_it_must():
    g = Game([sheet("Ash", BOW.but(range=20), flying=12)], ["Bo"], rows=["." * 20, "#" * 20], Ash="P1", Bo="Q1")
    assert spots(g)[0] == ("out-of-reach", None, "N1")
