"""Writes what this release stores and offers into a folder of its own: python -m tests.make_fixtures"""

import asyncio
import json
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.controls.base import parse
from bot.store.connection.urls import parse_url
from bot.store.maintenance.backup import back_up
from tests.support.released import FIXTURES, shape_of
from tests.support.table import labels, open_table, sheet

ROOT = Path(__file__).parents[1]
PEOPLE = ("GM", "Ash", "Pip")


async def play_a_club(t):
    """A rated duel and a daily fight, in a channel of their own."""
    home, t.channel = t.channel, t.guild.create_text_channel("club")
    await t.do("Ash", "duel", ranked=True, character="Pikeman")
    await t.click("Pip", "Fight as…")
    await t.choose("Pip", "Choose a fighter", "Duelist")
    await t.do("Ash", "attack", target="Duelist")
    await t.do("Pip", "pass")
    await t.give_up("Pip")
    await t.do("Ash", "spar", daily=True)
    await t.give_up("Ash")
    await t.open()
    await t.do("GM", "encounter end")
    t.channel = home


async def play(t):
    """A fight that has ended and been paid for, a scene, a builder, and a second fight in mid-window."""
    await t.fight([sheet("Ash", skills={"Stealth": 2}, notes="Owes the ferryman"), "Pip"], (), wolves=1)
    await t.do("GM", "campaign settings", budget=300)
    await t.do("GM", "gm damage", character="Wolf", damage=99)
    await t.do("Ash", "act", action="pick-up")
    await t.do("GM", "encounter end")
    await t.click("GM", "Award 10")
    await t.choose("GM", "Let a weapon", "Ash keeps")
    await t.do("GM", "manoeuvre add", character="Ash", name="Fire breath")
    await play_a_club(t)
    await t.do("GM", "scene new", name="Den", intro="It reeks.", notes="A spider waits.")
    await t.do("GM", "map create", width=6, height=4, scene="Den")
    await t.do("GM", "encounter add", character="Wolf", count=2, at="D2:D3", scene="Den")
    await t.do("GM", "encounter add", character="Giant spider", lurking=True, scene="Den")
    await t.open(scene="Den", window="12h")
    await t.click("GM", "Same party as last time")
    await t.do("GM", "encounter start")
    while await t.turn() != "Ash":
        await t.do("GM", "gm skip")
    await t.do("GM", "gm effect", character="Pip", name="Curse", damage=1, secret=True)
    await t.do("Ash", "use", manoeuvre="Fire breath", target="Wolf (all)")
    await t.do("Pip", "character build", character="Pip")
    builder = t.newest_with(t["Pip"], "Save")
    await t.click("Pip", next(label for label in labels(builder) if label.startswith("Raise")), builder)


def button(t, who, label):
    message = t.newest_with(t[who], label)
    return next(x.custom_id for row in message.components for x in row.children if getattr(x, "label", "") == label)


async def write(folder):
    with TemporaryDirectory() as scratch:
        async with open_table(f"sqlite:///{scratch}/mano.db") as t:
            await play(t)
            await back_up(parse_url(t.url), folder / "mid-window.db")
            for name, command, options in (
                ("encounter.json", "encounter export", {}),
                ("campaign.json", "campaign export", {}),
                ("scene.json", "scene export", {"name": "Den"}),
                ("sheets.json", "character export", {"all": True}),
                ("roster.csv", "character export", {"all": True, "format": "csv"}),
            ):
                (folder / name).write_bytes(await (await t.do("GM", command, **options)).file())
            builder = parse(button(t, "Pip", "Save")).draft
            for name, value in {
                "commands.json": shape_of(t.env.bot.tree),
                "ids.json": {"people": {who: t[who].id for who in PEOPLE}, "builder": builder},
            }.items():
                lines = (f" {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items())
                (folder / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    (FIXTURES / version).mkdir()
    asyncio.run(write(FIXTURES / version))
