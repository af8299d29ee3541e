"""A small instruction-tuned model that answers a question with yes or no."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from importlib import invalidate_caches
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from lsa_index.core.errors import InputError, missing_extra, notes
from lsa_index.core.models import encoder, t5
from lsa_index.core.models.batches import batches
from lsa_index.core.models.cache import cached
from lsa_index.core.models.files import ONNX, SAFETENSORS, model_files
from lsa_index.core.progress import PROGRESS
from lsa_index.core.store import Array

DEFAULT = "google/flan-t5-large"
LIBRARIES = "ctranslate2", "huggingface_hub", "onnxruntime", "safetensors", "tokenizers"
MOST_TOKENS = 512  # of a prompt: it was trained on no longer ones
# How each answer starts. The last is "It's impossible to say".
ANSWERS = ("Yes", "yes"), ("No", "no"), ("It", "it")


class Entailment:
    """The model is loaded only when a prompt is not in the cache."""

    def __init__(self, name: str) -> None:
        self._files = model_files(name, SAFETENSORS, "judge", DEFAULT)
        from tokenizers import Tokenizer

        self.revision, config = self._files.revision, self._files.config()
        if config.get("model_type") != "t5" or config.get("feed_forward_proj") != "gated-gelu":
            raise InputError(f"{name}: this is not a Flan-T5 model; leave it out, to use {DEFAULT}")
        try:
            self._tokenizer = Tokenizer.from_file(str(self._files.folder / "tokenizer.json"))
        except Exception as error:  # the library raises a plain Exception
            raise self._files.damaged() from error

    def count(self, text: str) -> int:
        return len(self._tokenizer.encode(text).ids)

    def converted(self) -> Path:
        """The folder of the 8-bit form, which is kept beside the hub's downloads."""
        from huggingface_hub import cached_assets_path

        folder = cached_assets_path("lsa-index", "t5", "int8") / self.revision
        if not folder.is_dir():
            notes.info(f"preparing {self._files.name}; this happens once")
            ids = self._tokenizer.get_vocab()
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                (draft := Path(scratch, "model")).mkdir()
                t5.convert(self._files, sorted(ids, key=ids.__getitem__), draft)
                if not folder.is_dir():  # another process may have been quicker
                    draft.rename(folder)
        return folder

    @cached_property
    def _model(self) -> Any:
        from ctranslate2 import Translator

        threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
        try:
            return Translator(str(self.converted()), compute_type="int8", intra_threads=threads)
        except (MemoryError, OSError):
            raise
        except Exception as error:  # the libraries raise many kinds for a bad file
            raise self._files.damaged() from error

    def _answered(self, prompts: list[str]) -> Iterator[tuple[list[str], Array]]:
        model, encode = self._model, self._tokenizer.encode
        ids = [[encode(word).ids[0] for word in words] for words in ANSWERS]
        for batch in batches(prompts, self.count, "checking the passages"):
            results = model.translate_batch(
                [encode(prompt).tokens for prompt in batch],
                beam_size=1,
                max_decoding_length=1,
                min_decoding_length=1,
                return_logits_vocab=True,
            )
            logits = np.array([np.array(result.logits[0][0]) for result in results])
            answers = np.logaddexp.reduce(logits[:, ids], axis=2)
            yield batch, answers - np.logaddexp.reduce(answers, axis=1, keepdims=True)

    def __call__(self, prompts: Sequence[str]) -> Array:
        """For each prompt, the log-probabilities of yes, of no, and of "impossible to say"."""
        rows = cached(f"answers {self.revision}", prompts, self._answered)
        return np.array(rows).reshape(-1, len(ANSWERS))


@cache
def get_entailment(name: str) -> Entailment:
    return Entailment(name)


def is_ready() -> bool:
    """Whether the judge by meaning can run with no download."""
    if not all(map(find_spec, LIBRARIES)):
        return False
    from huggingface_hub import try_to_load_from_cache

    wanted = [(DEFAULT, SAFETENSORS), (encoder.SUGGESTED, ONNX)]
    return all(
        any(isinstance(try_to_load_from_cache(name, kind), str) for kind in kinds)
        for name, kinds in wanted
    )


def install() -> None:
    """Installs the extra `judge` into this Python, and downloads the default models."""
    wanted = [line for line in requires("lsa-index") or () if line.endswith('extra == "judge"')]
    notes.log(PROGRESS, "installing")
    command = [sys.executable, "-m", "pip", "install", *(line.partition(";")[0] for line in wanted)]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        raise missing_extra("judge")
    invalidate_caches()
    notes.log(PROGRESS, "downloading 3 GB")
    encoder.get_encoder(encoder.SUGGESTED)
    get_entailment(DEFAULT).converted()
