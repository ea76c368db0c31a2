"""What Ctrl-C does.

Python sees Ctrl-C only between its own instructions: not in a kernel, and in the compiler's
callbacks only to print and drop it. So the command line lets it end the process outright, and work
that has something to clean up asks for `KeyboardInterrupt` back.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any


def end_at_once() -> AbstractContextManager[None]:
    return _swapped(signal.default_int_handler, signal.SIG_DFL)


def ignored() -> AbstractContextManager[None]:
    """Processes that start in this block go on ignoring it."""
    return _swapped(signal.default_int_handler, signal.SIG_IGN)


def raised() -> AbstractContextManager[None]:
    return _swapped(signal.SIG_DFL, signal.default_int_handler)


def termination_raised() -> AbstractContextManager[None]:
    """SIGTERM, too, lets the block clean up before the process ends."""
    return _swapped(signal.SIG_DFL, _exit, signal.SIGTERM)


def _exit(number: int, frame: Any) -> None:
    raise SystemExit(128 + number)


def raise_from_now_on() -> None:
    _swap(signal.SIG_DFL, signal.default_int_handler)


@contextmanager
def _swapped(old: Any, new: Any, number: int = signal.SIGINT) -> Iterator[None]:
    is_swapped = _swap(old, new, number)
    try:
        yield
    finally:
        if is_swapped:
            _swap(new, old, number)


def _swap(old: Any, new: Any, number: int = signal.SIGINT) -> bool:
    """Leaves alone any other handler, such as a notebook's."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(number) is not old:
        return False
    signal.signal(number, new)
    return True
