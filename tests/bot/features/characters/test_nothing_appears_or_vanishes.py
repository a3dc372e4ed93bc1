"""Random looting, sharing, taking, putting back, giving, renaming, importing and undoing.

Each weapon is known here by a power that no other has, and each piece of armor by its absorption.
"""

import random
import re
from collections import Counter

import pytest

from bot.controls.base import parse
from bot.errors import Stale
from bot.features.loot import sharing, taking
from bot.store import campaigns, characters, fights, stash
from rules import Weapon
from tests.support.table import Answer, labels, selects, sheet

PLAYERS = ("Ash", "Bo", "Cy")
NAMES = ("Blade", "Axe", "Pike", "Blade 2")


def weapon(name, power, slot="main"):
    return {"name": name, "combat": 3, "power": power, "slot": slot}


def power_in(text):
    return int(re.search(r"a powerful one (\d+)", text)[1])


class Evening:
    def __init__(self, t, seed):
        self.t, self.chance = t, random.Random(seed)
        self.made = Counter()
        """What should be on the players' sheets or in the stash."""
        self.armor = [1, 2, 3]
        self.seen = set()
        """Which ways of using the stash have had an effect."""
        self.paid, self.fights, self.kept = 0, 0, 0
        self.armor_moved = 0

    async def set_up(self):
        await self.t.do("GM", "campaign create", name="Saga")
        for n, who in enumerate(PLAYERS):
            weapons = [weapon("Blade", 10 + n), weapon("Axe", 20 + n, "stowed")]
            armor = [{"name": "Coat", "cover": 1, "absorption": 1 + n}]
            await self.t.upload(who, sheet(who, weapons=weapons, armor=armor))
            self.made.update(each["power"] for each in weapons)

    async def stored(self):
        async with self.t.env.bot.app.db.read() as conn:
            campaign = await campaigns.in_channel(conn, self.t.guild.id, self.t.channel.id, None)
            party = {c.name: c for c in await characters.in_campaign(conn, campaign.id) if not c.npc}
            return party, await fights.live_in(conn, self.t.channel.id)

    async def stashed(self):
        async with self.t.env.bot.app.db.read() as conn:
            campaign = await campaigns.in_channel(conn, self.t.guild.id, self.t.channel.id, None)
            return await stash.waiting(conn, campaign.id)

    async def check(self):
        party, record = await self.stored()
        gear = [x for c in party.values() for x in (*c.sheet.weapons, *c.sheet.armor)]
        gear += [item.piece for item in await self.stashed()]
        assert Counter(x.power for x in gear if isinstance(x, Weapon)) == self.made
        assert sorted(x.absorption for x in gear if not isinstance(x, Weapon)) == sorted(self.armor)
        assert [c.balance.awarded for c in party.values()] == [self.paid] * len(PLAYERS)
        if record:
            e = record.fight.encounter
            in_play = Counter([*(w.power for f in e for w in f.sheet.weapons), *(x.weapon.power for x in e.dropped)])
            assert set(in_play.values()) <= {1}, in_play

    async def do(self, who, command, **options):
        answer = await self.t.do(who, command, **options)
        if "[Confirm]" in answer:
            answer = await self.t.click(who, "Confirm")
        if "[Accept]" in answer:
            await self.check()
            await self.t.click(options["to"], self.chance.choice(["Accept", "Accept", "Decline"]))
        await self.check()
        return answer

    async def a_weapon(self):
        party, _ = await self.stored()
        return self.chance.choice([(who, w.name) for who, c in party.items() for w in c.sheet.weapons])

    async def give(self):
        who, name = await self.a_weapon()
        await self.do(self.chance.choice([who, "GM"]), "weapon give", name=name, to=self.anyone(), character=who)

    async def rename(self):
        who, name = await self.a_weapon()
        await self.do(who, "weapon edit", name=name, rename=self.chance.choice(NAMES))

    async def pass_armor_on(self):
        """Under its own name or a new one, which the receiver may have already."""
        party, _ = await self.stored()
        who, name = self.chance.choice([(who, piece.name) for who, c in party.items() for piece in c.sheet.armor])
        new_name = self.chance.choice(["Coat", "Mail"])
        await self.do(who, "armor edit", name=name, rename=new_name)
        await self.do(self.chance.choice([who, "GM"]), "armor give", name=new_name, to=self.anyone(), character=who)
        after, _ = await self.stored()
        self.armor_moved += len(after[who].sheet.armor) < len(party[who].sheet.armor)

    async def wield(self):
        who, name = await self.a_weapon()
        await self.do(who, "weapon edit", name=name, slot="main")

    async def import_again(self):
        who = self.anyone()
        short = f"name,health\n{who},{self.chance.randint(8, 14)}\n".encode()
        whole = await (await self.t.do(who, "character export", format=self.chance.choice(["json", "csv"]))).file()
        await self.do(who, "character import", file=("sheet", self.chance.choice([short, whole])))

    async def sync(self):
        await self.do("GM", "gm sync-sheet", character=self.anyone())

    async def rewind(self):
        await self.do("GM", self.chance.choice(["gm undo", "gm undo", "gm redo"]))

    async def loot(self):
        """Whoever has the turn takes the weapon of somebody who has just fallen."""
        turn = await self.t.turn()
        victim = self.chance.choice([name for name in (*PLAYERS, "Orc") if name != turn])
        await self.do("GM", "gm damage", character=victim, damage=50)
        await self.do("GM", "act", action="pick-up", character=turn or "Ash")
        await self.do("GM", "gm heal", character=victim, damage=50)
        await self.do("GM", "gm skip")

    async def fight(self):
        self.fights += 1
        power = 30 + self.fights
        weapons = [weapon("Blade", power), weapon("Pike", power + 10, "stowed")]
        armor = [{"name": "Coat", "cover": 1, "absorption": power}]
        await self.t.upload("GM", sheet(f"Orc of {power}", weapons=weapons, armor=armor), npc=True)
        await self.do("GM", "encounter new")
        for who in PLAYERS:
            await self.do(who, "encounter join", side=who)
            await self.do(who, "reactions", mode="pass")
        await self.do("GM", "encounter add", character=f"Orc of {power}", name="Orc", reactions="pass")
        await self.do("GM", "encounter start")
        await self.loot()
        for _ in range(7):
            await self.chance.choice([self.loot, self.loot, self.rewind, self.sync, self.give, self.rename])()
        await self.pass_armor_on()
        await self.do("GM", "gm damage", character="Orc", damage=50)
        await self.do("GM", "encounter end")

    async def hand_out(self):
        """The GM opens the menu of any fight so far, and takes whatever it offers."""
        fight = self.chance.randint(1, self.fights)
        menu = (await self.t.press("GM", f"b:spoils:0:0:{fight}")).messages[0]
        keeping = [select for select in selects(menu) if select.placeholder.startswith("Let a weapon")]
        for select in keeping:
            option = self.chance.choice(select.options)
            told = Answer(await self.t["GM"].select(menu, [option.value], custom_id=select.custom_id))
            power = power_in(told.text.rpartition(" gives ")[2]) if " gives " in told else 0
            self.kept += bool(power)
            if power > 30:
                self.made[power] = 1
        if not keeping and "Award 10" in labels(menu):
            await self.t.click("GM", "Award 10", menu)
            self.paid += 10
        assert self.paid <= 10 * self.fights
        await self.check()

    async def share(self):
        """The GM ticks some of what the orc of any fight so far has left, and sends that twice."""
        menu = (await self.t.press("GM", f"b:spoils:0:0:{self.chance.randint(1, self.fights)}")).messages[0]
        for select in (x for x in selects(menu) if x.placeholder.startswith("Tick")):
            ticked = self.chance.sample(select.options, self.chance.randint(1, len(select.options)))
            for option in ticked:
                if absorbed := re.search(r"takes (\d+) less", option.description):
                    self.armor.append(int(absorbed[1]))
                else:
                    self.made[power_in(option.description)] = 1
            await self.t["GM"].select(menu, [option.value for option in ticked], custom_id=select.custom_id)
            again = parse(select.custom_id, *(option.value for option in ticked))
            with pytest.raises(Stale):
                await self.t.at_once(sharing.share, ("GM", again.fight, again.keys))
            self.seen.add("shared")
        await self.check()

    async def reach(self):
        """Two players reach for one thing at once. Whoever gets it may put it back, twice."""
        if not (waiting := await self.stashed()):
            await self.share()
            return
        item, two = self.chance.choice(waiting), self.chance.sample(PLAYERS, 2)
        first, second = await self.t.at_once(taking.take, *((who, item.id) for who in two))
        assert "takes" in first.private.content and "first" in second.private.content
        self.seen.add("reached")
        await self.check()
        if self.chance.random() < 0.4:
            for _ in range(2):
                await self.t.press(two[0], first.private.controls[-1].custom_id("b"))
                await self.check()
            self.seen.add("put back")

    def anyone(self):
        return self.chance.choice(PLAYERS)


@pytest.mark.parametrize("seed", range(2))
async def test_no_gear_or_award_appears_or_vanishes_unless_a_gm_made_it(t, seed):
    evening = Evening(t, seed)
    await evening.set_up()
    between_fights = [evening.give, evening.rename, evening.wield, evening.import_again, *[evening.hand_out] * 3]
    between_fights += [evening.share, *[evening.reach] * 3]
    for _ in range(2):
        await evening.pass_armor_on()
        await evening.fight()
        await evening.pass_armor_on()
        for _ in range(22):
            await evening.chance.choice(between_fights)()
    assert evening.kept and evening.armor_moved and evening.seen == {"shared", "reached", "put back"}
