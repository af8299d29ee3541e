"""Finds the names in one sentence, with their words in any order that keeps the meaning."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from lsa_index.language.concepts.names import Name, NameIndex, is_abbreviation
from lsa_index.language.lexicon import listed_tokens
from lsa_index.language.tokens import CLOSE, OPEN, PAUSE, Words, is_term
from lsa_index.language.words import MEMO_WORDS

WIDEST_GAP = 8  # tokens between two words of a name, as in a list; a wider gap gives chance matches
LIST_ITEM = 2  # terms in another item of such a list
# A single word is a form of a name if it shares this many letters, and lacks only a few others.
SHARED_LETTERS, OWN_LETTERS = 5, 3


class NameMatch(NamedTuple):
    places: tuple[int, ...]  # of the name's words among the tokens, in order
    name: Name
    changes: int  # 0 if the text has the name's own words, in its order


class Matcher:
    def __init__(self, index: NameIndex) -> None:
        self._index = index
        language = index.lexicon.language
        grammar = language.grammar
        self._determiners = listed_tokens(language, grammar.determiners)
        self._be = listed_tokens(language, grammar.be)
        self._linking = listed_tokens(language, grammar.prepositions) | self._be
        self._owning = listed_tokens(language, f"{grammar.of} {grammar.within}")
        self._joining = listed_tokens(language, f"{grammar.additions} {grammar.alternatives}")
        self._is_form = lru_cache(MEMO_WORDS)(self._is_form_of)

    def __call__(self, words: Words) -> Iterator[NameMatch]:
        index = self._index
        own: dict[str, list[int]] = defaultdict(list)
        for place, root in enumerate(map(index.roots.__getitem__, words.tokens)):
            own[root].append(place)
        places = dict(own)
        for root in index.substitutes.keys() & own:
            for other in index.substitutes[root]:
                places[other] = places.get(other, []) + own[root]
        for root, name in self._present(set(places)):
            for place in (places if len(name.roots) > 1 else own).get(root, ()):
                chosen = _nearest(name, root, place, places) if len(name.roots) > 1 else [place]
                if chosen and (match := self._match(name, chosen, words)):
                    yield match

    def _present(self, present: set[str]) -> list[tuple[str, Name]]:
        """The names whose roots are all in `present`, each with its rarest root."""
        filed = self._index.by_roots
        return [
            (root, name)
            for root in filed.keys() & present
            for second in filed[root].keys() & present
            for roots, names in filed[root][second]
            if roots <= present
            for name in names
        ]

    def _match(self, name: Name, chosen: list[int], words: Words) -> NameMatch | None:
        """`chosen` has a place for each root of the name."""
        ordered, (text, tokens, starts, ends) = sorted(chosen), words
        typed = text[starts[ordered[0]] : ends[ordered[-1]]]
        if is_abbreviation(name.text):  # "CAT" does not match "cat"
            is_same = name.text.replace(".", "") == typed.replace(".", "").removesuffix("s")
            return NameMatch(tuple(ordered), name, 0) if is_same or name.text == typed else None
        if len(chosen) == 1:
            is_form = self._is_form(typed, name.text)
            changes = tokens[chosen[0]] not in name.tokens
            return NameMatch(tuple(ordered), name, changes) if is_form else None
        head = chosen[self._head(name)]
        for before, after in pairwise(ordered):
            if after > before + 1:
                gap, between = tokens[before + 1 : after], text[ends[before] : starts[after]]
                if not self._may_skip(gap, between, name, is_after_head=head <= before):
                    return None
        roots = self._index.roots
        replaced = sum(roots[tokens[n]] != root for n, root in zip(chosen, name.roots, strict=True))
        moved = chosen != ordered
        if replaced > 1 or (moved and not self._may_move(name, tokens[ordered[0] : ordered[-1]])):
            return None
        changed = sum(tokens[n] not in name.tokens for n in chosen)
        return NameMatch(tuple(ordered), name, 2 * (changed + replaced) + moved)

    def _head(self, name: Name) -> int:
        """The index, among the name's roots, of its head word: "wall" in "cell wall"."""
        linking = (n for n, token in enumerate(name.tokens) if n and token in self._owning)
        return min(next(linking, len(name.tokens)), len(name.roots)) - 1

    def _is_form_of(self, word: str, name: str) -> bool:
        """A lone word has no other to confirm it, and "retinal" does not mean "retinitis"."""
        plain, wanted = word.lower(), name.lower()
        if plain == wanted or not (name.isalpha() and word.isalpha()):
            return True
        roots, speller = self._index.roots, self._index.lexicon.speller
        language = self._index.lexicon.language
        stems = language.stem(plain), language.stem(wanted)
        shared = Prefix.similarity(plain, wanted)
        is_derived = shared >= SHARED_LETTERS and len(name) - shared <= OWN_LETTERS
        if (is_derived and roots[stems[0]] == roots[stems[1]]) or roots.are_listed(plain, wanted):
            return True
        lemmas = [
            set(map(speller.plain, speller.lemmas(typed) + speller.lemmas(typed.lower())))
            for typed in (word, name)
        ]
        if not lemmas[0].isdisjoint(lemmas[1]):
            return True
        # A word with typos still ends as the name does, or as its plural does.
        ends_alike = plain.removesuffix("s")[-2:] == wanted.removesuffix("s")[-2:]
        has_one_typo = OSA.distance(plain, wanted) == 1
        return (ends_alike or has_one_typo) and not language.in_dictionary(word)

    def _may_move(self, name: Name, said: Sequence[str]) -> bool:
        """A "wall of the cell" is a "cell wall", but a "boat house" is no "house boat"."""
        ours, theirs = (not self._linking.isdisjoint(tokens) for tokens in (name.tokens, said))
        return ours != theirs or (not ours and len(name.roots) > 2)

    def _may_skip(self, gap: Sequence[str], typed: str, name: Name, *, is_after_head: bool) -> bool:
        """Whether these tokens can stand between two words of the name."""
        if len(gap) > WIDEST_GAP or ";" in typed or ":" in typed:
            return False
        rest = [t for t in gap if is_term(t) or not (t in self._determiners or t in name.tokens)]
        rest = [t for t in rest if t not in self._owning]
        if self._be.issuperset(rest):
            return True
        if "," in name.text and all(t == PAUSE or t in self._joining for t in rest):
            return True  # the name is a list
        if rest in ([PAUSE], [OPEN], [CLOSE]):  # only the name's own marks, and "St. Louis"
            return typed.strip() == "." or typed.strip()[:1] in name.text
        if self._joining.isdisjoint(gap):  # "pits of the left palm", "palmar/plantar pits"
            return len(rest) == 1 and is_term(rest[0]) and ("/" in typed or gap[0] in self._owning)
        # After the head, a list of places starts with "of" or "in". Before it, one has neither.
        if is_after_head != (gap[0] in self._owning):
            return False
        return self._owning.isdisjoint(gap[1:]) and self._is_rest_of_list(gap)

    def _is_rest_of_list(self, gap: Sequence[str]) -> bool:
        """As in "hand [and foot] pain" and "pain [in the hand and] foot"."""
        sizes = [0]
        for token in gap:
            if token == PAUSE or token in self._joining:
                sizes.append(0)
            elif is_term(token):
                sizes[-1] += 1
            elif token not in self._determiners and token not in self._owning:
                return False
        return max(sizes) <= LIST_ITEM and bool(sizes[0]) != bool(sizes[-1])


def _nearest(name: Name, root: str, place: int, places: Mapping[str, list[int]]) -> list[int]:
    """A place for each of the name's roots, around a place of one of them; or none."""
    anchor, chosen = name.roots.index(root), [place] * len(name.roots)
    for number, other in enumerate(name.roots):
        if number != anchor:
            wanted = place + number - anchor
            near = [
                (2 * abs(n - place) + abs(n - wanted), n) for n in places[other] if n not in chosen
            ]
            if not near:
                return []
            chosen[number] = (
                wanted if wanted in places[other] and wanted not in chosen else min(near)[1]
            )
    return chosen
