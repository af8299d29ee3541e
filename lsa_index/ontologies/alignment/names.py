"""An entity's names as the words that are compared."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from lsa_index.core.ontology import Entity, local_name
from lsa_index.language.words import MEMO_WORDS, Language, get_language, words

Name = tuple[str, ...]  # its words in their dictionary forms, with the head noun last

LABEL, SYNONYM, RELATED = "rdfs:label", "skos:altLabel", "oboInOwl:hasRelatedSynonym"
OWN_ID = "sssom:subject_id"
# How much a match through such a name is trusted. A label has 1.
EXACT_TRUST = 0.96
LOOSE_TRUST = 0.8  # a related synonym or an abbreviation; two of these are not a match
LONGEST_SHORT_WORD = 3  # letters; one in capitals may be twice as long
PER = "/"  # marks a word of the denominator, such as "second" in "metre per second"
_NEGATIONS = frozenset({"no", "not"})
_ROMAN = {n: str(i) for i, n in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}
_PARTS = re.compile(r"\d+(?:\.\d+)*|\D+")
_SIGNS = re.compile(r"(?<=\w)(\++|[-−])(?=[\s)\]]|$)|%")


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
    return {"%": " percent ", "+": " positive "}.get(match[0][0], " negative ") * len(match[0])


def parts_of(text: str) -> list[str]:
    """Codes are split ("L2" is l, 2), and a sign is a word ("CD4+" is cd, 4, positive)."""
    return [part for word in words(_SIGNS.sub(_sign, text)) for part in _PARTS.findall(word)]


@lru_cache(MEMO_WORDS)
def _term(word: str, language: Language) -> str:
    if len(word) <= LONGEST_SHORT_WORD:
        return word
    return language.lemma(word)


def name_terms(text: str, language: Language) -> Name:
    """Without stop words, but a final letter stays ("vitamin A"), and so does a negation.

    "Phalanx of the foot" is turned to "foot phalanx", so that the head noun comes last.
    """
    parts, of = parts_of(text), language.grammar.of.split()
    last = len(parts) - 1
    kept = [
        _ROMAN.get(part, part) if place and (len(part) > 1 or place == last) else part
        for place, part in enumerate(parts)
        if part not in language.stop_words
        or part in _NEGATIONS
        or (len(part) == 1 and place == last)
        or (part in of and 0 < place < last)
    ]
    if cut := next((place for place, part in enumerate(kept) if part in of), 0):
        kept = kept[cut + 1 :] + kept[:cut]
    terms = [_term(part, language) for part in [p for p in kept if p not in of] or parts]
    if "per" in terms[:-1]:
        cut = terms.index("per")
        terms = terms[:cut] + [PER + term for term in terms[cut + 1 :] if term != "per"]
    return tuple(terms)


def written_names(entity: Entity, *, has_scopes: bool) -> Iterator[Written]:
    """The label comes last. A broad or narrow synonym names something else, and is left out.

    If a file calls all its synonyms related, they are treated as ordinary synonyms.
    """
    if re.fullmatch(r"[^\W\d]{4,}", own := local_name(entity.iri)):
        yield Written(own, OWN_ID, EXACT_TRUST)
    for text in entity.related_synonyms:
        yield Written(text, RELATED, LOOSE_TRUST if has_scopes else _trust(text))
    for text in (*(t.partition(":")[2] for t in entity.translations), *entity.exact_names[1:]):
        yield Written(text, SYNONYM, _trust(text))
    yield Written(entity.label, LABEL, 1.0)


def _trust(synonym: str) -> float:
    is_short = len(synonym) <= LONGEST_SHORT_WORD * (1 + synonym.isupper())
    return LOOSE_TRUST if is_short and synonym.isascii() else EXACT_TRUST


def language_of(labels: Iterable[str], chosen: Language) -> Language:
    """The chosen language, unless both the stop words and the dictionary point to another."""
    text = " ".join(labels)
    if not (code := chosen.likelier(text)):
        return chosen
    vocabulary = set(words(text))
    return max(chosen, get_language(code), key=lambda own: sum(map(own.in_dictionary, vocabulary)))
