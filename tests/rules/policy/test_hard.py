import random
from dataclasses import replace

import pytest

from bot.content import ARENAS
from bot.simulating.line_up import line_up
from rules import Armor, Sheet, Weapon, apply, may_answer
from rules import commands as c
from rules.model.grid import square_name
from rules.policy import easy, hard
from rules.policy.simulation import play_out
from rules.policy.teamwork import announcements
from tests.rules.game import BLADE, BOW, GUN, HIT, JAVELIN, KNIFE, MISS, OPEN, PISTOL, Game, sheet

PIKE = Weapon("Pike", 3, 4, sharpness="sharp", reach=3, hands=2)
LAKE = ["....~~~~...."] * 5


def told(g, chosen):
    if chosen is None:
        return None
    action, to = chosen.attempt.action, chosen.route and square_name(chosen.route.path[-1])
    words = (action.word, action.weapon, action.target and g.e[action.target].name, to and f"at {to}")
    return " ".join(filter(None, words))


def on_turn(g):
    return told(g, hard.act(g.e, g.e.holder))


def in_window(g, name):
    return told(g, hard.answer(g.e, g[name]))


def declare(g, name, word, target=None, **options):
    g.do(c.Declare(g.ids[name], g.action(word, target, **options)))


def hurt(g, name, damage):
    g.do(c.Damage(g.ids[name], damage))


def test_it_finishes_the_enemy_who_is_nearly_down():
    g = Game(["Ash"], ["Bo", "Cy", "Di"])
    hurt(g, "Cy", 10)
    assert on_turn(g) == "quick Blade Cy"


def test_of_two_as_easy_to_fell_it_goes_for_the_more_dangerous():
    g = Game(["Ash"], ["Bo", sheet("Cy", BLADE.but(power=12))])
    assert on_turn(g).endswith("Cy")


def test_it_strikes_hard_at_armor_that_would_stop_a_quick_blow():
    assert on_turn(Game([sheet("Ash", agility=0)], [sheet("Bo", armor=(Armor("Plate", 6, 2),))])) == "powerful Blade Bo"


def test_it_keeps_shorter_weapons_at_bay():
    assert on_turn(Game([sheet("Ash", PIKE, speed=2)], ["Bo"])) == "outreaching Pike Bo"


def test_it_uses_the_second_weapons_counter_when_the_rest_is_spent():
    g = Game([sheet("Ash", BLADE, KNIFE)], ["Bo"])
    g.do(c.Adjust(1, unused=0))
    assert on_turn(g) == "quick Knife Bo"


def test_it_grapples_when_that_is_its_strength_and_not_otherwise():
    wrestler = Sheet("Ash", health=12, speed=2, power=6, agility=2, grappling=7)
    assert hard.act((g := Game([wrestler], ["Bo"])).e, g["Ash"]).attempt.action_type.contest == "grapple"
    assert hard.act((g := Game(["Ash"], ["Bo"])).e, g["Ash"]).attempt.action_type.contest == "melee"


def test_it_gets_up_and_picks_its_weapon_up_again():
    g = Game([sheet("Ash", JAVELIN.but(power=9), power=1)], ["Bo"])
    declare(g, "Ash", "quick", "Bo")
    g.do(c.CloseWindow(), MISS)
    assert on_turn(g) == "pick-up Javelin"
    g.do(c.Adjust(1, on_ground=True))
    assert on_turn(g) in ("stand", "pick-up Javelin")
    g = Game(["Ash"], ["Bo"])
    g.do(c.Adjust(1, on_ground=True))
    assert on_turn(g) == "stand"


def test_a_beast_leaves_weapons_alone():
    teeth = Weapon("Teeth", 0, 1, hands=0)
    for own, word in ((teeth, None), (None, "disarm")):
        ash = Sheet("Ash", health=12, speed=2, power=1, grappling=9, weapons=(own,) if own else ())
        chosen = on_turn(Game([ash], [sheet("Bo", BLADE.but(combat=9, power=12), power=1)]))
        assert chosen.startswith("disarm") == bool(word)


def test_it_shoots_a_drawn_bow_draws_with_an_odd_action_and_loads_an_empty_gun():
    g = Game([sheet("Ash", BOW.but(combat=7), power=1, speed=2)], ["Bo"])
    assert on_turn(g) == "powerful Bow Bo"
    g.do(c.Adjust(1, unused=1))
    assert on_turn(g) == "draw-bow Bow"
    g.e = g.e.but(fighters={**g.e.fighters, 1: g["Ash"].but(drawn="Bow", unused=2)})
    assert on_turn(g) == "quick Bow Bo"
    assert on_turn(Game([sheet("Ash", GUN.but(fired=2, combat=6), power=1)], ["Bo"])) in ("load Gun", "reload Gun")


def test_it_aims_at_what_is_hard_to_hit():
    assert on_turn(Game([sheet("Ash", BOW, power=0)], [sheet("Bo", agility=7, grappling=12)])) == "aim"


def test_a_bystander_joins_in_against_a_good_target_and_saves_its_actions_from_a_poor_one():
    wall = sheet("Ash", BLADE.but(power=1), armor=(Armor("Plate", 5, 4),), power=1, grappling=9)
    for ash, answer in (("Ash", "Blade Ash"), (wall, None)):
        g = Game([ash, "Pip"], ["Bo", "Cy"])
        declare(g, "Ash", "quick", "Bo")
        assert easy.answer(g.e, g["Cy"]) is None
        assert (chosen := in_window(g, "Cy")) == answer or chosen.endswith(answer)


def test_it_does_not_pile_on_an_enemy_who_is_as_good_as_down():
    strong = [sheet(name, BLADE.but(combat=9)) for name in ("Bo", "Cy", "Di")]
    g = Game(["Ash", "Pip"], strong)
    hurt(g, "Ash", 11)
    declare(g, "Ash", "quick", "Bo")
    assert in_window(g, "Di") == "quick Blade Ash"
    declare(g, "Bo", "quick", "Ash")
    assert in_window(g, "Di") is None


def test_it_never_strikes_an_ally_even_one_who_attacks_it():
    g = Game(["Ash", "Pip"], ["Bo"])
    declare(g, "Ash", "quick", "Pip")
    assert in_window(g, "Pip") is None


def test_with_no_map_it_cannot_reach_one_who_shot_from_afar():
    g = Game([sheet("Ash", BOW)], ["Bo"])
    declare(g, "Ash", "powerful", "Bo", distance=50)
    assert in_window(g, "Bo") is None


def test_it_covers_and_plans_for_an_ally_and_says_so_once():
    g = Game(["Ash", "Pip"], ["Bo"])
    (plan,) = announcements(g.e, g["Ash"])
    assert (plan.leader, plan.action.target, plan.action.optional) == (2, 3, True)
    assert announcements(g.e, g["Pip"]) == [c.Cover(2, 1)]
    g.do(plan)
    g.do(c.Cover(2, 1))
    assert not any(announcements(g.e, fighter) for fighter in g.e)


def test_its_plan_is_dropped_in_silence_once_the_target_is_down():
    g = Game(["Ash", "Pip"], ["Bo", "Cy"])
    hurt(g, "Cy", 10)
    (plan,) = announcements(g.e, g["Ash"])
    g.do(plan)
    g.do(c.Damage(plan.action.target, 12))
    g.do(c.EndTurn(1))
    g.do(c.EndTurn(2))
    assert g.e.exchanges == 0 and not any(event.kind == "lost" for event in g.events)


def test_an_archer_backs_off_as_it_shoots_and_as_it_draws():
    g = Game([sheet("Ash", BOW.but(combat=7), power=1, speed=2)], ["Bo"], rows=OPEN, Ash="E3", Bo="G3")
    assert on_turn(g) == "powerful Bow Bo at C3"
    g.do(c.Adjust(1, unused=1))
    assert on_turn(g) == "draw-bow Bow at C3"


def test_a_flier_charges():
    g = Game([sheet("Ash", flying=9)], ["Bo"], rows=OPEN, Ash="A3", Bo="K3")
    g.do(c.Declare(1, hard.act(g.e, g["Ash"]).attempt.action))
    assert g.e.exchange.declared[0].action.charge >= 8


def test_a_poor_swimmer_strikes_from_the_bank():
    swimmer = sheet("Ash", swimming=3)
    g = Game([swimmer], [sheet("Bo", swimming=3, swim_skill=4)], rows=LAKE, Ash="E3", Bo="F2")
    chosen = hard.act(g.e, g["Ash"])
    assert chosen.attempt.target.name == "Bo" and g.e.grid.terrain(chosen.route.path[-1]) == "open"


def test_it_walks_round_a_wall_and_ends_its_turn_where_there_is_no_way():
    rows = ["...#....", "...#....", "...#....", "........"]
    assert on_turn(Game(["Ash"], ["Bo"], rows=rows, Ash="C1", Bo="H1")) == "move at C3"
    assert on_turn(Game(["Ash"], ["Bo"], rows=LAKE, Ash="D3", Bo="K3")) is None


def test_it_goes_round_the_fallen_and_does_not_pace_to_and_fro():
    fallen = {"Cy": "G5", "Di": "H5"}
    g = Game([sheet("Ash", speed=1)], ["Bo", *fallen], rows=ARENAS["Ruins"].rows, Ash="F5", Bo="I5", **fallen)
    for name in fallen:
        hurt(g, name, 12)
    been = []
    while not (chosen := hard.act(g.e, g["Ash"])).attempt.action_type.contest:
        assert chosen.route.path[-1] not in been
        been.append(chosen.route.path[-1])
        g.do(c.Place(1, been[-1]))
    assert len(been) <= 3


def test_a_longer_weapon_steps_back_so_that_the_attack_falls_short():
    g = Game(["Ash"], [sheet("Bo", PIKE)], rows=OPEN, Ash="A3", Bo="E3")
    declare(g, "Ash", "powerful", "Bo")
    g.do(c.Declare(2, hard.answer(g.e, g["Bo"]).attempt.action), HIT)
    assert "out of reach" in next(event.reason for event in g.events if event.kind == "lost")


@pytest.mark.parametrize("arena", [None, "Ruins"])
def test_it_beats_plain_play_with_the_same_party(arena):
    party, chance = "Duelist, Archer, Berserker", random.Random(1)
    e = line_up([party, party], [], arena)
    outcomes = [play_out(e, lambda: chance.randint(1, 6), chance.choice, {1, 2, 3}) for _ in range(20)]
    assert sum(outcome.winner == "Side 1" for outcome in outcomes) >= 14


def any_sheet(chance, name):
    def number(*usual):
        return chance.choice(usual)

    weapons = [
        weapon.but(combat=number(-20, 3, 5, 99), power=number(0, 2, 5, 999), slot="stowed")
        for weapon in chance.sample(
            [BLADE, KNIFE, BOW, GUN.but(shots=number(0, 2)), JAVELIN, PISTOL, PIKE], number(0, 1, 3)
        )
    ]
    weapons = [weapon.but(hands=number(0, weapon.hands, weapon.hands)) for weapon in weapons]
    for n, slot in enumerate(chance.sample(["main", "second"], 2)[: len(weapons)]):
        if sum(weapon.hands for weapon in weapons[: n + 1]) <= 2 and chance.random() < 0.8:
            weapons[n] = weapons[n].but(slot=slot)
    one = Sheet(
        name, number(1, 6, 12, 999), number(1, 2, 4, 12), 1, number(0, 3, 8), number(-20, 3, 6), number(None, 6),
        number(0, 0.5, 2, 6), number(0, 0, 3), number(0, 0, 0, 9), number(0, 1, 4), number(0, 4),
        weapons=tuple(weapons), armor=(Armor("Hide", number(2, 6), number(1, 9)),) * number(0, 1),
    )  # fmt: skip
    return replace(one, slow=number(1, 1, 3)) if one.speed == 1 else one


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_sheets_all_that_it_chooses_is_legal_and_every_turn_ends(seed):
    chance = random.Random(seed)
    names = iter("ABCDEFGH")
    sides = [[any_sheet(chance, next(names)) for _ in range(chance.randint(1, 4))] for _ in range(2)]
    e = Game(*sides, rows=chance.choice([None, *(arena.rows for arena in ARENAS.values())])).e

    def do(command):
        return apply(e, command, lambda: chance.randint(1, 6))[0]

    while e.round < 4 and not e.decided:
        if e.exchange:
            fighter = may_answer(e)[0]
            chosen = hard.answer(e, fighter)
            e = do(c.Declare(fighter.id, chosen.attempt.action) if chosen else c.Pass(fighter.id))
            continue
        turn, exchanges = e.turns, e.exchanges
        for id in e.order:
            for command in announcements(e, e[id]) if e[id].awake else ():
                e = do(command)
        if (e.turns, e.exchanges) == (turn, exchanges):
            chosen = hard.act(e, e.holder)
            assert not chosen or chosen.cost != "free"
            assert not (chosen and chosen.attempt.action_type.contest and chosen.attempt.action_type.key != "push") or (
                chosen.attempt.target.awake and chosen.attempt.target.side != e.holder.side
            )
            e = do(c.Declare(e.turn, chosen.attempt.action) if chosen else c.EndTurn(e.turn))


def test_a_swift_flier_on_a_large_map_strikes_however_far_off_its_enemy_is():
    for far in ("H1", "AN20"):
        g = Game([sheet("Ash", flying=60)], ["Bo"], rows=["." * 40] * 20, Ash="A1", Bo=far)
        assert hard.act(g.e, g["Ash"]).attempt.target.name == "Bo"


def test_a_poor_swimmer_waits_on_the_bank_for_one_who_is_out_in_the_water_and_crosses_to_one_beyond():
    swimmer, sea = sheet("Ash", swimming=3), ["....~~~~~~~~"] * 5
    assert on_turn(Game([swimmer], [sheet("Bo", swimming=3, swim_skill=4)], rows=sea, Ash="D3", Bo="G3")) is None
    assert on_turn(Game([swimmer], ["Bo"], rows=LAKE, Ash="D3", Bo="L3")) == "move at G3"


def test_it_clears_a_bridge_that_the_fallen_have_blocked():
    fallen = {"Cy": "G5", "Di": "G6", "Ed": "H5", "Flo": "H6", "Gus": "I5", "Hal": "I6"}
    g = Game(["Ash"], ["Bo", *fallen], rows=ARENAS["Bridge"].rows, Ash="F5", Bo="L5", **fallen)
    for name in fallen:
        hurt(g, name, 12)
    chance = random.Random(1)
    outcome = play_out(g.e, lambda: chance.randint(1, 6), chance.choice, {1})
    assert outcome.winner and outcome.rounds < 20
