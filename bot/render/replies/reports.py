"""Replies that show a fight: its status, map and odds, its log and history, and a simulation of it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from bot.controls.general import DetailsButton, HistoryPageButton, LogPageButton, ReportChoice
from bot.fight.entries import Log, LogEntry
from bot.fight.visible import View
from bot.render import counters
from bot.render.chart import TIME_RAN_OUT
from bot.render.log import report as records
from bot.render.log.narration import narrate
from bot.render.maps.plan import lurkers_by_tag, weapons_lying
from bot.render.menus.options import cost_of, name_of
from bot.render.message import (
    CARD_LIMIT,
    CONTENT_LIMIT,
    TITLE_LIMIT,
    Button,
    Card,
    Message,
    Option,
    Select,
    Upload,
    pager,
)
from bot.render.results import is_public
from bot.render.simulated import Simulated, short_labels, summary
from bot.render.text import BELOW, bold, clip, escape, file_name, pages, percent
from bot.render.tracker import overview, tracker_rows
from bot.simulating.totals import Totals
from bot.store.campaigns import Campaign
from bot.store.fights import FightRecord
from rules import Fighter
from rules.flow.declaring import Prepared
from rules.tactics.odds import Odds

_MAP_LEGEND = (
    "Dark: wall. Waves: water. Peaks: cliff. Dots: within one move. Yellow frame: has the turn. "
    "Chain: a hold. Sword: a dropped weapon. Blue frames: where the party enters."
)
_TRACKER_LEGEND = f"{counters.LEGEND} · 💥 damage+stun of health · ✕/n: each n wounds cost one action"
_ROOM_IN_PLAIN = 4 * CONTENT_LIMIT
"""The plain display goes on in further messages."""
_NO_FIGHTS = "This campaign has had no fights that you can see. Try /spar, or as a GM /encounter new."
_ODDS_FOOTER = "Exact, if nobody interferes. Damage and stun are averages after armor, misses included."
PLAIN_PLAY, GOOD_PLAY = "Plain play", "Good play"
_SIMULATED_PLAY = (
    "Plain play attacks until spent and strikes back. Good play also picks its targets, joins in, covers and moves."
)


def status(view: View, picture: Upload | None) -> Message:
    """A private copy of the tracker, which calls nobody up and explains all its marks."""
    card = overview(view, _ROOM_IN_PLAIN if view.plain else CARD_LIMIT)
    card = card if view.plain else replace(card, footer=_TRACKER_LEGEND)
    rows = tracker_rows(view, with_the_turn=not view.fight.window)
    return Message(card=card, rows=rows, files=(picture,) if picture else ())


def details(view: View, entries: Iterable[LogEntry], button: DetailsButton) -> Message:
    """One page of every sum of some exchanges."""
    paged = pages(narrate(view, filter(is_public, entries)), records.LOG_PAGE) or ["Nothing was rolled."]
    n = min(button.page, len(paged) - 1)
    rows = pager(partial(DetailsButton, button.fight, button.first, button.last), n, n + 1 < len(paged))
    return Message(card=Card(paged[n]), rows=rows)


def whole_map(view: View, picture: Upload) -> Message:
    """The map's picture, with a key to its tokens."""
    tokens = " · ".join(f"`{view.label(id)}` {escape(view.name(id))}" for id in sorted(view.encounter.fighters))
    lurkers = " · ".join(f"`{tag}` {escape(npc.name)}, lurking" for tag, npc in lurkers_by_tag(view).items())
    key = "\n".join(filter(None, [tokens, lurkers, *map(escape, weapons_lying(view.encounter))]))
    card = Card(clip(key, CARD_LIMIT) or "Nobody is on it yet.", "The whole map", _MAP_LEGEND, picture.name)
    return Message(card=card, files=(picture,))


def odds(fighter: Fighter, target: Fighter, attacks: Iterable[tuple[Prepared, Odds]]) -> Message:
    """The chances of each attack. If they do not fit, a file has all of them."""
    lines = [
        f"{bold(name_of(prepared))} ({cost_of(prepared)}){BELOW}"
        f"{percent(chances.hit)} to hit ({chances.hit * 36}/36) · "
        f"{float(chances.damage):.2f} damage · {float(chances.stun):.2f} stun · {percent(chances.fell)} to fell"
        + (f" · then {escape(x.effect_name)}" if (x := prepared.attempt.manoeuvre) and x.effect_name else "")
        for prepared, chances in attacks
    ]
    text, *rest = pages(lines, CARD_LIMIT)
    title = clip(f"{escape(fighter.name)} against {escape(target.name)}", TITLE_LIMIT)
    files = (Upload("odds.md", "\n".join(lines).encode()),) if rest else ()
    return Message(card=Card(text, title, _ODDS_FOOTER), files=files)


def exported(data: bytes) -> Message:
    """Hands over the encounter's file."""
    return Message("The encounter, as far as you may see it.", files=(Upload("encounter.json", data),))


def log_page(view: View, log: Log, page: int) -> Message:
    """One page of the log, or the last if there are fewer, with all of it as a file."""
    lines = list(records.log_lines(view, log))
    paged = records.log_pages(lines)
    n = min(page, len(paged) - 1)
    card = Card(paged[n], escape(view.fight.name), f"Page {n + 1} of {len(paged)}")
    file = Upload(file_name(view.fight.name, ".md"), records.log_file(view, lines))
    return Message(card=card, rows=pager(partial(LogPageButton, view.id), n, n + 1 < len(paged)), files=(file,))


def history_page(
    campaign: Campaign, found: Sequence[tuple[FightRecord, View]], page: int, has_more: bool, members: str
) -> Message:
    """A line for each fight, and a select that opens its report, below the records of the `members`."""
    if not found:
        return Message(f"{_NO_FIGHTS}\n{members}".strip())
    lines, options = [], []
    for record, view in found:
        going_on = f"going on in <#{record.channel}>" if record.live else "set aside: a GM can /encounter resume it"
        is_over = view.fight.ended or view.fight.is_settled or (view.fight.friendly and not record.live)
        how = records.outcome(view) if is_over else going_on
        lines.append(f"<t:{record.created_at:.0f}:d> {bold(view.fight.name)}: {how}")
        fighters = ", ".join(fighter.name for fighter in (*view.encounter, *view.encounter.departed))
        options.append(Option(view.fight.name, str(record.id), fighters or None))
    rows = (Select("Open a report…", ReportChoice(), tuple(options)), *pager(HistoryPageButton, page, has_more))
    return Message(members, Card("\n".join(lines), f"The fights of {escape(campaign.name)}"), rows=rows)


def report(view: View, log: Log, *, for_a_gm: bool) -> Message:
    """The first page of the fight's report, with a button to its log, and for a GM one to its awards."""
    more = records.spoils_button(view) if for_a_gm else []
    return Message(card=records.report(view, log)[0], rows=((Button("Blow by blow", LogPageButton(view.id)), *more),))


def simulating(so_far: list[Totals]) -> str:
    """Shown while the GM waits."""
    return f"Simulating: {sum(totals.fights for totals in so_far):,} fights so far…"


def simulated(result: Simulated, chart: Upload, party: str, *, hard_foes: bool) -> Message:
    """A simulation's result. With `hard_foes`, some of the others played well in both runs."""
    lines = list(map(escape, summary(result, short_labels)))
    foes = "Those on hard autoplay play well in both, and the rest plainly." if hard_foes else "The rest play plainly."
    head = f"With plain and with good play by {bold(party)}. {foes}"
    tail = f"\n\n{TIME_RAN_OUT}" if result.timed_out else ""
    text = clip("\n".join([head, "", *lines]), CARD_LIMIT - len(tail)) + tail
    return Message(card=Card(text, "If this were fought out", _SIMULATED_PLAY, chart.name), files=(chart,))
