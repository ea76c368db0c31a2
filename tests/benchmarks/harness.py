"""What the benchmarks share.

Each `bench_*.py` beside this file has a generator `rows()` of `Row`s, and ends with
`if __name__ == "__main__": report(rows())`. `run.py` runs them all. Times are CPU seconds.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SHARED = Path(__file__).resolve().parents[3] / "shared"
sys.path.append(str(Path(__file__).parents[2] / "tools"))

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[variable] = "1"
# An installed package has its bytecode, so a checkout must too.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


class Row(NamedTuple):
    job: str
    interface: str  # "API", "API loop" or "command"
    size: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None


def cpu_seconds(function, repeat=3):
    """The least CPU time that a call takes."""
    times = []
    for _ in range(repeat):
        start = time.process_time()
        function()
        times.append(time.process_time() - start)
    return min(times)


def process_seconds(*command, repeat=3):
    """The least CPU time that a program takes, start-up included."""
    times = []
    for _ in range(repeat):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(
            list(map(str, command)), check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def command_seconds(*arguments, repeat=3):
    return process_seconds(sys.executable, "-m", "morphgram", *arguments, repeat=repeat)


def duration(seconds):
    if seconds is None:
        return ""
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def report(rows):
    print("| Job | Through | Size | Time | Peer or baseline | Its time | Ratio |")
    print("|---|---|---|--:|---|--:|--:|")
    for row in rows:
        ratio = f"{row.peer_seconds / row.seconds:,.1f}x" if row.peer_seconds else ""
        cells = [*row[:3], duration(row.seconds), row.peer, duration(row.peer_seconds), ratio]
        print(f"| {' | '.join(cells)} |", flush=True)
