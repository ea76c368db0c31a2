"""Which word a survey's question is about."""

import re
from collections.abc import Collection

_PUNCTUATION = "\"'“”‘’«»[]()*?.,:!"
_LONGEST = 500
_WORD_IN_QUESTION = [
    re.compile(pattern)
    for pattern in (
        r"\[([^\[\]]+)\]$",
        r" - (\S+)$",
        r"[\"“‘«]([^\s\"“”‘’«»]+?)[?.]?[\"”’»]",
        r"(?:^|\s)'(\S+)'",
        r"[:?\n]\s*([^\s:?]+)\??$",
        r"^(\S+)$",
        r"^(\S+) - ",
    )
]


def asked_words(questions: Collection[str], items: Collection[str]) -> dict[str, str | None]:
    """The word in which questions differ; or the one item; or the word that is set apart."""
    varying = varying_words(set(questions))
    found: dict[str, str | None] = {}
    for question in questions:
        tokens = {token.strip(_PUNCTUATION) for token in question.split()}
        named = [token for token in tokens if token.casefold() in items]
        marked = (pattern.findall(question[-_LONGEST:]) for pattern in _WORD_IN_QUESTION)
        only = next((words[0] for words in (named, *marked) if len(words) == 1), None)
        found[question] = varying.get(question) or only
    return found


def varying_words(questions: set[str], least: int = 2) -> dict[str, str]:
    """The one word in which `least` or more questions differ, as in "Is blicker a good word?"."""
    frames: dict[tuple[str, ...], dict[str, str]] = {}
    for question in sorted(questions):
        tokens = question.split()[-_LONGEST // 5 :]
        for at, token in enumerate(tokens if len(tokens) > 2 else ()):
            word = token.strip(_PUNCTUATION)
            if not word.isdigit():
                frames.setdefault((*tokens[:at], "", *tokens[at + 1 :]), {})[question] = word
    found: dict[str, str] = {}
    for frame in sorted(frames.values(), key=len):
        if len(frame) >= least and all(frame.values()):
            found |= frame
    return found
