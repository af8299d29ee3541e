"""The sample of paragraphs to learn from, when the workers read the essays themselves."""

from collections.abc import Sequence
from dataclasses import replace

from lsa_index.core.progress import counted
from lsa_index.core.workers import Workers
from lsa_index.formats.essays.batch import Sample
from lsa_index.formats.essays.parts import EssayPart
from lsa_index.lsa.indexing.relevance import paragraph_sample

SPARE = 1.5  # times its even share of the sample is asked of each part
LEAST_SHARE = 0.01


def _sampled(request: tuple[EssayPart, Sample]) -> Sample:
    part, sample = request
    sample.add_paragraphs(part.essays())
    return sample


def sample_of_parts(parts: Sequence[EssayPart], workers: Workers) -> Sample:
    """The same sample as one process would take.

    Each part sends little more than its share. One that had more to give is asked again.
    """
    whole, workers = paragraph_sample(), replace(workers, shards_each=1)
    for share in (min(SPARE / len(parts) + LEAST_SHARE, 1), 1):
        requests = ((part, whole.emptied(share)) for part in parts)
        answers = counted(workers.run(_sampled, requests, len(parts)), "sampling")
        cuts = [(part, whole.merge(own)) for (part, _), own in answers]
        if not (parts := [part for part, cut in cuts if whole.would_take(cut)]):
            break
    return whole
