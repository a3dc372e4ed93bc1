"""The real bot on a simulated server, with people known by name and dice that can be loaded."""

import asyncio
import json
from collections import deque
from contextlib import ExitStack, asynccontextmanager

import discord
import simcord
from simcord._settlement import _is_parked
from sqlalchemy import select

from bot import create_bot
from bot.core.request import Request
from bot.demo.server import SimulatedServer
from bot.store import fights
from bot.store.connection.statements import Statement
from bot.store.schema import encounters

HIT, MISS = (6, 1), (1, 6)
BLADE = {"name": "Blade", "combat": 3, "power": 4, "sharpness": "sharp"}
_EVERY_FIGHT = Statement(select(encounters.c["id", "live_channel", "seq", "state"]).order_by("id"))


def sheet(name, **numbers):
    """Health/speed is 4, and a quick hit does 2 damage. Unloaded dice all show 3, which misses."""
    return {"name": name, "health": 12, "speed": 3, "power": 4, "weapons": [BLADE]} | numbers


def items(message):
    return [item for row in message.components for item in row.children]


def labels(message):
    return [item.label for item in items(message) if isinstance(item, discord.Button)]


def _is_labelled(label, wanted):
    return label == wanted or (wanted == "Strike" and label.startswith("Strike "))


def selects(message):
    return [item for item in items(message) if isinstance(item, discord.SelectMenu)]


def words(message):
    """All that can be read in a message."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
    for item in items(message):
        if isinstance(item, discord.Button):
            parts.append(f"[{item.label}]")
        else:
            parts += [f"<{option.label}: {option.description or ''}>" for option in item.options]
    return "\n".join(filter(None, parts)).replace("**", "").replace("\u00a0", " ")


def nodes(node):
    """A command as it is registered, and all its subcommands and options."""
    yield node
    for child in node.get("options", ()):
        yield from nodes(child)


class Answer:
    def __init__(self, result):
        assert result.acknowledged, "the bot did not answer"
        self.result = result
        self.messages = [each.message for each in (result.response, *result.followups) if each]
        self.text = "\n".join(map(words, self.messages))
        self.private = bool(self.messages) and all(message.flags.ephemeral for message in self.messages)

    def __contains__(self, text):
        return text in self.text

    def __repr__(self):
        return self.text

    async def file(self, n=0):
        return await self.messages[0].attachments[n].read()


class Table(SimulatedServer):
    def __init__(self, url):
        self.url, self.dice, self.expects_errors = url, deque(), False

    def new_bot(self):
        return create_bot(self.url, roll=lambda: self.dice.popleft() if self.dice else 3)

    def enter(self, env):
        """Moves the table to a new server."""
        SimulatedServer.__init__(self, env)
        self.people = {"GM": self.gm}

    def __getitem__(self, who):
        if who not in self.people:
            self.people[who] = self.member(f"Member {len(self.people)}")
        return self.people[who]

    def appoint(self, who, **permissions):
        role = self.guild.create_role(who, permissions=discord.Permissions(**permissions))
        self.people[who] = self.guild.add_member(self.env.create_user(who), roles=[role])
        return role

    def load(self, *dice):
        self.dice.extend(die for pair in dice for die in pair)

    async def do(self, who, command, /, **options):
        return Answer(await super().do(self[who], command, **options))

    async def click(self, who, label, message=None):
        """Presses the button with that label, on `message` or the newest that has one. "Strike" may go on after it."""
        for each in [message] if message else reversed(self.history(who)):
            if found := next((x for x in labels(each) if _is_labelled(x, label)), None):
                return Answer(await self[who].click(each, label=found))
        raise AssertionError(f"there is no button {label}")

    async def more(self, who, label):
        """Opens the private menu from the channel's last message, and presses one of its buttons."""
        await self.click(who, "More…" if "More…" in labels(self.last) else "Other…", self.last)
        return await self.click(who, label)

    async def tap(self, who, start):
        """Presses the first button on the channel's last message whose label starts with `start`."""
        label = next(label for label in labels(self.last) if label.startswith(start))
        return await self.click(who, label, self.last)

    async def press(self, who, custom_id):
        """Presses a button with this id, as if it were on an old message."""
        with self.env.time_context():
            view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id))
            view.stop()
            message = await self.env.bot.get_channel(self.channel.id).send(view=view)
        return await self.click(who, "Old", message)

    async def choose(self, who, placeholder, label):
        return Answer(await super().choose(self[who], placeholder, label))

    async def tick(self, who, placeholder, *ticked):
        """Picks several options at once, by the starts of their labels, in the newest select of that name."""
        found = ((message, menu) for message in reversed(self.history(who)) for menu in selects(message))
        message, menu = next(pair for pair in found if pair[1].placeholder.startswith(placeholder))
        values = [option.value for option in menu.options if option.label.startswith(ticked)]
        return Answer(await self[who].select(message, values, custom_id=menu.custom_id))

    async def fill(self, who, label, /, **fields):
        """Presses the button, and submits the form that it opens. A list is the values of a select."""
        return Answer(await self[who].submit_modal((await self.click(who, label)).result, fields))

    async def at_once(self, use_case, *calls):
        """Runs the use case for each (who, arguments…) side by side, which simcord cannot, and returns the replies."""
        app, backend = self.env.bot.app, self.env.backend
        with self.env.time_context():
            requests = (
                use_case(Request(app, backend.snowflake(), self.guild.id, self.channel.id, None, self[who].id), *rest)
                for who, *rest in calls
            )
            return await asyncio.gather(*requests)

    async def confirm(self, who, command, /, **options):
        assert "[Confirm]" in await self.do(who, command, **options)
        return await self.click(who, "Confirm")

    async def gift(self, who, gear, name, to):
        """Offers a weapon or armor, and has the receiver, whose player is known by its name, accept."""
        await self.do(who, f"{gear} give", name=name, to=to)
        return await self.click(to, "Accept")

    async def give_up(self, who):
        assert "[Confirm]" in await self.more(who, "Yield")
        await self.click(who, "Confirm")

    async def unchecked(self, who, command, /, **options):
        """Sends a command without checking its options' bounds, as a stale client would."""
        with ExitStack() as restoring:
            registered = self.env.backend.visible_commands(user_id=self[who].id, channel_id=self.channel.id)
            for node in (node for root in registered if root["name"] == command.split()[0] for node in nodes(root)):
                for bound in node.keys() & {"min_value", "max_value", "max_length"}:
                    restoring.callback(node.update, {bound: node.pop(bound)})
            return await self.do(who, command, **options)

    async def refusal(self, who, command, /, **options):
        """Sends a command unchecked, and asserts that the bot answers in private and leaves the fight unchanged."""
        before = await self.env.bot.app.db.fetch(_EVERY_FIGHT)
        answer = await self.unchecked(who, command, **options)
        assert answer.private and await self.env.bot.app.db.fetch(_EVERY_FIGHT) == before, answer
        return answer

    async def suggest(self, who, command, option, typed="", **filled):
        return [
            choice["name"] for choice in await self[who].autocomplete(self.channel, command, option, typed, **filled)
        ]

    async def wait(self, seconds):
        await self.env.advance_time(seconds)

    async def restart(self, downtime=0):
        await self.env.bot.close()
        await self.wait(downtime)
        await self.env.restart_bot(self.new_bot())

    async def upload(self, who, sheets, **options):
        return await self.do(who, "character import", file=("sheet.json", json.dumps(sheets).encode()), **options)

    async def open(self, **options):
        if "[I am the GM]" in await self.do("GM", "encounter new", **options):
            await self.click("GM", "I am the GM")

    async def fight(self, party=("Ash",), foes=("Bo",), *, wolves=0, start=True, window="60"):
        """Each fighter has a player of the same name, but for the GM's wolves. They act in the order given."""
        await self.open(window=window)
        for side, sheets in (("Party", party), ("Foes", foes)):
            for one in (sheet(one) if isinstance(one, str) else one for one in sheets):
                await self.upload(one["name"], one)
                await self.do(one["name"], "encounter join", side=side)
        if wolves:
            await self.upload("GM", sheet("Wolf", speed=2), npc=True)
            await self.do("GM", "encounter add", character="Wolf", count=wolves)
        if start:
            await self.do("GM", "encounter start")

    async def export(self, who="GM"):
        answer = await self.do(who, "encounter export")
        return json.loads(await answer.file()) if answer.messages[0].attachments else None

    async def state(self):
        """The export, less its log."""
        return {key: value for key, value in (await self.export()).items() if key not in ("steps", "names")}

    async def encounter(self):
        """The channel's encounter as it is stored, which is quicker to read than an export."""
        async with self.env.bot.app.db.read() as conn:
            return (await fights.live_in(conn, self.channel.id)).fight.encounter

    async def phase(self):
        return (await self.encounter()).phase

    async def turn(self):
        holder = (await self.encounter()).holder
        return holder.name if holder else None

    async def of(self, name, *fields):
        fighter = next(one for one in (await self.export())["fighters"] if one["name"] == name)
        return fighter[fields[0]] if len(fields) == 1 else tuple(fighter[field] for field in fields)

    def history(self, who=None):
        """The messages that `who` can see, or by default the public ones."""
        seen = self.channel.history(viewer=self[who or "GM"])
        return [message for message in seen if who or not message.flags.ephemeral]

    def shown(self, who=None):
        return "\n".join(map(words, self.history(who)))

    def public_with(self, label):
        return [message for message in self.history() if any(_is_labelled(x, label) for x in labels(message))]

    @property
    def last(self):
        return self.history()[-1]

    @property
    def tracker(self):
        """The one public message that shows the state of a fight that has begun."""
        (only,) = (x for x in self.history() if x.embeds and (x.embeds[0].title or "").startswith("Round "))
        return only

    @property
    def window(self):
        (only,) = self.public_with("Strike")
        return only


class AttentiveEnv(simcord.Env):
    """Notices at once that the bot has finished, without using the CPU while it has not.

    simcord checks every 50 ms, which would be half of the tests' time. Checking every millisecond starves the bot's
    worker processes. So this first waits for the busy tasks to end, and then lets simcord check as usual.
    """

    _asleep = frozenset()

    async def _settle_internal(self, **options):
        if not self._advancing:
            timeout = options.get("timeout") or self.settle_timeout
            options["_deadline"] = options.get("_deadline") or self._loop.time() + timeout
            await self._wait_for_busy_tasks(options["_deadline"])
        await super()._settle_internal(**options | {"idle": 0.001})
        self._asleep = self._unfinished()

    def _unfinished(self):
        return {task for task in self._work.tasks if not task.done()}

    async def _wait_for_busy_tasks(self, deadline):
        asleep, pause = set(self._asleep), 0.004
        await asyncio.sleep(0)
        while (busy := self._unfinished() - asleep) and self._loop.time() < deadline:
            # The timeout is for a task that goes to sleep instead of ending.
            _, left = await asyncio.wait(busy, timeout=pause)
            asleep |= {task for task in left if _is_parked(self._settlement_state(), task, deadline)}
            pause = min(1.5 * pause, 0.05)


@asynccontextmanager
async def open_table(url):
    table = Table(url)
    env = AttentiveEnv(table.new_bot(), settle_timeout=60)
    await env.start()
    try:
        table.enter(env)
        yield table
    finally:
        await env.bot.close()
        await env.shutdown()
