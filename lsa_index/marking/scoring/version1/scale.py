"""Version 1's score, and the reading of its saved form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lsa_index.core.models.encoder import get_encoder
from lsa_index.core.records import Record
from lsa_index.core.store import Array, Reader
from lsa_index.formats.essays.model import Essay
from lsa_index.formats.rubric.model import Criterion, KeyPoint, Kind, Rubric
from lsa_index.language.analysis import Sentence, sentences_of
from lsa_index.language.segments import split_sentences
from lsa_index.language.tokens import is_term, pairs
from lsa_index.language.words import Language
from lsa_index.lsa.measures.coverage import Coverage
from lsa_index.lsa.measures.ranking import rounded
from lsa_index.lsa.measures.weights import Weights
from lsa_index.lsa.space.counts import Counts
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.stored import Saved
from lsa_index.marking.judges.reading import Echoes, Repeats
from lsa_index.marking.judges.verdicts import JUDGE, Status, Verdict
from lsa_index.marking.scoring import flags
from lsa_index.marking.scoring.agreement import PointAgreement
from lsa_index.marking.scoring.calibration import Calibration, EssayFeatures, Kernel, Scale
from lsa_index.marking.scoring.class_model import ClassModel, features, linked, on_topic
from lsa_index.marking.scoring.grading import GradePredictor
from lsa_index.marking.scoring.marks import suggested_mark
from lsa_index.marking.scoring.profiles import paragraph_relevance, substance
from lsa_index.marking.scoring.relation_points import RelationScore, RelationSpace, essay_means
from lsa_index.marking.scoring.results import EssayScore, essay_score, sources_in_words
from lsa_index.marking.scoring.version1.wording import Wording

COVERED, FULL = 0.45, 0.9  # of a point's weighted words: for a tick, and for all its credit
# Of the credit is kept with an added negation, and with a dropped one.
DENIED, NOT_DENIED = 0.25, 0.7
WHOLE_NAME, COMPLETE, UNSEEN_WEIGHT = 3, 12, 0.3
UNRELATED, PARAPHRASE = 0.3, 0.8  # an encoder's cosines that stand for no coverage and for all
CONFIDENCE = 0.6  # these verdicts use only words
KERNEL = Kernel(line=0.02, bend=0.2, words=0.8, near=0)


@dataclass(frozen=True)
class Version1Scale(Record):
    question_id: str
    question: str
    language: Language
    rubric: Rubric  # a relation's `relation` has the names that it needs
    spellings: tuple[str, ...]
    synonyms: Mapping[str, str]
    weights: dict[str, float]
    topic: frozenset[str]
    class_model: ClassModel
    class_share: float
    level: float
    encoder: str | None
    relation_score: RelationScore | None
    centre: float
    spread: float
    grading: GradePredictor

    @property
    def handed_out(self) -> Sequence[str]:
        return ()

    @property
    def uses_models(self) -> bool:
        return bool(self.encoder)

    @property
    def agreement(self) -> Mapping[str, PointAgreement]:
        return {}

    @property
    def _by_relations(self) -> bool:
        return bool(self.relation_score and self.relation_score.space.is_score)

    @property
    def sources(self) -> str:
        ontology, others = bool(self.relation_score), bool(self.class_share)
        text = sources_in_words(
            self.rubric, ontology=ontology, others=others, paper=self._by_relations
        )
        return f"{text}, as lsa-index 1.0 did"

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.language, self.spellings, self.synonyms)

    @cached_property
    def _said(self) -> list[str]:
        return [point.looked_for[0] for point in self.rubric.points]

    @cached_property
    def _taught(self) -> list[list[str]]:
        return [self._wording.terms(p.text) for p in self.rubric.points if not p.relation]

    @cached_property
    def _echoes(self) -> Echoes:
        asked = split_sentences(self.question, self.language.code)
        return Echoes(list(map(self._wording.tokens, asked)), self._taught)

    @cached_property
    def _coverage(self) -> tuple[Coverage, Array]:
        """The coverage of each point's parts, and where each point's parts start."""
        terms, parts = self._wording.terms, []
        for point, said in zip(self.rubric.points, self._said, strict=True):
            ends = list(filter(None, map(terms, point.relation)))
            parts.append(ends or [terms(said) or self._wording.tokens(said)])
        index = {term: column for column, term in enumerate(self.weights)}
        weights = Weights(index, np.array(list(self.weights.values())), UNSEEN_WEIGHT)
        targets = Counts.of(sorted(set(part)) for own in parts for part in own)
        return Coverage(targets, weights), np.cumsum([0, *map(len, parts)])[:-1]

    def _sentences(self, paragraphs: Sequence[str]) -> tuple[list[Sentence], list[Sentence]]:
        """The sentences that say something new, and those of them that are on the topic."""
        repeats, asked, read = Repeats(), self._echoes.terms, []
        for span, text in sentences_of(paragraphs, self.language.code):
            tokens = self._echoes.removed_from(self._wording.tokens(text))
            terms = list(filter(is_term, tokens))
            fresh, adds = repeats(tokens, terms)
            read += [Sentence(span, text, tokens, terms, fresh=fresh)] * bool(tokens and adds)
        if not self.rubric.points and self.topic == asked:
            return read, linked(read, asked)
        counted = on_topic(read, self.topic, set().union(*self._taught) - asked)
        return read, counted or (read if self.encoder else [])

    def _covering(self, sentences: Sequence[Sentence]) -> tuple[Array, Array]:
        """Sentences x points: the coverage, and whether the sentence has any of it itself."""
        coverage, starts = self._coverage
        rows = [*(s.tokens for s in sentences), [t for s in sentences for t in s.tokens]]
        shares = coverage.of_targets(Counts.of(sorted(set(row)) for row in rows))
        powers = [WHOLE_NAME if point.relation else 1 for point in self.rubric.points]
        shares = np.minimum.reduceat(shares, starts, axis=1) ** powers
        each, own = (shares[:-1] + shares[-1]) / 2, shares[:-1] > 0
        if self.encoder:
            encode = get_encoder(self.encoder).vectors
            cosines = encode([s.text for s in sentences]) @ encode(self._said).T
            meaning = ((cosines - UNRELATED) / (PARAPHRASE - UNRELATED)).clip(0, 1)
            each, own = (each + np.maximum(each, meaning) + meaning) / 3, own | (meaning > 0)
        for place, said in enumerate(self._said):
            if any(clause.denied for clause in self._wording.clauses(said)):
                terms = set(self._wording.terms(said))
                for row, s in enumerate(sentences):
                    clauses = self._wording.clauses(s.text) if self._wording.has_negation(s) else ()
                    if not any(clause.negations(about=terms) for clause in clauses):
                        each[row, place] *= NOT_DENIED * (not self._echoes.terms >= terms)
        return each, own

    def _on_points(self, counted: Sequence[Sentence], coverage: Array) -> float:
        if not self.rubric.points:
            return substance(counted, self._echoes.terms)
        weights = np.array([point.weight for point in self.rubric.points])
        taught = np.array([not point.relation for point in self.rubric.points])
        earned = weights * (coverage / FULL).clip(max=1)
        key = earned[taught].sum() / weights[taught].sum() if taught.any() else 0
        return float(key + (1 - key) * earned[~taught].sum())

    def _judged(
        self, counted: Sequence[Sentence], likeness: float
    ) -> tuple[float, float, list[Verdict]]:
        """The score, the part of the key points that is there, and the verdicts."""
        points = self.rubric.points
        each = own = np.zeros((1, len(points)))
        if counted and points:
            each, own = self._covering(counted)
        coverage, denials = (
            each.max(axis=0).astype(float),
            self._wording.denials(self._said, counted),
        )
        key = self._on_points(counted, coverage)
        left = [DENIED if place in denials else 1 for place in range(len(points))]
        kept = self._on_points(counted, coverage * left) / key if key else 1
        share = self.class_share * (1 - key**COMPLETE)
        verdicts = []
        for place, point in enumerate(points):
            row, status, span = int(each[:, place].argmax()), Status.MISSING, None
            if place in denials:
                status, span = Status.CONTRADICTED, denials[place].span
            elif coverage[place] >= COVERED and own[row, place]:  # 1.0 lacked the second test
                status, span = Status.COVERED, counted[row].span
            credit = min(1.0, coverage[place] / FULL)
            verdicts.append(Verdict(point.point_id, status, CONFIDENCE, JUDGE, span, credit))
        return kept * min(1.0, (1 - share) * key + share * self.level * likeness), key, verdicts

    def _flags(
        self, essay: Essay, read: list[Sentence], counted: list[Sentence], key: float, denied: bool
    ) -> list[str]:
        terms = [term for text in essay.paragraphs for term in self._wording.terms(text)]
        said = (pairs(self._wording.tokens(text)) for text in self._said)
        known = self._echoes.features.union(self.class_model.features, *said)
        raised = {
            "empty": not any(char.isalnum() for text in essay.paragraphs for char in text),
            "restates-question": key < COVERED
            and flags.restates_question(terms, self._echoes.terms),
            "keyword-list": flags.is_keyword_list(read, self.topic, known),
            "contradiction": denied,
            "off-topic": flags.is_off_topic(read, counted),
        }
        return [flag for flag, is_raised in raised.items() if is_raised]

    def results(self, essays: Sequence[Essay]) -> list[EssayScore]:
        texts = [essay.paragraphs for essay in essays]
        sentences = list(map(self._sentences, texts))
        having = Counts.of(features(counted) for _, counted in sentences)
        likeness = self.class_model.likeness(having, self._echoes.features).tolist()
        judged = [self._judged(s[1], value) for s, value in zip(sentences, likeness, strict=True)]
        related = (
            self.relation_score.by_paragraph(texts, self.language) if self.relation_score else []
        )
        means = essay_means(related)
        scores = (
            means.clip(0, 1) if self._by_relations else rounded(np.array([j[0] for j in judged]))
        )
        standard = (np.sqrt(scores) - self.centre) / self.spread
        grades = self.grading.grades(
            essays, scores, EssayFeatures(standard, self.class_model.vectors(having))
        )
        weights, results = self.weights or dict.fromkeys(self.topic, 1.0), []
        for row, essay in enumerate(essays):
            (read, counted), (_, key, verdicts) = sentences[row], judged[row]
            if essay.unreadable:
                verdicts = [Verdict(v.point_id, Status.UNMARKED, 0, "") for v in verdicts]
            marks = list(map(suggested_mark, self.rubric.points, verdicts))
            result = essay_score(essay, self, verdicts, marks, grades[row])
            if not essay.unreadable:
                raised = self._flags(essay, read, counted, key, bool(result.contradicted))
                result = replace(
                    result,
                    score=float(scores[row]),
                    relation_score=float(means[row]) if related else None,
                    flags=(*raised, *result.flags),
                    paragraph_relevance=tuple(related[row].round(3).tolist())
                    if self._by_relations
                    else paragraph_relevance(len(essay.paragraphs), counted, weights),
                )
            results.append(result)
        return results


def migrated(saved: Saved, reader: Reader, language: Language) -> list[Version1Scale]:
    lsa = Lsa.restore(saved["lsa"], reader) if saved["lsa"] else None
    return [_scale(task, reader, language, lsa) for task in saved["tasks"]]


def _point(number: int, saved: Saved) -> Criterion:
    name, kind = (f"rel{number}", Kind.RELATION) if saved["ends"] else (str(number), Kind.CONTENT)
    said = (saved["wording"] or saved["text"],)
    point = KeyPoint(
        name, saved["text"], saved["weight"], kind, said, relation=tuple(saved["ends"])
    )
    return Criterion((point,), point.weight)


def _calibration(saved: Saved, reader: Reader) -> Calibration:
    graded = EssayFeatures(reader.array(saved["scores"]), reader.sparse(saved["vectors"]))
    dual, scale = reader.array(saved["dual"], len(graded.scores)), Scale(**saved["scale"])
    figures = {name: saved[name] for name in ("slope", "margin", "kappa", "spearman")}
    return Calibration(graded, dual, scale=scale, kernel=KERNEL, **figures)


def _scale(saved: Saved, reader: Reader, language: Language, lsa: Lsa | None) -> Version1Scale:
    terms = tuple(saved["features"])
    arrays = (reader.array(saved[name], len(terms)) for name in ("feature_weights", "typical"))
    grading = GradePredictor(
        calibration=saved["calibration"] and _calibration(saved["calibration"], reader),
        **{name: saved[name] for name in ("given", "given_for", "suggested", "weakest", "alike")},
    )
    top = reader.array(saved["top_relations"])
    return Version1Scale(
        saved["question"]["question_id"],
        saved["question"]["text"],
        language,
        Rubric(tuple(_point(*pair) for pair in enumerate(saved["points"], 1))),
        tuple(saved["spellings"]),
        saved["synonyms"],
        saved["word_weights"],
        frozenset(saved["topic"]),
        ClassModel(terms, *arrays),
        saved["peer_share"],
        saved["level"],
        saved["encoder"],
        RelationScore(RelationSpace(lsa, saved["paper"]), top) if lsa else None,
        saved["centre"],
        saved["spread"],
        grading,
    )
