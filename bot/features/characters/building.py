"""/character build: making or improving a character by buttons.

The work so far is a draft, which is stored as a question. So it outlives a restart, and changes nothing until saved.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot import clock, content, names, refusals
from bot.controls.general import OpenBuilderButton
from bot.controls.paging import PageOf, page_asked
from bot.core import roster
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm, require_unbenched
from bot.core.request import Reply, Request, privately
from bot.core.transactions import edit_locked, lock_campaign, transaction
from bot.errors import Expired, Stale
from bot.features.characters import builder_menu as layout
from bot.features.characters.builder_menu import Bench, BuildButton, BuildChoice, BuildNameForm, part_key
from bot.features.characters.saving import (
    by_name_or_id,
    namesake,
    pass_on_to_fights,
    require_free_name,
    save_changed,
    save_new,
    saved_message,
)
from bot.files import ready_sheets
from bot.files.sheets.sheet_fields import SheetEntry
from bot.store import characters, questions
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Invalid, Sheet, Skill
from rules.model.sheet import check_sheet
from rules.points.building import Part, owner_of, parts_of, rebased, stepped, wielding, with_items, with_weapon, without

_KEY = "build"
_NAMELESS = "Nameless"


@dataclass
class _Draft:
    """It is stored, so a new field needs a default."""

    campaign: int
    name: str = ""
    """The name that was given to it, if any."""
    sheet: Sheet | None = None
    """None until it has been said what to start from."""
    character: int = 0
    """The one that is being improved."""
    base: Sheet | None = None
    """That one's sheet when the draft last saw it."""


_DRAFT = TypeAdapter(_Draft)


class _Work:
    """A draft with the campaign as it is now. Making one checks that the caller may still work on it."""

    def __init__(self, request: Request, campaign: Campaign, everyone: list[Character], id: int, draft: _Draft) -> None:
        self.request, self.campaign, self.everyone, self.id, self.draft = request, campaign, everyone, id, draft
        self.character: Character | None = None
        if draft.campaign != campaign.id:
            raise Stale("This channel plays another campaign now. /character build opens a builder for that one.")
        require_unbenched(request, campaign)
        roster.require_editing(request, campaign)
        if draft.character:
            self.improve(draft.character)

    def improve(self, typed: str | int | None) -> None:
        """Has the draft follow that character's sheet, with whatever has been changed in it so far."""
        gm, draft = is_gm(self.request, self.campaign), self.draft
        found = roster.require_theirs(self.request, by_name_or_id(self.request, self.everyone, typed, gm=gm), gm=gm)
        if draft.sheet and draft.base and draft.character == found.id:
            draft.sheet = rebased(draft.sheet, draft.base, found.sheet)
        else:
            draft.sheet = found.sheet
        self.character, draft.character, draft.base = found, found.id, found.sheet

    def rename(self, typed: str) -> None:
        """Gives the draft that name, unless it is taken."""
        name = names.clean_name(typed)
        if self.character:
            require_free_name(self.everyone, self.character, name)
        elif namesake(self.everyone, name, npc=False):
            raise refusals.character_name_taken(name)
        self.draft.name = name

    @property
    def name(self) -> str:
        """What it would be saved as. Empty if it has no name yet."""
        return self.draft.name or (self.character.name if self.character else "")

    @property
    def sheet(self) -> Sheet:
        """The draft's sheet, under its name. A button that is pressed after Restart finds a blank one."""
        sheet = self.draft.sheet or Sheet(_NAMELESS)
        return replace(sheet, name=self.name or sheet.name)

    def shown(self, part: int = 0, page: PageOf | None = None) -> Reply:
        """The builder as it now is, on the number with that key."""
        old, budget = self.character or Character(self.sheet), self.campaign.settings.budget
        if self.draft.sheet is None:
            own = [] if self.draft.name else [c for c in self.everyone if c.owner == self.request.user]
            own.sort(key=lambda character: (not character.active, -character.id))
            return Reply(layout.start_menu(self.id, self.name, budget, own))
        return Reply(
            layout.builder(
                Bench(self.id, self.name, self.sheet, old.balance, 0 if old.npc else budget, not old.id), part, page
            )
        )


async def _load(request: Request, campaign: Campaign, id: int) -> _Work:
    async with request.app.db.read() as conn:
        question = await questions.peek(conn, id, request.user, clock.now())
        everyone = await characters.in_campaign(conn, campaign.id)
    if question is None or question.key != _KEY:
        raise _draft_is_over()
    return _Work(request, campaign, everyone, id, _DRAFT.validate_python(question.arguments))


@asynccontextmanager
async def _working_on(request: Request, id: int) -> AsyncIterator[_Work]:
    """Loads the draft, and stores it when the block ends. Quick taps take their turns, so that each one counts."""
    async with request.app.channel_lock(id):
        work = await _load(request, await campaign_of(request), id)
        yield work
        async with transaction(request) as conn:
            await questions.revise(conn, id, clock.now(), _DRAFT.dump_python(work.draft, mode="json"))


async def open_builder(request: Request, name: str | None, character: str | int | None) -> Reply:
    """Opens the builder on the `character`, or on a new one. A `name` that one of the caller's has means that one."""
    assert request.id is not None
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    work = _Work(request, campaign, everyone, request.id, _Draft(campaign.id))
    known = namesake(everyone, name, npc=False) if name else None
    if character is not None:
        work.improve(character)
    elif known and known.owner == request.user:
        work.improve(known.id)
    elif known and is_gm(request, campaign):
        raise Invalid(
            f"This campaign already has a {known.name}. "
            "Choose another name, or give it as character to improve that one."
        )
    if name is not None:
        work.rename(name)
    question = questions.Question(_KEY, _DRAFT.dump_python(work.draft, mode="json"), None)
    async with transaction(request) as conn:
        await questions.ask(conn, request.id, request.user, clock.now(), question)
    return work.shown()


@handles(OpenBuilderButton)
async def open_from_button(request: Request, character: int) -> Reply:
    """As `open_builder`, for an `OpenBuilderButton`."""
    if character < 0:
        everyone, _ = await roster.campaign_sheets(request)
        own = [c for c in everyone if c.owner == request.user]
        character = own[0].id if len(own) == 1 else 0
    return await open_builder(request, None, character or None)


@handles(BuildChoice)
async def choose(request: Request, choice: BuildChoice) -> Reply:
    """Answers a pick: what to start from, which number to change, or what to add."""
    kind, _, value = choice.value.partition("=")
    async with _working_on(request, choice.draft) as work:
        part = int(choice.value) if choice.value.isdecimal() else choice.part
        if kind == "own":
            work.improve(int(value))
        elif kind in ("blank", "hero") and not work.character:
            work.draft.sheet = ready_sheets.HEROES[value].sheet if value in ready_sheets.HEROES else Sheet(_NAMELESS)
        elif kind in ("weapon", "armor", "skill"):
            work.draft.sheet, added = _with_one_more(work.sheet, kind, value)
            part = part_key(added)
    return work.shown(part, page_asked(choice.select, choice.value))


def _with_one_more(sheet: Sheet, kind: str, name: str) -> tuple[Sheet, Part]:
    """The sheet with that ready-made weapon, armor or skill, and the first number of it."""
    if kind == "weapon":
        weapon = names.find(name, ready_sheets.WEAPONS.items(), "ready-made weapon")
        name = names.unused(name, (x.name for x in sheet.weapons))
        return with_weapon(sheet, weapon.but(name=name), ("main", "second")), Part("combat", "weapons", name)
    if kind == "armor":
        piece = names.find(name, ready_sheets.ARMOR.items(), "ready-made piece of armor")
        piece = replace(piece, name=names.unused(name, (x.name for x in sheet.armor)))
        return check_sheet(with_items(sheet, "armor", (*sheet.armor, piece))), Part("cover", "armor", piece.name)
    skill = Skill(names.find(name, zip(content.SKILLS, content.SKILLS, strict=True), "skill"), 1)
    return check_sheet(with_items(sheet, "skills", (*sheet.skills, skill))), Part("level", "skills", skill.name)


@handles(BuildButton)
async def press(request: Request, button: BuildButton) -> Reply:
    """Answers a button. One for something that has been dropped meanwhile does nothing."""
    step = button.step
    if step == "cancel":
        async with transaction(request) as conn:
            if await questions.take(conn, button.draft, request.user, clock.now()) is None:
                raise _draft_is_over()
        return privately(layout.CANCELLED)
    async with _working_on(request, button.draft) as work:
        sheet = work.sheet
        part = next((part for part in parts_of(sheet) if part_key(part) == button.part), None)
        if step == "restart" and not work.character:
            work.draft.sheet = None
        elif part and step in ("less", "more"):
            work.draft.sheet = stepped(sheet, part, 1 if step == "more" else -1)
        elif part and part.group and step == "drop":
            work.draft.sheet = without(sheet, part.group, owner_of(sheet, part))
        elif part and part.group == "weapons" and (step == "main" or step == "second" or step == "stowed"):
            work.draft.sheet = wielding(sheet, part.name, step)
    if step == "save" and work.name:
        return await _save(request, button.draft)
    if step in ("save", "rename"):
        taken = (c.name for c in work.everyone if not c.npc)
        offered = work.name or ("" if sheet.name == _NAMELESS else names.unused(sheet.name, taken))
        return Reply(form=layout.name_form(offered, BuildNameForm(button.draft, int(step == "save"))))
    return work.shown(button.part)


@handles(BuildNameForm)
async def named(request: Request, form: BuildNameForm) -> Reply:
    """Gives the draft the name on the form, and saves it if that is what the name was asked for."""
    async with _working_on(request, form.draft) as work:
        work.rename(form.filled["name"])
    return await _save(request, form.draft) if form.saves else work.shown()


async def _save(request: Request, id: int) -> Reply:
    async with lock_campaign(request) as campaign:
        work = await _load(request, campaign, id)
        sheet, old = check_sheet(work.sheet), work.character
        async with edit_locked(request, campaign) as edit:
            if old:
                require_free_name(work.everyone, old, sheet.name)
                character = await save_changed(edit, old, sheet, purpose="spending")
            else:
                character = await save_new(request, edit, SheetEntry(sheet), npc=False)
            await questions.take(edit.conn, id, request.user, clock.now())
    fighting = await pass_on_to_fights(request, edit, [character])
    return Reply(
        saved_message(
            character,
            campaign.settings.budget,
            fighting,
            "" if old else "It is your active character: press **Join** in a lobby, or try it out with /spar.",
        )
    )


def _draft_is_over() -> Expired:
    return Expired(
        "This builder is closed: it was saved, cancelled or left for an hour. /character build opens another."
    )
