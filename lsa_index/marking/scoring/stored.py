"""The stored form of an assignment. It has no essay's text, only figures about the essays.

The names of the dataclasses' fields are the keys of the JSON, so they are part of the format. Each
question is saved with its settings, so a later default does not change its results.
"""

from lsa_index.core.errors import listing, notes
from lsa_index.core.files import StrPath
from lsa_index.core.records import dump, restore
from lsa_index.core.store import Json, Reader, Writer, loading, saving
from lsa_index.language.words import Language
from lsa_index.lsa.space.stored import Saved, dump_language, restore_language
from lsa_index.marking.judges.reading import EssayReader
from lsa_index.marking.scoring.duplicates import HASHES, Signatures
from lsa_index.marking.scoring.question_scorer import QuestionScorer
from lsa_index.marking.scoring.relation_points import RelationSpace
from lsa_index.marking.scoring.results import QuestionScale
from lsa_index.marking.scoring.scorer import AssignmentScorer
from lsa_index.marking.scoring.version1 import Version1Scale, migrated

_SHARED = (Language, RelationSpace, EssayReader)


def save_scorer(path: StrPath, scorer: AssignmentScorer) -> None:
    first, signatures = scorer.scales[0], scorer.signatures
    with saving(path, "assignment") as (content, writer):
        content.update(
            dump_language(first.language),
            space=first.relation_score and dump(first.relation_score.space, writer, ()),
            questions=[_dump_scale(scale, writer) for scale in scorer.scales],
            signed=signatures.keys,
            signatures=writer.array(signatures.values),
        )


def _dump_scale(scale: QuestionScale, writer: Writer) -> Json:
    fitted = dump(scale, writer, _SHARED)
    if not isinstance(scale, QuestionScorer):
        return {"judge": "words", "judge_version": 1, "fitted": fitted}
    reader = dump(scale.profiler.reader, writer, [Language])
    return {"judge": scale.judge.name, "judge_version": 2, "reader": reader, "fitted": fitted}


def load_scorer(path: StrPath) -> AssignmentScorer:
    with loading(path, "assignment") as (saved, reader):
        language = restore_language(saved)
        keys = [(essay_id, question_id) for essay_id, question_id in saved["signed"]]
        signatures = Signatures(keys, reader.array(saved["signatures"], len(keys), HASHES))
        if saved["version"] == 1:
            return AssignmentScorer(migrated(saved, reader, language), signatures)
        space = saved["space"] and restore(RelationSpace, saved["space"], reader, {})
        shared = {Language: language, RelationSpace: space}
        scales = [_restore_scale(question, reader, shared) for question in saved["questions"]]
    finders = (s.judge.meaning for s in scales if isinstance(s, QuestionScorer))
    if changed := sorted(
        {line for finder in finders if finder for line in finder.changed_models()}
    ):
        notes.warning(
            f"{path}: a model has changed, so late essays may score differently: {listing(changed)}"
        )
    return AssignmentScorer(scales, signatures)


def _restore_scale(saved: Saved, reader: Reader, shared: dict[type, object]) -> QuestionScale:
    if saved["judge_version"] == 1:
        return restore(Version1Scale, saved["fitted"], reader, shared)
    shared = {**shared, EssayReader: restore(EssayReader, saved["reader"], reader, shared)}
    return restore(QuestionScorer, saved["fitted"], reader, shared)
