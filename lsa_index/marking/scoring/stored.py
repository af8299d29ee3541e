"""The stored form of an assignment. It has no essay's text, only figures about the essays.

Each question has two parts. `given` has the question, its rubric, its part of the ontologies and
the teacher's marks: every later release must read it. `fitted` has what the class's texts taught.
If its `METHOD` is not today's, it is not read, and the assignment is fitted again. What the
teacher's marks teach is not stored, but learned again on opening.
"""

from base64 import b64decode, b64encode
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from lsa_index.core.errors import listing, notes
from lsa_index.core.files import StrPath
from lsa_index.core.ontology import Ontology
from lsa_index.core.schema import Forms, Schema
from lsa_index.core.store import Array, Json, Reader, Writer, loading, saving
from lsa_index.language.words import Language
from lsa_index.lsa.space.lsa import Lsa
from lsa_index.lsa.space.stored import (
    Saved,
    dump_language,
    dump_ontology,
    restore_language,
    restore_ontology,
)
from lsa_index.marking.judges.contract import Opinion, SecondOpinion
from lsa_index.marking.judges.feedback import Feedback
from lsa_index.marking.judges.meaning import MeaningJudge
from lsa_index.marking.judges.reading import EssayReader
from lsa_index.marking.judges.sources import Borrowing, Source
from lsa_index.marking.judges.task import Task
from lsa_index.marking.judges.topic import TopicSpace
from lsa_index.marking.judges.words import WordJudge
from lsa_index.marking.scoring import migrations
from lsa_index.marking.scoring.class_model import ClassModel
from lsa_index.marking.scoring.duplicates import HASHES, Signatures
from lsa_index.marking.scoring.fitting import fitted_again
from lsa_index.marking.scoring.formula import ScoreFormula
from lsa_index.marking.scoring.given import GIVEN, Given
from lsa_index.marking.scoring.plan import ScoringPlan
from lsa_index.marking.scoring.profiles import Profiler, Profiles, TextSigns
from lsa_index.marking.scoring.question_scorer import QuestionScorer
from lsa_index.marking.scoring.scorer import AssignmentScorer, taught_together

# Raise it when `_FITTED` changes, or when a change to reading or judging gives other figures.
METHOD = 5
_FITTED = Schema(
    {
        EssayReader: "task common_words handed_out",
        WordJudge: "reader weights verbs space essays chance feedback",
        TopicSpace: "lsa ranks documents notes",
        Feedback: "directions offsets",
        MeaningJudge: "words encoder entailment revisions chance feedback",
        Profiler: "reader weights topic class_model",
        ClassModel: "features weights plain typical",
        ScoreFormula: "class_share level",
        Profiles: "digests signs opinions vectors",
        TextSigns: "flags relevance set_aside why_set_aside likeness substance relation_score "
        "plain_likeness length borrowed borrowed_share",
        Borrowing: "span source is_quoted",
        Opinion: "signs level quote reason problem vector second",
        SecondOpinion: "log_odds share contradicts quote doubt problem",
    }
)
_JUDGES: dict[str, type[Any]] = {"words": WordJudge, "meaning": MeaningJudge}
_SMALL = 1024  # a vector up to this length is kept in the JSON, as each opinion has one


def save_scorer(path: StrPath, scorer: AssignmentScorer) -> None:
    first = scorer.scales[0]
    with saving(path, "assignment") as (content, writer):
        questions = [{"given": _dump_given(scale, writer)} for scale in scorer.scales]
        if not scorer.lost_class:
            for question, scale in zip(questions, scorer.scales, strict=True):
                question["fitted"] = _dump_fitted(scale, writer)
        relations = first.plan.relation_score
        known = (essay_id for scale in scorer.scales for essay_id in scale.known_ids)
        content.update(
            dump_language(first.language),
            method=None if scorer.lost_class else METHOD,
            class_ids=sorted(scorer.lost_class or set(known)),
            space=relations.lsa.dump(writer) if relations else None,
            sources=GIVEN.dump(first.plan.task.sources),
            questions=questions,
            signed=scorer.signatures.keys,
            signatures=writer.array(scorer.signatures.values),
        )


def _once(value: object) -> bool:
    """Stands in the JSON for a value that many parts share, and that is stored elsewhere."""
    return True


def _dump_given(scale: QuestionScorer, writer: Writer) -> Any:
    forms: Forms = {Language: _once, Lsa: _once, Ontology: dump_ontology, np.ndarray: writer.array}
    forms = {**forms, Source: scale.plan.task.sources.index}
    return GIVEN.dump(Given(scale.plan, scale.marked), forms)


def _dump_fitted(scale: QuestionScorer, writer: Writer) -> Json:
    def array(value: Array) -> str | list[str]:
        if value.ndim == 1 and len(value) <= _SMALL:
            return [value.dtype.str, b64encode(value.tobytes()).decode()]
        return writer.array(value)

    forms: Forms = {
        EssayReader: _once,
        Lsa: lambda lsa: lsa.dump(writer),
        np.ndarray: array,
        csr_array: writer.sparse,
    }
    return {
        "reader": _FITTED.dump(scale.profiler.reader, {Task: _once}),
        "judge_kind": next(name for name, kind in _JUDGES.items() if kind is type(scale.judge)),
        "judge": _FITTED.dump(scale.judge, forms),
        "profiler": _FITTED.dump(scale.profiler, forms),
        "formula": _FITTED.dump(scale.formula),
        "known": _FITTED.dump(scale.known, forms),
        "known_ids": scale.known_ids,
    }


def load_scorer(path: StrPath) -> AssignmentScorer:
    with loading(path, "assignment") as (saved, reader):
        language = restore_language(saved)
        keys = [(essay_id, question_id) for essay_id, question_id in saved["signed"]]
        signatures = Signatures(keys, reader.array(saved["signatures"], len(keys), HASHES))
        if saved["version"] < 3:
            given, class_ids = migrations.given_in(saved, reader, language)
        else:
            given, class_ids = _restore_given(saved, reader, language), saved["class_ids"]
        if saved.get("method") != METHOD:
            scales = [fitted_again(_with_todays_model(each.plan), each.marked) for each in given]
            return AssignmentScorer(scales, signatures, frozenset(class_ids))
        parts = zip(given, saved["questions"], strict=True)
        scales = taught_together(
            [_restore_fitted(g, own["fitted"], reader) for g, own in parts], {}
        )
    judges = (scale.judge for scale in scales if isinstance(scale.judge, MeaningJudge))
    if changed := sorted({line for judge in judges for line in judge.changed_models()}):
        notes.warning(
            f"{path}: a model has changed, so late essays may score differently: {listing(changed)}"
        )
    return AssignmentScorer(scales, signatures)


def _with_todays_model(plan: ScoringPlan) -> ScoringPlan:
    """An earlier method may have asked another kind of model."""
    judge = replace(plan.judge, entailment=None)
    return replace(plan, judge=judge.resolved(plan.task.language.code))


def _restore_given(saved: Saved, reader: Reader, language: Language) -> list[Given]:
    lsa = Lsa.restore(saved["space"], reader) if saved["space"] else None
    forms: Forms = {
        Language: lambda _: language,
        Lsa: lambda _: lsa,
        Ontology: restore_ontology,
        Array: reader.array,
        Source: [GIVEN.restore(Source, own) for own in saved.get("sources", ())].__getitem__,
    }
    return [GIVEN.restore(Given, question["given"], forms) for question in saved["questions"]]


def _restore_fitted(given: Given, saved: Saved, reader: Reader) -> QuestionScorer:
    def array(entry: str | list[str]) -> Array:
        if isinstance(entry, str):
            return reader.array(entry)
        return np.frombuffer(b64decode(entry[1]), entry[0])

    essay_reader = _FITTED.restore(EssayReader, saved["reader"], {Task: lambda _: given.plan.task})
    forms: Forms = {
        EssayReader: lambda _: essay_reader,
        Lsa: lambda entry: Lsa.restore(entry, reader),
        Array: array,
        csr_array: reader.sparse,
    }
    return QuestionScorer(
        plan=given.plan,
        judge=_FITTED.restore(_JUDGES[saved["judge_kind"]], saved["judge"], forms),
        profiler=_FITTED.restore(Profiler, saved["profiler"], forms),
        formula=_FITTED.restore(ScoreFormula, saved["formula"]),
        known=_FITTED.restore(Profiles, saved["known"], forms),
        known_ids=tuple(saved["known_ids"]),
        marked=given.marked,
    )
