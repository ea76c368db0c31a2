"""Prints the tables of docs/performance.md, or with `accuracy` those of docs/accuracy.md.

Any other argument picks the scripts whose names contain it.
"""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    folder, wanted = Path(__file__).parent, sys.argv[1:] or ["bench"]
    for script in sorted([*folder.glob("bench_*.py"), *folder.glob("accuracy_*.py")]):
        if any(part in script.stem for part in wanted):
            print(f"\n### {script.stem}\n", flush=True)
            # A process each, so that none inherits another's memory or loaded libraries.
            subprocess.run([sys.executable, script], check=True)
