"""The sample of paragraphs to learn from, when the workers read the essays themselves."""

from collections.abc import Sequence
from dataclasses import replace

from lsa_index.core.progress import counted
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Sample
from lsa_index.formats.essays.parts import EssayPart
from lsa_index.lsa.indexing.relevance import paragraph_sample


def _sampled(request: tuple[EssayPart, Sample]) -> list[str]:
    part, sample = request
    sample.add_paragraphs(part.essays())
    return sample.texts()


def sample_of_parts(parts: Sequence[EssayPart], workers: Workers) -> Sample:
    """The same sample as one process would take. Workers skip texts that cannot enter it."""
    whole = paragraph_sample()
    requests = ((part, whole.emptied()) for part in parts)
    answers = replace(workers, shards_each=1).run(_sampled, requests, len(parts))
    for _, texts in counted(answers, "sampling"):
        for text in texts:
            whole.add(text)
    return whole
