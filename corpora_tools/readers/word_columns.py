"""Which columns of a wide table hold ratings, and of which words."""

import re
from statistics import median

from corpora_tools.errors import InputError
from corpora_tools.io.columns import Table, column_key
from corpora_tools.io.numerals import is_number
from corpora_tools.readers.layouts import Layout, response_values
from corpora_tools.readers.questions import asked_words, varying_words

# The keys of columns about a response or a respondent whose values may pass for ratings.
_METADATA = re.compile(
    r"(start|end|recorded|submit)_?(date|time)|(completion_)?time|timestamp|date|status|progress"
    r"|duration(.*seconds)?|finished|external(data)?reference|location(l\w+itude|accuracy)"
    r"|(\w+_|response)?id|subject|participant|name|age|gender|sex|l1|(native_)?language|education"
    r"|handedness|consent|list|group|condition|version|session|comments?"
    r"|total|mean|average|sum|sd|(total_)?score|sc\d+|q_[a-z]\w+|lastpage|seed"
    r"|\w+_(first_click|last_click|page_submit|click_count|text)|\w+_do(_\w+)?|unnamed_\d+"
)
_QUESTION_ID = re.compile(r"(\d+_)?q(id)?\d+(_\d+)*")
_ASKS_FOR_RATING = re.compile(r"(?i)\b(rat(e|ing)|natural|acceptable|good|sounds?|word|likely)\b")
_MTURK_ANSWER = re.compile(r"(?i)^answer\.")
# With fewer columns than this, the others say too little about the scale.
_ENOUGH_COLUMNS = 4
_MOST_POINTS = 11
_SHORT_QUESTION = 12  # words


def word_columns(
    table: Table, questions: list[str], subject: int | None, layout: Layout
) -> tuple[dict[int, str], dict[int, list[float | None]]]:
    """The word of each such column, and its ratings. `questions` are a survey's texts, if any."""
    meanings = _answers(table, layout, subject, any(questions))
    words = _words(table, questions, meanings, layout)
    advice = "if the column is no word, give it to --ignore"
    values = {index: response_values(table, index, meanings[index], advice) for index in words}
    for index in _background(table, words, values, layout):
        del words[index]
    if not words:
        problem = (
            "has no `rating` column, and no word's column of numbers; export numeric values, or "
            "list the answers from the lowest, as in --scale bad,fair,good"
        )
        raise InputError(problem, table.name)
    return words, values


def repeats(key: str, text: str) -> bool:
    return bool(key) and key.replace("_", "") == column_key(text).replace("_", "")


def _answers(
    table: Table, layout: Layout, subject: int | None, has_questions: bool
) -> dict[int, dict[str, str]]:
    """The columns that may hold ratings, with what each of their cells means."""
    ignored = {column_key(name) for name in layout.ignore}
    is_mturk = any(map(_MTURK_ANSWER.match, table.header))
    found, is_worded = {}, {}
    for index, heading in enumerate(table.header):
        name = _MTURK_ANSWER.sub("", heading)
        if index == subject or not name or (is_mturk and name == heading):
            continue
        is_item = name.casefold() in layout.words and not has_questions
        if ignored & {column_key(name), table.keys[index]}:
            continue
        if _METADATA.fullmatch(column_key(name)) and not is_item:
            continue
        meanings = layout.responses(table.columns[index])
        if numerals := [cell for cell, text in meanings.items() if is_number(text, "rating")]:
            is_worded[index] = not any(re.search(r"\d", cell) for cell in numerals)
        if numerals or is_item:
            found[index] = meanings
    # Beside a scale of numbers, a yes or no answers some other question.
    if 2 * sum(is_worded.values()) < len(is_worded):
        return {index: each for index, each in found.items() if not is_worded.get(index)}
    return found


def _words(
    table: Table, questions: list[str], answers: dict[int, dict[str, str]], layout: Layout
) -> dict[int, str]:
    """The word that each column of ratings is about."""
    words, prompts = {}, {}
    numbered = {i for i in answers if questions[i] and _QUESTION_ID.fullmatch(table.keys[i])}
    for index in answers:
        heading, question = _MTURK_ANSWER.sub("", table.header[index]), questions[index]
        if column_key(question) in map(column_key, layout.ignore):
            continue
        if index in numbered:
            prompts[index] = question
        elif heading.casefold() in layout.words:
            words[index] = heading
        elif 2 * len(numbered) > len(answers) and repeats(table.keys[index], question):
            continue  # Qualtrics' embedded data, which answers no question
        elif question and re.fullmatch(r".+_\d+", heading):  # a slider, or a row of a matrix
            stem = heading.rpartition("_")[0]
            row_name = re.search(r" - (\D\S*)$", question)
            words[index] = row_name[1] if row_name and stem not in question else stem
        elif re.search(r"[?:\[\"“]| - | \S+ \S+ ", heading):
            prompts[index] = heading
        else:
            words[index] = heading
    words |= _asked(table, prompts, words, layout)
    ignored = set(map(column_key, layout.ignore))
    return {i: word for i, word in sorted(words.items()) if column_key(word) not in ignored}


def _asked(
    table: Table, prompts: dict[int, str], named: dict[int, str], layout: Layout
) -> dict[int, str]:
    """The words of the columns that have only a question."""
    asked = asked_words(prompts.values(), layout.words)
    framed = varying_words(set(prompts.values()))
    words: dict[int, str] = {}
    doubtful: dict[int, str] = {}
    for index, prompt in prompts.items():
        word = asked[prompt] or ""
        if word.casefold() not in layout.words and _METADATA.fullmatch(column_key(word)):
            continue
        # Instructions may quote a word, or name an item as an example.
        is_sure = word and (prompt in framed or len(prompt.split()) <= _SHORT_QUESTION)
        (words if is_sure else doubtful)[index] = word
    sure = named | words
    found = set(map(str.casefold, sure.values()))
    raters = [row for row in range(len(table)) if any(table.columns[i][row] for i in sure)]
    for index, word in doubtful.items():
        is_new_item = word.casefold() in layout.words - found
        # All who go on to rate give the same answer to a question of consent.
        is_constant = len(raters) > 2 and len({table.columns[index][row] for row in raters}) == 1
        if not is_new_item and (is_constant or (layout.words and layout.words <= found)):
            continue
        if word:
            words[index] = word
        elif _ASKS_FOR_RATING.search(prompts[index]):
            problem = f"cannot tell which word the column {table.header[index][:60]!r} rates"
            raise InputError(f"{problem}; make the word its heading, or --ignore it", table.name)
    return words


def _background(
    table: Table, words: dict[int, str], values: dict[int, list[float | None]], layout: Layout
) -> list[int]:
    """The columns, such as a test's score, whose values are not on the scale of the others."""
    given = {i: known for i in words if (known := [v for v in values[i] if v is not None])}
    items = [index for index in given if words[index].casefold() in layout.words]
    found: list[int] = []
    while len(usual := [given[i] for i in items or given if i not in found]) >= _ENOUGH_COLUMNS:
        # The scale that all but the most extreme tenth of the columns keep to.
        spare = -(-len(usual) // 10) * (not items)
        low, high = sorted(map(min, usual))[spare], sorted(map(max, usual))[-1 - spare]
        is_whole = median(all(v.is_integer() for v in column) for column in usual) > 0.5
        has_points, margin = is_whole and high - low < _MOST_POINTS, max((high - low) / 4, is_whole)
        odd, unclear = [], []
        for index in sorted(given.keys() - {*items, *found}):
            column = given[index]
            gaps = [max(low - value, value - high) for value in column]
            off = [value for value, gap in zip(column, gaps, strict=True) if gap > margin]
            is_fractional = 2 * sum(not value.is_integer() for value in column) > len(column) > 2
            # One value that is off the scale again and again is more likely a code.
            is_often_off = 4 * len(off) >= len(column) and len(set(off)) > 1
            is_apart = min(gaps) > max(high - low, 5)
            if (is_apart and (has_points or items)) or (is_fractional and has_points):
                odd.append(index)
            elif (is_apart or is_often_off) and not items:  # beside items, it may be a filler
                unclear.append(index)
        if unclear and not odd:
            column = given[unclear[0]]
            problem = (
                f"the column `{table.header[unclear[0]][:60]}` runs from {min(column):g} to "
                f"{max(column):g}, and the others from {low:g} to {high:g}. If it is no word, "
                "delete it or --ignore it; if it is one, list the words with --items"
            )
            raise InputError(problem, table.name)
        if not odd:
            break
        found += odd
    return found
