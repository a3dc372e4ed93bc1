"""Whatever is asked of the engine, in whatever order."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from rules import apply
from rules import commands as c
from rules.engine import apply_together
from rules.events import Called
from rules.policy.simulation import play_out
from tests.rules.game import HIT, Game, sheet
from tests.support import random_play

seeds = st.integers(0, 2**32).map(Random)


class AnyFight(RuleBasedStateMachine):
    """`checked_step` holds that a refusal changes nothing, nobody acts twice, and state survives storing."""

    @initialize(chance=seeds, with_map=st.booleans())
    def begin(self, chance, with_map):
        self.e = random_play.fresh_fight(chance, with_map=with_map)

    @rule(chance=seeds, times=st.integers(1, 4))
    def something_that_is_offered(self, chance, times):
        for _ in range(times):
            if command := random_play.legal_command(self.e, chance):
                self.e = random_play.checked_step(self.e, command, chance, must_be_legal=True)

    @rule(chance=seeds, times=st.integers(1, 4))
    def anything_at_all(self, chance, times):
        for _ in range(times):
            self.e = random_play.checked_step(self.e, random_play.wild_command(self.e, chance), chance)

    @invariant()
    def the_pools_add_up_to_the_counters(self):
        for fighter in self.e:
            assert min(fighter.unused, fighter.used) >= 0
            assert fighter.unused + fighter.used + fighter.penalty == fighter.sheet.speed

    @invariant()
    def the_fight_can_go_on(self):
        if self.e.holder:
            after, _ = apply(self.e, c.CloseWindow() if self.e.exchange else c.SkipTurn(), lambda: 3)
            assert (after.turns, after.exchanges, after.phase) != (self.e.turns, self.e.exchanges, self.e.phase)

    def teardown(self):
        if hasattr(self, "e") and len(self.e.sides_in_fight) > 1:
            chance = Random(0)
            assert play_out(self.e, random_play.dice(chance), chance.choice).rounds >= 1


TestAnyFight = AnyFight.TestCase
TestAnyFight.settings = settings(
    max_examples=60, stateful_step_count=40, derandomize=True, deadline=None, database=None
)


def test_random_fights_hold_together_through_every_way_of_leaving_winning_and_being_hurt_by_the_ground():
    chance, seen = Random(1), set()
    wanted = {"fled", "surrendered", "flee", "step-in", "met", "down", "late", "trap", "event", "hazard", "exit"}
    for fight in range(300):
        # How soon the rarer ways come up depends on the ready-made sheets.
        if fight >= 30 and seen >= wanted:
            break
        e = random_play.fresh_fight(chance, with_map=fight % 3 > 0)
        for _ in range(100):
            legal = random_play.legal_command(e, chance) if chance.random() < 0.7 else None
            command = legal or random_play.wild_command(e, chance)
            e = random_play.checked_step(e, command, chance, must_be_legal=bool(legal))
            seen |= {fighter.out for fighter in e} | {e.verdict and e.verdict.why}
            seen |= {declaration.deed for declaration in e.exchange.declared} if e.exchange else set()
            seen |= {"trap" if trigger.area else "event" for trigger in e.triggers if trigger.happened}
            seen |= {e.grid.terrain(fighter.square) for fighter in e if fighter.square}
    assert seen >= wanted


def test_the_fight_is_decided_when_one_side_is_left_and_turns_stop_when_nobody_is():
    g = Game(["Ash"], [sheet("Bo", health=2)])
    g.alone("Ash", "quick", "Bo", HIT)
    assert g.e.decided and Called("decided", "Party") in g.events
    g.to("Ash", c.Damage, 0, 12)
    assert (Called("nobody-awake") in g.events, g.wounds("Ash"), g.e.round) == (True, (0, 12), 1)


def test_a_decided_fight_is_called_once_and_never_before_it_starts():
    g = Game(["Ash"], [], start=False)
    assert not g.e.decided and not g.all_of(Called)
    g.join(sheet("Pip"), "Party")
    g.start()
    assert g.all_of(Called) == [Called("decided", "Party")]
    g.done("Ash")
    assert not g.all_of(Called)


def test_no_turn_passes_between_commands_that_happen_at_once():
    g = Game(["Ash"], ["Bo"])
    after, _ = apply_together(g.e, (c.Adjust(1, unused=0), c.Adjust(1, unused=1)), lambda: 3)
    assert (after.turn, after[1].unused) == (1, 1)
