"""What the base class does for a pair model that only learns and scores."""

from collections import Counter

import pandas as pd
import pytest

import morphgram as mg
from corpora_tools.records import FeatureTable, Rating
from morphgram.api.english import fit_english
from morphgram.models.pair import PairModel

COLUMNS = ["base", "derived", "score", "rule", "scope", "hits", "note"]

PAIRS = [("k æ t", "k æ t s"), ("ts ɪ p", "ts ɪ p s"), ("d ɔ g", "d ɔ g z")]


class LastSegment(PairModel):
    kind = "last"

    def learn(self, data):
        self.endings_ = Counter(form[-1] for form in data.derived)

    def outputs(self, base, statistic):
        return [((*base, ending), n) for ending, n in sorted(self.endings_.items(), reverse=True)]


@pytest.fixture
def model():
    return LastSegment().fit(PAIRS)


def test_output_keeps_order_duplicates_and_way_of_writing(model):
    found = model.wug(["w ʌ g", "wʌɡ", "/wʌg/", "w ʌ g"], k=1)
    assert found.columns.tolist() == COLUMNS
    assert found.derived.tolist() == ["w ʌ g s", "wʌɡs", "/wʌgs/", "w ʌ g s"]
    assert model.wug("wʌg").score.tolist() == [2, 1]


def test_pairs_come_in_any_container(model):
    pairs = [("wʌg", "wʌgz"), ("wʌg", "wʌgən"), ("wʌt", "wʌts")]
    frame = pd.DataFrame(pairs, columns=["base", "derived"])
    for given in (pairs, frame, [Rating(1, None, *pair) for pair in pairs]):
        assert model.score_pairs(given).score.tolist() == [1, 0, 2]


def test_no_input_gives_no_rows(model):
    assert model.wug([]).empty
    assert model.score_pairs([]).empty


def test_an_unknown_segment_is_named_with_its_word_and_line(tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("base\tderived\na b\ta b a\nb q\tb q a\n")
    features = FeatureTable(("vowel",), {"a": (1,), "b": (0,)})
    with pytest.raises(mg.InputError, match=r"line 3: unknown segment 'q' in 'b q'"):
        LastSegment().fit(path, features)
    with pytest.raises(mg.InputError, match=r"line 3: unknown segment 'q' in 'b q'"):
        LastSegment().fit([("a b", "a b a")], features).pair_table(path)


def test_bad_requests(model):
    with pytest.raises(mg.InputError, match="no pairs"):
        LastSegment().fit([])
    with pytest.raises(mg.InputError, match="must be text"):
        model.wug([("wʌg", "wʌgz")])
    with pytest.raises(mg.OptionError, match="must be one of score"):
        model.wug("wʌg", statistic="length")
    with pytest.raises(mg.OptionError, match="at least 1"):
        model.wug("wʌg", k=0)


@pytest.mark.parametrize("score", [-1, float("nan")])
def test_a_plug_in_cannot_give_a_bad_score(model, score):
    model.endings_["s"] = score
    with pytest.raises(mg.ModelError, match="never negative"):
        model.wug("wʌg")


def test_any_pair_model_has_an_english_default_for_spelling_and_sound():
    found = fit_english(
        LastSegment,
    ).wug(["Wug", "/ˈwʌɡ/", "w ˈ ʌ g"], k=2)
    assert found.derived.tolist() == [
        *("Wugd", "Wugt"),
        *("/ˈwʌɡd/", "/ˈwʌɡt/"),
        *("w ˈ ʌ g d", "w ˈ ʌ g t"),
    ]
