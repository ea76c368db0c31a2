"""A recurrent model of a word's letters. Fitting needs PyTorch; scoring needs only NumPy."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from corpora_tools.errors import ModelError, OptionError
from morphgram.arrays.checks import check_array
from morphgram.arrays.ragged import Ragged
from morphgram.formalisms.drawing import sample_words
from morphgram.formalisms.sequence.surface import LetterModel
from morphgram.models.base import option
from morphgram.models.word import TrainingData
from morphgram.segmentation import Words

log = logging.getLogger(__name__)

MAX_HIDDEN = 4096

_EMBEDDING = 32
_BATCH, _SCORING_BATCH = 128, 512
_LEAST_STEPS = 300
_PADDING = -1

State = tuple[np.ndarray, np.ndarray]


class CharacterRNN(LetterModel):
    """A recurrent (LSTM) model of a word's letters. Training needs PyTorch.

    Its symbols are the known letters, one for all others, and the edge of the word.
    """

    kind = "rnn"

    hidden: int = option(128, "The size of the hidden state.")
    epochs: int = option(6, "Passes over the words; a small lexicon gets more, up to 300 steps.")
    learning_rate: float = option(0.01, "Adam's first step size, which falls evenly to 0.")
    seed: int = option(0, "Fixes the first weights and the order of the words.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1 <= self.hidden <= MAX_HIDDEN:
            raise OptionError(f"hidden must be from 1 to {MAX_HIDDEN}; got {self.hidden}")
        if self.epochs < 1 or self.learning_rate <= 0 or not 0 <= self.seed < 2**63:
            raise OptionError("epochs and learning_rate must be positive, and seed not negative")

    @property
    def _edge(self) -> int:
        return len(self.characters_) + 1

    def learn(self, data: TrainingData) -> None:
        try:
            import torch
        except ImportError:
            raise ModelError(
                "training the recurrent model needs PyTorch: pip install torch"
            ) from None
        words = self.learn_letters(data)
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # sums in a fixed order, so that a seed gives the same bytes
        try:
            with torch.random.fork_rng(devices=[]):
                torch.manual_seed(self.seed)
                self.weights_ = self._train(torch, words, data.weights)
        finally:
            torch.set_num_threads(threads)
        if not all(np.isfinite(array).all() for array in self.weights_.values()):
            raise ModelError("training diverged: lower the learning rate")

    def _train(self, torch: Any, words: Ragged, weights: np.ndarray) -> dict[str, np.ndarray]:
        nn, symbols = torch.nn, self._edge + 1
        embedding, lstm = nn.Embedding(symbols, _EMBEDDING), nn.LSTM(_EMBEDDING, self.hidden)
        output = nn.Linear(self.hidden, symbols)
        parameters = list(nn.ModuleList([embedding, lstm, output]).parameters())
        batches = self._batches(np.diff(words.offsets), weights)
        optimizer = torch.optim.Adam(parameters, self.learning_rate)
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = self.learning_rate * (1 - step / len(batches))
            inputs, targets = map(torch.from_numpy, self._padded(words, batch))
            logits = output(lstm(embedding(inputs))[0])
            logits[0, :, self._edge] = -torch.inf  # no word is empty
            loss = nn.functional.cross_entropy(
                logits.flatten(0, 1), targets.flatten(), ignore_index=_PADDING, reduction="sum"
            )
            optimizer.zero_grad()
            (loss / len(batch)).backward()
            nn.utils.clip_grad_norm_(parameters, 5.0)
            optimizer.step()
            if step % 1000 == 999:
                log.info("Step %d of %d.", step + 1, len(batches))
        learned = {
            "embedding": embedding.weight,
            "input": lstm.weight_ih_l0,
            "recurrent": lstm.weight_hh_l0,
            "bias": lstm.bias_ih_l0 + lstm.bias_hh_l0,
            "output": output.weight,
            "output_bias": output.bias,
        }
        return {name: tensor.detach().numpy() for name, tensor in learned.items()}

    def _batches(self, lengths: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
        """Shuffled batches, in which each word occurs in proportion to its weight."""
        random = np.random.default_rng(self.seed)
        size = max(self.epochs * len(weights), _LEAST_STEPS * _BATCH)
        points = (np.arange(size) + 0.5) / size * weights.sum()
        drawn = random.permutation(weights.cumsum().searchsorted(points))
        # Sorting within groups of four batches saves padding, and still mixes the lengths.
        batches: list[np.ndarray] = []
        for group in np.array_split(drawn, size // (4 * _BATCH)):
            batches += np.array_split(group[lengths[group].argsort(kind="stable")], 4)
        return [batches[index] for index in random.permutation(len(batches))]

    def _padded(self, words: Ragged, batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The symbol read and the symbol to predict, by position and word."""
        starts = words.offsets[batch]
        lengths = words.offsets[batch + 1] - starts
        positions = np.arange(lengths.max() + 1)[:, None]
        letters = words.values.take(starts + positions, mode="clip").astype(np.int64)
        symbols = np.where(positions < lengths, letters, self._edge)
        return np.roll(symbols, 1, axis=0), np.where(positions <= lengths, symbols, _PADDING)

    @cached_property
    def _matrices(self) -> tuple[np.ndarray, ...]:
        # Doubles, so that a word's score does not depend on the batch that it is in.
        w = {name: array.astype(float) for name, array in self.weights_.items()}
        by_symbol = w["embedding"] @ w["input"].T + w["bias"]
        return by_symbol, w["recurrent"].T.copy(), w["output"].T.copy(), w["output_bias"]

    def _step(self, symbols: np.ndarray, state: State | None) -> tuple[np.ndarray, State]:
        """Reads a symbol of each word, and gives the log-probabilities of the next."""
        by_symbol, recurrent, output, output_bias = self._matrices
        gates = by_symbol[symbols] + (0.0 if state is None else state[0] @ recurrent)
        admit, keep, new, show = np.split(gates, 4, axis=1)
        cell = _sigmoid(admit) * np.tanh(new) + (0 if state is None else _sigmoid(keep) * state[1])
        hidden = _sigmoid(show) * np.tanh(cell)
        logits = hidden @ output + output_bias
        if state is None:
            logits[:, self._edge] = -np.inf
        logits -= logits.max(axis=1, keepdims=True)
        return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True)), (hidden, cell)

    def logprobs(self, words: Words, viterbi: bool = False) -> np.ndarray:
        return self.spelling_logprobs(words.spellings)

    def spelling_logprobs(self, spellings: Sequence[str]) -> np.ndarray:
        letters, found = self.alphabet.number(spellings), np.zeros(len(spellings))
        by_length = np.diff(letters.offsets).argsort()
        for start in range(0, len(found), _SCORING_BATCH):
            batch, state = by_length[start : start + _SCORING_BATCH], None
            for symbols, targets in zip(*self._padded(letters, batch), strict=True):
                logprobs, state = self._step(symbols, state)
                chosen = logprobs[np.arange(len(batch)), targets]
                found[batch] += np.where(targets == _PADDING, 0.0, chosen)
        return found + self.alphabet.unknown_logprobs(letters)

    def sample(self, n: int, *, seed: int | None = None, max_length: int = 20) -> list[str]:
        """Random words of known letters, at most `max_length` of them."""

        def draw(random: Random) -> str | None:
            word: list[str] = []
            symbol, state = self._edge, None
            while len(word) <= max_length:
                logprobs, state = self._step(np.array([symbol]), state)
                (symbol,) = random.choices(range(self._edge + 1), np.exp(logprobs[0]).tolist())
                if symbol >= len(self.characters_):
                    return self.alphabet.join(word) if symbol == self._edge else None
                word.append(self.characters_[symbol])
            return None

        return sample_words(draw, n, seed)

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"parameters": sum(a.size for a in self.weights_.values())}

    def check_state(self) -> None:
        super().check_state()
        symbols, gates = self.alphabet.unknown + 2, 4 * self.hidden
        width = self.weights_["embedding"].shape[1]
        shapes = {
            "embedding": (symbols, width),
            "input": (gates, width),
            "recurrent": (gates, self.hidden),
            "bias": (gates,),
            "output": (symbols, self.hidden),
            "output_bias": (symbols,),
        }
        for name, shape in shapes.items():
            check_array(self.weights_[name], np.float32, shape, -1e30)


def _sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)
