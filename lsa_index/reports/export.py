"""A space as gensim's own models."""

from pathlib import Path

import numpy as np

from lsa_index.core.errors import check_gensim
from lsa_index.core.files import atomic_folder, is_plain_file
from lsa_index.lsa.space.semantic import SemanticSpace

FILES = ("terms.dict", "log_entropy.model", "lsi.model", "terms.kv", "classes.kv")
# What gensim writes beside them: the projection always, and an array if it is large.
_COMPANIONS = (
    "lsi.model.projection",
    "lsi.model.projection.u.npy",
    "terms.kv.vectors.npy",
    "classes.kv.vectors.npy",
)


def _is_exported(entry: Path) -> bool:
    """An export has all of `FILES`. A lone lsi.model is the user's own model."""
    return (
        entry.name in (*FILES, *_COMPANIONS)
        and is_plain_file(entry)
        and all(entry.with_name(name).exists() for name in FILES)
    )


def export_gensim(space: SemanticSpace, path: Path) -> None:
    check_gensim("export")
    from gensim.corpora import Dictionary
    from gensim.models import KeyedVectors, LogEntropyModel, LsiModel

    lsa = space.lsa
    dictionary = Dictionary()
    dictionary.token2id = dict(lsa.index)
    # gensim's own entropy weights divide by log(n + 1), so ours are put in their place.
    weighting = LogEntropyModel([[(0, 1)], [(0, 1)]], normalize=False)
    weighting.entr = dict(enumerate(lsa.weights.tolist()))
    lsi = LsiModel(id2word=dictionary, num_topics=lsa.rank)
    lsi.projection.u, lsi.projection.s = lsa.basis.astype(np.float64), np.array(lsa.singular_values)
    terms, classes = KeyedVectors(lsa.rank), KeyedVectors(lsa.rank)
    terms.add_vectors(list(lsa.terms), np.array(lsa.basis))
    classes.add_vectors(
        [c.iri for c in space.documents.classes], lsa.fold_in(space.documents.of_classes())
    )
    with atomic_folder(path, _is_exported) as folder:
        for name, model in zip(FILES, (dictionary, weighting, lsi, terms, classes), strict=True):
            model.save(str(folder / name))
