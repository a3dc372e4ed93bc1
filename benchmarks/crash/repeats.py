"""Counting the posts that a channel was sent more than once."""

from collections import Counter
from collections.abc import Iterable

from benchmarks.crash.hall import Hall
from benchmarks.crash.verdict import Check
from bot.fight.entries import Log
from bot.fight.history.replay import grouped_steps
from bot.fight.visible import View
from bot.render.results import final_posts
from tests.support.stand_in.payloads import Json, buttons_of
from tests.support.stand_in.world import Channel, has_the_tracker


def check_repeats(hall: Hall, channel: Channel, view: View, log: Log) -> None:
    """Each kill allows one more copy, and only of the first post that had not been noted as sent by then.

    A copy that Discord dropped for its nonce counts too: after a longer outage it would have been shown. A tracker or
    window that was left above its replacement uses up a kill's allowance in the same way, unless it is on that copy.
    """
    posts = {
        (seq, index): _lines(post.message.content)
        for seq, grouped in grouped_steps(log, 0)
        for index, post in enumerate(final_posts(view, grouped, seq))
    }
    due, kills = Counter(posts.values()), hall.cut_off[channel.id]
    in_flight = Counter(next((post for at, post in posts.items() if not noted.has_sent(*at)), ()) for noted in kills)
    lines = {line for post in due for line in post}
    extra, dropped = _posts_among(channel.public, lines) - due, _posts_among(channel.dropped_copies, lines)
    stale = list(filter(has_the_tracker, channel.public))[:-1]
    left_behind = len(stale) - (_posts_among(stale, lines) & extra).total()
    wrong, copies = extra + dropped - in_flight, extra.total() + dropped.total() + left_behind
    hall.expect(not wrong, f"encounter {view.id} repeated posts not in flight: {list(wrong)[:2]}", Check.REPEATS)
    hall.expect(copies <= len(kills), f"encounter {view.id}: {copies} extra copies, {len(kills)} kills", Check.REPEATS)
    hall.totals["posts due"] += due.total()
    hall.totals["extra copies shown"] += extra.total()
    hall.totals["extra copies dropped for their nonce"] += dropped.total()
    hall.totals["old trackers and windows left behind"] += left_behind
    hall.totals["extra copies allowed"] += len(kills)


def _is_a_window(message: Json) -> bool:
    return has_the_tracker(message) and "More…" not in buttons_of(message)


def _lines(content: str) -> tuple[str, ...]:
    """A post's lines without the headings of rounds, since a post that has the tracker leaves out its last."""
    return tuple(line for line in content.splitlines() if not line.startswith("**Round "))


def _posts_among(messages: Iterable[Json], lines: set[str]) -> Counter[tuple[str, ...]]:
    """Identifies each post by the lines that are also in the log, which leaves out whose turn it is."""
    posts = (_lines(message["content"]) for message in messages if not _is_a_window(message))
    return Counter(filter(None, (tuple(line for line in post if line in lines) for post in posts)))
