"""A sentence encoder in ONNX form, run on this machine. It needs the extra `encoder`."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from lsa_index.base.errors import InputError, missing_extra
from lsa_index.base.runs import batched
from lsa_index.base.store import Array
from lsa_index.space.weighting import unit

SUGGESTED = "Xenova/all-MiniLM-L6-v2"
MOST_TOKENS = 256  # a longer text is cut: these models were trained on short ones
_FILES = ("tokenizer.json", "onnx/model.onnx")


def _model_files(name: str) -> list[str]:
    folder = Path(name).expanduser()
    if folder.is_dir():
        found = [
            folder / _FILES[0],
            *filter(Path.is_file, (folder / _FILES[1], folder / "model.onnx")),
        ]
        if len(found) < 2 or not found[0].is_file():
            raise InputError(f"{name}: an encoder's folder needs tokenizer.json and model.onnx")
        return [str(path) for path in found[:2]]
    # A mistyped path must not turn into a download.
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) or folder.parent.is_dir():
        raise InputError(f"{name}: no such folder; give one, or a hub name such as {SUGGESTED}")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [
        path for file in _FILES if isinstance(path := try_to_load_from_cache(name, file), str)
    ]
    try:
        return cached if len(cached) == 2 else [str(hf_hub_download(name, file)) for file in _FILES]
    except Exception as error:  # the hub's client raises many kinds
        raise InputError(
            f"{name}: could not download {' and '.join(_FILES)} ({type(error).__name__}); "
            f"check the name and the network, or give a folder. {SUGGESTED} is known to work"
        ) from error


class Encoder:
    def __init__(self, name: str) -> None:
        try:
            import onnxruntime
            import tokenizers

            tokenizer_file, model_file = _model_files(name)
        except ImportError as error:
            raise missing_extra("encoder") from error
        try:
            tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file)
            tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(MOST_TOKENS)
            self._tokenizer = tokenizer.compile()
            self._model = onnxruntime.InferenceSession(
                model_file, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # neither library has one kind for a bad file
            raise InputError(f"{name}: the encoder's files are damaged; get them again") from error

    def vectors(self, texts: Sequence[str]) -> Array:
        """The mean of each text's token vectors, at unit length; zeros for an empty text."""
        tokens = [list(encoding.ids) for encoding in self._tokenizer.encode_batch(list(texts))]
        order = sorted(range(len(texts)), key=lambda n: len(tokens[n]))  # so that padding is short
        found = [self._pooled([tokens[n] for n in batch]) for batch in batched(order, 32)]
        vectors = (np.concatenate(found) if found else self._pooled([[0]])[:0])[
            np.argsort(order).astype(int)
        ]
        vectors[[not text.strip() for text in texts]] = 0
        return unit(vectors)

    def _pooled(self, tokens: list[list[int]]) -> Array:
        width = max(map(len, tokens))
        ids = np.array([row + [0] * (width - len(row)) for row in tokens], np.int64)
        mask = (np.arange(width) < np.array([[len(row)] for row in tokens])).astype(np.int64)
        given = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._model.run(None, {i.name: given[i.name] for i in self._model.get_inputs()})[0]
        return np.asarray(np.einsum("bt,btd->bd", mask.astype(np.float32), states))


@cache
def get_encoder(name: str) -> Encoder:
    return Encoder(name)
