"""Seeded fights between ready-made sheets, with every step kept, for tests of what must hold on any screen."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from bot.features.play.declaring import act_on_turn
from bot.fight.automatic.advance import finish_step
from bot.fight.draft import Draft
from bot.fight.history.grouping import GroupedEntries
from bot.fight.seat import Seat
from bot.fight.state import FOES, PARTY, Fight
from bot.fight.visible import visible
from bot.render.live.tracker import tracker
from bot.render.live.window import window
from bot.render.results import posts
from rules import Action, Encounter, Manoeuvre, Refusal, may_act
from rules import commands as c
from tests.support.random_play import SHEETS, a_map, dice, legal_command, wild_command

GM = 100
SEEDS, _STEPS = range(16), 60
_SWEEP = Manoeuvre("Sweep", combat=3, power=2, reach=2, targets=3)
_SHEETS = [
    *SHEETS,
    *(replace(sheet, speed=1, slow=2) for sheet in SHEETS[:3]),
    *(replace(sheet, manoeuvres=(_SWEEP,)) for sheet in SHEETS[:8]),
]
_USUAL_NAMES = ("Ash", "Pip", "Bandit 1", "Bandit 2", "Shieldbearer", "Old Tom")
_HARD_NAMES = (
    "Warden of the northern gate, the elder",
    "Warden of the southern gate, the elder",
    "𝕎" * 20,
    "山の向こうから来た年老いた剣の達人その一",
    "ذئب الصحراء الكبير العجوز",
    "Wreckers' hound 12",
)


class Step(NamedTuple):
    seq: int
    fight: Fight
    grouped: GroupedEntries

    def screen(self, display="brief"):
        """The public view, and the message that has the controls after this step."""
        view = visible(1, self.fight, display=display)
        told = posts(view, self.grouped, self.seq, None, None)
        return view, window(view) or (told[-1].live if told else tracker(view))


def buttons(message):
    return [button for row in message.rows if isinstance(row, tuple) for button in row]


def steps():
    return [step for seed in SEEDS for step in _play(seed)]


@cache
def _play(seed):
    """Every other fight has a map, every third resolves in order, and half have names that are hard to show."""
    chance, kept = Random(seed), []
    names = chance.sample(_HARD_NAMES if seed % 4 > 1 else _USUAL_NAMES, chance.randint(3, 6))
    seats = {id: Seat(name, user=GM + id if id % 2 else None) for id, name in enumerate(names, 1)}
    fight = Fight("Brawl", GM, encounter=Encounter(in_order=seed % 3 == 0), seats=seats)
    opening = [c.Join(id, _sheet(chance, seed), PARTY if id % 2 else FOES, seats[id].name) for id in seats]
    opening += [a_map(fight.encounter, chance)] * (seed % 2) + [c.Start()]
    for seq in range(1, _STEPS):
        draft = Draft(fight, seq, 1000, dice(chance))
        with suppress(Refusal):
            if seq == 1:
                draft.apply(*opening)
            else:
                _do_something(draft, chance)
            grouped = finish_step(draft)
            kept.append(Step(seq, fight := draft.fight, grouped))
        if fight.encounter.decided:
            break
    return kept


def _sheet(chance, seed):
    sheet = chance.choice(_SHEETS)
    if seed % 4 < 2:
        return sheet
    weapons = (x.but(name=f"{x.name}-of-the-seven-kings") for x in sheet.weapons)
    return replace(sheet, weapons=tuple(weapons))


def _do_something(draft, chance):
    e = draft.encounter
    match command := _command(e, chance):
        case c.Declare() if command.fighter == e.turn and not e.exchange:
            act_on_turn(draft, e.holder, [e.holder], command.action)
        case None | c.Join() | c.Return() | c.SyncSheet():
            pass
        case _:
            draft.apply(command)


def _command(e, chance):
    one, luck = chance.choice(list(e)), chance.random()
    ally = chance.choice([x for x in e if x.side == one.side and x is not one] or [one])
    if luck < 0.14:
        plan = c.PlanAction(one.id, ally.id, Action(chance.choice(("quick", "quick", "aim"))), repeat=True)
        return chance.choice((c.Cover(one.id, ally.id), plan))
    if luck < 0.17 and e.exchange and e.exchange.declared:
        declared = chance.choice(e.exchange.declared)
        return c.Leave(chance.choice((declared.actor, *declared.action.targets)))
    if luck < 0.26 and (able := may_act(e)):
        deed = Action("improvise", chance.choice((one.id, None)), description="A stunt")
        actor = chance.choice(able)
        return c.Declare(actor.id, Action("manoeuvre", one.id) if actor.sheet.manoeuvres else deed)
    if luck < 0.38:
        return wild_command(e, chance)
    command = legal_command(e, chance) if may_act(e) else c.CloseWindow()
    if isinstance(command, c.Declare) and not e.grid and command.action.target and chance.random() < 0.5:
        weapon = next((x for x in e[command.fighter].sheet.at_hand if x.name == command.action.weapon), None)
        if weapon and weapon.kind != "melee":
            return c.Declare(command.fighter, command.action.but(distance=weapon.range / 2))
    return command
