"""The class: each answer to each question, put together from all the uploads."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from lsa_index.base.errors import listing, quoted
from lsa_index.essays.model import Essay
from lsa_index.scoring.teacher import text_digest
from lsa_index.workspace.model import PlannedQuestion
from lsa_index.workspace.uploads import Reading


@dataclass(frozen=True)
class SubmittedAnswer:
    """One answer as it was handed in."""

    essay: Essay
    upload: str
    files: tuple[int, ...]

    @cached_property
    def digest(self) -> str:
        return text_digest(self.essay)

    @cached_property
    def ref(self) -> str:
        """Identifies the student in a URL, where the id could reveal a name."""
        return hashlib.sha256(self.essay.essay_id.encode(errors="replace")).hexdigest()[:16]


@dataclass(frozen=True)
class Roster:
    answers: Mapping[str, Mapping[str, SubmittedAnswer]]  # by the question's key, then by essay id
    remarks: Mapping[str, Sequence[str]]  # by upload
    strays: Sequence[str]  # the ids of questions that essays answer, and that are not set up

    @classmethod
    def of(cls, readings: Mapping[str, Reading], questions: Sequence[PlannedQuestion]) -> "Roster":
        """`readings` are in the order of their uploads. A later essay replaces an earlier one."""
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
            for read in reading.essays:
                own = [q for q in questions if is_lone or read.essay.meets(q.question_id)]
                if not own and read.essay.question_id:
                    strays[read.essay.question_id] = None
                for question in own:
                    essay = replace(read.essay, question_id=question.question_id)
                    earlier = answers[question.key].get(essay.essay_id)
                    if earlier and earlier.essay.paragraphs != essay.paragraphs:
                        replaced[essay.name or essay.essay_id] = None
                    answers[question.key][essay.essay_id] = SubmittedAnswer(
                        essay, upload, read.files
                    )
            if replaced:
                remarks[upload].append(
                    f"it replaces the earlier essays of {listing(replaced)}; "
                    "any marks that you gave those must be confirmed again"
                )
            if strays:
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
