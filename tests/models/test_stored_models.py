"""A model that a release saved opens, whole, in every later one.

Each folder of tests/data/models holds one format's files, and what they gave when they were saved.
"""

import json
from pathlib import Path

import pytest

import morphgram as mg
from morphgram.models import modelfile, registry

STORED = Path(__file__).parents[1] / "data/models"


def results(model, words):
    if isinstance(model, mg.PairModel):
        frame = model.wug(words)
        return {"forms": frame.derived.fillna("").tolist(), "numbers": frame.score.tolist()}
    frame = mg.score(words, model)
    forms, numbers = frame.morphemes.tolist(), [*frame.logprob, *frame.unigram_logprob]
    if isinstance(model, mg.ParsingModel):
        frame = mg.parse(words, model)
        forms, numbers = [*forms, *frame.tree], [*numbers, *frame.posterior]
        forms += list(frame.get("gloss", []))
    if isinstance(model, mg.Judge):
        numbers += mg.judge(words, model).acceptability.tolist()
    return {"forms": forms, "numbers": numbers}


@pytest.mark.parametrize(
    "path", sorted(STORED.glob("*/*.mgm")), ids=lambda p: f"{p.parent.name}/{p.stem}"
)
def test_a_stored_model_gives_what_it_gave(path):
    expected = json.loads(path.with_suffix(".json").read_text("utf-8"))
    model = mg.load(path)
    found = results(model, expected["words"])
    assert expected["settings"].items() <= model.settings.items()
    assert found["forms"] == expected["forms"]
    assert found["numbers"] == pytest.approx(expected["numbers"], rel=1e-5)


def test_every_built_in_kind_has_a_file_of_the_current_format():
    built_in = {
        k for k in registry.kinds() if registry.formalism(k).__module__.startswith("morphgram.")
    }
    assert {mg.load(path).kind for path in STORED.glob(f"{modelfile.VERSION}/*.mgm")} == built_in
