"""Which names of a sentence are the subject and the object of a word, by word order alone."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from lsa_index.language.concepts.names import NameIndex
from lsa_index.language.layout import Layout
from lsa_index.language.tagging import verb_odds
from lsa_index.language.tokens import CLOSE, OPEN, PAUSE, is_term

MAY_BE_VERB = -4.0  # the tagger's log odds, compared with the word's most likely tag
PHRASE_TERMS = 4  # between a verb and its object or subject: with more, it is another phrase
ITEM_TERMS = 2  # before a name, in a later item of a list


class Syntax:
    def __init__(self, layout: Layout, names: NameIndex) -> None:
        self.layout, self._names = layout, names

    def _verb_odds(self, word: str) -> float:
        return verb_odds(word, self.layout.lexicon.language)

    @cached_property
    def roots(self) -> list[frozenset[str]]:
        """For each token, the roots of its words."""
        layout, root = self.layout, self._names.roots.__getitem__
        return [
            frozenset(map(root, layout.words_of(place) if layout.is_name(place) else [token]))
            for place, token in enumerate(layout.tokens)
        ]

    @cached_property
    def _verbs(self) -> set[int]:
        return set(filter(self._reads_as_verb, range(len(self.layout.tokens))))

    def is_verb(self, place: int) -> bool:
        return place in self._verbs

    def _reads_as_verb(self, place: int) -> bool:
        layout = self.layout
        if layout.has(place, "be", "helpers", "causes", "caused_by"):
            return True
        if not is_term(layout.tokens[place]) or layout.is_name(place) or not place:
            return False
        follows_subject = layout.is_name(place - 1) or layout.is_separator(place - 1)
        if layout.has(place - 1, "determiners", "of") and not layout.has(place - 1, "pointing"):
            return False
        if layout.has(place, "degrees") and not (follows_subject or self._is_helped(place)):
            return False
        odds = self._verb_odds(layout.text(place))
        takes_object = layout.is_name(place + 1) or layout.has(place + 1, "determiners", "pronouns")
        if layout.has(place, "degrees"):  # "lower" can be a verb, and "larger" cannot
            return takes_object and odds > 2 * MAY_BE_VERB and self._is_helped(place)
        fits = self._is_helped(place) or (takes_object and not self._follows_preposition(place))
        return odds == 0 or (odds > MAY_BE_VERB and fits)

    def _follows_preposition(self, place: int) -> bool:
        """True for "dry" in "lives in a tall, dry forest"."""
        layout = self.layout
        for before in range(place - 1, max(place - PHRASE_TERMS - 2, -1), -1):
            if layout.has(before, "prepositions"):
                return not layout.has(before, "of", "to")
            is_adjective = is_term(layout.tokens[before]) and not layout.is_name(before)
            if not (
                is_adjective or layout.is_separator(before) or layout.has(before, "determiners")
            ):
                break
        return False

    def _is_helped(self, place: int) -> bool:
        layout = self.layout
        if layout.has(place - 1, "negations"):
            place -= 1
        is_own_verb = layout.has(place - 1, "having")
        return layout.has(place - 1, "helpers", "to") and not is_own_verb

    def _outside_brackets(self, start: int, end: int) -> list[int]:
        places: list[int] = []
        opened: list[int] = []
        for place in range(start, end):
            token = self.layout.tokens[place]
            if token == OPEN:
                opened.append(len(places))
            elif token != CLOSE:
                places.append(place)
            elif opened:
                del places[opened.pop() :]
        return places

    def _terms(self, places: Iterable[int]) -> int:
        return sum(is_term(self.layout.tokens[place]) for place in places)

    def is_object(self, verb: int, name: int, preposition: int | None = None) -> bool:
        """With the place of a `preposition`, the name must be the object of that."""
        layout = self.layout
        between = self._outside_brackets(verb + 1, name)
        if any(map(layout.is_break, between)):
            return False
        after = between if preposition is None else [n for n in between if n > preposition]
        if preposition is None and len(after) > 1 and layout.is_separator(verb + 1):
            after = after[2:] if self.is_verb(verb + 2) else after  # "makes and stores X"
        if any(map(self.is_verb, after if preposition is None else between)):
            return False
        separators = list(filter(layout.is_separator, after))
        item = [n for n in after if not separators or n > separators[-1]]
        if separators and (self._starts_clause(name) or self._terms(item) > ITEM_TERMS):
            return False
        return self._terms(item) <= PHRASE_TERMS and not self._ends_in_aside(item)

    def _starts_clause(self, name: int) -> bool:
        after = name + 1
        while self.layout.is_name(after) or self.layout.has(after, "amounts"):
            after += 1
        layout = self.layout
        follows_and = layout.has(name - 1, "additions") and is_term(layout.tokens[after])
        may_be_verb = follows_and and self._verb_odds(layout.text(after)) > MAY_BE_VERB
        return self.is_verb(after) or may_be_verb

    def _ends_in_aside(self, item: Sequence[int]) -> bool:
        """In "stores glycogen in the liver", the liver is only a place."""
        layout = self.layout
        names = list(filter(layout.is_name, item))
        later = (n for n in item if names and n > names[0])
        return any(layout.has(n, "prepositions") and not layout.has(n, "of") for n in later)

    def is_subject(self, name: int, verb: int) -> bool:
        layout = self.layout
        between = self._outside_brackets(name + 1, verb)
        while between and self._is_in_verb_group(between[-1]):
            between.pop()
        if not between:
            return not self._is_in_aside(name)
        opener = between[-1]
        if layout.has(opener, "relatives", "linking"):
            return self._is_antecedent(name, between[:-1])
        if layout.is_separator(opener) or layout.has(opener, "contrasts", "results", "by"):
            has_own = layout.has(opener + 1, "articles")  # "..., so the shoot can absorb"
            return self._leads(name) and not (has_own or self._has_new_subject(between))
        if any(self.is_verb(n) or layout.is_break(n) for n in between):
            return False
        if separators := list(filter(layout.is_separator, between)):  # "A and B control"
            return layout.tokens[separators[-1]] != PAUSE and self._leads(name)
        return self._terms(between) <= PHRASE_TERMS and not self._is_in_aside(name)

    def _is_antecedent(self, name: int, between: Sequence[int]) -> bool:
        """As in "insulin, which lowers" and "insulin is a hormone that lowers"."""
        layout = self.layout
        rest = [n for n in between if layout.tokens[n] != PAUSE]
        is_same = not rest or layout.has(rest[0], "be") or layout.tokens[name + 1] == PAUSE
        has_verb = any(self.is_verb(n) and not layout.has(n, "be") for n in rest)
        return is_same and not has_verb and not any(map(layout.is_break, rest))

    def _is_in_verb_group(self, place: int) -> bool:
        """True for the words of "can also quickly" and "helps to"."""
        layout = self.layout
        if layout.is_name(place) or layout.is_separator(place) or layout.is_break(place):
            return False
        if layout.has(place, "linking", "by", "pronouns"):
            return False
        leading = "be", "helpers", "negations", "relatives", "additions", "articles"
        is_adverb = layout.has(place - 1, *leading) or layout.has(place, "negations")
        return self.is_verb(place) or not is_term(layout.tokens[place]) or is_adverb

    def _is_in_aside(self, name: int) -> bool:
        """True for the pancreas in "insulin from the pancreas lowers glucose"."""
        layout, place = self.layout, name - 1
        while layout.has(place, "determiners"):
            place -= 1
        is_place = layout.has(place, "prepositions") and not layout.has(place, "of")
        return is_place and layout.is_name(place - 1)

    def _leads(self, name: int) -> bool:
        """Whether no verb comes before the name in its clause. It is then the subject."""
        layout = self.layout
        for place in range(name - 1, -1, -1):
            if layout.is_break(place) or layout.has(place, "linking"):
                return True
            if layout.is_separator(place):
                # "Because it is dry, A and B ..."
                ends_opening = layout.is_break(0) and layout.tokens.index(PAUSE) == place
                has_no_verb = not any(map(self.is_verb, range(place)))
                return self.is_verb(name + 1) or ends_opening or has_no_verb
            if self.is_verb(place):
                return False
        return True

    def _has_new_subject(self, between: Sequence[int]) -> bool:
        layout = self.layout
        return any(
            layout.is_break(place - 1) or layout.is_separator(place - 1)
            for place in between[:-1]
            if layout.is_name(place) and self.is_verb(place + 1)
        )

    def is_list(self, first: int, last: int) -> bool:
        """Whether two names are items of one list."""
        layout, between = self.layout, range(first + 1, last)
        if any(
            self.is_verb(n) or layout.is_break(n) or layout.has(n, "prepositions") for n in between
        ):
            return False
        return any(layout.has(n, "additions", "alternatives") for n in between)

    def is_denied(self, word: int, first: int, last: int) -> bool:
        """Whether there is an odd number of negations around a word and between two ends."""
        layout = self.layout
        own, count = layout.clause_at(word), 0
        for denial in layout.denials:
            if self.layout.has(denial.place, "without", "unless", "non") or denial.place == word:
                continue
            reaches = (
                denial.place < max(word, last) or layout.lexicon.language.grammar.late_negation
            )
            # as in "eats leaves, not grass"
            is_before_end = denial.clause == layout.clause_at(last) and word < denial.place < last
            if (denial.clause == own and reaches) or is_before_end:
                count += 1
        if first < word and self._is_excluded(first, word):
            count += 1
        return count % 2 == 1

    def _is_excluded(self, name: int, word: int) -> bool:
        """True for B in "A, not B, does it", "A, unlike B, does it" and "removing B does it"."""
        layout = self.layout
        place, own = name - 1, layout.clause_at(name)
        while layout.has(place, "determiners", "of"):
            place -= 1
        earlier = range(layout.clauses[own].start, place)
        if any(layout.is_name(n) or layout.has(n, "pronouns") for n in earlier):
            return False  # "A removes B, which ..."
        is_aside = own != layout.clause_at(word) and place == layout.clauses[own].start
        is_aside &= layout.clauses[own].end == name + 1 and not layout.has(place, "without", "nor")
        return layout.has(place, "removing") or (is_aside and layout.has(place, "negations"))
