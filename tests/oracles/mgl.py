"""Minimal generalization as first described: merge each word with every rule, and scan for counts.

A side is (literals, class, open), read away from the change. A class maps features to intervals.
"""

from collections import defaultdict


def factor(base, derived):
    p = 0
    while p < min(len(base), len(derived)) and base[p] == derived[p]:
        p += 1
    q = 0
    while q < min(len(base), len(derived)) - p and base[-1 - q] == derived[-1 - q]:
        q += 1
    short, long = sorted([base, derived], key=len)
    if p and q and long.endswith(short):
        p, q = 0, len(short)
    position = "suffix" if q == 0 else "prefix" if p == 0 else "infix"
    change = (base[p : len(base) - q], derived[p : len(derived) - q], position)
    return change, ((base[:p][::-1], None, False), (base[len(base) - q :], None, False))


class NaiveLearner:
    def __init__(self, rows, table):
        """`rows` are (base, derived, frequency); `table` gives each letter its feature values."""
        self.rows, self.table = rows, table
        self.ranges = {}
        for feature, column in enumerate(zip(*table.values(), strict=True)):
            known = [value for value in column if value is not None]
            # A privative feature says something even though its range is one point.
            if known and not (len(set(known)) == 1 and None in column):
                self.ranges[feature] = min(known), max(known)
        contexts = defaultdict(set)
        for base, derived, _ in rows:
            change, word = factor(base, derived)
            merged = {tuple(map(self.merge, word, rule)) for rule in contexts[change]}
            contexts[change] |= merged | {word}
        anywhere = (("", None, True),) * 2
        rules = [(change, *sides) for change, own in contexts.items() for sides in own - {anywhere}]
        self.rules = {rule: counts for rule in rules if (counts := self.count(rule))[1]}

    def merge(self, a, b):
        n = 0
        while n < min(len(a[0]), len(b[0])) and a[0][n] == b[0][n]:
            n += 1
        (next_a, more_a), (next_b, more_b) = self.after(a, n), self.after(b, n)
        if next_a is None or next_b is None:
            return a[0][:n], None, more_a or more_b or next_a != next_b
        shared = {
            f: (min(next_a[f][0], next_b[f][0]), max(next_a[f][1], next_b[f][1]))
            for f in sorted(next_a.keys() & next_b.keys())
        }
        kept = tuple((f, span) for f, span in shared.items() if span != self.ranges.get(f))
        return (a[0][:n], kept, more_a or more_b) if kept else (a[0][:n], None, True)

    def after(self, side, n):
        literals, features, is_open = side
        if n == len(literals):
            return features and dict(features), is_open
        own = {f: (v, v) for f, v in enumerate(self.table[literals[n]]) if v is not None}
        return own, is_open or features is not None or n + 1 < len(literals)

    def in_class(self, segment, features):
        values = self.table[segment]
        return all(
            values[f] is not None and low <= values[f] <= high for f, (low, high) in features
        )

    def side_fits(self, side, text):
        literals, features, is_open = side
        if not text.startswith(literals):
            return False
        rest = text[len(literals) :]
        if features:
            if not rest or not self.in_class(rest[0], features):
                return False
            rest = rest[1:]
        return is_open or not rest

    def apply(self, rule, base):
        (old, new, _), left, right = rule
        for at in range(len(base) + 1):
            before, after = base[:at], base[at + len(old) :]
            fits = self.side_fits(left, before[::-1]) and self.side_fits(right, after)
            if base.startswith(old, at) and fits:
                return before + new + after
        return None

    def count(self, rule):
        outputs = [(self.apply(rule, base), derived, n) for base, derived, n in self.rows]
        scope = [n for output, _, n in outputs if output is not None]
        hits = [n for output, derived, n in outputs if output == derived]
        return len(scope), len(hits), sum(scope), sum(hits)

    def members(self, side):
        return "".join(s for s in self.table if self.in_class(s, side[1])) if side[1] else ""

    def is_word_specific(self, rule):
        return all(side[1:] == (None, False) for side in rule[1:])

    def lies_inside(self, inner, outer):
        same = inner[0] == outer[0]
        return same and tuple(map(self.merge, inner[1:], outer[1:])) == outer[1:]
