"""One function for each thing that a person can ask for: `async def (request, ...) -> Reply`.

It checks the right, changes what it must in one transaction, and raises a `Refusal` rather than do half. Its wording
is in `bot/render/replies`.
"""
