"""Parts of speech, for parsing a question and for finding a key point's verbs."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from lsa_index.language.words import MEMO_WORDS, Language

MODELS = {"en": "morphmodel_en.pgz", "de": "morphmodel_ger.pgz"}

# From the start of a tag (CLAWS5 for English, STTS for German) to one letter: noun or its
# modifier, verb, be, have, do or a modal, preposition, of, and, wh-word, determiner, break.
_CLASSES = {
    "en": "NN:N NP:N AJ:N ZZ:N CRD:# VV:V VB:B VH:H VD:D VM:D PRF:F PRP:P CJC:& CJS:, CJT:, "
    "DTQ:W AVQ:W PNQ:W AT:T DT:T DPS:T PNP:R PU:, TO:, UNC:N",
    "de": "NN:N NE:N ADJ:N FM:N XY:N CARD:# VV:V VA:B VM:D APPR:P KON:& KOU:, PW:W ART:T "
    "PPOS:T PI:T PD:T PPER:R $:,",
}
# Words that tell the student what to do, and say nothing of the topic.
COMMANDS = {
    "en": "name explain describe state list give discuss define summarize summarise outline "
    "identify justify consider assume let show provide mention write tell answer include",
    "de": "nennen nenne erklären erkläre beschreiben beschreibe erläutern erläutere begründen "
    "begründe diskutieren definieren definiere geben gib",
}
_FILLERS = {
    "en": "please briefly sentence sentences lecture least eg ie think mean meant "
    "following question answer",
    "de": "bitte kurz satz sätzen vorlesung",
}
_TOKEN = re.compile(r"\w+(?:[-_+.’']\w+)*\+*|[,;:?!]")


class Word(NamedTuple):
    kind: str
    lemma: str


@cache
def _tagger(code: str) -> Any:
    from HanTa.HanoverTagger import HanoverTagger

    return HanoverTagger(MODELS[code])


def _kind(tag: str, code: str) -> str:
    pairs = (pair.rsplit(":", 1) for pair in _CLASSES[code].split())
    return next((kind for start, kind in pairs if tag.startswith(start)), "x")


def _verb(token: str, code: str) -> tuple[float, str]:
    """A word's log odds of being a verb, compared with its best tag, and its lemma."""
    readings = _tagger(code).tag_word(token.lower(), cutoff=20)
    for tag, odds in readings:
        if tag.startswith("VV"):
            return odds - readings[0][1], _tagger(code).analyze(token.lower(), pos=tag)[0]
    return float("-inf"), token


def tag(sentence: str, code: str) -> list[Word]:
    """Commands get the kind "C", and fillers "x"."""
    tokens = [token[:40] for token in _TOKEN.findall(sentence)]
    tokens = [t.lower() if t.isupper() and t.lower() in _shouted(code) else t for t in tokens]
    if not tokens:
        return []
    tagged = _tagger(code).tag_sent(tokens)
    words: list[Word] = []
    for place, (token, lemma, label) in enumerate(tagged):
        kind, low = _kind(label, code), token.lower()
        opens = not words or words[-1].kind in "&,x" or words[-1].lemma in ("to", "you")
        if low in COMMANDS[code].split() and (opens or (place < 2 and words[-1].kind != "T")):
            kind = "C"
        elif low in _FILLERS[code].split():
            kind = "x"
        keep = (
            token.isupper()
            or not token.isalpha()
            or label.startswith("AJ")
            or (kind == "N" and low.endswith(("is", "us")))
        )
        words.append(
            Word(
                "N" if token.isupper() and place and kind != "x" and low != "i" else kind,
                low if keep else lemma.lower(),
            )
        )
    return _with_a_verb(words, tokens, code)


def _shouted(code: str) -> list[str]:
    return [*COMMANDS[code].split(), "what", "how", "which", "why", "and"]


def _with_a_verb(words: list[Word], tokens: list[str], code: str) -> list[Word]:
    """The tagger was trained on statements, so it often tags a question's verb as a noun."""
    kinds = "".join(word.kind for word in words)
    if code == "de":
        places = [0] if re.match("N[TN][^VBD]*$", kinds) and tokens[-1] == "?" else []
    else:
        match = re.search(r"(?:^|W[N#]*)D[T#x]*N([^VBH,]+)(?:,|$)", kinds)
        places = [n for n in range(*match.span(1)) if kinds[n - 1 : n + 1] == "NN"] if match else []
    readings = [(*_verb(tokens[place], code), place) for place in places]
    if readings and (best := max(readings))[0] > float("-inf"):
        words[best[2]] = Word("V", best[1])
    return words


def verbs(sentence: str, language: Language) -> list[str]:
    words = _TOKEN.findall(sentence)
    return [
        word for word, kind in zip(words, word_kinds(words, language), strict=True) if kind == "V"
    ]


def word_kinds(words: Sequence[str], language: Language, *, has_verb: bool = True) -> list[str]:
    """For a statement's words: "N" for a noun, "A" for an adjective, "V" for a verb, or another.

    In a language with no tagger, verbs are guessed, and all other words are called nouns.
    """
    tokens, code = [word[:40] for word in words], language.code
    if code not in MODELS:
        return ["V" if _looks_like_verb(tokens, n, language) else "N" for n in range(len(tokens))]
    labels = _tagger(code).tag_sent(tokens, taglevel=0) if tokens else []
    kinds = ["A" if label.startswith(("AJ", "ADJ")) else _kind(label, code) for label in labels]
    # The tagger reads "Wolves hunt deer" as three nouns.
    if has_verb and {"V", "B", "H"}.isdisjoint(kinds):
        odds, place = max(
            ((verb_odds(tokens[n], language), n) for n in range(1, len(tokens) - 1)),
            default=(float("-inf"), 0),
        )
        if odds > float("-inf"):
            kinds[place] = "V"
    return kinds


def _looks_like_verb(tokens: Sequence[str], place: int, language: Language) -> bool:
    grammar = language.grammar
    if language.lemma(tokens[place].lower()).endswith(tuple(grammar.verb_endings.split())):
        return True
    after = tokens[place + 1] if 0 < place < len(tokens) - 1 else ""
    return re.split("['’]", after)[0] in grammar.determiners.split()


@lru_cache(MEMO_WORDS)
def verb_odds(word: str, language: Language) -> float:
    """A word's log odds of being a verb, compared with its most likely tag."""
    if language.code in MODELS:
        readings = _tagger(language.code).tag_word(word[:40].lower(), cutoff=20)
        fitting = (odds - readings[0][1] for label, odds in readings if label.startswith("VV"))
        return float(max(fitting, default="-inf"))
    lemma = language.lemma(word.lower())
    is_verb = lemma != word.lower() and lemma.endswith(tuple(language.grammar.verb_endings.split()))
    return 0.0 if is_verb else float("-inf")
