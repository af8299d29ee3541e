"""The class: each answer to each question, put together from all the uploads."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lsa_index.app.workspace.model import Reading
from lsa_index.app.workspace.store import Store
from lsa_index.core.errors import listing, quoted
from lsa_index.formats.essays.identity import repeated_students
from lsa_index.marking.markbook.answers import SubmittedAnswer


@dataclass(frozen=True)
class Roster:
    answers: Mapping[str, Mapping[str, SubmittedAnswer]]  # by the question's key, then by essay id
    remarks: Mapping[str, Sequence[str]]  # by upload
    strays: Sequence[str]  # the ids of questions that essays answer, and that are not set up

    @classmethod
    def of(cls, store: Store, all_readings: Mapping[str, Reading]) -> "Roster":
        """A later upload's essay replaces an earlier one's."""
        questions = store.questions
        readings = {
            key: all_readings[key] for key in store.uploads("essays") if key in all_readings
        }
        answers: dict[str, dict[str, SubmittedAnswer]] = {
            question.key: {} for question in questions
        }
        remarks: dict[str, list[str]] = defaultdict(list)
        all_strays: dict[str, None] = {}
        for upload, reading in readings.items():
            named = {read.essay.question_id for read in reading.essays}
            is_lone = len(questions) == len(named) == 1
            strays: dict[str, None] = {}
            replaced: dict[str, None] = {}
            before = {i: h.essay.name for own in answers.values() for i, h in own.items()}
            for read in reading.essays:
                own = [q for q in questions if is_lone or read.essay.meets(q.question_id)]
                if read.question_key:
                    own = [q for q in questions if q.key == read.question_key]
                elif not own and read.essay.question_id:
                    strays[read.essay.question_id] = None
                for question in own:
                    essay = replace(read.essay, question_id=question.question_id)
                    earlier = answers[question.key].get(essay.essay_id)
                    if earlier and earlier.essay.paragraphs != essay.paragraphs:
                        replaced[essay.name or essay.essay_id] = None
                    answers[question.key][essay.essay_id] = SubmittedAnswer(
                        essay, upload, read.files
                    )
            new = {r.essay.essay_id: r.essay.name for r in reading.essays}
            if twice := repeated_students(new, before):
                remarks[upload].append(twice)
            if replaced:
                remarks[upload].append(
                    f"it replaces the earlier essays of {listing(replaced)}; "
                    "any marks that you gave those must be confirmed again"
                )
            if strays and not any(column.new_question for column in reading.columns):
                shown = listing(map(quoted, strays))
                remarks[upload].append(f"it answers questions that are not set up: {shown}")
                all_strays |= strays
        return cls(answers, remarks, list(all_strays))

    def is_mended(self, upload: str, essay_id: str) -> bool:
        """Whether later files have replaced what could not be read in this upload."""
        own = [answers[essay_id] for answers in self.answers.values() if essay_id in answers]
        return bool(own) and not any(each.upload == upload and each.essay.problem for each in own)

    @cached_property
    def names(self) -> dict[str, str]:
        """The students' names, by essay id."""
        return {i: h.essay.name for own in self.answers.values() for i, h in own.items()}

    @cached_property
    def ids_by_ref(self) -> dict[str, str]:
        return {h.ref: i for own in self.answers.values() for i, h in own.items()}
