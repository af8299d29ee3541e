"""What the user must be told about the essays that were read."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lsa_index.formats.documents.model import OCR
from lsa_index.formats.essays.model import Essay


@dataclass
class ReadingLog:
    """An essay that answers several questions is listed once for each."""

    problems: list[str] = field(default_factory=list)  # each starts with its essay's id
    by_ocr: list[str] = field(default_factory=list)  # essay ids

    def add(self, essay: Essay) -> None:
        if essay.problem:
            self.problems.append(f"{essay.essay_id}: {essay.problem}")
        if OCR in essay.flags:
            self.by_ocr.append(essay.essay_id)

    def watched(self, essays: Iterable[Essay]) -> Iterator[Essay]:
        """Adds each essay as it passes."""
        for essay in essays:
            self.add(essay)
            yield essay
