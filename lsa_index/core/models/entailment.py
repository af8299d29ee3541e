"""An entailment model: does a passage say the same as a claim, or the opposite?"""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from lsa_index.core.errors import InputError
from lsa_index.core.models.batches import batches, token_counter, torch_model, windows
from lsa_index.core.models.cache import cached
from lsa_index.core.models.files import TORCH, model_files
from lsa_index.core.store import Array

ENGLISH = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MULTILINGUAL = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
MOST_TOKENS = 512  # of a pair

Pair = tuple[str, str]  # a passage and a claim


class Entailment:
    """The model is loaded only when a pair is not in the cache."""

    def __init__(self, name: str) -> None:
        self._files = model_files(name, TORCH, "meaning", ENGLISH)
        self.revision, self.languages = self._files.revision, self._files.languages()
        # Each model has its own order of labels.
        labels = self._files.config().get("id2label") or {}
        self._columns = [
            int(number)
            for start in ("entail", "contradict")
            for number, label in labels.items()
            if label.lower().startswith(start)
        ]
        if len(self._columns) != 2:
            raise InputError(
                f"{name}: this is not an entailment model: it lacks the labels entailment and "
                f"contradiction; try {ENGLISH}"
            )

    @cached_property
    def _model(self) -> Any:
        try:
            return torch_model("CrossEncoder", str(self._files.folder))
        except MemoryError:
            raise
        except Exception as error:  # the libraries raise many kinds for a bad file
            raise self._files.damaged() from error

    def _judged(self, pairs: list[Pair]) -> Iterator[tuple[list[Pair], Array]]:
        model, count = self._model, token_counter(self._model)
        half = min(model.tokenizer.model_max_length, MOST_TOKENS) // 2 - 2
        for batch in batches(pairs, lambda pair: sum(map(count, pair)), "checking the passages"):
            parts = [list(product(*(windows(t, half, count) for t in pair))) for pair in batch]
            flat = [window for own in parts for window in own]
            chances = model.predict(
                flat, batch_size=len(batch), apply_softmax=True, show_progress_bar=False
            )[:, self._columns]
            # Of a long passage, the window that says most about the claim counts.
            split = np.split(chances, np.cumsum(list(map(len, parts)))[:-1])
            yield batch, np.array([own[own.sum(axis=1).argmax()] for own in split])

    def __call__(self, pairs: Sequence[Pair]) -> Array:
        """For each pair, the probabilities of entailment and of contradiction."""
        return np.array(cached(f"entailment {self.revision}", pairs, self._judged)).reshape(-1, 2)


@cache
def get_entailment(name: str) -> Entailment:
    return Entailment(name)
