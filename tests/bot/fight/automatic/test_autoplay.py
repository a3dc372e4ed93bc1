from random import Random

import pytest

from bot.fight.automatic import autoplay
from bot.fight.automatic.advance import moves
from bot.fight.draft import Draft
from rules import Action, Armor
from rules import commands as c
from rules.events import Declared, Lost, TurnBegan
from rules.policy.simulation import MAX_ROUNDS
from tests.bot.fight.sitting import GM, Sitting
from tests.rules.game import BLADE, HIT, sheet

LAKE = ["....~~~~...."] * 3


def hand_over(s, *names, level="hard"):
    with s.step(GM) as draft:
        autoplay.set_level(draft, [s[name] for name in names], level)


def declared(s):
    return [(s.fight.seats[x.fighter].name, x.step) for x in s.all_of(Declared)]


@pytest.mark.parametrize("level", ["easy", "hard"])
def test_it_leaves_two_seconds_before_each_of_its_exchanges(level):
    s = Sitting()
    s.set_seat("Bo", mode="pass")
    hand_over(s, "Ash", level=level)
    for exchanges in (1, 2):
        assert s.fight.deadline == s.now + 2 and s.fight.awaited() == {}
        s.wait(1.9)
        assert s.e.exchanges == exchanges - 1
        s.wait(0.1)
        assert s.e.exchanges == exchanges


def test_its_victim_gets_a_window_and_the_pause_counts_from_its_end():
    s = Sitting()
    s.done("Ash")
    hand_over(s, "Bo")
    s.wait(2)
    assert s.waits == {"Ash": 20}
    s.wait(20)
    assert (s.turn, s.e.exchanges, s.fight.deadline) == ("Bo", 1, s.now + 2)


@pytest.mark.parametrize(("level", "answers"), [("easy", ["Bo"]), ("hard", ["Bo", "Cy"])])
def test_it_answers_a_window_at_once_whatever_its_reactions(level, answers):
    s = Sitting(foes=("Bo", "Cy"))
    s.set_seat("Bo", "Cy", mode="wait-for-me")
    hand_over(s, "Bo", "Cy", level=level)
    s.act("Ash", "quick", "Bo")
    assert s.fight.window is None and [name for name, step in declared(s) if step == "interfere"] == answers


def test_easy_keeps_to_one_target_for_a_turn_and_not_for_ever():
    s = Sitting([sheet("Ash", speed=4)], ["Bo", "Cy", "Di"])
    s.set_seat("Bo", "Cy", "Di", mode="pass")
    hand_over(s, "Ash", level="easy")
    turns = []
    for _ in range(6):
        targets = set()
        while s.turn == "Ash":
            s.wait(2)
            targets |= {event.target for event in s.all_of(Declared)}
        turns.append(targets)
        s.done("Bo", "Cy", "Di")
    assert all(len(targets) == 1 for targets in turns) and len(set.union(*turns)) > 1


def test_undo_takes_back_its_last_exchange_and_stops_it():
    s = Sitting()
    s.set_seat("Bo", mode="pass")
    hand_over(s, "Ash", level="easy")
    s.wait(2, HIT)
    s.rewind("undo")
    s.wait(60)
    assert (s["Bo"].damage, s.e.exchanges, s.fight.stopped, s.fight.deadline) == (0, 0, "undo", None)


def test_while_it_has_stopped_the_gm_is_waited_for():
    s = Sitting()
    hand_over(s, "Bo")
    s.set(stopped="undo")
    s.act("Ash", "quick", "Bo")
    assert s.waits == {"Bo": 20}


def test_it_stops_when_the_fight_is_decided_and_goes_on_with_a_new_enemy():
    s = Sitting()
    hand_over(s, "Ash")
    s.to("Bo", c.Damage, 12)
    assert s.fight.deadline is None and s.fight.awaited() == {GM: None}
    s.join("Cy")
    assert s.fight.deadline is not None


def test_it_stops_at_a_stand_off_until_somebody_acts():
    s = Sitting(rows=LAKE, squares={"Ash": "D2", "Bo": "I2"})
    hand_over(s, "Ash", "Bo")
    s.wait(2)
    assert (s.fight.stopped, s.fight.deadline, s.e.round) == ("stand-off", None, 2)
    with s.step(GM) as draft:
        draft.apply_undoable(c.Declare(1, Action("evade")))
    assert s.fight.stopped is None and s.fight.deadline


def test_a_fight_that_nobody_can_win_or_watches_does_not_go_on_for_ever():
    s = Sitting([sheet("Ash", speed=1)], [sheet("Bo", speed=1)])
    hand_over(s, "Ash", "Bo", level="easy")
    while s.fight.deadline:
        s.wait(2)
    assert (s.fight.stopped, s.e.round) == ("endless", MAX_ROUNDS + 1)


def test_a_players_own_action_takes_the_fighter_back_with_its_plans_and_a_gms_does_not():
    s = Sitting(["Ash", "Pip"], ["Bo"])
    hand_over(s, "Ash", "Pip")
    assert s["Ash"].plans and s["Pip"].covering == 1
    s.rule(c.Cover(1, 2))
    assert s.seat("Ash").autoplay == "hard"
    s.rule(c.Cover(1, None), by=s.user("Ash"))
    assert (s.seat("Ash").autoplay, s["Ash"].plans, s.seat("Pip").autoplay) == ("off", (), "hard")


def test_a_player_who_is_away_is_still_played():
    s = Sitting()
    s.set(away={s.user("Ash"): "gone"})
    s.set_seat("Ash", autoplay="hard")
    s.wait(2)
    assert declared(s) == [("Ash", "act")]


def first_choice(bo, *, hidden):
    s = Sitting(foes=[bo, "Cy"])
    s.set_seat("Bo", "Cy", hidden=hidden)
    hand_over(s, "Ash")
    s.wait(2)
    return s.e.exchange.declared[0].action


def test_what_it_does_for_a_player_gives_no_hidden_number_away():
    weak, tough = sheet("Bo", health=2), sheet("Bo", BLADE.but(combat=9), health=99, armor=(Armor("Plate", 6, 9),))
    assert first_choice(weak, hidden=False) != first_choice(tough, hidden=False)
    assert first_choice(weak, hidden=True) == first_choice(tough, hidden=True)


def test_a_step_gives_way_after_each_fighter_that_it_thinks_for():
    foes = [f"Foe {n}" for n in range(12)]
    s = Sitting(foes=foes)
    hand_over(s, *foes)
    draft = Draft(s.fight, s.seq + 1, s.now, lambda: 3)
    draft.apply(c.Declare(1, Action("quick", 2)))
    assert len(list(moves(draft))) >= len(foes)


def with_the_bots_cover():
    s = Sitting(["Ash", "Pip"], ["Bo"])
    hand_over(s, "Pip")
    assert s["Pip"].covering == 1
    return s


@pytest.mark.parametrize("level", ["off", "easy"])
def test_its_cover_ends_when_it_stops_playing_well_and_undo_does_not_bring_it_back(level):
    s = with_the_bots_cover()
    s.to("Bo", c.Damage, 1)
    hand_over(s, "Pip", level=level)
    assert (s["Pip"].covering, s.seat("Pip").autoplay) == (None, level)
    s.rewind("undo")
    assert (s["Pip"].covering, s["Bo"].damage) == (None, 0)


def test_its_cover_does_not_outlast_it_in_an_open_exchange():
    s = with_the_bots_cover()
    s.act("Ash", "quick", "Bo")
    hand_over(s, "Pip", level="off")
    s.act("Bo", "quick", "Ash")
    assert s.e.exchange is None


def test_cover_that_a_player_chose_stays():
    s = with_the_bots_cover()
    s.rule(c.Cover(2, 1), by=s.user("Pip"))
    assert (s.seat("Pip").autoplay, s["Pip"].covering) == ("off", 1)
    hand_over(s, "Pip")
    hand_over(s, "Pip", level="off")
    assert s["Pip"].covering == 1


@pytest.mark.parametrize(
    ("command", "kept"), [(c.PlanAction(1, 2, Action("aim")), ["aim"]), (c.CancelPlans(1), []), (c.EndTurn(1), [])]
)
def test_only_what_the_player_planned_is_left_or_announced_after_taking_back(command, kept):
    s = Sitting(["Ash", "Pip"], ["Bo"])
    hand_over(s, "Ash")
    assert s["Ash"].plans
    s.rule(command, by=s.user("Ash"))
    assert s.seat("Ash").autoplay == "off" and [x.word for plan in s["Ash"].plans for x in plan.actions] == kept
    assert not s.e.formation and not any(began.formation for began in s.all_of(TurnBegan))


@pytest.mark.parametrize("seed", range(6))
def test_everyone_who_is_announced_in_a_formation_acts_or_is_said_not_to(seed):
    chance, names = Random(seed), ["Ash", "Pip", "Zed", "Bo", "Cy", "Di"]
    sheets = [sheet(name, health=6, speed=chance.randint(1, 3)) for name in names]
    s = Sitting(sheets[:3], sheets[3:], rows=["." * 7] * 4 if seed % 2 else None)
    hand_over(s, *names)
    while s.fight.deadline:
        with s.step() as draft:
            draft.now = s.now = s.now + 2
            draft.roll = lambda: chance.randint(1, 6)
    awaited, announced = set(), 0
    for entry in (entry for _, entries in s.log for entry in entries):
        if isinstance(entry, TurnBegan):
            assert not awaited
            awaited, announced = set(entry.formation), announced + len(entry.formation)
        elif isinstance(entry, Declared | Lost):
            awaited.discard(entry.fighter)
    assert announced and not awaited


def test_cover_in_a_fight_stored_by_an_older_release_is_taken_to_be_the_bots():
    s = with_the_bots_cover()
    s.set(encounter=s.e.but(fighters={**s.e.fighters, 2: s["Pip"].but(cover_is_the_bots=None)}))
    hand_over(s, "Pip", level="off")
    assert s["Pip"].covering is None
