"""The heaviest requests that one server may make. Each function sets one up and returns a function that runs it."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from benchmarks.asking import Burden, a_table, confirm, do, until
from benchmarks.long_campaign import bring_in, export, outcome
from benchmarks.measuring import Running
from benchmarks.scene_burden import largest_scene
from bot.fight.automatic import advance
from bot.fight.draft import Draft
from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.store.bulk import NewFight
from rules import Manoeuvre, Sheet, Weapon
from rules.commands import Cover, Join, Place, SetMap, Start
from rules.model.grid import Grid
from tests.support import campaigns as made
from tests.support.seeding import GM, a_fight, fill_with_history, player

_BLADE = Weapon("Blade", 3, 4, sharpness="sharp")
_BOWS = tuple(Weapon(f"Bow {n}", 3, 4, kind="bow", range=100, hands=0, slot="stowed") for n in range(11))
_ARMY = Sheet("Red", health=999, speed=12, stride=30, weapons=(_BLADE,))
_FLIER = replace(_ARMY, flying=100, weapons=(_BLADE, *_BOWS))
_BREATHS = tuple(Manoeuvre(f"Breath {n}", 3, 4, reach=100, targets=20, effect=f"Fire {n}", damage=1) for n in range(8))
_DRAGON = replace(_FLIER, manoeuvres=_BREATHS)


def _battle(reds: int, sheet: Sheet, red: Seat, blue: Seat, *, wall: bool = False) -> Fight:
    """60 fighters on 52 by 52. With no `wall` between the sides, the reds cover their first."""
    seats = {id: red.but(name=f"Red {id}", group="Red") for id in range(1, reds + 1)}
    seats |= {id: blue.but(name=f"Blue {id - reds}", group="Blue") for id in range(reds + 1, 61)}
    draft = Draft(Fight("Battle", GM, seats=seats, window_seconds=600), 1, time.time(), lambda: 3)
    for id, seat in seats.items():
        draft.apply(Join(id, replace(sheet, reach=1 + (id <= reds)), "Party" if id <= reds else "Foes", seat.name))
    draft.apply(SetMap(Grid.blank(52, 52)))
    if wall:
        draft.apply(*(Place(id, (0, 0) if id == 1 else (20 + id // 30 * 3, id % 30)) for id in seats))
        draft.set(encounter=draft.encounter.but(grid=Grid.blank(52, 52).painted("wall", (14, 0), (14, 51))))
    draft.apply(*(Cover(id, 1) for id in range(2, reds + 1)), Start())
    advance.finish_step(draft)
    return draft.fight.but(deadline=None)


async def group_attack(run: Running, flying: int = 0) -> Burden:
    seats = Seat("", mode="strike-back"), Seat("", mode="defend-allies")
    channel = await a_table(run, _battle(30, replace(_ARMY, flying=flying), *seats))

    async def attack() -> None:
        await do(run, channel, "attack", target="Blue 1", character="Red (all)")
        await until(run, channel, lambda record: not record.fight.order and record.shown == record.seq)

    return attack


async def move_before_bystanders(run: Running) -> Burden:
    channel = await a_table(run, _battle(1, _FLIER, Seat(""), Seat(""), wall=True))

    async def move() -> None:
        for square in ("B2", "C3"):
            await do(run, channel, "move", to=square, character="Red 1")

    return move


async def menus_and_reports(run: Running) -> Burden:
    channel = await a_table(run, _battle(30, _FLIER, Seat(""), Seat("")))

    async def look() -> None:
        status = await do(run, channel, "status", "Red 1")
        buttons = dict(status.reply or {})
        await do(run, channel, "map show", "whole map")
        await do(run, channel, "odds", "to hit", target="Blue 1")
        await (await run.discord.autocomplete(channel, GM, "move", "to", to="A")).wait()
        menu = dict((await outcome(await run.discord.click(channel, GM, buttons, "More…"))).reply or {})
        for label in ("Move…", "Cover", "Formation"):
            await outcome(await run.discord.click(channel, GM, menu, label))
        plan = {"leader": "Red 2", "action": "quick", "target": "Blue 1", "character": "Red (all)"}
        await do(run, channel, "formation plan", "Red 3", **plan)
        await do(run, channel, "map create", width=52, height=51)
        await do(run, channel, "done", character="Red 1")
        await do(run, channel, "attack", target="Blue 2", character="Red 2")
        await do(run, channel, "gm resolve")
        await do(run, channel, "gm undo")

    return look


async def autoplayed_battle(run: Running, sheet: Sheet = _FLIER) -> Burden:
    channel = await a_table(run, _battle(30, sheet, Seat("", autoplay="hard"), Seat("", autoplay="hard")))

    async def watch() -> None:
        await do(run, channel, "gm skip")
        await until(run, channel, lambda record: record.fight.encounter.exchanges >= 4)
        await do(run, channel, "gm pause")

    return watch


async def importing(run: Running, fights: Callable[[], list[NewFight]]) -> Burden:
    file = {"saga.json.gz": made.first_format(fights())}
    return partial(bring_in, run.discord, await a_table(run, None), file, "Saga")


async def five_exports(run: Running) -> Burden:
    channel = await a_table(run, None)
    await made.store(run.bot.url, channel, made.ordinary_fights(208))

    async def ask() -> None:
        sent = [await run.discord.slash(channel, GM, "campaign export") for _ in range(5)]
        told = [(await outcome(asked)).text for asked in sent]
        assert "whole campaign" in told[0] and all("whole campaign" in x or "Try again" in x for x in told), told

    return ask


async def a_long_campaign(run: Running) -> Burden:
    home, away = await a_table(run, None), await a_table(run, None)
    await made.store(run.bot.url, home, made.ordinary_fights(5000))

    async def move_and_delete() -> None:
        await bring_in(run.discord, away, await export(run.discord, home), "Copy")
        await confirm(run, away, GM, await do(run, away, "campaign delete", "for good"), "is deleted")
        await asyncio.sleep(10)

    return move_and_delete


async def deleting_ones_data(run: Running) -> Burden:
    await fill_with_history(run.bot.url, 1000)
    await made.store(run.bot.url, await a_table(run, None), made.ordinary_fights(2000))
    messages = run.discord.add_channel(700_000_000_000_000_999, 0)

    async def delete() -> None:
        policy = await outcome(await run.discord.slash(messages, player(3), "privacy"))
        assert policy.reply
        question = await outcome(await run.discord.click(messages, player(3), policy.reply, "Delete my data"))
        await confirm(run, messages, player(3), question, "every server is deleted")

    return delete


async def simulations(run: Running) -> Burden:
    first, second, third = [await a_table(run, a_fight(10)) for _ in range(3)]

    async def simulate() -> None:
        async def meanwhile() -> None:
            await asyncio.sleep(5)
            async with asyncio.timeout(15):
                await do(run, third, "encounter simulate", "Plain play")

        long = (do(run, channel, "encounter simulate", "Plain play", seconds=60) for channel in (first, second))
        await asyncio.gather(meanwhile(), *long)

    return simulate


async def reviews(run: Running) -> Burden:
    channel, battle = await a_table(run, None), made.ordinary_fight(1, None, ("Duelist*30", "Ogre*30"), for_review=True)
    await made.store(run.bot.url, channel, [battle])

    async def review() -> None:
        history = await do(run, channel, "campaign history", "Fight 1")
        assert history.reply
        (select,) = history.reply["components"][0]["components"]
        picked = await run.discord.pick(channel, GM, history.reply, select["custom_id"], select["options"][0]["value"])
        await outcome(picked)
        await asyncio.sleep(1)
        report = channel.newest_with("Review")
        assert report
        for asked in [await run.discord.click(channel, player(n), report, "Review") for n in (1, 2, 3)]:
            assert "Review of" in (await outcome(asked)).text, asked.text

    return review


async def sheets_and_logs(run: Running) -> Burden:
    channel = await a_table(run, None)
    await made.store(run.bot.url, channel, [made.one_long_fight(10_000)])
    gear = {"weapons": [{"name": f"Stick {n}", "combat": 3} for n in range(12)], "health": 999, "damage": 900}
    sheets = json.dumps([{"name": f"Hero {n}"} | gear for n in range(500)]).encode()

    async def ask() -> None:
        await do(run, channel, "character import", "500", file=("heroes.json", sheets))
        await do(run, channel, "campaign rest", weeks=104, days_rested=7)
        await (await run.discord.autocomplete(channel, GM, "character show", "character", character="h")).wait()
        assert (await outcome(await run.discord.slash(channel, GM, "character export", all=True))).reply
        await do(run, channel, "encounter log", "turn")

    return ask


BURDENS: dict[str, Callable[[Running], Awaitable[Burden]]] = {
    "a group attack, 30 against 30": group_attack,
    "the same with flying 100": partial(group_attack, flying=100),
    "moves before 59 bystanders behind a wall": move_before_bystanders,
    "menus, reports and a formation of 60 fliers": menus_and_reports,
    "60 fliers on hard autoplay": autoplayed_battle,
    "the same with 8 manoeuvres of 20 targets": partial(autoplayed_battle, sheet=_DRAGON),
    "importing 10,000 empty fights": partial(importing, fights=partial(made.empty_fights, 10_000)),
    "importing 400 fights": partial(importing, fights=partial(made.ordinary_fights, 400, for_review=False)),
    "five exports of 208 fights": five_exports,
    "exporting, importing and deleting 5,000 fights": a_long_campaign,
    "/privacy in a direct message": deleting_ones_data,
    "two simulations of 60 s, and a third": simulations,
    "three reviews of 30 against 30": reviews,
    "500 sheets, and a log of 10,000 steps": sheets_and_logs,
    "a scene of 60 with portraits, and the largest pictures": largest_scene,
}
