"""Finds the short noun phrases of a sentence. They are the names that its clauses may link."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lsa_index.language.concepts.mentions import Mention
from lsa_index.language.layout import Layout
from lsa_index.language.senses import AMOUNT, CAUSE
from lsa_index.language.syntax import MAY_BE_VERB
from lsa_index.language.tagging import verb_odds, word_kinds
from lsa_index.language.text import Reader, Sentence
from lsa_index.language.tokens import PAUSE, is_value
from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.sentences import Line

LONGEST = 4  # words of a name; of a longer phrase, only the end is kept
_HYPHENATED = re.compile(r"\w-\w")
_JOINS = re.compile(r"[\s/-]*")  # between two words of a name


@dataclass(frozen=True)
class Name:
    text: str
    key: tuple[str, ...]  # its tokens, which are the same for a singular and its plural


@dataclass(frozen=True)
class Parsed:
    line: Line
    layout: Layout  # with one token for each name
    names: dict[int, Name]  # by place in the layout
    verbs: tuple[int, ...]  # their places

    def before(self, place: int) -> str:
        return self.line.text[: self.layout.offsets(place, place)[0]]

    def after(self, place: int) -> str:
        return self.line.text[self.layout.offsets(place, place)[1] :]

    def between(self, first: int, last: int) -> str:
        return self.before(last)[self.layout.offsets(first, first)[1] :]


def parse(line: Line, reader: Reader) -> Parsed:
    sentence = reader.sentence(line.text)
    typed = [sentence.words.text([n]) or "." for n in range(len(sentence.words.tokens) - 1)]
    kinds = _kinds(typed, line, reader.language)
    for place, token in enumerate(sentence.words.tokens[1:-1], 1):
        # The tagger reads "heat and drought cause fires" as nouns.
        is_among_nouns = kinds[place - 1 : place + 2] == ["N"] * 3
        if is_among_nouns and reader.senses.key(token) in (AMOUNT, CAUSE):
            kinds[place] = "V" if verb_odds(typed[place], reader.language) > MAY_BE_VERB else "N"
    runs = list(_noun_phrases(sentence, kinds))
    layout = sentence.with_names(Mention(run, ()) for run in runs)
    names = {layout.place_of(run[0]): _name(sentence, run) for run in runs}
    verbs = {layout.place_of(n) for n, kind in enumerate(kinds) if kind in "VH"}
    return Parsed(line, layout, names, tuple(sorted(verbs - names.keys())))


def _kinds(typed: list[str], line: Line, language: Language) -> list[str]:
    """An item may have no subject, as in "Stores glycogen"."""
    is_short_item = line.is_item and language.code == "en" and len(typed) > 1
    if is_short_item and typed[0].endswith("s") and typed[1].isalpha():
        kinds = word_kinds(["The", *typed[1:]], language, has_verb=False)[1:]
        may_be_verb = verb_odds(language.lemma(typed[0]), language) > MAY_BE_VERB
        is_subject = len(typed) > 2 and verb_odds(typed[1], language) > MAY_BE_VERB
        if may_be_verb and not is_subject and {"V", "B", "H"}.isdisjoint(kinds):
            return ["V", *kinds]
    return word_kinds(typed, language, has_verb=not line.is_heading)


def _noun_phrases(sentence: Sentence, kinds: list[str]) -> Iterator[tuple[int, ...]]:
    words, senses = sentence.words, sentence.reader.senses

    def has(place: int, *roles: str) -> bool:
        return place >= 0 and any(words.tokens[place] in senses.roles[role] for role in roles)

    def is_inside(place: int) -> bool:
        token = words.tokens[place]
        start, end = words.offsets([place])
        if token != PAUSE and _HYPHENATED.search(words.paragraph[max(start - 2, 0) : end + 2]):
            return True  # "three-way"
        if not senses.is_content(token) or has(place, "naming", "examples", "be", "helpers"):
            return False
        if has(place, "kinds") and has(place + 1, "of"):
            return False
        if is_value(token):  # "type 1", but not "two types"
            return place > 0 and kinds[place - 1] == "N" and has(place - 1, "kinds")
        if kinds[place] == "V":  # "the turning point"
            return has(place - 1, "articles", "any")
        is_degree = senses.key(token) == AMOUNT and has(place, "degrees")
        return kinds[place] in "NA" or is_degree or words.text([place]).isupper()

    runs: list[list[int]] = []
    for place in filter(is_inside, range(len(kinds))):
        gap = words.paragraph[words.ends[place - 1] : words.starts[place]]
        if runs and runs[-1][-1] == place - 1 and _JOINS.fullmatch(gap):
            runs[-1].append(place)
        else:
            runs.append([place])
    for run in runs:
        # After an article, the last word is a noun, whatever the tagger says: "a marsupial".
        while run and kinds[run[-1]] not in "NV#" and not has(run[0] - 1, "articles"):
            run.pop()
        if run:
            yield tuple(run[-LONGEST:])


def _name(sentence: Sentence, run: tuple[int, ...]) -> Name:
    """A capital that only starts the sentence is dropped."""
    words, language = sentence.words, sentence.reader.language
    text, first = words.text(run), words.text(run[:1])
    is_opening = run[0] == 0 and first.istitle() and text[1:].islower()
    if is_opening and language.code != "de" and not language.is_name(first):
        text = text.lower()
    return Name(text, tuple(words.tokens[place] for place in run))
