"""Definitions, and the "is a" links that they and lists of examples give."""

import re

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.observations import Definition, Observations, Statement
from lsa_index.ontologies.drafting.phrases import (
    LIST,
    Name,
    Parse,
    Phrase,
    direction_words,
    listed_keys,
)
from lsa_index.ontologies.drafting.wording import get_wording, word_set

# The confidence of each form. It orders the rows, and picks among a term's definitions.
EXPLICIT, COPULA, APPOSITION, EXAMPLE = 1.0, 0.9, 0.7, 0.7

_OPENER = r"^(?:[RC],?|P[^,BV]*,)?"
_TERM_FIRST = re.compile(
    rf"(?:{_OPENER}|(?<=C))(?P<term>{LIST}|nFn)(?P<cue>[BD])R?(?P<meaning>n|(?<=D)[^X])"
)
_GERMAN_TERM_FIRST = re.compile(r"^P(?P<term>n)(?P<cue>D)(?P<meaning>n)")
_ENTRY = re.compile(r"^(?P<term>n(?:Fn)?)(?P<cue>:)(?P<meaning>[^X])")
_TERM_LAST = re.compile(rf"{_OPENER}(?P<meaning>[nGT][^X:]*?),?(?:BR?K|L)(?P<term>n)(?![nF])")
_CALLED = re.compile(r"(?P<meaning>n)K(?P<term>n)")
_APPOSITION = re.compile(r"(?P<term>n),(?P<meaning>n(?:[FPWEG][^,]*)?)(?:,(?=R?[BVM])|$)")
_EXAMPLES = re.compile(rf"(?P<parent>n),?S,?(?P<children>{LIST})(?![nF])")
_KINDS = re.compile(rf"(?P<kind>n)F(?P<parent>n)[:BV]+(?P<children>{LIST})$")


class Definer:
    """Reads sentences in order, adding to the observations."""

    def __init__(self, observations: Observations, language: Language) -> None:
        self._observations, self._language = observations, language
        self._wording = get_wording(language.code)
        self._listed: Name | None = None  # X, under a heading such as "Types of X"
        self._before = ""

    def read(self, parse: Parse) -> None:
        kinds, sentence = parse.kinds, parse.sentence
        if sentence.is_heading or kinds.endswith(":"):
            lists = re.search("nFn:?$", kinds)
            is_list = lists and self._is_kind(parse.phrases[lists.start()]) and "X" not in kinds
            self._listed = parse.nouns(0, len(kinds))[-1].name if is_list else None
            return
        if self._listed and re.match("n(:|$)", kinds):
            self._is_a(parse, parse.phrases[0], self._listed, EXAMPLE)
        elif not sentence.follows:
            self._listed = None
        for pattern in (_TERM_FIRST, _GERMAN_TERM_FIRST, _ENTRY):
            for match in pattern.finditer(kinds):
                self._term_first(parse, match)
        self._term_last(parse)
        self._appositions(parse)
        self._examples(parse)
        self._before = sentence.text

    def _term_first(self, parse: Parse, match: re.Match[str]) -> None:
        terms, start = parse.nouns(*match.span("term")), match.start("meaning")
        genus, explicit = parse.phrases[start], match["cue"] != "B"
        if any(self._points(term) or self._is_kind(term) for term in terms):
            return
        if re.search("[CX]", parse.kinds[: match.start("term")]) and not genus.determiner:
            return
        if match["cue"] == ":" and (self._is_vague(terms[0].name) or genus.kind == "#"):
            return
        rest = parse.kinds[start:]
        if re.match("n(?:[FP]n)*R?[VBM]", rest) and match["cue"] == ":":
            return  # a label before a whole sentence
        whole = "F" in match["term"]
        if whole or len(terms) == 1:
            name = terms[0].name
            if whole:
                text = f"{name.text} {parse.text(match.start('term') + 1, match.end('term'))}"
                name = Name(text, f"{name.key} of {terms[1].name.key}", name.plural)
            end = re.search(",C|,&[VBMI]|$", rest)  # where the sentence turns to something else
            meaning = parse.sentence.text[genus.start :].split(";")[0]
            if end and end[0]:
                meaning = parse.text(start, start + end.start())
            self._define(parse, name, meaning, EXPLICIT if explicit else COPULA / (1 + whole))
        if genus.kind != "n" or whole or (re.match("n[,&|]+n", rest) and match["cue"] != "B"):
            return
        if re.match("n[^,WC]*X", rest):  # "a planet until 2006"
            return
        if rest.startswith("nFn") and self._is_kind(genus):
            genus = parse.phrases[start + 2]
        elif rest.startswith("nF") or not (genus.determiner or genus.name.plural):
            return  # "a layer of rock" is not usefully a layer
        elif (
            genus.determiner not in ("", *word_set(self._wording.indefinite))
            and " " not in genus.name.text
        ):
            return  # "the rival" is one thing, and not a class
        for term in terms:
            self._is_a(parse, term, genus.name, COPULA)

    def _term_last(self, parse: Parse) -> None:
        kinds = parse.kinds
        if match := _TERM_LAST.match(kinds):
            first, term = parse.phrases[match.start("meaning")], parse.phrases[match.start("term")]
            if self._points(first):  # "This process is called ..."
                if parse.sentence.follows:
                    self._define(parse, term.name, self._before, APPOSITION)
            elif not re.match("[^W]*[VB]", match["meaning"]):
                self._define(parse, term.name, parse.text(*match.span("meaning")), EXPLICIT)
        elif kinds.startswith("TBn") and parse.sentence.follows:  # "This is inflation."
            term = parse.phrases[2]
            if self._points(parse.phrases[0]) and not term.determiner and kinds[3:4] in ",":
                self._define(parse, term.name, self._before, APPOSITION)
        for match in _CALLED.finditer(kinds):
            genus, term = parse.nouns(*match.span())
            if not kinds[: match.start()].endswith("nF"):
                self._define(parse, term.name, genus.text, APPOSITION / 2)
                self._is_a(parse, term, genus.name, APPOSITION)

    def _appositions(self, parse: Parse) -> None:
        for match in _APPOSITION.finditer(parse.kinds):
            term, genus = parse.nouns(*match.span())[:2]
            opens = re.fullmatch("[PC][^VB]*", parse.kinds[: match.start()])  # "In X, a Y ..."
            plain = genus.determiner in word_set(self._wording.indefinite) or (
                genus.determiner and len(match["meaning"]) > 1
            )
            in_list = parse.kinds[: match.start()].endswith("n,") or "&" in match["meaning"][:4]
            if plain and not (opens or in_list or self._points(genus) or self._points(term)):
                self._define(parse, term.name, parse.text(*match.span("meaning")), APPOSITION)
                if not match["meaning"].startswith("nF"):
                    self._is_a(parse, term, genus.name, APPOSITION)

    def _examples(self, parse: Parse) -> None:
        kinds = parse.kinds
        for match in (*_EXAMPLES.finditer(kinds), *_KINDS.finditer(kinds)):
            parent = parse.phrases[match.start("parent")]
            if match.re is _KINDS:
                if not self._is_kind(parse.phrases[match.start()]) or "X" in kinds:
                    continue
            elif kinds[: match.start()].endswith(("nF", "nP")) or not parent.name.plural:
                continue  # in "causes of disease such as smoking", either noun may be the parent
            for child in parse.nouns(*match.span("children")):
                self._is_a(parse, child, parent.name, EXAMPLE)

    def _define(self, parse: Parse, name: Name, meaning: str, confidence: float) -> None:
        definition = Definition(name, meaning.rstrip(" .,!"), parse.sentence.text, confidence)
        self._observations.definitions.append(definition)

    def _is_a(self, parse: Parse, child: Phrase, parent: Name, confidence: float) -> None:
        a_change = parent.key.split()[-1] in direction_words(self._language)  # "a rise in prices"
        if not (a_change or self._is_vague(parent) or self._is_vague(child.name)):
            self._observations.statements.append(
                Statement(child.name, self._wording.is_a, parent, parse.sentence.text, confidence)
            )

    def _points(self, phrase: Phrase) -> bool:
        pointers = word_set(self._wording.pointers)
        return phrase.determiner in pointers or (phrase.kind == "T" and phrase.text in pointers)

    def _is_kind(self, phrase: Phrase) -> bool:
        return phrase.name.key in listed_keys(self._wording.kinds, self._language)

    def _is_vague(self, name: Name) -> bool:
        return name.key in listed_keys(self._wording.vague_nouns, self._language)
