"""An entity's names as the words that are compared."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from lsa_index.core.ontology import Entity, local_name
from lsa_index.language.words import MEMO_WORDS, Language, get_language, words

Name = tuple[str, ...]  # its words in their dictionary forms, with the head noun last

LABEL, SYNONYM, RELATED = "rdfs:label", "skos:altLabel", "oboInOwl:hasRelatedSynonym"
ID = "sssom:subject_id"
# How much a match through such a name is trusted. A label has 1.
EXACT_TRUST = 0.96
LOOSE_TRUST = 0.8  # a related synonym; two of these are not a match
LONGEST_SHORT_WORD = 3  # letters; the dictionary would take an abbreviation for another word
PER = "/"  # marks a word of the denominator, such as "second" in "metre per second"
_ROMAN = {n: str(i) for i, n in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}
_PARTS = re.compile(r"\d+(?:\.\d+)*|\D+")
_SIGNS = re.compile(r"(?<=\w)(\++|[-−])(?=[\s)\]]|$)|(?<=\()[-−+](?=\))|[<>]=?|[%≤≥]")
_SIGN_WORDS = {
    "%": "percent", "+": "positive", "-": "negative", "−": "negative",
    "<": "lower", ">": "higher", "≤": "lower equal", "≥": "higher equal", "=": "equal",
}  # fmt: skip
_LETTER = re.compile(r"(?<=\w )A(?= [a-z])")  # as in "vitamin A deficiency"


class Written(NamedTuple):
    """A name as the file has it."""

    text: str
    field: str
    trust: float


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def _sign(match: re.Match[str]) -> str:
    return "".join(f" {_SIGN_WORDS[sign]} " for sign in match[0])  # "Ca++" is not "Ca+"


def parts_of(text: str) -> list[str]:
    """Codes are split ("L2" is l, 2), and a sign is a word ("CD4+" is cd, 4, positive)."""
    return [part for word in words(_SIGNS.sub(_sign, text)) for part in _PARTS.findall(word)]


@lru_cache(MEMO_WORDS)
def _term(word: str, language: Language) -> str:
    if len(word) <= LONGEST_SHORT_WORD:
        return word
    return language.lemma(word)


def name_terms(text: str, language: Language) -> Name:
    """Without stop words, but a letter that names stays ("vitamin A"), and so does a negation.

    "Phalanx of the foot" is turned to "foot phalanx", so that the head noun comes last.
    """
    parts, of = parts_of(text), language.grammar.of.split()
    kept = list(_main_parts(parts, language, has_letter=bool(_LETTER.search(text))))
    if cut := next((place for place, part in enumerate(kept) if part in of), 0):
        kept = kept[cut + 1 :] + kept[:cut]
    kept = [part for part in kept if part not in of]
    terms = [_term(part, language) for part in kept or parts]
    if "per" in terms[:-1]:
        cut = terms.index("per")
        terms = terms[:cut] + [PER + term for term in terms[cut + 1 :] if term != "per"]
    return tuple(terms)


def _main_parts(parts: list[str], language: Language, *, has_letter: bool) -> Iterator[str]:
    """The parts that are compared, and any "of" between them. Roman numbers become digits."""
    of = language.grammar.of.split()
    for place, part in enumerate(parts):
        is_first, is_last = place == 0, place == len(parts) - 1
        is_letter = len(part) == 1 and (is_last or (has_letter and not is_first))
        is_inner_of = part in of and not (is_first or is_last)
        is_main = part not in language.stop_words or part in negations(language)
        if is_main or is_letter or is_inner_of:
            can_be_number = not is_first and (is_last or len(part) > 1)
            yield _ROMAN.get(part, part) if can_be_number else part


@cache
def negations(language: Language) -> frozenset[str]:
    """The words that deny a name. A prefix may be written apart, as in "non-toxic"."""
    grammar = language.grammar
    prefixes = set(grammar.negative_prefixes.split()) - language.stop_words  # "in" is both
    return frozenset({*grammar.negations.split(), *prefixes})


def written_names(entity: Entity, *, has_scopes: bool) -> Iterator[Written]:
    """The label comes last. A broad or narrow synonym names something else, and is left out.

    If a file calls all its synonyms related, they are treated as ordinary synonyms.
    """
    if re.fullmatch(r"[^\W\d]{4,}", own := local_name(entity.iri)):
        yield Written(own, ID, EXACT_TRUST)
    for text in entity.related_synonyms:
        yield Written(text, RELATED, LOOSE_TRUST if has_scopes else EXACT_TRUST)
    for text in (*(t.partition(":")[2] for t in entity.translations), *entity.exact_names[1:]):
        yield Written(text, SYNONYM, EXACT_TRUST)
    yield Written(entity.label, LABEL, 1.0)


def language_of(labels: Iterable[str], chosen: Language) -> Language:
    """The chosen language, unless both the stop words and the dictionary point to another."""
    text = " ".join(labels)
    if not (code := chosen.likelier(text)):
        return chosen
    vocabulary = set(words(text))
    return max(chosen, get_language(code), key=lambda own: sum(map(own.in_dictionary, vocabulary)))
