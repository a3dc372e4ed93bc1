"""Getting fighters into an encounter, and out of it."""

from itertools import count

from bot import content, names
from bot.call import Call, Reply, privately
from bot.errors import Forbidden
from bot.fight.state import Seat
from bot.render import lobby_menus
from bot.render.message import page_asked
from bot.render.text import bold, escape, listing
from bot.store import characters, fights
from bot.store.characters import Character
from bot.usecases import roster
from bot.usecases.rights import campaign_of, is_gm, require_gm, transaction, within
from bot.usecases.stepping import Step, step, step_elsewhere
from bot.usecases.table import Table
from rules import Ambiguous, Illegal, Sheet
from rules.commands import Join, Leave
from rules.state import MAX_FIGHTERS
from rules.tactics import Mode

PARTY, FOES = "Party", "Foes"


def side_named(table: Table, typed: str | None, default: str) -> str:
    """A side that exists, if the text names it; else a new one."""
    name = default if typed is None else names.clean_name(typed)
    sides = dict.fromkeys((*(fighter.side for fighter in table.e), PARTY, FOES))
    found = names.matches(name, [(side, side) for side in sides])
    if len(found) > 1:
        raise Ambiguous(f"“{name}” could be the side {' or '.join(side for side, _ in found)}. Type more of the name.")
    return found[0][1] if found else name


async def _sheets(s: Table) -> list[Character]:
    async with s.call.app.db.read() as conn:
        return await characters.in_campaign(conn, s.record.campaign.id)


def _seat(s: Step, seat: Seat, sheet: Sheet, side: str, **more: object) -> Join:
    id = max(s.fight.seats, default=0) + 1
    s.d.set(seats={**s.fight.seats, id: seat})
    return Join(id, sheet, side, seat.name, **more)  # type: ignore[arg-type]


def _bring(s: Step, character: Character, side: str) -> int:
    if character.encounter is not None:
        where = "this" if character.encounter == s.record.id else "another"
        raise Illegal(f"{character.name} is already in {where} fight. /encounter leave takes it out, from any channel.")
    name = names.unused(character.name, (fighter.name for fighter in s.e))
    seat = Seat(name, character.owner, character.id, mode=character.reactions or "ask", keep=character.keep)
    s.d.change(joining := _seat(s, seat, character.sheet, side, damage=character.damage))
    return joining.fighter


async def _bring_hero(s: Step, hero: Sheet, user: int, side: str, everyone: list[Character]) -> int:
    """The ready-made hero becomes the user's own character, once nothing else can refuse."""
    roster.require_room(everyone, 1)
    character = roster.copy_of(hero, user, [*(c.name for c in everyone if not c.npc), *(f.name for f in s.e)])
    fighter = _bring(s, character, side)
    async with transaction(s.call) as conn:
        id = await characters.create(conn, s.record.campaign.id, character)
        await characters.activate(conn, s.record.campaign.id, user, id)
    s.d.reseat(fighter, character=id)
    return fighter


async def join(call: Call, character: str | None = None, side: str | None = None, player: int | None = None) -> Reply:
    user = player or call.user
    async with step(call, gm=user != call.user) as s:
        if user != call.user and user in s.record.campaign.benched:
            raise Illegal("That member is benched. Use /gm unbench first.")
        everyone, team = await _sheets(s), side_named(s, side, PARTY)
        theirs = [c for c in everyone if c.owner == user]
        chosen = _choose(s, character, theirs, [c for c in everyone if not c.npc and c.owner != user], player)
        if isinstance(chosen, Sheet):
            fighter = await _bring_hero(s, chosen, user, team, everyone)
        elif chosen:
            fighter = _bring(s, chosen, team)
    if chosen is None:
        return Reply(lobby_menus.hero_menu(s.view, content.HEROES, user, team))
    if s.fight.by_post and s.fight.seats[fighter].user == call.user and s.fight.seats[fighter].mode == "ask":
        return Reply(lobby_menus.offer_to_strike_back(s.view, fighter))
    return Reply(if_nothing_else=f"You are in, as {bold(s.fight.seats[fighter].name)}. /character show has your sheet.")


def _choose(
    s: Step, typed: str | None, theirs: list[Character], others: list[Character], player: int | None
) -> Character | Sheet | None:
    if typed is None:
        return roster.active(theirs)
    own: list[tuple[str, Character | Sheet]] = [
        (c.name, c) for c in (*theirs, *(others if s.is_gm and not player else ()))
    ]
    taken = {names.key(name) for name, _ in own}
    heroes = [(name, hero.sheet) for name, hero in content.HEROES.items() if names.key(name) not in taken]
    if not names.matches(typed, own + heroes) and (found := names.matches(typed, [(c.name, c) for c in others])):
        raise Forbidden(f"{found[0][0]} is someone else's character. Use one of your own, or /character create.")
    return names.find(typed, own + heroes, "character")


async def join_as_hero(call: Call, user: str, side: str, hero: str) -> Reply:
    """A second choice from the same menu is a repeated click, not a second hero."""
    async with step(call, gm=int(user) != call.user) as s:
        if any(s.fight.seats[fighter.id].user == int(user) for fighter in s.e):
            raise Illegal("That menu has been used. /encounter join with character adds another fighter.")
        sheet = names.find(hero, ((name, found.sheet) for name, found in content.HEROES.items()), "hero")
        team = side_named(s, lobby_menus.side_from(side), PARTY)
        fighter = await _bring_hero(s, sheet, int(user), team, await _sheets(s))
    if s.fight.by_post and int(user) == call.user:
        return Reply(lobby_menus.offer_to_strike_back(s.view, fighter))
    return Reply(lobby_menus.welcome(s.view, fighter))


async def same_party(call: Call) -> Reply:
    async with step(call, gm=True) as s:
        async with call.app.db.read() as conn:
            past = await fights.in_campaign(conn, s.record.campaign.id, ended=True, limit=25)
        past = [record for record in past if record.fight.characters]
        last = next((record for record in past if record.channel == call.channel), next(iter(past), None))
        if last is None:
            raise Illegal("No party has fought in this campaign yet. Each player presses Join.")
        party = [(c, last.fight.characters[c.id]) for c in await _sheets(s) if c.id in last.fight.characters]
        free = [
            (c, fighter) for c, fighter in party if c.encounter is None and c.owner not in s.record.campaign.benched
        ]
        if not free:
            raise Illegal("Everyone from last time is already in a fight, benched or deleted. Use /encounter join.")
        for character, fighter in free:
            _bring(s, character, fighter.side)
    missing = [escape(c.name) for c, fighter in party if (c, fighter) not in free and c.encounter != s.record.id]
    return Reply(lobby_menus.left_out(listing(missing)) if missing else None)


def foes_of(sheets: list[Character]) -> list[tuple[str, Character]]:
    """The campaign's NPC sheets, then the ready-made ones whose names those have not taken."""
    own = [(c.name, c) for c in sheets if c.npc]
    taken = {names.key(name) for name, _ in own}
    ready = {**content.FOES, **content.HEROES}
    return own + [(name, Character(foe.sheet, npc=True)) for name, foe in ready.items() if names.key(name) not in taken]


async def add(
    call: Call,
    character: str,
    how_many: int = 1,
    side: str | None = None,
    name: str | None = None,
    hidden: bool = False,
    surprised: bool = False,
    reactions: Mode | None = None,
) -> Reply:
    async with step(call, gm=True) as s:
        within("a count", how_many, 1, MAX_FIGHTERS)
        foe = names.find(character, foes_of(await _sheets(s)), "NPC sheet or ready-made foe")
        base, team = foe.name if name is None else names.clean_name(name), side_named(s, side, FOES)
        seat = Seat(
            base, template=foe.id or None, ready_made=None if foe.id else foe.name, hidden=hidden,
            mode=reactions or foe.reactions or s.record.campaign.npc_reactions, keep=foe.keep, group=base,
        )  # fmt: skip
        batch = max(s.fight.seats, default=0) + 1
        s.d.change(
            *[
                _seat(s, seat.but(name=each), foe.sheet, team, damage=foe.damage, batch=batch, surprised=surprised)
                for each in _names_for(s, base, how_many)
            ]
        )
    return Reply()


def _names_for(table: Table, base: str, how_many: int) -> list[str]:
    """One copy keeps the name, unless the fight has had one before; more are numbered on from the last."""
    taken = {names.key(seat.name) for id, seat in table.fight.seats.items() if id in table.e.fighters}
    kin = sum(table.fight.seats[fighter.id].group == base for fighter in table.e)
    if how_many == 1 and not kin and names.key(base) not in taken:
        return [base]
    free = (
        name
        for n in count(2 if names.key(base) in taken else 1)
        if names.key(name := names.numbered(base, n)) not in taken
    )
    return [next(free) for _ in range(how_many)]


async def foe_menu(call: Call, which: str = "count", how_many: str = "1", value: str = "1") -> Reply:
    page = page_asked(value)
    if which != "count" and page is None:
        await add(call, value.removeprefix("="), int(how_many))
    async with step(call) as s:
        require_gm(call, s.record.campaign)
        foes = foes_of(await _sheets(s))
    return Reply(lobby_menus.foe_menu(s.view, foes, content.FOES, int(value if which == "count" else how_many), page))


async def leave(call: Call, character: str | None) -> Reply:
    """Works from any channel of the server, so that no character is stuck in a fight that nobody can reach."""
    campaign = await campaign_of(call)
    async with call.app.db.read() as conn:
        records = await fights.with_characters_of(conn, call.server, call.user)
        here = await fights.live_in(conn, call.channel)
        owned = set(await characters.ids_of(conn, call.user))
    records = [*([here] if here else []), *(record for record in records if not here or record.id != here.id)]
    theirs = [
        (fighter.name, (record, fighter.id))
        for record in records
        for fighter in record.fight.encounter
        if (seat := record.fight.seats[fighter.id]).character in owned
        or (seat.user == call.user and seat.character is None)
        or (character is not None and record is here and is_gm(call, campaign))
    ]
    if not theirs:
        raise Illegal("You have no fighter in any encounter. A GM takes others out with /gm remove.")
    nearest = [pair for pair in theirs if pair[1][0] is here] or theirs
    if character is None and len(nearest) > 1:
        raise Ambiguous(f"Name who leaves, with character: {', '.join(name for name, _ in nearest[:12])}.")
    record, fighter = nearest[0][1] if character is None else names.find(character, theirs, "fighter of yours")
    async with step_elsewhere(call, record) as s:
        s.audited = True
        s.d.change(Leave(fighter))
    return (
        Reply() if record is here else privately(f"{bold(s.fight.seats[fighter].name)} leaves {escape(s.fight.name)}.")
    )
