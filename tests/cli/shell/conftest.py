import pytest

import morphgram as mg

TREES = """
(A un (A (V lock) able))
(A (V un (V lock)) able)
(A un (A kind))
(N (A kind) ness)
(N (V teach) er)
(N o'clock)
"""


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    """The working folder holds a grammar `g`, a bigram model `b` and rules `r`."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.trees").write_text(TREES)
    mg.train("pcfg", "my.trees").save("g")
    mg.train("morpheme", "my.trees").save("b")
    mg.train(
        "mgl", [(f"{c}ling", f"{c}lung") for c in ("c", "f", "p", "ups")] + [("walk", "walked")]
    ).save("r")
