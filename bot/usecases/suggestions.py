"""What autocomplete offers. It is built from the caller's view, and whatever is picked is checked like typed text."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot import content, names
from bot.call import Call
from bot.content import manual
from bot.fight.state import FOES, PARTY
from bot.render import counters
from bot.render import sheets as layout
from bot.store import campaigns as campaign_store
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases import actions, roster
from bot.usecases.foes import foes_of
from bot.usecases.intents import PLANNABLE
from bot.usecases.rights import find_campaign, is_gm
from bot.usecases.table import Table, load
from rules import Fighter, Refusal, legal_targets, may_act
from rules.deeds import BY_WORD
from rules.grid import square_name
from rules.movement import allowance, reachable

Suggestions = list[tuple[str, str]]
"""Each is a value, and what to say about it."""
Filled = Mapping[str, Any]
"""The command's other options, as far as they are known."""
Source = Callable[[Call, Filled], Awaitable[Suggestions]]
FOR_AN_ACTION = "for an action"
"""In `Filled`: the command would answer a window, so typing it makes the window wait."""


def narrowed(offered: Suggestions, typed: str) -> Suggestions:
    wanted = names.fold(typed.split(names.DETAIL)[0])
    fitting = [pair for pair in dict(offered).items() if wanted in names.fold(pair[0])]
    return sorted(fitting, key=lambda pair: not names.fold(pair[0]).startswith(wanted))


async def _table(call: Call, filled: Filled) -> Table:
    table = Table(call, await load(call))
    if filled.get(FOR_AN_ACTION):
        actions.note_typing(table)
    return table


def _actor(table: Table, filled: Filled) -> Fighter | None:
    """As the caller sees it, and only if they may play it."""
    if filled.get("character"):
        return table.view.e[table.choose(filled["character"])[0].id]
    mine = [fighter for fighter in may_act(table.e) if table.is_mine(fighter)] or table.mine()
    return table.view.e[mine[0].id] if mine else None


def _described(table: Table, fighters: list[Fighter], *, groups: bool = False) -> Suggestions:
    view = table.view
    wholes = [(name, "the whole group") for name, ref in table.choices(fighters) if ref < 0 and groups]
    return wholes + [(f.name, f"{f.side}, {counters.standing(view, view.e[f.id])}") for f in fighters]


async def targets(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    actor = _actor(table, filled)
    if actor is None:
        return _described(table, list(table.e))
    now = filled.get(FOR_AN_ACTION) and table.e.exchange
    others = legal_targets(table.e, actor) if now else [other for other in table.e if other.id != actor.id]
    return _described(table, sorted(others, key=lambda other: (other.side == actor.side, not other.awake)))


async def allies(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    mine = table.choose(filled["character"]) if filled.get("character") else table.mine()
    return _described(
        table, [f for f in table.e if not mine or any(f.side == own.side and f.id != own.id for own in mine)]
    )


async def own_fighters(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    able = {fighter.id for fighter in may_act(table.e)}
    playable = list(table.e) if table.is_gm else table.mine()
    return _described(table, sorted(playable, key=lambda f: (not table.is_mine(f), f.id not in able)), groups=True)


async def fighters(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    return _described(table, list(table.e))


async def fighters_or_groups(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    return _described(table, list(table.e), groups=True)


async def or_none(source: Source, call: Call, filled: Filled) -> Suggestions:
    """Autocomplete has no way to show a refusal."""
    try:
        return await source(call, filled)
    except Refusal:
        return []


async def fighters_or_sheets(call: Call, filled: Filled) -> Suggestions:
    everyone, _ = await _sheets(call)
    resting = [(c.name, f"between fights, damage {c.damage}") for c in everyone if not c.npc and not c.encounter]
    return await or_none(fighters_or_groups, call, filled) + resting


async def own_fighters_or_sheets(call: Call, filled: Filled) -> Suggestions:
    return await or_none(own_fighters, call, filled) or await own_sheets(call, filled)


async def weapons(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    if (actor := _actor(table, filled)) is None:
        return []
    about = {
        w.name: f"{w.slot if w in actor.sheet.weapons else 'always at hand'}, {layout.weapon(w)}"
        for w in (*actor.sheet.at_hand, *actor.sheet.weapons)
    }
    if filled.get("action") == "pick-up":
        about = {x.weapon.name: f"at {square_name(x.square)}" if x.square else "on the ground" for x in table.e.dropped}
    return [(name, about[name]) for name in actions.weapon_names(table, actor, filled.get("action"))]


async def destinations(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    actor, e = _actor(table, filled), table.view.e
    others = [f for f in e if f.awake and (actor is None or f.id != actor.id)]
    others.sort(key=lambda f: actor is not None and f.side == actor.side)
    ways = [(f"{way} {other.name}", "") for other in others for way in ("toward", "away from")]
    if actor is None or e.grid is None:
        return ways
    routes = sorted(reachable(e, actor, allowance(e, actor)).items())
    squares = [(square_name(at), f"{route.length:.1f} m, {e.grid.terrain(at)}") for at, route in routes if route.length]
    lying = [(f"toward {square_name(x.square)}", f"where {x.weapon.name} lies") for x in e.dropped if x.square]
    return ways[:6] + lying + squares + ways[6:]


async def sides(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    return [(side, "") for side in (*(fighter.side for fighter in table.e), PARTY, FOES)]


async def effects(call: Call, filled: Filled) -> Suggestions:
    table = await _table(call, filled)
    return [(effect.name, "") for fighter in table.view.e for effect in fighter.effects]


async def _sheets(call: Call) -> tuple[list[Character], bool]:
    if (campaign := await find_campaign(call)) is None:
        return [], False
    async with call.app.db.read() as conn:
        return await characters.in_campaign(conn, campaign.id), is_gm(call, campaign)


async def sheets(call: Call, filled: Filled) -> Suggestions:
    everyone, gm = await _sheets(call)
    return [(name, "NPC" if c.npc else "") for name, c in roster.named(everyone, gm=gm)]


async def own_sheets(call: Call, filled: Filled) -> Suggestions:
    everyone, gm = await _sheets(call)
    return [(name, "NPC" if c.npc else "") for name, c in roster.named(everyone, gm=gm) if gm or c.owner == call.user]


async def joinable(call: Call, filled: Filled) -> Suggestions:
    everyone, gm = await _sheets(call)
    own = [(c.name, "") for c in everyone if not c.npc and not c.encounter and (gm or c.owner == call.user)]
    return own + [(name, hero.about) for name, hero in content.HEROES.items() if name not in dict(own)]


async def foes(call: Call, filled: Filled) -> Suggestions:
    everyone, gm = await _sheets(call)
    about = {ready.sheet.name: ready.about for ready in content.everyone()}
    return [(name, "your NPC sheet" if foe.id else about[name]) for name, foe in foes_of(everyone if gm else [])]


async def _carried(call: Call, filled: Filled) -> Character:
    everyone, gm = await _sheets(call)
    return roster.require_theirs(call, roster.find(call, everyone, filled.get("character") or None, gm=gm), gm=gm)


async def carried_weapons(call: Call, filled: Filled) -> Suggestions:
    return [(weapon.name, layout.weapon(weapon)) for weapon in (await _carried(call, filled)).sheet.weapons]


async def worn_armor(call: Call, filled: Filled) -> Suggestions:
    return [(piece.name, layout.armor(piece)) for piece in (await _carried(call, filled)).sheet.armor]


async def campaigns(call: Call, filled: Filled) -> Suggestions:
    async with call.app.db.read() as conn:
        return [(campaign.name, "") for campaign in await campaign_store.on_server(conn, call.server)]


async def fights_set_aside(call: Call, filled: Filled) -> Suggestions:
    if (campaign := await find_campaign(call)) is None or not is_gm(call, campaign):
        return []
    async with call.app.db.read() as conn:
        return [(r.fight.name, "") for r in await fights.in_campaign(conn, campaign.id, ended=False) if not r.live]


async def ready_made_sheets(call: Call, filled: Filled) -> Suggestions:
    return [(ready.sheet.name, ready.about) for ready in content.everyone()]


def _fields(gear: Mapping[str, Mapping[str, Any]]) -> Suggestions:
    return [(name, ", ".join(f"{k} {v}" for k, v in fields.items() if k != "name")) for name, fields in gear.items()]


async def ready_made_weapons(call: Call, filled: Filled) -> Suggestions:
    return _fields(content.WEAPONS)


async def ready_made_armor(call: Call, filled: Filled) -> Suggestions:
    return _fields(content.ARMOR)


async def arenas(call: Call, filled: Filled) -> Suggestions:
    return [(name, f"{grid.width} by {grid.height}") for name, grid in content.ARENAS.items()]


async def plannable(call: Call, filled: Filled) -> Suggestions:
    rows = {word: f"{deeds[0].cost}: {deeds[0].summary}" for word, deeds in BY_WORD.items()}
    return [(word, rows.get(word, "quick: move with the leader")) for word in PLANNABLE]


async def rule_topics(call: Call, filled: Filled) -> Suggestions:
    return [(topic, page.title) for topic, page in manual.rules().items()]


async def help_topics(call: Call, filled: Filled) -> Suggestions:
    return [(topic, page.title) for topic, page in manual.help_pages().items()]
