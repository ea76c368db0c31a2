"""Reads a PCFG from text: `N -> A 'ness' [2152]`."""

import logging
from collections import defaultdict
from typing import Any

from corpora_tools.errors import InputError, ModelError
from corpora_tools.text import lower_case
from corpora_tools.trees import MAX_WORD_LENGTH, is_root
from morphgram.formalisms.notation import literals
from morphgram.formalisms.notation.lines import Line
from morphgram.formalisms.pcfg import PCFG
from morphgram.formalisms.pcfg.description import NO_CHANGE, Description, Edit, Token, build
from morphgram.formalisms.pcfg.productions import NamedRule, rule_text
from morphgram.formalisms.pcfg.syntax import EXAMPLE, NOTATION
from morphgram.segmentation.tokens import ROLE_NAMES, SEPARATORS

MAX_BOUNDARIES = 10**9

_ROLES = {name: role for role, name in enumerate(ROLE_NAMES)}

log = logging.getLogger(__name__)


def read_pcfg(text: str, source: str | None) -> PCFG:
    reader = _Reader()
    for line in NOTATION.lines(text, source):
        getattr(reader, line.tree[0])(line, *line.tree[1:])
    return reader.finish(source)


class _Reader:
    """Has a method for each kind of line, which takes the parts of its tree."""

    def __init__(self) -> None:
        self.described = Description()
        self.settings: list[Line] = []
        self.starts: list[str] = []
        self.parent: str | None = None
        # Where each category is first defined and used, and each token is first at a boundary.
        self.defined: dict[str, Line] = {}
        self.used: dict[str, tuple[Line, int]] = {}
        self.mentioned: dict[Token, Line] = {}
        self.is_weighted: dict[str, bool] = {}
        self.repeated: list[tuple[NamedRule, Line]] = []
        self.occurrences = 0

    def rule(self, line: Line, label: tuple[str, int], _arrow: int, *alternatives: Any) -> None:
        self.parent = line.values[label[1]]
        self.defined.setdefault(line.values[label[1]], line)
        self.more(line, *alternatives)

    def more(self, line: Line, *alternatives: Any) -> None:
        parent, values, rules = self.parent, line.values, self.described.rules
        if parent is None:
            raise line.error("there is no rule above for this line to go on with")
        for _, (_, *children), weight in alternatives:
            if len(children) > MAX_WORD_LENGTH:
                raise line.error(f"a rule has at most {MAX_WORD_LENGTH} children", children[0][1])
            rule: NamedRule = (parent,)
            for kind, at in children:
                if kind == "label":
                    self.used.setdefault(values[at], (line, at))
                rule += ((values[at],) if kind == "label" else _morpheme(line, at),)
            if self.is_weighted.setdefault(parent, weight is not None) != (weight is not None):
                problem = f"some rules of {parent} have a count and some have none: give each one"
                raise line.error(f"{problem}, as in {EXAMPLE}", children[0][1])
            if rule in rules:
                self.repeated.append((rule, line))
            rules[rule] = rules.get(rule, 0.0) + (1.0 if weight is None else values[weight])

    def start_symbols(self, line: Line, *labels: tuple[str, int]) -> None:
        if self.starts:
            raise line.error("the start was set above: list all its categories on one line")
        for _, at in labels:
            self.starts.append(line.values[at])
            self.used.setdefault(line.values[at], (line, at))

    def nltk_header(self, line: Line, at: int) -> None:
        line.values[at] = line.values[at].split()[-1][:-1]
        self.start_symbols(line, ("label", at))

    def setting(self, line: Line, *_: int) -> None:
        self.settings.append(line)

    def categories(self, line: Line, *labels: tuple[str, int]) -> None:
        self.described.categories += [line.values[at] for _, at in labels]

    def unsmoothed(self, line: Line, *labels: tuple[str, int]) -> None:
        for _, at in labels:
            self.described.unsmoothed.append(line.values[at])
            self.used.setdefault(line.values[at], (line, at))

    def roots(self, line: Line, *forms: int) -> None:
        self.described.roots += [_morpheme(line, at) for at in forms]

    def boundary(self, line: Line, left: Any, right: Any, edit: Any, weight: int | None) -> None:
        first, second = self._token(line, left), self._token(line, right)
        if first is second is None:
            raise line.error("a boundary needs a morpheme on at least one side of the +")
        count = 1 if weight is None else line.values[weight]
        self.occurrences += count
        if count < 1 or count % 1 or self.occurrences > MAX_BOUNDARIES:
            limit = f"from 1 up, and all come to at most {MAX_BOUNDARIES:,}"
            raise line.error(f"the count of a boundary is a whole number {limit}", weight)
        key = first, second, _edit(line, first, edit) if edit else NO_CHANGE
        self.described.boundaries[key] = self.described.boundaries.get(key, 0) + int(count)

    def attested(self, line: Line, label: tuple[str, int], *tokens: Any) -> None:
        base = tuple([(line.values[at], _ROLES[role]) for role, at in tokens])
        self.described.bases.append((line.values[label[1]], base))

    def word(self, line: Line, spelling: int, *forms: int) -> None:
        morphemes = tuple([_morpheme(line, at) for at in forms])
        self.described.words.setdefault(line.values[spelling], morphemes)

    def _token(self, line: Line, part: tuple[str, int] | None) -> Token:
        if part is None:
            return None
        token = line.values[part[1]], _ROLES[part[0]]
        if token not in self.mentioned:
            self.mentioned[token] = line
        return token

    def finish(self, source: str | None) -> PCFG:
        model = literals.configured(PCFG, self.settings, alpha=0)
        if not self.defined:
            raise InputError(f"there are no rules, such as {EXAMPLE}", source)
        for label, (line, at) in self.used.items():
            if label not in self.defined:
                raise line.error(_undefined(label, list(self.defined)), at)
        starts = self.starts or [next(iter(self.defined))]
        if not model.alpha:
            self._check_derivable(starts)
        self._warn_of_idle_lines()
        if len(starts) == 1:
            self.described.start_at(starts[0])
        else:
            self.described.tops = dict.fromkeys(starts, 1.0)
        try:
            build(model, self.described, source).summing  # noqa: B018
        except (InputError, ModelError) as error:
            raise InputError(getattr(error, "problem", str(error)), source) from None
        return model

    def _check_derivable(self, starts: list[str]) -> None:
        needs = {
            (rule[0], () if is_root(rule) else tuple(c[0] for c in rule if isinstance(c, tuple)))
            for rule in self.described.rules
        }
        below: dict[str, set[str]] = defaultdict(set)
        waiting = defaultdict(list)
        for parent, children in needs:
            below[parent].update(children)
            missing = set(children)
            for child in missing:
                waiting[child].append((parent, missing))
        ending = [parent for parent, children in needs if not children]
        for label in ending:
            for parent, missing in waiting.pop(label, ()):
                missing.discard(label)
                ending += [parent] * (not missing)
        reached = list(starts)
        for label in reached:
            reached += below.pop(label, ())
        finite, idle = set(ending), [label for label in self.defined if label in below]
        for label, line in self.defined.items():
            if label not in finite:
                problem = f"{label} never ends: give it, or a category that it needs, a root"
                raise line.error(f"{problem}, as in {label} -> 'wug'")
        if idle:
            problem = (
                f"no word can have {', '.join(idle[:10])}, since words are {' or '.join(starts)}"
            )
            _warn(self.defined[idle[0]], f"{problem}. Name the categories of words with %start")

    def _warn_of_idle_lines(self) -> None:
        for rule, line in self.repeated[:1]:
            others = f", as do {len(self.repeated) - 1:,} more" * (len(self.repeated) > 1)
            _warn(line, f"{rule_text(rule)} repeats a rule above{others}. Their counts are added")
        known = self.described.tokens() if self.mentioned else set()
        unknown = [(t, line) for t, line in self.mentioned.items() if t and t not in known]
        for (form, role), line in unknown[:1]:
            others = f" or {len(unknown) - 1:,} other morphemes" * (len(unknown) > 1)
            problem = f"no rule has the {ROLE_NAMES[role]} {form!r}{others}"
            _warn(line, f"{problem}, so the boundaries that name them are not used")


def _warn(line: Line, problem: str) -> None:
    log.warning("%s.", InputError(problem, line.source, line.number))


def _morpheme(line: Line, at: int) -> str:
    if not line.values[at]:
        raise line.error("a morpheme cannot be empty: write a zero affix as conversion, V -> N", at)
    return line.values[at]


def _edit(line: Line, left: Token, edit: tuple[str, int, int, int]) -> Edit:
    deleted, inserted = line.values[edit[1]], line.values[edit[3]]
    if left is None or not _loose(left[0].strip(SEPARATORS) or left[0]).endswith(_loose(deleted)):
        raise line.error("a change replaces the end of the morpheme before the +", edit[1])
    return deleted, inserted


def _loose(text: str) -> str:
    """As every way of treating capitals would match it."""
    return lower_case(text).replace("ı", "i").replace("ς", "σ")


def _undefined(label: str, defined: list[str]) -> str:
    from difflib import get_close_matches

    problem = f"the category {label[:60]} has no rules"
    if label.replace(".", "", 1).isdigit():
        return f"{problem}; if it is a count, write [{label[:60]}]"
    same = [each for each in defined if each.lower() == label.lower()]
    close = same or get_close_matches(label[:60], defined, 1, 0.75)
    guess = f" Did you mean {close[0]}?" if close else ""
    return f"{problem}; if it is a morpheme, write {literals.quoted(label[:60])}.{guess}"
