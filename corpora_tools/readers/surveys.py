"""Wide tables of ratings, as Qualtrics, Google Forms and people make them."""

import logging
import re
from collections import Counter

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table, column_key, having, position
from corpora_tools.io.numerals import is_number
from corpora_tools.records import Rating

log = logging.getLogger(__name__)

# The keys of columns that describe a response or a respondent, though they may hold numbers.
_METADATA = re.compile(
    r"(start|end|recorded|submit)_?(date|time)|(completion_)?time|timestamp|date|status|progress"
    r"|ip_?address|duration.*seconds_?|duration|finished|response_?id|recipient_?\w+_?name"
    r"|recipientemail|external(data)?reference|location(lat|long)itude|distributionchannel"
    r"|userlanguage|(\w+_)?id|subject|participant|e?_?mail(_address)?|name|age|gender|sex|l1"
    r"|(native_)?language|education|handedness|consent|list|group|condition|version|session"
    r"|comments?|total|mean|average|sum|sd|(total_)?score|sc\d+|q_[a-z]\w+|lastpage|seed"
    r"|\w+_(first_click|last_click|page_submit|click_count|text)|\w+_do(_\w+)?|unnamed_\d+"
)
_SUMMARY = re.compile(r"(?i)(total|sum|mean|average|median|stdev):?")
_QUESTION_ID = re.compile(r"(\d+_)?q(id)?\d+(_\d+)*")
_SUBJECT_ID = re.compile(r"(s|p|pp|subj|subject|participant|rater)_?\d+")
_ASKS_FOR_RATING = re.compile(r"(?i)\b(rat(e|ing)|natural|acceptable|good|sounds?|word|likely)\b")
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


def is_wide_header(keys: list[str]) -> bool:
    if having("word")(keys):
        return _has_subject_columns(keys)
    if any(having(name)(keys) for name in ("base", "derived", "tree", "segment")):
        return False
    marked = having("subject")(keys) or bool({"id", "timestamp", "startdate"} & set(keys))
    return marked and "rating" not in keys and sum(map(bool, keys)) > 2


def _has_subject_columns(keys: list[str]) -> bool:
    return sum(bool(_SUBJECT_ID.fullmatch(key)) for key in keys) > 1


def wide_ratings(table: Table) -> list[Rating]:
    if "word" in table:
        return _by_word(table)
    table, questions = _without_survey_rows(table)
    subjects = _subjects(table)
    named = position(table.keys, "subject")
    words = _words(table, questions, named)
    if not words:
        problem = "has no `rating` column, and no word's column of numbers; export numeric values"
        raise InputError(problem, table.name)
    others = {
        i: name for i, name in enumerate(table.header) if name and i not in words and i != named
    }
    note = f"; not as words: {', '.join(others.values())}" if others else ""
    log.info("%s: read as %d subjects by %d words%s", table.name, len(table), len(words), note)
    values = {index: table.numbers(index, "rating") for index in words}
    ratings = []
    for row, (subject, line) in enumerate(zip(subjects, table.lines, strict=True)):
        extra = {name: table.columns[index][row] for index, name in others.items()}
        ratings += [
            Rating(
                values[i][row],
                word,
                subject=subject,
                extra=dict(extra),
                source=table.name,
                line=line,
            )
            for i, word in words.items()
        ]
    return ratings


def _by_word(table: Table) -> list[Rating]:
    """A row for each word, and columns such as s1, s2 for the subjects."""
    words = table.required("word")
    return [
        Rating(value, word, subject=table.header[index], source=table.name, line=line)
        for index, key in enumerate(table.keys)
        if _SUBJECT_ID.fullmatch(key)
        for value, word, line in zip(
            table.numbers(index, "rating"), words, table.lines, strict=True
        )
    ]


def _without_survey_rows(table: Table) -> tuple[Table, list[str]]:
    """Takes out Qualtrics' row of question texts, its row of import ids, and preview responses."""
    questions = [""] * len(table.header)
    first = [column[0] for column in table.columns]
    repeats_header = any(
        key and key.replace("_", "") == column_key(cell).replace("_", "")
        for key, cell in zip(table.keys, first, strict=True)
    )
    imports = [
        r for r in range(min(2, len(table))) if any("ImportId" in c[r] for c in table.columns)
    ]
    start = imports[0] + 1 if imports else int(repeats_header)
    if start and imports != [0]:
        questions = first
    rows = list(range(start, len(table)))
    channels = zip(table.optional("status"), table.optional("distributionchannel"), strict=True)
    previews = {r for r, (s, c) in enumerate(channels) if s == "Survey Preview" or c == "preview"}
    if previews:
        log.warning("%s: left out %d preview response(s)", table.name, len(previews))
    labels = zip(*table.columns[:2], strict=True)
    summaries = {r for r, cells in enumerate(labels) if _SUMMARY.fullmatch(cells[0] or cells[1])}
    if summaries:
        log.info("%s: passed over %d row(s) of means or totals", table.name, len(summaries))
    return table.select([r for r in rows if r not in previews and r not in summaries]), questions


def _subjects(table: Table) -> list[str]:
    name = next((name for name in ("subject", "id") if name in table), None)
    if name is None:
        return [str(row + 1) for row in range(len(table))]
    subjects = table.required(name)
    for subject, count in Counter(subjects).items():
        if count > 1:
            problem = (
                f"the subject {subject!r} has {count} rows. Give each subject one row, "
                "or each judgment a row with `word` and `rating` columns"
            )
            raise table.error(problem, subjects.index(subject, subjects.index(subject) + 1))
    return subjects


def _words(table: Table, questions: list[str], subject: int | None) -> dict[int, str]:
    """The word that each column of ratings is about."""
    words, prompts = {}, {}
    for index, (heading, key, question) in enumerate(
        zip(table.header, table.keys, questions, strict=True)
    ):
        if index == subject or not heading or _METADATA.fullmatch(key):
            continue
        if not any(is_number(cell, "rating") for cell in set(table.columns[index])):
            continue
        if question and _QUESTION_ID.fullmatch(key):
            prompts[index] = question[-500:]
        elif question and re.fullmatch(r".+_\d+", heading):  # a slider, or a row of a matrix
            stem = heading.rpartition("_")[0]
            row_name = re.search(r" - (\D\S*)$", question)
            words[index] = row_name[1] if row_name and stem not in question else stem
        elif re.search(r"[?:\[\"“]| - | \S+ \S+ ", heading):
            prompts[index] = heading[-500:]
        else:
            words[index] = heading
    varying = _varying_words(set(prompts.values()))
    for index, prompt in prompts.items():
        matches = (pattern.findall(prompt) for pattern in _WORD_IN_QUESTION)
        word = varying.get(prompt) or next((found[0] for found in matches if len(found) == 1), None)
        if word and not _METADATA.fullmatch(column_key(word)):
            words[index] = word
        elif not word and _ASKS_FOR_RATING.search(prompt):
            problem = f"cannot tell which word the column {table.header[index][:60]!r} rates"
            raise InputError(f"{problem}; make the word its heading, or delete it", table.name)
    return dict(sorted(words.items()))


def _varying_words(prompts: set[str]) -> dict[str, str]:
    """Where questions differ in one word only, as in "Is blicker a good word?", that word."""
    frames: dict[tuple[str, ...], dict[str, str]] = {}
    for prompt in sorted(prompts):
        tokens = prompt.split()
        for at, token in enumerate(tokens if len(tokens) > 2 else ()):
            word = token.strip("\"'“”‘’«»[]()*?.,:!")
            if not word.isdigit():
                frames.setdefault((*tokens[:at], "", *tokens[at + 1 :]), {})[prompt] = word
    found: dict[str, str] = {}
    for frame in sorted(frames.values(), key=len):
        if len(frame) > 1 and all(frame.values()):
            found |= frame
    return found
