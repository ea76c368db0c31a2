"""What the formats that hold whole paradigms share."""

from collections.abc import Collection
from os.path import commonprefix


def closest_base(bases: Collection[str], derived: str) -> str:
    """Of variants such as analyse and analyze, the one that starts most like `derived`."""
    if len(bases) == 1:
        return next(iter(bases))
    return max(bases, key=lambda base: len(commonprefix([base, derived])))  # noqa: RUF071
