"""How tempers, giving up and goals change what the bot does."""

from random import Random

import pytest

from rules import Armor, Refusal, apply, may_answer
from rules import commands as c
from rules.model.goals import Goal, Trigger
from rules.model.grid import square_name
from rules.policy import player, teamwork
from rules.policy.simulation import MAX_ROUNDS, Wave, play_out
from rules.policy.suggestions import suggest
from rules.tactics.auto_actions import is_called_on
from tests.rules.game import FIELD, MISS, Game, sheet
from tests.support import random_play

both_levels = pytest.mark.parametrize("level", ["easy", "hard"])
CORRIDOR = [".......>", "########"]


def tempered(g, name, temper, ward=None, gives_up="never"):
    g.to(name, c.SetTemper, temper, g.ids.get(ward), gives_up)


def goal(g, side, kind, name=None, rounds=None):
    g.do(c.SetGoal(Goal(side, kind, g.ids.get(name), rounds)))


def told(g, chosen):
    """The choice as (action, target), or for a move (action, square)."""
    if chosen is None:
        return None
    attempt = chosen.attempt
    if attempt.action_type.key == "move":
        return "move", square_name(chosen.route.path[-1])
    return attempt.action_type.key, attempt.action.target and attempt.target.name


def act(g, name, level="hard"):
    return told(g, player.act(g.e, g[name], level, lambda enemies: enemies[0]))


def answer(g, name, level="hard"):
    return told(g, player.answer(g.e, g[name], level))


def announce(g, name, level="hard"):
    for command in player.announcements(g.e, g[name], level):
        g.do(command)


def share_won(e, side, hard_ones, fights=40):
    chance = Random(1)
    outcomes = (play_out(e, random_play.dice(chance), chance.choice, hard_ones) for _ in range(fights))
    return sum(outcome.winner == side for outcome in outcomes) / fights


@both_levels
def test_a_bold_fighter_answers_nothing_and_then_strikes_hard(level):
    g = Game(["Ash"], [sheet("Bo", power=1, speed=2)])
    tempered(g, "Bo", "bold")
    g.act("Ash", "quick", "Bo")
    assert answer(g, "Bo", level) is None
    g.close(MISS)
    g.done("Ash")
    assert act(g, "Bo", level) == ("powerful", "Ash")


def test_a_bold_fighter_spends_no_big_blow_where_a_quick_one_would_do():
    g = Game([sheet("Bo", power=1, speed=2, grappling=-5)], [sheet("Ash", health=2)])
    tempered(g, "Bo", "bold")
    assert act(g, "Bo") == ("quick", "Ash")


@both_levels
def test_a_pack_attacks_the_weakest_enemy_together_on_the_turn_of_its_first(level):
    g = Game(["Ash", sheet("Pip", health=9)], [], start=False)
    for n in (1, 2, 3):
        g.ids[f"Wolf {n}"] = id = len(g.ids) + 1
        g.do(c.Join(id, sheet("Wolf", speed=1), "Foes", f"Wolf {n}", temper="pack"))
    g.start()
    for n in (1, 2, 3):
        announce(g, f"Wolf {n}", level)
    g.done("Ash", "Pip")
    chosen = player.act(g.e, g["Wolf 1"], level, lambda enemies: enemies[0])
    g.to("Wolf 1", c.Declare, chosen.attempt.action)
    assert [(x.actor, x.action.target) for x in g.e.exchange.declared] == [(id, g.ids["Pip"]) for id in (3, 4, 5)]


@both_levels
def test_a_guard_covers_its_ward_and_steps_in_once_for_each_attack(level):
    g = Game(["Ash"], ["Bo", "Cy", "Di"])
    for guard in ("Cy", "Di"):
        tempered(g, guard, "guard", "Bo")
        announce(g, guard, level)
    assert g["Cy"].covering == g.ids["Bo"]
    g.act("Ash", "quick", "Bo")
    assert answer(g, "Cy", level) == ("step-in", "Bo")
    g.act("Cy", "step-in", "Bo")
    assert answer(g, "Di", level) != ("step-in", "Bo")


@both_levels
def test_a_guard_goes_to_its_ward_and_not_after_the_enemy(level):
    g = Game(["Cy", "Bo"], ["Ash"], rows=FIELD, Cy="D3", Bo="A3", Ash="H3")
    tempered(g, "Cy", "guard", "Bo")
    assert act(g, "Cy", level) == ("move", "B3")
    g.alone("Cy", "move", square="B3")
    assert act(g, "Cy", level) is None


def test_a_guard_keeps_its_last_action_for_its_ward():
    g = Game(["Ash"], ["Bo", sheet("Cy", speed=1)])
    tempered(g, "Cy", "guard", "Bo")
    g.act("Ash", "quick", "Cy")
    assert answer(g, "Cy") is None


@both_levels
def test_a_bystander_keeps_away_evades_and_leaves_only_by_an_exit(level):
    g = Game(["Pip", "Ash"], ["Bo"], rows=FIELD, Pip="E3", Ash="A1", Bo="G3")
    tempered(g, "Pip", "bystander")
    assert act(g, "Pip", level) == ("move", "C3")
    g.do(c.Paint("exit", (4, 0), (4, 0)))
    assert act(g, "Pip", level) == ("flee", None)
    g.do(c.Paint("open", (4, 0), (4, 0)))
    g.done("Pip", "Ash")
    g.act("Bo", "quick", "Pip")
    assert answer(g, "Pip", level) == ("evade", None)


def test_with_no_map_a_bystander_stays_unless_it_is_hunted():
    g = Game(["Pip", "Ash"], ["Bo"])
    tempered(g, "Pip", "bystander")
    assert act(g, "Pip") is None
    goal(g, "Foes", "defeat", "Pip")
    assert act(g, "Pip") == ("flee", None)


def test_a_round_in_which_only_a_bystander_declined_to_act_is_no_stand_off():
    g = Game(["Pip"], ["Bo"])
    tempered(g, "Pip", "bystander")
    g.to("Bo", c.Adjust, unused=0)
    g.done("Pip")
    assert g.e.round == 2 and not any(getattr(event, "what", "") == "stand-off" for event in g.events)


@both_levels
@pytest.mark.parametrize(("gives_up", "action"), [("flees", "flee"), ("surrenders", "surrender")])
def test_a_fighter_gives_up_only_once_it_is_beaten(level, gives_up, action):
    g = Game(["Bo", "Cy", "Di"], ["Ash"])
    tempered(g, "Bo", "wary", gives_up=gives_up)
    g.to("Bo", c.Damage, 1)
    g.to("Cy", c.Damage, 12)
    assert act(g, "Bo", level)[1] == "Ash"
    g.to("Di", c.Damage, 12)
    assert act(g, "Bo", level) == (action, None)


def test_one_who_would_flee_but_is_walled_in_fights_on():
    g = Game(["Bo"], ["Ash"], rows=["####", "#..#", "####"], Bo="B2", Ash="C2")
    tempered(g, "Bo", "wary", gives_up="flees")
    g.to("Bo", c.Damage, 6)
    assert act(g, "Bo")[1] == "Ash"
    g.done("Bo")
    g.act("Ash", "quick", "Bo")
    assert answer(g, "Bo", "easy")[1] == "Ash"


@both_levels
def test_nobody_attacks_or_is_told_to_attack_one_who_has_surrendered(level):
    g = Game(["Ash"], [sheet("Bo", health=2), "Cy"])
    g.act("Bo", "surrender")
    assert act(g, "Ash", level)[1] == "Cy"
    assert {x.attempt.target.name for x in suggest(g.e, g["Ash"]).actions} == {"Cy"}


@both_levels
def test_whoever_must_escape_gets_up_runs_and_flees(level):
    g = Game(["Ash"], ["Bo"], rows=CORRIDOR, Ash="C1", Bo="A1")
    goal(g, "Party", "escape")
    g.to("Ash", c.Adjust, on_ground=True)
    assert act(g, "Ash", level) == ("stand", None) == told(g, player.advice(g.e, g["Ash"]))
    g.to("Ash", c.Adjust, on_ground=False)
    assert act(g, "Ash", level) == ("move", "E1")
    g.to("Ash", c.Place, (5, 0))
    assert act(g, "Ash", level) == ("flee", None)


@both_levels
def test_a_runner_whose_way_is_blocked_fights(level):
    g = Game(["Ash"], ["Bo"], rows=CORRIDOR, Ash="C1", Bo="D1")
    goal(g, "Party", "escape")
    assert act(g, "Ash", level)[1] == "Bo"


@both_levels
def test_the_one_to_defeat_and_the_one_whom_the_enemy_protects_are_attacked_first(level):
    for side, kind in (("Party", "defeat"), ("Foes", "protect")):
        g = Game(["Ash"], [sheet("Bo", health=4), sheet("Cy", health=8)])
        goal(g, side, kind, "Cy")
        assert act(g, "Ash", level)[1] == "Cy" == suggest(g.e, g["Ash"]).actions[0].attempt.target.name


def test_in_a_chase_the_quarry_comes_before_an_enemy_who_is_in_reach():
    g = Game(["Ash"], ["Bo", "Cy"], rows=FIELD, Ash="A3", Bo="A2", Cy="I3")
    goal(g, "Party", "defeat", "Cy", 3)
    assert act(g, "Ash")[0] == act(g, "Ash", "easy")[0] == "move"
    assert suggest(g.e, g["Ash"]).actions[0].attempt.action.toward == g.ids["Cy"]


def test_hard_takes_a_deadly_blow_for_the_one_to_protect_and_covers_them():
    g = Game([sheet("Bo", health=40)], ["Ash", sheet("Pip", health=2)])
    goal(g, "Foes", "protect", "Pip")
    announce(g, "Ash")
    assert g["Ash"].covering == g.ids["Pip"]
    g.act("Bo", "powerful", "Pip")
    assert answer(g, "Ash") == ("step-in", "Pip")


@both_levels
def test_a_side_that_only_has_to_survive_evades_an_enemy_that_it_cannot_beat_in_time(level):
    g = Game(["Ash"], [sheet("Bo", health=99)])
    goal(g, "Party", "survive", rounds=2)
    assert act(g, "Ash", level) == ("evade", None) == told(g, player.advice(g.e, g["Ash"]))
    g = Game(["Ash"], [sheet("Bo", health=2)])
    goal(g, "Party", "survive", rounds=2)
    assert act(g, "Ash", level)[1] == "Bo" and player.advice(g.e, g["Ash"]) is None


def test_advice_is_the_same_whatever_a_hidden_enemys_numbers():
    advised = set()
    for health in (2, 99):
        g = Game(["Ash"], [sheet("Bo", health=health)])
        goal(g, "Party", "survive", rounds=2)
        advised.add(told(g, player.advice(g.e, g["Ash"], {g.ids["Bo"]})))
    assert len(advised) == 1


def test_hard_pushes_an_enemy_that_it_cannot_wound_onto_a_hazard_and_offers_that_to_a_player():
    plated = sheet("Bo", armor=(Armor("Plate", 6, 9),), grappling=0)
    g = Game(["Ash"], [plated], rows=[".....", "...!.", "....."], Ash="A2", Bo="C2")
    chosen = player.act(g.e, g["Ash"], "hard", lambda enemies: enemies[0])
    assert told(g, chosen) == ("push", "Bo") == told(g, player.advice(g.e, g["Ash"]))
    g.to("Ash", c.Declare, chosen.attempt.action)
    g.close((6, 1, 6, 1))
    assert (g.square("Bo"), g["Bo"].damage) == ("D2", 2)


@both_levels
def test_a_fighter_on_a_hazard_gets_off_it(level):
    g = Game(["Ash"], ["Bo"], rows=["......", ".!....", "......"], Ash="B2", Bo="C2")
    chosen = player.act(g.e, g["Ash"], level, lambda enemies: enemies[0])
    assert chosen.route and not chosen.ends_on_a_hazard


def test_only_in_the_last_round_are_all_actions_planned_for_a_later_ally():
    g = Game(["Ash", "Pip"], [sheet("Bo", health=99)])
    goal(g, "Party", "defeat", "Bo", 2)
    assert teamwork.for_the_goal(g.e, g["Ash"]) == []
    g.done("Ash", "Pip", "Bo")
    plan = teamwork.for_the_goal(g.e, g["Ash"])
    assert {(x.leader, x.action.target) for x in plan} == {(g.ids["Pip"], g.ids["Bo"])}
    assert sum(2 if x.action.word == "powerful" else 1 for x in plan) == 3
    assert teamwork.for_the_goal(g.e, g["Pip"]) == []


def test_formation_wins_hard_a_race_against_time_that_easy_loses():
    wall = sheet("Bo", health=27, speed=1, weapons=(), power=0, agility=-3)
    g = Game(["Ash", "Pip"], [wall])
    goal(g, "Party", "defeat", "Bo", 2)
    assert share_won(g.e, "Party", ()) == 0 and share_won(g.e, "Party", {1, 2}) >= 0.7


def test_the_simulator_ends_a_fight_at_its_goal_and_brings_in_those_whom_an_event_calls():
    g = Game([sheet("Ash", health=999)], [sheet("Bo", health=999)], start=False)
    goal(g, "Party", "survive", rounds=3)
    g.do(c.AddTrigger(Trigger(round=2, reveal=(-1,))))
    chance, help = Random(0), c.Join(9, sheet("Cy"), "Foes", damage=12, stands_for=-1)
    outcome = play_out(g.e, random_play.dice(chance), chance.choice, (), [Wave("Foes", None, (help,), -1)])
    assert (outcome.winner, outcome.rounds, outcome.fallen) == ("Party", 3, {9})


def stirred(chance):
    """A random fight, with goals, events, tempers, exits and hazards."""
    e = random_play.fresh_fight(chance, with_map=chance.random() < 0.6)
    for fighter in e:
        temper = chance.choice(("wary", "bold", "pack", "guard", "bystander"))
        ward = next((x.id for x in e if x.side == fighter.side and x.id != fighter.id), None)
        command = c.SetTemper(fighter.id, temper, ward, chance.choice(("never", "flees", "surrenders")))
        e, _ = apply(e, command, random_play.dice(chance))
    for _ in range(12):
        try:
            e, _ = apply(e, random_play.wild_command(e, chance), random_play.dice(chance))
            kind = chance.choice(("survive", "defeat", "escape", "protect"))
            named = chance.choice((None, *e.order)), chance.choice((None, e.round + 2))
            e, _ = apply(e, c.SetGoal(Goal(chance.choice(("Party", "Foes")), kind, *named)), random_play.dice(chance))
        except (Refusal, IndexError):
            pass
    return e


@pytest.mark.parametrize("seed", range(4))
def test_whatever_has_happened_the_bot_chooses_what_is_legal_and_spares_those_who_are_out(seed):
    chance = Random(seed)
    for _ in range(10):
        e = stirred(chance)
        levels = {id: chance.choice(("easy", "hard")) for id in e.order}
        hard_ones = [id for id in levels if levels[id] == "hard"]
        assert 1 <= play_out(e, random_play.dice(chance), chance.choice, hard_ones).rounds <= MAX_ROUNDS
        for _ in range(25):
            if e.decided or e.holder is None:
                break
            for id in () if e.exchange else e.order:
                for command in player.announcements(e, e[id], levels[id]) if e[id].in_fight and not e.exchange else ():
                    e = random_play.checked_step(e, command, chance, must_be_legal=True)
            fighter = next(iter(may_answer(e)), None) if e.exchange else e.holder
            if fighter is None or not fighter.in_fight:
                break
            if e.exchange:
                chosen, declining = player.answer(e, fighter, levels[fighter.id]), c.Pass(fighter.id)
            else:
                chosen, declining = player.act(e, fighter, levels[fighter.id], chance.choice), c.EndTurn(fighter.id)
                if advised := player.advice(e, fighter):
                    apply(e, c.Declare(fighter.id, advised.attempt.action), random_play.dice(chance))
            if chosen and chosen.attempt.action_type.contest:
                assert not chosen.attempt.target.out
                assert fighter.temper != "bystander" or chosen.attempt.action_type.key == "escape"
            command = c.Declare(fighter.id, chosen.attempt.action) if chosen else declining
            e = random_play.checked_step(e, command, chance, must_be_legal=True)


@pytest.mark.parametrize(
    ("goal_of", "is_called"), [(("Party", "defeat", "Bo"), True), (("Foes", "escape"), True), (None, False)]
)
def test_an_enemys_flight_concerns_everyone_if_it_would_decide_the_fight(goal_of, is_called):
    g = Game(["Ash"], ["Bo"])
    if goal_of:
        goal(g, *goal_of)
    g.done("Ash")
    g.act("Bo", "flee")
    assert is_called_on(g.e, g["Ash"]) == is_called
