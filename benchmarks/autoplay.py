"""How well the bot plays, how much CPU it takes, and whether the foes that `/spar` picks for a hero are fair."""

import argparse
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mean, median, quantiles

from bot.content import ARENAS
from bot.features.matches import line_ups
from bot.features.matches.opponents import seat_line_up
from bot.fight import casting
from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.npc import Npc
from bot.fight.seat import Seat
from bot.fight.state import PARTY, Fight, Match
from bot.files import ready_sheets
from bot.hosting.running import tune_interpreter
from bot.simulating.line_up import line_up
from rules import Encounter, Sheet, apply, may_answer
from rules import commands as c
from rules.model.goals import Goal
from rules.model.grid import Grid
from rules.policy import player
from rules.policy.simulation import play_out

FIGHTS = 200
LEAST_ON_AVERAGE, LEAST_IN_ANY = 0.8, 0.5
MEDIAN_DECISION, FIGHTS_PER_ARENA = 0.020, 10
SPARS, FIGHTS_PER_SPAR = 20, 10
TUNED_ON = (
    "Duelist, Shieldbearer, Pikeman, Berserker",
    "Quickblade, Ironclad, Archer",
    "Pistoleer, Wrestler, Skyrider, Pearl diver",
    "Bandit*3, Bandit archer*2",
    "Wolf*3",
    "Ogre, Goblin*4",
    "Troll, Harpy, Skeleton, Zombie",
    "Town guard*2, Black knight",
    "Skeleton*3",
    "Archer*3",
    "Ironclad, Crocodile, Ogre",
    "Giant rat*5",
    "Goblin*4",
)
"""The parties that the policy was developed with. As many again are drawn at random."""


def share_won(e: Encounter, side: str, hard_sides: set[str], fights: int, chance: random.Random) -> float:
    ids = {fighter.id for fighter in e if fighter.side in hard_sides}
    return mean(play_out(e, lambda: chance.randint(1, 6), chance.choice, ids).winner == side for _ in range(fights))


def with_tempers(e: Encounter) -> Encounter:
    """Gives each ready-made foe its own temper and way of giving up, as the bot does when it adds one."""
    for fighter in e:
        if ready := ready_sheets.FOES.get(fighter.sheet.name):
            e = apply(e, c.SetTemper(fighter.id, ready.temper, None, ready.gives_up), int)[0]
    return e.but(may_surrender=tuple(fighter.id for fighter in e if fighter.gives_up == "surrenders"))


def mirrored(parties: Sequence[str]) -> list[float]:
    """Prints and returns the shares that hard wins against easy, for each party with no map and on an arena."""
    chance, shares = random.Random(1), defaultdict[str, list[float]](list)
    for n, party in enumerate(parties):
        arena, row = list(ARENAS)[n % len(ARENAS)], []
        for ground in (None, arena):
            e = line_up([party, party], [], ground)
            row.append(mean(share_won(e, side, {side}, FIGHTS // 2, chance) for side in ("Side 1", "Side 2")))
            shares[f"{'tuned on' if party in TUNED_ON else 'drawn'}, {'arena' if ground else 'no map'}"].append(row[-1])
        print(f"  {row[0]:4.0%} with no map, {row[1]:4.0%} on {arena:10} {party}", flush=True)
    shares["all"] = [share for group in shares.values() for share in group]
    for group, found in shares.items():
        print(f"{group}: mean {mean(found):.0%}, worst {min(found):.0%}, best {max(found):.0%}")
    return shares["all"]


def strength() -> bool:
    chance, names = random.Random(1), [ready.sheet.name for ready in ready_sheets.everyone()]
    parties = (*TUNED_ON, *(", ".join(chance.choices(names, k=chance.randint(3, 5))) for _ in TUNED_ON))
    print(f"Fights that hard wins against easy with the same party, of {FIGHTS}, half of them from each side:")
    shares = mirrored(parties)
    print(f"Targets: a mean of {LEAST_ON_AVERAGE:.0%}, and none below {LEAST_IN_ANY:.0%}")
    return mean(shares) >= LEAST_ON_AVERAGE and min(shares) >= LEAST_IN_ANY


def decisions(e: Encounter, chance: random.Random) -> Iterator[tuple[str, float]]:
    """Plays hard against hard, and yields the kind and the CPU seconds of each decision."""

    def do(command: c.Command) -> Encounter:
        return apply(e, command, lambda: chance.randint(1, 6))[0]

    e = do(c.Start())
    while not e.decided and e.round <= 10:
        if e.exchange is None:
            for id in (fighter.id for fighter in e if fighter.in_fight):
                for command in player.announcements(e, e[id], "hard"):
                    e = do(command)
        fighter, kind = (may_answer(e)[0], "in a window") if e.exchange else (e[e.turn or 0], "on its turn")
        began = time.process_time()
        chosen = player.answer(e, fighter, "hard") if e.exchange else player.act(e, fighter, "hard", chance.choice)
        yield kind, time.process_time() - began
        declined = c.Pass(fighter.id) if e.exchange else c.EndTurn(fighter.id)
        e = do(c.Declare(fighter.id, chosen.attempt.action) if chosen else declined)


def holds_of_the_loop(e: Encounter, steps: int, chance: random.Random) -> tuple[float, float]:
    """With everyone autoplayed, the longest time that the event loop is blocked, and the longest whole step."""
    fight = Fight("Battle", 1, e, {fighter.id: Seat(fighter.name, autoplay="hard") for fighter in e})
    longest = longest_step = 0.0
    for seq in range(1, steps + 1):
        draft = Draft(fight, seq, 2 * seq, lambda: chance.randint(1, 6))
        if seq == 1:
            draft.apply(c.Start())
        marks = [time.process_time(), *(time.process_time() for _ in advance.moves(draft))]
        advance.wrap_up(draft)
        marks.append(time.process_time())
        longest = max(longest, *(after - before for before, after in pairwise(marks)))
        longest_step, fight = max(longest_step, marks[-1] - marks[0]), draft.fight
    return longest, longest_step


def with_everything_on(e: Encounter, chance: random.Random) -> Encounter:
    """Adds tempers, a guard, a goal for each side, and a hazard on one in ten of the map's empty squares."""
    first, second = ([fighter.id for fighter in e if fighter.side == side] for side in ("Side 1", "Side 2"))
    commands: list[c.Command] = [
        c.SetTemper(second[0], "guard", second[-1], "never"),
        c.SetGoal(Goal("Side 1", "protect", first[1])),
        c.SetGoal(Goal("Side 2", "survive", rounds=6)),
    ]
    assert e.grid is not None
    taken = {fighter.square for fighter in e}
    empty = [square for square in e.grid.squares() if e.grid.terrain(square) == "open" and square not in taken]
    commands += [c.Paint("hazard", square, square) for square in chance.sample(empty, len(empty) // 10)]
    e = with_tempers(e)
    for command in commands:
        e = apply(e, command, int)[0]
    return e


def decisions_are_quick(*, everything: bool) -> bool:
    chance, seconds = random.Random(1), defaultdict(list)
    for arena in ARENAS:
        e = line_up(["Duelist, Archer, Skyrider, Pikeman", "Bandit*3, Bandit archer*2, Wolf, Harpy"], [], arena)
        e = with_everything_on(e, chance) if everything else e
        for kind, spent in (decision for _ in range(FIGHTS_PER_ARENA) for decision in decisions(e, chance)):
            seconds[kind].append(spent)
    for kind, found in seconds.items():
        figures = f"median {median(found) * 1000:.1f} ms, 99% within {quantiles(found, n=100)[-1] * 1000:.1f}"
        print(f"  {kind}{', with goals, tempers and hazards' * everything}: {figures}, of {len(found):,}")
    return all(median(found) <= MEDIAN_DECISION for found in seconds.values())


def cost() -> bool:
    print(f"CPU for a decision of hard, 4 against 7 on each arena (target: a median of {MEDIAN_DECISION * 1000:g} ms):")
    met = [decisions_are_quick(everything=everything) for everything in (False, True)]
    chance = random.Random(1)
    print("30 against 30 on 52 by 52, all on hard, for 60 steps (longest hold of the event loop; longest step):")
    army = "Duelist*6, Archer*6, Skyrider*6, Wolf*6, Pikeman*6"
    ordinary = apply(line_up([army, army], [], None), c.SetMap(Grid.blank(52, 52)), int)[0]
    swift = {f.id: f.but(sheet=replace(f.sheet, speed=12, stride=30, flying=100), unused=12) for f in ordinary}
    for label, e in (("ready-made sheets", ordinary), ("speed 12, flying 100", ordinary.but(fighters=swift))):
        hold, step = holds_of_the_loop(e, 60, chance)
        print(f"  {label}: {hold * 1000:.0f} ms; {step * 1000:.0f} ms")
    return all(met)


def a_spar(hero: Sheet, variety: int) -> Encounter:
    """Returns what a /spar with no options gives the hero, who has the id 1."""
    draft = Draft(Fight("Spar", 0, match=Match("spar", 1)), 0, 0, int)
    casting.bring_in(draft, [Npc(Seat(hero.name), hero, PARTY)])
    seat_line_up(draft, line_ups.varied([hero], variety))
    return draft.encounter


def spars() -> bool:
    chance, by_goal = random.Random(1), defaultdict(list)

    def won(e: Encounter, *, well: bool) -> float:
        skilled = [id for id in e.order if well or id != 1]
        outcomes = (play_out(e, lambda: chance.randint(1, 6), chance.choice, skilled) for _ in range(FIGHTS_PER_SPAR))
        return mean(outcome.winner == PARTY for outcome in outcomes)

    def report(name: str, shares: list[tuple[float, float]]) -> None:
        print(f"  {name:14}{mean(plain for plain, _ in shares):4.0%} {mean(good for _, good in shares):4.0%}")

    print(f"Default spars won against hard foes, of {SPARS} line-ups times {FIGHTS_PER_SPAR}, at easy and at hard:")
    for name, hero in ready_sheets.HEROES.items():
        fights = [a_spar(hero.sheet, variety) for variety in range(SPARS)]
        report(name, shares := [(won(e, well=False), won(e, well=True)) for e in fights])
        for e, pair in zip(fights, shares, strict=True):
            by_goal[f"goal: {e.goals[0].kind if e.goals else 'none'}"].append(pair)
    for name, shares in (*by_goal.items(), ("mean", [pair for group in by_goal.values() for pair in group])):
        report(name, shares)
    return True


if __name__ == "__main__":
    tune_interpreter()
    parts = {"strength": strength, "cost": cost, "spars": spars}
    parser = argparse.ArgumentParser("python -m benchmarks.autoplay", description=__doc__)
    parser.add_argument("part", nargs="*", choices=["all", *parts], default="all")
    named = parser.parse_args().part
    met = [parts[name]() for name in (parts if "all" in named else named)]
    sys.exit(0 if all(met) else 1)
