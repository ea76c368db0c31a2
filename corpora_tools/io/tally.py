"""The account that a converter gives of its rows."""

import logging
from collections import Counter

from corpora_tools.errors import InputError

log = logging.getLogger(__name__)

MAX_NAMED_ROWS = 50


class Tally:
    """Counts skipped rows by reason, and holds broken ones until all can be named together."""

    def __init__(self, source: str, skip_broken: bool = False, unit: str = "rows") -> None:
        self.source, self.skip_broken, self.unit = source, skip_broken, unit
        self.skipped: Counter[str] = Counter()
        self.errors: list[InputError] = []

    def skip(self, reason: str, count: int = 1) -> None:
        self.skipped[reason] += count

    def broken(self, error: InputError, line: int) -> None:
        self.errors.append(error.at(self.source, line))
        self.skip("broken")
        if len(self.errors) > MAX_NAMED_ROWS and not self.skip_broken:
            raise self._refusal()

    def finish(self, kept: int, quiet: bool = False, note: str = "") -> None:
        """Raises if rows were broken, unless they may be skipped; then logs the counts."""
        if self.errors and not (self.skip_broken and kept):
            raise self._refusal()
        for error in self.errors:
            log.warning("%s, line %s: skipped: %s", self.source, error.line, error.problem)
        skipped = self.skipped.total()
        reasons = ", ".join(
            f"{count:,} {why}" for why, count in self.skipped.most_common() if count
        )
        summary = f"read {kept + skipped:,} {self.unit}, kept {kept:,}, skipped {skipped:,}"
        summary += f" ({reasons})" if reasons else ""
        if not kept:
            raise InputError(f"nothing to keep: {summary}", self.source)
        if skipped or not quiet:
            log.info("%s: %s%s", self.source, summary, note and f"; {note}")

    def _refusal(self) -> InputError:
        first, *others = self.errors
        if not others:
            return first
        count = len(self.errors)
        amount = f"more than {MAX_NAMED_ROWS}" if count > MAX_NAMED_ROWS else count
        problem = (
            f"{first.problem}\n"
            + "".join(f"  line {e.line}: {e.problem}\n" for e in others[:MAX_NAMED_ROWS])
            + f"{amount} rows are broken. Correct them, or leave them out with "
            "--skip-broken (skip_broken=True), which `convert` and `train` take."
        )
        return InputError(problem, self.source, first.line)
