"""Runs every benchmark, or those named, and prints a Markdown table for each."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    for script in sorted(Path(__file__).parent.glob("bench_*.py")):
        area = script.stem.removeprefix("bench_")
        if area in sys.argv[1:] or len(sys.argv) == 1:
            print(f"\n### {area}\n", flush=True)
            # A process each, so that none inherits another's memory or loaded libraries.
            subprocess.run([sys.executable, script], check=True)
