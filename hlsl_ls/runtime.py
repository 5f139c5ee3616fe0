"""Sets the interpreter up for deep trees and many long-lived objects."""

from __future__ import annotations

import atexit
import gc
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

_Result = TypeVar("_Result")
_STACK_BYTES = 255 * 1024 * 1024
_RECURSION_LIMIT = 100_000


def prepare() -> None:
    """Threads started from now on have the stack that analysis needs."""
    threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(_RECURSION_LIMIT)
    # Nearly all that we allocate lives on in caches, so frequent collections would find nothing.
    gc.set_threshold(100_000, 20, 10)
    # Collecting the caches on the way out would take a fifth of a long run.
    atexit.unregister(gc.freeze)
    atexit.register(gc.freeze)


@contextmanager
def collection_paused() -> Iterator[None]:
    """For short work that a user waits for. A collection that falls due comes just after it."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def with_deep_stack(work: Callable[[], _Result]) -> _Result:
    prepare()
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(work).result()
