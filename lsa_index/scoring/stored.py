"""The stored form of an assignment. It holds no essay, only what the class has in common."""

from dataclasses import asdict

from lsa_index.base.files import StrPath
from lsa_index.base.store import Json, Reader, Writer, loading, saving
from lsa_index.questions.model import Question
from lsa_index.scoring.calibration import Calibration, Described, Scale
from lsa_index.scoring.duplicates import HASHES, Signatures
from lsa_index.scoring.grading import Grading
from lsa_index.scoring.lexicon import Lexicon
from lsa_index.scoring.marker import Marker
from lsa_index.scoring.peers import Peers
from lsa_index.scoring.points import Point
from lsa_index.scoring.scorer import Scorer
from lsa_index.scoring.task import Task
from lsa_index.space.lsa import Lsa
from lsa_index.space.stored import Saved, dump_language, restore_language
from lsa_index.text.language import Language

_MARKER_VALUES = ("word_weights", "peer_share", "level", "encoder")
_TASK_VALUES = ("paper", "centre", "spread")
_GRADING_VALUES = ("given", "given_for", "suggested", "weakest", "alike")
_CALIBRATION_VALUES = ("slope", "margin", "kappa", "spearman")


def save_scorer(path: StrPath, scorer: Scorer) -> None:
    tasks, signatures = scorer.tasks, scorer.signatures
    with saving(path, "assignment") as (content, writer):
        content.update(
            dump_language(tasks[0].marker.lexicon.language),
            lsa=tasks[0].lsa.dump(writer) if tasks[0].lsa else None,
            tasks=[_dump_task(task, writer) for task in tasks],
            signed=signatures.keys,
            signatures=writer.array(signatures.values),
        )


def load_scorer(path: StrPath) -> Scorer:
    with loading(path, "assignment") as (saved, reader):
        language = restore_language(saved)
        lsa = Lsa.restore(saved["lsa"], reader) if saved["lsa"] else None
        keys = [(essay_id, question_id) for essay_id, question_id in saved["signed"]]
        signatures = Signatures(keys, reader.array(saved["signatures"], len(keys), HASHES))
        return Scorer([_restore_task(t, reader, language, lsa) for t in saved["tasks"]], signatures)


def _dump_task(task: Task, writer: Writer) -> Json:
    marker, calibration = task.marker, task.grading.calibration
    return {
        **{name: getattr(marker, name) for name in _MARKER_VALUES},
        **{name: getattr(task, name) for name in _TASK_VALUES},
        **{name: getattr(task.grading, name) for name in _GRADING_VALUES},
        "question": asdict(marker.question),
        "points": [asdict(point) for point in marker.points],
        "spellings": marker.lexicon.spellings,
        "synonyms": marker.lexicon.synonyms,
        "topic": sorted(marker.topic),
        "features": marker.peers.features,
        "feature_weights": writer.array(marker.peers.weights),
        "typical": writer.array(marker.peers.typical),
        "top_relations": writer.array(task.top_relations),
        "calibration": calibration
        and {
            **{name: getattr(calibration, name) for name in _CALIBRATION_VALUES},
            "scale": asdict(calibration.scale),
            "scores": writer.array(calibration.graded.scores),
            "vectors": writer.sparse(calibration.graded.vectors),
            "dual": writer.array(calibration.dual),
        },
    }


def _restore_task(saved: Saved, reader: Reader, language: Language, lsa: Lsa | None) -> Task:
    features = saved["features"]
    marker = Marker(
        Question(**saved["question"]),
        [Point(**{**point, "ends": tuple(point["ends"])}) for point in saved["points"]],
        Lexicon(language, saved["spellings"], saved["synonyms"]),
        topic=frozenset(saved["topic"]),
        peers=Peers(
            features,
            *(reader.array(saved[name], len(features)) for name in ("feature_weights", "typical")),
        ),
        **{name: saved[name] for name in _MARKER_VALUES},
    )
    calibration = None
    if found := saved["calibration"]:
        graded = Described(reader.array(found["scores"]), reader.sparse(found["vectors"]))
        dual = reader.array(found["dual"], len(graded.scores))
        calibration = Calibration(
            graded,
            dual,
            scale=Scale(**found["scale"]),
            **{name: found[name] for name in _CALIBRATION_VALUES},
        )
    grading = Grading(calibration=calibration, **{name: saved[name] for name in _GRADING_VALUES})
    values = {name: saved[name] for name in _TASK_VALUES}
    return Task(marker, lsa, reader.array(saved["top_relations"]), grading=grading, **values)
