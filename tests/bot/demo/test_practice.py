"""The practice table over plain HTTP, as its page speaks to it."""

import asyncio
from contextlib import asynccontextmanager
from urllib.parse import unquote

import aiohttp
import discord
import simcord

from bot.demo.practice import open_table
from bot.demo.taps import controls_in

PATIENCE = 60


class Tab:
    """What one browser tab sends. It acts on the snapshot that it last fetched, however old that is."""

    def __init__(self, http, seen):
        self.http, self.seen, self.sequence = http, seen, 0
        self.headers = {"X-Simcord-Context": seen["context"]["id"]}

    async def get(self, path):
        async with self.http.get(path, headers=self.headers) as response:
            return await response.json()

    async def look(self):
        self.seen = await self.get("/api/state")
        return str(self.seen["messages"])

    async def banner(self):
        async with self.http.get("/api/state", headers=self.headers) as response:
            return unquote(response.headers["X-Practice-Banner"])

    async def go_to(self, channel_id):
        receipt = await self.act("viewer", viewer_id=self.seen["viewerId"], channel_id=str(channel_id))
        await self.look()
        return receipt

    async def wait_for(self, text):
        async with asyncio.timeout(PATIENCE):
            while text not in await self.look():
                await asyncio.sleep(0.05)

    async def act(self, kind, **fields):
        body = {
            "protocol_version": 3,
            "sequence": self.sequence + 1,
            "request_id": f"request {self.sequence}",
            "generation": self.seen["context"]["generation"],
            "bot_generation": self.seen["botGeneration"],
            "published_revision": self.seen["publishedRevision"],
            "kind": kind,
        }
        async with self.http.post("/api/action", json=body | fields, headers=self.headers) as response:
            receipt = await response.json()
        self.sequence = receipt["expectedSequence"]
        return receipt

    async def command(self, name, /, **options):
        entry = next(entry for entry in (await self.get("/api/commands"))["entries"] if entry["invocation"] == name)
        which = {"command_id": entry["commandId"], "schema_fingerprint": entry["schemaFingerprint"]}
        return await self.act("run_command", **which, path=entry["path"], options=options)

    def control(self, words):
        """The newest control whose label or placeholder has those words."""
        controls = reversed(controls_in(self.seen).values())
        return next(item for item in controls if words in (item.get("label") or item.get("placeholder")))

    async def tap(self, words, kind="click", **fields):
        key = self.control(words)["control_key"]
        return await self.act(kind, control_key=key, target_id=key.split(":")[1], **fields)


@asynccontextmanager
async def tabs(*names):
    """A practice table, with a tab open for each of those viewers."""
    async with open_table() as preview:
        address, capability = preview.url.split("/#")
        async with aiohttp.ClientSession(address, headers={"X-Simcord-Capability": capability}) as http:
            ids, opened = {viewer.name: viewer.id for viewer in preview.viewers}, []
            for name in names:
                response = await http.post("/api/pages", json={"viewer_id": ids[name]}, raise_for_status=True)
                opened.append(Tab(http, await response.json()))
            yield preview, *opened


def arrived(receipt):
    return receipt["dispatched"] and receipt["settlement"] == "settled"


async def take_a_turn_in_a_spar(player):
    """Replaces the opening scene with a spar in which the Duelist has the first turn."""
    await player.tap("Call it off")
    await player.command("spar", foe="Zombie")
    await player.wait_for("End turn")


async def test_the_table_opens_on_the_first_scene_which_waits_until_its_player_is_ready():
    async with tabs("Player 1") as (_, player):
        assert "Scene 1 of 5" in await player.look()
        assert await player.banner() == "You are Player 1, playing Duelist. Read the scene, then press Ready."
        assert arrived(await player.tap("Ready"))
        await player.wait_for("may interfere")
        assert "Ready" not in await player.banner() and arrived(await player.tap("Strike"))


async def test_actions_of_two_pages_and_the_clock_take_turns():
    async with tabs("Player 1", "GM") as (preview, player, gm):
        for _ in range(5):
            first, _, second, _ = await asyncio.gather(
                player.command("roll"), preview.tick(), gm.command("roll"), preview.tick()
            )
            assert arrived(first) and arrived(second)


async def test_a_tap_finds_its_button_on_a_message_that_was_posted_again():
    async with tabs("Player 1", "GM") as (_, player, gm):
        await take_a_turn_in_a_spar(player)
        await gm.command("roll")
        await gm.look()
        attack = next(item for item in controls_in(player.seen).values() if "⚔" in item.get("label", ""))
        assert attack["control_key"] not in controls_in(gm.seen)
        assert arrived(await player.tap(attack["label"]))
        await gm.command("encounter log")
        await gm.wait_for("attack with Sabre on")


async def test_a_pick_finds_its_option_in_a_select_that_was_drawn_again():
    async with tabs("Player 1", "Player 1") as (_, slow, quick):
        await slow.command("help")
        await asyncio.gather(slow.look(), quick.look())
        select = slow.control("Read about")
        picked = [select["options"][0]["value"]]
        await quick.tap("Read about", "select", values=picked)
        await quick.wait_for(select["custom_id"] + "#")
        assert arrived(await slow.tap("Read about", "select", values=picked))


async def test_a_tap_on_a_button_that_is_gone_presses_no_other_and_the_page_goes_on():
    async with tabs("Player 1", "Player 1") as (_, slow, quick):
        assert arrived(await quick.tap("Ready"))
        receipt = await slow.tap("Ready")
        assert receipt["rejected"] and not receipt["dispatched"]
        assert arrived(await slow.command("roll"))


async def test_the_table_is_played_at_during_a_simulation_that_outlasts_simcords_patience():
    async with tabs("Player 1", "GM") as (preview, player, gm):
        assert arrived(await gm.command("encounter simulate", seconds=str(int(preview.env.settle_timeout) + 2)))
        assert arrived(await player.tap("Ready"))
        await gm.wait_for("If this were fought out")


async def test_the_clock_goes_on_after_an_error(monkeypatch, caplog):
    async def fail(env, seconds):
        monkeypatch.undo()
        raise RuntimeError("a fault in simcord")

    async with tabs() as (preview,):
        monkeypatch.setattr(simcord.Env, "advance_time", fail)
        before = preview.env.now()
        async with asyncio.timeout(PATIENCE):
            while preview.env.now() == before:
                await asyncio.sleep(0.05)
    assert "a fault in simcord" in caplog.text


async def test_two_pages_play_in_two_channels_and_each_says_whom_it_plays():
    async with tabs("Player 1", "Player 2", "GM") as (preview, one, two, gm):
        arena, yard = preview.channels
        assert "only watching" in await two.banner()
        assert (await two.go_to("nowhere"))["rejected"] and two.seen["channelId"] == str(arena)
        await two.go_to(yard)
        await gm.go_to(yard)
        assert "the GM, with no fight here. Start one with /encounter new" in await gm.banner()

        opened, begun = await asyncio.gather(gm.command("encounter new", name="Ambush"), one.tap("Ready"))
        assert arrived(opened) and arrived(begun)
        assert "Ambush" in await two.look() and "Ambush" not in await one.look()
        assert "running this fight" in await gm.banner() and "/encounter join" in await two.banner()
        await two.command("encounter join", character="Archer")
        assert (await two.banner()).startswith("You are Player 2, playing Archer.")
        assert (await one.banner()).startswith("You are Player 1, playing Duelist.")

        await two.command("help")
        assert "Read about" in await two.look() and "Read about" not in await gm.look()


def parts_of(tokens):
    """The words in simcord's tokens for a text, each with the kind of token that holds them."""
    for token in tokens:
        yield from parts_of(token.get("children", ()))
        yield token["type"], token.get("label") or token.get("content")


async def test_mentions_that_notify_nobody_show_as_names_in_content_and_embeds():
    async with tabs("Player 1") as (preview, player):
        channel = preview.env.bot.get_channel(preview.channel.id)
        role = preview.channel.guild.create_role("Heroes")
        text = f"<@{preview.viewers[1].id}> <@&{role.id}> {channel.mention} </encounter new:123> \\</roll:1>\n-# Small"
        embed = discord.Embed(description=text).add_field(name="Field", value=text)
        sent = await channel.send(text, embed=embed, allowed_mentions=discord.AllowedMentions.none())
        await player.look()
        message = player.seen["messages"][str(sent.id)]
        (shown,) = message["embeds"]
        for tokens in (message["content_tokens"], shown["description_tokens"], shown["fields"][0]["value_tokens"]):
            parts = list(parts_of(tokens))
            mentions = [words for kind, words in parts if kind == "mention"]
            assert mentions == ["@Player 2", "@Heroes", "#arena", "/encounter new"] and ("subtext", None) in parts
