"""How a search weighs its measures."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import isfinite

from lsa_index.core.cells import parse_number
from lsa_index.core.errors import InputError, check_choice
from lsa_index.core.files import StrPath
from lsa_index.core.schema import Schema
from lsa_index.core.store import loading, saving
from lsa_index.lsa.measures.registry import MEASURES

SCOPES = ("texts", "names", "concept")  # each of its texts; each name; or all its texts joined
AGGREGATES = ("max", "mean", "min", "softmax")

# The first two find a name inside the query; the others find the query in a concept's texts.
BLEND = {
    "phrase@names": 0.8,
    "coverage@names": 0.3,
    "query-coverage@concept": 1.0,
    "bm25@concept": 0.5,
    "trigram@concept": 0.5,
}
BASELINE = "tf"  # the paper's method
BLEND_ENCODER = {"encoder@names": 1.5, "encoder@concept": 1.5}
BLEND_ANCESTORS = 0.15  # enough to break ties; the paper's 0.34 hurts on paragraphs
BREADTH = 0.015  # if words fit a concept's children, they more likely mean the general concept
DEPTH = 0.035  # but the top of a hierarchy has headings, which a text is seldom about
SYNONYMS = 0.01  # a concept that is often written about has many names


@dataclass(frozen=True)
class SearchModel:
    """A concept's score is the weighted mean of `measures`, mixed with its ancestors' scores.

    To that are added `breadth`, `depth` and `synonyms`, each times the concept's trait of that
    name in `ConceptIndex.traits`, and its entry in `prior`.
    """

    measures: Mapping[str, float]
    aggregate: str = "max"
    ancestors: float = 0.0
    breadth: float = 0.0
    prior: Mapping[str, float] = field(default_factory=dict)
    depth: float = 0.0
    synonyms: float = 0.0
    # A concept that the query names comes before those with a higher score.
    names_first: bool = True
    name: str = "saved model"  # for the column `measure`

    def __post_init__(self) -> None:
        check_choice("aggregate", self.aggregate, AGGREGATES)
        for name in self.measures:
            split_measure(name)
        if not 0 <= self.ancestors <= 1:
            raise InputError(f"the ancestor weight must be from 0 to 1, not {self.ancestors}")
        if not (all(map(isfinite, self.measures.values())) and any(self.measures.values())):
            raise InputError("give at least one measure a weight that is a number other than 0")

    @classmethod
    def chosen(
        cls,
        measures: str | Iterable[str] | Mapping[str, float] = (),
        aggregate: str = "max",
        ancestors: float | None = None,
        *,
        encoder: bool = False,
        paper: bool = False,
    ) -> "SearchModel":
        """The measures that the user names, as "bm25@concept=0.5", or else the fixed blend."""
        if paper and not measures:
            measures = BASELINE
        if not measures:
            blend = BLEND | (BLEND_ENCODER if encoder else {})
            weight = BLEND_ANCESTORS if ancestors is None else ancestors
            name = "blend with encoder" if encoder else "blend"
            return cls(
                blend,
                aggregate=aggregate,
                ancestors=weight,
                breadth=BREADTH,
                depth=DEPTH,
                synonyms=SYNONYMS,
                name=name,
            )
        if not isinstance(measures, Mapping):
            measures = dict(map(_weighted, [measures] if isinstance(measures, str) else measures))
        named = (f"{m}={weight:g}" if len(measures) > 1 else m for m, weight in measures.items())
        return cls(
            dict(measures), aggregate=aggregate, ancestors=ancestors or 0.0, name=" ".join(named)
        )

    def save(self, path: StrPath) -> None:
        with saving(path, "search-model") as (content, _):
            content["model"] = _SCHEMA.dump(self)

    @classmethod
    def load(cls, path: StrPath) -> "SearchModel":
        with loading(path, "search-model") as (saved, _):
            added = _ADDED_IN_VERSION_2 if saved["version"] == 1 else {}
            return _SCHEMA.restore(cls, added | saved["model"])


# The user chooses the first two, and which measures there are. Training fits the numbers.
_SCHEMA = Schema(
    {SearchModel: "aggregate ancestors measures breadth depth synonyms prior names_first name"}
)
_ADDED_IN_VERSION_2 = {"depth": 0.0, "synonyms": 0.0, "names_first": True, "name": "saved model"}


def split_measure(name: str) -> tuple[str, str]:
    measure, _, scope = name.partition("@")
    check_choice("measure", measure, MEASURES)
    check_choice("scope", scope or "texts", SCOPES)
    return measure, scope or "texts"


def _weighted(text: str) -> tuple[str, float]:
    name, equals, number = re.sub(r"\s", "", text).lower().partition("=")
    if (weight := parse_number(number) if equals else 1.0) is None:
        raise InputError(f"{text!r}: a measure's weight must be a number, as in {name}=0.5")
    return name, weight
