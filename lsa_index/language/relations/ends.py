"""Where a sentence speaks of each concept: by its name, by a subclass's, or by a pronoun."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lsa_index.language.concepts.hierarchy import Hierarchy
from lsa_index.language.concepts.mentions import Mention
from lsa_index.language.layout import Layout
from lsa_index.language.senses import Senses
from lsa_index.language.text import Sentence


class End(NamedTuple):
    place: int  # in the layout
    is_exact: bool = True  # False if a subclass stands for the concept
    is_named: bool = True


@dataclass
class Context:
    """What the earlier sentences of a paragraph were about."""

    topic: Sequence[str]  # the concepts that "it" or "they" may stand for
    named: dict[str, None] = field(default_factory=dict)  # the concepts, in order

    def add(self, sentence: Sentence, hierarchy: Hierarchy, senses: Senses) -> None:
        for mention in sentence.mentions:
            self.named.update((hierarchy.concept[iri], None) for iri in mention.iris)
        if first := next((o for o in sentence.mentions if not o.is_inner), None):
            before = sentence.words.tokens[: first.places[0]]
            if senses.roles["pronouns"].isdisjoint(before):
                self.topic = [hierarchy.concept[iri] for iri in first.iris]


def ends_in(
    layout: Layout, names: Sequence[Mention], topic: Iterable[str], hierarchy: Hierarchy
) -> dict[str, list[End]]:
    """By concept. A pronoun may stand for the first or the last name before it, or the topic."""
    ends: dict[str, list[End]] = defaultdict(list)

    def add(iris: Iterable[str], end: End) -> None:
        for iri in dict.fromkeys(iris):
            ends[hierarchy.concept[iri]].append(end)
            for parent in hierarchy.above(iri):
                ends[parent].append(end._replace(is_exact=False))

    for name in names:
        add(name.iris, End(layout.place_of(name.places[0])))
    for place in range(len(layout.tokens)):
        if _is_pronoun(layout, place):
            before = [
                name
                for name in names
                if (at := layout.place_of(name.places[0])) < place
                and not layout.has(at - 1, "absence")
            ]
            is_object = layout.is_name(place - 2)  # as in "gravity reduces it"
            own = before[:-1] if is_object else before
            iris = [*own[0].iris, *own[-1].iris] if own else topic
            add(iris, End(place, is_named=False))
    return ends


def _is_pronoun(layout: Layout, place: int) -> bool:
    """Not the "this" of "this length", which belongs to that name."""
    points_at_name = layout.has(place, "pointing") and layout.is_name(place + 1)
    return layout.has(place, "pronouns") and not (layout.has(place, "relatives") or points_at_name)
