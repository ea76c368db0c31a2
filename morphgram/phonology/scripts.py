"""Divides writing into the letters that morphology works on, and puts them together again."""

import re
import unicodedata

# Marks that make another letter of the one before them: the accents that all scripts share,
# Hebrew's shin and sin dots, nuktas, and the voicing marks of kana. Any other mark is a vowel
# sign, a point or the like, and so a segment.
ACCENTS = (
    "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
    "\u05c1\u05c2\u093c\u09bc\u0a3c\u0abc\u0b3c\u0c3c\u0cbc\u3099\u309a"
)
GRAPHEME = re.compile(f".[{ACCENTS}]*", re.S)
# The points of Hebrew, Arabic and Syriac, which ordinary spelling leaves out.
POINTS = "\u05b0-\u05bc\u05bf\u05c1\u05c2\u05c7\u064b-\u0652\u0670\u0730-\u073f"
CANTILLATION = "\u0591-\u05af\u05bd"
# Greek and Hebrew letters that have another shape at the end of a word.
MEDIAL_FORMS = dict(zip("ςךםןףץ", "σכמנפצ", strict=True))

_FINAL_FORMS = {medial: final for final, medial in MEDIAL_FORMS.items()}
# Yiddish keeps פּ at the end of a word.
_FINAL = re.compile(f"(?<=[^ -])(?:[σכמנצ]|פ(?!\u05bc))(?=[{POINTS}]*(?:[ ־-]|$))")
_HANGUL = re.compile("[\uac00-\ud7a3]+")
_POINTED = re.compile(f"[{POINTS}{CANTILLATION}]{{2,}}")
# Unicode sorts a consonant's own dot, and its doubling (dagesh, shadda), after its vowel.
_BEFORE_VOWEL = {"\u05c1": 0, "\u05c2": 0, "\u05bc": 1, "\u05bf": 1, "\u0651": 1}
# A row of Ethiopic is one consonant with each of these vowels. The sixth is the bare consonant.
_ETHIOPIC_VOWELS = ("ä", "u", "i", "a", "e", "", "o")
_ETHIOPIC = {
    row + order: chr(row + 5) + vowel
    for row in range(0x1200, 0x1358, 8)
    for order, vowel in enumerate(_ETHIOPIC_VOWELS)
    if vowel and unicodedata.name(chr(row + order), "")
}
_ETHIOPIC_SYLLABLES = {parts: chr(syllable) for syllable, parts in _ETHIOPIC.items()}


def without_blocks(text: str) -> str:
    """Hangul and Ethiopic syllables as their consonants and vowels."""
    text = _HANGUL.sub(lambda blocks: unicodedata.normalize("NFD", blocks[0]), text)
    return text.translate(_ETHIOPIC)


def in_spoken_order(text: str) -> str:
    return _POINTED.sub(
        lambda points: "".join(sorted(points[0], key=lambda p: _BEFORE_VOWEL.get(p, 2))), text
    )


def composed(text: str) -> str:
    """Undoes `without_blocks` and `in_spoken_order`."""
    text = re.sub("[\u1200-\u1357][äuiaeo]", lambda m: _ETHIOPIC_SYLLABLES.get(m[0], m[0]), text)
    return unicodedata.normalize("NFC", text)


def with_final_forms(text: str, model: str) -> str:
    """Gives letters the shape for their place, unless `model` is a loan that does not."""
    if _FINAL.search(model) and model[-1] == text[-1]:
        return text
    medial = re.sub("[ςךםןףץ]", lambda letter: MEDIAL_FORMS[letter[0]], text)
    return _FINAL.sub(lambda letter: _FINAL_FORMS[letter[0]], medial)
