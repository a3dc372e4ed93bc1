"""Nothing that is worked out for one fight changes another."""

import pickle
from random import Random

from rules import Encounter, apply
from rules import commands as c
from rules.model.grid import Grid
from rules.policy import hard
from rules.policy.builds import build_of
from rules.policy.simulation import play_out
from rules.policy.suggestions import suggest
from tests.rules.game import BLADE, Game, sheet
from tests.support.random_play import SHEETS, dice


def line_up(seed):
    chance, e = Random(seed), Encounter()
    for id, one in enumerate((*chance.sample(SHEETS, 2), *chance.sample(SHEETS[-6:], 2))):
        e, _ = apply(e, c.Join(id + 1, one, "AB"[id % 2], f"Fighter {id}"), int)
    return apply(e, c.SetMap(Grid.blank(8, 6)), int)[0] if seed % 2 else e


def played(e, seed):
    chance = Random(seed)
    return play_out(e, dice(chance), chance.choice, hard_ones=(1, 4))


def test_a_line_up_that_has_been_played_can_be_sent_to_a_worker_and_plays_the_same_there():
    for seed in range(6):
        e = line_up(seed)
        outcome = played(e, seed)
        sent = pickle.loads(pickle.dumps(e))
        assert sent == e and not any(fighter.sheet.memo for fighter in sent)
        assert played(sent, seed) == outcome


def test_fighters_with_equal_sheets_each_act_with_their_own_weapon():
    for id in ("first", "second"):
        g = Game([sheet("Ash", BLADE.but(id=id))], ["Bo"])
        assert {way.weapon.id for way in build_of(g["Ash"].sheet).attack_options} == {""}
        assert hard.act(g.e, g["Ash"]).attempt.weapon.id == id
        assert suggest(g.e, g["Ash"]).actions[0].attempt.weapon.id == id
