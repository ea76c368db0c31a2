"""The text notations for PCFGs and for rule sets. `morphgram.load` opens files of either."""

import re
import unicodedata
from typing import Any

from corpora_tools.errors import ModelError
from corpora_tools.io.files import collector_paused
from morphgram.models.base import Model
from morphgram.models.protocols import Notated

_KIND = re.compile(r"(?im)^[ \t]*%model[ \t]+(\w+)")
_FIRST_RULE = re.compile(r"(?m)^[ \t]*+(?![#;])(?=.*(?:->|→)).*")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`""")
# Only a rule set has ∅, pairs, or a context with a gap for the change.
_REWRITING = re.compile(
    r"[^#]*?(?:∅|%pair|%rewrite|\((?:first|last)\)|(?<!\S)/.*(?:(?<!\w)_+(?!\w)|__))"
)


@collector_paused()
def read_grammar(text: str, source: str | None = None) -> Any:
    """The PCFG or rule set that a text describes. `source` names it in messages."""
    text = unicodedata.normalize("NFC", text)
    if _kind_of(text) == "mgl":
        from morphgram.formalisms.mgl.notation.reader import read_mgl

        return read_mgl(text, source)
    from morphgram.formalisms.pcfg.reader import read_pcfg

    return read_pcfg(text, source)


@collector_paused()
def write_grammar(model: Model) -> str:
    """A text from which `read_grammar` builds a model with the same scores."""
    if not isinstance(model, Notated):
        raise ModelError(
            f"a model of kind {model.kind} has no grammar notation, as pcfg and mgl do"
        )
    return model.to_text()


def _kind_of(text: str) -> str:
    if declared := _KIND.search(text):
        return declared[1].lower()
    rule = _FIRST_RULE.search(text)
    return "mgl" if rule and _REWRITING.match(_QUOTED.sub("''", rule[0][:1000])) else "pcfg"
