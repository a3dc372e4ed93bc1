"""A state machine over the whole table: random commands from everyone, and what must hold after each."""

from collections import defaultdict
from itertools import product
from random import Random
from typing import NamedTuple

import pytest

from bot.fight.entries import Rewound
from bot.fight.history.undo import events_in_force
from bot.fight.state import Fight
from bot.files import scene_file
from bot.store import characters, fight_log, fights
from rules import attacks, legal_targets, may_act
from rules.events import Healed, TurnBegan, TurnEnded
from rules.flow.invariants import flaws
from tests.support.stand_in.payloads import EPHEMERAL
from tests.support.table import BLADE, labels, sheet

PLAYERS = ("Ash", "Pip", "Bo", "Cy")
GEAR = [BLADE, {"name": "Dart", "kind": "thrown", "range": 20, "combat": 4, "slot": "second"}]


class Seen(NamedTuple):
    fight: Fight
    log: list
    sheets: dict

    @property
    def e(self):
        return self.fight.encounter

    @property
    def everyone(self):
        """In the fight or out of it. A player's is known by its character, whichever seat it has."""
        return {self.fight.seats[id].character or -id: f for id, f in {**self.e.absent, **self.e.fighters}.items()}


class AnyTable:
    def __init__(self, t, seed):
        self.t, self.chance, self.marks, self.renames = t, Random(seed), {}, 0
        self.arena, self.have_been_out = t.channel, set()

    async def begin(self):
        t, chance = self.t, self.chance
        t.dice.extend(chance.randint(1, 6) for _ in range(5000))
        sheets = [sheet(name, speed=chance.randint(1, 3), weapons=GEAR) for name in PLAYERS]
        await t.fight(sheets[:2], sheets[2:], wolves=2, start=False)
        if chance.random() < 0.5:
            await t.do("GM", "map create", width=7, height=5)
        self.now = await self.look()

    async def look(self):
        async with self.t.env.bot.app.db.read() as conn:
            record = await fights.live_in(conn, self.arena.id)
            stored = await characters.in_campaign(conn, record.campaign.id)
            return Seen(record.fight, await fight_log.entries(conn, record.id), {c.id: c for c in stored})

    async def do(self, who, command, /, **options):
        """One command, with any question confirmed, and then every check."""
        answer = await self.t.do(who, command, **options)
        if "[Confirm]" in answer:
            answer = await self.t.click(who, "Confirm")
        assert "error id" not in answer
        before, self.now = self.now, await self.look()
        entries = [entry for _, entries in self.now.log[len(before.log) :] for entry in entries]
        assert not list(flaws(self.now.e))
        self.check_marks()
        self.check_one_live_message()
        if not any(isinstance(entry, Rewound) for entry in entries):
            self.check_turns(before)
            self.check_nothing_is_given_back(before, entries)
        return answer

    def check_turns(self, before):
        turns = defaultdict(list)
        self.have_been_out |= {key for seen in (before, self.now) for key, f in seen.everyone.items() if f.out}
        for event in events_in_force(self.now.log):
            if isinstance(event, TurnBegan):
                turns[event.round].append(self.now.fight.seats[event.fighter].character or -event.fighter)
        assert all(len(had) == len(set(had)) for had in turns.values()), "somebody had two turns in a round"
        if 0 < before.e.round < self.now.e.round:
            stayed = {
                key for key, f in before.everyone.items() if f.id in before.e.fighters and f.id in self.now.e.fighters
            }
            assert stayed - self.have_been_out <= set(turns[before.e.round]), "somebody had no turn in a round"

    def check_nothing_is_given_back(self, before, entries):
        healed = {entry.fighter for entry in entries if isinstance(entry, Healed)}
        rested = {entry.fighter for entry in entries if isinstance(entry, TurnEnded)}
        for key in before.everyone.keys() & self.now.everyone.keys():
            old, new = before.everyone[key], self.now.everyone[key]
            came_back = old.id not in before.e.fighters and new.id in self.now.e.fighters
            if came_back:
                assert new.damage >= before.sheets[key].damage
            elif new.id not in healed:
                assert new.damage >= old.damage
            if new.id not in healed | rested:
                assert new.stun >= old.stun
                assert new.second_counter_used >= old.second_counter_used
                assert new.unused <= old.unused or self.now.e.phase == "setup"

    def check_marks(self):
        fight = self.now.fight
        labels = [fight.seats[id].label for id in fight.encounter.order]
        assert len(set(labels)) == len(labels)
        for key, mark in (*((id, fight.seats[id].label) for id in fight.encounter.order), *fight.colours.items()):
            assert self.marks.setdefault(key, mark) == mark

    def check_one_live_message(self):
        """Reads the simulated server's own records, since making objects of every message is slow."""
        stored = self.t.env.backend.messages[self.arena.id].values()
        *earlier, last = (message for message in stored if not message.flags & EPHEMERAL)
        assert last.embeds and last.components and len(last.attachments) == bool(self.now.e.grid)
        assert not any(message.embeds or message.attachments for message in earlier)

    def anyone(self):
        return self.chance.choice([fighter.name for fighter in self.now.e] or ["Nobody"])

    def character_of(self, player):
        return next((c for c in self.now.sheets.values() if c.owner == self.t[player].id), None)

    async def play(self):
        e, chance = self.now.e, self.chance
        if not (able := may_act(e)):
            return await self.do("GM", "encounter start" if e.phase == "setup" else "gm resolve")
        fighter = chance.choice(able)
        offered = [x.attempt for target in legal_targets(e, fighter) for x in attacks(e, fighter, target)]
        if not offered or chance.random() < 0.25:
            return await self.do("GM", "pass" if e.exchange else "done", character=fighter.name)
        _, _, target, weapon, deed, _ = chance.choice(offered)
        how = {"technique": deed.word} if deed.family == "grapple" else {"style": deed.word, "weapon": weapon.name}
        return await self.do("GM", deed.family, character=fighter.name, target=target.name, say="Hah!", **how)

    async def hurry(self):
        await self.do("GM", "gm resolve" if self.now.e.exchange else "gm skip")

    async def reorder(self):
        who = self.now.e.holder.name if self.now.e.holder and self.chance.random() < 0.5 else self.anyone()
        await self.do("GM", "gm order", character=who, position=self.chance.randint(1, 6))

    async def leave(self):
        if self.chance.random() < 0.8:
            await self.do(self.chance.choice(PLAYERS), "encounter leave")
        else:
            await self.do("GM", "gm remove", character=self.anyone())

    async def join(self):
        player = self.chance.choice(PLAYERS)
        if self.character_of(player) is None:
            await self.do(player, "character create", name=player, like="Duelist")
        await self.do(player, "encounter join", **self.chance.choice(({}, {}, {"side": "Wild"})))

    async def add(self):
        await self.do("GM", "encounter add", character=self.chance.choice(("Wolf", "Bandit")))

    async def wound_or_heal(self):
        chance = self.chance
        who = chance.choice([self.anyone(), *(c.name for c in self.now.sheets.values() if not c.npc)])
        command = chance.choice(("gm damage", "gm heal"))
        await self.do("GM", command, character=who, damage=chance.randint(0, 6), stun=chance.randint(0, 6))

    async def rename(self):
        self.renames += 1
        player = self.chance.choice(PLAYERS)
        await self.do(player, "character edit", name=f"{player} the {self.renames}th")
        await self.do("GM", "gm sync-sheet", character=f"<@{self.t[player].id}>")

    async def react(self):
        await self.do(
            "GM", "reactions", character=self.anyone(), mode=self.chance.choice(("ask", "strike-back", "pass"))
        )

    async def autoplay(self):
        await self.do(
            "GM", "gm set", character=self.anyone(), autoplay=self.chance.choice(("hard", "hard", "easy", "off"))
        )
        await self.do("GM", "gm resume")

    async def let_the_bot_play(self):
        await self.t.wait(2)
        await self.do("GM", "status")

    async def delete(self):
        player = self.chance.choice(PLAYERS)
        await self.do(player, "encounter leave")
        await self.do(player, "character delete")

    async def rewind(self, what):
        before, shown = self.now, self.t.env.backend.snowflake()
        answer = await self.do("GM", f"gm {what}")
        stack = getattr(before.fight, what)
        assert (answer.private and not stack) or (stack and (stack[-1].secret or not answer.private)), answer
        told = "\n".join(message.content for message in self.t.history() if message.id > shown)
        for id, fighter in self.now.e.fighters.items():
            old = before.e.fighters.get(id)
            if old is None or (old.damage, old.stun, old.unused) != (fighter.damage, fighter.stun, fighter.unused):
                assert fighter.name in told, told

    async def undo(self):
        for _ in range(self.chance.randint(1, 4)):
            await self.rewind("undo")

    async def redo(self):
        await self.rewind("redo")

    async def undo_and_redo(self):
        before, depth = self.now, min(len(self.now.fight.undo), self.chance.randint(1, 3))
        for what in ["undo"] * depth + ["redo"] * depth:
            await self.rewind(what)
        assert self.now.e == before.e and self.now.sheets == before.sheets

    def weights(self):
        return {
            self.play: 12, self.hurry: 6, self.reorder: 3, self.leave: 3, self.join: 6, self.add: 0.5,
            self.wound_or_heal: 3, self.rename: 0.5, self.react: 1, self.delete: 0.5, self.undo: 1, self.redo: 1,
            self.undo_and_redo: 2, self.autoplay: 2, self.let_the_bot_play: 3,
        }  # fmt: skip

    async def step(self):
        weights = self.weights()
        await self.chance.choices(list(weights), list(weights.values()))[0]()


class TableWithGoals(AnyTable):
    """Also sets goals, events, tempers and hazards, and has fighters flee, surrender and step in."""

    async def do(self, who, command, /, **options):
        answer = await super().do(who, command, **options)
        e, fight = self.now.e, self.now.fight
        is_waiting = e.phase == "setup" or e.decided or fight.paused or fight.stopped or fight.waits_for_a_lurker
        assert is_waiting or (fight.wake_at if e.exchange else e.holder.in_fight), "play is stuck"
        return answer

    def square(self):
        return self.chance.choice("ABCDEFG") + self.chance.choice("12345")

    def anyone_or_a_lurker(self):
        return self.chance.choice([self.anyone(), *(npc.name for npc in self.now.fight.lurkers[:1])])

    async def goal(self):
        kind = self.chance.choice(("survive", "defeat", "escape", "protect", "none", "none"))
        options = {"side": self.chance.choice(("Party", "Foes"))}
        if kind in ("defeat", "protect") or (kind == "escape" and self.chance.random() < 0.5):
            options["character"] = self.anyone()
        if kind == "survive" or (kind != "protect" and self.chance.random() < 0.5):
            options["rounds"] = self.now.e.round + self.chance.randint(0, 2) or 1
        await self.do("GM", "encounter goal", kind=kind, **options)

    async def event(self):
        who, trap = self.anyone_or_a_lurker(), {"area": f"{self.square()}:{self.square()}", "damage": 4}
        options = self.chance.choice(({"round": self.now.e.round + 1}, {"hurt": who}, {"down": who}, trap))
        if self.now.fight.lurkers and self.chance.random() < 0.5:
            options["reveal"] = self.chance.choice(self.now.fight.lurkers).name
        await self.do("GM", "encounter event", say="Hark", remove=self.chance.random() < 0.2, **options)

    async def lurk(self):
        command, options = self.chance.choice(
            (
                ("encounter add", {"character": "Goblin"}),
                ("encounter add", {"character": "Bandit", "ward": self.anyone_or_a_lurker()}),
                ("gm set", {"character": self.anyone()}),
            )
        )
        await self.do("GM", command, lurking=True, **options)

    async def set_nature(self):
        tempers = ({"temper": temper} for temper in ("wary", "bold", "pack", "guard", "bystander"))
        options = self.chance.choice((*tempers, {"ward": self.anyone()}, {"side": "Foes"}))
        gives_up = self.chance.choice(("never", "flees", "surrenders"))
        await self.do("GM", "gm set", character=self.anyone_or_a_lurker(), gives_up=gives_up, **options)

    async def set_out(self):
        out = [fighter.name for fighter in self.now.e if fighter.out]
        if out and self.chance.random() < 0.7:
            await self.do("GM", "gm set", character=self.chance.choice(out), out="no")
        else:
            await self.do("GM", "gm set", character=self.anyone(), out=self.chance.choice(("fled", "surrendered")))

    async def act(self):
        able = [fighter.name for fighter in may_act(self.now.e)] or [self.anyone()]
        action = "step-in" if self.now.e.exchange else self.chance.choice(("flee", "flee", "surrender"))
        await self.do("GM", "act", action=action, character=self.chance.choice(able))

    async def paint(self):
        terrain = self.chance.choice(("hazard", "hazard", "exit", "open"))
        await self.do("GM", "map paint", terrain=terrain, area=f"{self.square()}:{self.square()}")

    async def press(self):
        """Presses any button on the live message that leaves the fight running, as whoever must decide."""
        offered = [x for x in labels(self.t.last) if x.startswith(("⚔", "🏃", "🛡", "💨", "⚠", "🤝", "More", "Other"))]
        who = next((name for name in PLAYERS if self.t[name].id in self.now.fight.awaited()), "GM")
        if offered:
            assert "error id" not in await self.t.click(who, self.chance.choice(offered), self.t.last)
            self.now = await self.look()
        await self.do(who, "status")

    async def save(self):
        """Whatever state the fight is in, it makes a scene whose file can be read."""
        if "Saved" in await self.do("GM", "scene save", name="Kept"):
            scene_file.read(await (await self.t.do("GM", "scene export", name="Kept")).file())

    def weights(self):
        return super().weights() | {
            self.goal: 3, self.event: 4, self.lurk: 1.5, self.set_nature: 2, self.set_out: 2, self.act: 3,
            self.paint: 1.5, self.press: 5, self.save: 0.5,
        }  # fmt: skip


@pytest.mark.parametrize(("kind", "seed"), [*product([AnyTable], range(3)), *product([TableWithGoals], range(2))])
async def test_turns_wounds_marks_and_undo_hold_through_any_mix_of_commands(t, kind, seed):
    table = kind(t, seed)
    await table.begin()
    for _ in range(90):
        await table.step()
    assert table.now.e.turns > 0
