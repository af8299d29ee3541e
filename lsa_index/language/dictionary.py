"""simplemma's dictionaries. Unpacking one is slow, so it is kept as sorted lines in the cache."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache

import simplemma
from simplemma.strategies import DefaultStrategy, DictionaryLookupStrategy
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from lsa_index.core.files import write_text
from lsa_index.core.written import cache_folder


class SortedLines(Mapping[str, str]):
    """Each line has a word, a tab and its dictionary form."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")

    def __getitem__(self, word: str) -> str:
        place = bisect_left(self._lines, start := f"{word}\t")
        if place == len(self._lines) or not self._lines[place].startswith(start):
            raise KeyError(word)
        return self._lines[place].removeprefix(start)

    def __iter__(self) -> Iterator[str]:
        return (line.partition("\t")[0] for line in self._lines)

    def __len__(self) -> int:
        return len(self._lines)


@cache
def _dictionary(code: str) -> SortedLines:
    """Raises ValueError for a language that has none."""
    path = cache_folder() / f"words-{code}-{simplemma.__version__}.tsv"
    with suppress(OSError, UnicodeError):
        return SortedLines(path.read_text(encoding="utf-8"))
    entries = DefaultDictionaryFactory().get_dictionary(code).items()
    text = "\n".join(sorted(map("\t".join, entries)))
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_text(path, text)
    return SortedLines(text)


class _Dictionaries:
    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return _dictionary(lang)


lemmatize = simplemma.Lemmatizer(
    lemmatization_strategy=DefaultStrategy(dictionary_factory=_Dictionaries())
).lemmatize
listed_lemma = DictionaryLookupStrategy(_Dictionaries()).get_lemma
