"""What a reviewer needs, whether a person or a model: the least certain pairs, and their facts."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lsa_index.core.errors import listing, notes
from lsa_index.core.models.connection import ServerError
from lsa_index.core.models.server import LanguageModel, Prompt, schema_of
from lsa_index.core.ontology import Ontology, local_name
from lsa_index.core.progress import with_time_left
from lsa_index.formats.ontology.mappings import EXACT, Match
from lsa_index.ontologies.alignment.choosing import members_of
from lsa_index.ontologies.alignment.names import parts_of

MOST_LISTED = 12  # of an entity's synonyms, parents or children
DOUBTFUL = 0.09  # at this distance from the threshold, the doubt is about a third
MOST_OPINIONS = 30
LONGEST_FACT = 400  # characters, for a model
OPINIONS = ("same", "different")
RULES = (
    "Two ontologies each describe a concept. Say whether the two are the same concept. If one is "
    "only a kind or a part of the other, they are different. Reply in JSON."
)


class Card(NamedTuple):
    label: str
    facts: Sequence[tuple[str, str]]


def _pattern(match: Match) -> frozenset[str]:
    """The words in which the two labels differ, or else the words that both have."""
    ours, theirs = (frozenset(parts_of(own)) for own in (match.subject_label, match.object_label))
    return ours ^ theirs or ours | {"="}


def by_doubt(matches: Sequence[Match], threshold: float) -> list[Match]:
    """The pairs nearest the threshold first, and those that are decided last.

    One pair of each pattern counts with the doubt of them all, as deciding it moves the others.
    """

    def doubt(match: Match) -> float:
        return math.exp(-abs(match.score - threshold) / DOUBTFUL)

    alike = defaultdict(list)
    for match in (match for match in matches if not match.is_decided):
        alike[_pattern(match)].append(match)
    firsts = {max(own, key=doubt): sum(map(doubt, own)) for own in alike.values()}
    return sorted(matches, key=lambda m: (m.is_decided, -round(firsts.get(m, doubt(m)), 9)))


class Cards:
    """The facts about each entity of some ontologies."""

    def __init__(self, ontologies: Sequence[Ontology]) -> None:
        self._entities = {
            o.name: {e.iri: e for e in (*o.individuals, *o.properties, *o.classes)}
            for o in ontologies
        }
        self._children = defaultdict(list)
        for ontology in ontologies:
            for entity in (*ontology.classes, *ontology.properties):
                for parent in entity.parents:
                    self._children[ontology.name, parent].append(entity.iri)

    def of(self, match: Match) -> tuple[Card, Card]:
        one, other = members_of(match)
        return self._card(*one), self._card(*other)

    def _card(self, ontology: str, iri: str) -> Card:
        entities = self._entities[ontology]

        def labels(iris: Sequence[str]) -> str:
            names = (entities[own].label if own in entities else local_name(own) for own in iris)
            return listing(names, MOST_LISTED)

        entity = entities[iri]
        facts = {
            "Ontology": ontology,
            "IRI": iri,
            "Definition": " ".join(entity.definitions),
            "Synonyms": listing(entity.synonyms, MOST_LISTED),
            "Parents": labels(entity.parents),
            "Children": labels(self._children[ontology, iri]),
            "Domain": labels(entity.domains),
            "Range": labels(entity.ranges),
        }
        return Card(entity.label, [fact for fact in facts.items() if fact[1]])


def _described(number: int, card: Card) -> str:
    facts = (f"{name}: {text[:LONGEST_FACT]}" for name, text in card.facts if name != "IRI")
    return "\n".join([f"Concept {number}: {card.label[:LONGEST_FACT]}", *facts])


def with_opinions(
    matches: Sequence[Match], ontologies: Sequence[Ontology], threshold: float, model: LanguageModel
) -> list[Match]:
    """An opinion is for the reviewer. It changes no score and no status."""
    cards, schema = Cards(ontologies), schema_of(answer={"type": "string", "enum": OPINIONS})
    open_pairs = [m for m in matches if not m.is_decided and m.predicate_id == EXACT]
    opinions, failures = {}, []
    for match in with_time_left(
        by_doubt(open_pairs, threshold)[:MOST_OPINIONS], "asking the model"
    ):
        task = "\n\n".join(_described(n, card) for n, card in enumerate(cards.of(match), 1))
        try:
            if (answer := model.ask(Prompt(RULES, task, schema)).get("answer")) not in OPINIONS:
                raise ServerError("its reply is neither same nor different")
            opinions[match] = answer
        except ServerError as error:
            failures.append(error)
    if failures:
        notes.warning(f"pairs that the model gave no opinion on: {len(failures)} ({failures[0]})")
    return [replace(m, opinion=opinions[m]) if m in opinions else m for m in matches]
