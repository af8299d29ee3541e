"""Puts essays and questions together as a batch."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from lsa_index.core.errors import InputError, listing, repeated
from lsa_index.formats.essays.batch import Batch
from lsa_index.formats.essays.model import Essay, GivenEssays, as_essays
from lsa_index.formats.questions.model import LONE_ID


def batch_for(essays: GivenEssays, question_ids: Sequence[str], *, warn: bool = True) -> Batch:
    """One question with no id also fits a table in which every row names the same question."""
    checked = as_essays(essays)
    if isinstance(essays, Collection):  # a stream's ids are checked by its reader
        keys = ((essay.essay_id, essay.question_id) for essay in checked)
        if twice := [essay_id for essay_id, _ in repeated(keys)]:
            raise InputError(f"duplicate essay ids: {listing(twice)}; give each essay its own id")
        checked = as_essays(essays)
    if list(question_ids) == [LONE_ID]:
        checked = _unnamed(checked)
    return Batch(checked, question_ids, warn=warn)


def _unnamed(essays: Iterable[Essay]) -> Iterator[Essay]:
    named = ""
    for essay in essays:
        named = named or essay.question_id
        if essay.question_id not in ("", named):
            raise InputError(
                f"the essays answer several questions ({named}, {essay.question_id}, ...); "
                "give each question with its id, as in a --questions table"
            )
        yield replace(essay, question_id="") if essay.question_id else essay
