"""Pools what was observed about each concept, and lists the most certain terms first."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from math import log1p

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.english import regular_singular
from lsa_index.ontologies.drafting.model import Term
from lsa_index.ontologies.drafting.observations import Definition, Observations, Statement
from lsa_index.ontologies.drafting.phrases import NO_NAME, Name, listed_keys
from lsa_index.ontologies.drafting.wording import get_wording

# A concept's weight is log(1 + uses), plus these. Higher values favour what the notes emphasise
# over what they only repeat.
DEFINED, RENAMED, IN_HEADING, SUBJECT, TECHNICAL = 1.5, 1.0, 0.4, 0.5, 0.4
NESTED_USE = 0.5  # of a use, for "crust" in "oceanic crust"
LEAST_WEIGHT = 1.05  # two uses pass, and so does one as a subject; lower lists every noun


@dataclass
class Concept:
    names: Counter[Name] = field(default_factory=Counter)
    synonyms: dict[str, str] = field(default_factory=dict)
    definition: Definition | None = None
    sentence: str = ""
    uses: float = 0
    in_heading: bool = False
    is_subject: bool = False
    is_object: bool = False
    weight: float = 0
    name: Name = NO_NAME


def pooled(observations: Observations, language: Language) -> dict[str, Concept]:
    """The concept for each name's key. Synonyms share one."""
    main = _main_keys(observations)
    concepts = _concepts(observations, main)
    vague = listed_keys(get_wording(language.code).vague_nouns, language)
    for key, concept in concepts.items():
        concept.name = _best_name(concept, key)
        if key not in vague or concept.definition:
            concept.weight = _weight(concept)
    by_key = concepts | {key: concepts[other] for key, other in main.items()}
    if language.code == "en":
        _make_singular(observations.statements, by_key, language)
    return by_key


def ranked_terms(concepts: dict[str, Concept]) -> tuple[Term, ...]:
    own = (concept for key, concept in concepts.items() if key == concept.name.key)
    return tuple(
        Term(
            concept.name.text,
            concept.definition.text if concept.definition else "",
            tuple(concept.synonyms.values()),
            concept.definition.sentence if concept.definition else concept.sentence,
        )
        for concept in sorted(own, key=lambda concept: -concept.weight)
        if concept.weight >= LEAST_WEIGHT
    )


def _main_keys(observations: Observations) -> dict[str, str]:
    """For the key of each synonym, that of its term. A name is the synonym of one term only."""
    main: dict[str, str] = {}
    terms: set[str] = set()
    # A guess is dropped if the notes describe the two names separately.
    own = {d.name.key for d in observations.definitions} | {
        s.subject.key for s in observations.statements
    }
    for alias in sorted(observations.aliases, key=lambda alias: not alias.certain):
        term, other = main.get(alias.name.key, alias.name.key), alias.other.key
        free = other != term and other not in main and other not in terms
        if free and (alias.certain or other not in own):
            main[other] = term
            terms.add(term)
    return main


def _concepts(observations: Observations, main: dict[str, str]) -> dict[str, Concept]:
    concepts: dict[str, Concept] = defaultdict(Concept)

    def note(name: Name, sentence: str) -> Concept:
        concept = concepts[main.get(name.key, name.key)]
        concept.names[name] += 1
        concept.sentence = concept.sentence or sentence
        return concept

    for alias in observations.aliases:
        if main.get(alias.other.key) == main.get(alias.name.key, alias.name.key):
            note(alias.name, alias.sentence).synonyms.setdefault(alias.other.key, alias.other.text)
    for statement in observations.statements:
        note(statement.subject, statement.sentence).is_subject = True
        note(statement.object, statement.sentence).is_object = True
    for definition in observations.definitions:
        concept = note(definition.name, definition.sentence)
        if not concept.definition or definition.confidence > concept.definition.confidence:
            concept.definition = definition
    for use in sorted(observations.uses, key=lambda use: use.in_heading):
        concept = note(use.name, use.sentence)
        concept.uses += 1
        concept.in_heading |= use.in_heading
    for use in observations.uses:
        parts = use.name.key.split()
        for cut in range(1, len(parts)):
            for part in (" ".join(parts[:cut]), " ".join(parts[cut:])):
                if part in concepts:
                    concepts[part].uses += NESTED_USE
    return dict(concepts)


def _best_name(concept: Concept, key: str) -> Name:
    """The singular if the notes have it, as they write it inside a sentence."""
    own = (name for name in concept.names if name.key == key)
    return min(own, key=lambda n: (n.plural, not n.case_known, len(n.text), -concept.names[n]))


def _make_singular(
    statements: list[Statement], concepts: dict[str, Concept], language: Language
) -> None:
    """Only for the ends of "is a" links, which are countable.

    "Goods" and "savings" must stay plural.
    """
    for statement in statements:
        if statement.relation == get_wording(language.code).is_a:
            for name in (statement.subject, statement.object, *statement.object.shorter):
                if (concept := concepts.get(name.key)) and concept.name.plural:
                    text = regular_singular(concept.name.text, language)
                    concept.name = replace(
                        concept.name, text=text, plural=text == concept.name.text
                    )


def _weight(concept: Concept) -> float:
    # A run of nouns that is seen once, in no link, often has a verb that was tagged wrongly.
    in_passing = concept.uses <= 1 and not (concept.is_subject or concept.is_object)
    return (
        log1p(concept.uses)
        + DEFINED * (concept.definition.confidence if concept.definition else 0)
        + RENAMED * bool(concept.synonyms)
        + IN_HEADING * concept.in_heading
        + SUBJECT * concept.is_subject
        + TECHNICAL * (concept.name.technical and not in_passing)
    )
