"""/encounter join, and the lobby's buttons for joining, picking a side, and bringing back the last party."""

from dataclasses import replace

from bot import names, refusals
from bot.controls.channel import JoinButton, SamePartyButton, SideMenuButton
from bot.core import roster
from bot.core.budgeting import apply_budget
from bot.core.context import FightContext, load_fight
from bot.core.handlers import handles
from bot.core.permissions import require_unbenched
from bot.core.presence import read_fight
from bot.core.request import Reply, Request, privately
from bot.core.seating import new_seat, side_named
from bot.core.step import FightStep
from bot.core.take_step import take_step
from bot.core.transactions import transaction
from bot.errors import Expired, Forbidden
from bot.features.encounters import joining_menus
from bot.features.encounters.joining_menus import HeroChoice, SideChoice
from bot.features.encounters.sheet_sync import name_after_sync
from bot.features.matches import entering
from bot.fight import casting
from bot.fight.history import carried_damage
from bot.fight.seat import Seat
from bot.fight.state import PARTY, Fight
from bot.files import ready_sheets
from bot.render.audit import audit_lines
from bot.render.text import bold, escape, listing, mention
from bot.store import audit, characters, fights
from bot.store.characters import Character
from rules import Fighter, Illegal, Invalid, Sheet
from rules.commands import Leave, Return
from rules.events import Changed


def _seat_left_by(context: FightContext, character: Character) -> int | None:
    newest_first = reversed(list(context.encounter.absent))
    return next((id for id in newest_first if context.fight.seats[id].character == character.id), None)


def _add_character(step: FightStep, character: Character, side: str | None, player: int | None = None) -> int:
    """Adds the character to the fight and returns its fighter id. If it was here before, it gets its old fighter."""
    if character.encounter == step.fight_id:
        raise Illegal(f"{character.name} is already in this fight. Name another character, or see /status.")
    if character.encounter is not None:
        raise Illegal(
            f"{character.name} is already in another fight. "
            "Its player takes it out with /encounter leave, from any channel."
        )
    seating = {
        "user": player or character.owner,
        "owner": character.owner,
        "mode": character.reactions or "ask",
        "keep": character.keep,
        "portrait": character.portrait,
    }
    id = _seat_left_by(step, character)
    if id is None:
        name = names.unused(character.name, (fighter.name for fighter in step.encounter))
        seat = Seat(name, character=character.id, joined_with=character.damage).but(**seating)
        joining = new_seat(step, seat, character.sheet, side or PARTY, damage=character.damage)
        step.draft.apply_undoable(joining)
        return joining.fighter
    casting.require_room(step.fight, 1)
    fighter = step.encounter.absent[id]
    carried_damage.note_return(step.draft, id, character.damage, fighter.damage)
    step.draft.update_seat(id, **seating)
    # Once the fight has begun, edits to the sheet take effect only through /gm sync-sheet.
    sheet = character.sheet if step.encounter.phase == "setup" else replace(fighter.own_sheet, name=character.name)
    name = name_after_sync(step.encounter, step.fight.seats[id], fighter, sheet)
    step.draft.apply_undoable(Return(id, sheet, side or fighter.side, name, character.damage))
    return id


async def _add_hero(step: FightStep, hero: Sheet, user: int, side: str | None, everyone: list[Character]) -> int:
    """Adds a ready-made hero to the fight. Once every check has passed, saves it as the user's own character."""
    roster.require_room(everyone, 1)
    if not step.is_gm:
        roster.require_room_for_a_player(everyone, user, 1)
    taken = [*(c.name for c in everyone if not c.npc), *(f.name for f in step.encounter)]
    character = roster.copy_of(hero, user, taken)
    character = apply_budget(step.campaign, character, character.sheet, by_gm=step.is_gm)
    fighter = await step.compute(_add_character, step, character, side)
    async with transaction(step.request) as conn:
        id = await characters.create(conn, step.campaign.id, character)
        await characters.activate(conn, step.campaign.id, user, id)
        about = audit_lines.about(replace(character, id=id), sheet=True)
        line = audit.Line(step.draft.now, user, audit_lines.made(character.sheet), about)
        await audit.record(conn, step.campaign.id, [line])
    step.draft.update_seat(fighter, character=id)
    return fighter


@handles(JoinButton)
async def join(
    request: Request, character: str | None = None, side: str | None = None, player: int | None = None
) -> Reply:
    """Adds one of the caller's characters to the fight. A GM can add one for any `player`.

    If the player has no character, offers the ready-made heroes. In a match, a copy of the character joins.
    """
    user = player or request.user
    async with take_step(request, gm=user != request.user) as step:
        if step.fight.mode.uses_copies:
            if side is not None or user != request.user:
                raise Forbidden("Everyone enters a spar or duel for themselves. Leave player and side out.")
            return await entering.enter(step, character)
        if user != request.user and user in step.campaign.benched:
            raise Illegal("That member is benched. Use /gm unbench first.")
        everyone, team = await step.sheets(), None if side is None else side_named(step, side)
        theirs = [c for c in everyone if c.owner == user or _was_lent(step, c, user)]
        their_ids = {c.id for c in theirs}
        chosen = _choose(step, character, theirs, [c for c in everyone if c.id not in their_ids], player)
        if isinstance(chosen, Sheet):
            fighter = await _add_hero(step, chosen, user, team, everyone)
        elif chosen:
            played_by = user if player or chosen.id in their_ids else None
            fighter = await step.compute(_add_character, step, chosen, team, played_by)
    if chosen is None:
        budget = 0 if step.is_gm else step.campaign.settings.budget
        return Reply(joining_menus.hero_menu(step.view, user, team or PARTY, budget))
    seat = step.fight.seats[fighter]
    if isinstance(chosen, Character) and step.encounter[fighter].own_sheet != chosen.sheet:
        return privately(
            f"{bold(seat.name)} comes back on the sheet that it left with, until a GM uses /gm sync-sheet."
        )
    if step.fight.by_post and seat.user == request.user and seat.mode == "ask":
        return Reply(joining_menus.offer_to_strike_back(step.view, fighter))
    if player and seat.owner != player:
        return privately(
            f"{mention(seat.user)} plays {bold(seat.name)} in this fight, and it stays {mention(seat.owner)}'s "
            "character. After the fight, /character give hands it over for good."
        )
    return Reply(if_nothing_else=f"You are in, as {bold(seat.name)}. /character show has your sheet.")


@handles(SideMenuButton)
async def offer_sides(request: Request) -> Reply:
    """Shows the menu of sides."""
    context = await read_fight(request)
    require_unbenched(request, context.campaign)
    return Reply(joining_menus.side_menu(context.public_view))


@handles(SideChoice)
async def take_side(request: Request, choice: SideChoice) -> Reply:
    """Joins on the picked side. A caller who is already in the lobby switches to that side."""
    side = choice.value.removeprefix("=")
    if not _own_in_the_lobby(request, (await load_fight(request)).fight):
        return await join(request, side=side)
    async with take_step(request) as step:
        team = side_named(step, side)
        for f in (fighter for fighter in _own_in_the_lobby(request, step.fight) if fighter.side != team):
            with step.draft.without_logging():
                await step.apply_undoable(Leave(f.id), Return(f.id, f.own_sheet, team, f.name, f.damage))
            step.draft.entries.append(Changed("side", f.id, text=team))
    return privately(f"You are on the side of {bold(team)}.")


def _own_in_the_lobby(request: Request, fight: Fight) -> list[Fighter]:
    is_a_lobby = fight.encounter.phase == "setup" and not fight.mode.uses_copies
    return [fighter for fighter in fight.encounter if is_a_lobby and fight.seats[fighter.id].user == request.user]


def _was_lent(context: FightContext, character: Character, user: int) -> bool:
    """Whether the user was playing someone else's character here, and took it out of the fight themselves."""
    id = _seat_left_by(context, character)
    seat = None if id is None else context.fight.seats[id]
    return seat is not None and (seat.user, seat.taken_out_by, seat.owner) == (user, user, character.owner)


def _choose(
    step: FightStep, typed: str | None, theirs: list[Character], rest: list[Character], player: int | None
) -> Character | Sheet | None:
    """Returns the character or ready-made hero to join with, if there is one. A GM may name anyone's character."""
    if typed is None:
        user = player or step.request.user
        return roster.active([c for c in theirs if c.owner == user] or theirs)
    others = [(c.name, c) for c in rest if not c.npc]
    # When a GM joins for a player, a hero's name means a new hero, not someone else's character of that name.
    lendable = [(name, c) for name, c in others if step.is_gm and not (player and name in ready_sheets.HEROES)]
    own: list[tuple[str, Character | Sheet]] = [*((c.name, c) for c in theirs), *lendable]
    taken = {names.key(name) for name, _ in own}
    own += [(name, hero.sheet) for name, hero in ready_sheets.HEROES.items() if names.key(name) not in taken]
    if not names.whole_matches(typed, own):
        fits = names.whole_matches if names.matches(typed, own) else names.matches
        if found := fits(typed, others):
            raise refusals.not_yours_to_join_with(found[0][0])
        if step.is_gm and (found := names.whole_matches(typed, [(c.name, c) for c in rest if c.npc])):
            raise Invalid(
                f"{found[0][0]} is an NPC sheet. Use /encounter add, and /gm set controller to hand it to a player."
            )
    sheets = [c for _, c in own if isinstance(c, Character)]
    mentions = names.OtherMeanings[Character | Sheet](roster.by_mention(sheets))
    return names.find(typed, own, "character", other_meanings=mentions)


@handles(HeroChoice)
async def join_as_hero(request: Request, choice: HeroChoice) -> Reply:
    """Joins with the ready-made hero that was picked. Refuses a second pick from the same menu."""
    user = choice.user
    async with take_step(request, gm=user != request.user) as step:
        if any(step.fight.seats[fighter.id].user == user for fighter in step.encounter):
            raise Expired("That menu has been used. /encounter join with character adds another fighter.")
        sheet = names.find(choice.hero, ((name, found.sheet) for name, found in ready_sheets.HEROES.items()), "hero")
        team = side_named(step, choice.side.name)
        fighter = await _add_hero(step, sheet, user, team, await step.sheets())
    if step.fight.by_post and user == request.user:
        return Reply(joining_menus.offer_to_strike_back(step.view, fighter))
    return Reply(joining_menus.welcome(step.view, fighter))


@handles(SamePartyButton)
async def same_party(request: Request) -> Reply:
    """Adds the player characters of the last fight, preferring the last fight in this channel."""
    async with take_step(request, gm=True) as step:
        async with request.app.db.read() as conn:
            past = await fights.in_campaign(conn, step.campaign.id, ended=True, limit=25, with_matches=False)
        past = [record for record in past if record.fight.characters]
        last = next((record for record in past if record.channel == request.channel), next(iter(past), None))
        if last is None:
            raise Illegal("No party has fought in this campaign yet. Each player presses Join.")
        party = [(c, last.fight.characters[c.id]) for c in await step.sheets() if c.id in last.fight.characters]
        free = [(c, fighter) for c, fighter in party if c.encounter is None and c.owner not in step.campaign.benched]
        if not free:
            raise Illegal("Everyone from last time is already in a fight, benched or deleted. Use /encounter join.")
        for character, fighter in free:
            await step.compute(_add_character, step, character, fighter.side)
    missing = [escape(c.name) for c, fighter in party if (c, fighter) not in free and c.encounter != step.fight_id]
    return privately(f"Left out, being in another fight or benched: {listing(missing)}.") if missing else Reply()
