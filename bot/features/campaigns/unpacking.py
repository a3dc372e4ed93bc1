"""Validates a campaign's files and converts them to database rows. Unless they are small, this runs in a subprocess."""

import base64
from collections import deque
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bot import limits, names
from bot.fight import codec
from bot.fight.entries import LogEntries
from bot.fight.npc import Npc
from bot.fight.scenes import Scene
from bot.fight.subjects import Subject
from bot.fight.visible import visible
from bot.files.campaigns import campaign_parts
from bot.files.campaigns.campaign_file import (
    CampaignFile,
    SavedFight,
    SavedLine,
    SavedPicture,
    SavedStep,
    damaged,
    errors_as_damaged_file,
    refuse_if_flawed,
)
from bot.files.campaigns.campaign_flaws import FightCheck, scene_flaws
from bot.files.pictures import Picture, is_stored_form
from bot.render.live.tracker import tracker
from bot.render.live.window import window
from bot.render.log import report
from bot.render.log.story import story
from bot.store import audit, results
from bot.store.bulk import Batch, NewFight, StoredFight, StoredStep
from bot.store.pictures import SentPicture
from rules import Invalid
from rules.points.repricing import PRICE_LIST, carried_over

_STEPS_RENDERED_AT_ONCE = 1000


@dataclass
class Unpacked(Batch):
    """A batch of database rows from the file. `unfinished` counts its fights that a GM can resume."""

    unfinished: int = 0


def unpack(files: Sequence[Path]) -> Generator[CampaignFile | Unpacked, Any, None]:
    """Yields the file's header, then everything else in batches. Refuses at the first invalid piece.

    After the header, the caller must send a mapping from the file's character ids to their new database ids.
    """
    pieces = campaign_parts.pieces(files)
    if not isinstance(header := next(pieces, None), CampaignFile):
        raise damaged("it does not begin with the campaign")
    ids = yield _at_todays_prices(header)
    batch, claimed, converter = Unpacked(), set[int](), _Converter(ids)
    for piece in _checked(pieces):
        if isinstance(piece, SavedFight):
            batch.add(_fight_row(piece, ids, claimed))
            batch.unfinished += piece.fight.mode.has_gm and not piece.fight.ended
        elif isinstance(piece, SavedStep):
            state = piece.snapshot
            snapshot = codec.dump_snapshot(state.but(lurkers=_relinked(state.lurkers, ids))) if state else None
            batch.add(StoredStep(piece.seq, piece.at, piece.user, codec.dump_entries(piece.events), snapshot))
        elif isinstance(piece, SavedPicture):
            batch.add(converter.picture(piece))
        elif isinstance(piece, Scene):
            batch.add(converter.scene(piece))
        else:
            batch.add(converter.line(piece))
        if batch.is_full:
            yield batch
            batch = Unpacked()
    yield batch


def _at_todays_prices(header: CampaignFile) -> CampaignFile:
    if header.prices == PRICE_LIST:
        return header
    budget = header.settings.budget
    everyone = [c if c.npc else replace(c, purse=carried_over(c.purse, c.sheet, budget)) for c in header.characters]
    return replace(header, characters=everyone, prices=PRICE_LIST)


def _fight_row(old: SavedFight, ids: Mapping[int | None, int], claimed: set[int]) -> NewFight:
    # Drop any id that the file does not define, or it could refer to an unrelated character in this database.
    seats = {n: x.but(character=ids.get(x.character), template=ids.get(x.template)) for n, x in old.fight.seats.items()}
    lurkers = _relinked(old.fight.lurkers, ids)
    fight = old.fight.but(seats=seats, lurkers=lurkers, deadline=None, remind_at=None, from_scene=0)
    fight = fight.but(in_own_thread=False, archive_at=None)
    claims = [] if fight.ended else list(fight.characters)
    if claimed.intersection(claims):
        raise Invalid("The file has one character in two fights, so nothing was imported. Export it again.")
    claimed.update(claims)
    row = StoredFight(old.created_at, old.ended_at, old.seq, codec.fight_text(fight))
    return NewFight(row, results.rows_for(fight), claims)


def _relinked(npcs: Sequence[Npc], ids: Mapping[int | None, int]) -> tuple[Npc, ...]:
    return tuple(npc.but(seat=npc.seat.but(template=ids.get(npc.seat.template))) for npc in npcs)


class _Converter:
    """Validates pictures and scenes, and gives scenes and audit lines their characters' new ids."""

    def __init__(self, ids: Mapping[int | None, int]) -> None:
        self._ids, self._bytes, self._pictures, self._names = ids, 0, 0, set[str]()
        self._deleted: dict[int, int] = {}

    def line(self, saved: SavedLine) -> audit.Line:
        """Converts an audit line. If it is about a deleted character, that gets a negative id, to match no real one."""

        def relinked(subject: Subject) -> Subject:
            id = self._ids.get(subject.character)
            return replace(
                subject, character=id or self._deleted.setdefault(subject.character, -1 - len(self._deleted))
            )

        return audit.Line(saved.at, saved.user, saved.text, saved.about and tuple(map(relinked, saved.about)))

    def picture(self, saved: SavedPicture) -> SentPicture:
        try:
            data = base64.b64decode(saved.data)
        except ValueError:
            data = b""
        self._bytes, self._pictures = self._bytes + len(data), self._pictures + 1
        if self._bytes > limits.MAX_PICTURES_OF_A_CAMPAIGN or self._pictures > limits.MAX_PICTURES:
            raise damaged("it has more pictures than a campaign keeps")
        if not (is_stored_form(data, "map") or is_stored_form(data, "portrait")):
            raise damaged("a picture cannot be read")
        return SentPicture(Picture.of(data), saved.user)

    def scene(self, scene: Scene) -> Scene:
        refuse_if_flawed(scene_flaws(scene))
        if names.key(scene.name) in self._names or len(self._names) >= limits.MAX_SCENES:
            raise damaged("two scenes share a name, or there are too many")
        self._names.add(names.key(scene.name))
        npcs, lurkers = (_relinked(each, self._ids) for each in (scene.setup.npcs, scene.setup.lurkers))
        return scene.but(setup=scene.setup.but(npcs=npcs, lurkers=lurkers))


def _checked(
    pieces: Iterator[campaign_parts.Piece],
) -> Iterator[SavedFight | SavedStep | SavedLine | SavedPicture | Scene]:
    validator = None
    for piece in pieces:
        if isinstance(piece, CampaignFile) or (isinstance(piece, SavedStep) and validator is None):
            raise damaged("its lines are out of order")
        if validator and isinstance(piece, SavedStep):
            validator.add(piece)
        else:
            if validator:
                validator.finish()
            validator = _FightValidator(piece) if isinstance(piece, SavedFight) else None
        yield piece
    if validator:
        validator.finish()


class _FightValidator:
    """Validates one fight and renders all of it once, so that bad data cannot break a message later."""

    def __init__(self, found: SavedFight) -> None:
        self._check = FightCheck(found)
        self._unrendered: list[tuple[int, LogEntries]] = []
        refuse_if_flawed(self._check.fight_flaws())
        with errors_as_damaged_file():
            self._view = visible(0, found.fight, gm=True)
            tracker(self._view)
            window(self._view)
            story(self._view, (entry for step in found.fight.recent for entry in step.entries))

    def add(self, step: SavedStep) -> None:
        refuse_if_flawed(self._check.step_flaws(step))
        self._unrendered.append((step.seq, step.events))
        if len(self._unrendered) >= _STEPS_RENDERED_AT_ONCE:
            self._render_log()

    def finish(self) -> None:
        refuse_if_flawed(self._check.undo_flaws())
        self._render_log()

    def _render_log(self) -> None:
        with errors_as_damaged_file():
            deque(report.log_lines(self._view, self._unrendered), maxlen=0)
        self._unrendered = []
