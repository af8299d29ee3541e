"""Finds the mentions of classes in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from lsa_index.core.ontology import Ontology, merge_entities
from lsa_index.language.analysis import sentences_of
from lsa_index.language.concepts.abbreviations import abbreviations
from lsa_index.language.concepts.hierarchy import Hierarchy
from lsa_index.language.concepts.layout import Layout
from lsa_index.language.concepts.matching import Matcher, NameMatch
from lsa_index.language.concepts.names import NameIndex, NameKind
from lsa_index.language.concepts.negation import absent_places
from lsa_index.language.concepts.occurrences import Occurrence, ReadSentence
from lsa_index.language.senses import Senses
from lsa_index.language.words import Language, split_name


class MentionFinder:
    def __init__(self, ontologies: Sequence[Ontology], language: Language) -> None:
        classes = merge_entities(c for ontology in ontologies for c in ontology.classes)
        predicates = [split_name(n) for o in ontologies for p in o.properties for n in p.names]
        self.index = NameIndex(list(classes.values()), language, " ".join(predicates))
        self.hierarchy = Hierarchy(ontologies)
        self.senses = Senses(language, (), frozenset(language.terms(" ".join(predicates))))
        self._matcher = Matcher(self.index)
        self._cues = self.senses.roles["absence"] | self.senses.roles["negations"]

    def read(self, paragraphs: Sequence[str]) -> list[ReadSentence]:
        """An abbreviation that one paragraph defines holds in them all."""
        lexicon, sentences = self.index.lexicon, []
        for span, _ in sentences_of(paragraphs, lexicon.language.code):
            paragraph = paragraphs[span.paragraph - 1]
            words = lexicon.located(paragraph, span.start, span.end)
            occurrences = self._chosen(self._matcher(paragraph, words))
            sentences.append(ReadSentence(span, paragraph, words, occurrences))
        if defined := dict(pair for s in sentences for pair in _definitions(s)):
            return [_with_abbreviations(sentence, defined) for sentence in sentences]
        return sentences

    def layout(self, sentence: ReadSentence, names: Iterable[Occurrence]) -> Layout:
        return Layout(sentence, names, self.index, self.senses)

    def negated(self, sentence: ReadSentence) -> set[Occurrence]:
        """The names of the things that the sentence says are absent."""
        if not sentence.occurrences or self._cues.isdisjoint(sentence.words.tokens):
            return set()
        layout = self.layout(sentence, sentence.occurrences)
        absent = absent_places(layout)
        return {name for name in sentence.occurrences if layout.place_of(name) in absent}

    def _chosen(self, matches: Iterable[NameMatch]) -> list[Occurrence]:
        rivals: dict[tuple[int, ...], list[NameMatch]] = defaultdict(list)
        for match in matches:
            rivals[match.places].append(match)
        best = {places: _closest(own) for places, own in rivals.items()}
        if len(best) < 2:
            return [Occurrence(places, iris) for places, iris in best.items()]
        holding = defaultdict(list)
        for places in best:
            for place in places:
                holding[place].append(places)
        occurrences = []
        for places, iris in sorted(best.items()):
            outer = [o for o in holding[places[0]] if o != places and set(o).issuperset(places)]
            if outer:  # a "basal cell carcinoma" is a carcinoma, but not a cell
                above = [self.hierarchy.above(iri) for other in outer for iri in best[other]]
                iris = tuple(i for i in iris if any(self.hierarchy.concept[i] in a for a in above))
            if iris:
                occurrences.append(Occurrence(places, iris, bool(outer)))
        return occurrences


def _closest(matches: list[NameMatch]) -> tuple[str, ...]:
    if len(matches) == 1:
        return (matches[0].name.iri,)
    # An exact synonym is as good as a label, and the context must choose between them.
    ranks = [(max(m.name.kind, NameKind.SYNONYM), m.changes) for m in matches]
    least = min(ranks)
    tied = sorted(
        (m.name.kind, m.name.iri) for m, r in zip(matches, ranks, strict=True) if r == least
    )
    return tuple(dict.fromkeys(iri for _, iri in tied))


def _definitions(sentence: ReadSentence) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each abbreviation with its classes. It has no classes if its long form names none."""
    start, end = sentence.span[1:]
    for abbreviation in abbreviations(sentence.paragraph[start:end]):
        long = start + abbreviation.start, start + abbreviation.start + len(abbreviation.long)
        around = (
            o.iris
            for o in sentence.occurrences
            if (own := sentence.offsets(o.places))[0] <= long[0] and own[1] == long[1]
        )
        yield abbreviation.short, next(around, ())


@lru_cache(1000)
def _pattern(short_forms: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(short_forms, key=len, reverse=True)))
    return re.compile(rf"\b({choices})s?\b")


def _with_abbreviations(
    sentence: ReadSentence, defined: dict[str, tuple[str, ...]]
) -> ReadSentence:
    occurrences = list(sentence.occurrences)
    for match in _pattern(tuple(defined)).finditer(sentence.paragraph, *sentence.span[1:]):
        places = sentence.places_in(*match.span())
        occurrences = [o for o in occurrences if not set(places).issuperset(o.places)]
        if places and defined[match[1]] and not any(places[0] in o.places for o in occurrences):
            occurrences.append(Occurrence(places, defined[match[1]]))
    return sentence._replace(occurrences=sorted(occurrences))
