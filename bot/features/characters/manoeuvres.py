"""/manoeuvre add, edit and remove, and turning a deed (an improvised action) into a manoeuvre. Only GMs grant one."""

import contextlib
from collections.abc import Callable
from dataclasses import replace

from bot import names, refusals
from bot.content import ready_gear
from bot.content.ready_gear import Fields
from bot.core import roster
from bot.core.context import FightContext
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm, require_gm
from bot.core.questions import may_ask
from bot.core.request import Reply, Request
from bot.core.seating import source_of
from bot.core.take_step import take_step_in
from bot.core.transactions import edit_campaign
from bot.errors import Stale
from bot.features.characters.gear import position
from bot.features.characters.saving import Numbers, edit_sheet, save_changed, save_new, saved_message, update_fights
from bot.features.encounters import aftermath_menu
from bot.features.encounters.aftermath import deeds_of
from bot.features.encounters.aftermath_menu import DeedChoice, DeedForm
from bot.features.encounters.history import latest_fight, load_campaign_fight
from bot.fight.spoils import ImprovisedDeed
from bot.fight.state import Fight, Grant
from bot.files.sheets import sheet_edits
from bot.files.sheets.sheet_fields import EFFECT, MANOEUVRE, SheetEntry
from bot.render.text import bold
from bot.store import characters
from bot.store.characters import Character
from rules import Invalid, Sheet
from rules.commands import SyncSheet
from rules.points.building import without

SheetFinder = Callable[[list[Character]], Character]
_NO_EFFECT = ("none", "-")


@may_ask("add-manoeuvre", "name like character fields")
async def add(request: Request, name: str, like: str | None, character: str | None, fields: Numbers) -> Reply:
    """Grants a manoeuvre. Its defaults come from the ready-made manoeuvre or improvised deed named by `like`."""
    model, find = ready_gear.named("manoeuvres", name), await _finder_by_name(request, character)
    if like is not None:
        context, deeds = await recent_deeds(request)
        models: list[tuple[str, Fields | ImprovisedDeed]] = [*ready_gear.MANOEUVRES.items()]
        models += aftermath_menu.by_description(deeds).items()
        found = names.find(like, models, "ready-made manoeuvre or deed")
        if context and isinstance(found, ImprovisedDeed):
            find = find if character else _finder_by_fighter(context.fight, found.declared.fighter)
        model = _as_a_manoeuvre(found) if isinstance(found, ImprovisedDeed) else found
    return await _grant(request, find, lambda sheet: _with_manoeuvre(sheet, fields | {"name": name}, model))


@may_ask("edit-manoeuvre", "name like character fields")
async def edit(request: Request, name: str, like: str | None, character: str | None, fields: Numbers) -> Reply:
    """Changes the given fields of a manoeuvre. With `like`, it is first reset to that ready-made manoeuvre."""

    def change(sheet: Sheet) -> Sheet:
        changes, at = sheet_edits.given(fields), position(sheet, "manoeuvres", name)
        if not changes and like is None:
            raise refusals.nothing_to_edit()
        if names.fold(str(changes.get("effect"))) in _NO_EFFECT and "effect" in changes:
            changes |= dict.fromkeys(EFFECT, "")
        if like is not None:
            model = names.find(like, ready_gear.MANOEUVRES.items(), "ready-made manoeuvre")
            changes = dict.fromkeys(MANOEUVRE, "") | model | {"name": sheet.manoeuvres[at].name} | changes
        return sheet_edits.with_gear(sheet, "manoeuvres", at, changes)

    return await _grant(request, await _finder_by_name(request, character), change)


async def remove(request: Request, name: str, character: str | None) -> Reply:
    """Takes a manoeuvre off a sheet. The sheet's owner may do this as well as a GM."""

    def change(sheet: Sheet) -> Sheet:
        return without(sheet, "manoeuvres", sheet.manoeuvres[position(sheet, "manoeuvres", name)])

    if is_gm(request, await campaign_of(request)):
        return await _grant(request, await _finder_by_name(request, character), change)
    return await edit_sheet(request, character, change)


@handles(DeedChoice)
async def offer_deed(request: Request, choice: DeedChoice) -> Reply:
    """Opens the form that turns an improvised deed into a manoeuvre, prefilled from the deed."""
    context = await load_campaign_fight(request, choice.fight)
    require_gm(request, context.campaign)
    deed = next((x for x in await deeds_of(context) if aftermath_menu.deed_value(x) == choice.value), None)
    if deed is None:
        raise Stale("That deed has been taken back. Use /manoeuvre add to grant it anyway.")
    fighter = deed.declared.fighter
    sheet = _finder_by_fighter(context.fight, fighter)(await context.sheets()).sheet
    model = _as_a_manoeuvre(deed) | {"name": sheet.name}
    drafted = sheet_edits.with_gear(replace(sheet, manoeuvres=()), "manoeuvres", 0, model).manoeuvres[0]
    return Reply(form=aftermath_menu.deed_form(sheet, deed, drafted, DeedForm(choice.fight, fighter)))


@handles(DeedForm)
async def keep_deed(request: Request, form: DeedForm) -> Reply:
    """Grants the manoeuvre that the submitted form describes."""
    context = await load_campaign_fight(request, form.fight)
    require_gm(request, context.campaign)
    fields = sheet_edits.from_lines(form.filled["numbers"], MANOEUVRE[1:]) | {"name": form.filled["name"]}
    find = _finder_by_fighter(context.fight, form.fighter)
    return replace(await _grant(request, find, lambda sheet: _with_manoeuvre(sheet, fields, {})), beside=True)


async def recent_deeds(request: Request) -> tuple[FightContext | None, list[ImprovisedDeed]]:
    """Returns the `latest_fight` and the actions improvised in it. The list is empty unless the caller is a GM."""
    context = await latest_fight(request)
    return context, await deeds_of(context) if context and context.is_gm else []


def _as_a_manoeuvre(deed: ImprovisedDeed) -> Fields:
    """Turns an improvised action into manoeuvre fields. If it hindered its target, so does the manoeuvre."""
    fields: Fields = {"cost": deed.declared.cost, "combat": deed.declared.modifier or None}
    if deed.stakes != "nothing":
        fields |= {"effect": "Hindered", "attack": -1 if deed.stakes == "-1" else -2, "rounds": 1}
    return fields


def _with_manoeuvre(sheet: Sheet, fields: Fields, model: Fields) -> Sheet:
    if any(names.key(x.name) == names.key(fields["name"]) for x in sheet.manoeuvres):
        manoeuvre = names.clean(fields["name"])
        raise Invalid(f"{sheet.name} already has {manoeuvre}. Use another name, or /manoeuvre edit.")
    return sheet_edits.with_gear(sheet, "manoeuvres", len(sheet.manoeuvres), fields, model)


async def _finder_by_name(request: Request, typed: str | None) -> SheetFinder:
    if typed is None:
        return lambda everyone: roster.find(request, everyone, None, gm=True)
    record = await request.app.batches.live_in(request.channel)
    return lambda everyone: roster.find_or_ready_made(everyone, typed, record.fight if record else None)


def _finder_by_fighter(fight: Fight, fighter: int) -> SheetFinder:
    def find(everyone: list[Character]) -> Character:
        if fighter in fight.seats and (source := source_of(fight.seats[fighter], everyone)):
            return source
        raise Invalid("The sheet of whoever did that deed is gone. Use /manoeuvre add, and name another character.")

    return find


async def _grant(request: Request, find: SheetFinder, change: Callable[[Sheet], Sheet]) -> Reply:
    """Changes manoeuvres on a sheet and in this channel's fight. A ready-made sheet first becomes an NPC sheet."""
    async with edit_campaign(request, gm=True) as edit:
        found = find(await characters.in_campaign(edit.conn, edit.campaign.id))
        if found.id:
            character = await save_changed(edit, found, change(found.sheet), purpose="gift")
        else:
            character = await save_new(request, edit, SheetEntry(change(found.sheet)), npc=True)
    fighting = await update_fights(request, edit, [character])
    copied = f"{bold(character.name)} is now an NPC sheet of your own, which takes the ready-made one's place here."
    remarks = [] if found.id else [copied]
    if await _bring_into_this_fight(request, edit.campaign.id, character, found.sheet):
        fighting, remarks = [], [*remarks, "It counts in this fight at once."]
    return Reply(saved_message(character, edit.campaign.settings.budget, fighting, " ".join(remarks)))


async def _bring_into_this_fight(request: Request, campaign: int, character: Character, old: Sheet) -> bool:
    """Copies the character's manoeuvres, but nothing else on its sheet, to its fighters in this channel's fight.

    Returns False if it is not in a started fight here. /gm undo also restores the stored sheet's `old` manoeuvres.
    """
    record = await request.app.batches.live_in(request.channel)
    if not record or record.campaign.id != campaign:
        return False
    if record.fight.mode.uses_copies or record.fight.encounter.phase == "setup":
        return False
    with contextlib.suppress(Stale):
        async with take_step_in(request, record) as step:
            own = [f for f in step.encounter if source_of(step.fight.seats[f.id], [character]) is character]
            synced = [SyncSheet(f.id, replace(f.own_sheet, manoeuvres=character.sheet.manoeuvres)) for f in own]
            if changes := [x for x in synced if x.sheet != step.encounter[x.fighter].own_sheet]:
                step.draft.grant = Grant(changes[0].fighter, old.manoeuvres, character.sheet.manoeuvres)
                await step.apply_undoable(*changes)
        return bool(own)
    return False
