"""Essays read once and kept in shards, with a sample to learn from."""

import heapq
import math
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice

from lsa_index.core.errors import InputError, listing, notes
from lsa_index.core.runs import batched
from lsa_index.core.spool import Spool
from lsa_index.formats.essays.model import Essay
from lsa_index.language.words import Language

SHARD_CHARACTERS = 2_000_000  # larger shards have less overhead; smaller ones need less memory
SHARD_ROWS = 50_000  # of results, where paragraphs are short or questions many
Cut = tuple[int, str]  # minus a text's hash, and the text
_NO_CUT: Cut = (-(2**32), "")


def fingerprint(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


class Sample:
    """The distinct texts with the lowest hashes, up to a limit.

    The input's order does not matter.
    """

    def __init__(self, most: int, characters: int) -> None:
        self._most, self._characters, self._room = most, characters, characters
        self._heap: list[tuple[int, str]] = []
        self._held: set[str] = set()
        self._cut = _NO_CUT

    def add(self, text: str) -> None:
        entry = (-fingerprint(text), text)
        if entry <= self._cut or text in self._held:
            return
        heapq.heappush(self._heap, entry)
        self._held.add(text)
        self._room -= len(text)
        while len(self._heap) > self._most or self._room < 0:
            self._cut = heapq.heappop(self._heap)
            self._held.remove(self._cut[1])
            self._room += len(self._cut[1])

    def add_paragraphs(self, essays: Iterable[Essay]) -> None:
        for essay in essays:
            for paragraph in essay.paragraphs:
                self.add(paragraph)

    @property
    def is_full(self) -> bool:
        return self._cut != _NO_CUT

    def emptied(self, share: float = 1) -> "Sample":
        """An empty sample of this share of the size. It accepts only what this one still could."""
        other = Sample(math.ceil(share * self._most), math.ceil(share * self._characters))
        other._cut = self._cut
        return other

    def merge(self, other: "Sample") -> Cut:
        """Gives the best entry that the other had no room for."""
        for _, text in other._heap:
            self.add(text)
        return other._cut

    def would_take(self, entry: Cut) -> bool:
        return entry > self._cut

    def texts(self) -> list[str]:
        return [text for _, text in sorted(self._heap)]


class Batch:
    """Essays in shards on disk. If `question_ids` are given, essays may answer only those."""

    def __init__(
        self, essays: Iterable[Essay], question_ids: Collection[str] = (), *, warn: bool = True
    ) -> None:
        self._spool: Spool[Essay] = Spool()
        unanswered = set(question_ids)
        strays: dict[str, list[str]] = defaultdict(list)
        shard: list[Essay] = []
        characters = rows = 0
        for essay in essays:
            if question_ids and essay.question_id and essay.question_id not in question_ids:
                strays[essay.question_id].append(essay.essay_id)
            shard.append(essay)
            if essay.question_id:
                unanswered.discard(essay.question_id)
            else:
                unanswered.clear()
            characters += sum(map(len, essay.paragraphs))
            rows += max(len(essay.paragraphs), 1) * essay.answer_count(len(question_ids))
            if characters >= SHARD_CHARACTERS or rows >= SHARD_ROWS:
                self._spool.add(shard)
                shard, characters, rows = [], 0, 0
        if shard:
            self._spool.add(shard)
        if strays:
            named = listing((f"{q!r} (essays {listing(ids, 3)})" for q, ids in strays.items()), 5)
            raise InputError(
                f"essays answer questions that were not given: {named}; "
                f"the question ids are {listing(question_ids)}; give every question, with its id"
            )
        if warn and unanswered and len(self._spool):
            notes.warning(f"no essay answers {listing(sorted(unanswered))}")

    def check_language(self, language: Language) -> None:
        texts = (text for essay in islice(self, 50) for text in essay.paragraphs[:5])
        if likelier := language.likelier(" ".join(text[:1000] for text in texts)):
            notes.warning(
                f"the essays do not seem to be in {language.code!r}; try --language {likelier}"
            )

    def names(self) -> dict[str, str]:
        """The name on each essay, by its id."""
        return {essay.essay_id: essay.name for essay in self}

    @property
    def shard_count(self) -> int:
        return len(self._spool)

    def shards(self, start: int = 0) -> Iterator[list[Essay]]:
        return self._spool.shards(start)

    def joined(self, size: int, start: int = 0) -> Iterator[list[Essay]]:
        """Joins every `size` shards into one, and skips the first `start` of the joined ones."""
        return (list(chain(*run)) for run in batched(self.shards(start * size), size))

    def divided(self, pieces: int, start: int = 0) -> Iterator[list[Essay]]:
        """Divides each shard into this many pieces, and skips the first `start` of those."""
        divided = (
            shard[len(shard) * n // pieces : len(shard) * (n + 1) // pieces]
            for shard in self.shards(start // pieces)
            for n in range(pieces)
        )
        return islice(divided, start % pieces, None)

    def __iter__(self) -> Iterator[Essay]:
        return (essay for shard in self.shards() for essay in shard)
