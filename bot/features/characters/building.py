"""/character build: creating or improving a character with buttons.

The unsaved work is a draft, kept in the table of pending questions. It survives a restart, and no sheet changes
until the user presses Save.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from bot import clock, content, names, refusals
from bot.controls.general import OpenBuilderButton
from bot.controls.paging import PageOf, page_asked
from bot.core import roster
from bot.core.budgeting import needing_approval
from bot.core.current_campaign import campaign_of
from bot.core.handlers import handles
from bot.core.permissions import is_gm, require_unbenched
from bot.core.request import Reply, Request, privately
from bot.core.transactions import edit_locked, lock_campaign, transaction
from bot.errors import Expired, Stale
from bot.features.characters import approvals, builder_menu
from bot.features.characters.builder_menu import BuildButton, BuildChoice, BuildNameForm, DraftView, part_key
from bot.features.characters.saving import (
    by_name_or_id,
    find_by_name,
    require_free_name,
    save_changed,
    save_new,
    saved_message,
    update_fights,
)
from bot.files import ready_sheets
from bot.files.sheets.sheet_fields import SheetEntry
from bot.render.text import bold, listing
from bot.store import characters, questions
from bot.store.campaigns import Campaign
from bot.store.characters import Character
from rules import Invalid, Manoeuvre, Sheet, Skill
from rules.model.sheet import check_sheet
from rules.points.building import Part, owner_of, parts_of, rebased, stepped, wielding, with_items, with_weapon, without

_KEY = "build"
_NAMELESS = "Nameless"


@dataclass
class _Draft:
    """The builder's unsaved work. It is stored in the database, so a new field needs a default."""

    campaign: int
    name: str = ""
    sheet: Sheet | None = None
    """None until the user has chosen what to start from."""
    character: int = 0
    """The id of the character being improved, or 0 for a new one."""
    base: Sheet | None = None
    """That character's stored sheet when the draft was last loaded, to detect edits made elsewhere."""


_DRAFT = TypeAdapter(_Draft)


class _Session:
    """A draft together with the campaign's current data. The constructor refuses if the caller may no longer edit."""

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
        """Starts the draft from this character's sheet. If it already edits that character, merges in newer changes."""
        gm, draft = is_gm(self.request, self.campaign), self.draft
        found = roster.require_theirs(self.request, by_name_or_id(self.request, self.everyone, typed, gm=gm), gm=gm)
        if draft.sheet and draft.base and draft.character == found.id:
            draft.sheet = rebased(draft.sheet, draft.base, found.sheet)
        else:
            draft.sheet = found.sheet
        self.character, draft.character, draft.base = found, found.id, found.sheet

    def rename(self, typed: str) -> None:
        """Renames the draft. Refuses a name that is taken."""
        name = names.clean_name(typed)
        if self.character:
            require_free_name(self.everyone, self.character, name)
        elif find_by_name(self.everyone, name, npc=False):
            raise refusals.character_name_taken(name)
        self.draft.name = name

    @property
    def name(self) -> str:
        """The name that the character would be saved under. Empty if it has none yet."""
        return self.draft.name or (self.character.name if self.character else "")

    @property
    def sheet(self) -> Sheet:
        """The draft's sheet with its current name, or a blank sheet if Restart has cleared the draft."""
        sheet = self.draft.sheet or Sheet(_NAMELESS)
        return replace(sheet, name=self.name or sheet.name)

    @property
    def to_approve(self) -> list[Manoeuvre]:
        """The draft's manoeuvres that a GM has yet to agree to."""
        old = self.character.sheet if self.character else None
        return [] if is_gm(self.request, self.campaign) else needing_approval(old, self.sheet)

    def render(self, part: int = 0, page: PageOf | None = None, *, manoeuvres: bool = False) -> Reply:
        """Renders the builder with the `part` selected, or the start menu if the draft has no sheet yet."""
        old, budget = self.character or Character(self.sheet), self.campaign.settings.budget
        if self.draft.sheet is None:
            own = [] if self.draft.name else [c for c in self.everyone if c.owner == self.request.user]
            own.sort(key=lambda character: (not character.active, -character.id))
            return Reply(builder_menu.start_menu(self.id, self.name, budget, own))
        view = DraftView(
            self.id, self.name, self.sheet, old.balance, 0 if old.npc else budget, not old.id, self.to_approve
        )
        return Reply(builder_menu.manoeuvre_menu(view) if manoeuvres else builder_menu.builder(view, part, page))


async def _load(request: Request, campaign: Campaign, id: int) -> _Session:
    async with request.app.db.read() as conn:
        question = await questions.peek(conn, id, request.user, clock.now())
        everyone = await characters.in_campaign(conn, campaign.id)
    if question is None or question.key != _KEY:
        raise _builder_closed()
    return _Session(request, campaign, everyone, id, _DRAFT.validate_python(question.arguments))


@asynccontextmanager
async def _editing_draft(request: Request, id: int) -> AsyncIterator[_Session]:
    """Loads the draft, and stores it when the block ends. Holds a lock, so quick taps don't overwrite each other."""
    async with request.app.channel_lock(id):
        session = await _load(request, await campaign_of(request), id)
        yield session
        async with transaction(request) as conn:
            await questions.revise(conn, id, clock.now(), _DRAFT.dump_python(session.draft, mode="json"))


async def open_builder(request: Request, name: str | None, character: str | int | None) -> Reply:
    """Opens the builder on `character`, or on a new one. If the caller owns a character called `name`, opens that."""
    assert request.id is not None
    campaign = await campaign_of(request)
    async with request.app.db.read() as conn:
        everyone = await characters.in_campaign(conn, campaign.id)
    session = _Session(request, campaign, everyone, request.id, _Draft(campaign.id))
    known = find_by_name(everyone, name, npc=False) if name else None
    if character is not None:
        session.improve(character)
    elif known and known.owner == request.user:
        session.improve(known.id)
    elif known and is_gm(request, campaign):
        raise Invalid(
            f"This campaign already has a {known.name}. "
            "Choose another name, or give it as character to improve that one."
        )
    if name is not None:
        session.rename(name)
    question = questions.Question(_KEY, _DRAFT.dump_python(session.draft, mode="json"), None)
    async with transaction(request) as conn:
        await questions.ask(conn, request.id, request.user, clock.now(), question)
    return session.render()


@handles(OpenBuilderButton)
async def open_from_button(request: Request, character: int) -> Reply:
    """Opens the builder on the character with this id, on a new one for 0, or on the caller's only one for -1."""
    if character < 0:
        everyone, _ = await roster.campaign_sheets(request)
        own = [c for c in everyone if c.owner == request.user]
        character = own[0].id if len(own) == 1 else 0
    return await open_builder(request, None, character or None)


@handles(BuildChoice)
async def choose(request: Request, choice: BuildChoice) -> Reply:
    """Handles a select: what to start from, which number to change, or what to add."""
    kind, _, value = choice.value.partition("=")
    async with _editing_draft(request, choice.draft) as session:
        part = int(choice.value) if choice.value.isdecimal() else choice.part
        if kind == "own":
            session.improve(int(value))
        elif kind in ("blank", "hero") and not session.character:
            session.draft.sheet = ready_sheets.HEROES[value].sheet if value in ready_sheets.HEROES else Sheet(_NAMELESS)
        elif kind in ("weapon", "armor", "skill"):
            session.draft.sheet, added = _with_item(session.sheet, kind, value)
            part = part_key(added)
        elif kind in ("manoeuvre", "drop") and session.draft.sheet:
            session.draft.sheet = _with_manoeuvre(session.sheet, value, wanted=kind == "manoeuvre")
    return session.render(part, page_asked(choice.select, choice.value), manoeuvres=choice.select == "manoeuvre")


def _with_manoeuvre(sheet: Sheet, name: str, *, wanted: bool) -> Sheet:
    """Adds the ready-made manoeuvre of that name, or drops any of that name."""
    others = [x for x in sheet.manoeuvres if names.key(x.name) != names.key(name)]
    added = [names.find(name, ready_sheets.MANOEUVRES.items(), "ready-made manoeuvre")] if wanted else []
    return check_sheet(with_items(sheet, "manoeuvres", (*others, *added)))


def _with_item(sheet: Sheet, kind: str, name: str) -> tuple[Sheet, Part]:
    """Adds a ready-made weapon, armor or skill. Returns the new sheet, and the item's first `Part` to select."""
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
    """Handles a button. A button for an item that has been dropped meanwhile does nothing."""
    step = button.step
    if step == "cancel":
        async with transaction(request) as conn:
            if await questions.take(conn, button.draft, request.user, clock.now()) is None:
                raise _builder_closed()
        return privately("Nothing was changed.")
    async with _editing_draft(request, button.draft) as session:
        sheet = session.sheet
        part = next((part for part in parts_of(sheet) if part_key(part) == button.part), None)
        if step == "restart" and not session.character:
            session.draft.sheet = None
        elif part and step in ("less", "more"):
            session.draft.sheet = stepped(sheet, part, 1 if step == "more" else -1)
        elif part and part.group and step == "drop":
            session.draft.sheet = without(sheet, part.group, owner_of(sheet, part))
        elif part and part.group == "weapons" and (step == "main" or step == "second" or step == "stowed"):
            session.draft.sheet = wielding(sheet, part.name, step)
    if step == "save" and session.name:
        return await _save(request, button.draft)
    if step in ("save", "rename"):
        taken = (c.name for c in session.everyone if not c.npc)
        offered = session.name or ("" if sheet.name == _NAMELESS else names.unused(sheet.name, taken))
        return Reply(form=builder_menu.name_form(offered, BuildNameForm(button.draft, int(step == "save"))))
    return session.render(button.part, manoeuvres=step == "manoeuvres")


@handles(BuildNameForm)
async def submit_name(request: Request, form: BuildNameForm) -> Reply:
    """Names the draft from the form, and saves the character if the Save button opened the form."""
    async with _editing_draft(request, form.draft) as session:
        session.rename(form.filled["name"])
    return await _save(request, form.draft) if form.saves else session.render()


async def _save(request: Request, id: int) -> Reply:
    async with lock_campaign(request) as campaign:
        session = await _load(request, campaign, id)
        whole, old, asked = check_sheet(session.sheet), session.character, session.to_approve
        sheet = with_items(whole, "manoeuvres", (x for x in whole.manoeuvres if x not in asked))
        async with edit_locked(request, campaign) as edit:
            if old:
                require_free_name(session.everyone, old, sheet.name)
                character = await save_changed(edit, old, sheet, purpose="spending")
            else:
                character = await save_new(request, edit, SheetEntry(sheet), npc=False)
            to_the_gm = await approvals.ask(edit, character, asked) if asked else None
            await questions.take(edit.conn, id, request.user, clock.now())
    fighting = await update_fights(request, edit, [character])
    remark = "" if old else "It is your active character: press **Join** in a lobby, or try it out with /spar."
    remark += f" A GM has been asked to approve {listing([bold(x.name) for x in asked])}." * bool(asked)
    return Reply(saved_message(character, campaign.settings.budget, fighting, remark.strip()), to_the_gm)


def _builder_closed() -> Expired:
    return Expired(
        "This builder is closed: it was saved, cancelled or left for an hour. /character build opens another."
    )
