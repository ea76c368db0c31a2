"""DISC, CELEX's alphabet of one character for each segment."""

import re
import unicodedata

from corpora_tools.errors import InputError


def _symbols(listing: str) -> dict[str, str]:
    return {item[0]: unicodedata.normalize("NFC", item[1:] or item) for item in listing.split()}


# Each item is a DISC character, then its IPA if that differs.
_CONSONANTS = _symbols("p b t d k m n l f v s z j x h w r gɡ Nŋ Tθ Dð Sʃ Zʒ Jtʃ _dʒ +pf =ts Gɣ")
_NUCLEI = _symbols(
    "Iɪ Eɛ {æ Vʌ Qɒ Uʊ @ə iiː #ɑː $ɔː uuː 3ɜː 1eɪ 2aɪ 4ɔɪ 5əʊ 6aʊ 7ɪə 8ɛə 9ʊə cæ̃ qɑ̃ː 0æ̃ː ~ɒ̃ː "
    "Cŋ̩ Fm̩ Hn̩ Pl̩ &a Aɑ Oɔ Yʏ /œ }ʉ yyː ooː )ɛː |øː ^œ̃ː Wai Bau Xɔy Lœy aaː eeː Kɛi Mɑu "
    "!iːː (yːː *œː <ɒː"
)
_IPA = _CONSONANTS | _NUCLEI | {"'": "ˈ", '"': "ˌ", "-": ".", " ": "."}
_NUCLEUS_SYMBOLS = frozenset(_NUCLEI.values())
_LINKING_R = re.compile(rf"""R(?=[-'" ]*[{re.escape("".join(_NUCLEI))}])""")


def disc_to_ipa(disc: str) -> str:
    """IPA tokens between spaces: `'ti-J@R` is "ˈ t iː . tʃ ə". Linking r sounds before a vowel."""
    sounded = _LINKING_R.sub("r", disc).replace("R", "") if "R" in disc else disc
    try:
        return " ".join([_IPA[symbol] for symbol in sounded.strip()])
    except KeyError as error:
        symbol = error.args[0]
        raise InputError(f"{symbol!r} is not DISC", text=disc, column=disc.index(symbol)) from None


def plain_segments(pronunciation: str, stress: bool = False) -> str:
    """Drops syllable boundaries, which move under affixation. Stress, if kept, precedes a vowel."""
    segments, pending = [], ""
    for token in pronunciation.split():
        if token in ("ˈ", "ˌ"):
            pending = token if stress else ""
        elif token != ".":
            if pending and (token in _NUCLEUS_SYMBOLS or token[0] in "aeiouyɑɒɔəɚɛɜɝæø"):
                segments.append(pending)
                pending = ""
            segments.append(token)
    return " ".join(segments)
