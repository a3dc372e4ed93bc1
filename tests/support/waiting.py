"""Waiting for what another process does."""

import asyncio


async def until(is_so, patience=30):
    async with asyncio.timeout(patience):
        while not is_so():
            await asyncio.sleep(0.02)
