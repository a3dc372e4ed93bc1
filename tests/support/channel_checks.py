"""Readings of the channel that depend on little of the bot's wording."""

import re

from tests.support.table import labels, words

_STAYING = {"Details", "Awards and loot"}


def live_message(t, *, with_map=False):
    """Returns the channel's last message, and asserts that no other has an embed, a map or controls for the fight."""
    *earlier, last = t.history()
    assert len(last.embeds) == 1 and set(labels(last)) - _STAYING, words(last)
    assert len(last.attachments) == with_map == bool(last.embeds[0].image.url)
    assert not [words(x) for x in earlier if x.embeds or x.attachments or set(labels(x)) - _STAYING]
    return last


def told(t, who, what):
    """The public messages that have a line in which `who` does `what`, such as "hits" or "misses"."""
    return [message for message in t.history() if re.search(rf"^{who}\b.* {what}\b", message.content, re.MULTILINE)]


def health(message, name):
    """How much health the message's tracker gives the fighter."""
    return int(re.search(rf"{name} \D*(\d+)/", message.embeds[0].description.replace("**", "").replace("\xa0", " "))[1])


def mentioned(t, message):
    """Whom the message mentions now. Discord works that out anew at each edit."""
    return t.env.backend.get_message(t.channel.id, message.id).ping_user_ids


def notified(t, since):
    """Whom the bot's new messages have notified since that many calls were made. An edit notifies nobody."""
    posts = [each.json for each in t.env.http_requests[since:] if each.method == "POST" and each.json]
    bodies = [post.get("data") or {} if "type" in post else post for post in posts if post.get("type") != 7]
    return [int(user) for body in bodies for user in (body.get("allowed_mentions") or {}).get("users", ())]
