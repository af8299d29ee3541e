"""For each question, a bounded sample of the class to learn from."""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median

from lsa_index.formats.essays.batch import Batch, Sample
from lsa_index.formats.essays.model import Essay
from lsa_index.marking.judges.reading import AnswerText

SAMPLE_ESSAYS = 1000  # of each question, so that memory stays bounded
SAMPLE_CHARACTERS = 6_000_000  # for one question
FULL_SAMPLES = 5  # more questions than this share the characters of this many
# An unusual essay is scored, but not learned from, so that it changes no other score.
ODD_LENGTH = 5  # times the median length
COPIED = 0.7  # of its words are in sentences that a shorter essay has too
FAMILIAR = 0.3  # of its terms must be the teacher's, or be used by other essays
LIST_TERMS, LIST_SHARE = 12, 0.85  # a list has this many terms, and hardly any other words


def class_samples(batch: Batch, ids: Sequence[str]) -> list[list[Essay]]:
    """Each text once, in an order that does not depend on the input's."""
    characters = SAMPLE_CHARACTERS * min(len(ids), FULL_SAMPLES) // len(ids)
    samples = {name: Sample(SAMPLE_ESSAYS, characters) for name in ids}
    for essay in (essay for essay in batch if essay.paragraphs):
        for name in [essay.question_id] if essay.question_id else ids:
            samples[name].add("\n".join(essay.paragraphs))

    chosen: dict[str, dict[str, Essay | None]] = {
        name: dict.fromkeys(sample.texts()) for name, sample in samples.items()
    }
    for essay in (essay for essay in batch if essay.paragraphs):
        text = "\n".join(essay.paragraphs)
        for name in [essay.question_id] if essay.question_id else ids:
            if text in chosen[name] and essay.essay_id <= (chosen[name][text] or essay).essay_id:
                chosen[name][text] = essay
    return [list(filter(None, chosen[name].values())) for name in ids]


def ordinary_rows(texts: Sequence[AnswerText], teachers_terms: Collection[str]) -> list[int]:
    """The rows of the texts that are not unusual."""
    sizes = [sum(len(sentence.tokens) for sentence in text.sentences) for text in texts]
    longest = ODD_LENGTH * median([size for size in sizes if size] or [0])
    seen: set[tuple[str, ...]] = set()
    terms: dict[int, list[str]] = {}
    for row in sorted(range(len(texts)), key=sizes.__getitem__):
        sentences = [tuple(sentence.tokens) for sentence in texts[row].sentences]
        own = [term for sentence in texts[row].sentences for term in sentence.terms]
        copied = sum(len(tokens) for tokens in sentences if tokens in seen) >= COPIED * sizes[row]
        is_list = len(sentences) == 1 and len(own) >= max(LIST_TERMS, LIST_SHARE * sizes[row])
        if not (copied or is_list or sizes[row] > longest):
            terms[row] = own
            seen.update(sentences)
    used = Counter(term for own in (*terms.values(), teachers_terms) for term in set(own))
    return sorted(
        row for row, own in terms.items() if sum(used[t] > 1 for t in own) >= FAMILIAR * len(own)
    )
