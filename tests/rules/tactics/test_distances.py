from rules import attacks
from rules.tactics.distances import at_distance, distance_thresholds
from tests.rules.game import BLADE, GUN, KNIFE, Game, sheet


def at(g, metres):
    found = filter(None, (at_distance(prepared, metres) for prepared in attacks(g.e, g["Ash"], g["Bo"])))
    return {(x.attempt.action_type.key, x.attempt.weapon.name): x.attempt.action for x in found}


def test_only_someone_who_can_charge_or_shoot_has_distances_that_tell():
    g = Game([sheet("Ash", flying=8), sheet("Pip", GUN)], ["Bo", sheet("Cy", flying=100)])
    assert distance_thresholds(g.e, g["Ash"]) == [7, 8, 9] and distance_thresholds(g.e, g["Bo"]) == []
    assert distance_thresholds(g.e, g["Pip"]) == list(range(5, 50, 5))
    assert distance_thresholds(g.e, g["Cy"]) == [*range(7, 14), 101]


def test_from_afar_a_blow_is_a_charge_a_shot_has_its_distance_and_what_cannot_get_there_is_left_out():
    g = Game([sheet("Ash", BLADE, KNIFE, flying=8)], ["Bo"])
    assert at(g, 9)["quick", "Blade"].charge == 8 and at(g, 9)["hold", "Unarmed"].charge == 0
    assert ("quick", "Knife") not in at(g, 9) and ("heave", "Blade") not in at(g, 9) and not at(g, 11)
    assert at(Game([sheet("Ash", GUN)], ["Bo"]), 20).keys() == {("fire", "Gun")}
