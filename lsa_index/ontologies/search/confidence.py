"""The chance that a concept is a right one for a query, by one formula for every search."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from lsa_index.core.statistics import expit
from lsa_index.core.store import Array
from lsa_index.ontologies.search.naming import Naming

# These measures are used for every hit, whichever measures ranked it.
EVIDENCE = ("phrase@names", "coverage@names", "query-coverage@concept", "trigram@concept")
FLOOR = 0.02  # added before a logarithm, so that one measure of 0 does not decide alone
# A logistic regression on `features`. `scripts/quality.py confidence` fits it again.
WEIGHTS = np.array([-2.7, 2.46, 0.1, -0.27, 0.26, 3.08, -0.28, 0.44])
DEEPEST = 1000  # hits that are tried for a minimum confidence; later ones have almost none

# For a concept that the query names. These are estimates, because the labelled sets have few such
# cases.
NAMED = {
    "id": 1.0,
    "label": 1.0,
    "synonym": 0.95,
    "xref": 0.9,
    "variant": 0.9,
    "narrow synonym": 0.7,
    "broad synonym": 0.6,
    "related synonym": 0.6,
}
OUTRANKED = 0.2  # of a confidence is kept if the query names another concept more surely


def features(evidence: Array, scores: Array, length: int) -> Array:
    """A row for each hit, from the best down. `length` is the number of the query's terms."""
    top, second = np.append(scores[:2], [0, 0])[:2]
    rivals = np.full(len(scores), top)
    rivals[:1] = second  # the best hit's rival is the next one
    columns = [
        np.ones(len(scores)),
        evidence[:, 0],
        *np.log(evidence[:, 1:] + FLOOR).T,
        (scores - rivals) / top,
        np.log(np.arange(1, len(scores) + 1)),
        np.full(len(scores), np.log(max(length, 1))),
    ]
    return np.column_stack(columns)


def of_similar(rows: Array) -> Array:
    return np.asarray(expit((rows * WEIGHTS).sum(axis=1)))


def of_named(named: Sequence[Naming], homes: Array) -> list[float]:
    """Concepts of one ontology that share a name share its confidence. The best match is first."""
    surest: dict[int, str] = {}  # for each ontology, its best match
    keys = []
    for naming in named:
        home = homes[naming.place]
        surest.setdefault(home, naming.match)
        # A query may have several ids, and those are not rivals.
        own_id = naming.text if naming.match in ("id", "xref") else ""
        keys.append((home, naming.match, own_id))
    sharing = Counter(keys)
    chances = []
    for home, match, own_id in keys:
        chance = NAMED[match] / sharing[home, match, own_id]
        chances.append(chance if match == surest[home] else chance * OUTRANKED)
    return chances
