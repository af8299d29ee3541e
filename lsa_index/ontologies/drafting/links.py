"""Turns statements into links between the glossary's terms, and lists the most certain first."""

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.english import agreeing, passive
from lsa_index.ontologies.drafting.model import Link
from lsa_index.ontologies.drafting.observations import Statement
from lsa_index.ontologies.drafting.phrases import Name
from lsa_index.ontologies.drafting.terms import LEAST_WEIGHT, Concept
from lsa_index.ontologies.drafting.wording import get_wording

WEAKER_END = 2.0  # how much more the weaker end counts; more lowers links to unimportant words
# "demand" replaces "low demand" in a link if its weight is this much higher.
CLEARLY_HEAVIER = 1.0


def ranked_links(
    statements: list[Statement], concepts: dict[str, Concept], language: Language
) -> tuple[Link, ...]:
    """A link's confidence depends on the form of its sentence, and on its two ends."""
    scored: dict[tuple[str, str, str], tuple[float, Link]] = {}
    for statement in statements:
        subject, relation, target = _between_terms(statement, concepts, language)
        if target is subject or not target.weight or not subject.weight:
            continue
        link = Link(subject.name.text, relation, target.name.text, statement.sentence)
        weaker, stronger = sorted((subject.weight, target.weight))
        score = statement.confidence * (WEAKER_END * weaker + stronger)
        key = (link.subject, relation, link.object)
        if key not in scored or score > scored[key][0]:
            scored[key] = score, link
    return tuple(link for _, link in sorted(scored.values(), key=lambda pair: -pair[0]))


def _between_terms(
    statement: Statement, concepts: dict[str, Concept], language: Language
) -> tuple[Concept, str, Concept]:
    """An adjective moves into the relation, where that joins a link to the rest of the map.

    So "causes | low demand" becomes "causes low | demand", and says the same.
    """
    subject, relation = concepts[statement.subject.key], statement.relation
    adjectives, target = _core(statement.object, concepts)
    if relation == get_wording(language.code).is_a:
        return subject, relation, concepts[statement.object.key] if target is subject else target
    if language.code != "en":
        return subject, relation, target
    moved, core = _core(statement.subject, concepts)
    if moved and not adjectives and (turned := passive(relation, language)):
        subject, relation, adjectives, target = target, turned, moved, core
    if not statement.past:
        relation = agreeing(relation, subject.name.plural, language)
    return subject, f"{relation} {adjectives}".strip(), target


def _core(name: Name, concepts: dict[str, Concept]) -> tuple[str, Concept]:
    """The adjectives of a name that is used only once, and the term that is left without them."""
    own = concepts[name.key]
    least = max(LEAST_WEIGHT, own.weight + CLEARLY_HEAVIER * own.is_subject)
    if own.uses <= 1 and not (own.definition or own.synonyms):
        for shorter in name.shorter:
            if (core := concepts.get(shorter.key)) and core.weight >= least:
                return " ".join(name.text.split()[: -len(shorter.text.split())]), core
    return "", own
