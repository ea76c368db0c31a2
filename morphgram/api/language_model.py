"""A pretrained causal language model as a word model: `-m hf:NAME`."""

from __future__ import annotations

import hashlib
import os
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar, cast

import numpy as np

from corpora_tools.errors import ModelError
from morphgram.api.parallel import with_progress
from morphgram.formalisms.sequence.surface import SurfaceModel, SurfaceSegmenter
from morphgram.segmentation import Words
from morphgram.segmentation.script import Script
from morphgram.segmentation.words import screen

# Tokenizers treat the start of a text in their own ways, so a word is cut up as if after this.
_CARRIER = "."
# Punctuation after which a word goes on.
_JOINERS = "-‐‑'’_"
# A batch has about this many logits, which bounds its memory.
_BATCH_LOGITS = 1 << 25


class LanguageModel(SurfaceModel):
    """The probability that a text begins with a space, the word as typed, and a word's boundary.

    Morphemes, and so SLOR's unigram and length, are those of the English defaults.
    """

    kind = "hf"
    # Workers get a model as the bytes of its file, and this has none.
    stays_in_process: ClassVar[bool] = True
    tokenizer = network = cast(Any, None)  # not annotated, as they are no settings

    @classmethod
    def open(cls, name: str, english: Any) -> LanguageModel:
        """From a model hub or a folder, with the vocabulary of an `english` word model.

        It runs none of the model's code, and reads no pickle.
        """
        model = cls.restore({}, {"segmenter_": english.segmenter_})
        try:
            model.tokenizer, model.network = _pretrained(os.path.expanduser(name))
            model._require_causal()
        except ModelError as error:
            raise ModelError(f"cannot open the model hf:{name}: {error}") from error
        model.training_ = {"data": name, "rows": 0}
        return model

    @cached_property
    def segmenter(self) -> _AsTyped:
        return _AsTyped(self.segmenter_, self.alpha)

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        spellings = [
            typed or usual for typed, usual in zip(words.typed, words.spellings, strict=True)
        ]
        # Words of as many tokens go together, so that none is padded.
        by_length: dict[int, list[int]] = defaultdict(list)
        tokens = self._tokens(spellings)
        for row, ids in enumerate(tokens):
            if self.tokenizer.unk_token_id not in ids:
                by_length[len(ids)].append(row)
        batches = []
        for length, rows in by_length.items():
            size = max(1, _BATCH_LOGITS // ((length + 1) * len(self.tokenizer)))
            batches += [rows[start : start + size] for start in range(0, len(rows), size)]
        found = np.full(len(words), -np.inf)
        for rows in with_progress(batches, "batches", len(batches)):
            found[rows] = self._score([tokens[row] for row in rows])
        return found

    def _tokens(self, spellings: Sequence[str]) -> list[list[int]]:
        texts = [_CARRIER, *(f"{_CARRIER} {spelling}" for spelling in spellings)]
        carrier, *rows = self.tokenizer(texts, add_special_tokens=False)["input_ids"]
        return [row[len(carrier) :] for row in rows]

    def _score(self, rows: list[list[int]]) -> np.ndarray:
        following = self._following(rows)
        ids = following.new_tensor(rows).long()
        inside = following[:, :-1].gather(2, ids[:, :, None]).double().sum((1, 2))
        return (inside + following[:, -1, self._boundaries].logsumexp(1)).numpy()

    def _following(self, rows: list[list[int]]) -> Any:
        """The log-probabilities of the next token: at the start, and after each of these."""
        import torch

        start = self.tokenizer.bos_token_id
        if start is None and (start := self.tokenizer.eos_token_id) is None:
            raise ModelError("it has no token for the start of a text, as a causal model does")
        limit = getattr(self.network.config, "max_position_embeddings", None) or np.inf
        if len(rows[0]) >= limit:
            raise ModelError(f"a word has more tokens than the language model's limit of {limit}")
        with torch.inference_mode():
            ids = torch.tensor([[start, *row] for row in rows])
            return self.network(ids, attention_mask=torch.ones_like(ids)).logits.log_softmax(-1)

    @cached_property
    def _boundaries(self) -> list[int]:
        """The tokens that end a word: those that begin with a space or punctuation, and the end."""
        carrier = self.tokenizer.encode(_CARRIER, add_special_tokens=False)
        ids = range(min(len(self.tokenizer), self.network.get_output_embeddings().out_features))
        texts = self.tokenizer.batch_decode(
            [carrier, *([*carrier, token] for token in ids)],
            skip_special_tokens=True,
            clean_up_tokenization_spaces=False,
        )
        initials = (text[len(texts[0]) :][:1] for text in texts[1:])
        return [
            token
            for token, initial in zip(ids, initials, strict=True)
            if token == self.tokenizer.eos_token_id or _ends_word(initial)
        ]

    def _require_causal(self) -> None:
        """A masked model, such as BERT, loads too, but looks ahead, and so gives no probability."""
        one, other = self._following([[0], [len(self.tokenizer) // 2]])[:, 0]
        if not one.allclose(other, atol=1e-3):
            raise ModelError("it is not a causal language model")

    def summary(self) -> dict[str, Any]:
        size = self.network.num_parameters()
        return {"kind": self.kind, "model": self.training_["data"], "parameters": size}

    def to_bytes(self) -> bytes:
        raise ModelError("a language model is not saved: give it as hf:NAME")

    @cached_property
    def sha256(self) -> str:
        """That of the network's weights."""
        digest = hashlib.sha256()
        for weights in self.network.parameters():
            digest.update(weights.detach().contiguous().numpy().data)
        return digest.hexdigest()


class _AsTyped(SurfaceSegmenter):
    """Keeps the accents that the English defaults would overlook."""

    def screen(self, words: Sequence[str]) -> tuple[list[str], dict[int, str]]:
        return screen(Script("distinctive", ()), words)


def _ends_word(initial: str) -> bool:
    if not initial or initial in _JOINERS:
        return False
    return initial.isspace() or unicodedata.category(initial).startswith("P")


def _pretrained(name: str) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise ModelError('it needs the extra `lm`: in the clone, pip install ".[lm]"') from None
    if not (sys.stderr and sys.stderr.isatty()):
        transformers.logging.disable_progress_bar()
    causal: Any = transformers.AutoModelForCausalLM
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, trust_remote_code=False, split_special_tokens=True
        )
        network, report = causal.from_pretrained(
            name,
            trust_remote_code=False,
            use_safetensors=True,
            dtype=torch.float32,
            output_loading_info=True,
        )
    except Exception as error:  # the hub, the tokenizers and safetensors each have their own
        raise ModelError(str(error).strip().partition("\n")[0] or repr(error)) from error
    if report["missing_keys"]:
        raise ModelError("it lacks some of the weights of a causal language model")
    return tokenizer, network.eval()
