"""Cuts the time that libraries spend on each test's new bot. None of this changes what a test sees.

Three of these replace private parts of simcord, whose version is pinned. If an upgrade breaks one, delete it.
"""

import copy
import gc
import os
import shutil
from types import SimpleNamespace

import simcord._dpy_internals
import simcord._runtime
import simcord.components
import simcord.gateway
import simcord.http.router
import simcord.results
from sqlalchemy import Engine, event

_MEMORY_DISK, _ROOM_NEEDED = "/dev/shm", 2**30
_IMMUTABLE = frozenset((str, int, float, bool, type(None)))


def keep_temporary_files_in_memory():
    """Moves `tmp_path` to a disk on which SQLite's syncs cost nothing, if there is one with room."""
    if os.access(_MEMORY_DISK, os.W_OK) and shutil.disk_usage(_MEMORY_DISK).free > _ROOM_NEEDED:
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", _MEMORY_DISK)


class _CompiledByDialect(dict):
    """SQLAlchemy's keys begin with the dialect object, which is new with each engine. This uses its class instead."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, compiled):
        super().__setitem__((type(key[0]), *key[1:]), compiled)


def share_compiled_sql():
    """Compiles each statement once for all the tests, instead of once for each engine."""
    cache = _CompiledByDialect()
    event.listen(Engine, "engine_connect", lambda conn: conn.execution_options(compiled_cache=cache))


def _copy_json(value):
    if type(value) is dict:
        return {key: each if type(each) in _IMMUTABLE else _copy_json(each) for key, each in value.items()}
    if type(value) is list:
        return [_copy_json(each) for each in value]
    return copy.deepcopy(value)


def copy_payloads_quickly():
    """simcord deep-copies every payload several times. Plain JSON needs none of `deepcopy`'s bookkeeping."""
    for module in (simcord.components, simcord.results):
        module.deepcopy = _copy_json
    for module in (simcord.gateway, simcord.http.router):
        module.copy = SimpleNamespace(deepcopy=_copy_json)


def track_callbacks_quickly():
    """simcord finds each finished callback in a list by comparing every field. Identity gives the same answer."""
    simcord._runtime._CallbackRecord.__eq__ = object.__eq__


def read_the_clock_quickly():
    """simcord's `time.monotonic` runs an import statement at each of its thousands of calls. This one does not."""
    selected_env, real = simcord._runtime._selected_env, simcord._dpy_internals._REAL_MONOTONIC

    def monotonic():
        env = selected_env(driver=False)
        return real() if env is None else env._virtual_time

    simcord._dpy_internals._clock_monotonic = monotonic


def collect_garbage_less_often():
    """The bot collects often to keep its pauses short, which no test in this process measures."""
    gc.set_threshold(200_000, 10, 10)
