"""A sentence as words, each with one letter for its kind, so that patterns can be expressions.

N noun            J adjective      T determiner      # number          I pronoun
V verb            B be             M modal, do       E past participle G -ing form
R adverb          Z verb particle  O "to" + verb     P preposition     F of
& and             | or             W which, that     C starts a clause X negation or hedge
K called          L is called      D means           A stands for      S such as
: colon, dash, =  > arrow          , ( )             x anything else
"""

import re
from dataclasses import dataclass
from functools import cache

from lsa_index.language.tagging import MODELS, tag_labels
from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.wording import get_wording, word_set

LONGEST_CUE = 4  # words in a listed phrase

_TOKEN = re.compile(r"-+>|=>|\w+(?:[-+./’']\w+)*\+*|(?<!\S)-+(?!\S)|[^\w\s\"“”„«»‘’'*.!-]")
_ELIDED = re.compile(r"(?i)\b(\w{0,4}[ldn]|[cs]|qu)['’](?=\w)")
_MARKS = {",": ",", ";": "C", "(": "(", ")": ")", "&": "&"}
_MARKS |= dict.fromkeys(": = – — - --".split(), ":")
_MARKS |= dict.fromkeys("-> --> => → ⇒".split(), ">")
# From the start of a tag: CLAWS5 for English, STTS for German.
_KINDS = {
    "en": "NN:N NP:N ZZ:N UNC:N AJ:J ORD:J CRD:# VVN:E VVG:G VV:V VB:B VH:V VD:M VM:M PRF:F "
    "PRP:P AVP:Z CJC:& CJS:C CJT:W DTQ:W PNQ:W AVQ:C AV:R AT:T DT:T DPS:T PNP:I TO:O XX:X",
    "de": "NN:N NE:N FM:N XY:N ADJ(A):J ADJ:R ADV:R CARD:# VV(PP):E VV(FIN):V VA:B VM:M APPR:P "
    "PTKVZ:Z KON:& KOU:C PREL:W ART:T PPOSAT:T PIAT:T PDAT:T PPER:I",
}


@dataclass
class Word:
    kind: str
    text: str
    start: int
    end: int
    label: str = ""  # the tagger's own tag

    @property
    def lower(self) -> str:
        return self.text.lower()


def tagged_words(sentence: str, language: Language) -> list[Word]:
    code = language.code
    spaced = _ELIDED.sub(r"\1 ", sentence) if code in ("fr", "it") else sentence
    words = [Word("x", match[0], *match.span()) for match in _TOKEN.finditer(spaced)]
    if code in MODELS:
        for word, label in zip(words, tag_labels([w.text for w in words], code), strict=True):
            word.kind, word.label = _kind(label, code), label
    else:
        _guess_kinds(words, language)
    for word in words:
        if not word.text[0].isalnum():
            word.kind = _MARKS.get(word.text, "x")
        elif word.lower.endswith(("n't", "n’t")):
            word.kind = "X"
        elif is_abbreviation(word.text) and not sentence.isupper():
            word.kind = "N"
    return _with_cues(words, language)


def is_abbreviation(text: str) -> bool:
    return " " not in text and len(text) <= 10 and sum(map(str.isupper, text)) > 1


@cache
def _kind(label: str, code: str) -> str:
    pairs = (pair.split(":") for pair in _KINDS[code].split())
    return next((kind for start, kind in pairs if label.startswith(start)), "x")


def _guess_kinds(words: list[Word], language: Language) -> None:
    """With no tagger, a word is a noun unless it is listed, or is in a verb's position."""
    grammar = language.grammar
    lists = {"F": grammar.of, "T": grammar.determiners, "P": grammar.prepositions, "B": grammar.be}
    for word in words:
        other = "x" if word.lower in language.stop_words else "#" if word.text.isdigit() else "N"
        word.kind = next(
            (k for k, listed in lists.items() if word.lower in word_set(listed)), other
        )
    verbs, endings = word_set(get_wording(language.code).verbs), grammar.verb_endings.split()
    for before, word, after in zip(words, words[1:], [*words[2:], None], strict=False):
        if word.kind != "N" or before.kind in "TFPV":
            continue
        if word.lower in verbs:
            word.kind = "V"
        elif (lemma := language.lemma(word.lower)).endswith(tuple(endings)):
            inflected = lemma != word.lower and before.kind == "N"
            word.kind = "V" if inflected and after and after.kind == "T" else "x"


@cache
def _cues(language: Language) -> dict[str, str]:
    """The kinds of listed phrases. A later list overrules an earlier one."""
    grammar, wording = language.grammar, get_wording(language.code)
    lists = (
        ("C", f"{grammar.contrasts} {grammar.reasons} {grammar.results} {wording.suppositions}"),
        ("&", grammar.additions),
        ("|", grammar.alternatives),
        ("X", f"{grammar.negations} {wording.hedges}"),
        ("R", grammar.neutral),
        ("J", wording.qualifiers),
        ("T", wording.amounts),
        ("S", wording.such_as),
        ("K", wording.called),
        ("L", wording.named),
        ("D", wording.means),
        ("A", wording.stands_for),
    )
    return {phrase: kind for kind, listed in lists for phrase in listed.split()}


def _with_cues(words: list[Word], language: Language) -> list[Word]:
    """Each listed phrase as one word."""
    cues, lower = _cues(language), [word.lower for word in words]
    joined, place = [], 0
    while place < len(words):
        ends = range(min(place + LONGEST_CUE, len(words)), place, -1)
        if end := next((end for end in ends if "_".join(lower[place:end]) in cues), 0):
            kind, text = (
                cues["_".join(lower[place:end])],
                " ".join(w.text for w in words[place:end]),
            )
            first, cue = words[place], Word(kind, text, words[place].start, words[end - 1].end)
            # "Bacteria lack a nucleus" is a plain statement, and "May" is a month.
            own = kind == "X" and end == place + 1 and (first.kind == "V" or first.text == "May")
            adverb = kind == "J" and first.kind == "R" and end == place + 1  # "more slowly"
            adverb = adverb and not any(word.kind == "N" for word in words[end : end + 1])
            joined.append(first if own or adverb else cue)
        else:
            joined.append(words[place])
        place = end or place + 1
    return joined
