"""A language turns text into words, and words into terms."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from threading import Lock
from typing import Any
from unicodedata import normalize

import Stemmer

from lsa_index.core.errors import InputError, listing
from lsa_index.core.given import as_text, keyed
from lsa_index.language.characters import visible
from lsa_index.language.grammar import LANGUAGES, get_grammar

MEMO_WORDS = 100_000  # stems kept for reuse: a class's vocabulary fits, and memory stays bounded
LONGEST_WORD = 60  # a longer word is a hash or pasted data

# hasHabitat, hasURL and XMLParser are split. IPv6, mRNA and PhD are not.
_CAMEL = re.compile(
    r"(?<=[a-zà-ÿ])(?=[A-Z][a-z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})"
)
# Combining marks are not \w, but Indic and Arabic words are written with them.
_WORD = re.compile(
    r"\d+(?:\.\d+)+|\b[cf](?:\+\+|#)|(?:[^\W_]|[\u064b-\u065f\u0900-\u0963\u0b82-\u0bcd])+"
)
_NOT = re.compile(
    r"\b(?:(ca|wo|sha)|(do|does|did|is|are|was|were|has|have|had|could|would|should|must|need))"
    r"['’`´]?n['’`´]?t\b"
)
_MISTYPED_DOES = re.compile(r"\bd(?:ose?|oese|eos)(?=['’`´]?n['’`´]?t\b)")  # "dosent"
_STEM_OF_NOT = {"ca": "can", "wo": "will", "sha": "shall"}
_CLITIC = re.compile(r"(?<=\w)['’](?:s|re|ve|ll|d|m)\b")


def split_name(name: str) -> str:
    """`hasHabitat` and `has_habitat` as separate words."""
    return " ".join(_CAMEL.sub(" ", name).replace("_", " ").split())


def name_key(name: str) -> str:
    """The same for `GumLeaf`, `gum_leaf` and "Gum leaf"."""
    return split_name(name).casefold()


def words(text: str) -> list[str]:
    """Lower-case words, with names split and "isn't" written out."""
    if (
        text.isascii()
        and text.isalpha()
        and (text.islower() or text.istitle())
        and text[-2:] != "nt"
    ):
        return [text.lower()]
    text = _CAMEL.sub(" ", visible(text)).lower()
    text = _MISTYPED_DOES.sub("does", text)
    text = _NOT.sub(lambda match: f"{_STEM_OF_NOT.get(match[1], match[2])} not", text)
    return _WORD.findall(_CLITIC.sub("", text))


class Language:
    """Stop words and a Snowball stemmer. Use `get_language`, so that the caches are shared."""

    def __init__(self, code: str, stop_words: frozenset[str]) -> None:
        self.code = code
        self.stop_words = stop_words
        self.grammar = get_grammar(code)
        self._stemmer, self._stemming = Stemmer.Stemmer(code, 0), Lock()
        self.token_terms: Callable[[str], tuple[str, ...]] = lru_cache(MEMO_WORDS)(self._terms)

    def __reduce__(self) -> tuple[Any, ...]:
        return _shared, (self.code, self.stop_words)

    def stem(self, word: str) -> str:
        with self._stemming:  # the stemmer has one buffer for all threads
            return str(self._stemmer.stemWord(word))

    def content_words(self, text: str) -> list[str]:
        return [w for w in words(text) if w not in self.stop_words and len(w) <= LONGEST_WORD]

    def _terms(self, token: str) -> tuple[str, ...]:
        return tuple(map(self.stem, self.content_words(token)))

    def terms(self, text: str) -> list[str]:
        """The stems of the content words, in order."""
        return [term for token in text.split() for term in self.token_terms(token)]

    def lemma(self, word: str) -> str:
        """The dictionary form; the stem, where there is no dictionary."""
        from lsa_index.language.dictionary import lemmatize

        try:
            return lemmatize(word, self.code).lower()
        except ValueError:
            return self.stem(word)

    def lemmas(self, text: str) -> list[str]:
        return list(map(self.lemma, self.content_words(text)))

    def likelier(self, text: str) -> str:
        """The code of a built-in language that fits `text` much better than this one, or ""."""
        frequencies = Counter(words(text))
        counts = {
            code: sum(frequencies[word] for word in get_grammar(code).stop_words.split())
            for code in LANGUAGES
        }
        code = max(counts, key=counts.__getitem__)
        own = sum(frequencies[word] for word in self.stop_words)
        return code if code != self.code and counts[code] > 2 * own + 3 else ""

    def is_name(self, word: str) -> bool:
        """Whether a word would have a capital letter in the middle of a sentence too."""
        from lsa_index.language.dictionary import lemmatize

        known = self.code in LANGUAGES and self.in_dictionary(word)
        return not known or lemmatize(word.lower(), self.code)[0].isupper()

    def in_dictionary(self, word: str) -> bool:
        from lsa_index.language.dictionary import listed_lemma

        try:
            return bool(word) and listed_lemma(normalize("NFC", word), self.code) is not None
        except ValueError:
            return False


@cache
def _shared(code: str, stop_words: frozenset[str]) -> Language:
    return Language(code, stop_words)


def primary_code(code: str) -> str:
    """`en` for `en-GB`."""
    return re.split("[-_]", code.strip().lower())[0]


def get_language(code: str = "en", stop_words: Iterable[str] | None = None) -> Language:
    code = primary_code(code)
    try:
        if len(code) != 2:
            raise KeyError(code)
        Stemmer.Stemmer(code)
    except (KeyError, UnicodeError):
        known = listing((name for name in Stemmer.algorithms() if "porter" not in name), 99)
        raise InputError(
            f"unknown language {code!r}; give a two-letter code, such as en for English. "
            f"There are stemmers for {known}"
        ) from None
    if isinstance(stop_words, str):
        raise InputError("stop_words is a list of words; leave it out for the built-in one")
    if isinstance(stop_words, Mapping):  # such as counts of words
        stop_words = list(stop_words)
    if stop_words is None:
        if code not in LANGUAGES:
            raise InputError(
                f"only {listing(LANGUAGES)} have a built-in stop list; "
                f"for {code!r} give --stop-words FILE, with a word on each line"
            )
        stop_words = get_grammar(code).stop_words.split()
    return _shared(
        code, frozenset(w for _, entry in keyed(stop_words) for w in words(as_text(entry)))
    )
