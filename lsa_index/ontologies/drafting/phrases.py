"""A sentence as phrases: each noun phrase becomes one item, of the kind "n"."""

import re
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting import english
from lsa_index.ontologies.drafting.sentences import Sentence
from lsa_index.ontologies.drafting.wording import get_wording, word_set
from lsa_index.ontologies.drafting.words import Word, is_abbreviation, tagged_words

LONGEST_NAME = 5  # words; a longer run of nouns is a list with no commas, or a tagging error

LIST = r"n(?:(?:(?:,n)+,?)?[&|]n)?"  # "A", or "A, B and C"
_NOUN_PHRASE = re.compile(r"(?:[T#]+R?)?((?:J[&,](?=J))?[JN]*N)")
_NEXT_CLAUSE = re.compile(r"(?<=,)&n&(?=nR?[VBM])|&(?=[nI](?:[FP]n)?R?[VBM])")


@dataclass(frozen=True)
class Name:
    text: str
    key: str  # the same for all its inflections
    plural: bool = False
    proper: bool = False  # it has a capital that the start of a sentence does not explain
    case_known: bool = True  # it is not in a heading, or at the start of a sentence
    technical: bool = False  # a compound of nouns, or a word that the dictionary lacks
    shorter: tuple["Name", ...] = ()  # without its first adjective, its first two, and so on


NO_NAME = Name("", "")


@dataclass(frozen=True)
class Phrase:
    kind: str
    text: str
    start: int
    end: int
    name: Name = NO_NAME
    determiner: str = ""
    words: tuple[Word, ...] = ()  # those of the name

    @property
    def is_past(self) -> bool:
        return self.kind == "V" and self.words[0].label[2:] in ("D", "N")


@dataclass(frozen=True)
class Parse:
    sentence: Sentence
    phrases: tuple[Phrase, ...]

    @property
    def kinds(self) -> str:
        return "".join(phrase.kind for phrase in self.phrases)

    def text(self, start: int, end: int) -> str:
        """The text of the notes from one phrase up to another."""
        return self.sentence.text[self.phrases[start].start : self.phrases[end - 1].end]

    def nouns(self, start: int, end: int) -> list[Phrase]:
        return [phrase for phrase in self.phrases[start:end] if phrase.kind == "n"]

    def without(self, places: set[int]) -> "Parse":
        kept = (phrase for place, phrase in enumerate(self.phrases) if place not in places)
        return replace(self, phrases=tuple(kept))


def parse(sentence: Sentence, language: Language) -> Parse:
    words = tagged_words(sentence.text, language)
    if language.code == "en":
        english.correct(words, sentence.is_heading)
    _join_proper_names(words, language)
    kinds = "".join(word.kind for word in words)
    phrases: list[Phrase] = []
    done, genitives = 0, word_set(get_wording(language.code).genitives)
    for match in _NOUN_PHRASE.finditer(kinds):
        phrases += map(_alone, words[done : match.start()])
        whole, named = words[match.start() : match.end()], words[match.start(1) : match.end()]
        phrase = _noun_phrase(sentence, whole, named, language)
        if phrase.determiner in genitives and phrases and phrases[-1].kind == "n":
            phrases.append(Phrase("F", "", phrase.start, phrase.start))
        phrases.append(phrase)
        done = match.end()
    phrases += map(_alone, words[done:])
    # An "and" between two clauses is not that of a list.
    kinds = "".join(phrase.kind for phrase in phrases)
    for match in _NEXT_CLAUSE.finditer(kinds):
        if re.search("[VB]", kinds[: match.start()]) and not re.search("[VB]W", kinds):
            phrases[match.start()] = replace(phrases[match.start()], kind="C")
    return Parse(sentence, tuple(phrases))


def _alone(word: Word) -> Phrase:
    return Phrase(word.kind, word.lower, word.start, word.end, words=(word,))


def _join_proper_names(words: list[Word], language: Language) -> None:
    """As in "Treaty of Rome" and "loop of Henle"."""
    kinds = word_set(get_wording(language.code).kinds)
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        named = before.kind + word.kind + after.kind == "NFN" and after.text.istitle()
        if named and language.code != "de" and language.lemma(before.lower) not in kinds:
            word.kind = "N"


def _noun_phrase(
    sentence: Sentence, whole: list[Word], named: list[Word], language: Language
) -> Phrase:
    wording = get_wording(language.code)
    vague = word_set(f"{wording.vague_modifiers} {wording.pointers}")
    while named[0].kind != "N" and named[0].lower in vague and named[0].text[1:].islower():
        if named[0].text.istitle() and named[1].text.istitle():  # "New York"
            break
        named = named[1 + (named[1].kind in "&,") :]
    start, end = whole[0].start, whole[-1].end
    text = sentence.text[start:end]
    unit = whole[0].text[0].isdigit() and ("/" in text or len(named[-1].text) < 4)
    if len(named) > LONGEST_NAME or len(named[-1].text) + len(named) < 3 or unit:
        return Phrase("x", text, start, end)
    determiner = whole[0].lower if whole[0].kind in "T#" else ""
    name = name_of(named, sentence, language)
    return Phrase("n", text, start, end, name, determiner, tuple(named))


def name_of(words: list[Word], sentence: Sentence, language: Language) -> Name:
    text = " ".join(re.sub('["“”„«»*,]', "", sentence.text[words[0].start : words[-1].end]).split())
    first, head = words[0], words[-1]
    unexplained = words[1:] if first.start == 0 else words
    proper = not sentence.is_heading and any(word.text.istitle() for word in unexplained)
    case_known = proper or not (first.start == 0 or sentence.is_heading)
    if language.code != "de" and not case_known:
        for word in words:
            text = text.replace(word.text, _lowered(word, language), 1)
    if language.code != "en":
        key = " ".join(language.stem(language.lemma(word.lower)) for word in words)
        return Name(text, key, language.lemma(head.lower) != head.lower, proper, case_known)
    head = next((a for a, b in pairwise(words) if b.lower == "of"), head)
    plural = english.is_plural(head)
    parts = (_singular(w, language) if w is head and plural else w.lower for w in words)
    technical = sum(w.kind == "N" for w in words) > 1 or not language.in_dictionary(head.lower)
    rest = (
        name_of(words[1:], sentence, language)
        if first.kind == "J" and words[1].kind in "JN"
        else None
    )
    shorter = (rest, *rest.shorter) if rest else ()
    return Name(
        text, " ".join(parts).replace("-", " "), plural, proper, case_known, technical, shorter
    )


def _lowered(word: Word, language: Language) -> str:
    """The dictionary tells which words keep a capital, and the tagger guesses for the rest."""
    stem = word.lower.split("-")[0]
    if " " in word.text:  # a listed phrase, such as "Too much"
        return word.lower
    if len(word.text) == 1 or not word.text[1:].islower() or word.label == "NP0":
        return word.text
    guessed = word.label and not language.in_dictionary(stem)
    return word.text if language.is_name(stem) and not guessed else word.lower


def _singular(word: Word, language: Language) -> str:
    if is_abbreviation(word.text) or not language.in_dictionary(word.lower):
        return word.lower.removesuffix("s")
    lemma = language.lemma(word.lower)
    return word.lower[:-1] if word.lower.endswith("ings") else lemma


@cache
def listed_keys(listed: str, language: Language) -> frozenset[str]:
    """The keys that listed nouns have as names."""
    return frozenset(
        w if language.code == "en" else language.stem(language.lemma(w)) for w in listed.split()
    )


@cache
def direction_words(language: Language) -> frozenset[str]:
    """Words such as "low" and "blocked", without which a phrase may mean its opposite."""
    grammar = language.grammar
    return frozenset(" ".join((*grammar.scales, *grammar.opposites, grammar.hindering)).split())


def needs_more(name: Name, language: Language) -> bool:
    """True for "a rise" in "a rise in prices"."""
    vague, head = get_wording(language.code).vague_nouns, name.key.rpartition(" ")[2]
    return head in listed_keys(vague, language) or head in direction_words(language)
