"""Questions as relations: "Do koalas live in the jungle?" is live_in(koala, jungle)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from lsa_index.language.segments import split_sentences
from lsa_index.language.tagging import MODELS, Word, tag
from lsa_index.language.words import Language

_TYPED = re.compile(r"\s*([^\W\d][\w-]*)\(([^(),]+(?:,[^(),]+)*)\)\s*[;,&.?]?")
_COMPARING = re.compile(
    r"differen(ce|t|tiate)|differ|similar(ity)?|compar(e|ed|ison)|contrast|distinguish|versus|vs"
    r"|unterschied|unterscheiden|vergleich(en?)?|gemeinsamkeit"
)
_CLAUSE_BREAK = re.compile(r",|(?<=&)(?=x*[WC])|(?<=[NV])(?=[WC])")


@dataclass(frozen=True)
class QuestionRelation:
    predicate: str
    arguments: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.predicate}({', '.join(self.arguments)})"

    @property
    def subjects(self) -> tuple[str, ...]:
        return self.arguments if self.predicate in ("about", "compare") else self.arguments[:1]

    def text(self, *, with_predicate: bool) -> str:
        named = with_predicate and self.predicate not in STRUCTURAL
        return " ".join([*self.arguments, *[self.predicate] * named])


# Predicates that the parser adds. They are not words of the question, so they are not matched.
STRUCTURAL = ("about", "define", "compare", "has", "is_a")


def is_typed(text: str) -> bool:
    """Whether it is written as relations already."""
    return not _TYPED.sub("", text)


def parse_question(text: str, language: Language) -> list[QuestionRelation]:
    """One relation or more; none only if the question has no content word."""
    if is_typed(text):
        return [
            QuestionRelation(predicate, tuple(part.strip() for part in arguments.split(",")))
            for predicate, arguments in _TYPED.findall(text)
        ]
    relations: list[QuestionRelation] = []
    if language.code in MODELS:
        for sentence in split_sentences(text, language.code):
            words = [
                Word("x", word.lemma)
                if word.kind == "N" and word.lemma in language.stop_words - {"a"}
                else word
                for word in tag(sentence, language.code)
            ]
            for clause in _clauses(words):
                relations += _comparison(clause) or _relations(_phrases(clause))
    if not relations and (content := language.content_words(text)):
        relations = [QuestionRelation("about", tuple(dict.fromkeys(content)))]
    return list(dict.fromkeys(relations))


def _clauses(words: list[Word]) -> Iterator[list[Word]]:
    start = 0
    for match in _CLAUSE_BREAK.finditer("".join(word.kind for word in words)):
        yield words[start : match.start()]
        start = match.end()
    yield words[start:]


def _phrases(clause: list[Word]) -> list[Word]:
    """Joins runs of nouns and adjectives into phrases, and drops the small words between them."""
    # A number after a noun names it ("terminal 2"); before one it only counts ("2 phases").
    kinds = re.sub("(?<=N)#", "N", "".join(word.kind for word in clause))
    phrases = []
    for kind, run in groupby(zip(kinds, clause, strict=True), key=lambda pair: pair[0]):
        lemmas = [word.lemma for _, word in run]
        if kind not in "Tx#RD":
            phrases.append(Word(kind, " ".join(lemmas) if kind == "N" else lemmas[-1]))
    return phrases


def _nouns(phrases: list[Word]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(phrase.lemma for phrase in phrases if phrase.kind == "N"))


def _comparison(clause: list[Word]) -> list[QuestionRelation]:
    cues = [place for place, word in enumerate(clause) if _COMPARING.fullmatch(word.lemma)]
    if not cues:
        return []
    before, after = _phrases(clause[: cues[0]]), _phrases(clause[cues[-1] + 1 :])
    opening = [n for n, phrase in enumerate(after) if phrase.lemma in ("between", "zwischen")]
    if (
        opening
        or not _nouns(before)
        or (
            clause[cues[0]].kind == "N"
            and clause[cues[0]].lemma not in ("versus", "vs", "different", "similar")
        )
    ):
        after = after[opening[0] + 1 :] if opening else after
        joints = [
            n
            for n, p in enumerate(after)
            if n and (p.kind == "&" or p.lemma in ("with", "to", "from", "mit", "von"))
        ]
        if not joints:
            return []
        joint = next((n for n in joints if after[n].kind == "&"), joints[0])
        before, after = after[:joint], after[joint + 1 :]
    elif not _nouns(after):  # "How do stacks and queues differ?"
        before, after = before[:-1], before[-1:]
    elif clause[cues[0]].lemma == "different" and after[0].kind != "P":  # "two different ways"
        return []
    sides = [" ".join(p.lemma for p in side if p.kind in "NV") for side in (before, after)]
    return [QuestionRelation("compare", tuple(sides))] if all(sides) else []


def _relations(phrases: list[Word]) -> list[QuestionRelation]:
    kinds = "".join(phrase.kind for phrase in phrases)
    if re.fullmatch("&?[WC](&C)*B?N(&N)*B?", kinds):
        return [QuestionRelation("define", (noun,)) for noun in _nouns(phrases)]
    if kinds in ("BNN", "NBN", "WBNN", "CWNBN"):
        return [QuestionRelation("is_a", _nouns(phrases))]
    relations = []
    for verb in re.finditer(
        "(?P<subject>N)?[BH]*(?P<verb>V|H(?=N))(?=(?P<link>P)?(?P<object>N)?)", kinds
    ):
        parts = {
            name: phrases[verb.start(name)].lemma for name, text in verb.groupdict().items() if text
        }
        arguments = [parts[name] for name in ("subject", "object") if name in parts]
        if kinds.startswith("VNPN") and not verb.start():  # German questions open with the verb
            parts["link"], arguments = phrases[2].lemma, [phrases[1].lemma, phrases[3].lemma]
        predicate = (
            "has"
            if verb["verb"] == "H"
            else "_".join(parts[n] for n in ("verb", "link") if n in parts)
        )
        if arguments:
            relations.append(QuestionRelation(predicate, tuple(arguments)))
    for pair in re.finditer("N(?=FN)", kinds):
        relations.append(
            QuestionRelation("has", (phrases[pair.end() + 1].lemma, phrases[pair.start()].lemma))
        )
    used = {argument for relation in relations for argument in relation.arguments}
    if rest := tuple(noun for noun in _nouns(phrases) if noun not in used):
        relations.append(QuestionRelation("about", rest))
    return relations
