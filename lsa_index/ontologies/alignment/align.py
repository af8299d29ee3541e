"""Matches between two ontologies' classes, properties and individuals."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike

from lsa_index.core.errors import InputError, check_choice, check_positive, each_of, notes
from lsa_index.core.files import StrPath
from lsa_index.core.ontology import Ontology
from lsa_index.core.store import Array
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.mapping_files import read_decisions, read_synonyms
from lsa_index.formats.ontology.mappings import BROAD, EXACT, NARROW, Cell, Match
from lsa_index.language.words import Language, get_language
from lsa_index.lsa.space.counts import stacked
from lsa_index.lsa.space.documents import Documents
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.semantic import METHODS
from lsa_index.ontologies.alignment import scoring
from lsa_index.ontologies.alignment.broader import broader_matches
from lsa_index.ontologies.alignment.coherence import Coherence, equivalence
from lsa_index.ontologies.alignment.decided import (
    decided_matches,
    equivalences_decided,
    note_second_partners,
)
from lsa_index.ontologies.alignment.meaning import nearest
from lsa_index.ontologies.alignment.names import language_of
from lsa_index.ontologies.alignment.pairs import Pair, Priority, one_to_one
from lsa_index.ontologies.alignment.reasons import as_match
from lsa_index.ontologies.alignment.scoring import Candidates
from lsa_index.ontologies.alignment.side import Side
from lsa_index.ontologies.alignment.synonyms import Thesaurus

THRESHOLD = 0.66
NEAR = 0.15  # a pair this far under the threshold is still listed as a near miss
LSA_RANK = 100


def align_ontologies(
    source: Ontology,
    target: Ontology,
    *,
    threshold: float = THRESHOLD,
    near_misses: bool = False,
    method: str = "combined",
    rank: int | None = None,
    language: str = "en",
    stop_words: Iterable[str] | None = None,
    encoder: str | None = None,
    decisions: StrPath | Iterable[Match | Cell] = (),
    synonyms: StrPath | Mapping[str, str] | Iterable[tuple[str, str]] = (),
    broader: bool = False,
    individuals: bool = False,
) -> list[Match]:
    """The matches between two ontologies, the most confident first.

    Args:
        source: The ontology of the subjects.
        target: The ontology of the objects.
        threshold: The lowest confidence of a match.
        near_misses: Also give the pairs that were dropped, rejected or just below the threshold.
        method: "paper" matches classes by their LSA cosine alone, and repairs nothing.
        rank: Of the LSA space.
        language: Of the labels.
        stop_words: In place of that language's own.
        encoder: A sentence encoder's folder or hub name. A multilingual one joins two languages.
        decisions: A file of decisions, or matches whose status is "accepted" or "rejected".
        synonyms: Pairs of words or phrases that mean the same, or a table of them.
        broader: Also propose a broader class for each class that has no equivalent.
        individuals: Also match individuals.

    Example:
        for match in align_ontologies(mouse, human, synonyms={"hind limb": "leg"}):
            print(match.subject_label, match.object_label, match.score, match.reason)
    """
    source, target = each_of([source, target], Ontology, "read_ontology")
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
    check_choice("method", method, METHODS)
    check_positive("rank", rank)
    analyser = get_language(language, stop_words)
    decided = list(decided_matches(_cells(decisions), source, target))
    note_second_partners(decided)
    verdicts = equivalences_decided(decided)
    vectors = _vectors((source, target), analyser, rank, rich=method != "paper")
    if method == "paper":
        groups, coherence = [_by_lsa(source, target, analyser, vectors, verdicts)], Coherence([])
    else:
        kinds = ["class", "property", "individual"] if individuals else ["class", "property"]
        sides = {kind: _sides(source, target, kind, analyser) for kind in kinds}
        thesaurus = Thesaurus.of(*sides["class"], _word_pairs(synonyms))
        groups = [Candidates.find(kind, *sides[kind], thesaurus, encoder) for kind in kinds]
        _score(groups, vectors, verdicts)
        coherence = Coherence([source, target])
    _add_decided(decided, coherence)
    matches = list(decided)
    for group in groups:
        matches += _chosen(group, threshold, coherence)
    if broader:
        matches += _broader(groups[0], matches, coherence, threshold)
    if not any(match.in_mapping for match in matches):
        notes.warning(
            f"{source.name} and {target.name} have no match with a confidence of {threshold}; "
            "the mapping is empty"
        )
    kept = (match for match in matches if near_misses or match.in_mapping)
    return sorted(kept, key=lambda m: (not m.in_mapping, -m.score, m.subject_id, m.object_id))


def _cells(decisions: StrPath | Iterable[Match | Cell]) -> Iterable[Cell]:
    if isinstance(decisions, str | PathLike):
        return read_decisions(decisions, ReadOptions())
    return (
        Cell(m.subject_id, m.object_id, m.predicate_id, holds=m.in_mapping)
        if isinstance(m, Match)
        else m
        for m in decisions
        if not isinstance(m, Match) or m.status in ("accepted", "rejected")
    )


def _word_pairs(
    synonyms: StrPath | Mapping[str, str] | Iterable[tuple[str, str]],
) -> Iterable[tuple[str, str]]:
    if isinstance(synonyms, str | PathLike):
        return read_synonyms(synonyms, ReadOptions())
    return synonyms.items() if isinstance(synonyms, Mapping) else synonyms


def _sides(source: Ontology, target: Ontology, kind: str, language: Language) -> tuple[Side, Side]:
    def side(o: Ontology) -> Side:
        entities = {"class": o.classes, "property": o.properties, "individual": o.individuals}
        return Side(
            entities[kind], o, language_of((e.label for e in o.classes + o.properties), language)
        )

    return side(source), side(target)


def _vectors(
    ontologies: Iterable[Ontology], language: Language, rank: int | None, *, rich: bool
) -> list[Array]:
    """Each ontology's classes in the LSA space of both."""
    counts = [Documents([ontology], language, rich=rich).of_classes() for ontology in ontologies]
    return list(map(Lsa.fit(stacked(*counts), rank or LSA_RANK).fold_in, counts))


def _by_lsa(
    source: Ontology,
    target: Ontology,
    language: Language,
    vectors: Sequence[Array],
    verdicts: Mapping[tuple[str, str], bool],
) -> Candidates:
    near = sorted(nearest(vectors[0], vectors[1]))
    pairs = [Pair(one, other, score=min(cosine, 1)) for one, other, cosine in near]
    classes = Candidates("class", *_sides(source, target, "class", language), pairs)
    classes.decide(verdicts)
    return classes


def _score(
    groups: Sequence[Candidates], vectors: Sequence[Array], verdicts: Mapping[tuple[str, str], bool]
) -> None:
    for group in groups:
        group.decide(verdicts)
    classes, properties, *individuals = groups
    scoring.score_classes(classes, scoring.cosines(vectors[0], vectors[1], classes.pairs))
    anchors = classes.anchors(scoring.PLAUSIBLE)
    scoring.score_properties(properties, anchors)
    for group in individuals:
        scoring.score_individuals(group, anchors)


def _add_decided(decided: Iterable[Match], coherence: Coherence) -> None:
    """A match that a person accepted is kept even if it conflicts. A warning then says so."""
    for m in (match for match in decided if match.in_mapping):
        edges = {
            EXACT: equivalence(m.subject_id, m.object_id, m.kind),
            BROAD: [(m.subject_id, m.object_id)],
            NARROW: [(m.object_id, m.subject_id)],
        }
        if conflict := coherence.add(edges.get(m.predicate_id, ()), force=True):
            notes.warning(f"you accepted {m.subject_label} and {m.object_label}, but {conflict}")


def _chosen(group: Candidates, threshold: float, coherence: Coherence) -> Iterator[Match]:
    """The matches, the near misses, and the pairs that would make a class unsatisfiable."""
    dropped: dict[Pair, str] = {}

    def admit(pair: Pair) -> bool:
        if pair.priority is Priority.ACCEPTED:  # `coherence` has those already
            return True
        if conflict := coherence.add(equivalence(*group.iris(pair), group.kind)):
            dropped[pair] = conflict
        return not conflict

    matched = one_to_one(group.pairs, threshold, admit)
    ours, theirs = {pair.one for pair in matched}, {pair.other for pair in matched}
    free = (p for p in group.pairs if not (p in dropped or p.one in ours or p.other in theirs))
    yield from (as_match(group, p, "match") for p in matched if p.priority is not Priority.ACCEPTED)
    yield from (as_match(group, p, "near-miss") for p in one_to_one(free, threshold - NEAR))
    for pair, conflict in dropped.items():
        yield replace(as_match(group, pair, "dropped"), reason=conflict)


def _broader(
    classes: Candidates, matches: Sequence[Match], coherence: Coherence, threshold: float
) -> list[Match]:
    ours, theirs = classes.source, classes.target
    matched = {
        ours.place[m.subject_id]: theirs.place[m.object_id]
        for m in matches
        if m.in_mapping and m.predicate_id == EXACT
        if m.subject_id in ours.place and m.object_id in theirs.place
    }
    judged = (
        m for m in matches if m.status in ("accepted", "rejected") and m.predicate_id != EXACT
    )
    decided = {(m.subject_id, m.object_id) for m in judged}
    proposed = broader_matches(ours, theirs, matched, coherence, decided)
    return [match for match in proposed if match.score >= threshold]
