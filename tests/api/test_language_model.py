import json
import sys

import numpy as np
import pytest

import morphgram as mg

NAME = "distilbert/distilgpt2"


@pytest.fixture(scope="module")
def transformers():
    return pytest.importorskip("transformers", reason="the extra `lm` is not installed")


@pytest.fixture(scope="module")
def model(transformers):
    try:
        return mg.load(f"hf:{NAME}")
    except mg.ModelError as error:
        if isinstance(error.__cause__.__cause__, OSError):
            pytest.skip(f"{NAME} cannot be downloaded")
        raise


def plain_logprob(model, word):
    """A token at a time. In GPT-2's vocabulary, Ġ is a space and Ċ a new line."""
    import torch

    tokenizer, total = model.tokenizer, 0.0
    ids = [tokenizer.bos_token_id]
    for token in [*tokenizer.encode(" " + word), None]:
        with torch.no_grad():
            following = model.network(torch.tensor([ids])).logits[0, -1].softmax(0).double()
        if token is not None:
            total += following[token].log().item()
            ids.append(token)
    starts = (*'ĠĊ.,;:!?)("]/*', "âĢĶ", "âĢ¦", "âĢĿ", "<|endoftext|>")
    ends = [number for text, number in tokenizer.get_vocab().items() if text.startswith(starts)]
    return total + following[ends].sum().log().item()


def test_a_word_pays_for_its_tokens_as_typed_and_for_its_end(model):
    words = ["meekness", "Häuser", "unbeliev", "unbelievable", "went", "goed"]
    found = mg.score(words, model, jobs=2).set_index("word").logprob
    assert found.tolist() == pytest.approx([plain_logprob(model, word) for word in words], abs=0.05)
    assert found["unbelievable"] > found["unbeliev"]
    assert found["went"] > found["goed"]


def test_a_score_does_not_depend_on_the_batch_or_on_the_way_of_typing(model):
    alone = mg.score("unhappiness", model)
    batch = mg.score(["cat", "*unhappiness", "un+happy+ness", "antiwalrus"], model)
    assert batch.logprob[1:3].tolist() == pytest.approx([alone.logprob[0]] * 2, abs=1e-4)
    assert np.isfinite(alone.slor[0])


@pytest.fixture
def folder(model, transformers, tmp_path):
    """A tiny model with random weights."""
    config = transformers.GPT2Config(n_layer=1, n_head=1, n_embd=4)
    transformers.GPT2LMHeadModel(config).save_pretrained(tmp_path)
    model.tokenizer.save_pretrained(tmp_path)
    return tmp_path


def test_a_folder_is_opened_and_traced_by_its_weights(run, folder, model):
    (row,) = json.loads(run("score", "cat", "-m", f"hf:{folder}", "--format", "json").stdout)
    assert row["logprob"] < 0
    assert row["model_sha256"] == mg.load(f"hf:{folder}").sha256 != model.sha256


def test_pickled_weights_are_refused(folder):
    import torch

    torch.save(mg.load(f"hf:{folder}").network.state_dict(), folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    with pytest.raises(mg.ModelError, match="safetensors"):
        mg.load(f"hf:{folder}")


def test_a_models_own_code_is_not_run(folder):
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"}
    (folder / "config.json").write_text(json.dumps({"model_type": "own", "auto_map": classes}))
    with pytest.raises(mg.ModelError, match="custom code"):
        mg.load(f"hf:{folder}")
    assert not (folder / "ran").exists()


def test_a_masked_model_is_refused(folder, transformers):
    import torch

    torch.manual_seed(0)
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=50257, initializer_range=1.0, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    with pytest.raises(mg.ModelError, match="not a causal"):
        mg.load(f"hf:{folder}")


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(mg.ModelError, match=r"pip install .*lm"):
        mg.load(f"hf:{NAME}")
