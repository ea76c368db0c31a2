"""The tokens of a PCFG as text, and advice on mistakes in them."""

from morphgram.formalisms.notation import literals
from morphgram.formalisms.notation.lines import STRAY, Mistake, Notation
from morphgram.segmentation.spelling_changes import COPY_NEXT, COPY_PREVIOUS

COPIES = {"<previous>": chr(COPY_PREVIOUS), "<next>": chr(COPY_NEXT)}
EXAMPLE = "N -> A 'ness' [3]"
_DIRECTIVES = {
    "%start": "N",
    "%roots": "'wug' 'blick'",
    "%boundary": "'happy' + -'ness' : 'y' -> 'i' [1]",
    "%attested": "V 're'- + 'work'",
    "%word": "'happiness' : 'happy' + 'ness'",
    "%categories": "N V A",
    "%unsmoothed": "NNS VBD",
}


def _weight(token: str) -> float:
    numerator, slash, denominator = token[1:-1].partition("/")
    divisor = literals.number(denominator) if slash else 1
    if divisor < 1:
        raise ValueError("write a fraction with a denominator of 1 or more, as in [1/3]")
    return literals.number(numerator) / divisor


def _advise(mistake: Mistake) -> str:
    found, kind = mistake.texts[mistake.at], mistake.kinds[mistake.at]
    before = mistake.kinds[mistake.at - 1] if mistake.at else ""
    if advice := literals.common_advice(mistake, _DIRECTIVES):
        return advice
    if mistake.at == 0:
        return f"a rule begins with its category, unquoted, as in {EXAMPLE}"
    if mistake.at == 1 and before != "VBAR":
        odd = "; an unusual label goes in backquotes: `N|A.`" * (
            kind in ("VBAR", STRAY) and found != "="
        )
        return f"expected -> after the category, as in {EXAMPLE}{odd}"
    if before in ("ARROW", "VBAR") and kind in ("", "VBAR", "WEIGHT"):
        return "a rule cannot be empty: write a zero affix as conversion, V -> N"
    if kind == "ARROW":
        return "a line has only one arrow: begin a new line, or separate alternatives with |"
    if before == "WEIGHT":
        return "the count ends an alternative: go on with |, or begin a comment with #"
    return (
        f"did not expect {found[:30]!r}: a morpheme goes in quotes, a count in square brackets and "
        f"an unusual label in backquotes, as in {EXAMPLE}"
    )


NOTATION = Notation(
    "pcfg",
    {
        "STRING": literals.unquoted,
        "QUOTED_NAME": literals.unquoted,
        "WEIGHT": _weight,
        "COPY": COPIES.__getitem__,
    },
    _advise,
)
