"""Redraws the manual's pictures, in docs/pictures. Run it after a change to the English models.

The study's figure comes from the examples of its tutorial, whose ratings are simulated.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
TREES = "morphgram parse unfriendliness unblickable --format svg > trees.svg"
PROGRAMS = {"sh": ["bash", "-e", "-c"], "python": [sys.executable, "-c"]}

if __name__ == "__main__":
    tutorial = (DOCS / "tutorial-study.md").read_text("utf-8")
    steps = re.findall(r"^```(sh|python)\n(.*?)^```$", tutorial, re.MULTILINE | re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        for language, code in [*steps, ("sh", TREES)]:
            subprocess.run([*PROGRAMS[language], code], cwd=folder, check=True)
        for name in ("trees.svg", "figures/deviance.svg"):
            picture = Path(folder, name)
            (DOCS / "pictures" / picture.name).write_bytes(picture.read_bytes())
