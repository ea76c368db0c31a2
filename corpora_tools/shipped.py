"""The data that comes with the package."""

from pathlib import Path

GRAMMARS = Path(__file__).parent / "grammars"


def shipped_lines(name: str) -> list[str]:
    """The lines of a text file in `grammars/`, without blank lines and `# ` comments."""
    lines = (GRAMMARS / name).read_text("utf-8").splitlines()
    return [line for line in lines if line.strip() and not line.startswith("# ")]
