"""The guided fight, a tutorial. Each press replays it from the start on the real engine, with scripted dice."""

from collections.abc import Iterable

from bot.content.lessons import CAST, LESSONS
from bot.controls.general import TutorialButton
from bot.core.handlers import handles
from bot.core.request import Reply, Request
from bot.features.help import messages
from bot.features.help.command_mentions import with_mentions
from bot.fight.draft import Draft
from bot.fight.history.grouping import group_entries
from bot.fight.seat import Seat
from bot.fight.state import Fight
from bot.fight.visible import visible
from rules.commands import Command, Start


@handles(TutorialButton)
async def show_lesson(request: Request, number: int) -> Reply:
    """Shows a lesson. The first has `number` 0."""
    number = min(number, len(LESSONS) - 1)
    seats = {joining.fighter: Seat(joining.sheet.name) for joining in CAST}
    draft = Draft(Fight(messages.GUIDED_FIGHT, gm=0, seats=seats), seq=1, now=0, roll=int)
    _play(draft, (*CAST, Start()))
    told = group_entries((), ())
    for lesson in LESSONS[:number]:
        draft.entries.clear()
        _play(draft, lesson.commands, lesson.dice)
        told = group_entries(told.open, draft.entries)
    shown = messages.lesson(visible(0, draft.fight), told, number)
    return Reply(with_mentions(shown, request.app.command_ids))


def _play(draft: Draft, commands: Iterable[Command], dice: tuple[int, ...] = ()) -> None:
    draft.roll = iter(dice).__next__
    for command in commands:
        draft.apply(command)
