"""What a sentence plainly states, as subject, linking words and object."""

import re
from dataclasses import replace

from lsa_index.drafting.evidence import Evidence, Statement
from lsa_index.drafting.phrases import (
    LIST,
    Name,
    Parse,
    direction_words,
    listed_keys,
    shorter_names,
)
from lsa_index.drafting.wording import any_of, get_wording, word_set
from lsa_index.text.language import Language

# Each guess multiplies a statement's sureness by one of these, and so moves its row down.
BORROWED_SUBJECT = 0.8  # from a pronoun, a relative clause or a heading
CIRCUMSTANCE = 0.8  # the sentence says when or where it holds, and the row does not
FURTHER_OBJECT = 0.7  # the object is past the verb's own, as in "turns starch into | sugar"
PLACE = 0.5  # "the cells in the retina"
LONGEST_RELATION = 7  # words; more finds more links, which read less like a concept map

_VERB = re.compile(r"MR?(?:BR?E|V)|V?BR?E|VR?E(?=[nP])|V|BR?J(?=[PF])|B(?=P)|>")
_SUBJECT = re.compile(
    rf"(?:^|(?<=[C:]))(?P<opener>R,?|[PGO][^,VB]*,|[^,]*[VB][^,]*,|P[n#](?=n))??R?(?P<head>{LIST})"
    r"(?P<tail>(?:[FP]n){0,2}|E[PF]n(?:[FP]n)?)(?:,[^,&|][^,]*,)?R?$"
)
_OBJECT = re.compile(rf"R?Z?R?(?P<link>[PF]{{0,2}})(?P<objects>{LIST})")
_FURTHER = re.compile(rf"(?:[PF]|OR?VZ?P?|PGP?)(?P<objects>{LIST})")
_GERMAN_PASSIVE = re.compile(rf"^(?P<subject>n)BR?P(?P<objects>{LIST})E$")
_CLAUSE_END = re.compile(r"C|,[WX]|W|$")


class Proposer:
    """Reads sentences in order, adding to the evidence."""

    def __init__(self, evidence: Evidence, language: Language) -> None:
        self._evidence, self._language = evidence, language
        self._wording = get_wording(language.code)
        self._vague = listed_keys(self._wording.vague_nouns, language)
        self._heading: list[Name] = []
        self._topic: list[Name] = []  # the last main subject, for which a pronoun may stand

    def read(self, parse: Parse) -> None:
        kinds, sentence = parse.kinds, parse.sentence
        if sentence.is_heading or kinds == "n:":
            self._heading = [parse.phrases[0].name] if kinds in ("n", "n:") else []
        if not sentence.follows:
            self._topic = []
        if sentence.is_heading or any_of(self._wording.suppositions).search(sentence.text):
            self._topic = []
            return
        if passive := _GERMAN_PASSIVE.match(kinds):
            relation = f"{parse.text(1, passive.start('objects'))} ... {parse.phrases[-1].text}"
            for place in _nouns_in(passive, "objects"):
                self._state(parse, [parse.phrases[0].name], relation, place, 1)
        subjects: list[Name] = []
        sureness = 1.0
        for verb in _VERB.finditer(kinds):
            if kinds[: verb.start()].endswith(("O", "OR")):
                continue
            if not re.search("[&,]R?$", kinds[: verb.start()]) or not subjects:
                subjects, sureness = self._subjects(parse, verb.start())
            elif "W" in kinds[: verb.start()] and not re.match("nBn", kinds):
                subjects = []  # it may go on with the main clause or with the relative one
            if _is_denied(kinds, verb.start(), verb.end()):
                subjects = []
            if subjects:
                self._predicate(parse, verb, subjects, sureness)
        first = re.match(rf"({LIST})(?:,[^,]*,)?R?[VBMD:]", kinds)
        if first or not kinds.startswith("I"):
            self._topic = [p.name for p in parse.nouns(*first.span(1))] if first else []

    def _subjects(self, parse: Parse, verb: int) -> tuple[list[Name], float]:
        before, phrases = parse.kinds[:verb].rstrip("R"), parse.phrases
        if not before or before == "n:":  # a bullet such as "Sets the interest rate"
            heading = [phrases[0].name] if before else self._heading
            tells = self._language.code == "en" and phrases[verb].text.endswith("s")
            return heading if tells and not parse.sentence.follows else [], BORROWED_SUBJECT
        if before == "I":
            pronoun = phrases[0].text
            many = len(self._topic) > 1 or any(name.plural for name in self._topic)
            known = pronoun in word_set(self._wording.pronouns) and many == (pronoun == "they")
            empty = re.match("BR?[JE].*[OW]", parse.kinds[verb:])  # "It is hard for X to ..."
            return self._topic if known and not empty else [], BORROWED_SUBJECT
        if before.endswith("W"):
            return self._antecedent(parse, before), BORROWED_SUBJECT
        if re.fullmatch("(?:n>)+n", before):
            return [phrases[verb - 1].name], 1.0
        if not (found := _SUBJECT.search(before)):
            return [], 0
        if found["opener"] and re.search("[VB]", found["opener"]) and not found.start():
            return [], 0  # the comma may be one of a list
        heads = parse.nouns(*found.span("head"))
        unclear = word_set(f"{self._wording.pointers} {self._wording.oblique}")
        if any(head.determiner in unclear for head in heads):
            return [], 0
        names = [head.name for head in heads]
        if tail := found["tail"]:
            last, inner = names[-1], phrases[found.start("tail") + 1]
            if tail[0] == "F" or self._needs_more(last):
                text = f"{last.text} {parse.text(*found.span('tail'))}"
                key = f"{last.key} of {inner.name.key}" if tail == "Fn" else text.lower()
                names[-1] = replace(last, text=text, key=key)
            elif tail == "Pn" and phrases[found.start("tail")].text in ("in", "inside"):
                self._state(parse, [last], self._wording.is_in, found.end("tail") - 1, PLACE)
        return names, CIRCUMSTANCE if found["tail"] or len(found["opener"] or "") > 2 else 1.0

    def _antecedent(self, parse: Parse, before: str) -> list[Name]:
        """The subject of a verb that follows "which" or "that"."""
        if re.fullmatch("n[B:,D]R?n(?:Fn)?,?W", before):  # a definition tells of its term
            first = parse.phrases[0]
            return [] if first.determiner in word_set(self._wording.pointers) else [first.name]
        found = re.search("(?<!n[FP])(?<![&|])n,?W$", before)
        if not found or self._language.code != "en":
            return []
        # In "A lowers B, which causes C", it is the lowering that causes C.
        verbs = (p.text for p in parse.phrases[: found.start()] if p.kind in "VE")
        if any(self._language.lemma(verb) in direction_words(self._language) for verb in verbs):
            return []
        name, verb = parse.phrases[found.start()].name, parse.phrases[len(before)].text
        return [name] if name.plural != verb.endswith("s") else []

    def _needs_more(self, name: Name) -> bool:
        """As "a rise" does, in "a rise in prices"."""
        head = name.key.split()[-1]
        return head in self._vague or head in direction_words(self._language)

    def _predicate(
        self, parse: Parse, verb: re.Match[str], subjects: list[Name], sureness: float
    ) -> None:
        kinds = parse.kinds
        found = _OBJECT.match(kinds, verb.end())
        said = [phrase.text for phrase in parse.phrases[verb.start() : verb.end()]]
        incomplete = self._language.lemma(said[-1]) in word_set(self._wording.incomplete)
        while found:
            places = _nouns_in(found, "objects")
            if re.match("R?[VBM]", kinds[found.end() :]):  # the last noun starts a new clause
                places = places[:-1]
            if not places:
                return
            further = _FURTHER.match(kinds, found.end()) if len(places) == 1 else None
            goes_on = re.match("[OJEn]|P[GN]|Z?F", kinds[found.end() :])
            if goes_on and (incomplete or goes_on[0][-1] in "FJn"):
                places = places[:-1]
            relation = self._relation(parse, verb.start(), found.start("objects"), found.end())
            for place in places:
                if not (further and self._needs_more(parse.phrases[place].name)):
                    self._state(parse, subjects, relation, place, sureness)
            sureness *= FURTHER_OBJECT if places else BORROWED_SUBJECT
            found = further

    def _relation(self, parse: Parse, start: int, end: int, after: int) -> str:
        if parse.kinds[start] == ">":
            return " ".join(
                (self._wording.leads_to, *(p.text for p in parse.phrases[start + 1 : end]))
            )
        parts = [p.text for p in parse.phrases[start:end] if p.text and p.text != "also"]
        if self._language.code == "de" and parse.kinds[after : after + 1] == "Z":
            parts.append(parse.phrases[after].text)
        return " ".join(parts)

    def _state(
        self, parse: Parse, subjects: list[Name], relation: str, place: int, sureness: float
    ) -> None:
        target = parse.phrases[place]
        if not relation or relation.count(" ") >= LONGEST_RELATION:
            return
        shorter = shorter_names(target, parse, self._language)
        self._evidence.statements += [
            Statement(subject, relation, target.name, parse.sentence.text, sureness, shorter)
            for subject in subjects
        ]


def _nouns_in(found: re.Match[str], group: str) -> list[int]:
    return [place for place in range(*found.span(group)) if found.string[place] == "n"]


def _is_denied(kinds: str, start: int, end: int) -> bool:
    """Is there a negation or a hedge anywhere before a verb in its clause, or after it?"""
    before = kinds[:start].rpartition("C")[2] if not kinds.startswith("C") else kinds[:start]
    stop = _CLAUSE_END.search(kinds, end)
    return "X" in before or "X" in kinds[end : stop.start() if stop else None]
