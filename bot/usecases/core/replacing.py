"""Asking before an import takes the place of something that is stored."""

import hashlib

from bot.render.message import Message
from bot.usecases.core.request import Request


def confirm_replacing(request: Request, question: Message, stored: object) -> None:
    """Asks the question. A yes counts only while the question and what is `stored` are still the same."""
    agreed = repr((question.content, [file.data for file in question.files], stored))
    request.confirm(
        question.content, f"replace {hashlib.sha256(agreed.encode()).hexdigest()[:32]}", files=question.files
    )
