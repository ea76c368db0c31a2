"""Shows the progress of long work."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Result = TypeVar("Result")

SECONDS_BEFORE_PROGRESS = 1.5


def with_progress(steps: Iterable[Result], unit: str, total: int | None = None) -> Iterator[Result]:
    """The same steps. If they take long, a terminal shows how many are done."""
    started, bar = time.monotonic(), None
    try:
        for done, step in enumerate(steps, 1):
            if bar is not None:
                bar.clear()  # the caller may print
            yield step
            is_long = time.monotonic() - started >= SECONDS_BEFORE_PROGRESS
            if bar is None and is_long and done != total and sys.stderr and sys.stderr.isatty():
                from tqdm import tqdm

                bar = tqdm(total=total, initial=done, unit=f" {unit}", leave=False)
            if bar is not None:
                bar.n = done
                bar.refresh()
    finally:
        if bar is not None:
            bar.close()
