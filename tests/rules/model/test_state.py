import pytest

from rules import Action
from rules import commands as c
from tests.rules.game import Game, refused


def test_a_fighter_that_is_not_in_the_fight_is_refused():
    with refused("no-such-fighter"):
        Game(["Ash"], ["Bo"]).do(c.Declare(1, Action("quick", 9)))


@pytest.mark.parametrize(
    ("allies", "lost", "stun", "is_beaten"),
    [
        (0, 0, 5, False), (0, 0, 6, True),
        (1, 0, 11, False), (1, 1, 5, False), (1, 1, 6, True),
        (2, 1, 11, False), (2, 2, 0, False), (2, 2, 1, True),
        (3, 2, 11, False), (4, 3, 1, True),
    ],
)  # fmt: skip
def test_a_wounded_fighter_is_beaten_when_most_of_its_side_is_lost_or_alone_at_half_health(
    allies, lost, stun, is_beaten
):
    g = Game(["Ash"], ["Bo", *(f"Rat {n}" for n in range(allies))])
    for id in range(3, 3 + lost):
        g.do((c.Damage(id, 12), c.Adjust(id, out="fled"), c.Adjust(id, out="surrendered"))[id % 3])
    assert g.e.is_beaten(g["Bo"].but(stun=stun)) == is_beaten
