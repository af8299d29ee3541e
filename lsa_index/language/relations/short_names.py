"""Finds a proper name in a shorter form, such as "Darwin" for "Charles Darwin", or its initials.

This would give too many false matches for all classes. So it is used only for classes that are
linked to one that the text names.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lsa_index.language.concepts.mentions import Mention
from lsa_index.language.lexicon import Lexicon
from lsa_index.language.text import Sentence
from lsa_index.language.tokens import PUNCTUATION, is_term
from lsa_index.language.words import split_name

SHARE = 1 / 3  # of a name's words is enough, such as a surname


class ProperName(NamedTuple):
    terms: frozenset[str]
    before_comma: frozenset[str]  # "Austin" in "Austin, Texas"
    initials: str


def proper_name(label: str, lexicon: Lexicon) -> ProperName | None:
    """None for a common noun, such as "kinetic energy" or "KineticEnergy"."""
    is_joined = label != split_name(label) and " " not in label
    if is_joined or label.islower():
        return None
    head = label.partition(", ")[0]
    terms, first = (frozenset(filter(is_term, lexicon.words(t).tokens)) for t in (label, head))
    return ProperName(terms, first, "".join(re.findall(r"\b[A-Z]", head))) if terms else None


def with_short_forms(
    sentences: Sequence[Sentence], names: Mapping[str, ProperName], lexicon: Lexicon
) -> list[Sentence]:
    """`names` are by IRI. Of several that fit, the one with most words in the paragraph wins."""
    tokens = {token for sentence in sentences for token in sentence.words.tokens}
    support = {iri: len(name.terms & tokens) / len(name.terms) for iri, name in names.items()}
    changed = []
    for sentence in sentences:
        runs = _fitting(sentence, names, lexicon)
        more = []
        for run, shares in runs.items():
            if not any(set(run) < set(other) for other in runs):
                best = max((support[iri], share) for iri, share in shares.items())
                iris = (iri for iri, share in shares.items() if (support[iri], share) == best)
                more.append(Mention(run, tuple(iris)))
        changed.append(sentence.with_mentions(sorted([*sentence.mentions, *more])))
    return changed


def _fitting(
    sentence: Sentence, names: Mapping[str, ProperName], lexicon: Lexicon
) -> dict[tuple[int, ...], dict[str, float]]:
    """Each run of words, and its share of each name. Words of another name are not used."""
    taken = [set(mention.places) for mention in sentence.mentions]
    capitalised = lexicon.names(sentence.text)
    runs: dict[tuple[int, ...], dict[str, float]] = {}
    for iri, name in names.items():
        for run, share in (*_parts(sentence, name), *_initials(sentence, name)):
            tokens, typed = (
                {sentence.words.tokens[place] for place in run},
                sentence.words.text(run),
            )
            # A capital at the start of a sentence does not show a proper name.
            is_proper = typed.isupper() or (tokens >= name.before_comma and not typed.islower())
            is_proper |= typed[0].isdigit() or not tokens.isdisjoint(capitalised)
            is_free = all(own.isdisjoint(run) or own < set(run) for own in taken)
            if is_proper and is_free and len(typed) > 1:
                runs.setdefault(run, {})[iri] = share
    return runs


def _parts(sentence: Sentence, name: ProperName) -> Iterator[tuple[tuple[int, ...], float]]:
    """The places of each run of the name's words, and its share of them."""
    tokens = sentence.words.tokens
    runs: list[dict[str, int]] = []
    for place, token in enumerate(tokens):
        if token in name.terms:
            gap = tokens[max(runs[-1].values()) + 1 : place] if runs else ()
            if not runs or token in runs[-1] or len(gap) > 1 or any(map(is_term, gap)):
                runs.append({})
            runs[-1][token] = place
    for run in runs:
        share = len(run) / len(name.terms)
        if share >= SHARE or run.keys() >= name.before_comma:
            yield tuple(run.values()), share


def _initials(sentence: Sentence, name: ProperName) -> Iterator[tuple[tuple[int, ...], float]]:
    if len(name.initials) > 1:
        pattern = re.compile(r"\b" + r"\.?".join(name.initials) + r"(\.?[A-Z])?\b")
        for match in pattern.finditer(sentence.paragraph, *sentence.span[1:]):
            inside = sentence.words.places_in(*match.span())
            if places := tuple(n for n in inside if sentence.words.tokens[n] not in PUNCTUATION):
                yield places, 0
