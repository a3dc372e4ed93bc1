import pickle

from rules import Action, Illegal, Refusal
from tests.rules.game import Game, refusal_of


def test_a_refusal_has_a_code_values_and_a_way_out():
    g = Game(["Dr. Vex"], ["Bo"])
    refused = pickle.loads(pickle.dumps(refusal_of(g.e, 2, Action("quick", 1))))
    assert (type(refused), refused.code, refused.way_out) == (Illegal, "not-your-turn", "wait-to-interfere")
    assert refused.values == {"holder": "Dr. Vex", "fighter": "Bo"} and refused.rule == "turns"
    assert refused.cause == "It is Dr. Vex's turn, not Bo's"
    assert str(refused) == refused.reason == "It is Dr. Vex's turn, not Bo's. You can interfere once it acts."


def test_a_program_can_still_make_a_refusal_from_a_sentence():
    refused = Illegal("Ask Dr. Vex.", "turns")
    assert (str(refused), refused.reason, refused.rule, refused.code) == (
        "Ask Dr. Vex.",
        "Ask Dr. Vex.",
        "turns",
        "other",
    )


def test_the_cause_of_a_refusal_made_from_a_sentence_lacks_only_the_last_full_stop():
    assert Refusal("Ask Dr. Vex.").cause == "Ask Dr. Vex"
