"""Matches between ontologies' classes, properties and individuals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from os import PathLike

from lsa_index.core.errors import InputError, check_choice, check_positive, each_of, notes
from lsa_index.core.files import StrPath
from lsa_index.core.models.server import ModelChoice
from lsa_index.core.ontology import Ontology
from lsa_index.core.results import Results
from lsa_index.core.store import Array
from lsa_index.core.tables import ReadOptions
from lsa_index.formats.ontology.mapping_files import read_decisions, read_synonyms
from lsa_index.formats.ontology.mappings import EXACT, Cell, Match
from lsa_index.language.words import Language, get_language
from lsa_index.lsa.space.counts import stacked
from lsa_index.lsa.space.documents import Documents
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.semantic import METHODS
from lsa_index.ontologies.alignment import scoring
from lsa_index.ontologies.alignment.broader import broader_matches
from lsa_index.ontologies.alignment.choosing import KINDS, Chooser
from lsa_index.ontologies.alignment.coherence import Coherence
from lsa_index.ontologies.alignment.decided import (
    decided_matches,
    equivalences_decided,
)
from lsa_index.ontologies.alignment.learning import learn
from lsa_index.ontologies.alignment.meaning import nearest
from lsa_index.ontologies.alignment.names import language_of
from lsa_index.ontologies.alignment.pairs import Pair
from lsa_index.ontologies.alignment.review import with_opinions
from lsa_index.ontologies.alignment.scoring import Candidates
from lsa_index.ontologies.alignment.side import Side
from lsa_index.ontologies.alignment.synonyms import Thesaurus

THRESHOLD = 0.66
MOST_ONTOLOGIES = 30  # the time grows with the number of their pairs
LSA_RANK = 100


def align_ontologies(
    source: Ontology,
    target: Ontology,
    *others: Ontology,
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
    model: str = "",
    server: str = "",
    send_to: str = "",
) -> list[Match]:
    """The matches between two ontologies or more, the most confident first.

    Args:
        source: The ontology of the subjects.
        target: The ontology of the objects.
        others: With these, every pair of ontologies is matched, and the matches agree.
        threshold: The lowest confidence of a match.
        near_misses: Also give the pairs that were dropped, rejected or just below the threshold.
        method: "paper" matches classes by their LSA cosine alone, and repairs nothing.
        rank: Of the LSA space.
        language: Of the labels.
        stop_words: In place of that language's own.
        encoder: A sentence encoder's folder or hub name. A multilingual one joins two languages.
        decisions: A file of decisions, or matches whose status is "accepted" or "rejected".
            They also move the scores of similar pairs.
        synonyms: Pairs of words or phrases that mean the same, or a table of them.
        broader: Also propose a broader class for each class that has no equivalent.
        individuals: Also match individuals.
        model: A language model, for an opinion on the least certain pairs.
        server: Its server. By default, one on this machine.
        send_to: Allows the names to go to that other machine.

    Example:
        for match in align_ontologies(mouse, human, synonyms={"hind limb": "leg"}):
            print(match.subject_label, match.object_label, match.score, match.reason)
    """
    ontologies = named_apart(each_of([source, target, *others], Ontology, "read_ontology"))
    if len(ontologies) > MOST_ONTOLOGIES:
        raise InputError(f"past the limit of {MOST_ONTOLOGIES} ontologies; align them in groups")
    if not 0 <= threshold <= 1:
        raise InputError(f"the threshold must be from 0 to 1, not {threshold}")
    check_choice("method", method, METHODS)
    check_positive("rank", rank)
    analyser = get_language(language, stop_words)
    reader = ModelChoice(model, server, send_to).connect() if model or server else None
    decided = list(decided_matches(_cells(decisions), ontologies))
    kinds = KINDS if individuals else KINDS[:2]
    finder = _Finder(
        analyser, rank, kinds, list(_word_pairs(synonyms)), encoder, equivalences_decided(decided)
    )
    find = finder.by_lsa if method == "paper" else finder.combined
    groups = [group for ours, theirs in combinations(ontologies, 2) for group in find(ours, theirs)]
    learn(groups, threshold)
    chooser = Chooser(Coherence([] if method == "paper" else ontologies), decided)
    matches = [*decided, *chooser.chosen(groups, threshold)]
    if others:
        matches += list(chooser.implied(matches, [ontology.name for ontology in ontologies]))
    for group in (group for group in groups if broader and group.kind == "class"):
        matches += _broader(group, matches, chooser.coherence, threshold)
    if reader:
        matches = with_opinions(matches, ontologies, threshold, reader)
    if not any(match.in_mapping for match in matches):
        names = " and ".join(ontology.name for ontology in ontologies)
        notes.warning(
            f"{names} have no match with a confidence of {threshold}; the mapping is empty"
        )
    kept = (match for match in matches if near_misses or match.in_mapping)
    return Results(
        sorted(kept, key=lambda m: (not m.in_mapping, -m.score, m.subject_id, m.object_id))
    )


def named_apart(ontologies: Iterable[Ontology]) -> list[Ontology]:
    """A match names its ontologies, so two with one name are numbered."""
    named: dict[str, Ontology] = {}
    for number, own in enumerate(ontologies, 1):
        name = f"{own.name} ({number})" if own.name in named else own.name
        named[name] = replace(own, name=name)
    return list(named.values())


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


@dataclass(frozen=True)
class _Finder:
    """Finds and scores the candidates of two ontologies."""

    language: Language
    rank: int | None
    kinds: Sequence[str]
    synonyms: Sequence[tuple[str, str]]
    encoder: str | None
    verdicts: Mapping[tuple[str, str], bool]
    _sides: dict[tuple[str, str], Side] = field(default_factory=dict)

    def _side(self, o: Ontology, kind: str) -> Side:
        if (o.name, kind) not in self._sides:
            entities = {"class": o.classes, "property": o.properties, "individual": o.individuals}
            language = language_of((e.label for e in o.classes + o.properties), self.language)
            self._sides[o.name, kind] = Side(entities[kind], o, language)
        return self._sides[o.name, kind]

    def _vectors(self, *ontologies: Ontology, rich: bool) -> list[Array]:
        """Each ontology's classes in the LSA space of both."""
        counts = [Documents([own], self.language, rich=rich).of_classes() for own in ontologies]
        return list(map(Lsa.fit(stacked(*counts), self.rank or LSA_RANK).fold_in, counts))

    def by_lsa(self, source: Ontology, target: Ontology) -> list[Candidates]:
        ours, theirs = self._vectors(source, target, rich=False)
        pairs = [Pair(a, b, score=min(cosine, 1)) for a, b, cosine in sorted(nearest(ours, theirs))]
        classes = Candidates(
            "class", self._side(source, "class"), self._side(target, "class"), pairs
        )
        classes.decide(self.verdicts)
        return [classes]

    def combined(self, source: Ontology, target: Ontology) -> list[Candidates]:
        sides = {kind: (self._side(source, kind), self._side(target, kind)) for kind in self.kinds}
        thesaurus = Thesaurus.of(*sides["class"], self.synonyms)
        groups = [Candidates.find(kind, *sides[kind], thesaurus, self.encoder) for kind in sides]
        for group in groups:
            group.decide(self.verdicts)
        classes, properties, *individuals = groups
        ours, theirs = self._vectors(source, target, rich=True)
        scoring.score_classes(classes, scoring.cosines(ours, theirs, classes.pairs))
        anchors = classes.anchors(scoring.PLAUSIBLE)
        scoring.score_properties(properties, anchors)
        for group in individuals:
            scoring.score_individuals(group, anchors)
        return groups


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
