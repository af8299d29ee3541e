"""Finds the subject of a verb, also through a pronoun, a relative clause or a heading."""

import re
from dataclasses import replace
from typing import NamedTuple

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.phrases import LIST, Name, Parse, direction_words, needs_more
from lsa_index.ontologies.drafting.wording import get_wording, word_set

# Each guess multiplies a statement's confidence by one of these, and so moves its row down.
BORROWED = 0.85  # the subject is from elsewhere
CIRCUMSTANCE = 0.85  # the sentence says when or where it holds, and the row does not

_SUBJECT = re.compile(
    rf"(?:^|(?<=[C:]))(?P<opener>R,?|[PGO][^,VB]*,|[^,]*[VB][^,]*,|P[n#](?=n))??R?(?P<head>{LIST})"
    r"(?P<tail>(?:[FP]n){0,2}|E[PF]n(?:[FP]n)?)(?:,[^,&|][^,]*,|,WR?[VB]n,n[,n]*&n,)?R?$"
)
_MAIN_SUBJECT = re.compile(rf"({LIST})(?:,[^,]*,)?R?[VBMD:]")


class Subjects(NamedTuple):
    names: tuple[Name, ...] = ()
    confidence: float = 1.0


class SubjectFinder:
    """For each sentence in order, call `start`, then `find`, then `finish`."""

    def __init__(self, language: Language) -> None:
        self._language, self._wording = language, get_wording(language.code)
        self._heading: tuple[Name, ...] = ()
        self._topic: tuple[Name, ...] = ()  # the last main subject, for which a pronoun may stand
        self._in_list = False  # each item of "X acts in two ways:" may start with "It"

    def start(self, parse: Parse) -> None:
        kinds, sentence = parse.kinds, parse.sentence
        if sentence.is_heading or kinds == "n:":
            self._heading = (parse.phrases[0].name,) if kinds in ("n", "n:") else ()
        elif kinds == "n":  # a cell of a table, or an item that has a list of its own
            self._heading = ()
        if sentence.is_heading or not (sentence.follows or self._in_list):
            self._topic, self._in_list = (), False

    def finish(self, parse: Parse) -> None:
        kinds, first = parse.kinds, _MAIN_SUBJECT.match(parse.kinds)
        if not kinds.startswith("I"):
            nouns = parse.nouns(*first.span(1)) if first else []
            self._topic, self._in_list = tuple(noun.name for noun in nouns), False
        self._in_list |= kinds.endswith(":")

    def find(self, parse: Parse, verb: int) -> Subjects:
        before, phrases = parse.kinds[:verb].rstrip("R"), parse.phrases
        if not before or before == "n:":  # a bullet such as "Sets the interest rate"
            tells = self._language.code == "en" and phrases[verb].text.endswith("s")
            if not tells or parse.sentence.follows:
                return Subjects()
            owner = self._topic if self._in_list else self._heading
            return Subjects((phrases[0].name,) if before else owner, BORROWED)
        if before == "I":
            pronoun = phrases[0].text
            many = len(self._topic) > 1 or any(name.plural for name in self._topic)
            known = pronoun in word_set(self._wording.pronouns) and many == (pronoun == "they")
            empty = re.match("(?:BR?[JEn]|Vn).*[OW]", parse.kinds[verb:])  # "It takes time to ..."
            return Subjects(self._topic if known and not empty else (), BORROWED)
        if before.endswith("W") or (parse.kinds[verb] == "E" and before.endswith("n")):
            return Subjects(self._antecedent(parse, before), BORROWED)
        if re.fullmatch("(?:n>)+n", before):
            return Subjects((phrases[len(before) - 1].name,))
        return self._written(parse, before)

    def _written(self, parse: Parse, before: str) -> Subjects:
        match = _SUBJECT.search(before)
        opener = (match["opener"] or "") if match else ""
        if not match or (re.match("(?!C).*[VB]", opener) and not match.start()):
            return Subjects()  # after a verb, a comma may belong to a list
        framing = parse.nouns(*match.span("opener")) if opener else []
        if any(noun.name.key.split()[-1] in word_set(self._wording.views) for noun in framing):
            return Subjects()
        heads = parse.nouns(*match.span("head"))
        unclear = word_set(f"{self._wording.pointers} {self._wording.oblique}")
        if any(head.determiner in unclear for head in heads):
            return Subjects()
        names = [head.name for head in heads]
        if (tail := match["tail"]) and (tail[0] == "F" or needs_more(names[-1], self._language)):
            last, inner = names[-1], parse.phrases[match.end("tail") - 1].name
            text = f"{last.text} {parse.text(*match.span('tail'))}"
            key = f"{last.key} of {inner.key}" if tail == "Fn" else text.lower()
            names[-1] = replace(last, text=text, key=key, shorter=(), technical=False)
        return Subjects(tuple(names), CIRCUMSTANCE if tail or len(opener) > 2 else 1.0)

    def _antecedent(self, parse: Parse, before: str) -> tuple[Name, ...]:
        """The subject of a verb that follows "which" or "that", or of a participle."""
        if re.fullmatch("n[B:,D]R?n(?:Fn)?(?:,?W)?", before):  # a definition is about its term
            term = parse.phrases[0]
            unclear = term.determiner in word_set(self._wording.pointers)
            in_list = before[1] == "," and not parse.phrases[2].determiner
            # In "a branch of the nerve that ...", the clause may be about the nerve.
            other = "F" in before and parse.phrases[before.index("F") + 1].determiner
            return () if unclear or in_list or other else (term.name,)
        # With no comma, as in "drugs that block pain", it holds for only some of them.
        match = re.search("(?<!n[FP])(?<![&|])n,W$", before)
        if not match or self._language.code != "en":
            return ()
        # In "A lowers B, which causes C", it is the lowering that causes C.
        verbs = (p.text for p in parse.phrases[: match.start()] if p.kind in "VE")
        if any(self._language.lemma(verb) in direction_words(self._language) for verb in verbs):
            return ()
        name, verb = parse.phrases[match.start()].name, parse.phrases[len(before)]
        agrees = verb.kind == "M" or verb.is_past or name.plural != verb.text.endswith("s")
        return (name,) if agrees else ()
