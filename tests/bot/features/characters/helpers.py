"""What the tests of points, gear and abilities share."""

import json

from bot.files.sheets import sheet_files
from rules.points.prices import points
from tests.support.table import sheet


def price(one):
    return points(sheet_files.read(json.dumps(one).encode())[0].sheet)


PLAIN = price(sheet("Ash"))


async def stored(t, name):
    return json.loads(await (await t.do("GM", "character export", character=name)).file())


async def carried(t, name):
    return [weapon["name"] for weapon in (await stored(t, name))["weapons"]]


async def campaign(t, *names, budget=PLAIN):
    """Each player has a character that uses up the usual budget."""
    await t.do("GM", "campaign create", name="Saga")
    for name in names:
        await t.upload(name, sheet(name))
    await t.do("GM", "campaign settings", budget=budget)


def numbers_of(answer, item):
    """What a sheet lists under a weapon, armor or manoeuvre, without the explanations."""
    block = next(block for block in answer.text.split("\n\n") if item in block.splitlines()[0] and "\n> " in block)
    return {label for line in block.splitlines()[1:] for label in line[2:].split(":")[0].split(" · ")}
