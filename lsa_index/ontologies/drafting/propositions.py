"""What a sentence plainly states, as subject, linking words and object."""

import re

from lsa_index.language.words import Language
from lsa_index.ontologies.drafting.english import agreeing
from lsa_index.ontologies.drafting.observations import Observations, Statement
from lsa_index.ontologies.drafting.phrases import LIST, Parse, listed_keys, needs_more
from lsa_index.ontologies.drafting.subjects import BORROWED, SubjectFinder, Subjects
from lsa_index.ontologies.drafting.wording import any_of, get_wording, word_set

FURTHER_OBJECT = 0.8  # the confidence of a second object: "turns starch into | sugar"
LONGEST_RELATION = 7  # words; more finds more links, which read less like a concept map

_VERB = re.compile(
    r"MR?(?:BR?E|V)|V?BR?E|VR?E(?=[nP])|V|BR?J(?=[PF])|[BD>]"
    r"|(?<=n)E(?=P)|(?<=^n)[:,](?=n[FP])|(?<=[P,])G"
)
_OBJECT = re.compile(rf"R?Z?R?[PF]{{0,2}}R?(?P<objects>{LIST})")
_FURTHER = re.compile(rf"(?:[PF]|OR?VZ?P?)(?P<objects>{LIST})|PGP?(?P<after_verb>n)")
_GERMAN_PASSIVE = re.compile(rf"nBR?P(?P<objects>{LIST})E$")
_CLAUSE_END = re.compile(r"C|,X|W|$")


class Proposer:
    """Reads sentences in order, adding to the observations."""

    def __init__(self, observations: Observations, language: Language) -> None:
        self._observations, self._language = observations, language
        self._wording = get_wording(language.code)
        self._finder = SubjectFinder(language)
        # From a line such as "The eye has three layers:", for the items under it.
        self._awaiting: tuple[Subjects, str] | None = None

    def read(self, parse: Parse) -> None:
        parse = _simplified(parse)
        kinds, sentence = parse.kinds, parse.sentence
        self._finder.start(parse)
        if self._awaiting and not sentence.is_heading and re.match("n($|:|,n[^VB]*$)", kinds):
            self._state(parse, *self._awaiting, 0)
        elif not sentence.follows:
            self._awaiting = None
        if self._language.code == "de" and (passive := _GERMAN_PASSIVE.match(kinds)):
            *start, by = (phrase.text for phrase in parse.phrases[1 : passive.start("objects")])
            relation = " ".join((*start, parse.phrases[-1].text, by))
            for place in _places(passive):
                self._state(parse, self._finder.find(parse, 1), relation, place)
        elif not sentence.is_heading and not any_of(self._wording.suppositions).search(
            sentence.text
        ):
            self._verbs(parse)
        self._finder.finish(parse)

    def _verbs(self, parse: Parse) -> None:
        kinds, subjects, last_end = parse.kinds, Subjects(), 0
        for verb in _VERB.finditer(kinds):
            before = kinds[: verb.start()].rstrip("R")
            if before.endswith("O") or (
                verb[0] == "G" and not self._continues(parse, verb.start())
            ):
                continue
            if verb[0] in "E:,":  # beside the main verb, and so with a subject of its own
                named = verb[0] == "E" or parse.phrases[verb.end()].determiner
                if named and not _is_denied(kinds, verb):
                    self._objects(parse, verb, self._aside_subjects(parse, verb))
                continue
            if verb[0] != "G" and not (before.endswith(("&", ",")) and subjects.names):
                subjects = self._finder.find(parse, verb.start())
            elif re.search("[WCO]", kinds[last_end : verb.start()]):
                subjects = Subjects()  # it may continue a verb that was skipped
            elif "W" in before and not kinds.startswith("nBn"):  # main or relative clause?
                subjects = self._finder.find(parse, verb.start())
            if _is_denied(kinds, verb):
                subjects = Subjects()
            self._objects(parse, verb, subjects)
            last_end = verb.end()

    def _continues(self, parse: Parse, place: int) -> bool:
        """Is this -ing form done by the subject, as in "by opening" and ", causing"?"""
        active = re.search("V[^BC]*$", parse.kinds[:place])
        return bool(active) and parse.phrases[place - 1].text in ("by", ",")

    def _aside_subjects(self, parse: Parse, verb: re.Match[str]) -> Subjects:
        if verb[0] == "E":
            return self._finder.find(parse, verb.start())
        is_label = re.match("n(?:[FP]n)*R?[VBM]", parse.kinds[2:])  # "Note: the sum of A is B"
        return Subjects(() if is_label else (parse.phrases[0].name,), BORROWED)

    def _objects(self, parse: Parse, verb: re.Match[str], subjects: Subjects) -> None:
        kinds, match = parse.kinds, _OBJECT.match(parse.kinds, verb.end())
        lemma = self._language.lemma(parse.phrases[verb.end() - 1].text)
        incomplete = lemma in word_set(self._wording.incomplete)
        while match and subjects.names:
            places, rest = _places(match), kinds[match.end() :]
            further = _FURTHER.match(kinds, match.end()) if len(places) == 1 else None
            if verb[0] in "B:,D" and further and self._is_kind(parse, places[0]):
                return  # `Definer` reads "is a kind of"
            if further and not parse.phrases[match.end()].text:  # a genitive, with no "of"
                further = None
            relation = self._relation(parse, verb, places[0], match.end())
            moves = rest[:1] == "P" and parse.phrases[match.end()].text in ("into", "from")
            if verb[0] in "B:," and places[0] - verb.end() == kinds[verb.end() :].find("n") <= 1:
                places = places if "P" in match[0] else []  # `Definer` reads "is a" links
            if re.match("R?[VBM]", rest):  # the last noun starts a new clause
                places, further = places[:-1], None
            elif incomplete and (moves or re.match("[OJEn]|P[GN]", rest)):
                places = []
            elif re.match("[FJn]", rest):
                places = places[:-1]
            if rest == ":" and places and self._is_count(parse, places[-1]):
                self._awaiting, places = (subjects, relation), places[:-1]
            for place in places:
                if not (further and needs_more(parse.phrases[place].name, self._language)):
                    self._state(
                        parse, subjects, relation, place, parse.phrases[verb.start()].is_past
                    )
            loss = FURTHER_OBJECT if places else BORROWED
            subjects, match = subjects._replace(confidence=subjects.confidence * loss), further

    def _is_kind(self, parse: Parse, place: int) -> bool:
        kinds = listed_keys(self._wording.kinds, self._language)
        return parse.phrases[place].name.key in kinds

    def _is_count(self, parse: Parse, place: int) -> bool:
        """True for "three layers", but not for "in three ways", whose items are not objects."""
        phrase = parse.phrases[place]
        counted = phrase.determiner in word_set(self._language.grammar.numbers)
        vague = phrase.name.key in listed_keys(self._wording.vague_nouns, self._language)
        if parse.kinds[place - 1] == "P":
            return counted and not vague
        return counted or vague

    def _relation(self, parse: Parse, verb: re.Match[str], end: int, after: int) -> str:
        phrases = parse.phrases[verb.start() : end]
        fillers = word_set(self._wording.fillers)
        parts = [p.text for p in phrases if p.text and not (p.kind == "R" and p.text in fillers)]
        be = self._language.grammar.be.split()[0]
        if verb[0] in ">:,":
            parts[0] = self._wording.leads_to if verb[0] == ">" else be
        elif verb[0] == "E":
            parts.insert(0, be)
        elif verb[0] == "G":
            parts[0] = agreeing(self._language.lemma(parts[0]), False, self._language)
        if self._language.code == "de" and parse.kinds[after : after + 1] == "Z":
            parts.append(parse.phrases[after].text)
        return " ".join(parts)

    def _state(
        self, parse: Parse, subjects: Subjects, relation: str, place: int, past: bool = False
    ) -> None:
        target, text = parse.phrases[place].name, parse.sentence.text
        if relation.count(" ") < LONGEST_RELATION:
            self._observations.statements += [
                Statement(subject, relation, target, text, subjects.confidence, past)
                for subject in subjects.names
            ]


def _simplified(parse: Parse) -> Parse:
    """With "B" for "an A called B", and "in A and B" for "in A and in B"."""
    kinds, phrases = parse.kinds, parse.phrases
    extra = {
        p for match in re.finditer("(?<=[VP])n(?:Fn)?K(?=n)", kinds) for p in range(*match.span())
    }
    for match in re.finditer("Pn&(?=Pn)", kinds):
        if phrases[match.start()].text == phrases[match.end()].text:
            extra.add(match.end())
    for match in re.finditer(rf"(?<=V)n:(?={LIST}$)", kinds):  # "has two parts: A and B"
        if phrases[match.start()].name.plural and "&" in kinds[match.end() :]:
            extra.update(range(*match.span()))
    return parse.without(extra)


def _places(match: re.Match[str]) -> list[int]:
    """The places of the nouns in the group that matched."""
    span = match.span(match.lastgroup or 0)
    return [place for place in range(*span) if match.string[place] == "n"]


def _is_denied(kinds: str, verb: re.Match[str]) -> bool:
    """Is there a negation or a hedge before a verb, or after it in its own clause?"""
    before = kinds[: verb.start()]
    own = re.split("C(?=[nI](?:[FP]n)?R?$)", before)[-1]  # a clause with its own subject
    stop = _CLAUSE_END.search(kinds, verb.end())
    after = re.split("&[VBM]", kinds[verb.end() : stop.start() if stop else None])[0]
    return "X" in (before if kinds.startswith("X") else own) or "X" in after
